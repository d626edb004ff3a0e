package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file unfolds calls, and tells their cases apart.

// eachCase calls prove in every case of the choices among the hypotheses, but
// for those in which a cell is owned twice.
func (p *Prover) eachCase(prove func() bool) bool {
	if p.clash() {
		return true
	}
	choices := p.lines(isChoice)
	if len(choices) == 0 {
		return prove()
	}
	ok := true
	p.host.Do(derivation.Step{Rule: derivation.Cases, Line: choices[0]}, func() {
		if ok {
			p.on(derivation.Open, choices[0])
			ok = p.eachCase(prove)
		}
	})
	return ok
}

// clash closes the judgment if two cells are at one place.
func (p *Prover) clash() bool {
	type key struct {
		head, parent *formulae.Var
		offset       int64
	}
	cells := map[key]logic.Line{}
	for _, l := range p.lines((*formulae.Formula).IsCell) {
		at := p.c.Place(l)
		k := key{at.Head(), at.Parent().Head(), at.Offset}
		if other := cells[k]; other != 0 && !p.c.Closed() && at.Equal(p.c.Place(other)) {
			p.host.Do(derivation.Step{Rule: derivation.Separate, Line: l, Lines: []logic.Line{other}}, nil)
		}
		cells[k] = l
	}
	return p.c.Closed()
}

// absurd closes the judgment if no integers satisfy its facts.
func (p *Prover) absurd() bool {
	return slices.ContainsFunc(p.c.Facts(), func(f logic.Fact) bool { return f.A.Head() == f.B.Head() }) && p.host.Try(func() bool {
		p.on(derivation.Absurd, 0)
		return p.c.Closed()
	})
}

// unfold replaces a call by its body, in normal form.
func (p *Prover) unfold(l logic.Line) {
	def := p.c.Formula(l).Def
	if p.on(derivation.Unfold, l); whole(def) != def {
		p.host.Do(derivation.Step{Rule: derivation.Project, Line: l, N: logic.SmallerBody}, nil)
	}
	p.on(derivation.Open, l)
}

// split is Split that keeps the ages of calls.
func (s *search) split(l logic.Line, prove func() bool) bool {
	age, first := s.age[s.c.Formula(l)]+1, s.c.NextLine()
	s.unfold(l)
	return s.eachCase(func() bool {
		for _, call := range s.lines(IsInductive) {
			if call == l || call >= first {
				s.age[s.c.Formula(call)] = age
			}
		}
		return prove()
	})
}

// Cases counts the cases of a call that the other hypotheses do not plainly
// rule out, up to 2, and reports whether one of those has a recursive call.
func (p *Prover) Cases(l logic.Line) (count int, recursive bool) {
	others, calls := p.lines(isChoice), len(p.lines(IsInductive))
	var visit func()
	visit = func() {
		choices := slices.DeleteFunc(p.lines(isChoice), func(choice logic.Line) bool { return slices.Contains(others, choice) })
		switch {
		case count == 2 || p.clash():
		case len(choices) > 0:
			p.host.Do(derivation.Step{Rule: derivation.Cases, Line: choices[0]}, func() {
				p.on(derivation.Open, choices[0])
				visit()
			})
		case !p.absurd():
			count, recursive = count+1, recursive || len(p.lines(IsInductive)) >= calls
		}
	}
	p.host.Try(func() bool {
		p.unfold(l)
		visit()
		return false
	})
	return count, recursive
}

// Narrow unfolds a call, and replaces the choice in it by the one arm that the
// facts allow. Unlike a split, it leaves the search in the same judgment.
func (p *Prover) Narrow(l logic.Line) bool {
	if p.unfold(l); !p.c.Has(l) || !isChoice(p.c.Formula(l)) {
		return true
	}
	s := p.newSearch(nil)
	return slices.ContainsFunc(p.c.Formula(l).Parts, func(arm *formulae.Formula) bool {
		return p.host.Try(func() bool {
			p.on(derivation.Open, p.cut(arm, p.c.Place(l), []logic.Line{l}, func() {
				s.eachCase(func() bool { return s.absurd() || s.newMatch().conclude() })
			}))
			return true
		})
	})
}

// Split unfolds a call, and calls prove in each case that may hold.
func (p *Prover) Split(l logic.Line, prove func() bool) bool {
	p.unfold(l)
	return p.eachCase(func() bool { return p.absurd() || prove() })
}
