// Soak tests the properties of package generate on many programs.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/generate"
)

func main() {
	count := flag.Uint64("n", 10_000, "programs in all, shared among the properties")
	seed := flag.Uint64("seed", 0, "the first seed")
	only := flag.String("only", "", "test only the property of this name")
	show := flag.Bool("show", false, "print the programs and test nothing")
	flag.Parse()
	properties := slices.DeleteFunc(generate.Properties(), func(p generate.Property) bool { return *only != "" && p.Name != *only })
	if len(properties) == 0 {
		fmt.Fprintf(os.Stderr, "soak: no property is named %q\n", *only)
		os.Exit(2)
	}
	each := max(*count/uint64(len(properties)), 1)
	if *show {
		for _, p := range properties {
			for i := range each {
				fmt.Printf("; --- %s, seed %d\n%s", p.Name, *seed+i, p.Program(*seed+i))
			}
		}
		return
	}
	debug.SetGCPercent(2000) // little is live, so by default the collector never rests
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	passed := soak(ctx, os.Stdout, os.Stderr, properties, *seed, each)
	if stop(); !passed {
		os.Exit(1)
	}
}

// soak tries each property on so many seeds, and reports whether all held.
func soak(ctx context.Context, out, progress io.Writer, properties []generate.Property, first, count uint64) bool {
	var failures strings.Builder
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "property\tprograms\taccepted\trejected\tunreadable\tundecided\tstuck runs\tfailures\tseconds\t")
	for _, p := range properties {
		start := time.Now()
		t := test(ctx, progress, p, first, count)
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%.1f\t\n", p.Name, t.programs, t.verdicts[diag.Accepted], t.verdicts[diag.Rejected],
			t.verdicts[diag.Unreadable], t.verdicts[diag.Undecided], t.stuck, len(t.failed), time.Since(start).Seconds())
		slices.Sort(t.failed)
		for _, seed := range t.failed[:min(len(t.failed), shown)] {
			fmt.Fprintf(&failures, "\n%s fails on seed %d\n%s", p.Name, seed, p.Counterexample(ctx, p.Program(seed)))
		}
	}
	table.Flush()
	fmt.Fprint(out, failures.String())
	return failures.Len() == 0 && ctx.Err() == nil
}

// shown is the most failures of one property that are shrunk and printed.
const shown = 3

// A tally counts the trials of one property.
type tally struct {
	programs, stuck int
	verdicts        [diag.Undecided + 1]int
	failed          []uint64 // seeds
}

func test(ctx context.Context, progress io.Writer, p generate.Property, first, count uint64) (t tally) {
	var (
		next    atomic.Uint64
		lock    sync.Mutex
		workers sync.WaitGroup
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < count; i = next.Add(1) - 1 {
				trial := generate.Try(ctx, p.Program(first+i))
				if ctx.Err() != nil {
					return
				}
				lock.Lock()
				t.verdicts[trial.Status]++
				if trial.Run.Status == interp.Stuck {
					t.stuck++
				}
				if !p.Holds(trial) {
					t.failed = append(t.failed, first+i)
				}
				if t.programs++; t.programs%10_000 == 0 {
					fmt.Fprintf(progress, "%s: %d of %d, %d failures\n", p.Name, t.programs, count, len(t.failed))
				}
				lock.Unlock()
			}
		})
	}
	workers.Wait()
	return t
}
