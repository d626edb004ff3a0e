package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/proofs/derivation"
)

// A search proves one judgment, splitting it into cases where it must.
type search struct {
	*Prover
	hypothesis *Lemma                    // of the induction that it is the premise of, or nil
	age        map[*formulae.Formula]int // how many unfoldings led to a call
	forwards   int                       // lemmas applied forwards on this path
}

// The limits of one path of a search.
const maxAge, maxSplits, maxForwards = 3, 32, 2

func (p *Prover) newSearch(hypothesis *Lemma) *search {
	return &search{Prover: p, hypothesis: hypothesis, age: map[*formulae.Formula]int{}}
}

// cases closes a judgment in normal form.
func (s *search) cases() bool { return s.prove(0) }

func (p *Prover) openAll() {
	for _, l := range p.lines(anyFormula) {
		if p.c.Has(l) {
			p.on(derivation.Open, l)
		}
	}
}

// prove closes a judgment in normal form, which so many splits have led to.
// Splitting loses nothing, so it is never taken back for another.
func (s *search) prove(splits int) bool {
	return s.eachCase(func() bool {
		m := s.newMatch()
		if m.conclude() || s.absurd() {
			return true
		}
		again := func() bool { return s.prove(splits + 1) }
		if splits == maxSplits {
			return false
		}
		if s.learnBounds() {
			return again()
		}
		if splits == 0 && s.piecewise() || s.forwardAny(again) {
			return true
		}
		if s.learnEnd(m) {
			return again()
		}
		if l := s.culprit(m); l != 0 {
			return s.split(l, again)
		}
		return m.suppose(again)
	})
}

// conclude derives the goal from all the lines.
func (m *match) conclude() bool {
	root := newGoal(m.c.Goal())
	root.ground = true
	m.finish = func([]*goal) bool {
		for _, h := range m.free {
			if !h.taken {
				for _, part := range h.Formula.Parts {
					m.blame(part.Term, nil)
				}
				return false
			}
		}
		return m.host.Try(func() bool {
			plan, ok := m.emit(root)
			if ok {
				m.host.Do(derivation.Step{Rule: derivation.Conclude, Plan: plan}, func() {})
			}
			return ok
		})
	}
	return m.solve([]*goal{root})
}

// forwardAny applies the induction hypothesis, or a stated lemma that is no
// clause, to the hypotheses, and goes on.
func (s *search) forwardAny(prove func() bool) bool {
	if s.forwards == maxForwards {
		return false
	}
	s.forwards++
	defer func() { s.forwards-- }()
	return s.hypothesis != nil && s.forward(s.hypothesis, nil, prove) ||
		slices.ContainsFunc(s.Stated.Forward, func(lemma *Lemma) bool { return s.forward(lemma, nil, prove) })
}

// forward replaces some lines by what a lemma makes of them, and goes on. It
// finds the lemma's arguments, if they are not given.
func (s *search) forward(lemma *Lemma, args []formulae.Arg, prove func() bool) bool {
	m, root := s.newMatch(), newGoal(formulae.Emp, formulae.Root)
	if args == nil {
		args = m.declare(lemma.Vars)
	}
	m.ask(root, lemma, args)
	tries := 0
	m.finish = func([]*goal) bool {
		if m.taken == 0 {
			return false
		}
		if tries++; tries == maxInstances {
			m.effort = 0
		}
		return m.host.Try(func() bool {
			_, ok := m.emit(root)
			return ok && prove()
		})
	}
	if m.solve(root.parts) {
		return true
	}
	// The hypothesis of an induction may hold in some cases and not be needed in the others.
	return lemma == s.hypothesis && tries == 0 && m.host.Try(func() bool { return m.suppose(prove) })
}

// maxInstances is how many ways to apply a lemma forwards are tried.
const maxInstances = 3
