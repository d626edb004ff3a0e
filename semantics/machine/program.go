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
	// FiniteStacks lets the stack pointer do without a reserve, and makes safety
	// assume that signal handlers have a stack of their own.
	FiniteStacks bool
}

// A Contract is the clauses of a proc, without the calling convention.
type Contract struct {
	Requires, Ensures *formulae.Formula
	Stack             *formulae.Term // the bytes of a finite stack, or nil for a reserve
}

// Format returns the clauses, one to a line.
func (c *Contract) Format(printer *formulae.Printer) string {
	text := "requires { " + printer.Formula(c.Requires) + " }\nensures  { " + printer.Formula(c.Ensures) + " }"
	if c.Stack != nil {
		text += "\nstack    { " + printer.Term(*c.Stack) + " }"
	}
	return text
}

// A Linkage is a label's standing among the files of a program.
type Linkage uint8

const (
	Private  Linkage = iota
	Exported         // other files may import it
	Imported         // from another checked file
	Foreign          // defined by unchecked code, so its type is an assumption
)

// Defined reports whether the block's code or data is in this program.
func (b *Block) Defined() bool { return b.Linkage < Imported }

// HasCode reports whether the block is one to prove safe and to run.
func (b *Block) HasCode() bool { return b.Defined() && b.Data == nil }

// IsSymbol reports whether a name is one that C and the system's linker can use.
func IsSymbol(name string) bool {
	for i, r := range name {
		if letter := r | 0x20; r != '_' && (letter < 'a' || letter > 'z') && (i == 0 || r < '0' || r > '9') {
			return false
		}
	}
	return name != ""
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
	// Linkage says who else knows the block. One that is not Defined has no code.
	Linkage Linkage
	// Contract is what a proc's author wrote of its Type.
	Contract *Contract
	// Data is set if the label names static data, and has no code. Nothing fits its Type.
	Data *Data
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

// HasLabel reports whether Immediate is the index of a block.
func (in *Instruction) HasLabel() bool {
	return in.Operands[0].Kind == Label || in.Operands[1].Kind == Label || in.Operands[2].Kind == Label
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
	Share       // "share REG [τ1, ...]", whose Formula is ref(REG, τ1, ...)
)

// A Witness says what a variable of a label's annotation stands for.
type Witness struct {
	Var *formulae.Var
	Arg formulae.Arg
}
