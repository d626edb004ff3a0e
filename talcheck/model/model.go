// Package model tests the two theorems that the checker rests on, against the
// concrete memories of package semantics: what the kernel proves is true, and
// a checked program never gets stuck.
//
// [Program] runs one program, checked or not. [Rules] tries the kernel's rules
// and the typing of every instruction. Both are bounded searches for a
// counterexample; docs/model.md says what they do and do not establish.
package model

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
)

// Options tune a search. The zero Options are the defaults.
type Options struct {
	// Depth scales every bound. The default is 1.
	Depth int
	// Runs, if set, replaces the number of memories that Program draws from each annotation.
	Runs int
	// Progress, if set, is told as jobs end, from several goroutines.
	Progress func(done, total int)

	// topic, if set, limits Rules to the instances whose topic contains it.
	topic string
}

func (o Options) depth() int { return max(o.Depth, 1) }

// each runs jobs on every core. They are begun in order, and none is begun
// after one has returned false. The error is the context's.
func (o Options) each(ctx context.Context, jobs int, job func(i int) bool) error {
	var group errgroup.Group
	var next, done atomic.Int64
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < jobs && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if !job(i) {
					next.Store(int64(jobs))
				}
				if o.Progress != nil {
					o.Progress(int(done.Add(1)), jobs)
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// A Tally counts the questions of satisfaction that found no fault.
type Tally struct {
	Exact   int // answered yes
	Inexact int // left unknown by a bound
}

// count adds a verdict, and reports whether it is no fault.
func (t *Tally) count(v semantics.Verdict) bool {
	switch v {
	case semantics.Yes:
		t.Exact++
	case semantics.Unknown:
		t.Inexact++
	}
	return v != semantics.No
}

func (t *Tally) add(u Tally) { t.Exact, t.Inexact = t.Exact+u.Exact, t.Inexact+u.Inexact }

// freeIn returns the variables that occur free in f and have no meaning yet.
func freeIn(f *formulae.Formula, known semantics.Valuation) (free []*formulae.Var) {
	f.Mentions(func(v *formulae.Var) bool {
		if _, ok := known[v]; !ok && !v.Constant && !slices.Contains(free, v) {
			free = append(free, v)
		}
		return false
	})
	return free
}
