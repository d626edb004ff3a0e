package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A pointer to shared cells has no name, only the type ref(r, τ1, ...). The cells
// are in no formula, so a read gives a new value of the field's type, and a
// write changes nothing that is known.

// share gives up the cells that a register points at, and makes it a ref.
// The hint's formula is ref(REG, τ1, ...).
func (t *Typist) share(h *machine.Hint) {
	r := machine.Register(h.Formula.Term.Head().Register - 1)
	pointer := t.Register(r)
	start := t.reach(pointer)
	ref := &formulae.Formula{Op: formulae.OpRef, Term: start.Parent(), Parts: h.Formula.Parts}
	if t.flat() {
		ref.Term = t.Program.Set.Heap.Term()
	}
	if t.onStack(start) {
		t.fail(Fault{Kind: SharedStack, Place: start})
	}
	for i, field := range ref.Parts {
		at := start.Plus(int64(i) * t.Dialect.Word)
		l := t.Guide.Answer(Request{Kind: Cell, Place: at})
		if !t.Has(l) || !t.Formula(l).IsType() || !t.Same(t.Place(l), at) {
			t.fail(Fault{Kind: NotShareable, Place: at, Size: t.Dialect.Word})
		}
		have := t.Formula(l)
		circular := have.Op == formulae.OpSingle && t.Same(have.Term, start)
		if !t.admits(have, field) && !(circular && t.admits(ref, field)) {
			t.fail(Fault{Kind: WrongShare, Place: at, Value: Description{Type: have, Source: at}, Type: field})
		}
		t.Lose(l)
	}
	t.requireLive(ref)
	t.repay()
	t.note(Shared, start, int64(len(ref.Parts))*t.Dialect.Word)
	t.SetRegister(r, t.new(value{typ: ref}))
}

// onStack reports whether a place plainly is one of the stack. To share any
// other such cell is safe: the stack pointer can never again rise past it.
func (t *Typist) onStack(place formulae.Term) bool {
	if !t.flat() {
		return place.Parent().Equal(t.Program.Set.Regions.Stack.Term())
	}
	top, ok := t.term(t.Register(t.Program.Set.StackPointer))
	return ok && top.Head() == place.Head()
}

// admits reports whether every value of one type is proved to have another.
func (t *Typist) admits(have, want *formulae.Formula) bool {
	return t.Subtype(have, want) || t.Coerces(have, want, func() { t.Guide.Answer(Request{Kind: Prove}) })
}

// requireLive fails unless the region of a ref is live.
func (t *Typist) requireLive(ref *formulae.Formula) {
	r, live := t.Normal(ref.Term), false
	if t.flat() {
		live = r.Equal(t.Program.Set.Heap.Term())
	} else {
		t.Glance(func() { live = t.region(r, false) != 0 })
	}
	if !live {
		t.fail(Fault{Kind: NotLive, Place: r})
	}
}

// ref returns the ref type of a value, before its shift, or nil.
func (t *Typist) ref(v machine.Value) *formulae.Formula {
	if t.values[v].typ == nil {
		return nil
	}
	if t.values[v].cases {
		t.decide(v)
	}
	return t.refIn(t.values[v].typ, maxUnionDepth)
}

func (t *Typist) refIn(typ *formulae.Formula, depth int) (ref *formulae.Formula) {
	if typ = Reveal(t.Context, typ); typ.Op == formulae.OpRef {
		return typ
	}
	for i := 0; typ.Op == formulae.OpWith && depth > 0 && ref == nil && i < len(typ.Parts); i++ {
		ref = t.refIn(typ.Parts[i], depth-1)
	}
	return ref
}

// maxShift keeps a ref's distance from its first field far from overflow.
const maxShift = 1 << 29

// shift returns a ref moved on by n places, or 0 if the value is no ref.
func (t *Typist) shift(v machine.Value, n int64) machine.Value {
	ref := t.ref(v)
	if ref == nil || n < -maxShift || n > maxShift {
		return 0
	}
	if n == 0 {
		return v
	}
	if n += int64(t.values[v].shift); n < -maxShift || n > maxShift {
		return 0
	}
	return t.new(value{typ: ref, shift: int32(n), source: t.values[v].source})
}

