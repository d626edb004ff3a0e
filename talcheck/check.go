package talcheck

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/infer"
)

// DefaultBudget is the number of steps that one block or lemma may take, beyond
// stepsPerInstruction for each instruction that it reaches.
const (
	DefaultBudget       = 10_000_000
	stepsPerInstruction = 200
)

// Options tune a check. The zero Options are the defaults.
type Options struct {
	// Budget replaces DefaultBudget. Steps are counted, so verdicts repeat.
	Budget int
	// Explain, if set, words each fault in place of the checker, for a program
	// that was translated from another language.
	Explain func(*typing.Typist, *typing.Fault) diag.Diagnostic
	// Real, if set, reports whether a fault is known to be one, so that inference need try no harder.
	Real func(diag.Diagnostic) bool

	// annotate has labels get the annotations that a trace needs, though skimming could do without.
	annotate bool
	// record, if set, is given the steps that prove each lemma and each block.
	// Nothing is inferred then.
	record func(unit int, c *logic.Context, steps []derivation.Step)
}

// Check proves that no block of p can get stuck. It returns the first fault of
// each faulty block, and any warnings, in the order of the source; the program
// is safe if [diag.Status] of them is 0. The error is the context's.
func (p *Program) Check(ctx context.Context, options Options) ([]diag.Diagnostic, error) {
	_, diagnostics, err := p.check(ctx, options)
	return diagnostics, err
}

// Annotate is like Check, and also returns a copy of p that has the annotations
// which were inferred. Labels that need none still have none.
func (p *Program) Annotate(ctx context.Context, options Options) (*Program, []diag.Diagnostic, error) {
	options.annotate = true
	annotated, diagnostics, err := p.check(ctx, options)
	return annotated(), diagnostics, err
}

// check skims each block, and checks in full those that need it. The copy of p that
// gets what is inferred is made only when it is asked for.
func (p *Program) check(ctx context.Context, options Options) (func() *Program, []diag.Diagnostic, error) {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	theorems, diagnostics := p.proveLemmas(options)
	annotated := sync.OnceValue(func() *Program {
		code := *p.Program
		code.Blocks = slices.Clone(code.Blocks)
		return &Program{&code, p.Source}
	})
	const worthAWorker, instructionsPerBlock = 1000, 20 // the second is what starting one costs
	workers := make([]*checker, max(1, min(runtime.GOMAXPROCS(0), len(p.Blocks), (p.Instructions()+instructionsPerBlock*len(p.Blocks))/worthAWorker)))
	for i := range workers {
		workers[i] = newChecker(p, p, theorems, options)
		workers[i].copied = annotated
	}
	skimmed := make([]bool, len(p.Blocks))
	shareOut(ctx, workers, len(p.Blocks), func(c *checker, block int) { skimmed[block] = c.skims(block) })
	if options.annotate || slices.Contains(skimmed, false) {
		units := infer.Units(p.Program)
		shareOut(ctx, workers, len(units), func(c *checker, i int) { c.diagnostics = append(c.diagnostics, c.checkUnit(units[i], skimmed)...) })
	}

	for _, c := range workers {
		diagnostics = append(diagnostics, c.diagnostics...)
	}
	slices.SortFunc(diagnostics, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Known, b.Known))
	})
	// Two blocks may share a label without annotation, and so a fault.
	return annotated, slices.CompactFunc(diagnostics, func(a, b diag.Diagnostic) bool { return a.Pos == b.Pos && a.Code == b.Code }), ctx.Err()
}

// shareOut has the workers do tasks 0 to n-1, unless ctx ends first.
func shareOut(ctx context.Context, workers []*checker, n int, do func(c *checker, task int)) {
	batch := max(1, min(64, n/(16*len(workers)))) // tasks that a worker takes at once
	var next atomic.Int64
	work := func(c *checker) {
		for {
			first := int(next.Add(int64(batch))) - batch
			for task := first; task < first+batch; task++ {
				if task >= n || ctx.Err() != nil {
					return
				}
				do(c, task)
			}
		}
	}
	var group sync.WaitGroup
	for _, c := range workers[1:] {
		group.Go(func() { work(c) })
	}
	work(workers[0])
	group.Wait()
}

// withinLimits runs a proof, and describes the limit that stopped it, if one did.
func withinLimits(prove func()) (limit *diag.Diagnostic) {
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		err, _ := r.(error)
		var refusal *logic.Error
		switch {
		case errors.Is(err, logic.ErrNesting):
			limit = &diag.Diagnostic{Code: diag.OutOfBudget, Message: "the proof nests too deeply to be finished or refuted",
				Fix: "annotate a label on the way, or prove a part with a lemma or a fold hint"}
		case errors.Is(err, logic.ErrFuel):
			limit = &diag.Diagnostic{Code: diag.OutOfBudget, Message: "the budget of steps ran out before this was proved or refuted",
				Fix: "annotate more labels, use fewer choices, or raise --budget"}
		case errors.Is(err, formulae.ErrOverflow):
			limit = &diag.Diagnostic{Code: diag.HugeConstant, Message: "an offset or a factor here does not fit in 64 bits"}
		case errors.As(err, &refusal):
			limit = &diag.Diagnostic{Code: diag.NotProved, Message: "the kernel refused a step of the proof: " + refusal.Reason}
		default:
			panic(r)
		}
	}()
	prove()
	return nil
}
