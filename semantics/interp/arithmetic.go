package interp

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// pageSize divides the address of every atom.
const pageSize = 4096

func (m *Machine) compute(op machine.Op, width machine.Width, a, b word) word {
	widthOfB := width
	if op.IsShift() {
		widthOfB = 1
	}
	if a.isInteger(width) && b.isInteger(widthOfB) {
		return integer(op.Apply(width, a.bits, b.bits))
	}
	if width == machine.Word {
		if result, ok := m.computeOnAddresses(op, a, b); ok {
			return result
		}
	}
	origin := m.outcome.Pos
	if a.kind == isBytes && !a.isInteger(width) {
		origin = formulae.Pos(a.ref)
	} else if b.kind == isBytes && !b.isInteger(widthOfB) {
		origin = formulae.Pos(b.ref)
	}
	if op.IsComparison() {
		width = 1
	}
	return junk(width, origin)
}

// computeOnAddresses gives the results on places and labels that are not junk.
func (m *Machine) computeOnAddresses(op machine.Op, a, b word) (result word, ok bool) {
	if op.IsComparison() {
		x, okA := a.address()
		y, okB := b.address()
		if !m.flat && op <= machine.NotEqual {
			return truth((a == b) == (op == machine.Equal)), okA && okB
		}
		return integer(op.Apply(machine.Word, x.bits, y.bits)), okA && okB
	}
	if b.kind == isPlace && (op == machine.Add || op == machine.And) {
		a, b = b, a
	}
	switch {
	case a.kind != isPlace:
	case op == machine.Sub && b.kind == isPlace:
		x, _ := a.address()
		y, _ := b.address()
		return integer(x.bits - y.bits), true
	case !b.isInteger(machine.Word):
	case op == machine.Add:
		return m.offset(a, b.bits), true
	case op == machine.Sub:
		return m.offset(a, -b.bits), true
	case op == machine.And && 0 <= b.bits && b.bits < pageSize:
		return integer(a.bits & b.bits), true
	case op == machine.And && -pageSize <= b.bits && b.bits&-b.bits == -b.bits:
		a.bits &= b.bits
		return a, true
	}
	return word{}, false
}

// address returns the integer by which w is compared and subtracted. Atoms lie
// 64 GiB apart, and labels below them all.
func (w word) address() (word, bool) {
	switch w.kind {
	case isPlace:
		return integer(1<<55 + int64(w.ref)<<36 + w.bits), true
	case isLabel:
		return integer(1<<53 + int64(w.ref)<<26 + w.bits), true
	case isOutside:
		return integer(1<<52 + int64(w.ref)), true
	}
	return w, w.isInteger(machine.Word)
}

// offset moves a place. Flat addresses wrap. Other names never do, so an offset
// past 64 bits is a limit of the interpreter, and no fault of the program.
func (m *Machine) offset(place word, n int64) word {
	moved := place.bits + n
	if !m.flat && (moved > place.bits) != (n > 0) {
		m.stop(OutOfMemory, "offsets %s by %d, which passes 64 bits", m.place(place), n)
	}
	place.bits = moved
	return place
}
