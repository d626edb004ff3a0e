package x86

import (
	"math/bits"

	"github.com/talcheck/tal/semantics/machine"
)

// A bitSource is a machine that can stand for every integer at once. An
// interpreter cannot, so its junk stays, and a run that depends on it is stuck.
type bitSource interface {
	Bits(v machine.Value) machine.Value                     // v, with an integer for its junk
	Address(v machine.Value) machine.Value                  // v, as an integer if it is a place
	Distance(a, b machine.Value) (_ machine.Value, ok bool) // of two places along one name
	Limits(v machine.Value) (least, most int64)             // of v, as a signed word
}

// untyped is a machine on which junk may be stored and tested. It is still no address.
type untyped struct {
	machine.Machine
	bits bitSource
}

func (u *untyped) some(v machine.Value) machine.Value {
	if u.bits == nil {
		return v
	}
	return u.bits.Bits(v)
}

func (u *untyped) Junk() machine.Value { return u.some(u.Machine.Junk()) }

func (u *untyped) Register(r machine.Register) machine.Value {
	if r >= FirstStatic {
		return u.Label(int(r - FirstStatic))
	}
	return u.Machine.Register(r)
}

func (u *untyped) Load(address machine.Value, width machine.Width) machine.Value {
	return u.some(u.Machine.Load(address, width))
}

func (u *untyped) Store(address machine.Value, width machine.Width, v machine.Value) {
	u.Machine.Store(address, width, u.Extract(v, 0, width, false))
}

// Compute takes a place for the integer that is its address, where it would give junk.
func (u *untyped) Compute(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	if u.bits == nil {
		return u.Machine.Compute(op, width, a, b)
	}
	a, b = u.some(a), u.some(b)
	if width == 1 && (op == machine.And || op == machine.Or || op == machine.Xor) { // whose bounds come from those of the bytes
		a, b = u.Extract(a, 0, width, false), u.Extract(b, 0, width, false)
	}
	if result := u.Machine.Compute(op, width, a, b); u.some(result) == result {
		return u.restate(op, width, a, b, result)
	}
	if a, b = u.bits.Address(a), u.bits.Address(b); op == machine.Or {
		return u.orOfAddresses(width, a, b)
	}
	return u.some(u.Machine.Compute(op, width, a, b))
}

// restate computes a result again, in a way that shows more of its bounds.
func (u *untyped) restate(op machine.Op, width machine.Width, a, b, result machine.Value) machine.Value {
	m := u.Machine
	atMost := func(limit machine.Value) machine.Value {
		return m.Select(m.Compute(machine.BelowEqual, width, result, limit), result, m.Extract(limit, 0, width, false))
	}
	if op != machine.And && op != machine.Xor && op != machine.ShiftRight && op != machine.MulHighUnsigned {
		return result
	}
	leastA, mostA := u.bits.Limits(a)
	least, most := u.bits.Limits(b)
	switch lowest := least & -least; {
	case op == machine.ShiftRight && least != most:
		return atMost(a)
	case op == machine.MulHighUnsigned && least >= 0:
		return atMost(m.Compute(machine.Sub, width, b, m.Integer(1)))
	case op == machine.Xor && least == 1 && most == 1: // of a bool
		return m.Select(m.Compute(machine.BelowEqual, width, a, b), m.Compute(machine.And, width, result, b), result)
	case op != machine.And:
	case least == -1 && most == 0:
		return m.Select(m.Compute(machine.Equal, width, b, m.Integer(0)), m.Integer(0), u.Extract(a, 0, width, false))
	case leastA == -1 && mostA == 0:
		return u.restate(op, width, b, a, result)
	case least == most && least > 0 && lowest > 1 && least != lowest && bits.OnesCount64(uint64(least+lowest)) == 1: // a run of ones
		return m.Compute(machine.Sub, width, u.Compute(op, width, a, m.Integer(least+lowest-1)), u.Compute(op, width, a, m.Integer(lowest-1)))
	}
	return result
}

// orOfAddresses computes only the low five bits, by which code tests two alignments at once.
func (u *untyped) orOfAddresses(width machine.Width, a, b machine.Value) machine.Value {
	masked := func(v machine.Value, mask int64) machine.Value {
		return u.Compute(machine.And, width, v, u.Integer(mask))
	}
	either := func(mask int64) machine.Value { return u.Compute(machine.Or, width, masked(a, mask), masked(b, mask)) }
	fifth := u.Select(u.Compute(machine.Equal, width, either(16), u.Integer(0)), u.Integer(0), u.Integer(16))
	return u.Compute(machine.Add, width, masked(u.Junk(), -32), u.Compute(machine.Add, width, fifth, either(15)))
}

// Select keeps a choice of two places in one object a place, at a chosen offset.
func (u *untyped) Select(condition, a, b machine.Value) machine.Value {
	if u.bits != nil {
		if distance, ok := u.bits.Distance(a, b); ok {
			return u.Compute(machine.Add, machine.Word, b, u.Machine.Select(condition, distance, u.Integer(0)))
		}
	}
	return u.Machine.Select(condition, a, b)
}

func (u *untyped) Extract(v machine.Value, offset uint8, width machine.Width, signed bool) machine.Value {
	if u.bits != nil && width < machine.Word {
		v = u.bits.Address(v)
	}
	return u.some(u.Machine.Extract(v, offset, width, signed))
}

func (u *untyped) Insert(into machine.Value, offset uint8, width machine.Width, v machine.Value) machine.Value {
	if u.bits != nil && width < machine.Word { // or the new bytes would be lost among junk
		into = u.bits.Address(u.some(into))
	}
	return u.some(u.Machine.Insert(into, offset, width, v))
}
