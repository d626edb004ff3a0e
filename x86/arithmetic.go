package x86

import "github.com/talcheck/tal/semantics/machine"

// update writes a op b to the destination, and records it for the flags.
func (c cpu) update(destination location, op machine.Op, a, b machine.Value, groups machine.FlagGroup, from source) {
	result := c.Compute(op, destination.Width, a, b)
	c.write(destination, result)
	c.record(groups, from, a, b, result)
}

func (c cpu) arithmetic(op machine.Op, from source) {
	destination := c.operand(0)
	c.update(destination, op, c.read(destination), c.read(c.operand(1)), machine.AllFlags, from)
}

// cancelling is an operation for which r op r is 0, whatever r holds.
func (c cpu) cancelling(op machine.Op, from source) {
	if c.sameRegister() {
		c.write(c.operand(0), c.examine(c.Integer(0)))
		return
	}
	c.arithmetic(op, from)
}

// idempotent is an operation for which r op r is r, even for a pointer.
func (c cpu) idempotent(op machine.Op) {
	if c.sameRegister() {
		r := c.operand(0)
		c.write(r, c.examine(c.readFor(r, r)))
		return
	}
	// And with 0, and or with -1, give that constant whatever the operand holds.
	n := c.width().Signed(c.in.Immediate)
	if c.in.Operands[1].Kind == machine.Immediate && (op == machine.And && n == 0 || op == machine.Or && n == -1) {
		destination := c.operand(0)
		c.write(destination, c.examine(c.readFor(destination, c.operand(1))))
		return
	}
	c.arithmetic(op, fromLogic)
}

// examine sets the flags as a comparison of v with 0 does, and returns v.
func (c cpu) examine(v machine.Value) machine.Value {
	c.record(machine.AllFlags, fromLogic, v, v, v)
	return v
}

func (c cpu) test() {
	v := c.read(c.operand(0))
	if !c.sameRegister() {
		v = c.Compute(machine.And, c.width(), v, c.read(c.operand(1)))
	}
	c.examine(v)
}

func (c cpu) compare() {
	a, b := c.read(c.operand(0)), c.read(c.operand(1))
	c.record(machine.AllFlags, fromCompare, a, b, a)
}

func (c cpu) withCarry(op machine.Op, from source) {
	destination := c.operand(0)
	a := c.Integer(0)
	b := a
	if op == machine.Add || !c.sameRegister() { // sbb r, r reads only the carry
		a, b = c.read(destination), c.read(c.operand(1))
	}
	result := c.Compute(op, c.width(), c.Compute(op, c.width(), a, b), c.evaluate(c.carry()))
	c.write(destination, result)
	c.record(machine.AllFlags, from, a, b, result)
}

// count adds or subtracts 1, and leaves the carry alone.
func (c cpu) count(op machine.Op, from source) {
	destination := c.operand(0)
	c.update(destination, op, c.read(destination), c.Integer(1), machine.Overflow|machine.Status, from)
}

func (c cpu) negate() {
	destination := c.operand(0)
	c.update(destination, machine.Sub, c.Integer(0), c.read(destination), machine.AllFlags, fromSubtract)
}

func (c cpu) complement() {
	destination := c.operand(0)
	c.write(destination, c.Compute(machine.Xor, c.width(), c.read(destination), c.Integer(-1)))
}

func (c cpu) multiplySigned() {
	switch {
	case c.in.Operands[1].Kind == machine.NoOperand:
		c.multiplyWide(machine.MulHigh, fromMultiplySigned)
	case c.in.Operands[2].Kind == machine.NoOperand:
		c.arithmetic(machine.Mul, fromMultiplySigned)
	default:
		c.update(c.operand(0), machine.Mul, c.read(c.operand(1)), c.read(c.operand(2)), machine.AllFlags, fromMultiplySigned)
	}
}

// multiplyWide multiplies the accumulator into a product of twice its width.
func (c cpu) multiplyWide(high machine.Op, from source) {
	a, b := c.Register(RAX), c.read(c.operand(0))
	c.update(fixed(register(RAX, c.width())), machine.Mul, a, b, machine.AllFlags, from)
	c.write(fixed(upperHalf(c.width())), c.Compute(high, c.width(), a, b))
}

func (c cpu) divide(signed bool) {
	high, low := fixed(upperHalf(c.width())), fixed(register(RAX, c.width()))
	quotient, remainder := c.Divide(c.width(), signed, c.read(high), c.read(low), c.read(c.operand(0)))
	c.write(low, quotient)
	c.write(high, remainder)
	c.spoil(machine.AllFlags)
}

// shift shifts or rotates. The flags of the groups change unless the count,
// which is masked, is 0.
func (c cpu) shift(op machine.Op, from source, groups machine.FlagGroup) {
	destination, mask := c.operand(0), max(bitsIn(c.width()), 32)-1
	n := c.in.Immediate & mask
	switch c.in.Operands[1].Kind {
	case machine.InRegister:
		count := c.Compute(machine.And, 1, c.Register(RCX), c.Integer(mask))
		c.write(destination, c.Compute(op, c.width(), c.read(destination), count))
		c.spoil(groups)
		return
	case machine.NoOperand:
		n = 1
	}
	if n == 0 {
		c.write(destination, c.readFor(destination, destination))
		return
	}
	c.update(destination, op, c.read(destination), c.Integer(n), groups, from)
	if n >= bitsIn(c.width()) && (op == machine.ShiftLeft || op == machine.ShiftRight) {
		c.spoil(machine.Carry)
	}
	if n > 1 {
		c.spoil(machine.Overflow)
	}
}
