package derivation

import (
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/typing"
)

// A Replay applies recorded steps, and has no other way to prove anything.
type Replay struct {
	Context  *logic.Context
	Theorems []*logic.Theorem
	// Next returns the next step, which need only last until it has been applied.
	Next func() *Step
}

// Run applies the steps up to an End, and returns the line that it names.
func (r *Replay) Run() logic.Line {
	for {
		step := r.Next()
		if step.Rule == End {
			return step.Line
		}
		r.Context.Spend(1)
		step.Apply(r.Context, r.Theorems, r.premise)
	}
}

func (r *Replay) premise() { r.Run() }

// Answer implements typing.Guide.
func (r *Replay) Answer(typing.Request) logic.Line { return r.Run() }

// Solve is a Solver for the context.
func (r *Replay) Solve([]linear.Constraint) *linear.Refutation { return r.Next().Evidence }
