package talvet

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/talcheck/tal/talvet/listing"
)

// assembled is a package whose assembly has been read.
type assembled struct {
	*Package
	*listing.Object
	options      Options
	prefix       string // of its symbols
	architecture string
	// functions has what a call may name, in this package or another.
	functions    map[listing.Symbol]*listing.Function
	declarations map[listing.Symbol]*declaration
	// renamed has what //go:linkname lets Go declare under another name.
	renamed map[listing.Symbol]bool
}

// A declaration is a function in a Go file.
type declaration struct {
	signature *types.Signature
	inGo      bool
	noEscape  bool
	requires  []string
	pos       token.Pos
}

func assemble(ctx context.Context, pkg *Package, options Options) (*assembled, error) {
	toolchain, err := listing.FindToolchain(ctx, pkg.Types.Path(), options.BuildFlags)
	if err != nil {
		return nil, err
	}
	p := &assembled{Package: pkg, options: options, prefix: prefixOf(pkg.Types), architecture: toolchain.GOARCH,
		functions: map[listing.Symbol]*listing.Function{}, declarations: map[listing.Symbol]*declaration{}, renamed: map[listing.Symbol]bool{}}
	if p.Object, err = toolchain.Assemble(ctx, p.prefix, pkg.Types, pkg.assembly()); err != nil {
		return nil, err
	}
	for _, file := range pkg.Files {
		p.readLinknames(file)
		rest, end := file.Comments, file.Name.End()
		for _, decl := range file.Decls {
			var comments []*ast.Comment // as for the compiler, a blank line does not end them
			for ; len(rest) > 0 && rest[0].Pos() < decl.Pos(); rest = rest[1:] {
				if file := pkg.Fset.File(end); file.PositionFor(rest[0].Pos(), false).Line > file.PositionFor(end, false).Line {
					comments = append(comments, rest[0].List...)
				}
			}
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && f.Type.TypeParams == nil {
				p.declare(f, comments)
			}
			end = decl.End()
		}
	}
	p.link(append(p.foreignFunctions(ctx, toolchain), p.Functions...))
	return p, nil
}

func (p *assembled) readLinknames(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			words := strings.Fields(comment.Text)
			if len(words) != 3 || words[0] != "//go:linkname" {
				continue
			}
			if symbol := listing.Public(words[2]); symbol.Name != p.prefix+"."+words[1] {
				p.renamed[symbol] = true
			}
		}
	}
}

func (p *assembled) declare(f *ast.FuncDecl, comments []*ast.Comment) {
	function, ok := p.Types.Scope().Lookup(f.Name.Name).(*types.Func)
	if !ok {
		return
	}
	name := p.Types.Path() + "." + f.Name.Name
	d := &declaration{signature: function.Signature(), inGo: f.Body != nil, pos: f.Pos(), requires: slices.Clone(p.options.Requires[name])}
	p.declarations[listing.Symbol{Name: p.prefix + "." + f.Name.Name}] = d
	for _, comment := range comments {
		// gofmt leaves the directive alone, but people may type a space. One that stands apart may be another function's.
		text, ok := strings.CutPrefix(strings.Replace(comment.Text, "// tal:", "//tal:", 1), directive)
		if ok && f.Doc != nil && slices.Contains(f.Doc.List, comment) {
			d.requires = append(d.requires, strings.TrimSpace(text))
		}
		d.noEscape = d.noEscape || strings.HasPrefix(comment.Text, "//go:noescape")
	}
}

// prefixOf returns what the linker calls a package.
func prefixOf(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

// packageOf returns the import path in a symbol's name, or "".
func packageOf(symbol listing.Symbol) string {
	return symbol.Name[:max(strings.LastIndexByte(symbol.Name, '.'), 0)]
}

// isForeign reports whether a symbol belongs to another package.
func (p *assembled) isForeign(symbol listing.Symbol) bool {
	return packageOf(symbol) != "" && packageOf(symbol) != p.prefix
}

// choosesABI matches the packages whose assembly may say <ABIInternal>.
var choosesABI = regexp.MustCompile(`^(runtime|reflect|syscall|internal/(bytealg|chacha8rand|runtime/(syscall/\w+|startlinetest)))$`)

// foreignFunctions returns the assembly of the other packages that this one calls or
// jumps to, apart from the runtime. A package that cannot be read is unknown code, as is
// one that needs go_asm.h, which build tags may change. Their data may hold pointers, so it is only read.
func (p *assembled) foreignFunctions(ctx context.Context, toolchain listing.Toolchain) (functions []*listing.Function) {
	paths := map[string]bool{}
	for _, f := range p.Functions {
		for _, in := range f.Code {
			if symbol, ok := in.Callee(); ok && p.isForeign(symbol) && !choosesABI.MatchString(packageOf(symbol)) {
				paths[packageOf(symbol)] = true
			}
		}
	}
	if len(paths) == 0 || toolchain.HasAsmflags { // which may or may not apply to them
		return nil
	}
	others, _ := load(ctx, p.Dir, p.options.BuildFlags, slices.Sorted(maps.Keys(paths)))
	for _, other := range others {
		if object, err := toolchain.Assemble(ctx, prefixOf(other.Types), nil, slices.DeleteFunc(other.assembly(), isConstrained)); err == nil {
			functions = append(functions, object.Functions...)
			for symbol, data := range object.Data {
				p.Define(symbol, listing.Data{Size: data.Size, ReadOnly: true})
			}
		}
	}
	return functions
}

// isConstrained reports whether build tags, which go vet does not pass on, may leave a file out.
func isConstrained(file string) bool {
	text, err := os.ReadFile(file)
	return err != nil || strings.Contains(string(text), "go:build") || strings.Contains(string(text), "+build")
}

// link files functions by symbol. For a public one that is DUPOK, the linker may take any package's.
func (p *assembled) link(functions []*listing.Function) {
	definitions := map[listing.Symbol]int{}
	for _, f := range functions {
		definitions[f.Symbol]++
	}
	for _, f := range functions {
		if definitions[f.Symbol] == 1 && (f.File != "" || !f.DupOK) {
			p.functions[f.Symbol] = f
		}
	}
}

// entries returns the functions to check. The others are helpers: Go has no name for
// them, and they are only called or jumped to, so they are checked in each caller.
func (p *assembled) entries() []*listing.Function {
	called := map[listing.Symbol]bool{}
	for _, f := range p.Functions {
		for _, in := range f.Code {
			if symbol, ok := in.Callee(); ok {
				called[symbol] = called[symbol] || symbol != f.Symbol
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Functions), func(f *listing.Function) bool {
		return (f.File != "" || packageOf(f.Symbol) == "") && called[f.Symbol] && !p.Addressed[f.Name] && !p.renamed[f.Symbol]
	})
}

// variable returns the Go variable that a symbol names, or nil.
func (p *assembled) variable(symbol listing.Symbol) *types.Var {
	for _, pkg := range append([]*types.Package{p.Types}, p.Types.Imports()...) {
		if name, ok := strings.CutPrefix(symbol.Name, prefixOf(pkg)+"."); ok && symbol.File == "" {
			if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok {
				return v
			}
		}
	}
	return nil
}
