package main

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/unitchecker"
	"golang.org/x/tools/go/packages"

	"github.com/talcheck/tal/talvet"
)

// buildFlags are the go command's flags that bear on what is assembled. It hands
// a tool those that the tool declares.
var buildFlags = []string{"asmflags", "buildmode", "linkshared", "mod", "modfile", "overlay", "toolexec"}

// serveVet does what go vet asks.
func serveVet(args []string) error {
	var options talvet.Options
	var wantsJSON bool
	for rest := args; len(rest) > 1; rest = rest[1:] {
		name, value, valued := strings.Cut(strings.TrimLeft(rest[0], "-"), "=")
		if wantsJSON = wantsJSON || name == "json"; !strings.HasPrefix(rest[0], "-") || !slices.Contains(buildFlags, name) {
			continue
		}
		if !valued && name == "linkshared" {
			value = "true"
		} else if !valued {
			value, rest = rest[1], rest[1:]
		}
		options.BuildFlags = append(options.BuildFlags, "-"+name+"="+value)
	}
	analyzer := talvet.NewAnalyzer(options)
	if wantsJSON {
		return vet(analyzer, args[len(args)-1])
	}
	for _, name := range buildFlags {
		if name == "linkshared" {
			flag.Bool(name, false, "as for go build")
		} else {
			flag.String(name, "", "as for go build")
		}
	}
	unitchecker.Main(analyzer) // go vet's questions about the tool, and -fix
	return nil
}

// vet answers go vet about the package in a configuration file, as unitchecker would,
// but gives it nothing to cache. Its cache is silent about a package that it first met
// as a dependency, or whose .tal files or headers have changed, and silence is a pass.
func vet(analyzer *analysis.Analyzer, configuration string) error {
	var unit unitchecker.Config
	text, err := os.ReadFile(configuration)
	if err == nil {
		err = json.Unmarshal(text, &unit)
	}
	if err != nil {
		return err
	}
	hasAssembly := slices.ContainsFunc(unit.NonGoFiles, func(name string) bool { return filepath.Ext(name) == ".s" })
	if root := os.Getenv("GOROOT"); root != "" && strings.HasPrefix(unit.Dir, filepath.Join(root, "src")+string(filepath.Separator)) && !hasAssembly {
		return os.WriteFile(unit.VetxOutput, nil, 0o666) // that silence is right for good
	}
	if unit.VetxOnly {
		return nil
	}
	pkg, err := typeCheck(&unit)
	if err != nil {
		return err
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzer}, []*packages.Package{pkg}, nil)
	if err != nil {
		return err
	}
	out, err := os.Create(unit.Stdout)
	if err != nil {
		return err
	}
	defer out.Close()
	return graph.PrintJSON(out)
}

// typeCheck reads a package's declarations.
func typeCheck(unit *unitchecker.Config) (_ *packages.Package, err error) {
	pkg := &packages.Package{ID: unit.ID, PkgPath: unit.ImportPath, Fset: token.NewFileSet(), OtherFiles: unit.NonGoFiles,
		TypesInfo: &types.Info{}, TypesSizes: types.SizesFor("gc", build.Default.GOARCH)}
	pkg.Syntax = make([]*ast.File, len(unit.GoFiles))
	for i, name := range unit.GoFiles {
		if pkg.Syntax[i], err = parser.ParseFile(pkg.Fset, name, nil, parser.ParseComments|parser.SkipObjectResolution); err != nil {
			return nil, err
		}
	}
	compiled := importer.ForCompiler(pkg.Fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(unit.PackageFile[path]) })
	config := types.Config{IgnoreFuncBodies: true, GoVersion: unit.GoVersion, Sizes: pkg.TypesSizes, Importer: renamer{compiled, unit.ImportMap}}
	pkg.Types, err = config.Check(unit.ImportPath, pkg.Fset, pkg.Syntax, nil)
	pkg.Name = pkg.Types.Name()
	return pkg, err
}

// A renamer imports packages by their real paths, which vendoring may have changed.
type renamer struct {
	types.Importer
	paths map[string]string
}

func (r renamer) Import(path string) (*types.Package, error) { return r.Importer.Import(r.paths[path]) }
