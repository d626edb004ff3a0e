// Package arith decides linear constraints over the integers.
package arith

import (
	"math/big"

	"github.com/talcheck/tal/logic/linear"
)

// A Verdict says whether constraints have an integer solution.
type Verdict uint8

const (
	Unknown     Verdict = iota // the budget of steps ran out
	Refuted                    // there is no solution
	Satisfiable                // a solution was found
)

// Refute returns evidence for the kernel when the verdict is Refuted.
func Refute(constraints []linear.Constraint) (*linear.Refutation, Verdict) {
	return nil, Unknown
}

// Solve returns a value for each variable when the verdict is Satisfiable.
func Solve(constraints []linear.Constraint) ([]*big.Int, Verdict) {
	return nil, Unknown
}

// Decide returns the verdict alone, and so allocates nothing in the common case.
func Decide(constraints []linear.Constraint) Verdict {
	return Unknown
}
