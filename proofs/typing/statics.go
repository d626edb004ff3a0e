package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// static returns the address of static data, and learns what is always true of
// it. Writable cells come only from main's precondition.
func (t *Typist) static(data *machine.Data) machine.Value {
	for _, fact := range data.Facts() {
		if !t.knows(fact) {
			t.open(t.Gain(fact, formulae.Root))
		}
	}
	return t.exactly(data.Atom.Term())
}

// knows reports whether an alignment or a table is plainly in the context already.
func (t *Typist) knows(fact *formulae.Formula) bool {
	if fact.Op == formulae.OpAligned {
		return t.Plainly(logic.FactOf(fact))
	}
	for _, table := range t.Tables(fact.Term) {
		if table.Equal(fact) {
			return true
		}
	}
	return false
}
