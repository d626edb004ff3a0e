// Talvet proves Go's amd64 assembly memory safe.
//
//	talvet [-v] [-requires FILE] [PACKAGES]
//	go vet -vettool=$(which talvet) [PACKAGES]
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet"
	"github.com/talcheck/tal/talvet/listing"
)

const description = `Proves Go's amd64 assembly memory safe.

Examples:

  talvet ./...
  talvet -v --requires conditions.txt ./internal/...
  go vet -vettool=$(which talvet) ./...

Exit status: 0 proved, 1 not proved, 2 unreadable input or wrong usage, 3 unsupported or undecided.`

type flags struct {
	cli.About
	Verbose  bool     `short:"v" help:"List every function with its verdict."`
	Requires string   `placeholder:"FILE" help:"Read more conditions from this file; - is standard input."`
	Packages []string `arg:"" optional:"" help:"Packages, as the go command names them."`
}

func main() {
	debug.SetGCPercent(400) // a proof keeps little and allocates much
	args := os.Args[1:]
	if slices.ContainsFunc(args, func(arg string) bool { return arg == "-V=full" || arg == "-flags" || strings.HasSuffix(arg, ".cfg") }) {
		if err := serveVet(args); err != nil {
			fmt.Fprintln(os.Stderr, "talvet:", err)
			os.Exit(diag.Unreadable)
		}
		return
	}
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); name == "-requires" { // as go vet spells it
			args[i] = "-" + arg
		}
	}
	var f flags
	program := cli.Program{Name: "talvet", Description: description, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(program.Run(&f, args, func(*kong.Context) (int, error) {
		reports, err := f.check(context.Background())
		return show(os.Stdout, os.Stderr, reports, f.Verbose), err
	}))
}

func (f *flags) check(ctx context.Context) (_ []talvet.Report, err error) {
	var options talvet.Options
	if f.Requires != "" {
		text, fault := cli.Read(f.Requires, os.Stdin)
		if fault != nil {
			return nil, fmt.Errorf("%s: %s", f.Requires, fault.Message)
		}
		if options.Requires, err = talvet.ReadRequires(string(text)); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Requires, err)
		}
	}
	progress := cli.Working(os.Stderr, "checking")
	defer progress.Done()
	packages, err := talvet.Load(ctx, "", f.Packages...)
	reports, faults := make([][]talvet.Report, len(packages)), make([]error, len(packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range packages {
		progress.Set(i, len(packages))
		group.Go(func() error {
			reports[i], faults[i] = talvet.Check(ctx, p, options)
			return nil
		})
	}
	_ = group.Wait() // the faults are kept in order
	return slices.Concat(reports...), errors.Join(err, errors.Join(faults...))
}

// show prints the reports, and returns the exit status.
func show(stdout, stderr io.Writer, reports []talvet.Report, verbose bool) int {
	talvet.Rank(reports)
	var faults []diag.Diagnostic
	counts := map[talvet.Verdict]int{}
	for _, r := range reports {
		if counts[r.Verdict]++; verbose && r.Verdict == talvet.Proved {
			fmt.Fprintf(stdout, "%s: %s: proved\n", where(r.Position), r.Name)
		}
		for _, f := range r.Findings {
			faults = append(faults, diag.Diagnostic{Code: f.Code})
			if fmt.Fprintf(stderr, "%s: %s\n", where(f.Position), r.Text(f)); f.Note != "" {
				fmt.Fprintf(stderr, "\t%s: %s\n", where(f.Related), f.Note)
			}
		}
	}
	if verbose {
		fmt.Fprintf(stdout, "%d proved, %d not proved, %d unsupported\n", counts[talvet.Proved], counts[talvet.NotProved], counts[talvet.Unsupported])
	}
	return diag.Status(faults)
}

// where gives a position, relative to the working directory if it lies inside.
func where(at listing.Position) string {
	if dir, err := os.Getwd(); err == nil {
		at.File = strings.TrimPrefix(at.File, dir+string(filepath.Separator))
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}
