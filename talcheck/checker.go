package talcheck

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/infer"
)

// A checker checks blocks, one after another.
type checker struct {
	*Program                    // with the annotations inferred so far
	written     *Program        // without
	copied      func() *Program // returns the one that all checkers add annotations to
	options     Options
	typist      *typing.Typist
	prover      *proofs.Prover
	inferrer    *infer.Inferrer // made when first needed
	diagnostics []diag.Diagnostic
	satisfiable map[*formulae.Formula]bool // annotations that are not plainly contradictory

	block         int
	entered       bool             // whether the block's first point has been reached
	isSatisfiable bool             // whether its annotation is
	starting      bool             // whether the initial layout is jumping to it
	fault         *diag.Diagnostic // its earliest
}

func newChecker(written, annotated *Program, theorems []*logic.Theorem, options Options) *checker {
	c := &checker{Program: annotated, written: written, options: options, typist: typing.NewAnnotated(written.Program, annotated.Program), satisfiable: map[*formulae.Formula]bool{}}
	c.prover = proofs.New(c.typist.Context)
	c.prover.Theorems, c.prover.Recording = theorems, options.record != nil
	c.typist.Guide, c.typist.Report, c.typist.Visit = c.prover, c.report, c.visit
	return c
}

// checkUnit checks the blocks that skimming has not proved.
func (c *checker) checkUnit(u infer.Unit, skimmed []bool) (diagnostics []diag.Diagnostic) {
	safe := !slices.Contains(skimmed[u.First:u.End], false)
	if safe && !c.options.annotate {
		return nil
	}
	if c.options.record == nil && infer.Needed(c.written.Program, u) {
		if diagnostics = c.inferUnit(u); diagnostics == nil || !safe {
			return diagnostics
		}
		c.restore(u, c.written.Blocks[u.First:u.End]) // it does without the annotations that failed
		return nil
	}
	for block := u.First; block < u.End; block++ {
		if !skimmed[block] {
			diagnostics = append(diagnostics, c.checkBlocks(infer.Unit{First: block, End: block + 1})...)
		}
	}
	return diagnostics
}

// Skimming gets few steps, since what it spends on a block that it cannot prove is lost.
const skimBudget, skimStepsPerInstruction = 2000, 100

// skims reports whether skimming proves a block, and there is nothing to warn of.
func (c *checker) skims(block int) (safe bool) {
	if b := &c.Blocks[block]; b.Type == nil || !b.HasCode() {
		return b.Type == nil // which is typed on the paths that reach it
	}
	c.begin(block, true)
	c.typist.Fuel, c.typist.Allowance = min(c.options.Budget, skimBudget), skimStepsPerInstruction
	withinLimits(func() { safe = c.typist.Skim(block) && c.entered && c.isSatisfiable && c.finish(block) })
	c.recycle()
	return safe
}

func (c *checker) begin(block int, skimming bool) {
	c.block, c.entered, c.starting, c.fault = block, false, false, nil
	c.prover.Reset()
	c.prover.Announce(skimming)
}

// recycle is for when nothing has kept a formula of the block.
func (c *checker) recycle() {
	c.typist.Arena().Recycle()
	c.prover.Recycle()
}

// inferUnit infers annotations with more and more effort, until they pass. If
// none do, it reports on those that got furthest.
func (c *checker) inferUnit(u infer.Unit) (best []diag.Diagnostic) {
	if c.inferrer == nil {
		c.Program = c.copied()
		c.typist.Program = c.Program.Program
		c.inferrer = infer.New(c.written.Program, c.Program.Program, c.prover.Theorems)
	}
	var bestBlocks []machine.Block
	for _, effort := range infer.Efforts {
		var diagnostics []diag.Diagnostic
		limit := withinLimits(func() { c.inferrer.Annotate(u, effort, c.options.Budget) })
		if limit != nil {
			limit.Pos = c.Blocks[u.First].Pos
			diagnostics = append(diagnostics, *limit)
		} else if diagnostics = c.checkBlocks(u); diag.Status(diagnostics) == diag.Accepted {
			return diagnostics
		}
		certain := limit == nil && c.options.Real != nil && c.options.Real(diagnostics[0])
		if best == nil || certain || further(diagnostics, best) {
			best, bestBlocks = diagnostics, slices.Clone(c.Blocks[u.First:u.End])
		}
		if certain || diagnostics[0].Code == diag.OutOfBudget {
			break
		}
	}
	c.restore(u, bestBlocks)
	return best
}

