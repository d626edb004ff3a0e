package x86

import (
	"math"

	"github.com/talcheck/tal/semantics/machine"
)

// A shape lists the operands that an instruction takes. It is indexed by their
// number, and is nil for a number that the instruction does not take.
type shape [4][]slot

// A slot is what one operand may be.
type slot struct {
	kinds kinds
	// widths is the sum of the widths allowed, or asFirst.
	widths machine.Width
}

const (
	asFirst   machine.Width = 0 // the first operand's width
	anyWidth  machine.Width = 1 | 2 | 4 | 8
	notAByte  machine.Width = 2 | 4 | 8
	stackSize machine.Width = 2 | 8 // 8 unless the operand says otherwise
)

// kinds is a set of operand kinds, with some refinements.
type kinds uint16

const (
	reg kinds = 1<<machine.InRegister | 1<<machine.InHighByte
	mem kinds = 1 << machine.InMemory
	imm kinds = 1 << machine.Immediate
	lab kinds = 1 << machine.Label
)

const (
	onlyCL    kinds = 1 << (8 + iota) // no other register will do
	unsigned                          // an immediate is not negative
	wide                              // an immediate for a register may have 64 bits
	narrower                          // than the first operand
	isAddress                         // memory is not accessed, and a label is written [rip+label]
	isTarget                          // a label is written without "offset"
)

var (
	bare           = shape{0: {}}
	unary          = shape{1: {{reg | mem, anyWidth}}}
	binary         = shape{2: {{reg | mem, anyWidth}, {reg | mem | imm, asFirst}}}
	moving         = shape{2: {{reg | mem, anyWidth}, {reg | mem | imm | lab | wide, asFirst}}}
	movingWide     = shape{2: {{reg, 8}, {imm | lab | wide, asFirst}}}
	zeroExtending  = shape{2: {{reg, notAByte}, {reg | mem | narrower, 1 | 2}}}
	signExtending  = shape{2: {{reg, notAByte}, {reg | mem | narrower, 1 | 2 | 4}}}
	dwordExtending = shape{2: {{reg, 8}, {reg | mem, 4}}}
	addressing     = shape{2: {{reg, notAByte}, {mem | lab | isAddress, asFirst}}}
	exchanging     = shape{2: {{reg | mem, anyWidth}, {reg | mem, asFirst}}}
	selecting      = shape{2: {{reg, notAByte}, {reg | mem, asFirst}}}
	setting        = shape{1: {{reg | mem, 1}}}
	pushing        = shape{1: {{reg | mem | imm | lab, stackSize}}}
	popping        = shape{1: {{reg | mem, stackSize}}}
	branching      = shape{1: {{lab | isTarget, 8}}}
	jumping        = shape{1: {{reg | mem | lab | isTarget, 8}}}
	returning      = shape{0: {}, 1: {{imm | unsigned, 2}}}
	padding        = shape{0: {}, 1: {{reg | mem, notAByte}}}
	shifting       = shape{
		1: {{reg | mem, anyWidth}},
		2: {{reg | mem, anyWidth}, {reg | onlyCL | imm | unsigned, 1}},
	}
	multiplying = shape{
		1: {{reg | mem, anyWidth}},
		2: {{reg, notAByte}, {reg | mem | imm, asFirst}},
		3: {{reg, notAByte}, {reg | mem, asFirst}, {imm, asFirst}},
	}
)

// limits returns the least and the greatest immediate that can be encoded.
func (s slot) limits(width machine.Width, destination machine.OperandKind) (low, high int64) {
	switch {
	case s.kinds&unsigned != 0:
		return 0, 1<<bitsIn(width) - 1
	case width < machine.Word:
		return -1 << (bitsIn(width) - 1), 1<<bitsIn(width) - 1
	case s.kinds&wide != 0 && destination == machine.InRegister:
		return math.MinInt64, math.MaxInt64
	}
	return math.MinInt32, math.MaxInt32
}
