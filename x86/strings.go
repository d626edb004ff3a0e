package x86

import "github.com/talcheck/tal/semantics/machine"

// stringSteps defines one round of each string instruction. It goes down if the
// instruction's Condition is set, as it does after std.
var stringSteps = map[string]func(cpu, machine.Width){
	"MOVS": func(c cpu, w machine.Width) {
		v := c.Load(c.advance(RSI, w), w)
		c.Store(c.advance(RDI, w), w, v)
	},
	"STOS": func(c cpu, w machine.Width) { c.Store(c.advance(RDI, w), w, c.Register(RAX)) },
	"LODS": func(c cpu, w machine.Width) { c.write(fixed(register(RAX, w)), c.Load(c.advance(RSI, w), w)) },
	"CMPS": func(c cpu, w machine.Width) { c.compareWithString(w, c.Load(c.advance(RSI, w), w)) },
	"SCAS": func(c cpu, w machine.Width) { c.compareWithString(w, c.Register(RAX)) },
}

// advance moves a register past an element, and returns where it was.
func (c cpu) advance(r machine.Register, width machine.Width) machine.Value {
	at := c.Register(r)
	op := machine.Add
	if c.in.Condition != 0 {
		op = machine.Sub
	}
	c.SetRegister(r, c.Compute(op, machine.Word, at, c.Integer(int64(width))))
	return at
}

func (c cpu) compareWithString(width machine.Width, a machine.Value) {
	c.SetFlags(machine.AllFlags, machine.Flags{Source: fromCompare, Width: width, A: a, B: c.Load(c.advance(RDI, width), width), Result: a})
}

// countDown takes 1 from rcx, and keeps the flags.
func (c cpu) countDown() {
	c.SetRegister(RCX, c.Compute(machine.Sub, machine.Word, c.Register(RCX), c.Integer(1)))
}

// branchOnCount jumps if rcx is 0, or else if it is not.
func (c cpu) branchOnCount() {
	op := machine.Equal
	if c.in.Condition != 0 {
		op = machine.NotEqual
	}
	c.Branch(c.Compute(op, machine.Word, c.Register(RCX), c.Integer(0)), int(c.in.Immediate))
}
