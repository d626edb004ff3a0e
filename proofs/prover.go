// Package proofs searches for derivations. It is not trusted: all that it can
// do is apply the kernel's rules, and it can record those that it applies.
//
// Hypotheses are kept in a normal form, in which a cell is found by its place.
// A goal is matched against them piece by piece (match.go), which settles its
// witnesses and frames, and the kernel then checks the whole plan. Only when
// that fails does the prover try rules that have alternatives (search.go).
package proofs

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/arith"
	"github.com/talcheck/tal/proofs/derivation"
)

// A Prover proves the judgments of one context.
type Prover struct {
	// Recording makes the prover append to Steps what a replay needs.
	Recording bool
	Steps     []derivation.Step
	// Theorems may be cited.
	Theorems []*logic.Theorem
	// Mismatch says why the last goal was not proved.
	Mismatch *Mismatch

	c         *logic.Context
	index     index
	recursion recursion
	matches   []*match // storage for each match that is under way, the outermost first
	depth     int      // how many there are
	guesses   int      // how many attempts
	searches  int      // and how many calls of searchOn
	current   *match   // the one for this judgment, or nil
	asking    bool     // whether the prover, and not a rule, is asking about arithmetic
	skimming  bool
	premise   func()
	refs      map[*formulae.Def]bool // see hasRef
	debts     []debt                 // of the instruction that is being typed
	arena     formulae.Arena
	scratch   []logic.Line // for a list that is used at once
}

// New returns a prover for c, and makes itself the context's solver.
func New(c *logic.Context) *Prover {
	p := &Prover{c: c, refs: map[*formulae.Def]bool{}}
	c.Solver, p.premise = p.solve, p.answering(p.provePremise)
	return p
}

// solve is the kernel's source of evidence.
func (p *Prover) solve(constraints []linear.Constraint) *linear.Refutation {
	evidence, _ := arith.Refute(constraints)
	if !p.asking {
		p.record(&derivation.Step{Rule: derivation.Evidence, Evidence: evidence})
	}
	return evidence
}

func (p *Prover) record(step *derivation.Step) {
	if p.Recording {
		p.Steps = append(p.Steps, step.Clone())
	}
}

// do applies a rule whose premises, if it has any, are proved by search.
func (p *Prover) do(step derivation.Step) logic.Line { return p.apply(&step, p.premise) }

// doWith applies a rule, and calls prove for each premise.
func (p *Prover) doWith(step *derivation.Step, prove func()) logic.Line {
	return p.apply(step, p.answering(prove))
}

func (p *Prover) answering(prove func()) func() {
	return func() { p.answer(func() logic.Line { prove(); return 0 }) }
}

func (p *Prover) apply(step *derivation.Step, prove func()) logic.Line {
	p.record(step)
	p.asking = false
	l := step.Apply(p.c, p.Theorems, prove)
	p.asking = true
	return l
}

// answer runs the search that the kernel or a typist waits for, and marks its end.
func (p *Prover) answer(search func() logic.Line) logic.Line {
	p.asking = true
	l := search()
	p.asking = false
	p.end(l)
	return l
}

func (p *Prover) end(answer logic.Line) {
	if p.Recording {
		p.Steps = append(p.Steps, derivation.Step{Rule: derivation.End, Line: answer})
	}
}

// on applies a rule that takes only a line.
func (p *Prover) on(rule derivation.Rule, l logic.Line) logic.Line {
	return p.do(derivation.Step{Rule: rule, Line: l})
}

// A mark is a point in the search to go back to.
type mark struct {
	context logic.Mark
	steps   int
}

func (p *Prover) mark() mark { return mark{p.c.Mark(), len(p.Steps)} }

func (p *Prover) undo(m mark) {
	p.c.Undo(m.context)
	p.Steps, p.asking = p.Steps[:m.steps], true
}

// try keeps what attempt does only if it succeeds and every rule applies.
func (p *Prover) try(attempt func() bool) (ok bool) {
	m, depth, current := p.mark(), p.depth, p.current
	defer func() {
		if ok || p.c.Fuel < 0 { // to catch and repeat a panic at every level would take quadratic time
			return
		}
		if r := recover(); r != nil {
			if _, refused := r.(*logic.Error); !refused {
				panic(r)
			}
		}
		p.undo(m)
		p.depth, p.current = depth, current
	}()
	return attempt()
}

// Prove closes the context's judgment if it can, and reports whether it did.
func (p *Prover) Prove() bool {
	p.answer(func() logic.Line {
		p.provePremise()
		return 0
	})
	return p.c.Closed()
}

// provePremise searches for a proof of a judgment that has just been made.
func (p *Prover) provePremise() {
	outer := p.current
	p.current = nil
	p.openAll()
	p.search(nil)
	p.current = outer
}

// openAll puts every hypothesis in normal form.
func (p *Prover) openAll() {
	for i := len(p.c.Lines()) - 1; i >= 0; i-- {
		if lines := p.c.Lines(); i < len(lines) && !p.isNormal(lines[i]) {
			p.on(derivation.Open, lines[i])
		}
	}
}

func (p *Prover) isNormal(l logic.Line) bool {
	switch f := p.c.Formula(l); f.Op {
	case formulae.OpWith, formulae.OpChoice, formulae.OpWand, formulae.OpForall, formulae.OpTop, formulae.OpVariable:
		return true
	case formulae.OpCall:
		return derivation.StaysFolded(p.c.Dialect, f)
	case formulae.OpExists:
		return false
	default:
		prev, next, group := p.c.Links(l)
		return logic.IsRun(f) && (derivation.IsRegister(p.c.Place(l)) || prev|next|group == 0 && p.c.Place(l).IsPlace() && f.Op >= formulae.OpNarrow)
	}
}

// unfold replaces a call by its body, in normal form.
func (p *Prover) unfold(l logic.Line) {
	p.on(derivation.Unfold, l)
	p.on(derivation.Open, l)
}

// project replaces a conjunction by one side, in normal form.
func (p *Prover) project(l logic.Line, side int) {
	p.do(derivation.Step{Rule: derivation.Project, Line: l, N: side})
	p.on(derivation.Open, l)
}

// Reset readies the prover for a context that is about to start afresh.
func (p *Prover) Reset() {
	p.Steps, p.Mismatch, p.index.lines = p.Steps[:0], nil, nil
	p.index.reserve = 0
	p.depth, p.guesses, p.current, p.asking, p.debts = 0, 0, nil, false, nil
}

// Announce records the answer with which the proof of a block starts: whether it is skimmed.
func (p *Prover) Announce(skimmed bool) {
	if p.skimming = skimmed; skimmed {
		p.end(1)
	} else {
		p.end(0)
	}
}

// Recycle lets the prover overwrite the formulae that it has made, once nothing mentions them.
func (p *Prover) Recycle() { p.arena.Recycle() }

// Knows reports whether a fact follows from the context, and records nothing.
func (p *Prover) Knows(f logic.Fact) bool {
	p.asking = true
	defer func() { p.asking = false }()
	return p.c.Entails(f)
}
