package derivation

import (
	"errors"

	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
)

// The limits that keep steps from anywhere from exhausting a replay's memory.
const (
	maxNesting  = 10_000    // of premises
	maxEvidence = 4_000_000 // the cost of checking one refutation
)

// The panics of a Replay, beside the kernel's.
var (
	errNoLine    = errors.New("a step names a line that has not been made")
	errOutOfStep = errors.New("evidence of arithmetic is missing, or was not asked for")
	errTooLarge  = errors.New("premises nest too deep, or evidence of arithmetic is too large")
)

// A Replay applies recorded steps, and has no other way to prove anything.
type Replay struct {
	Context  *logic.Context
	Theorems []*logic.Theorem
	// Next returns the next step, which need only last until it has been applied.
	Next func() *Step

	nesting int
}

// Run applies the steps up to an End, and returns the line that it names.
func (r *Replay) Run() logic.Line {
	for {
		switch step := r.Next(); {
		case step.Rule == End:
			return step.Line
		case step.Line >= r.Context.NextLine():
			panic(errNoLine)
		case step.Rule == Evidence:
			panic(errOutOfStep)
		default:
			r.Context.Spend(1)
			step.Apply(r.Context, r.Theorems, r.premise)
		}
	}
}

func (r *Replay) premise() {
	if r.nesting++; r.nesting > maxNesting {
		panic(errTooLarge)
	}
	defer func() { r.nesting-- }()
	r.Run()
}

// Solve is a Solver for the context.
func (r *Replay) Solve(constraints []linear.Constraint) *linear.Refutation {
	step := r.Next()
	if step.Rule != Evidence {
		panic(errOutOfStep)
	}
	if step.Evidence != nil {
		cost := costOf(step.Evidence, constraints)
		if cost > maxEvidence {
			panic(errTooLarge)
		}
		r.Context.Spend(int(cost))
	}
	return step.Evidence
}

// costOf bounds the work of checking evidence: each multiple of a fact may have
// every variable, with numbers as long as all the factors so far together.
func costOf(evidence *linear.Refutation, constraints []linear.Constraint) (cost float64) {
	var width, bits int
	for _, c := range constraints {
		for i, t := range c.Terms {
			width = max(width, i+1, t.Var+1)
		}
	}
	for _, step := range evidence.Steps {
		longest := 0
		for _, t := range step.Terms {
			longest = max(longest, t.Factor.BitLen())
		}
		for _, m := range step.Sum {
			longest = max(longest, m.Factor.BitLen())
		}
		width, bits = width+len(step.Terms), bits+longest+1
		cost += float64(len(step.Sum)+1) * float64(width+1) * float64(1+bits/2048)
	}
	return cost
}
