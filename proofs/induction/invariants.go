package induction

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file learns facts that hold of a call by induction, and that no number of
// unfoldings would show. Each comes from a lemma that its negation is absurd.

// An exclusion names the lemmas that rule something out for a definition.
type exclusion struct {
	def  *formulae.Def
	what string
}

// generalCallOf returns a call of a definition with new variables.
func generalCallOf(def *formulae.Def) (*formulae.Formula, []*formulae.Var) {
	vars, args := make([]*formulae.Var, len(def.Params)), make([]formulae.Arg, len(def.Params))
	for i, param := range def.Params {
		vars[i] = formulae.NewVar(param.Name, param.Kind)
		args[i] = vars[i].Arg()
	}
	return formulae.Call(def, args...), vars
}

// excluded returns those of some formulae that are proved to hold of no memory,
// as lemmas. It asks for the formulae only the first time.
func (p *Prover) excluded(key exclusion, candidates func() []*formulae.Formula) []*Lemma {
	lemmas, known := p.exclusions[key]
	if !known && p.nesting < maxNesting {
		p.exclusions[key] = nil
		for _, left := range candidates() {
			if lemma := lemmaOf(claimOf(left, formulae.False)); p.establish(lemma, exclusionSteps, (*search).cases) {
				lemmas = append(lemmas, lemma)
			}
		}
		p.exclusions[key] = lemmas
	}
	return lemmas
}

const exclusionSteps, maxIntegers = 20_000, 6

// bounds returns the lemmas P(x) * [a < b] ⊢ false, for integer parameters, 0 and 1.
func (p *Prover) bounds(def *formulae.Def) []*Lemma {
	return p.excluded(exclusion{def, "bounds"}, func() (candidates []*formulae.Formula) {
		call, params := generalCallOf(def)
		params = slices.DeleteFunc(params, func(v *formulae.Var) bool { return v.Kind != formulae.KindInteger })
		params = params[:min(len(params), maxIntegers)]
		for _, a := range params {
			lower := []formulae.Term{formulae.Number(0), formulae.Number(1)}
			for _, b := range params {
				if b != a {
					lower = append(lower, b.Term())
				}
			}
			for _, b := range lower {
				candidates = append(candidates, formulae.Star(call, formulae.Compare(a.Term(), formulae.OpLess, b)))
			}
		}
		return candidates
	})
}

// learnBounds learns the bounds on the integer arguments of the calls, and
// reports whether one is new.
func (s *search) learnBounds() (learnt bool) {
	for _, l := range s.lines(IsInductive) {
		for _, lemma := range s.bounds(whole(s.c.Formula(l).Def)) {
			args := make([]formulae.Arg, len(lemma.Vars))
			for i, part := range s.c.Formula(l).Parts {
				args[i] = part.Arg()
			}
			f := logic.FactOf(lemma.Needs[1].Substitute(lemma.Vars, args))
			if !s.c.Closed() && s.c.Place(l).IsRoot() && !s.c.Plainly(f.Not()) && !slices.ContainsFunc(s.c.Facts(), func(known logic.Fact) bool {
				return known.Op == f.Not().Op && known.A.Equal(f.B) && known.B.Equal(f.A)
			}) {
				learnt = s.refute(f, func() bool { return s.forward(lemma, args, s.c.Closed) }) || learnt
			}
		}
	}
	return learnt
}

// refute learns the negation of a fact, if absurd closes the case in which it holds.
func (p *Prover) refute(f logic.Fact, absurd func() bool) bool {
	return p.host.Try(func() (ok bool) {
		p.host.Do(derivation.Step{Rule: derivation.Suppose, Fact: f}, func() { ok = p.c.Closed() || absurd() })
		return ok
	})
}

// learnEnd learns that two places differ, where the match lacked that, because
// one is the far end of a call and the other is nil or is owned beside it.
func (s *search) learnEnd(m *match) bool {
	blamed := m.latestBlames()
	return slices.ContainsFunc(blamed[:min(len(blamed), maxBlamed)], func(b blame) bool {
		return b.fact != nil && b.fact.Op == formulae.OpNotEqual && b.term == b.fact.A && !b.fact.A.Equal(b.fact.B) && s.refute(b.fact.Not(), func() bool {
			end := s.c.Normal(b.term)
			return slices.ContainsFunc(s.lines(IsInductive), func(l logic.Line) bool {
				call := s.c.Formula(l)
				for i, arg := range call.Parts {
					if arg.Op == formulae.OpTerm && s.c.Normal(arg.Term).Equal(end) && !slices.Contains(s.Roots(call.Def), i) &&
						slices.ContainsFunc(s.ends(whole(call.Def), i, end), func(lemma *Lemma) bool { return s.forward(lemma, nil, s.c.Closed) }) {
						return true
					}
				}
				return false
			})
		})
	})
}

// ends returns the lemmas that argument i of a definition is not like a place:
// not that constant, or not beside such a cell. Some ask that another is not.
func (p *Prover) ends(def *formulae.Def, i int, like formulae.Term) []*Lemma {
	call, params := generalCallOf(def)
	end, cell := params[i].Term(), formulae.Emp
	if anchor(like) == nil {
		end, call.Parts[i] = like, formulae.Operand(like)
	} else if cell = p.cellLike(like, end); cell == nil || params[i].Kind == formulae.KindInteger {
		return nil
	}
	return p.excluded(exclusion{def, fmt.Sprint(i, call, cell)}, func() []*formulae.Formula {
		candidates := []*formulae.Formula{formulae.Star(call, cell)}
		for j, param := range params {
			if j != i && param.Kind == params[i].Kind {
				candidates = append(candidates, formulae.Star(call, cell, formulae.Compare(param.Term(), formulae.OpNotEqual, end)))
			}
		}
		return candidates
	})
}

// cellLike returns a cell of any type that lies from one place as a hypothesis
// does from another, or nil.
func (p *Prover) cellLike(owned, place formulae.Term) *formulae.Formula {
	for _, l := range p.lines((*formulae.Formula).IsType) {
		at, anyType := p.c.Place(l), formulae.Variable(formulae.NewVar("t", formulae.KindType))
		if distance, near := at.Distance(owned); near && distance.Base == nil {
			return formulae.At(place.Add(distance), anyType)
		} else if at.Parent().Equal(owned) {
			return formulae.At(place.Child(at.Last()), anyType)
		}
	}
	return nil
}
