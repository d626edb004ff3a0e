// Package slcomp decides the entailment problems of SL-COMP, the competition
// of separation-logic solvers, by translating them into the logic.
package slcomp

import (
	"context"
	"errors"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/talcheck/diag"
)

// An Answer is what is known of a problem's last (check-sat).
type Answer string

const (
	Unsat   Answer = "unsat" // the kernel has proved the entailment
	Sat     Answer = "sat"   // a heap has been evaluated, and refutes it
	Unknown Answer = "unknown"
)

// Most problems are easy one way or the other, so both searches start small.
// All the rounds together take about a second.
var rounds = [...]struct{ heaps, steps int }{{5_000, 200_000}, {100_000, 2_000_000}, {1_000_000, 4_000_000}}

const plainSteps = 8_000_000

// Solve decides a problem in the SMT-LIB format. If the answer is Unknown, one
// diagnostic says why, unless ctx is done.
func Solve(ctx context.Context, source *diag.Source) (answer Answer, diagnostics []diag.Diagnostic) {
	defer func() {
		r := recover()
		if f, ok := r.(fault); ok {
			answer, diagnostics = Unknown, []diag.Diagnostic{diag.Diagnostic(f)}
		} else if is(r, formulae.ErrOverflow) {
			answer, diagnostics = Unknown, []diag.Diagnostic{{Code: diag.HugeConstant, Message: "a constant in the problem does not fit in 64 bits"}}
		} else if r != nil {
			panic(r)
		}
	}()
	if binary := source.NotText(); binary != nil {
		return Unknown, binary
	}
	sequent, variables := translate(source.Text)
	heaps, searching := newSampler(sequent, variables), true
	for _, round := range rounds {
		if heaps.refutes(ctx, round.heaps) {
			return Sat, nil
		}
		if ctx.Err() != nil {
			return Unknown, nil
		}
		if searching {
			var theorem *logic.Theorem
			if theorem, searching = prove(sequent, round.steps, (*proofs.Prover).ProveByInduction); theorem != nil {
				return Unsat, nil
			}
		}
	}
	// The checker's own search copes with more cells than the one by induction.
	if !hasCalls(sequent.Left) && !hasCalls(sequent.Right) {
		if theorem, _ := prove(sequent, plainSteps, (*proofs.Prover).Prove); theorem != nil {
			return Unsat, nil
		}
	}
	return Unknown, []diag.Diagnostic{{Code: diag.NotProved, Message: "the entailment was neither proved nor refuted"}}
}

func hasCalls(f *formulae.Formula) bool {
	return f.Op == formulae.OpCall || slices.ContainsFunc(f.Parts, hasCalls)
}

// prove returns the sequent as a theorem, or else reports whether more steps might help.
func prove(sequent formulae.Sequent, steps int, search func(*proofs.Prover) bool) (theorem *logic.Theorem, tired bool) {
	defer func() {
		if r := recover(); r != nil {
			if tired = is(r, logic.ErrFuel); !tired {
				panic(r)
			}
		}
	}()
	theorem = logic.Prove(formulae.Plain, sequent, func(c *logic.Context) {
		c.Fuel = steps
		search(proofs.New(c))
		tired = c.Fuel < steps-steps/16
	})
	return theorem, tired
}

func is(recovered any, target error) bool {
	err, _ := recovered.(error)
	return errors.Is(err, target)
}
