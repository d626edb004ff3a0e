// Census runs talvet on the assembly of Go's standard library and of some
// well-known modules, which it fetches into the module cache.
//
//	go run ./talvet/census [-v] [WORD]
//
// With a word, it takes only the sources whose names contain it.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/talcheck/tal/talvet"
)

var sources = []string{
	"std",
	"golang.org/x/crypto@v0.62.0",
	"github.com/klauspost/compress@v1.21.0",
	"gonum.org/v1/gonum@v0.17.0",
	"github.com/segmentio/asm@v1.2.1",
	"github.com/cespare/xxhash/v2@v2.3.0",
	"github.com/golang/snappy@v1.0.0",
	"github.com/pierrec/lz4/v4@v4.2.0",
	"github.com/zeebo/xxh3@v1.2.1",
}

// system matches the packages whose assembly switches stacks, calls the kernel or jumps into the runtime.
var system = regexp.MustCompile(`^(runtime|internal/runtime|internal/abi|reflect|sync/atomic|syscall)\b`)

//go:embed requires.txt
var sideFile string

var verbose = flag.Bool("v", false, "list every function, with faulty arguments and conditions that would do")

// A tally counts functions.
type tally struct {
	functions, instructions, supported, proved, conditionally int
	times                                                     []time.Duration // of each package, as it stands
}

func main() {
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, word string) error {
	requires, err := talvet.ReadRequires(sideFile)
	if err != nil {
		return err
	}
	fmt.Print("| Source | Functions | Instructions | Supported | Proved | With the side file |\n|---|--:|--:|--:|--:|--:|\n")
	var total, libraries tally
	for _, source := range sources {
		if !strings.Contains(source, word) {
			continue
		}
		packages, err := fetch(ctx, source)
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		var own tally
		for _, p := range packages {
			tallies := []*tally{&own, &total}
			if !system.MatchString(p.Types.Path()) {
				tallies = append(tallies, &libraries)
			}
			if err := count(ctx, p, requires, tallies...); err != nil {
				return err
			}
		}
		own.print(source)
	}
	if total.functions == 0 {
		return fmt.Errorf("no source's name contains %q", word)
	}
	total.print("All")
	libraries.print("All but the runtime")
	slices.Sort(total.times)
	fmt.Printf("\n%d packages: median %v, slowest %v\n", len(total.times), total.times[len(total.times)/2], total.times[len(total.times)-1])
	return nil
}

// fetch loads the packages of a source that have assembly.
func fetch(ctx context.Context, source string) ([]*talvet.Package, error) {
	dir, err := os.MkdirTemp("", "census")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	pattern, _, isModule := strings.Cut(source, "@")
	commands := [][]string{{"mod", "init", "census"}}
	if isModule {
		pattern, commands = pattern+"/...", append(commands, []string{"get", source})
	}
	var output []byte
	goCommand := func(args ...string) (err error) {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir = dir
		if output, err = cmd.Output(); err != nil {
			return fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
		}
		return nil
	}
	for _, args := range append(commands, []string{"list", "-e", "-find", "-f", "{{if and .SFiles (not .CgoFiles)}}{{.ImportPath}}{{end}}", pattern}) {
		if err := goCommand(args...); err != nil {
			return nil, err
		}
	}
	paths := strings.Fields(string(output))
	if err := goCommand(append([]string{"list", "-mod=mod", "-deps"}, paths...)...); err != nil { // which fetches what they import
		return nil, err
	}
	return talvet.Load(ctx, dir, paths...)
}

// count checks a package as it stands and with the side file, and adds it to each tally.
func count(ctx context.Context, p *talvet.Package, requires map[string][]string, tallies ...*tally) error {
	start := time.Now()
	reports, err := talvet.Check(ctx, p, talvet.Options{Quick: !*verbose})
	elapsed := time.Since(start).Round(time.Millisecond)
	if err != nil || len(reports) == 0 {
		return err
	}
	helped := reports
	if slices.ContainsFunc(reports, func(r talvet.Report) bool { return requires[p.Types.Path()+"."+r.Name] != nil }) {
		if helped, err = talvet.Check(ctx, p, talvet.Options{Quick: true, Requires: requires}); err != nil {
			return err
		}
	}
	if *verbose {
		list(p, reports, helped, elapsed)
	}
	for _, t := range tallies {
		t.add(reports, helped, elapsed)
	}
	return nil
}

func list(p *talvet.Package, reports, helped []talvet.Report, elapsed time.Duration) {
	fmt.Fprintf(os.Stderr, "# %s, %v\n", p.Types.Path(), elapsed)
	for i, r := range reports {
		if r.Verdict == talvet.Proved {
			fmt.Fprintf(os.Stderr, "%s.%s: proved\n", p.Types.Path(), r.Name)
		} else if helped[i].Verdict == talvet.Proved {
			fmt.Fprintf(os.Stderr, "%s.%s: proved with the side file\n", p.Types.Path(), r.Name)
		} else if requires := helped[i]; len(requires.Findings) > 0 && requires.Findings[0].Message != r.Findings[len(r.Findings)-1].Message {
			fmt.Fprintf(os.Stderr, "%s.%s, with the side file, line %d\n", p.Types.Path(), requires.Text(requires.Findings[0]), requires.Findings[0].Line)
		}
		for _, f := range r.Findings {
			fmt.Fprintf(os.Stderr, "%s.%s (%s:%d)\n", p.Types.Path(), r.Text(f), filepath.Base(f.File), f.Line)
		}
	}
}

func (t *tally) add(reports, helped []talvet.Report, elapsed time.Duration) {
	t.times = append(t.times, elapsed)
	for i, r := range reports {
		if r.Instructions == 0 && r.Verdict == talvet.Unsupported { // data
			continue
		}
		t.functions++
		t.instructions += r.Instructions
		if r.Verdict != talvet.Unsupported {
			t.supported++
		}
		if r.Verdict == talvet.Proved {
			t.proved++
		}
		if r.Verdict == talvet.Proved || helped[i].Verdict == talvet.Proved {
			t.conditionally++
		}
	}
}

func (t *tally) print(name string) {
	share := func(n int) string { return fmt.Sprintf("%d (%d%%)", n, 100*n/max(t.functions, 1)) }
	fmt.Printf("| %s | %d | %d | %s | %s | %s |\n", name, t.functions, t.instructions, share(t.supported), share(t.proved), share(t.conditionally))
}
