package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// size returns the number of places that width bytes cover.
func (t *Typist) size(width machine.Width) int64 { return min(int64(width), t.Dialect.Word) }

func (t *Typist) Load(address machine.Value, width machine.Width) machine.Value {
	if ref := t.ref(address); ref != nil {
		return t.loadShared(address, ref, width)
	}
	place := t.reach(address)
	if t.stack == 0 && t.belowStack(place) {
		return t.spoilt(width, t.fetch(place, width), Undefined)
	}
	return t.fetch(place, width)
}

// fetch looks up the value at a place.
func (t *Typist) fetch(place formulae.Term, width machine.Width) machine.Value {
	size := t.size(width)
	if l := t.cellAt(place, size); l != 0 && isPlain(t.Formula(l)) {
		return t.piece(l, place, formulae.Term{}, size, true)
	}
	v := t.assemble(place, width, true)
	if v == 0 {
		t.Glance(func() { v = t.assemble(place, width, false) })
	}
	if v == 0 {
		t.refuse(place, width, false)
	}
	return v
}

// isPlain reports whether a guide would take nothing of a cell apart before it is read.
func isPlain(cell *formulae.Formula) bool {
	if cell.Op == formulae.OpCall {
		return cell.Def.Body.Op == formulae.OpCode || cell.Def.Body.Op == formulae.OpChoice
	}
	return !isCompound(cell)
}

// cellAt returns the line that plainly is just size places of live memory, or 0.
// Most accesses need no more, and so no guide.
func (t *Typist) cellAt(place formulae.Term, size int64) logic.Line {
	if place.Base.Parent != nil && !t.live(place, true) {
		return 0
	}
	l := t.RunAt(place)
	if f, _ := t.Peek(l); l == 0 || f.Op == formulae.OpArray || t.Size(f) != formulae.Number(size) {
		return 0
	}
	return l
}

// assemble puts a value together from the runs that cover it, or returns 0.
func (t *Typist) assemble(place formulae.Term, width machine.Width, keep bool) (whole machine.Value) {
	for done, size := int64(0), t.size(width); done < size; {
		at, wanted := place.Plus(done), size-done
		l := t.Guide.Answer(Request{Kind: Read, Keep: keep, Place: at, Size: formulae.Number(wanted)})
		if !t.live(at, keep) && !(keep && t.lentBeside(at, l)) || !t.Has(l) || logic.IsReserve(t.Formula(l)) {
			return 0
		}
		if keep && t.Formula(l).Op == formulae.OpChoice && !t.Formula(l).IsType() {
			t.fail(Fault{Kind: Undetermined, Place: at})
		}
		skipped, ok := t.Covers(l, at, formulae.Number(wanted))
		for !ok && wanted > 1 {
			wanted--
			skipped, ok = t.Covers(l, at, formulae.Number(wanted))
		}
		if !ok {
			return 0
		}
		piece := t.piece(l, at, skipped, wanted, keep)
		if done == 0 {
			whole = piece
		} else {
			whole = t.Insert(whole, uint8(done), machine.Width(wanted), piece)
		}
		done += wanted
	}
	return whole
}

// piece returns the zero-extended contents of size places, skipped places into a run.
func (t *Typist) piece(l logic.Line, at, skipped formulae.Term, size int64, keep bool) machine.Value {
	run := t.Formula(l)
	if t.holdsVague(logic.Element(run)) {
		return t.vague(0)
	}
	if logic.RangeOf(run).Bounded || run.Op == formulae.OpSingle {
		t.Name(l)
		run = t.Formula(l)
	}
	cell, width := logic.Element(run), machine.Width(size*8/t.Dialect.Word)
	cellSize := t.Dialect.Width(cell)
	switch offset, constant := skipped.Constant(); {
	case run.Op == formulae.OpJunk:
	case keep && constant && run.IsType():
		return t.Extract(t.contents(l, at), uint8(offset), width, false)
	case size == cellSize && (run == cell || t.aligned(skipped, cellSize)):
		return t.loaded(cell, at)
	case constant && offset%cellSize+size <= cellSize:
		return t.Extract(t.loaded(cell, at), uint8(offset%cellSize), width, false)
	case t.IsInteger(cell):
		return t.new(value{term: t.unknown(width), exact: true, source: at})
	}
	return t.new(value{exact: true, junk: bytesOf(width), source: at})
}

