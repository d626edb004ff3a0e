package x86

import (
	"slices"

	"github.com/talcheck/tal/semantics/machine"
)

// A definition is an instruction's syntax and meaning.
type definition struct {
	name  string // ends in "cc" where a condition's name goes
	shape *shape
	step  func(cpu)
}

// definitions is indexed by opcode.
var definitions = [...]definition{
	machine.OpHint: {},

	{"mov", &moving, cpu.move},
	{"movabs", &movingWide, cpu.move},
	{"movzx", &zeroExtending, func(c cpu) { c.write(c.operand(0), c.readExtended(c.operand(1))) }},
	{"movsx", &signExtending, func(c cpu) { c.signExtend(c.operand(0), c.operand(1)) }},
	{"movsxd", &dwordExtending, func(c cpu) { c.signExtend(c.operand(0), c.operand(1)) }},
	{"cbw", &bare, func(c cpu) { c.widenAccumulator(1) }},
	{"cwde", &bare, func(c cpu) { c.widenAccumulator(2) }},
	{"cdqe", &bare, func(c cpu) { c.widenAccumulator(4) }},
	{"cwd", &bare, func(c cpu) { c.spreadSign(2) }},
	{"cdq", &bare, func(c cpu) { c.spreadSign(4) }},
	{"cqo", &bare, func(c cpu) { c.spreadSign(8) }},
	{"lea", &addressing, cpu.loadAddress},
	{"xchg", &exchanging, cpu.exchange},
	{"cmovcc", &selecting, cpu.moveIf},
	{"setcc", &setting, func(c cpu) { c.write(c.operand(0), c.condition()) }},

	{"push", &pushing, func(c cpu) { c.push(c.width(), c.read(c.operand(0))) }},
	{"pop", &popping, cpu.popOperand},
	{"leave", &bare, func(c cpu) { c.SetRegister(RBP, c.pop(RBP, machine.Word, 0)) }},

	{"add", &binary, func(c cpu) { c.arithmetic(machine.Add, fromAdd) }},
	{"sub", &binary, func(c cpu) { c.cancelling(machine.Sub, fromSubtract) }},
	{"adc", &binary, func(c cpu) { c.withCarry(machine.Add, fromAddCarry) }},
	{"sbb", &binary, func(c cpu) { c.withCarry(machine.Sub, fromSubtractBorrow) }},
	{"inc", &unary, func(c cpu) { c.count(machine.Add, fromAdd) }},
	{"dec", &unary, func(c cpu) { c.count(machine.Sub, fromDecrement) }},
	{"neg", &unary, cpu.negate},
	{"imul", &multiplying, cpu.multiplySigned},
	{"mul", &unary, func(c cpu) { c.multiplyWide(machine.MulHighUnsigned, fromMultiply) }},
	{"div", &unary, func(c cpu) { c.divide(false) }},
	{"idiv", &unary, func(c cpu) { c.divide(true) }},

	{"and", &binary, func(c cpu) { c.idempotent(machine.And) }},
	{"or", &binary, func(c cpu) { c.idempotent(machine.Or) }},
	{"xor", &binary, func(c cpu) { c.cancelling(machine.Xor, fromLogic) }},
	{"not", &unary, cpu.complement},
	{"shl", &shifting, func(c cpu) { c.shift(machine.ShiftLeft, fromShiftLeft, machine.AllFlags) }},
	{"sal", &shifting, func(c cpu) { c.shift(machine.ShiftLeft, fromShiftLeft, machine.AllFlags) }},
	{"shr", &shifting, func(c cpu) { c.shift(machine.ShiftRight, fromShiftRight, machine.AllFlags) }},
	{"sar", &shifting, func(c cpu) { c.shift(machine.ShiftRightSigned, fromShiftRight, machine.AllFlags) }},
	{"rol", &shifting, func(c cpu) { c.shift(machine.RotateLeft, fromRotateLeft, machine.Carry|machine.Overflow) }},
	{"ror", &shifting, func(c cpu) { c.shift(machine.RotateRight, fromRotateRight, machine.Carry|machine.Overflow) }},

	{"cmp", &binary, cpu.compare},
	{"test", &binary, cpu.test},
	{"jcc", &branching, func(c cpu) { c.Branch(c.condition(), int(c.in.Immediate)) }},
	{"jmp", &jumping, func(c cpu) { c.Jump(c.read(c.operand(0))) }},
	{"call", &jumping, cpu.call},
	{"ret", &returning, func(c cpu) { c.Jump(c.pop(RSP, machine.Word, c.in.Immediate)) }},
	{"nop", &padding, func(cpu) {}},
	{"ud2", &bare, func(c cpu) { c.Abort() }},
}

func opcodeOf(m Mnemonic) machine.Opcode {
	return machine.Opcode(slices.IndexFunc(definitions[:], func(d definition) bool { return d.name == string(m) }))
}

func step(m machine.Machine, in *machine.Instruction) { definitions[in.Opcode].step(cpu{m, in}) }
