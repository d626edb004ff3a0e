package figure

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// rebound returns a step that was recorded in another context, with the variables
// that rules have introduced in c for those that they introduced there.
func rebound(s *derivation.Step, c *logic.Context) *derivation.Step {
	counterpart := func(v *formulae.Var) (formulae.Arg, bool) {
		if here := c.Fresh(int(v.Index)); v.Fresh && here != nil {
			return here.Arg(), true
		}
		return formulae.Arg{}, false
	}
	rebind := func(args []formulae.Arg) {
		for i, arg := range args {
			if args[i].Term = arg.Term.Apply(counterpart); arg.Formula != nil {
				args[i].Formula = arg.Formula.Apply(counterpart)
			}
		}
	}
	step := s.Clone()
	step.Term, step.Fact.A, step.Fact.B = s.Term.Apply(counterpart), s.Fact.A.Apply(counterpart), s.Fact.B.Apply(counterpart)
	if s.Formula != nil {
		step.Formula = s.Formula.Apply(counterpart)
	}
	rebind(step.Witnesses)
	for _, move := range step.Plan {
		rebind(move.Witnesses)
	}
	return &step
}

// Replaying returns a replay of recorded steps, and makes it c's solver.
func Replaying(c *logic.Context, theorems []*logic.Theorem, steps []derivation.Step) *derivation.Replay {
	r := &derivation.Replay{Context: c, Theorems: theorems, Next: func() *derivation.Step {
		if len(steps) == 0 {
			return &derivation.Step{Rule: derivation.End}
		}
		step := rebound(&steps[0], c)
		steps = steps[1:]
		return step
	}}
	c.Solver = r.Solve
	return r
}
