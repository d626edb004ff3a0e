package talcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/talcheck/diag"
)

// DefaultBudget is the number of steps that one block or lemma may take, beyond
// stepsPerInstruction for each instruction of the block.
const (
	DefaultBudget       = 10_000_000
	stepsPerInstruction = 200
)

// Options tune a check. The zero Options are the defaults.
type Options struct {
	// Budget replaces DefaultBudget. Steps are counted, so verdicts repeat.
	Budget int

	// record, if set, is given the steps that prove each lemma and each block.
	record func(unit int, c *logic.Context, steps []derivation.Step)
}

// Check proves that no block of p can get stuck. It returns the first fault of
// each faulty block, and any warnings, in the order of the source; the program
// is safe if [diag.Status] of them is 0. The error is the context's.
func (p *Program) Check(ctx context.Context, options Options) ([]diag.Diagnostic, error) {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	theorems, diagnostics := p.proveLemmas(options)

	const batch = 64 // blocks that a worker takes at once
	var next atomic.Int64
	workers := make([]*checker, min(runtime.GOMAXPROCS(0), len(p.Blocks)/batch+1))
	work := func(c *checker) {
		for ctx.Err() == nil {
			first := int(next.Add(batch)) - batch
			if first >= len(p.Blocks) {
				return
			}
			for block := first; block < min(first+batch, len(p.Blocks)); block++ {
				c.check(block)
			}
		}
	}
	var group sync.WaitGroup
	for i := range workers {
		if workers[i] = newChecker(p, theorems, options); i > 0 {
			group.Go(func() { work(workers[i]) })
		}
	}
	work(workers[0])
	group.Wait()

	for _, c := range workers {
		diagnostics = append(diagnostics, c.diagnostics...)
	}
	slices.SortFunc(diagnostics, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Known, b.Known))
	})
	// Two blocks may share a label without annotation, and so a fault.
	return slices.CompactFunc(diagnostics, func(a, b diag.Diagnostic) bool { return a.Pos == b.Pos && a.Code == b.Code }), ctx.Err()
}

// A checker checks blocks, one after another.
type checker struct {
	*Program
	options     Options
	typist      *typing.Typist
	prover      *proofs.Prover
	diagnostics []diag.Diagnostic
	satisfiable map[*formulae.Formula]bool // annotations that are not plainly contradictory

	block    int
	entered  bool             // whether the block's first point has been reached
	starting bool             // whether the initial layout is jumping to it
	fault    *diag.Diagnostic // its earliest
}

func newChecker(p *Program, theorems []*logic.Theorem, options Options) *checker {
	c := &checker{Program: p, options: options, typist: typing.New(p.Program), satisfiable: map[*formulae.Formula]bool{}}
	c.prover = proofs.New(c.typist.Context)
	c.prover.Theorems, c.prover.Recording = theorems, options.record != nil
	c.typist.Guide, c.typist.Report, c.typist.Visit = c.prover, c.report, c.visit
	return c
}

// check checks a block, if it has an annotation to start from.
func (c *checker) check(block int) {
	b := &c.Blocks[block]
	if b.Type == nil {
		return
	}
	c.block, c.entered, c.starting, c.fault = block, false, false, nil
	c.prover.Reset()
	c.typist.Fuel = c.options.Budget + stepsPerInstruction*len(b.Code)
	var safe bool
	limit := withinLimits(func() {
		if safe = c.typist.Block(block); safe && (!c.entered || !c.satisfiable[b.Type]) {
			c.warnUnsatisfiable()
		}
		c.record(len(c.Lemmas) + 1 + block)
		if safe && block == c.Main {
			c.starting = true
			safe = c.typist.Main()
			c.record(len(c.Lemmas))
		}
	})
	switch {
	case c.fault != nil:
		c.diagnostics = append(c.diagnostics, *c.fault)
	case limit != nil:
		limit.Pos = c.typist.At().Pos
		c.diagnostics = append(c.diagnostics, *limit)
	case !safe:
		c.diagnostics = append(c.diagnostics, diag.Diagnostic{Pos: b.Pos, Code: diag.NotProved, Message: "could not prove " + b.Name + " safe"})
	}
}

func (c *checker) record(unit int) {
	if c.options.record != nil {
		c.options.record(unit, c.typist.Context, c.prover.Steps)
		c.prover.Steps = c.prover.Steps[:0]
	}
}

// visit lets the typist go on, unless it can only find a later fault than it has.
func (c *checker) visit(at typing.Point) bool {
	if !c.entered {
		c.entered = true
		if annotation := c.Blocks[c.block].Type; !c.satisfiable[annotation] {
			c.satisfiable[annotation] = !c.prover.Contradictory()
		}
	}
	return c.fault == nil || at.Pos < c.fault.Pos
}

func (c *checker) report(fault *typing.Fault) {
	if c.fault == nil || fault.At.Pos < c.fault.Pos {
		d := newExplainer(c).explain(fault)
		c.fault = &d
	}
}

func (c *checker) warnUnsatisfiable() {
	b := &c.Blocks[c.block]
	c.diagnostics = append(c.diagnostics, diag.Diagnostic{
		Pos: b.Pos, Severity: diag.Warning, Code: diag.Unsatisfiable,
		Message: fmt.Sprintf("no memory fits the annotation of %s, so its code passes whatever it does", b.Name),
		Fix:     "look for a place that is owned twice, or facts that contradict each other",
	})
}

// withinLimits runs a proof, and describes the limit that stopped it, if one did.
func withinLimits(prove func()) (limit *diag.Diagnostic) {
	defer func() {
		r := recover()
		err, _ := r.(error)
		var refusal *logic.Error
		switch {
		case r == nil:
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
