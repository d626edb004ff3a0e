package semantics

import (
	"math/big"
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A claim is a goal that cannot fix variables by looking at its memory: a fact,
// a wand, a forall or a code type. It waits until others have fixed them.
type claim struct {
	goal
	memory Memory
}

// require goes on if a claim holds, or may yet.
func (s *search) require(c claim, k continuation) Verdict {
	if costly := c.Op == formulae.OpCode || c.Op == formulae.OpLends; !costly && !c.isOpen() {
		return and(s.decide(c), func() Verdict { return k(c.memory) })
	}
	if t, p, ok := c.equation(); ok {
		return s.equate(c.env, t, p, func() Verdict { return k(nil) })
	}
	return s.postpone(c, func() Verdict { return k(c.memory) })
}

func and(v Verdict, then func() Verdict) Verdict {
	if v == No {
		return No
	}
	return min(v, then())
}

func (s *search) postpone(c claim, then func() Verdict) Verdict {
	s.pending = append(s.pending, c)
	v := then()
	s.pending = s.pending[:len(s.pending)-1]
	return v
}

// equation returns the sides of an equality of which one side is known.
func (g goal) equation() (t formulae.Term, p Place, ok bool) {
	for i := 0; g.Op == formulae.OpEqual && i < 2; i++ {
		if known := g.Parts[i].Term; g.env.knows(known) {
			return g.Parts[1-i].Term, g.env.locate(known), true
		}
	}
	return t, p, false
}

// equate goes on if t denotes p, or can be made to.
func (s *search) equate(env *binding, t formulae.Term, p Place, then func() Verdict) Verdict {
	defer s.reopen(len(s.trail))
	switch s.unify(env, t, p) {
	case Yes:
		return then()
	case Unknown:
		v := formulae.NewVar("", formulae.KindPlace)
		env = &binding{variable: v, outer: env, fixed: true, place: p}
		return s.postpone(claim{goal: goal{Formula: formulae.Compare(t, formulae.OpEqual, v.Term()), env: env}}, then)
	}
	return No
}

func (s *search) fix(b *binding, p Place) {
	b.fixed, b.place = true, p
	s.trail = append(s.trail, b)
}

// reopen undoes all but the first n fixings.
func (s *search) reopen(n int) {
	for _, b := range s.trail[min(n, len(s.trail)):] {
		b.fixed, b.place, b.closure = false, Place{}, nil
	}
	s.trail = s.trail[:min(n, len(s.trail))]
}

// settle decides the claims that have waited until all memory was shared out.
func (s *search) settle(claims []claim) Verdict {
	if len(claims) == 0 {
		return Yes
	}
	for i, c := range claims {
		if !c.isOpen() {
			return and(s.decide(c), func() Verdict { return s.settle(slices.Concat(claims[:i], claims[i+1:])) })
		}
	}
	defer s.reopen(len(s.trail))
	for _, c := range claims {
		if t, p, ok := c.equation(); ok {
			if v := s.unify(c.env, t, p); v != Unknown {
				return and(v, func() Verdict { return s.settle(claims) })
			}
		}
	}
	for _, c := range claims {
		if b := c.firstOpen(); b != nil {
			return s.guess(b, claims, func() Verdict { return s.settle(claims) })
		}
	}
	return s.settle(claims)
}

func (g goal) firstOpen() *binding {
	for _, b := range g.free() {
		if !b.fixed {
			return b
		}
	}
	return nil
}

// guess decides whether some meaning for an open variable lets the question go
// on. If there are claims, they are all that is left of it.
func (s *search) guess(b *binding, claims []claim, then func() Verdict) Verdict {
	if !b.variable.Kind.IsTerm() {
		return s.guessSet(b, claims, then)
	}
	places, complete := roots(b, claims)
	if !complete {
		var more []Place
		more, complete = s.survey(s.root, s.memory).candidates(b.variable.Kind)
		places = append(places, more...)
	}
	return some(places, complete, func(p Place) Verdict {
		defer s.reopen(len(s.trail))
		s.spend()
		s.fix(b, p)
		return then()
	})
}

// roots returns the integers around which comparisons change as b does. They
// are complete if b occurs in nothing but comparisons in which only b is open.
func roots(b *binding, claims []claim) (places []Place, complete bool) {
	if b.variable.Kind != formulae.KindInteger {
		return nil, false
	}
	places, complete = []Place{number(0)}, claims != nil
	for _, c := range claims {
		bindings := c.free()
		if !slices.Contains(bindings, b) {
			continue
		}
		if c.Op < formulae.OpEqual || c.Op > formulae.OpLessEqual || c.Parts[0].Term.Head() != nil || c.Parts[1].Term.Head() != nil {
			complete = false
			continue
		}
		complete = complete && !slices.ContainsFunc(bindings, func(other *binding) bool { return other != b && !other.fixed })
		difference := c.Parts[0].Term.Sub(c.Parts[1].Term)
		for _, m := range difference.Sum() {
			if m.Var == b.variable {
				rest := c.env.offset(difference)
				rest.Neg(rest.Quo(rest, big.NewInt(m.Factor)))
				for _, step := range []int64{0, 1, -2} {
					places = appendNew(places, number(mustFit(rest.Add(rest, big.NewInt(step)))))
				}
			}
		}
	}
	return places, complete
}

// guessSet fixes a variable of kind T or F. The least meaning is what it has
// gathered, and no other is better if it occurs only negatively in the claims.
// Nor is any better than the greatest if it occurs only positively.
func (s *search) guessSet(b *binding, claims []claim, then func() Verdict) Verdict {
	var signs polarity
	for _, c := range claims {
		if c.env.find(b.variable) == b {
			signs |= s.polarity(c.goal, b.variable)
		}
	}
	meanings := []*goal{nil, greatest(b.variable.Kind)}
	switch signs {
	case positive:
		meanings = meanings[1:]
	case negative, 0:
		meanings = meanings[:1]
	}
	return some(meanings, len(meanings) == 1, func(closure *goal) Verdict {
		defer s.reopen(len(s.trail))
		s.fix(b, Place{})
		b.closure = closure
		return then()
	})
}

// maxLoans is the most loans of one variable whose every subset is tried.
const maxLoans = 4

// withLenders matches exists f. ... * [G in f] * ..., with f as some of those G side
// by side. The memory that f gathers would not do, since G may come back changed.
func (s *search) withLenders(binder goal, o offer, k continuation) Verdict {
	var lender *formulae.Var
	var loans []*formulae.Formula
	for _, f := range binder.Body().Parts {
		if f.Op != formulae.OpLends || f.Parts[1].Op != formulae.OpVariable || binder.Body().Op != formulae.OpStar {
			continue
		}
		v := f.Parts[1].Term.Head()
		circular := f.Parts[0].Mentions(func(u *formulae.Var) bool { return u == v })
		if !circular && len(loans) < maxLoans && (v == lender || lender == nil && v.Kind == formulae.KindFormula && slices.Contains(binder.Vars, v)) {
			lender, loans = v, append(loans, f.Parts[0])
		}
	}
	v := No
	for set := 1<<len(loans) - 1; set > 0 && v != Yes; set-- {
		var parts []*formulae.Formula
		for i, loan := range loans {
			if set>>i&1 != 0 {
				parts = append(parts, loan)
			}
		}
		body := binder.open()
		b := body.env.find(lender)
		b.fixed, b.closure = true, &goal{Formula: formulae.Star(parts...), env: body.env}
		v = max(v, s.match(body, o, k))
	}
	return v
}

func greatest(kind formulae.Kind) *goal {
	if kind == formulae.KindType {
		return &goal{Formula: formulae.Any}
	}
	return &goal{Formula: formulae.Top}
}

type polarity uint8

const (
	positive polarity = 1 << iota
	negative
)

// polarity returns the ways in which v occurs in g.
func (s *search) polarity(g goal, v *formulae.Var) (signs polarity) {
	switch {
	case g.Op == formulae.OpVariable && g.Term.Head() == v:
		return positive
	case g.Op == formulae.OpCall && !g.Def.Recursive:
		return s.polarity(s.unfold(g), v)
	}
	for i := range g.Parts {
		inner := s.polarity(g.part(i), v)
		switch {
		case inner == 0:
		case g.Op == formulae.OpCall, g.Op == formulae.OpRef, g.Op == formulae.OpLends:
			return positive | negative
		case g.Op == formulae.OpCode, g.Op == formulae.OpWand && i == 0:
			signs |= inner&positive<<1 | inner&negative>>1
		default:
			signs |= inner
		}
	}
	return signs
}

// occupied returns the places that the term of n[F] or q[F] may denote, if F
// must have a cell there or inside, and if they are few.
func (s *search) occupied(g goal, m Memory) (places []Place, ok bool) {
	if !s.isAnchored(g.part(0)) {
		return nil, false
	}
	body := g.Body().Op
	needsValue := body > formulae.OpAny && body <= formulae.OpRef || g.Body().Width != 0
	for _, span := range m {
		if needsValue && span.Value.Kind == IsJunk || g.Op == formulae.OpIn && !span.Start.Inside(g.at) {
			continue
		}
		for p := span.Start; !p.IsRoot(); p = p.Parent() {
			switch {
			case g.Op == formulae.OpIn && !p.Parent().Equal(g.at):
			case p != span.Start:
				places = appendNew(places, p)
			case span.size() > 64:
				return nil, false
			default:
				for i := range span.size() {
					places = append(places, p.Plus(i))
				}
			}
		}
	}
	return places, true
}

// isAnchored reports whether every memory of g has a cell at g's place or inside it.
func (s *search) isAnchored(g goal) bool {
	switch g.Op {
	case formulae.OpStar, formulae.OpAdjacent, formulae.OpWith, formulae.OpExists, formulae.OpIn:
		return slices.ContainsFunc(g.parts(), func(part goal) bool {
			// A run inside n[...] may lie beside n, but it is still inside g's place.
			return s.isAnchored(part) || g.Op == formulae.OpIn && (part.Op == formulae.OpBelow || part.Op == formulae.OpAbove)
		})
	case formulae.OpChoice:
		return !slices.ContainsFunc(g.parts(), func(arm goal) bool { return !s.isAnchored(arm) })
	case formulae.OpCall:
		return g.IsType() || !g.Def.Recursive && s.isAnchored(s.unfold(g))
	case formulae.OpMoreDown, formulae.OpMoreUp, formulae.OpAbove, formulae.OpFalse:
		return true
	}
	return g.IsCell()
}
