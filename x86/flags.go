package x86

import "github.com/talcheck/tal/semantics/machine"

// A source is the kind of operation that last wrote some flags.
type source = uint8

const (
	fromNothing source = iota // the flags are junk
	fromCompare               // like fromSubtract, but Result was not computed
	fromSubtract
	fromDecrement
	fromLogic // only Result counts
	fromAdd
	fromAddCarry
	fromSubtractBorrow
	fromMultiply
	fromMultiplySigned
	fromShiftLeft
	fromShiftRight
	fromRotateLeft
	fromRotateRight
	fromScan // only the zero flag is defined, as by fromCompare
)

func (c cpu) record(groups machine.FlagGroup, from source, a, b, result machine.Value) {
	c.SetFlags(groups, machine.Flags{Source: from, Width: c.width(), A: a, B: b, Result: result})
}

// spoil makes flags junk.
func (c cpu) spoil(groups machine.FlagGroup) { c.SetFlags(groups, machine.Flags{}) }

func (c cpu) carry() comparison {
	f := c.Flags(machine.Carry)
	switch f.Source {
	case fromCompare, fromSubtract:
		return comparison{machine.Below, f.Width, f.A, f.B}
	case fromLogic:
		return c.never()
	case fromAdd:
		return comparison{machine.Below, f.Width, f.Result, f.A}
	case fromAddCarry:
		return c.carryOfSum(f.Width, f.A, f.B, f.Result)
	case fromSubtractBorrow:
		return c.carryOfSum(f.Width, f.Result, f.B, f.A)
	case fromMultiply, fromMultiplySigned:
		return c.productOverflows(f)
	case fromShiftLeft:
		return c.negative(f.Width, c.oneShiftShort(machine.ShiftLeft, f))
	case fromShiftRight:
		return c.odd(c.oneShiftShort(machine.ShiftRightSigned, f))
	case fromRotateLeft:
		return c.odd(f.Result)
	case fromRotateRight:
		return c.negative(f.Width, f.Result)
	}
	return c.undefined()
}

func (c cpu) overflow() comparison {
	f := c.Flags(machine.Overflow)
	switch f.Source {
	case fromCompare, fromSubtract, fromDecrement:
		return c.differ(comparison{machine.Less, f.Width, f.A, f.B}, c.negative(f.Width, c.result(f)))
	case fromLogic:
		return c.never()
	case fromAdd:
		return c.differ(comparison{machine.Less, f.Width, f.Result, f.A}, c.negative(f.Width, f.B))
	case fromAddCarry:
		return c.negative(f.Width, c.overflowBits(f.Width, f.A, f.B, f.Result))
	case fromSubtractBorrow:
		return c.negative(f.Width, c.overflowBits(f.Width, f.Result, f.B, f.A))
	case fromMultiply, fromMultiplySigned:
		return c.productOverflows(f)
	case fromShiftLeft, fromShiftRight, fromRotateLeft, fromRotateRight: // by 1
		return c.differ(c.negative(f.Width, f.A), c.negative(f.Width, f.Result))
	}
	return c.undefined()
}

func (c cpu) zero() comparison {
	f := c.Flags(machine.Status)
	if f.Source == fromCompare || f.Source == fromScan {
		return comparison{machine.Equal, f.Width, f.A, f.B}
	}
	width, v := c.status(f)
	return comparison{machine.Equal, width, v, c.Integer(0)}
}

func (c cpu) sign() comparison { return c.negative(c.status(c.Flags(machine.Status))) }

// parity is set when the result's low byte has an even number of ones.
func (c cpu) parity() comparison {
	_, v := c.status(c.Flags(machine.Status))
	for _, half := range [...]int64{4, 2, 1} {
		v = c.Compute(machine.Xor, 1, v, c.Compute(machine.ShiftRight, 1, v, c.Integer(half)))
	}
	return c.odd(v).not()
}

// status returns the value that the zero, sign and parity flags describe.
func (c cpu) status(f machine.Flags) (machine.Width, machine.Value) {
	if f.Source == fromNothing || f.Source == fromScan || f.Source == fromMultiply || f.Source == fromMultiplySigned {
		return 1, c.Junk()
	}
	return f.Width, c.result(f)
}

func (c cpu) result(f machine.Flags) machine.Value {
	if f.Source == fromCompare {
		return c.Compute(machine.Sub, f.Width, f.A, f.B)
	}
	return f.Result
}

// overflowBits has its sign bit set when the sum's sign is that of neither term.
func (c cpu) overflowBits(width machine.Width, a, b, sum machine.Value) machine.Value {
	return c.Compute(machine.And, width, c.Compute(machine.Xor, width, a, sum), c.Compute(machine.Xor, width, b, sum))
}

// carryOfSum uses that the carries into and out of the sign bit differ on overflow.
func (c cpu) carryOfSum(width machine.Width, a, b, sum machine.Value) comparison {
	carriesIn := c.Compute(machine.Xor, width, c.Compute(machine.Xor, width, a, b), sum)
	return c.differ(c.negative(width, carriesIn), c.negative(width, c.overflowBits(width, a, b, sum)))
}

// productOverflows holds when a product's upper half does more than extend its lower half.
func (c cpu) productOverflows(f machine.Flags) comparison {
	if f.Source == fromMultiply {
		return comparison{machine.NotEqual, f.Width, c.Compute(machine.MulHighUnsigned, f.Width, f.A, f.B), c.Integer(0)}
	}
	return comparison{machine.NotEqual, f.Width, c.Compute(machine.MulHigh, f.Width, f.A, f.B), c.signOf(f.Width, f.Result)}
}

// oneShiftShort redoes a shift but for its last step, which moves the carry out.
func (c cpu) oneShiftShort(op machine.Op, f machine.Flags) machine.Value {
	return c.Compute(op, f.Width, f.A, c.Compute(machine.Sub, 1, f.B, c.Integer(1)))
}
