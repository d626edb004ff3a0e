package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// Subtype reports whether a cell of one type plainly has another too. A code
// type that asks for less, or an existential to pack, needs a judgment of its own.
func (c *Context) Subtype(have, want *formulae.Formula) bool {
	word := want.Op == formulae.OpInt && have.Op == formulae.OpSingle && have.Term.Head() == nil
	return word || have == want || subtyping{Context: c}.holds(have, want)
}

// A subtyping is a comparison of two types that is under way.
type subtyping struct {
	*Context
	assumed  *refPair // the comparisons of refs that it lies within
	unfolded int      // recursive calls, since the last of those
}

type refPair struct {
	have, want *formulae.Formula
	outer      *refPair
	depth      int
}

// Past these limits the answer is no. Only odd definitions reach them.
const maxUnguarded, maxRefDepth = 8, 32

func (s subtyping) holds(have, want *formulae.Formula) bool {
	s.Spend(1)
	if want.Op == formulae.OpAny || s.equal(have, want) || s.comparing(have, want) {
		return true
	}
	below := func(part *formulae.Formula) bool { return s.holds(part, want) }
	above := func(part *formulae.Formula) bool { return s.holds(have, part) }
	switch {
	case have.Op == formulae.OpCall && !have.Def.Recursive:
		return below(s.Body(have))
	case want.Op == formulae.OpCall && !want.Def.Recursive:
		return above(s.Body(want))
	case have.Op == formulae.OpChoice:
		return all(have.Parts, below)
	case want.Op == formulae.OpWith:
		return all(want.Parts, above)
	case want.Op == formulae.OpChoice && slices.ContainsFunc(want.Parts, above):
		return true
	case have.Op == formulae.OpWith && slices.ContainsFunc(have.Parts, below):
		return true
	case have.Op == formulae.OpCall:
		return s.unfolded < maxUnguarded && s.deeper().holds(s.Body(have), want)
	case want.Op == formulae.OpCall:
		return s.unfolded < maxUnguarded && s.deeper().holds(have, s.Body(want))
	case have.Op == formulae.OpRef && want.Op == formulae.OpRef:
		return s.refs(have, want)
	case have.Op == formulae.OpCode && want.Op == formulae.OpCode:
		return s.reordered(have.Body(), want.Body())
	}
	values := RangeOf(want)
	if have.Op != formulae.OpSingle {
		return values.Bounded && RangeOf(have).Within(values)
	}
	n := s.Normal(have.Term)
	return values.Bounded && n.Head() == nil &&
		(values == Words || s.AtMost(formulae.Number(values.Min), n) && s.AtMost(n, formulae.Number(values.Max)))
}

func (s subtyping) deeper() subtyping {
	s.unfolded++
	return s
}

// refs is the invariance of ref. The fields may assume the conclusion, because
// what a pointer's type says of them counts only after a step that reads them.
//
//	        τ1 ⊣⊢ σ1   ...   τk ⊣⊢ σk
//	─────────────────────────────────────────
//	ref(r, τ1, ..., τn) ⊢ ref(r, σ1, ..., σk)
func (s subtyping) refs(have, want *formulae.Formula) bool {
	pair := &refPair{have, want, s.assumed, 1}
	for outer := s.assumed; outer != nil; outer = outer.outer {
		if pair.depth++; s.equal(outer.have, have) && s.equal(outer.want, want) {
			return true
		}
	}
	if pair.depth > maxRefDepth || len(want.Parts) > len(have.Parts) || !s.Same(have.Term, want.Term) {
		return false
	}
	s.assumed, s.unfolded = pair, 0
	for i, field := range want.Parts {
		if !s.equivalent(have.Parts[i], field) {
			return false
		}
	}
	return true
}

func (s subtyping) equivalent(a, b *formulae.Formula) bool { return s.holds(a, b) && s.holds(b, a) }

// reordered reports whether two formulae differ only in the order of what *
// joins, and in how they write the types of cells.
func (s subtyping) reordered(f, g *formulae.Formula) bool {
	s.Spend(1)
	switch {
	case s.equal(f, g):
		return true
	case f.IsType() && g.IsType():
		return s.equivalent(f, g)
	case f.Op != g.Op || len(f.Parts) != len(g.Parts):
		return false
	case f.Op == formulae.OpExists:
		if !slices.EqualFunc(f.Vars, g.Vars, func(u, v *formulae.Var) bool { return u.Kind == v.Kind }) {
			return false
		}
		args := make([]formulae.Arg, len(f.Vars))
		for i, v := range f.Vars {
			args[i] = formulae.NewVar(v.Name, v.Kind).Arg()
		}
		return s.reordered(f.Instantiate(args), g.Instantiate(args))
	case f.Op == formulae.OpStar:
		rest := slices.Clone(g.Parts)
		return all(f.Parts, func(part *formulae.Formula) bool {
			i := slices.IndexFunc(rest, func(other *formulae.Formula) bool { return s.reordered(part, other) })
			if i >= 0 {
				rest = slices.Delete(rest, i, i+1)
			}
			return i >= 0
		})
	case f.Op == formulae.OpIn || f.Op == formulae.OpAt || f.Op == formulae.OpAdjacent:
		return s.Same(f.Term, g.Term) && slices.EqualFunc(f.Parts, g.Parts, s.reordered)
	}
	return false
}
