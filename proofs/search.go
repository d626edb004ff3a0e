package proofs

import (
	"cmp"
	"errors"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
)

// maxDepth bounds judgments within judgments, and maxSearches how often a search starts again within itself.
const maxDepth, maxSearches = 200, 5_000

// A route is what a search has done on its way to the present hypotheses.
type route struct {
	hint     *machine.Hint
	passed   []passedLine // conjunctions, wands and universals that have had their turn
	ordered  logic.Line   // sequences of older lines have been put in order
	borrowed []int        // the statements that have had their turn
	deep     bool         // whether it has gone past the steps that a jump usually needs
	exact    bool         // whether what is lost may be missed, unlike in a shape
}

type passedLine struct {
	line logic.Line
	logic.Statement
}

func (r route) pass(c *logic.Context, l logic.Line) route {
	r.passed = append(slices.Clip(r.passed), passedLine{l, logic.Statement{Formula: c.Formula(l), Place: c.Place(l)}})
	return r
}

// hasPassed reports whether a line has had its turn, or is a cell that came back from it unchanged.
func (r route) hasPassed(c *logic.Context, l logic.Line) bool {
	f := c.Formula(l)
	return slices.ContainsFunc(r.passed, func(old passedLine) bool {
		return old.line == l && old.Formula == f || f.IsType() && old.Place.Equal(c.Place(l)) && old.Formula.Equal(f)
	})
}

// search closes the judgment if it can.
func (p *Prover) search(hint *machine.Hint) bool { return p.searchOn(route{hint: hint, exact: true}) }

// searchOn matches the goal, and if that fails takes one step that changes the
// hypotheses, and starts again.
func (p *Prover) searchOn(r route) bool {
	if p.c.Closed() {
		return true
	}
	if p.depth >= maxDepth || p.searches >= maxSearches {
		p.c.TooDeep()
	}
	p.searches++
	defer func() { p.searches-- }()
	if p.Mismatch = nil; p.isInvertible() {
		return p.finish(logic.Premises, p.provePremise)
	}
	if p.conclude(r.hint) {
		return true
	}
	why := p.Mismatch
	again := func() bool { return p.searchOn(r) }
	jump := p.depth == 0 && p.c.Jumping() && !r.deep
	if !jump { // a typist splits a jump's cases itself
		if p.refuteHypotheses() {
			return true
		}
		if l := p.choice(why.subjects()); l != 0 {
			return p.cases(l, again)
		}
	}
	if p.unfoldFor(why, again) {
		return true
	}
	if jump {
		if p.projectFor(why, again) || p.within(jumpSteps, func() bool { return p.deepen(r, why, false) }) {
			return true
		}
	} else if p.deepen(r, why, true) {
		return true
	}
	p.Mismatch = why
	return false
}

// isInvertible reports whether nothing is lost by introducing the goal's
// connective at once, and the goal is not simply the hypothesis.
func (p *Prover) isInvertible() bool {
	goal, at := p.c.Goal()
	if goal.Op != formulae.OpWith && goal.Op != formulae.OpWand && goal.Op != formulae.OpForall || p.c.Jumping() {
		return false
	}
	return len(p.c.Lines()) != 1 || p.findFormula(goal, at) == 0
}

// jumpSteps is what a jump may spend on the steps that programs seldom need.
const jumpSteps = 300_000

// within is try with a budget of its own.
func (p *Prover) within(steps int, attempt func() bool) bool {
	if p.c.Fuel <= steps {
		return p.try(attempt)
	}
	m, depth, guesses, current, saved := p.mark(), p.depth, p.guesses, p.current, p.c.Fuel-steps
	defer func() {
		p.c.Fuel += saved
		r := recover()
		if err, _ := r.(error); errors.Is(err, logic.ErrFuel) {
			p.undo(m)
			p.depth, p.guesses, p.current = depth, guesses, current
		} else if r != nil {
			panic(r)
		}
	}()
	p.c.Fuel = steps
	return p.try(attempt)
}

