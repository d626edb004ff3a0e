package semantics

import "github.com/talcheck/tal/formulae"

// A Closure is a formula with the meanings of its free variables.
type Closure struct {
	Formula *formulae.Formula
}
