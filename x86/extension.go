package x86

import (
	"math"

	"github.com/talcheck/tal/semantics/machine"
)

// An Extension is Set for code that follows Go's conventions, with the vector,
// BMI and string instructions. It has no text syntax: its methods make the
// instructions of one program. The zero Extension is ready for use.
//
// The stack pointer is a register like any other, and junk is just some integer.
type Extension struct{ steps []func(cpu) }

const (
	opExtended machine.Opcode = math.MaxUint8 - iota // Immediate is an index into steps
	opBranchOnCount
)

// FirstStatic+i, as the base of an address, is the static data of block i.
const FirstStatic machine.Register = 16

// Set returns the machine that runs the instructions made so far, and later.
func (x *Extension) Set() *machine.InstructionSet {
	set := *Set
	set.StackPointer, set.NullPlaces, set.Convention = machine.NoRegister, true, nil
	set.Step = func(m machine.Machine, in *machine.Instruction) {
		u := &untyped{Machine: m}
		u.bits, _ = m.(bitSource)
		switch in.Opcode {
		case opExtended:
			x.steps[in.Immediate](cpu{u, in})
		case opBranchOnCount:
			cpu{u, in}.branchOnCount()
		default:
			step(u, in)
		}
	}
	return &set
}

func (x *Extension) add(step func(cpu)) machine.Instruction {
	x.steps = append(x.steps, step)
	return machine.Instruction{Opcode: opExtended, Immediate: int64(len(x.steps) - 1), Base: machine.NoRegister, Index: machine.NoRegister}
}

// Instruction looks up an instruction by its name and operands in Go's assembly
// language. The caller fills in the address of a memory operand, and sets Condition
// between STD and CLD.
func (x *Extension) Instruction(name string, args []Argument) (in machine.Instruction, access Access, ok bool) {
	if name == "" {
		return in, access, false
	}
	if round, width := stringSteps[name[:len(name)-1]], suffixWidths[name[len(name)-1]]; round != nil && width != 0 && len(args) == 0 {
		return x.add(func(c cpu) { round(c, width) }), Access{Size: int64(width)}, true
	}
	e, ok := effectOf(name, args)
	if !ok {
		return in, access, false
	}
	return x.add(refine(name, args, &e)), e.Access, true
}

// CountDown takes 1 from rcx and keeps the flags, as loop and rep do.
func (x *Extension) CountDown() machine.Instruction { return x.add(cpu.countDown) }

// BranchOnCount jumps to the block in Immediate if rcx is zero, or else if it is not.
func (x *Extension) BranchOnCount(zero bool) machine.Instruction {
	in := machine.Instruction{Opcode: opBranchOnCount, Base: machine.NoRegister, Index: machine.NoRegister}
	if in.Operands[0].Kind = machine.Label; !zero {
		in.Condition = 1
	}
	return in
}

// Forget makes junk of the registers that have a bit in a mask.
func (x *Extension) Forget(mask uint16) machine.Instruction {
	return x.add(func(c cpu) { c.forget(mask) })
}

// SpoilFlags makes junk of the flags.
func (x *Extension) SpoilFlags() machine.Instruction {
	return x.add(func(c cpu) { c.spoil(machine.AllFlags) })
}

func (c cpu) forget(mask uint16) {
	for r := range FirstStatic {
		if mask>>r&1 != 0 {
			c.SetRegister(r, c.Machine.(*untyped).Machine.Junk())
		}
	}
}

// Call stands for a call of a function that is given only integers, in size bytes
// from rsp on. It keeps rsp and rbp. The stack may move meanwhile, so the words
// at the offsets from rsp stop being pointers.
func (x *Extension) Call(size int64, offsets []int64) machine.Instruction {
	return x.add(func(c cpu) {
		at := func(offset int64) machine.Value {
			return c.Compute(machine.Add, machine.Word, c.Register(RSP), c.Integer(offset))
		}
		for offset := int64(0); offset < size; offset += int64(machine.Word) {
			c.Store(at(offset), machine.Word, c.Junk())
		}
		for _, offset := range offsets {
			c.Store(at(offset), machine.Word, c.Compute(machine.Mul, machine.Word, c.Load(at(offset), machine.Word), c.Integer(1)))
		}
		c.forget(^uint16(1<<RSP | 1<<RBP))
		c.spoil(machine.AllFlags)
	})
}

// RegisterName returns the name of the low bytes of a register.
func RegisterName(r machine.Register, width machine.Width) string { return registerNames[width][r] }

// SizeName returns the word for a memory operand's width.
func SizeName(width machine.Width) string { return widthNames[width] }
