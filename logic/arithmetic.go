package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic/linear"
)

// A variable is one in scope, with what is known of it alone.
type variable struct {
	*formulae.Var
	limits     limits
	Definition Definition
	since      int32 // see [Context.since]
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

// A query leaves out other facts and deeper definitions than these, which is
// sound, and keeps its cost from growing with the block.
const firstFacts, nearFacts, nearVariables, maxFacts, maxVariables = 16, 8, 64, 256, 512

// someFacts returns the first facts, which an annotation gave, and so many of the latest.
func (c *Context) someFacts(latest int) [2][]Fact {
	first := min(firstFacts, len(c.facts))
	return [2][]Fact{c.facts[:first], c.facts[max(first, len(c.facts)-latest):]}
}

// refute reports whether the Solver shows that Θ, with the negation of goal
// unless that is nil, has no solution. The nearest facts are tried first.
func (c *Context) refute(goal *Fact) bool {
	return len(c.facts) > 2*firstFacts && c.refuteBy(goal, c.someFacts(nearFacts), nearVariables) || c.refuteBy(goal, c.someFacts(maxFacts), maxVariables)
}

func (c *Context) refuteBy(goal *Fact, facts [2][]Fact, variables int) bool {
	s := &c.system
	s.reset()
	if goal != nil && goal.Op == formulae.OpAligned {
		s.remainder(*goal, 1, goal.B.Offset-1)
	} else if goal != nil {
		s.fact(goal.Not())
	}
	c.describe(s, facts, variables)
	c.Spend(2 * len(s.constraints))
	if c.Solver(s.constraints).Refutes(s.constraints) {
		return true
	}
	c.Spend(14 * len(s.constraints)) // a question with no answer is a sign of search
	return false
}

// describe adds to a system what some facts, Θ's ranges and the definitions of so many variables say.
// It leaves out a fact that the ranges already state, and the alignment of a name that nothing else mentions.
func (c *Context) describe(s *System, facts [2][]Fact, variables int) {
	defined := func(v *formulae.Var) bool { return c.Definition(v) != nil }
	for _, some := range facts {
		for _, f := range some {
			if f.A, f.B = c.Normal(f.A), c.Normal(f.B); !f.arithmetical() {
				continue
			}
			if f.Op == formulae.OpAligned && f.A.Head() != nil && len(f.A.Sum()) == 0 {
				s.alignments = append(s.alignments, f)
			} else if holds, plain := c.evaluate(f); !holds || !plain || f.A.Mentions(defined) || f.B.Mentions(defined) {
				s.fact(f)
			}
		}
	}
	for _, f := range s.alignments {
		if _, met := s.numbers[f.A.Head()]; met || slices.ContainsFunc(s.alignments, func(g Fact) bool { return g.A.Base == f.A.Base && g != f }) {
			s.fact(f)
		}
	}
	for i := 0; i < len(s.met); i++ {
		v, sum := c.variable(s.met[i]), s.Of(s.met[i].Term())
		if v == nil {
			continue
		}
		if low := v.limits[least]; low.known {
			s.AtMost(Constant(low.n), sum)
		}
		if high := v.limits[greatest]; high.known {
			s.AtMost(sum, Constant(high.n))
		}
		if v.Definition != nil && i < variables {
			v.Definition.Constrain(s, sum)
		}
	}
}

// Constraints returns what the Solver would be told of Θ, with the number of each
// variable, among which are some given ones. They last until the next question.
func (c *Context) Constraints(vars []*formulae.Var) ([]linear.Constraint, map[*formulae.Var]int) {
	s := &c.system
	s.reset()
	for _, v := range vars {
		s.number(v)
	}
	c.describe(s, c.someFacts(maxFacts), maxVariables)
	c.Spend(2 * len(s.constraints))
	return s.constraints, s.numbers
}

// arithmetical reports whether a fact in normal form is one about integers.
func (f Fact) arithmetical() bool {
	if f.Op == formulae.OpAligned {
		return f.A.IsPlace() || f.A.Head() == nil
	}
	return f.A.Head() == f.B.Head() && f.A.Parent().Equal(f.B.Parent()) && f.Op != formulae.OpAt
}
