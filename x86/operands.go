package x86

import "github.com/talcheck/tal/semantics/machine"

// A cpu is a machine in the middle of an instruction.
type cpu struct {
	machine.Machine
	in *machine.Instruction
}

// addressWidth returns the width of the registers in a memory operand's
// address. It is kept in Register, for which such an operand has no other use.
func addressWidth(memory machine.Operand) machine.Width { return machine.Width(memory.Register) }

// width returns the width of the first operand.
func (c cpu) width() machine.Width { return c.in.Operands[0].Width }

// sameRegister reports whether the first two operands are one register.
func (c cpu) sameRegister() bool { return c.in.Operands[0] == c.in.Operands[1] }

// address returns base + index*scale + displacement, computed at a width.
func (c cpu) address(width machine.Width) machine.Value {
	in := c.in
	var sum machine.Value
	switch {
	case in.Index != machine.NoRegister:
		sum = c.Register(in.Index)
		if in.Scale != 1 {
			sum = c.Compute(machine.Mul, width, sum, c.Integer(int64(in.Scale)))
		}
		if in.Base != machine.NoRegister {
			sum = c.Compute(machine.Add, width, c.Register(in.Base), sum)
		}
	case in.Base != machine.NoRegister:
		sum = c.Register(in.Base)
	default:
		sum = c.Integer(0)
	}
	if in.Displacement == 0 && width == machine.Word {
		return sum
	}
	return c.Compute(machine.Add, width, sum, c.Integer(int64(in.Displacement)))
}

// A location is an operand whose address, if it has one, has been computed.
type location struct {
	machine.Operand
	address machine.Value
}

// operand locates the instruction's i'th operand.
func (c cpu) operand(i int) location {
	o := c.in.Operands[i]
	if o.Kind == machine.InMemory {
		return location{o, c.address(addressWidth(o))}
	}
	return location{Operand: o}
}

// fixed locates a register that the instruction uses without naming it.
func fixed(register machine.Operand) location { return location{Operand: register} }

// read returns a value whose low bytes are the operand. The others are arbitrary.
func (c cpu) read(l location) machine.Value {
	switch l.Kind {
	case machine.InRegister:
		return c.Register(l.Register)
	case machine.InMemory:
		return c.Load(l.address, l.Width)
	case machine.Immediate:
		return c.Integer(c.in.Immediate)
	case machine.InHighByte:
		return c.Extract(c.Register(l.Register), 1, 1, false)
	}
	return c.Label(int(c.in.Immediate))
}

// readExtended returns the operand, zero-extended.
func (c cpu) readExtended(l location) machine.Value {
	switch {
	case l.Width == machine.Word:
	case l.Kind == machine.InRegister:
		return c.Extract(c.Register(l.Register), 0, l.Width, false)
	case l.Kind == machine.Immediate:
		return c.Integer(c.in.Immediate & (1<<bitsIn(l.Width) - 1))
	}
	return c.read(l)
}

// readFor returns the source in a form that may be written to the destination.
func (c cpu) readFor(destination, source location) machine.Value {
	if destination.Width == 4 && destination.Kind == machine.InRegister {
		return c.readExtended(source)
	}
	return c.read(source)
}

// write stores v in an operand. Writing 32 bits of a register clears the rest
// of it, so there v must be zero-extended, as all that Compute returns is.
func (c cpu) write(l location, v machine.Value) {
	switch {
	case l.Kind == machine.InMemory:
		c.Store(l.address, l.Width, v)
	case l.Width >= 4:
		c.SetRegister(l.Register, v)
	case l.Kind == machine.InHighByte:
		c.SetRegister(l.Register, c.Insert(c.Register(l.Register), 1, 1, v))
	default:
		c.SetRegister(l.Register, c.Insert(c.Register(l.Register), 0, l.Width, v))
	}
}
