// Slcomp solves the SL-COMP problems in some directories, one for each division,
// and prints how many it got right in time. It fails if an answer is wrong.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/slcomp"
)

func main() {
	limit := flag.Duration("limit", 500*time.Millisecond, "the time within which an answer counts")
	verbose := flag.Bool("v", false, "list every problem")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: slcomp [-limit 500ms] [-v] DIRECTORY...")
		os.Exit(2)
	}
	log := io.Discard
	if *verbose {
		log = os.Stderr
	}
	if err := table(os.Stdout, log, flag.Args(), *limit); err != nil {
		fmt.Fprintln(os.Stderr, "slcomp:", err)
		os.Exit(1)
	}
}

var status = regexp.MustCompile(`\(set-info\s+:status\s+(sat|unsat)\s*\)`)

// table prints a row for each directory, and a line to log for each problem.
func table(out, log io.Writer, directories []string, limit time.Duration) (err error) {
	fmt.Fprintf(out, "| Division | Problems | Right within %v | Wrong | Slowest | In all |\n|---|--:|--:|--:|--:|--:|\n", limit)
	for _, directory := range directories {
		paths, _ := filepath.Glob(filepath.Join(directory, "*.smt2"))
		if len(paths) == 0 {
			return fmt.Errorf("%s holds no .smt2 file", directory)
		}
		var right, wrong int
		var slowest, total time.Duration
		for _, path := range paths {
			text, readErr := os.ReadFile(path)
			if readErr != nil {
				return readErr
			}
			start := time.Now()
			answer, _ := slcomp.Solve(context.Background(), diag.NewSource(path, text))
			elapsed, verdict := time.Since(start), "missed"
			switch stated := status.FindSubmatch(text); {
			case stated == nil || answer == slcomp.Unknown:
			case string(answer) != string(stated[1]):
				wrong, verdict, err = wrong+1, "WRONG", fmt.Errorf("%s is %s, not %s", path, stated[1], answer)
			case elapsed <= limit:
				right, verdict = right+1, "right"
			}
			slowest, total = max(slowest, elapsed), total+elapsed
			fmt.Fprintf(log, "%-6s %-7s %5d ms %s\n", verdict, answer, elapsed.Milliseconds(), path)
		}
		fmt.Fprintf(out, "| %s | %d | %d (%d%%) | %d | %.2f s | %.2f s |\n",
			filepath.Base(directory), len(paths), right, 100*right/len(paths), wrong, slowest.Seconds(), total.Seconds())
	}
	return err
}
