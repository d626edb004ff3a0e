package talvet

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
)

// A goTypist is the checker's machine, with two of Go's rules that no formula states:
// a bool is 0 or 1, and the stack may move during a call.
type goTypist struct {
	*typing.Typist
	contract        *contract
	hasBools, moves bool
}

// keepGosRules has the checker use a goTypist, if it makes a difference.
func (t *translation) keepGosRules() {
	step, hasBools := t.Set.Step, slices.ContainsFunc(t.objects, func(o *object) bool { return o.bools != nil })
	if !hasBools && !t.callsOut {
		return
	}
	t.Set.Step = func(m machine.Machine, in *machine.Instruction) {
		if typist, ok := m.(*typing.Typist); ok {
			m = goTypist{typist, t.contract, hasBools, t.callsOut}
		}
		step(m, in)
	}
}

// placeOf returns the place that an address is known to be, or 0.
func (g goTypist) placeOf(address machine.Value) formulae.Term {
	if typ := g.Describe(address).Type; typ.Op == formulae.OpSingle {
		return typ.Term
	}
	return formulae.Term{}
}

// Store keeps a pointer only where a call will find it, and a bool 0 or 1.
func (g goTypist) Store(address machine.Value, width machine.Width, v machine.Value) {
	if g.moves && width == machine.Word && g.hides(address) {
		v = g.Compute(machine.Mul, machine.Word, v, g.Integer(1)) // as an integer
	}
	g.Typist.Store(address, width, v)
	g.needBools(address, width, v)
}

// hides reports whether a pointer at an address might outlast a call, after which it would
// point into the old stack. A call makes integers only of the stack's whole cells.
func (g goTypist) hides(address machine.Value) bool {
	place := g.placeOf(address)
	if o := g.contract.objectAt(place.Head()); o != nil && o != g.contract.stack {
		return false
	}
	return !slices.ContainsFunc(g.contract.cells, func(c cell) bool { return c.at.Equal(place) && c.typ.IsType() })
}

// smallestStack is the size, and the alignment, of a new goroutine's stack. When a stack moves,
// its addresses keep only the bits below this, and the checker would remember one more.
const smallestStack = 2048

// Address knows only the bits of a place that a move keeps.
func (g goTypist) Address(v machine.Value) machine.Value {
	if address := g.Typist.Address(v); !g.moves || address == v {
		return address
	}
	high := g.Typist.Compute(machine.And, machine.Word, g.Bits(g.Junk()), g.Integer(-smallestStack))
	return g.Typist.Compute(machine.Add, machine.Word, high, g.Typist.Compute(machine.And, machine.Word, v, g.Integer(smallestStack-1)))
}

// Compute takes a place as its Address, unless the operation ignores the bits that a move changes.
func (g goTypist) Compute(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	low := func(mask machine.Value) bool {
		least, most := g.Limits(mask)
		return -smallestStack <= least && most < smallestStack
	}
	if g.moves && op != machine.Add && op != machine.Sub && !op.IsComparison() && (op != machine.And || !low(a) && !low(b)) {
		a, b = g.Address(a), g.Address(b)
	}
	return g.Typist.Compute(op, width, a, b)
}
