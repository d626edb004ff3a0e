package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file splits a proof on facts that are neither known nor refuted.

func (p *Prover) isUndecided(f logic.Fact) bool {
	ordered := f.Op == formulae.OpLess || f.Op == formulae.OpLessEqual
	return (!ordered || f.A.Head() == nil && f.B.Head() == nil) && p.inScope(formulae.Arg{Formula: formulae.Compare(f.A, f.Op, f.B)}) &&
		!p.c.Entails(f) && !p.c.Entails(f.Not())
}

// suppose proves the judgment both with a fact and with its negation.
func (p *Prover) suppose(f logic.Fact, prove func() bool) bool {
	return p.try(func() bool {
		closed := false
		p.doWith(&derivation.Step{Rule: derivation.Suppose, Fact: f}, func() {
			p.settleRuns()
			closed = prove()
		})
		if closed {
			p.settleRuns()
		}
		return closed && prove()
	})
}

// settleRuns removes the runs that are empty, and learns where the others meet.
func (p *Prover) settleRuns() {
	for _, l := range p.filter(p.isCounted) {
		if p.c.AtMost(p.c.Formula(l).Term, zero) {
			p.on(derivation.Vanish, l)
		}
	}
	for _, l := range p.filter(func(l logic.Line) bool { _, next, _ := p.c.Links(l); return p.c.Has(next) && p.c.Meets(l) }) {
		p.on(derivation.Neighbours, l)
	}
}

func (p *Prover) isCounted(l logic.Line) bool {
	return p.c.Formula(l).Op == formulae.OpArray || p.c.Formula(l).Op == formulae.OpJunk
}

// split proves the judgment by cases on the first fact that may matter.
func (p *Prover) split(r route, again func() bool) bool {
	goal, at := p.c.Goal()
	var doubts []logic.Fact
	for _, l := range p.filter(p.isCounted) {
		doubts = append(doubts, logic.Fact{A: p.c.Formula(l).Term, Op: formulae.OpLessEqual})
	}
	sources := partsOf(nil, goal, at)
	for _, l := range p.filter(p.isObscure) {
		sources = partsOf(sources, p.c.Formula(l), p.c.Place(l))
	}
	chooses := slices.ContainsFunc(sources, func(s logic.Statement) bool {
		return s.Formula.Op == formulae.OpChoice || s.Formula.Op == formulae.OpCall || isRule(s.Formula)
	})
	if !chooses && doubts == nil && (p.c.Jumping() || !hasOp(goal, formulae.OpArray) && !hasOp(goal, formulae.OpJunk)) {
		return false
	}
	return p.try(func() bool {
		for _, l := range p.filter(func(l logic.Line) bool { return chooses && logic.RangeOf(p.c.Formula(l)).Bounded }) {
			if p.c.Formula(l).Op != formulae.OpNarrowIs {
				p.on(derivation.Name, l)
			}
		}
		m := p.matches[p.depth]
		m.doubts = &doubts
		func() {
			defer func() { m.doubts = nil }()
			p.conclude(r.hint)
		}()
		for _, s := range sources {
			if f := s.Formula; chooses && formulae.OpEqual <= f.Op && f.Op <= formulae.OpLessEqual {
				doubts = append(doubts, logic.FactOf(f))
			} else if l := p.find(s.Place, one); chooses && l != 0 && p.inScope(formulae.Arg{Term: s.Place}) {
				doubts = valueDoubts(doubts, p.c.Formula(l), f)
			}
		}
		if p.c.Closed() {
			return true
		}
		i := slices.IndexFunc(doubts, p.isUndecided)
		return i >= 0 && p.suppose(doubts[i], again)
	})
}

// doubt notes the facts that might have let a node match.
func (m *match) doubt(kind MismatchKind, n int32, have []logic.Line) {
	f, place := m.apply(m.nodes[n].formula), m.resolve(m.nodes[n].place)
	atMost := func(a, b formulae.Term) {
		*m.doubts = append(*m.doubts, logic.Fact{A: a, Op: formulae.OpLessEqual, B: b})
	}
	switch {
	case formulae.OpEqual <= f.Op && f.Op <= formulae.OpLessEqual:
		*m.doubts = append(*m.doubts, logic.FactOf(f))
	case kind == WrongType && len(have) == 1 && m.c.Has(have[0]):
		*m.doubts = valueDoubts(*m.doubts, m.c.Formula(have[0]), f)
	case logic.IsRun(f) && !logic.IsReserve(f):
		size := m.c.Size(f)
		atMost(size, zero)
		for _, l := range m.filter(func(l logic.Line) bool { return logic.IsRun(m.c.Formula(l)) && !derivation.IsRegister(m.c.Place(l)) }) {
			skipped, ok := place.Distance(m.c.Place(l))
			if !ok {
				*m.doubts = append(*m.doubts, logic.Fact{A: place, Op: formulae.OpEqual, B: m.c.Place(l)})
				continue
			}
			if atMost(zero, skipped); !logic.IsReserve(m.c.Formula(l)) {
				atMost(m.c.Size(m.c.Formula(l)), skipped)
				atMost(skipped.Add(size), m.c.Size(m.c.Formula(l)))
			}
		}
	}
}

// valueDoubts appends the facts that would give a named value another type.
func valueDoubts(doubts []logic.Fact, have, want *formulae.Formula) []logic.Fact {
	switch values := logic.RangeOf(want); {
	case have.Op != formulae.OpSingle:
	case want.Op == formulae.OpSingle:
		return append(doubts, logic.Fact{A: have.Term, Op: formulae.OpEqual, B: want.Term})
	case values.Bounded && values != logic.Words:
		return append(doubts, logic.Fact{A: formulae.Number(values.Min), Op: formulae.OpLessEqual, B: have.Term},
			logic.Fact{A: have.Term, Op: formulae.OpLessEqual, B: formulae.Number(values.Max)})
	}
	return doubts
}

// orderFor returns a new choice between the orders of two slices of one array, if
// a jump cut out one and then could not tell on which side the other lies. The
// typist splits on it, since a call must go on in each case.
func (p *Prover) orderFor(why *Mismatch) logic.Line {
	if why == nil || why.Kind != Missing || len(why.Have) < 2 {
		return 0
	}
	for _, piece := range why.Have[1:] {
		skipped, ok := why.Place.Distance(piece.Place)
		after := logic.Fact{Op: formulae.OpLessEqual, B: skipped}
		if op := piece.Formula.Op; ok && (op == formulae.OpArray || op == formulae.OpJunk) && p.isUndecided(after) {
			return p.excludedMiddle(after)
		}
	}
	return 0
}

// excludedMiddle adds the line [P] | [not P].
func (p *Prover) excludedMiddle(f logic.Fact) logic.Line {
	not := f.Not()
	either := formulae.Choice(formulae.Compare(f.A, f.Op, f.B), formulae.Compare(not.A, not.Op, not.B))
	return p.cutIn(either, formulae.Root, nil, func(int) { p.suppose(f, func() bool { return p.conclude(nil) }) })
}
