package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/induction"
)

// This file folds and unfolds the definitions that the normal form keeps whole.

// unfoldFor opens a definition that may hold what the goal lacks, or applies a lemma.
func (p *Prover) unfoldFor(why *Mismatch, again func() bool) bool {
	calls := p.withOp(formulae.OpCall)
	if len(calls) > maxTries && why != nil && why.Kind == Missing && why.Need.Op == formulae.OpLive && p.unfoldRegions(calls, again) {
		return true
	}
	for _, l := range p.abbreviations(calls, why) {
		if p.try(func() bool {
			p.unfold(l)
			return again()
		}) {
			return true
		}
	}
	calls = slices.DeleteFunc(calls, func(l logic.Line) bool { return !induction.IsInductive(p.c.Formula(l)) })
	if len(calls) == 0 {
		return len(p.Theorems) > 0 && p.citeFor(again)
	}
	r := p.inductive()
	if !p.c.Jumping() && r.splits+r.forwards == 0 && r.Prove(inductionSteps) {
		return true
	}
	for _, l := range calls {
		if count, recursive := r.Cases(l); count < 2 && !recursive {
			ok := p.openOnly(l, again)
			if !ok && p.Mismatch != nil && why != nil {
				*why = *p.Mismatch // what is wrong once the call is out of the way
			}
			return ok
		}
	}
	return p.citeFor(again) || p.splitFor(why, calls, again)
}

// unfoldRegions opens all regions at once, since to open each that a goal spells out would start its match again.
func (p *Prover) unfoldRegions(calls []logic.Line, again func() bool) bool {
	regions := slices.DeleteFunc(slices.Clone(calls), func(l logic.Line) bool { return !slices.Contains(p.c.Dialect.Defs, p.c.Formula(l).Def) })
	return len(regions) > 0 && p.try(func() bool {
		for _, l := range regions {
			p.unfold(l)
		}
		return again()
	})
}

// abbreviations returns the calls that do not recur and are worth opening: one
// that a mismatch is about, or any, if the goal has not said which region it needs.
func (p *Prover) abbreviations(calls []logic.Line, why *Mismatch) (lines []logic.Line) {
	for _, l := range calls {
		switch f := p.c.Formula(l); {
		case f.Def.Recursive || isCode(f):
		case why != nil && why.Need != nil && !f.IsType() && (why.Need.IsFact() || induction.IsInductive(why.Need)):
		case p.mayHold(l, why):
			return []logic.Line{l}
		case why != nil && why.Kind == Missing && why.Need.Op == formulae.OpLive && !f.IsType():
			lines = append(lines, l)
		}
	}
	return lines[:min(len(lines), maxTries)]
}

// inductionSteps is the budget of a search by induction within a larger proof.
const inductionSteps = 2_000_000

// splitFor tells apart the cases of the oldest call that starts at a subject of a mismatch.
func (p *Prover) splitFor(why *Mismatch, calls []logic.Line, again func() bool) bool {
	r, subjects := p.inductive(), why.subjects()
	i := slices.IndexFunc(calls, func(l logic.Line) bool {
		return slices.ContainsFunc(subjects, func(t formulae.Term) bool { return r.RootedAt(l, p.c.Normal(t)) })
	})
	if i < 0 || r.splits == maxSplits {
		return false
	}
	r.splits++
	defer func() { r.splits-- }()
	return p.open(calls[i], again)
}

// maxSplits is how many calls one jump may unfold on the way to one case.
const maxSplits = 4

// maxUnveiled is how many calls in a row may be opened whose bodies may hide the next.
const maxUnveiled = 8

// openOnly opens a call whose only case shows no other call. One may yet lie under a conjunction or a rule.
func (p *Prover) openOnly(l logic.Line, again func() bool) bool {
	r, body := p.inductive(), p.c.Formula(l).Def.Body
	if hasOp(body, formulae.OpWith) || hasOp(body, formulae.OpForall) || hasOp(body, formulae.OpWand) {
		if r.unveiled == maxUnveiled {
			return false
		}
		r.unveiled++
		defer func() { r.unveiled-- }()
	}
	return p.open(l, again)
}

// open unfolds a recursive call, and goes on in each of its cases. A return
// address gets one type, so there can be only one case while it waits for that.
func (p *Prover) open(l logic.Line, again func() bool) bool {
	return p.try(func() bool {
		if p.c.Hole() != nil {
			return p.inductive().Narrow(l) && again()
		}
		return p.inductive().Split(l, again)
	})
}

