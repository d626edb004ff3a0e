package semantics

import (
	"math/bits"
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A continuation says whether the rest of a question holds, given the memory
// that a goal has taken.
type continuation func(taken Memory) Verdict

// An offer is a memory from which a goal takes what it describes.
type offer struct {
	Memory
	all bool // the goal must take all of it
}

// give hands a part of the offer to k.
func (o offer) give(part Memory, k continuation) Verdict {
	if o.all && o.count() != part.count() {
		return No
	}
	return k(part)
}

// count measures a memory so that each proper part of it measures less.
func (m Memory) count() (places [2]uint64) {
	for _, s := range m {
		sum, carry := bits.Add64(places[0], uint64(s.End-s.Start.Offset), 0)
		places = [2]uint64{sum, places[1] + carry}
	}
	return places
}

// holds decides m ⊨ g, for a goal without open variables.
func (s *search) holds(g goal, m Memory) Verdict {
	outer := s.question
	s.question = question{root: g, memory: m}
	v := s.match(g, offer{m, true}, func(Memory) Verdict { return s.settle(s.pending) })
	s.question = outer
	return v
}

// match decides whether, for some meanings of the open variables, g describes
// a part of the offer of which k holds. It is the table of connectives.
func (s *search) match(g goal, o offer, k continuation) Verdict {
	s.spend()
	switch g.Op {
	case formulae.OpEmp:
		return o.give(nil, k)
	case formulae.OpTop:
		return s.anyShare(o, k)
	case formulae.OpFalse:
		return No
	case formulae.OpStar:
		return s.separate(s.factors(nil, g), o, nil, k)
	case formulae.OpAdjacent:
		return s.adjoin(g.parts(), make([]*Memory, len(g.Parts)), o, k)
	case formulae.OpWith:
		return s.conjoin(g.parts(), o, k)
	case formulae.OpChoice:
		return some(g.Parts, true, func(arm *formulae.Formula) Verdict { return s.match(g.with(arm), o, k) })
	case formulae.OpExists:
		lent := s.withLenders(g, o, k)
		if lent == Yes {
			return Yes
		}
		return max(lent, s.match(g.open(), o, k))
	case formulae.OpWand, formulae.OpForall:
		return s.anyShare(o, func(m Memory) Verdict { return s.require(claim{g, m}, k) })
	case formulae.OpIn, formulae.OpAt:
		return s.contain(g, o, k)
	case formulae.OpCall:
		// A least fixed point holds when some finite unfolding does.
		if g.unfolded > 32+len(s.memory) {
			return Unknown
		}
		return s.match(s.unfold(g), o, k)
	case formulae.OpVariable:
		return s.variable(g, o, k)
	case formulae.OpMoreDown, formulae.OpMoreUp:
		return s.reserve(g, o, k)
	case formulae.OpBelow:
		return o.giveRun(g.at.withOffset(NoStart), g.at.Offset, k)
	case formulae.OpAbove:
		return o.giveRun(g.at, NoEnd, k)
	case formulae.OpJunk, formulae.OpArray:
		return s.array(g, o, k)
	}
	if g.IsFact() {
		return o.give(nil, func(Memory) Verdict { return s.require(claim{g, nil}, k) })
	}
	return s.cell(g, o, k)
}

// some decides whether any of the candidates passes. If they are not all that
// there are, it cannot answer No.
func some[T any](candidates []T, complete bool, passes func(T) Verdict) Verdict {
	v := No
	if !complete {
		v = Unknown
	}
	for _, c := range candidates {
		if v = max(v, passes(c)); v == Yes {
			break
		}
	}
	return v
}

// open returns the body of a binder, with its variables in scope but not fixed.
func (g goal) open() goal {
	bindings := make([]binding, len(g.Vars))
	for i, v := range g.Vars {
		bindings[i] = binding{variable: v, outer: g.env}
		g.env = &bindings[i]
	}
	return g.part(0)
}

// conjoin matches parts that must all describe the same memory.
func (s *search) conjoin(parts []goal, o offer, k continuation) Verdict {
	if len(parts) == 0 {
		return s.anyShare(o, k)
	}
	first, rest := s.surest(parts)
	return s.match(first, o, func(m Memory) Verdict { return s.conjoin(rest, offer{m, true}, k) })
}

// entered returns the body of n[F] or q[F], whose term must be known.
func (g goal) entered() goal {
	p := g.env.locate(g.Term)
	if g.Op == formulae.OpIn {
		p = g.at.Child(p.Name)
	}
	return g.inside(p)
}

// contain matches n[F] or q[F].
func (s *search) contain(g goal, o offer, k continuation) Verdict {
	if g.env.knows(g.Term) {
		return s.match(g.entered(), o, k)
	}
	again := func() Verdict { return s.contain(g, o, k) }
	if places, ok := s.occupied(g, o.Memory); ok {
		return some(places, true, func(p Place) Verdict {
			target := p
			if g.Op == formulae.OpIn {
				target = Place{Name: p.Name}
			}
			return s.equate(g.env, g.Term, target, func() Verdict { return s.match(g.inside(p), o, k) })
		})
	}
	return s.guess(g.with(formulae.Operand(g.Term)).firstOpen(), nil, again)
}

// variable matches a variable of kind T or F.
func (s *search) variable(g goal, o offer, k continuation) Verdict {
	b := g.meaning()
	switch {
	case b.closure != nil:
		return s.match(b.expand(g.at), o, k)
	case g.IsType():
		return s.cell(g, o, k)
	case b.fixed:
		return some(b.views, true, func(view View) Verdict {
			if !view.From.Equal(g.at) || !o.contains(view.Memory) {
				return No
			}
			return o.give(view.Memory, k)
		})
	}
	return s.anyShare(o, func(m Memory) Verdict {
		defer func(views []View) { b.views = views }(b.views)
		b.views = append(slices.Clip(b.views), View{m, g.at})
		return k(m)
	})
}