// shifted returns the type of a ref that has been moved: that of the fields
// from there on, if it points at one.
func (t *Typist) shifted(v *value) *formulae.Formula {
	first := int64(v.shift) / t.Dialect.Word
	if v.shift < 0 || int64(v.shift)%t.Dialect.Word != 0 || first >= int64(len(v.typ.Parts)) {
		return formulae.Any
	}
	return &formulae.Formula{Op: formulae.OpRef, Term: v.typ.Term, Parts: v.typ.Parts[first:]}
}

// moveRef computes a ref plus or minus a constant, or returns 0.
func (t *Typist) moveRef(op machine.Op, a, b machine.Value) machine.Value {
	if op == machine.Add && t.ref(b) != nil {
		a, b = b, a
	}
	n, ok := t.term(b)
	switch {
	case !ok || n.Base != nil:
	case op == machine.Add:
		return t.shift(a, n.Offset)
	case op == machine.Sub:
		return t.shift(a, -n.Offset)
	}
	return 0
}

// pointsAtField reports whether a value is a ref within its cells, and so not null.
func (t *Typist) pointsAtField(v machine.Value) bool {
	ref, shift := t.ref(v), int64(t.values[v].shift)
	return ref != nil && 0 <= shift && shift < int64(len(ref.Parts))*t.Dialect.Word
}

// fields returns the fields that an access through a ref overlaps, and how far
// into the first it starts.
func (t *Typist) fields(address machine.Value, ref *formulae.Formula, width machine.Width, writing bool) (fields []*formulae.Formula, skipped uint8) {
	start, size, word := int64(t.values[address].shift), t.size(width), t.Dialect.Word
	if start < 0 || start+size > int64(len(ref.Parts))*word {
		t.fail(Fault{Kind: PastFields, Type: ref, Place: formulae.Number(start), Size: size, Writing: writing, Value: t.Describe(address)})
	}
	t.requireLive(ref)
	return ref.Parts[start/word : (start+size-1)/word+1], uint8(start % word)
}

func (t *Typist) loadShared(address machine.Value, ref *formulae.Formula, width machine.Width) machine.Value {
	fields, skipped := t.fields(address, ref, width, false)
	switch {
	case len(fields) == 1:
		return t.Extract(t.new(t.valueOf(fields[0])), skipped, width, false)
	case t.IsInteger(fields[0]) && t.IsInteger(fields[1]):
		return t.exactly(t.unknown(width))
	}
	return t.new(value{exact: true, junk: bytesOf(width), cause: Truncated})
}

func (t *Typist) storeShared(address machine.Value, ref *formulae.Formula, width machine.Width, v machine.Value) {
	fields, skipped := t.fields(address, ref, width, true)
	whole, cell := width == machine.Word && skipped == 0, t.cell(v, width)
	if i := slices.IndexFunc(fields, func(field *formulae.Formula) bool { return !t.keeps(cell, field, whole) }); i >= 0 {
		t.fail(Fault{Kind: WrongField, Value: t.Describe(v), Type: fields[i], Size: t.size(width), Writing: !whole})
	}
}

// keeps reports whether a cell still has its type when a run is written over all
// of it, or over a part.
func (t *Typist) keeps(run, cell *formulae.Formula, whole bool) bool {
	if whole && run.IsType() && cell.IsType() {
		return t.admits(run, cell)
	}
	if cell.IsType() {
		cell = Reveal(t.Context, cell)
	}
	cut := cell.Op == formulae.OpInt || cell.Op == formulae.OpNarrow || cell.Op == formulae.OpAny
	return (whole || cut) && t.Recasts(run, cell)
}

// repay has the guide give back what an instruction has borrowed. Safety does
// not rest on that, but the fault is best reported where it is made.
func (t *Typist) repay() {
	if len(t.Statements()) == 0 {
		return
	}
	if debt := t.Guide.Answer(Request{Kind: Repay}); t.Has(debt) && t.Formula(debt).Op == formulae.OpWand {
		t.fail(Fault{Kind: NotReturned, Type: t.Formula(debt), Place: t.Place(debt)})
	}
}
