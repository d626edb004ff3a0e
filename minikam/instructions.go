package minikam

import "github.com/talcheck/tal/semantics/machine"

// A definition is an instruction's syntax and meaning.
type definition struct {
	name    string
	operand operandForm
	step    func(cpu)
}

// definitions is indexed by opcode.
var definitions = [...]definition{
	machine.OpHint: {},

	{"immed1", constant, func(c cpu) { c.SetRegister(Acc1, c.operand()) }},
	{"immed2", constant, func(c cpu) { c.SetRegister(Acc2, c.operand()) }},
	{"swap", none, cpu.swap},

	{"add", none, func(c cpu) { c.arithmetic(machine.Add) }},
	{"sub", none, func(c cpu) { c.arithmetic(machine.Sub) }},
	{"mul", none, func(c cpu) { c.arithmetic(machine.Mul) }},
	{"lt", none, func(c cpu) { c.arithmetic(machine.Less) }},
	{"eq", none, func(c cpu) { c.arithmetic(machine.Equal) }},

	{"push", none, func(c cpu) { c.push(c.Register(Acc1)) }},
	{"pop", none, func(c cpu) { c.SetRegister(Acc1, c.pop()) }},
	{"selectStack", count, func(c cpu) { c.SetRegister(Acc1, c.Load(c.field(SP), word)) }},
	{"storeStack", count, func(c cpu) { c.Store(c.field(SP), word, c.Register(Acc1)) }},
	{"stackAddr", count, func(c cpu) { c.SetRegister(Acc1, c.field(SP)) }},
	{"select", count, func(c cpu) { c.SetRegister(Acc1, c.Load(c.field(Acc1), word)) }},
	{"store", count, func(c cpu) { c.Store(c.field(Acc2), word, c.Register(Acc1)) }},

	{"letRgnInf", none, func(c cpu) { c.SetRegister(Acc1, c.NewRegion()) }},
	{"endRgnInf", none, func(c cpu) { c.EndRegion(c.Register(Acc1)) }},
	{"alloc", count, func(c cpu) { c.SetRegister(Acc1, c.Allocate(c.Register(Acc1), c.in.Immediate)) }},

	{"jmp", target, func(c cpu) { c.Jump(c.operand()) }},
	{"bz", label, cpu.branchIfZero},
	{"call", target, cpu.call},
	{"ret", none, func(c cpu) { c.Jump(c.pop()) }},
	{"halt", none, func(c cpu) { c.Halt(c.integer(Acc1)) }},

	{"div", none, func(c cpu) { quotient, _ := c.divide(); c.SetRegister(Acc1, quotient) }},
	{"mod", none, func(c cpu) { _, remainder := c.divide(); c.SetRegister(Acc1, remainder) }},
	{"same", none, func(c cpu) {
		c.SetRegister(Acc1, c.Compute(machine.Equal, word, c.comparable(Acc1), c.comparable(Acc2)))
	}},
	{"abort", none, func(c cpu) { c.Abort() }},
}

const word = machine.Word

// A cpu is a machine in the middle of an instruction.
type cpu struct {
	machine.Machine
	in *machine.Instruction
}

func step(m machine.Machine, in *machine.Instruction) { definitions[in.Opcode].step(cpu{m, in}) }

func (c cpu) operand() machine.Value {
	switch c.in.Operands[0].Kind {
	case machine.Label:
		return c.Label(int(c.in.Immediate))
	case machine.InRegister:
		return c.Register(Acc1)
	}
	return c.Integer(c.in.Immediate)
}

// field returns the place r+i, for the instruction's operand i.
func (c cpu) field(r machine.Register) machine.Value {
	return c.Offset(c.Register(r), c.in.Immediate)
}

func (c cpu) integer(r machine.Register) machine.Value {
	return c.Need(c.Register(r), word, machine.IsInteger)
}

func (c cpu) comparable(r machine.Register) machine.Value {
	return c.Need(c.Register(r), word, machine.IsIntegerOrPlace)
}

func (c cpu) swap() {
	a, b := c.Register(Acc1), c.Register(Acc2)
	c.SetRegister(Acc1, b)
	c.SetRegister(Acc2, a)
}

func (c cpu) arithmetic(op machine.Op) {
	c.SetRegister(Acc1, c.Compute(op, word, c.integer(Acc1), c.integer(Acc2)))
}

// divide divides acc1 by acc2, rounding down as Standard ML does.
func (c cpu) divide() (quotient, remainder machine.Value) {
	op := func(op machine.Op, a, b machine.Value) machine.Value { return c.Compute(op, word, a, b) }
	n, d, zero := c.integer(Acc1), c.integer(Acc2), c.Integer(0)
	q, r := c.Divide(word, true, op(machine.ShiftRightSigned, n, c.Integer(63)), n, d)
	roundedUp := c.Select(op(machine.Less, d, zero), op(machine.Less, zero, r), op(machine.Less, r, zero))
	return op(machine.Sub, q, roundedUp), op(machine.Add, r, op(machine.Mul, roundedUp, d))
}

func (c cpu) push(v machine.Value) {
	top := c.Offset(c.Register(SP), -1)
	c.SetRegister(SP, top)
	c.Store(top, word, v)
}

func (c cpu) pop() machine.Value {
	top := c.Register(SP)
	v := c.Load(top, word)
	c.Store(top, word, c.Junk())
	c.SetRegister(SP, c.Offset(top, 1))
	return v
}

func (c cpu) branchIfZero() {
	c.Branch(c.Compute(machine.Equal, word, c.comparable(Acc1), c.Integer(0)), int(c.in.Immediate))
}

func (c cpu) call() {
	target := c.operand()
	c.push(c.ReturnAddress())
	c.Jump(target)
}
