package induction

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file picks what to split on when a match has failed.

// culprit returns the call whose cases are most likely to help a match that has
// failed, or 0: one that has only a base case left, then one at whose root the
// match lacked something, and then any that is young.
func (s *search) culprit(m *match) logic.Line {
	calls := s.lines(IsInductive)
	var certain []logic.Line
	for _, l := range calls {
		if count, recursive := s.Cases(l); count < 2 && !recursive {
			return l
		} else if count < 2 {
			certain = append(certain, l)
		}
	}
	first := func(lines []logic.Line, age int, wanted func(logic.Line) bool) logic.Line {
		if i := slices.IndexFunc(lines, func(l logic.Line) bool { return s.age[s.c.Formula(l)] < age && wanted(l) }); i >= 0 {
			return lines[i]
		}
		return 0
	}
	blamed := m.latestBlames()
	for age := 1; age <= maxAge; age++ {
		for _, b := range blamed[:min(len(blamed), maxBlamed)] {
			if l := first(calls, age, func(l logic.Line) bool { return s.concerns(l, b.term) }); l != 0 {
				return l
			}
		}
	}
	always := func(logic.Line) bool { return true }
	return cmp.Or(first(certain, 1, always), first(calls, 1, func(l logic.Line) bool {
		return slices.ContainsFunc(blamed, func(b blame) bool { return s.mentions(l, b.term) })
	}), first(calls, 1, always))
}

const maxBlamed = 64

// concerns reports whether a call's first unfolding may say more of a term.
func (s *search) concerns(l logic.Line, t formulae.Term) bool {
	if t.Head() == nil || s.Roots(s.c.Formula(l).Def) == nil {
		return s.mentions(l, t)
	}
	return s.RootedAt(l, t)
}

func (p *Prover) mentions(l logic.Line, t formulae.Term) bool {
	return slices.ContainsFunc(p.c.Formula(l).Parts, func(arg *formulae.Formula) bool {
		return p.c.Normal(arg.Term).Mentions(func(v *formulae.Var) bool {
			return v == anchor(t) || slices.ContainsFunc(t.Sum(), func(m formulae.Monomial) bool { return m.Var == v })
		})
	})
}

// suppose splits on a fact that the match could neither prove nor refute.
func (m *match) suppose(prove func() bool) bool {
	for _, b := range m.latestBlames() {
		if b.fact != nil && !m.c.Entails(b.fact.Not()) {
			ok := false
			m.host.Do(derivation.Step{Rule: derivation.Suppose, Fact: b.fact.Not()}, func() { ok = prove() })
			return ok && prove()
		}
	}
	return false
}

// latestBlames returns what the match lacked when it had come furthest.
func (m *match) latestBlames() []blame {
	furthest := 0
	for _, b := range m.blamed {
		furthest = max(furthest, b.taken)
	}
	return slices.DeleteFunc(slices.Clone(m.blamed), func(b blame) bool { return b.taken < furthest })
}
