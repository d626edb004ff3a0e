// Package linear checks evidence that linear constraints over the integers have
// no solution.
package linear

import "math/big"

// A Constraint compares Constant plus the sum of Terms with zero.
type Constraint struct {
	Terms    []Term // in any order; a variable may repeat
	Constant *big.Int
	Relation Relation
}

// A Term is a multiple of a variable. Variables are numbered from 0.
type Term struct {
	Var    int
	Factor *big.Int
}

// A Relation is how a constraint's sum compares with zero.
type Relation uint8

const (
	AtLeastZero Relation = iota
	Zero
	NotZero
)
