package interp

import (
	"math/bits"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// pageSize divides the address of every atom.
const pageSize = 4096

func (m *Machine) compute(op machine.Op, width machine.Width, a, b word) word {
	widthOfB := width
	if machine.ShiftLeft <= op && op <= machine.RotateRight {
		widthOfB = 1
	}
	if a.isInteger(width) && b.isInteger(widthOfB) {
		return integer(int64(calculate(op, width, a, b) & lowBits(width)))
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
	if op >= machine.Equal {
		width = 1
	}
	return junk(width, origin)
}

// calculate applies op to integers. Only the low width bytes of its result count.
func calculate(op machine.Op, width machine.Width, a, b word) uint64 {
	x, y := a.unsigned(width), b.unsigned(width)
	size, count := 8*uint64(width), y&63
	switch op {
	case machine.Add:
		return x + y
	case machine.Sub:
		return x - y
	case machine.Mul:
		return x * y
	case machine.MulHigh:
		if width < machine.Word {
			return uint64(a.signed(width) * b.signed(width) >> size)
		}
		high, _ := bits.Mul64(x, y)
		return high - uint64(a.bits>>63)&y - uint64(b.bits>>63)&x
	case machine.MulHighUnsigned:
		high, low := bits.Mul64(x, y)
		return high | low>>size
	case machine.And:
		return x & y
	case machine.Or:
		return x | y
	case machine.Xor:
		return x ^ y
	case machine.ShiftLeft:
		return x << count
	case machine.ShiftRight:
		return x >> count
	case machine.ShiftRightSigned:
		return uint64(a.signed(width) >> count)
	case machine.RotateLeft:
		return x<<(count%size) | x>>(size-count%size)
	case machine.RotateRight:
		return x>>(count%size) | x<<(size-count%size)
	}
	var holds bool
	switch op {
	case machine.Equal:
		holds = x == y
	case machine.NotEqual:
		holds = x != y
	case machine.Less:
		holds = a.signed(width) < b.signed(width)
	case machine.LessEqual:
		holds = a.signed(width) <= b.signed(width)
	case machine.Below:
		holds = x < y
	case machine.BelowEqual:
		holds = x <= y
	}
	return uint64(truth(holds).bits)
}

// computeOnAddresses gives the results on places and labels that are not junk.
func (m *Machine) computeOnAddresses(op machine.Op, a, b word) (result word, ok bool) {
	if op >= machine.Equal {
		x, okA := a.address()
		y, okB := b.address()
		if !m.flat && op <= machine.NotEqual {
			return truth((a == b) == (op == machine.Equal)), okA && okB
		}
		return integer(int64(calculate(op, machine.Word, x, y))), okA && okB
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

// offset moves a place. Flat addresses wrap; other names never do.
func (m *Machine) offset(place word, n int64) word {
	moved := place.bits + n
	if !m.flat && (moved > place.bits) != (n > 0) {
		m.stop(Stuck, "offsets %s by %d, which passes 64 bits", m.place(place), n)
	}
	place.bits = moved
	return place
}

// divide divides high:low by a divisor that is not zero, and reports whether
// the quotient fits.
func divide(width machine.Width, signed bool, high, low, divisor word) (quotient, remainder uint64, ok bool) {
	size := 8 * width
	hi, lo, d := high.unsigned(width), low.unsigned(width), divisor.unsigned(width)
	negative, negativeDivisor := signed && high.signed(width) < 0, signed && divisor.signed(width) < 0
	if negative {
		if hi, lo = ^hi, -lo&lowBits(width); lo == 0 {
			hi++
		}
		hi &= lowBits(width)
	}
	if negativeDivisor {
		d = -d & lowBits(width)
	}
	if hi >= d {
		return 0, 0, false
	}
	if width < machine.Word {
		hi, lo = 0, hi<<size|lo
	}
	quotient, remainder = bits.Div64(hi, lo, d)
	ok = !signed || quotient < 1<<(size-1)
	if negative != negativeDivisor {
		quotient, ok = -quotient, quotient <= 1<<(size-1)
	}
	if negative {
		remainder = -remainder
	}
	return quotient & lowBits(width), remainder & lowBits(width), ok
}
