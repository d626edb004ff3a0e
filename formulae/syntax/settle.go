package syntax

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// Settle finds the Kind of each definition, which must start as a type, and
// whether it is Recursive. It returns them with callees first.
func Settle(defs []*formulae.Def) (calleesFirst []*formulae.Def) {
	calls := newCallGraph(defs)
	calls.inferKinds()
	for _, i := range calls.order {
		calleesFirst = append(calleesFirst, defs[i])
	}
	return calleesFirst
}

// Negative returns the definitions whose recursion is not positive.
func Negative(defs []*formulae.Def) (negative []*formulae.Def) {
	faults := newCallGraph(defs).negativeRecursion()
	for i, def := range defs {
		if faults[i] != nil {
			negative = append(negative, def)
		}
	}
	return negative
}

// IsKeyword reports whether a name is one that no definition may have.
func IsKeyword(name string) bool {
	return formulae.Reserved(name, formulae.KindFormula) || isReserve(name) || slices.Contains(constructors, name)
}
