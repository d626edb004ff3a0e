package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// An Operation defines an integer variable v from words, or their unsigned values.
type Operation struct {
	Kind     OperationKind
	Op       machine.Op
	Relation formulae.Op
	Bits     uint8
	Signed   bool
	Factor   int64
	A, B, C  formulae.Term
}

// An OperationKind says what v is.
type OperationKind uint8

const (
	Wrap      OperationKind = iota // A + Factor*B, modulo 2^Bits
	Unsigned                       // A modulo 2^64, from 0 up
	Floor                          // A / 2^Bits, rounded down
	Bitwise                        // A Op B, where both lie in [0, Factor] and Factor+1 is a power of two
	HasBit                         // an integer whose bit number Bits is set
	AtMost                         // at most A
	Truth                          // 1 if A Relation B, else 0
	Choose                         // A if C is 1, B if it is 0
	Quotient                       // A / B, rounded towards zero
	Remainder                      // what the quotient C leaves of A
)

// Fact returns the comparison of a Truth.
func (o *Operation) Fact() logic.Fact { return logic.Fact{A: o.A, Op: o.Relation, B: o.B} }

func (t *Typist) define(values logic.Range, o Operation) formulae.Term {
	return t.Define(values, t.operations.Keep(o))
}

// operation returns the definition of a term that is just one variable, or nil.
func (t *Typist) operation(n formulae.Term) *Operation {
	if sum := n.Sum(); len(sum) == 1 && sum[0].Factor == 1 && n.Offset == 0 && n.Head() == nil {
		o, _ := t.Definition(sum[0].Var).(*Operation)
		return o
	}
	return nil
}

// Constrain implements logic.Definition.
func (o *Operation) Constrain(s *logic.System, v logic.Sum) {
	if o.A.Head() != nil || o.B.Head() != nil {
		return
	}
	a, b := s.Of(o.A), s.Of(o.B)
	zero, one := logic.Constant(0), logic.Constant(1)
	// unless says that x ≤ y, or else the bit off is 1. Any two operands differ by less than 2^66.
	unless := func(off, x, y logic.Sum) { s.AtMost(x, y.Plus(off.Shifted(66))) }
	newBit := func() logic.Sum {
		b := s.Unknown()
		s.Between(zero, b, one)
		return b
	}
	switch o.Kind {
	case Wrap:
		s.Equal(v.Plus(s.Unknown().Shifted(uint(o.Bits))), a.Plus(b.Times(o.Factor)))
	case Unsigned:
		s.Equal(v, a.Plus(newBit().Shifted(64)))
		s.Between(zero, v, one.Shifted(64).Minus(one))
	case Floor:
		s.Between(v.Shifted(uint(o.Bits)), a, v.Plus(one).Shifted(uint(o.Bits)).Minus(one))
	case Bitwise:
		and := s.Unknown()
		or := a.Plus(b).Minus(and)
		s.Between(zero, and, a)
		s.AtMost(and, b)
		s.AtMost(or, logic.Constant(o.Factor))
		s.Equal(v, map[machine.Op]logic.Sum{machine.And: and, machine.Or: or, machine.Xor: or.Minus(and)}[o.Op])
	case HasBit:
		s.Between(one.Shifted(uint(o.Bits)), v.Minus(s.Unknown().Shifted(uint(o.Bits)+1)), one.Shifted(uint(o.Bits)+1).Minus(one))
	case AtMost:
		s.AtMost(v, a)
	case Truth:
		if o.Relation == formulae.OpNotEqual {
			v = one.Minus(v)
		}
		switch o.Relation {
		case formulae.OpLess:
			a = a.Plus(one)
			fallthrough
		case formulae.OpLessEqual:
			unless(one.Minus(v), a, b)
			unless(v, b.Plus(one), a)
		default:
			above := newBit()
			unless(one.Minus(v), a, b)
			unless(one.Minus(v), b, a)
			unless(v.Plus(above), a.Plus(one), b)
			unless(v.Plus(one).Minus(above), b.Plus(one), a)
		}
	case Choose:
		first := s.Of(o.C)
		unless(one.Minus(first), v, a)
		unless(one.Minus(first), a, v)
		unless(first, v, b)
		unless(first, b, v)
	case Quotient, Remainder:
		o.constrainDivision(s, v, newBit, unless)
	}
}

// constrainDivision is exact for a constant divisor. Of any other it says only
// that the remainder is smaller than a positive one, and has the dividend's sign.
func (o *Operation) constrainDivision(s *logic.System, v logic.Sum, newBit func() logic.Sum, unless func(off, x, y logic.Sum)) {
	n, d := s.Of(o.A), s.Of(o.B)
	zero, one := logic.Constant(0), logic.Constant(1)
	k, constant := o.B.Constant()
	remainder := v
	switch {
	case o.Kind == Quotient && constant:
		remainder = n.Minus(v.Times(k))
	case o.Kind == Quotient && !o.Signed:
		s.Between(zero, v, n)
		return
	case o.Kind == Quotient:
		return
	case constant:
		s.Equal(remainder, n.Minus(s.Of(o.C).Times(k)))
	}
	negative, negativeDivisor := newBit(), newBit()
	unless(negative, zero, remainder)
	unless(negative, remainder, n)
	unless(one.Minus(negative), n.Plus(one), zero)
	unless(one.Minus(negative), remainder, zero)
	unless(one.Minus(negativeDivisor), d, zero)
	for _, r := range [...]logic.Sum{remainder, remainder.Times(-1)} {
		unless(negativeDivisor, r.Plus(one), d)
		unless(one.Minus(negativeDivisor), r.Plus(one), d.Times(-1))
	}
}

// Unwrapped returns what a variable equals if its operation does not wrap.
func Unwrapped(c *logic.Context, v *formulae.Var) (formulae.Term, bool) {
	o, _ := c.Definition(v).(*Operation)
	if o == nil || o.Kind != Wrap && o.Kind != Unsigned || !small(o.A, o.Factor, o.B) {
		return formulae.Term{}, false
	}
	return o.A.AddTimes(o.Factor, o.B), true
}
