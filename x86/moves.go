package x86

import "github.com/talcheck/tal/semantics/machine"

func (c cpu) move() {
	destination := c.operand(0)
	c.write(destination, c.readFor(destination, c.operand(1)))
}

func (c cpu) moveIf() {
	destination := c.operand(0)
	moved, kept := c.readFor(destination, c.operand(1)), c.readFor(destination, destination)
	c.write(destination, c.Select(c.condition(), moved, kept))
}

func (c cpu) exchange() {
	a, b := c.operand(0), c.operand(1)
	if b.Kind == machine.InMemory {
		a, b = b, a // memory is written before rsp can move past it
	}
	forA, forB := c.readFor(a, b), c.readFor(b, a)
	c.write(a, forA)
	c.write(b, forB)
}

func (c cpu) signExtend(destination, source location) {
	v := c.Extract(c.read(source), 0, source.Width, true)
	if destination.Width == 4 {
		v = c.Extract(v, 0, 4, false)
	}
	c.write(destination, v)
}

func (c cpu) widenAccumulator(from machine.Width) {
	c.signExtend(fixed(register(RAX, 2*from)), fixed(register(RAX, from)))
}

// spreadSign fills the upper half of a dividend with the sign of its lower half.
func (c cpu) spreadSign(width machine.Width) {
	c.write(fixed(upperHalf(width)), c.signOf(width, c.Register(RAX)))
}

// signOf returns all ones for a negative integer, and 0 for any other.
func (c cpu) signOf(width machine.Width, v machine.Value) machine.Value {
	return c.Compute(machine.ShiftRightSigned, width, v, c.Integer(bitsIn(width)-1))
}

func (c cpu) loadAddress() {
	source := c.in.Operands[1]
	if source.Kind == machine.Label {
		c.move()
		return
	}
	// The low bytes of a sum depend only on the low bytes of its terms.
	c.write(c.operand(0), c.address(min(c.width(), addressWidth(source))))
}

// push moves rsp before it stores, because nothing below rsp is preserved.
func (c cpu) push(width machine.Width, v machine.Value) {
	top := c.Offset(c.Register(RSP), -int64(width))
	c.SetRegister(RSP, top)
	c.Store(top, width, v)
}

// pop loads what a register points at, and leaves rsp extra bytes past that.
func (c cpu) pop(from machine.Register, width machine.Width, extra int64) machine.Value {
	top := c.Register(from)
	v := c.Load(top, width)
	c.SetRegister(RSP, c.Offset(top, int64(width)+extra))
	return v
}

func (c cpu) popOperand() {
	v := c.pop(RSP, c.width(), 0)
	c.write(c.operand(0), v) // an address sees the new rsp
}

func (c cpu) call() {
	target := c.read(c.operand(0))
	c.push(machine.Word, c.ReturnAddress())
	c.Jump(target)
}
