package logic

import "github.com/talcheck/tal/formulae"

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

// A query leaves out other facts and deeper definitions than these, which is
// sound, and keeps its cost from growing with the block.
const firstFacts, nearFacts, maxFacts, maxVariables = 16, 8, 256, 512

// someFacts returns the first facts, which an annotation gave, and so many of the latest.
func (c *Context) someFacts(latest int) [2][]Fact {
	first := min(firstFacts, len(c.facts))
	return [2][]Fact{c.facts[:first], c.facts[max(first, len(c.facts)-latest):]}
}

// refute reports whether the Solver shows that Θ, with the negation of goal
// unless that is nil, has no solution. The nearest facts are tried first.
func (c *Context) refute(goal *Fact) bool {
	return len(c.facts) > 2*firstFacts && c.refuteBy(goal, c.someFacts(nearFacts)) || c.refuteBy(goal, c.someFacts(maxFacts))
}

func (c *Context) refuteBy(goal *Fact, facts [2][]Fact) bool {
	s := &c.system
	s.reset()
	if goal != nil && goal.Op == formulae.OpAligned {
		s.remainder(*goal, 1, goal.B.Offset-1)
	} else if goal != nil {
		s.fact(goal.Not())
	}
	for _, some := range facts {
		for _, f := range some {
			if f.A, f.B = c.Normal(f.A), c.Normal(f.B); f.arithmetical() {
				s.fact(f)
			}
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
		if v.Definition != nil && i < maxVariables {
			v.Definition.Constrain(s, sum)
		}
	}
	c.Spend(2 * len(s.constraints))
	if c.Solver(s.constraints).Refutes(s.constraints) {
		return true
	}
	c.Spend(14 * len(s.constraints)) // a question with no answer is a sign of search
	return false
}

// arithmetical reports whether a fact in normal form is one about integers.
func (f Fact) arithmetical() bool {
	if f.Op == formulae.OpAligned {
		return f.A.IsPlace() || f.A.Head() == nil
	}
	return f.A.Head() == f.B.Head() && f.A.Parent().Equal(f.B.Parent()) && f.Op != formulae.OpAt
}
