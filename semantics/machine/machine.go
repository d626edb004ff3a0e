// Package machine is the contract between an instruction set and whatever runs it.
//
// An instruction is defined once, against the primitives of [Machine]. On a
// concrete memory that definition is the interpreter; on a formula it is the
// typing rule.
package machine

// A Value is a handle on a machine word: an integer, a place, a code label or
// junk. It is good until the current instruction ends.
//
// Junk is tracked by the byte. Part of a place or of a label is junk.
type Value int32

// A Width is a number of bytes: 1, 2, 4 or 8.
type Width uint8

// Word is the width of a whole value.
const Word Width = 8

// A Register is an index into the registers of a dialect.
type Register uint8

// A Machine offers the primitives. One that cannot go on, because the machine
// is stuck or the step has no type, does not return.
type Machine interface {
	// Integer, Junk and Label make values. A label is an index into Program.Blocks.
	Integer(n int64) Value
	Junk() Value
	Label(block int) Value
	// ReturnAddress is the label of the next instruction. The Jump that
	// follows it is a call.
	ReturnAddress() Value

	Register(r Register) Value
	SetRegister(r Register, v Value)

	// Offset returns the place n places on from an address, which must be a place.
	Offset(address Value, n int64) Value
	// Load reads width bytes and zero-extends them; Store writes the low width
	// bytes of v. Where a place holds a whole value, width is Word.
	Load(address Value, width Width) Value
	Store(address Value, width Width, v Value)

	// Need insists that the low width bytes of v are of the class, and returns v.
	Need(v Value, width Width, class Class) Value
	// Compute applies op to the low width bytes of a and b, and zero-extends
	// the result. Junk in any of those bytes makes all width bytes junk.
	Compute(op Op, width Width, a, b Value) Value
	// Extract returns width bytes of v from a byte offset on, extended to a word.
	Extract(v Value, offset uint8, width Width, signed bool) Value
	// Insert returns into, with the low width bytes of v at a byte offset.
	Insert(into Value, offset uint8, width Width, v Value) Value
	// Divide divides the double-width integer high:low, rounding towards zero,
	// and zero-extends both results. Every operand must be an integer, the
	// divisor must not be zero, and the quotient must fit in width bytes.
	Divide(width Width, signed bool, high, low, divisor Value) (quotient, remainder Value)
	// Select returns a if condition is 1, b if it is 0, and junk if it is junk.
	// Only the condition's low byte counts, here and in Branch.
	Select(condition, a, b Value) Value

	// SetFlags records what the flags of the given groups were computed from,
	// and Flags recalls it for one group.
	SetFlags(groups FlagGroup, flags Flags)
	Flags(group FlagGroup) Flags

	// NewRegion returns a fresh live region. EndRegion ends a live one.
	// Allocate returns the first of n junk cells in a live one; nothing
	// follows them.
	NewRegion() Value
	EndRegion(region Value)
	Allocate(region Value, n int64) Value

	// The primitives that transfer control come last in a definition.

	// Branch jumps to a block if condition is 1, and goes on if it is 0.
	Branch(condition Value, block int)
	Jump(target Value)
	// Halt ends the program with an integer. Abort ends it safely with none.
	Halt(result Value)
	Abort()
}

// A Class is what an instruction may need a value to be.
type Class uint8

const (
	IsInteger Class = iota
	IsIntegerOrPlace
)

// An Op is an operation of Compute.
//
// Operations on places and labels give junk, except for these, at Word width.
// A place plus or minus an integer is a place. The difference of two places is
// an integer. And with a constant in [0, 4096) gives the low bits of a place's
// address, and with a negated power of two up to 4096 rounds the place down.
// Comparisons take places and labels, and no label equals 0.
type Op uint8

const (
	Add Op = iota
	Sub
	Mul
	MulHigh         // the upper half of the signed product
	MulHighUnsigned // the upper half of the unsigned product
	And
	Or
	Xor
	// Shifts and rotations take a count in [0, 64) from b's low byte. A shift
	// by the width or more moves every bit out.
	ShiftLeft
	ShiftRight
	ShiftRightSigned
	RotateLeft
	RotateRight
	// Comparisons give 1 or 0. On junk, only the result's low byte is junk.
	Equal
	NotEqual
	Less
	LessEqual
	Below      // unsigned <
	BelowEqual // unsigned <=
)

// A FlagGroup is a set of flags that instructions always write together.
type FlagGroup uint8

const (
	Carry    FlagGroup = 1 << iota
	Overflow           // which rotations write with the carry alone
	Status             // zero, sign and parity
	AllFlags = Carry | Overflow | Status
)

// Flags records the operation that last wrote some flags, so that they are
// computed only when read, and a comparison is seen as one. The zero Flags is
// junk, as flags are at the start, at annotated labels and after calls.
type Flags struct {
	Source       uint8 // the instruction set's own code for the operation; 0 is junk
	Width        Width
	A, B, Result Value
}
