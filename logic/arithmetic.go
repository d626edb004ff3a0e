package logic

import (
	"math/big"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic/linear"
)

// A variable is one in scope, with what is known of it alone.
type variable struct {
	*formulae.Var
	limits     limits
	Definition Definition
}

// A Definition says what an integer variable equals, and only when arithmetic
// asks. For all values of its operands it must allow some value of v.
type Definition interface {
	Constrain(s *System, v Sum)
}

// Definition returns what defines v, or nil.
func (c *Context) Definition(v *formulae.Var) Definition {
	if known := c.variable(v); known != nil {
		return known.Definition
	}
	return nil
}

// variable returns what Θ knows of v, or nil if v is not in scope.
func (t *theta) variable(v *formulae.Var) *variable {
	if v.Fresh {
		if int(v.Index) < len(t.fresh) && t.fresh[v.Index].Var == v {
			return &t.fresh[v.Index]
		}
	} else if i := formulae.IndexOf(t.given, v); i >= 0 {
		for len(t.ofGiven) <= i {
			t.ofGiven = append(t.ofGiven, variable{Var: t.given[len(t.ofGiven)]})
		}
		return &t.ofGiven[i]
	}
	return nil
}

// newInteger returns a new variable with a range and, if d is not nil, a definition.
func (c *Context) newInteger(r Range, d Definition) formulae.Term {
	v := c.newVar("n", formulae.KindInteger)
	known := &c.fresh[v.Index]
	known.limits, known.Definition = limits{{r.Min, r.Bounded}, {r.Max, r.Bounded}}, d
	return v.Term()
}

// A query leaves out older facts and deeper definitions than these, which is
// sound, and keeps its cost from growing with the block.
const maxFacts, maxVariables = 256, 512

// refute reports whether the Solver shows that Θ, with the negation of goal
// unless that is nil, has no solution.
func (c *Context) refute(goal *Fact) bool {
	s := System{numbers: map[*formulae.Var]int{}}
	if goal != nil && goal.Op == formulae.OpAligned {
		s.remainder(*goal, 1, goal.B.Offset-1)
	} else if goal != nil {
		s.fact(goal.Not())
	}
	for _, f := range c.facts[max(0, len(c.facts)-maxFacts):] {
		if f.A, f.B = c.Normal(f.A), c.Normal(f.B); f.arithmetical() {
			s.fact(f)
		}
	}
	for i := 0; i < len(s.met); i++ {
		v, sum := c.variable(s.met[i]), s.variable(s.met[i])
		if v == nil {
			continue
		}
		if low := v.limits[least]; low.known {
			s.AtMost(Constant(low.n), sum)
		}
		if high := v.limits[greatest]; high.known {
			s.AtMost(sum, Constant(high.n))
		}
		if v.Definition != nil && i < maxVariables {
			v.Definition.Constrain(&s, sum)
		}
	}
	c.Spend(16 * len(s.constraints))
	return c.Solver(s.constraints).Refutes(s.constraints)
}

// arithmetical reports whether a fact in normal form is one about integers.
func (f Fact) arithmetical() bool {
	if f.Op == formulae.OpAligned {
		return f.A.IsPlace() || f.A.Head() == nil
	}
	return f.A.Head() == f.B.Head() && f.A.Parent().Equal(f.B.Parent()) && f.Op != formulae.OpAt
}

// A System collects linear constraints.
type System struct {
	constraints []linear.Constraint
	numbers     map[*formulae.Var]int
	met         []*formulae.Var
	count       int
}

// A Sum is a linear expression in the unknowns of a System.
type Sum struct {
	terms    []linear.Term
	constant *big.Int
}

// Constant returns the sum that is just n.
func Constant(n int64) Sum { return Sum{constant: big.NewInt(n)} }

// Plus returns a + b, and Minus returns a - b.
func (a Sum) Plus(b Sum) Sum {
	return Sum{append(a.terms[:len(a.terms):len(a.terms)], b.terms...), new(big.Int).Add(a.constant, b.constant)}
}

func (a Sum) Minus(b Sum) Sum { return a.Plus(b.Times(-1)) }

// Times returns k*a, and Shifted returns a times two to the power n.
func (a Sum) Times(k int64) Sum { return a.scaled(big.NewInt(k)) }

func (a Sum) Shifted(n uint) Sum { return a.scaled(new(big.Int).Lsh(big.NewInt(1), n)) }

func (a Sum) scaled(k *big.Int) Sum {
	terms := make([]linear.Term, len(a.terms))
	for i, t := range a.terms {
		terms[i] = linear.Term{Var: t.Var, Factor: new(big.Int).Mul(t.Factor, k)}
	}
	return Sum{terms, new(big.Int).Mul(a.constant, k)}
}

// Unknown returns a new integer, about which nothing is known.
func (s *System) Unknown() Sum {
	s.count++
	return unknown(s.count - 1)
}

func unknown(number int) Sum {
	return Sum{[]linear.Term{{Var: number, Factor: big.NewInt(1)}}, new(big.Int)}
}

func (s *System) variable(v *formulae.Var) Sum {
	if number, ok := s.numbers[v]; ok {
		return unknown(number)
	}
	s.numbers[v], s.met = s.count, append(s.met, v)
	return s.Unknown()
}

// Of returns an integer term as a sum. Of a name, it returns the offset from its atom.
func (s *System) Of(t formulae.Term) Sum {
	sum := Constant(t.Offset)
	for _, m := range t.Sum() {
		sum = sum.Plus(s.variable(m.Var).Times(m.Factor))
	}
	if head := t.Head(); head != nil && !head.Constant {
		sum = sum.Plus(s.variable(head))
	}
	return sum
}

// Equal, AtMost and Between add constraints.
func (s *System) Equal(a, b Sum) { s.add(b.Minus(a), linear.Zero) }

func (s *System) AtMost(a, b Sum) { s.add(b.Minus(a), linear.AtLeastZero) }

func (s *System) Between(low, a, high Sum) {
	s.AtMost(low, a)
	s.AtMost(a, high)
}

func (s *System) add(sum Sum, relation linear.Relation) {
	s.constraints = append(s.constraints, linear.Constraint{Terms: sum.terms, Constant: sum.constant, Relation: relation})
}

func (s *System) fact(f Fact) {
	a, b := s.Of(f.A), s.Of(f.B)
	switch f.Op {
	case formulae.OpEqual:
		s.Equal(a, b)
	case formulae.OpNotEqual:
		s.add(b.Minus(a), linear.NotZero)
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
