package typing

import (
	"math"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// These rules are for instruction sets that follow another language's conventions.

// Bits returns v with an unknown integer for its junk: some bits are there.
func (t *Typist) Bits(v machine.Value) machine.Value {
	junk := t.values[v].junk
	for width := machine.Width(1); junk != 0 && width <= machine.Word; width *= 2 {
		if junk&^bytesOf(width) != 0 {
			continue
		}
		if t.values[v].exact && t.values[v].term == null {
			return t.exactly(t.unknown(width))
		}
		return t.Insert(v, 0, width, t.exactly(t.unknown(width)))
	}
	return v
}

// Address returns a place as an integer, of which the bits within a page are known.
// It returns any other value as it is.
func (t *Typist) Address(v machine.Value) machine.Value {
	place, ok := t.term(v)
	if !ok || !place.IsPlace() {
		return v
	}
	page := t.Define(logic.Range{Min: math.MinInt64 / pageSize, Max: math.MaxInt64 / pageSize, Bounded: true}, nil)
	return t.exactly(t.combine(t.misalignment(place, pageSize, pageSize-1), pageSize, page, machine.Word))
}

// Distance returns a - b, if they are places along one name.
func (t *Typist) Distance(a, b machine.Value) (_ machine.Value, ok bool) {
	x, y := t.values[a], t.values[b]
	if !x.exact || !y.exact || !x.term.IsPlace() || x.term.Head() != y.term.Head() {
		return 0, false
	}
	return t.Compute(machine.Sub, machine.Word, a, b), true
}

// Limits returns what ranges alone say of a word.
func (t *Typist) Limits(v machine.Value) (least, most int64) {
	if n, ok := t.term(v); ok && n.Head() == nil && t.Range(n).Bounded {
		return t.Range(n).Min, t.Range(n).Max
	}
	return math.MinInt64, math.MaxInt64
}

// inNullPage reports whether a fault is an access that the machine turns into a safe abort.
func (t *Typist) inNullPage(f *Fault) bool {
	page := t.Program.Set.NullPage
	if page == 0 || f.Kind != NoAddress || f.Value.Type.Op != formulae.OpSingle {
		return false
	}
	// The fault has been undone, so only a constant still means anything.
	address, constant := f.Value.Type.Term.Constant()
	return constant && 0 <= address && address < page
}

// nearLowName reports whether two places along one name lie so near to its low
// address that neither wraps, as op sees them. They are then in the order of their offsets.
func (t *Typist) nearLowName(op machine.Op, x, y formulae.Term) bool {
	set, name := t.Program.Set, x.Head()
	from := func(least int64) bool {
		near := func(p formulae.Term) bool {
			return t.AtMost(formulae.Number(least), p.Displacement()) && t.AtMost(p.Displacement(), formulae.Number(1<<60))
		}
		return near(x) && near(y)
	}
	switch {
	case !slices.Contains(set.LowNames, name):
		return false
	case op != machine.Below && op != machine.BelowEqual:
		return from(-1 << 60)
	}
	return from(0) || !slices.Contains(set.NullableNames, name) && from(-pageSize) && t.owns(name.Term(), formulae.Number(1))
}
