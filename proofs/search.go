package proofs

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
)

// maxDepth bounds judgments within judgments.
const maxDepth = 200

// search closes the judgment if it can. It matches the goal, and if that fails
// takes one step that changes the hypotheses, and starts again.
func (p *Prover) search(hint *machine.Hint) bool {
	if p.c.Closed() {
		return true
	}
	if p.depth >= maxDepth {
		panic(logic.ErrFuel)
	}
	p.Mismatch = nil
	if p.conclude(hint) {
		return true
	}
	why := p.Mismatch
	again := func() bool { return p.search(hint) }
	if p.depth > 0 || !p.c.Jumping() { // a typist splits a jump's cases itself
		if p.refuteHypotheses() {
			return true
		}
		if l := p.choice(why.subjects()); l != 0 {
			return p.cases(l, again)
		}
	}
	if p.unfoldFor(why, again) || p.projectFor(why, again) {
		return true
	}
	p.Mismatch = why
	return false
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
	l := lines[max(0, slices.IndexFunc(lines, func(l logic.Line) bool { return p.mayHold(l, why) }))]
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
	return why.Kind != Leak && slices.ContainsFunc(why.subjects(), func(t formulae.Term) bool { return p.speaksOf(l, t) })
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
	if !p.c.Closed() {
		p.do(derivation.Step{Rule: derivation.Separate, Line: a, Lines: []logic.Line{b}})
	}
}
