// Package reader turns the text of a program into a [machine.Program].
//
// It works in three passes. Chunks of the text are scanned in parallel into
// instructions and a few other items. Meanwhile the items are linked into
// blocks, in order. Then each distinct annotation is parsed once, in parallel.
package reader

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/x86"
)

var machines = []*machine.InstructionSet{minikam.Set, x86.Set}

// Read returns the program in src, or else its errors in order of position.
//
// Annotations and hints that are written alike in like scopes share one
// formula, whose positions are those of the first.
func Read(ctx context.Context, src *diag.Source) (*machine.Program, []diag.Diagnostic) {
	return readNoting(ctx, src, nil)
}

func readNoting(ctx context.Context, src *diag.Source, notes *syntax.Notes) (*machine.Program, []diag.Diagnostic) {
	set, start, refusal := readMachine(src)
	if refusal != nil {
		return nil, refusal
	}
	chunks := split(src.Text, start)
	l := newLinker(set, src.Text, chunks, notes)
	inParallel(ctx, chunks, func() func(*chunk) {
		s := newScanner(set, len(src.Text))
		return func(c *chunk) {
			s.scan(c)
			l.offer(c)
		}
	})
	if errs := l.finish(ctx); errs != nil {
		return nil, errs
	}
	l.program.FiniteStacks = l.program.DescribesFiniteStack()
	return l.program, nil
}

// readMachine reads the machine line, and returns the offset after it.
func readMachine(src *diag.Source) (*machine.InstructionSet, int, []diag.Diagnostic) {
	if refusal := src.NotText(); refusal != nil {
		return nil, 0, refusal
	}
	const choices = `a program starts with "machine minikam" or "machine x86"`
	var errs faults
	text := src.Text
	switch keyword := wordAt(text, skipSpace(text, 0)); {
	case int(keyword.start) == len(text):
		errs.add(diag.NoMachine, span{}, "the file is empty: %s", choices)
	case keyword.in(text) != "machine":
		errs.add(diag.NoMachine, keyword, "%s", choices)
	default:
		name := statementAt(text, skipBlanks(text, int(keyword.end)))
		var known []string
		for _, set := range machines {
			if strings.EqualFold(name.in(text), set.Dialect.Name) {
				return set, int(name.end), nil
			}
			known = append(known, set.Dialect.Name)
		}
		errs.add(diag.NoMachine, name, "unknown machine %s: %s", syntax.Quote(name.in(text)), choices).suggest(name.in(text), known)
	}
	return nil, 0, diagnose(errs)
}

// inParallel has some workers share the items, unless ctx ends first.
func inParallel[T any](ctx context.Context, items []T, newWorker func() func(T)) {
	var next atomic.Int64
	worker := func() {
		work := newWorker()
		for i := next.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = next.Add(1) - 1 {
			work(items[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)/4) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
}

// binder returns the variables at the top of a code type's precondition.
func binder(codeType *formulae.Formula) []*formulae.Var {
	if precondition := codeType.Body(); precondition.Op == formulae.OpExists {
		return slices.Clip(precondition.Vars)
	}
	return nil
}
