// Talvet proves Go's amd64 assembly memory safe.
//
//	talvet [-v] [-requires FILE] [PACKAGES]
//	go vet -vettool=$(which talvet) [PACKAGES]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet"
	"github.com/talcheck/tal/talvet/listing"
)

func main() {
	if slices.ContainsFunc(os.Args[1:], func(arg string) bool { return arg == "-V=full" || arg == "-flags" || strings.HasSuffix(arg, ".cfg") }) {
		unitchecker.Main(talvet.Analyzer)
	}
	verbose := flag.Bool("v", false, "list every function with its verdict")
	side := flag.String("requires", "", "read more conditions from `FILE`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: talvet [-v] [-requires FILE] [PACKAGES]\n       go vet -vettool=$(which talvet) [PACKAGES]")
		flag.PrintDefaults()
	}
	flag.Parse()
	reports, err := check(context.Background(), *side, flag.Args())
	status := show(os.Stdout, os.Stderr, reports, *verbose)
	if err != nil {
		fmt.Fprintln(os.Stderr, "talvet:", err)
		status = diag.Unreadable
	}
	os.Exit(status)
}

func check(ctx context.Context, side string, patterns []string) (reports []talvet.Report, err error) {
	var options talvet.Options
	if side != "" {
		text, err := os.ReadFile(side)
		if err != nil {
			return nil, err
		}
		if options.Requires, err = talvet.ReadRequires(string(text)); err != nil {
			return nil, fmt.Errorf("%s: %w", side, err)
		}
	}
	packages, err := talvet.Load(ctx, "", patterns...)
	for _, p := range packages {
		more, fault := talvet.Check(ctx, p, options)
		reports, err = append(reports, more...), errors.Join(err, fault)
	}
	return reports, err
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