func (t *Typist) aligned(offset formulae.Term, k int64) bool {
	return k == 1 || t.Entails(logic.Fact{A: offset, Op: formulae.OpAligned, B: formulae.Number(k)})
}

func (t *Typist) Store(address machine.Value, width machine.Width, v machine.Value) {
	if ref := t.ref(address); ref != nil {
		t.storeShared(address, ref, width, v)
		return
	}
	place := t.reach(address)
	if t.flat() && t.stack == 0 {
		t.requireAboveStack(place, width)
	}
	size := t.size(width)
	l := t.cellAt(place, size)
	if l != 0 && (t.stack != 0 || !t.flat()) && t.holdsVague(t.Formula(l)) && t.isInteger(v, width) {
		return // the cell keeps its type
	}
	junk := t.values[v].junk & bytesOf(width)
	if l != 0 && (junk == 0 || junk == bytesOf(width)) {
		t.overwrite(l, t.cell(v, width), v)
	} else {
		t.update(place, width, v)
	}
	t.repay()
	if junk == bytesOf(width) {
		t.note(Erased, place, size)
	} else {
		t.note(Stored, place, size)
	}
	if t.Dialect.Guard != 0 {
		t.Written(place)
		t.Written(place.Plus(size - 1))
		t.keepStack(place, width)
	}
}

// update changes the type of the cell at a place. In an array the type stays,
// so the value must have it.
func (t *Typist) update(place formulae.Term, width machine.Width, v machine.Value) {
	if junk := t.values[v].junk & bytesOf(width); junk != 0 && junk != bytesOf(width) {
		for i := range uint8(width) {
			t.update(place.Plus(int64(i)), 1, t.Extract(v, i, 1, false))
		}
		return
	}
	size := formulae.Number(t.size(width))
	l := t.Guide.Answer(Request{Kind: Write, Place: place, Size: size})
	if !t.flat() && t.values[v].cause == Undefined && t.Has(l) && t.Formula(l).Op == formulae.OpArray {
		l = t.Guide.Answer(Request{Kind: Cell, Place: place}) // a pop takes its cell out of an array
	}
	if !t.live(place, false) {
		l = 0
	}
	skipped, ok := t.covers(l, place, size)
	switch run := t.cell(v, width); {
	case ok && t.Formula(l).Op == formulae.OpArray:
		element := t.Formula(l).Body()
		if !t.keeps(run, element, false) && !(size.Offset == t.Dialect.Width(element) && t.aligned(skipped, size.Offset) && t.keeps(run, element, true)) {
			t.fail(Fault{Kind: WrongElement, Place: place, Value: t.Describe(v), Type: element})
		}
	case ok && t.Same(t.Size(t.Formula(l)), size):
		t.overwrite(l, run, v)
	default:
		t.refuse(place, width, true)
	}
}

// overwrite makes a line the cell that holds a value.
func (t *Typist) overwrite(l logic.Line, cell *formulae.Formula, v machine.Value) {
	t.Memory.Store(l, cell)
	t.mark(l, v)
}

// covers is Covers for any answer of a guide, and for finite runs only.
func (t *Typist) covers(l logic.Line, place, size formulae.Term) (skipped formulae.Term, ok bool) {
	if !t.Has(l) || logic.IsReserve(t.Formula(l)) {
		return skipped, false
	}
	return t.Covers(l, place, size)
}

var unsignedCells = [...]*formulae.Formula{1: formulae.Narrow(1, false), 2: formulae.Narrow(2, false), 4: formulae.Narrow(4, false)}

// cell returns the cell that the low bytes of a value make.
func (t *Typist) cell(v machine.Value, width machine.Width) *formulae.Formula {
	if width == machine.Word {
		return t.typeOf(v)
	}
	if t.isVague(v, width) {
		return unsignedCells[width]
	}
	if n, ok := t.integer(v, width); ok {
		cell := t.Arena().Leaf(formulae.OpNarrowIs, t.low(n, width, false))
		cell.Width = uint8(width)
		return cell
	}
	return formulae.Junk(formulae.Number(int64(width)))
}