// restore gives the labels of a unit that were written without annotation those of some blocks.
func (c *checker) restore(u infer.Unit, blocks []machine.Block) {
	for i, b := range blocks {
		if c.isInferred(u.First + i) {
			c.Blocks[u.First+i].Type = b.Type
		}
	}
}

// further reports whether one attempt has fewer faults than another, or a later first one.
func further(a, b []diag.Diagnostic) bool {
	return diag.Status(a) == diag.Rejected && (len(a) < len(b) || len(a) == len(b) && a[0].Pos > b[0].Pos)
}

func (c *checker) isInferred(block int) bool { return c.written.Blocks[block].Type == nil }

// checkBlocks checks the blocks that have annotations. One whose annotation was
// inferred counts as part of the block before it, which gets one error at most.
func (c *checker) checkBlocks(u infer.Unit) (diagnostics []diag.Diagnostic) {
	var fault *diag.Diagnostic
	for block := u.First; block < u.End; block++ {
		if c.Blocks[block].Type != nil && c.Blocks[block].HasCode() {
			if !c.isInferred(block) && fault != nil {
				diagnostics, fault = append(diagnostics, *fault), nil
			}
			satisfiable, found := c.checkBlock(block)
			if found == nil {
				c.recycle()
			}
			if found != nil && (fault == nil || found.Pos < fault.Pos) {
				fault = found
			}
			if found == nil && !satisfiable && !c.isInferred(block) {
				diagnostics = append(diagnostics, unsatisfiable(&c.Blocks[block], "annotation", "its code passes whatever it does"))
			}
		} else if c.cannotReturn(&c.Blocks[block]) {
			diagnostics = append(diagnostics, unsatisfiable(&c.Blocks[block], "ensures", "the code after a call of it passes whatever it does"))
		}
	}
	if fault != nil {
		diagnostics = append(diagnostics, *fault)
	}
	return diagnostics
}

func (c *checker) checkBlock(block int) (satisfiable bool, fault *diag.Diagnostic) {
	b := &c.Blocks[block]
	c.begin(block, false)
	c.typist.Fuel, c.typist.Allowance = c.options.Budget, stepsPerInstruction
	var safe bool
	limit := withinLimits(func() {
		safe = c.typist.Block(block)
		satisfiable = c.entered && c.isSatisfiable
		safe = safe && c.finish(block)
	})
	switch {
	case c.fault != nil || safe && limit == nil:
		return satisfiable, c.fault
	case limit != nil:
		limit.Pos = c.typist.At().Pos
		return satisfiable, limit
	}
	return satisfiable, &diag.Diagnostic{Pos: b.Pos, Code: diag.NotProved, Message: "could not prove " + b.Name + " safe"}
}

// finish records the proof of a block. If that is main, it reports whether the machine can start there.
func (c *checker) finish(block int) bool {
	if c.record(len(c.Lemmas) + 1 + block); block != c.Main {
		return true
	}
	c.starting = true
	safe := c.typist.Main()
	c.record(len(c.Lemmas))
	return safe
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
		annotation := c.Blocks[c.block].Type
		if c.isSatisfiable = c.satisfiable[annotation]; !c.isSatisfiable && !c.isInferred(c.block) {
			fuel := c.typist.Fuel // which block comes first depends on scheduling, so it pays nothing
			c.typist.Fuel = c.options.Budget
			c.typist.Inspect(func() { c.isSatisfiable = !c.prover.Contradictory() })
			c.typist.Fuel, c.satisfiable[annotation] = fuel, c.isSatisfiable
		}
	}
	return c.fault == nil || at.Pos < c.fault.Pos
}

func (c *checker) report(fault *typing.Fault) {
	if c.fault == nil || fault.At.Pos < c.fault.Pos {
		var d diag.Diagnostic
		if fault = c.reenact(fault); c.options.Explain != nil {
			d = c.options.Explain(c.typist, fault)
		} else {
			d = newExplainer(c).explain(fault)
		}
		c.fault = &d
	}
}

// reenact runs an instruction up to its fault again, if that is about a value
// which it computes. The path ends there, so the context need not be put back.
func (c *checker) reenact(fault *typing.Fault) (again *typing.Fault) {
	if fault.Kind != typing.NotOwned && fault.Kind != typing.BadDivision || fault.At.Index == typing.Arriving {
		return fault
	}
	in := &c.Blocks[fault.At.Block].Code[fault.At.Index]
	if in.Opcode == machine.OpHint {
		return fault
	}
	defer func() {
		if again, _ = recover().(*typing.Fault); again == nil {
			again = fault
		}
	}()
	c.Set.Step(c.typist, in)
	return fault
}
