package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// static returns the address of static data, and learns what is always true of
// it. Writable cells come only from main's precondition.
func (t *Typist) static(data *machine.Data) machine.Value {
	for _, fact := range data.Facts() {
		known := fact.Op == formulae.OpAligned && t.Plainly(logic.FactOf(fact)) ||
			slices.ContainsFunc(t.Statements(), func(s logic.Statement) bool { return s.Formula.Equal(fact) })
		if !known {
			t.open(t.Gain(fact, formulae.Root))
		}
	}
	return t.exactly(data.Atom.Term())
}
