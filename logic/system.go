package logic

import (
	"math/big"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic/linear"
)

// A System collects linear constraints.
type System struct {
	constraints []linear.Constraint
	numbers     map[*formulae.Var]int
	met         []*formulae.Var
	count       int
	integers    map[int64]*big.Int // shared by all constraints, which never change them
	alignments  []Fact             // that wait to see whether they matter

	// Storage for the parts of sums and constraints.
	summands []summand
	terms    []linear.Term
}

// A Sum is a linear expression in the unknowns of a System.
type Sum struct{ parts []summand }

// A summand is a multiple of an unknown, or of 1.
type summand struct {
	unknown int // or -1
	factor  int64
	wide    *big.Int // the factor, if it does not fit
}

// Constant returns the sum that is just n.
func Constant(n int64) Sum { return Sum{[]summand{{unknown: -1, factor: n}}} }

// Plus returns a + b, and Minus returns a - b.
func (a Sum) Plus(b Sum) Sum { return a.plusTimes(1, b) }

func (a Sum) Minus(b Sum) Sum { return a.plusTimes(-1, b) }

// Times returns k*a, and Shifted returns a times two to the power n.
func (a Sum) Times(k int64) Sum { return Sum{}.plusTimes(k, a) }

func (a Sum) Shifted(n uint) Sum {
	const step = 62
	if n > step {
		return a.Times(1 << step).Shifted(n - step)
	}
	return a.Times(1 << n)
}

func (a Sum) plusTimes(k int64, b Sum) Sum {
	parts := append(make([]summand, 0, len(a.parts)+len(b.parts)), a.parts...)
	for _, part := range b.parts {
		parts = append(parts, part.times(k))
	}
	return Sum{parts}
}

func (m summand) times(k int64) summand {
	if m.wide == nil {
		if product := (limit{known: true}).plus(k, limit{m.factor, true}); product.known {
			return summand{m.unknown, product.n, nil}
		}
		m.wide = big.NewInt(m.factor)
	}
	if k != 1 {
		m.wide = new(big.Int).Mul(m.wide, big.NewInt(k))
	}
	return m
}

// Unknown returns a new integer, about which nothing is known.
func (s *System) Unknown() Sum {
	s.count++
	s.summands = append(s.summands, summand{unknown: s.count - 1, factor: 1})
	return Sum{s.summands[len(s.summands)-1:]}
}

func (s *System) number(v *formulae.Var) int {
	number, ok := s.numbers[v]
	if !ok {
		number, s.numbers[v], s.met = s.count, s.count, append(s.met, v)
		s.count++
	}
	return number
}

// Of returns an integer term as a sum. Of a name, it returns the address.
func (s *System) Of(t formulae.Term) Sum {
	start := len(s.summands)
	s.summands = append(s.summands, summand{unknown: -1, factor: t.Offset})
	for _, m := range t.Sum() {
		s.summands = append(s.summands, summand{unknown: s.number(m.Var), factor: m.Factor})
	}
	if head := t.Head(); head != nil {
		s.summands = append(s.summands, summand{unknown: s.number(head), factor: 1})
	}
	return Sum{s.summands[start:]}
}

// Equal, AtMost and Between add constraints.
func (s *System) Equal(a, b Sum) { s.add(a, linear.Zero, b) }

func (s *System) AtMost(a, b Sum) { s.add(a, linear.AtLeastZero, b) }

func (s *System) Between(low, a, high Sum) {
	s.AtMost(low, a)
	s.AtMost(a, high)
}

// add compares b - a with zero.
func (s *System) add(a Sum, relation linear.Relation, b Sum) {
	constraint, start := linear.Constraint{Relation: relation, Constant: s.integer(summand{})}, len(s.terms)
	put := func(m summand) {
		switch {
		case m.wide == nil && m.factor == 0:
		case m.unknown >= 0:
			s.terms = append(s.terms, linear.Term{Var: m.unknown, Factor: s.integer(m)})
		case constraint.Constant.Sign() == 0:
			constraint.Constant = s.integer(m)
		default:
			constraint.Constant = new(big.Int).Add(constraint.Constant, s.integer(m))
		}
	}
	for _, m := range b.parts {
		put(m)
	}
	for _, m := range a.parts {
		put(m.times(-1))
	}
	constraint.Terms = slices.Clip(s.terms[start:])
	s.constraints = append(s.constraints, constraint)
}

var smallIntegers = [...]*big.Int{big.NewInt(-1), big.NewInt(0), big.NewInt(1)}

func (s *System) integer(m summand) *big.Int {
	if m.wide != nil {
		return m.wide
	}
	if small := m.factor + int64(len(smallIntegers)/2); 0 <= small && small < int64(len(smallIntegers)) {
		return smallIntegers[small]
	}
	n := s.integers[m.factor]
	if n == nil {
		n = big.NewInt(m.factor)
		s.integers[m.factor] = n
	}
	return n
}

// reset empties a system, and keeps its storage.
func (s *System) reset() {
	const mostIntegers = 1 << 12
	if s.integers == nil || len(s.integers) > mostIntegers {
		s.numbers, s.integers = map[*formulae.Var]int{}, map[int64]*big.Int{}
	}
	clear(s.numbers)
	s.constraints, s.met, s.count = s.constraints[:0], s.met[:0], 0
	s.alignments, s.summands, s.terms = s.alignments[:0], s.summands[:0], s.terms[:0]
}

func (s *System) fact(f Fact) {
	a, b := s.Of(f.A), s.Of(f.B)
	switch f.Op {
	case formulae.OpEqual:
		s.Equal(a, b)
	case formulae.OpNotEqual:
		s.add(a, linear.NotZero, b)
	case formulae.OpLess:
		s.AtMost(a.Plus(Constant(1)), b)
	case formulae.OpLessEqual:
		s.AtMost(a, b)
	case formulae.OpAligned:
		s.remainder(f, 0, 0)
	}
}

// remainder bounds what is left when f.A is divided by the constant f.B.
func (s *System) remainder(f Fact, low, high int64) {
	s.Between(Constant(low), s.Of(f.A).Minus(s.Unknown().Times(f.B.Offset)), Constant(high))
}
