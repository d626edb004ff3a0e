package machine

import "github.com/talcheck/tal/formulae"

// A Program is a list of blocks for one instruction set.
type Program struct {
	Set    *InstructionSet
	Defs   []*formulae.Def
	Lemmas []Lemma
	Blocks []Block
	// Hints are what instructions with OpHint refer to, by Immediate.
	Hints []Hint
	// Main is the index of the block named main, or -1.
	Main int
}

// A Lemma is a named sequent.
type Lemma struct {
	Name    string
	Pos     formulae.Pos
	Sequent formulae.Sequent
}

// A Block is a label and the instructions up to the next one.
type Block struct {
	Name string
	Pos  formulae.Pos
	// Type is the label's code type, with every register filled in. It is nil
	// for a label without annotation. Hints and the annotations of local labels
	// may mention the variables of the binder at the top of its precondition.
	Type *formulae.Formula
	Code []Instruction
	// Proc marks the first block of a proc.
	Proc bool
	// RunsOn says that control may run off the end into the next block. It is
	// false for the last block of the file and of each proc, and before a proc.
	RunsOn bool
}

// An Instruction is an opcode with up to three operands, which hold at most one
// immediate or label and one memory address between them.
type Instruction struct {
	Immediate    int64 // an integer, or a label's index in Program.Blocks
	Displacement int32
	Pos          formulae.Pos // of the mnemonic
	Opcode       Opcode
	Condition    uint8
	Base, Index  Register // of the memory operand, or NoRegister
	Scale        uint8
	Operands     [3]Operand
}

// NoRegister stands for a missing base or index.
const NoRegister Register = 0xFF

// An Opcode is an instruction set's own number for an instruction.
type Opcode uint8

// OpHint, in every instruction set, is advice to the checker and does nothing.
const OpHint Opcode = 0

// An Operand says where one of an instruction's values is.
type Operand struct {
	Kind     OperandKind
	Register Register
	Width    Width
}

// An OperandKind is an operand's form.
type OperandKind uint8

const (
	NoOperand OperandKind = iota
	InRegister
	InHighByte // the second byte of Register
	InMemory
	Immediate
	Label
)

// A Hint helps the checker where it cannot find its own way.
type Hint struct {
	Kind HintKind
	// Formula is a precondition to assert, or a call of the definition to fold
	// or unfold.
	Formula *formulae.Formula
	// Witnesses are for some variables of the next instruction's target.
	Witnesses []Witness
}

// A HintKind is a hint's keyword.
type HintKind uint8

const (
	Assert HintKind = iota
	Fold
	Unfold
	Instantiate // "jmp L with x = ..." is this hint, then the jump
)

// A Witness says what a variable of a label's annotation stands for.
type Witness struct {
	Var *formulae.Var
	Arg formulae.Arg
}
