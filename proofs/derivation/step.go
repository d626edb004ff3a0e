// Package derivation records rules of the kernel as data, and applies them.
// It is not trusted: whatever the steps say, only the kernel acts on them.
package derivation

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
)

// A Step is one rule with its choices. It uses the fields that Rule's comment names.
type Step struct {
	Rule      Rule
	Line      logic.Line
	Lines     []logic.Line
	N         int
	Term      formulae.Term
	Fact      logic.Fact
	Formula   *formulae.Formula
	Witnesses []formulae.Arg
	Plan      logic.Plan
	Evidence  *linear.Refutation
}

// A Rule names a method of logic.Context, or marks a point between rules.
type Rule uint8

const (
	End      Rule = iota // ends a premise or an answer, which is Line
	Evidence             // answers the kernel's next question of arithmetic with Evidence

	Open       // Line: every elimination that loses nothing
	Unfold     // Line
	Project    // Line, side N
	Specialize // Line, Witnesses
	Apply      // Line, Plan
	Cases      // Line
	Borrow     // Line, statement N
	Introduce  // Formula at Term, Plan
	Conclude   // Plan
	Suppose    // Fact
	Absurd
	Cite       // theorem N
	Name       // Line
	Measure    // Line
	Split      // Line, at Term
	Vanish     // Line
	Grow       // Line, by Term
	Shrink     // Line, by each of Lines
	Neighbours // Line
	Separate   // Line, and the one of Lines
	Consult    // statement N
	Discard    // Lines, and unless N is 1 the status Line
	Axiom      // number N, in axioms.go
	Induct     // see induction.go
	Divide     // Term, by N
	Pay        // Plan
	rules
)

// Valid reports whether r is one of the rules above.
func (r Rule) Valid() bool { return r < rules }

// Apply applies the step to c, calling prove for each premise that is a
// judgment of its own. It returns the line that the rule makes, if any.
func (s *Step) Apply(c *logic.Context, theorems []*logic.Theorem, prove func()) logic.Line {
	switch s.Rule {
	case Open:
		Normalize(c, s.Line)
	case Unfold:
		c.Unfold(s.Line)
	case Project:
		c.Project(s.Line, s.N)
	case Specialize:
		c.Specialize(s.Line, s.Witnesses)
	case Apply:
		return c.Apply(s.Line, s.Plan, prove)
	case Cases:
		c.Cases(s.Line, prove)
	case Borrow:
		loan, _ := c.Borrow(s.Line, s.N)
		return loan
	case Introduce:
		return c.Introduce(s.Formula, s.Term, s.Plan, prove)
	case Conclude:
		c.Conclude(s.Plan, prove)
	case Pay:
		c.Pay(s.Plan, prove)
	case Suppose:
		c.Suppose(s.Fact, prove)
	case Absurd:
		c.Absurd()
	case Cite:
		if s.N < 0 || s.N >= len(theorems) {
			return c.Cite(nil)
		}
		return c.Cite(theorems[s.N])
	case Name:
		c.Name(s.Line)
	case Measure:
		c.Measure(s.Line)
	case Split:
		return c.Split(s.Line, s.Term)
	case Vanish:
		c.Vanish(s.Line)
	case Grow:
		return c.Grow(s.Line, s.Term)
	case Shrink:
		for _, l := range s.Lines {
			c.Shrink(s.Line, l)
		}
		return s.Line
	case Neighbours:
		c.Neighbours(s.Line)
	case Separate:
		c.Separate(s.Line, s.other())
	case Consult:
		return c.Consult(s.N)
	case Discard:
		if c.Discard(s.Line, s.Lines); s.N == 0 {
			c.Discard(s.Line, []logic.Line{s.Line})
		}
	case Divide:
		c.Divide(s.Term, int64(s.N))
	case Axiom:
		return s.applyAxiom(c, prove)
	case Induct:
		return s.applyInduction(c, prove)
	}
	return 0
}

func (s *Step) other() logic.Line {
	if len(s.Lines) != 1 {
		return 0
	}
	return s.Lines[0]
}

// Clone returns a copy that shares no slice with s.
func (s *Step) Clone() Step {
	clone := *s
	clone.Lines, clone.Witnesses, clone.Plan = slices.Clone(s.Lines), slices.Clone(s.Witnesses), slices.Clone(s.Plan)
	for i, move := range clone.Plan {
		clone.Plan[i].Lines, clone.Plan[i].Witnesses = slices.Clone(move.Lines), slices.Clone(move.Witnesses)
	}
	return clone
}
