package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A value of a union type is moved whole. Each cell that holds it is marked with
// its handle, so that when one of them is split into cases, all learn the arm.

// contents returns the value in a line that is one cell.
func (t *Typist) contents(l logic.Line, at formulae.Term) machine.Value {
	if held := machine.Value(t.Held(l)); held != 0 {
		return held
	}
	handle := t.loaded(t.Formula(l), at)
	t.mark(l, handle)
	return handle
}

// mark notes that a cell holds a value, if that has cases.
func (t *Typist) mark(l logic.Line, v machine.Value) {
	if t.values[v].cases {
		t.Hold(l, int32(v))
		t.lastMarked = max(t.lastMarked, v)
	}
}

// hold brings the context up to date on a register that gets a value with cases.
func (t *Typist) hold(r machine.Register, v machine.Value) {
	t.overwrite(t.home(r), t.typeOf(v), v)
	t.written &^= 1 << r
}

// decide is for a value with cases that is about to be used. If a cell holds it,
// the instruction starts again in each case. If none does, no test can teach
// anything, and the result is whether the value is an integer in every case.
func (t *Typist) decide(v machine.Value) (n formulae.Term, integer bool) {
	if t.values[v].vague {
		panic(errNotSkimmed)
	}
	t.Spend(len(t.Lines()) / 8)
	for _, l := range t.Lines() {
		if t.Held(l) == int32(v) {
			t.fail(Fault{Kind: Undetermined, Place: t.Place(l), Size: t.Dialect.Word})
		}
	}
	if !t.IsInteger(t.values[v].typ) {
		return n, false
	}
	return t.unknown(machine.Word), true
}

// refine gives the arm that a line has become to every copy of its value. It
// returns how to take that back, when the case is done.
func (t *Typist) refine(l logic.Line) (undo func()) {
	handle := machine.Value(t.Held(l))
	if handle == 0 {
		return func() {}
	}
	old, v := t.values[handle], t.valueOf(t.Formula(l))
	v.origin, v.source = old.origin, old.source
	t.values[handle] = v
	for _, other := range t.Lines() {
		if t.Held(other) == int32(handle) {
			t.overwrite(other, t.typeOf(handle), handle)
		}
	}
	return func() { t.values[handle] = old }
}

// comparable reports whether every value of a type is an integer, a place or a label.
func (t *Typist) comparable(typ *formulae.Formula, depth int) bool {
	if t.Spend(1); typ == nil || depth == 0 {
		return false
	}
	is := func(part *formulae.Formula) bool { return t.comparable(part, depth-1) }
	switch typ = Reveal(t.Context, typ); typ.Op {
	case formulae.OpWith, formulae.OpExists:
		return slices.ContainsFunc(typ.Parts, is)
	case formulae.OpChoice:
		return !slices.ContainsFunc(typ.Parts, func(arm *formulae.Formula) bool { return !is(arm) })
	}
	return typ.Op == formulae.OpSingle || typ.Op == formulae.OpCode || typ.Op == formulae.OpRef || logic.RangeOf(typ).Bounded
}

// maxUnionDepth is how deep comparable looks, since a type may recur.
const maxUnionDepth = 8
