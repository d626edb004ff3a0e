package generate

import (
	"fmt"
	"slices"
	"strings"
)

// registerNames has the names of each register's 1, 2, 4 and 8 low bytes.
var registerNames = [...][4]string{
	{"al", "ax", "eax", "rax"}, {"cl", "cx", "ecx", "rcx"}, {"dl", "dx", "edx", "rdx"},
	{"sil", "si", "esi", "rsi"}, {"dil", "di", "edi", "rdi"}, {"r8b", "r8w", "r8d", "r8"},
	{"bpl", "bp", "ebp", "rbp"}, {"r14b", "r14w", "r14d", "r14"},
}

// Indices in registerNames. Those from rbp on survive a call.
const (
	rax = iota
	rcx
	rdx
	rsi
	rdi
	_
	rbp
)

// A width is the logarithm of a number of bytes.
type width int

const quad width = 3

func (w width) bytes() int     { return 1 << w }
func (w width) mask() uint8    { return 1<<w.bytes() - 1 }
func (w width) String() string { return [...]string{"byte", "word", "dword", "qword"}[w] }

// An area is memory that a proc owns.
type area int

const (
	nowhere area = iota
	frame        // at rsp
	buffer       // its argument p, at rbx
)

func (a area) base() string { return [...]string{frame: "rsp", buffer: "rbx"}[a] }

// An x86Value is what a generator knows of a register.
type x86Value struct {
	integer uint8 // the bytes that are integers, as bits
	area    area  // where it points
	offset  int
}

// An x86State is what a generator knows of the machine.
type x86State struct {
	registers [len(registerNames)]x86Value
	memory    [3][]bool // by area: whether each byte is an integer
}

func (s x86State) clone() x86State {
	s.memory[frame], s.memory[buffer] = slices.Clone(s.memory[frame]), slices.Clone(s.memory[buffer])
	return s
}

// meet forgets what does not hold of another state too.
func (s *x86State) meet(other x86State) {
	for i, v := range other.registers {
		if s.registers[i] != v {
			s.registers[i] = x86Value{integer: s.registers[i].integer & v.integer}
		}
	}
	for a, bytes := range other.memory {
		for i, isInteger := range bytes {
			s.memory[a][i] = s.memory[a][i] && isInteger
		}
	}
}

// An operand is a part of a register or of an area, or else a constant.
type operand struct {
	text     string
	width    width
	register *x86Value
	bytes    []bool
}

// integer returns the bytes of o that are integers, as bits.
func (o operand) integer() (mask uint8) {
	if o.register != nil {
		return o.register.integer & o.width.mask()
	}
	for i := range o.width.bytes() {
		if o.bytes == nil || o.bytes[i] {
			mask |= 1 << i
		}
	}
	return mask
}

func (o operand) isInteger() bool { return o.integer() == o.width.mask() }

// set records a write, of which the given bytes are integers.
func (o operand) set(mask uint8) {
	for i := range o.bytes {
		o.bytes[i] = mask>>i&1 != 0
	}
	if o.register != nil {
		kept := o.register.integer
		if o.width.bytes() == 4 {
			kept = 0xFF // cleared
		}
		*o.register = x86Value{integer: kept&^o.width.mask() | mask&o.width.mask()}
	}
}

// compute records a write of something computed from the operands.
func (o operand) compute(from ...operand) {
	if slices.ContainsFunc(from, func(o operand) bool { return !o.isInteger() }) {
		o.set(0)
	} else {
		o.set(0xFF)
	}
}

func (o operand) String() string { return o.text }

// cells describes bytes that start at an offset from a name, in one of many ways.
func (d dice) cells(name string, offset int, bytes []bool) string {
	var parts []string
	for len(bytes) > 0 {
		size := slices.Index(bytes, !bytes[0])
		if size < 0 {
			size = len(bytes)
		}
		at := fmt.Sprintf("%s%+d", name, offset)
		if bytes[0] {
			w := pick(d, 1, 2, quad, quad, quad)
			for w.bytes() > size {
				w--
			}
			cell := pick(d, [][]string{{"u8", "i8"}, {"u16", "i16"}, {"u32", "i32"}, {"int"}}[w]...)
			parts, size = append(parts, "("+at+")["+cell+"]"), w.bytes()
		} else if size >= 8 && d.oneIn(2) {
			parts, size = append(parts, "("+at+")[_]"), 8
		} else {
			parts = append(parts, fmt.Sprintf("junk(%s, %d)", at, size))
		}
		bytes, offset = bytes[size:], offset+size
	}
	return strings.Join(parts, " :: ")
}
