package semantics

import (
	"math/big"

	"github.com/talcheck/tal/formulae"
)

// Every term denotes a Place. The integer n is written as this atom plus n,
// where no memory has a cell.
var integers = formulae.NewAtom("0")

func number(n int64) Place { return Place{Name: Name{integers, n}} }

func (p Place) isNumber() bool { return p.Atom == integers && p.parent == nil }

// canHoldCell reports whether a memory may have a cell at p.
func (p Place) canHoldCell() bool { return !p.IsRoot() && p.prefix(1).Atom != integers }

func placeOf(v Value) (p Place, ok bool) {
	if v.Kind == IsInteger {
		return number(v.Integer), true
	}
	return v.Place, v.Kind == IsPlace
}

func valueOf(p Place) Value {
	if p.isNumber() {
		return Integer(p.Offset)
	}
	return Pointer(p)
}

// knows reports whether every variable of t has a meaning.
func (env *binding) knows(t formulae.Term) bool { return !t.Mentions(env.isOpen) }

// locate returns what a term denotes, given that all its variables are fixed.
func (env *binding) locate(t formulae.Term) Place {
	if t.IsRoot() {
		return Place{}
	}
	p := env.line(t)
	if len(t.Sum()) == 0 && isModest(p.Offset) && isModest(t.Offset) {
		return p.Plus(t.Offset)
	}
	return p.withOffset(mustFit(env.offset(t)))
}

// line returns a place that differs from t's only by t's displacement.
func (env *binding) line(t formulae.Term) (p Place) {
	switch head := t.Head(); {
	case head == nil:
		return number(0)
	case head.Constant:
		p = Path(head)
	default:
		p = env.mustFind(head).place
	}
	if t.Base.Parent != nil {
		p = env.locate(*t.Base.Parent).Child(p.Name)
	}
	return p
}

// offset returns the last offset of t, taking open variables as 0.
func (env *binding) offset(t formulae.Term) *big.Int {
	sum := big.NewInt(t.Offset)
	add := func(v *formulae.Var, factor int64) {
		if b := env.mustFind(v); b.fixed {
			term := big.NewInt(b.place.Offset)
			sum.Add(sum, term.Mul(term, big.NewInt(factor)))
		}
	}
	if head := t.Head(); head != nil && !head.Constant {
		add(head, 1)
	}
	for _, m := range t.Sum() {
		add(m.Var, m.Factor)
	}
	return sum
}

// isModest reports whether n may be added to its like without overflow.
func isModest(n int64) bool { return -1<<61 < n && n < 1<<61 }

// mustFit gives up on an integer that exists, but that a variable cannot store.
func mustFit(n *big.Int) int64 {
	if !n.IsInt64() {
		panic(giveUp{})
	}
	return n.Int64()
}

// unify makes t denote p by fixing its open variables, if that can be done in
// one way. It answers Unknown if there may be many.
func (s *search) unify(env *binding, t formulae.Term, p Place) Verdict {
	if t.Base != nil && t.Base.Parent != nil {
		if p.parent == nil {
			return No
		}
		if enclosing := s.unify(env, *t.Base.Parent, *p.parent); enclosing != Yes {
			return enclosing
		}
		t, p = t.Last(), Place{Name: p.Name}
	}
	var open []formulae.Monomial
	for _, m := range t.Sum() {
		if env.isOpen(m.Var) {
			open = append(open, m)
		}
	}
	gap := big.NewInt(p.Offset)
	gap.Sub(gap, env.offset(t))
	switch head := t.Head(); {
	case head != nil && env.isOpen(head):
		if head.Kind == formulae.KindName && (p.parent != nil || p.isNumber()) {
			return No
		}
		if len(open) > 0 {
			return Unknown
		}
		s.fix(env.mustFind(head), p.withOffset(mustFit(gap)))
		return Yes
	case !env.line(t).inLine(p):
		return No
	case len(open) > 1:
		return Unknown
	case len(open) == 1:
		quotient, remainder := gap.QuoRem(gap, big.NewInt(open[0].Factor), new(big.Int))
		if remainder.Sign() != 0 {
			return No
		}
		s.fix(env.mustFind(open[0].Var), number(mustFit(quotient)))
		return Yes
	}
	return verdict(gap.Sign() == 0)
}

// arithmetic decides a comparison or an alignment whose variables are fixed.
func (g goal) arithmetic() bool {
	a := g.Parts[0].Term
	if g.Op == formulae.OpAligned {
		offset := g.env.offset(a)
		return offset.Mod(offset, big.NewInt(g.Term.Offset)).Sign() == 0
	}
	b := g.Parts[1].Term
	order := g.env.offset(a).Cmp(g.env.offset(b))
	switch g.Op {
	case formulae.OpLess:
		return order < 0
	case formulae.OpLessEqual:
		return order <= 0
	}
	return (order == 0 && g.env.line(a).inLine(g.env.line(b))) == (g.Op == formulae.OpEqual)
}