// deepen tries the steps that have alternatives. Each wand may be applied at any
// time; for the rest a line has one turn, after which it stays as it is.
func (p *Prover) deepen(r route, why *Mismatch, project bool) bool {
	r.deep = true
	for _, l := range p.filter(func(l logic.Line) bool { return isRule(p.c.Formula(l)) }) {
		if p.modusPonens(l, func() bool { return p.searchOn(r) }) {
			return true
		}
	}
	again := func() bool { return p.searchOn(r) }
	for _, l := range p.turns(r, why) {
		r = r.pass(p.c, l)
		switch op := p.c.Formula(l).Op; {
		case op == formulae.OpWith && project && p.eachSide(l, again),
			op == formulae.OpForall && p.instantiate(l, again),
			op != formulae.OpForall && p.clarify(l, r, again):
			return true
		}
	}
	for i := range p.c.Statements() {
		if slices.Contains(r.borrowed, i) || p.lender(i) == 0 || why != nil && why.Kind == Missing && !p.mayLend(i, why.subjects()...) {
			continue
		}
		if r.borrowed = append(slices.Clip(r.borrowed), i); p.borrow(i, again) {
			return true
		}
	}
	return p.try(func() (ordered bool) {
		if !p.c.Jumping() || why != nil && why.Kind == UnknownFact {
			r, ordered = p.order(r)
		}
		if ordered {
			return again()
		}
		return p.split(r, again)
	})
}

// turns returns the conjunctions, wands and universals that have yet to have
// their turn, first those that a mismatch may be about.
func (p *Prover) turns(r route, why *Mismatch) []logic.Line {
	var likely, others []logic.Line
	for _, l := range p.filter(func(l logic.Line) bool { return p.isObscure(l) || p.c.Formula(l).Op == formulae.OpForall }) {
		switch {
		case r.hasPassed(p.c, l):
		case p.mayHold(l, why):
			likely = append(likely, l)
		default:
			others = append(others, l)
		}
	}
	return append(likely, others...)
}

// cases proves the judgment in every arm of a choice.
func (p *Prover) cases(l logic.Line, prove func() bool) bool {
	return p.try(func() bool {
		ok := true
		p.doWith(&derivation.Step{Rule: derivation.Cases, Line: l}, func() {
			if ok {
				p.on(derivation.Open, l)
				ok = prove()
			}
		})
		return p.c.Closed()
	})
}

// projectFor tries each side of a conjunction that may hold what the goal lacks.
func (p *Prover) projectFor(why *Mismatch, again func() bool) bool {
	lines := p.withOp(formulae.OpWith)
	if len(lines) == 0 {
		return false
	}
	return p.eachSide(lines[max(0, slices.IndexFunc(lines, func(l logic.Line) bool { return p.mayHold(l, why) }))], again)
}

func (p *Prover) eachSide(l logic.Line, again func() bool) bool {
	for side := range p.c.Formula(l).Parts {
		if p.try(func() bool {
			p.project(l, side)
			return again()
		}) {
			return true
		}
	}
	return false
}

// mayHold reports whether a line speaks of something that a mismatch is about.
func (p *Prover) mayHold(l logic.Line, why *Mismatch) bool {
	return why != nil && why.Kind != Leak && slices.ContainsFunc(why.subjects(), func(t formulae.Term) bool { return p.speaksOf(l, t) })
}

// refuteHypotheses closes the judgment if two runs overlap or the facts have no solution.
func (p *Prover) refuteHypotheses() bool {
	return p.c.Closed() || p.try(func() bool {
		p.separateAll()
		if !p.c.Closed() {
			p.do(derivation.Step{Rule: derivation.Absurd})
		}
		return p.c.Closed()
	})
}

// Contradictory reports whether the hypotheses plainly have no memory.
func (p *Prover) Contradictory() bool {
	m := p.mark()
	p.asking = true
	contradictory := p.refuteHypotheses()
	p.undo(m)
	p.asking = false
	return contradictory
}

// separateAll applies Separate to each two runs along one name that may overlap.
func (p *Prover) separateAll() {
	byName := map[key][]logic.Line{}
	var names []key
	for _, l := range p.filter(func(l logic.Line) bool { _, _, solid := p.c.Bounds(l); return solid }) {
		k := keyOf(formulae.OpJunk, p.c.Place(l))
		if byName[k] = append(byName[k], l); len(byName[k]) == 2 {
			names = append(names, k)
		}
	}
	for _, k := range names {
		runs := byName[k]
		slices.SortStableFunc(runs, func(a, b logic.Line) int { return cmp.Compare(p.c.Place(a).Offset, p.c.Place(b).Offset) })
		for i, a := range runs {
			for _, b := range runs[i+1 : min(i+1+maxRivals, len(runs))] {
				p.separate(a, b)
				p.separate(b, a)
			}
		}
	}
}

// maxRivals is how many of the runs that follow one are compared with it.
const maxRivals = 4

func (p *Prover) separate(a, b logic.Line) {
	if p.c.Spend(2); !p.c.Closed() {
		p.do(derivation.Step{Rule: derivation.Separate, Line: a, Lines: []logic.Line{b}})
	}
}
