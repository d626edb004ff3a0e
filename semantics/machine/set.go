package machine

import "github.com/talcheck/tal/formulae"

// An InstructionSet is one machine: its syntax, its layout and its definitions.
type InstructionSet struct {
	Dialect *formulae.Dialect

	// Step is the one definition of every instruction but OpHint.
	Step func(m Machine, in *Instruction)
	// Parse reads one instruction, without its comment or surrounding space.
	// It returns the name of a label operand for the caller to resolve.
	Parse func(text string, in *Instruction) (label string, err *SyntaxError)
	// Format writes an instruction as Parse reads it.
	Format func(in *Instruction, label string) string
	// Finals are the opcodes that control never passes.
	Finals []Opcode

	// Entry is the code type of main: the machine's initial layout.
	Entry *formulae.Formula
	// Convention is how procs are called, or nil if there are none.
	Convention *Convention
	// Regions is how regions are laid out. If it is nil there are none, and
	// memory is flat: an address is a name under the root.
	Regions *Regions
	// Heap is the atom for the one region of flat memory, which never ends.
	Heap *formulae.Var
	// StackPointer points at the top of the stack. In flat memory it must
	// stay just above a reserve, which a signal handler may overwrite.
	// It is NoRegister where handlers run elsewhere and frames are plain cells.
	StackPointer Register
	// NullPlaces says that a pointer to owned cells may really be null, so that
	// a comparison with null goes both ways.
	NullPlaces bool
	// NullPage is the address below which an access is a safe abort.
	NullPage int64
	// LowNames are known to have addresses in [0, 2^57). One that has a cell lies
	// above the first page, unless it is among NullableNames.
	LowNames, NullableNames []*formulae.Var
}

// A Convention is a calling convention that keeps return addresses on the stack.
type Convention struct {
	Arguments   []Register
	CalleeSaved []Register
	Result      Register
	Alignment   int64 // of the stack pointer before a call
}

// Regions describes a memory whose addresses are Stack.n, or r.n for a live
// region r in which n is allocated.
type Regions struct {
	Stack, Next *formulae.Var // atoms
	Region      *formulae.Def // region(r)
}

// A SyntaxError says why a line is no instruction.
type SyntaxError struct {
	Offset          int // in the instruction's text
	Message         string
	UnknownMnemonic bool
	// Word is a name that was not understood, and Candidates are the names
	// that could stand there, among which to look for a near miss.
	Word       string
	Candidates []string
}