// guessFold proves a call from the body of its definition, or by a lemma.
func (m *match) guessFold(n int32, here fork) bool {
	f, before := m.nodes[n].formula, m.Mismatch
	if cell := m.unplaced(n); cell >= 0 {
		return m.guessPlace(cell, here)
	}
	if int(m.nodes[n].folds) <= min(len(m.lines), len(m.c.Lines()))+maxIdleFolds {
		if m.foldArms(n, here) || m.haste == nil && induction.IsInductive(f) && m.guessLemma(n, here) {
			return true
		}
		if m.Mismatch != before && m.Mismatch != nil && m.Mismatch.progress > m.progress+nearlyFolded {
			return false
		}
	}
	m.Mismatch = before
	m.fail(Missing, n)
	return false
}

// foldArms tries a call's body, arm by arm unless a hypothesis may be the whole
// choice. An arm that plainly is not the one then leaves no mismatch.
func (m *match) foldArms(n int32, here fork) bool {
	call := m.nodes[n].formula
	body := m.c.Body(call)
	arms := []*formulae.Formula{body}
	isChoice := func(l logic.Line) bool { return m.c.Formula(l).Op == formulae.OpChoice }
	if body.Op == formulae.OpChoice && !body.IsType() && (m.haste != nil || len(m.filterAtoms(isChoice)) == 0) {
		arms = body.Parts
	}
	first := 0
	if m.haste != nil && m.alwaysFits(arms[0]) { // a haste never comes back to try another
		first = 1
	}
	for turn := range arms {
		i := (first + turn) % len(arms)
		arm, before := arms[i], m.Mismatch
		if here.attempt(func() outcome {
			if m.divide(n, byFolding, body); arm != body {
				choice := m.nodes[n].child
				m.nodes[choice].choice = int32(i)
				m.divide(choice, byArm, arm)
			}
			return done
		}) {
			return true
		}
		if m.Mismatch != before && m.Mismatch != nil && m.isBesideThePoint(m.Mismatch, call) {
			m.Mismatch = before
		}
	}
	return false
}

// alwaysFits reports whether an arm owns nothing, and has no guard that could fail.
func (m *match) alwaysFits(arm *formulae.Formula) bool {
	return !slices.ContainsFunc(formulae.Factors(arm), func(part *formulae.Formula) bool { return !part.IsFact() || !m.mentionsOpen(part) })
}

// isBesideThePoint reports whether a mismatch within a call's body would mislead:
// it only picks an arm, it is at an integer or at a place that nothing names, or
// the call is a region and there is one whole.
func (m *match) isBesideThePoint(why *Mismatch, call *formulae.Formula) bool {
	if why.Kind == UnknownFact && why.Need.Op == formulae.OpEqual {
		return why.Need.Parts[0].Term.Head() != nil || why.Need.Parts[1].Term.Head() != nil
	}
	if why.Kind == Missing && call.Def.Recursive && logic.IsRun(why.Need) {
		return why.Place.Head() == nil || !m.inScope(formulae.Arg{Term: why.Place})
	}
	return why.Kind == Missing && why.Need.Op == formulae.OpLive && len(m.filter(func(l logic.Line) bool { return m.c.Formula(l).Def == call.Def })) > 0
}

// maxIdleFolds is how many more calls may nest than there are lines taken.
const maxIdleFolds = 3

// nearlyFolded is how much of a body must match for a fault to be told in its
// terms, and not as the lack of the whole call.
const nearlyFolded = 2

// unplaced returns a cell of the body that a call is in, if its place and some
// of the call's arguments are open, or -1. Folding before it is placed is blind.
func (m *match) unplaced(n int32) int32 {
	if m.nodes[n].folds == 0 || !m.mentionsOpen(m.nodes[n].formula) {
		return -1
	}
	body := n
	for m.nodes[body].parent >= 0 && m.nodes[m.nodes[body].parent].folds == m.nodes[n].folds {
		body = m.nodes[body].parent
	}
	for cell := body; int(cell) < len(m.nodes); cell++ {
		node := &m.nodes[cell]
		if node.way != undecided || !logic.IsRun(node.formula) || !m.isOpen(m.resolve(node.place)) {
			continue
		}
		for outer := cell; outer >= body; outer = m.nodes[outer].parent {
			if outer == body {
				return cell
			}
		}
	}
	return -1
}
