package x86

import (
	"math"
	"math/bits"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
)

// This file has the instructions of the table whose results often become an index.

// A refinement computes the last argument from the others, at a width.
type refinement func(c cpu, width machine.Width, in []machine.Value) machine.Value

// refinements is indexed by a mnemonic without its last letter, L or Q.
var refinements = map[string]refinement{
	"SHLX": shiftBy(machine.ShiftLeft),
	"SHRX": shiftBy(machine.ShiftRight),
	"SARX": shiftBy(machine.ShiftRightSigned),
	"ANDN": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		return c.Compute(machine.And, w, in[0], c.Compute(machine.Xor, w, in[1], c.Integer(-1)))
	},
	"BLSR": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		return c.Compute(machine.And, w, in[0], c.Compute(machine.Sub, w, in[0], c.Integer(1)))
	},
	"BZHI": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		return c.lowBits(w, in[1], c.Extract(in[0], 0, 1, false))
	},
	"BEXTR": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		start := c.Extract(in[0], 0, 1, false)
		shifted := c.Compute(machine.ShiftRight, w, in[1], c.Compute(machine.And, 1, start, c.Integer(63)))
		return c.lowBits(w, c.Select(c.Compute(machine.Below, 1, start, c.Integer(bitsIn(w))), shifted, c.Integer(0)), c.Extract(in[0], 1, 1, false))
	},
	"BSF": cpu.scan,
	"BSR": cpu.scan,
	"TZCNT": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		return c.Select(c.isZero(w, in[0]), c.Integer(bitsIn(w)), c.bitNumber(w, in[0]))
	},
	"LZCNT": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		return c.Select(c.isZero(w, in[0]), c.Integer(bitsIn(w)), c.within(bitsIn(w)-1))
	},
	"POPCNT": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		n := min(bitsIn(w), int64(bits.Len64(c.most(in[0]))))
		count := c.within(127)
		return c.Select(c.Compute(machine.Below, 1, count, c.Integer(n)), count, c.Integer(n))
	},
	"PDEP": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		return c.Compute(machine.And, w, c.Junk(), in[0])
	},
	"PEXT": func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		n := bits.Len64(c.most(in[0]))
		if least, most := c.limits(in[0]); least == most {
			n = bits.OnesCount64(uint64(most))
		}
		return c.Compute(machine.And, w, c.Junk(), c.Integer(1<<n-1))
	},
}

// limits returns what is plainly known of a word.
func (c cpu) limits(v machine.Value) (least, most int64) {
	if source := c.Machine.(*untyped).bits; source != nil {
		return source.Limits(v)
	}
	return math.MinInt64, math.MaxInt64
}

// most returns a bound on an unsigned word.
func (c cpu) most(v machine.Value) uint64 {
	if least, most := c.limits(v); least >= 0 {
		return uint64(most)
	}
	return math.MaxUint64
}

func shiftBy(op machine.Op) refinement {
	return func(c cpu, w machine.Width, in []machine.Value) machine.Value {
		return c.Compute(op, w, in[1], c.Compute(machine.And, 1, in[0], c.Integer(bitsIn(w)-1)))
	}
}

// lowBits returns v without its bits from number n up.
func (c cpu) lowBits(w machine.Width, v, n machine.Value) machine.Value {
	bit := c.Compute(machine.ShiftLeft, w, c.Integer(1), c.Compute(machine.And, 1, n, c.Integer(63)))
	mask := c.Select(c.Compute(machine.Below, 1, n, c.Integer(bitsIn(w))), c.Compute(machine.Sub, w, bit, c.Integer(1)), c.Integer(-1))
	return c.Compute(machine.And, w, v, mask)
}

// within returns some integer that has no bit outside a mask.
func (c cpu) within(mask int64) machine.Value {
	return c.Compute(machine.And, machine.Word, c.Junk(), c.Integer(mask))
}

func (c cpu) isZero(width machine.Width, v machine.Value) machine.Value {
	return c.Compute(machine.Equal, width, v, c.Integer(0))
}

// bitNumber returns the number of some bit that v may have set.
func (c cpu) bitNumber(width machine.Width, v machine.Value) machine.Value {
	n := c.within(min(bitsIn(width), 1<<bits.Len(uint(bits.Len64(c.most(v)|1)-1))) - 1)
	for size := bitsIn(width) / 2; size >= 16; size /= 2 {
		n = c.Select(c.Compute(machine.BelowEqual, width, v, c.Integer(1<<size-1)), c.within(size-1), n)
	}
	return n
}

// scan is bsf and bsr, which define only the zero flag, and no result for 0.
func (c cpu) scan(width machine.Width, in []machine.Value) machine.Value {
	c.SetFlags(machine.Status, machine.Flags{Source: fromScan, Width: width, A: in[0], B: c.Integer(0)})
	return c.Select(c.isZero(width, in[0]), c.Junk(), c.bitNumber(width, in[0]))
}

// resultBits returns how many bits an instruction takes from a vector, or 0.
func resultBits(name string, args []Argument) int {
	n := map[string]int{"PMOVMSKB": 16, "MOVMSKPS": 4, "MOVMSKPD": 2, "PEXTRB": 8, "PEXTRW": 16}[strings.TrimPrefix(name, "V")]
	if n != 0 && args[0].Class == YMM {
		return 2 * n
	}
	return n
}

// refine returns the definition of an instruction with an effect.
func refine(name string, args []Argument, e *effect) func(cpu) {
	last := len(args) - 1
	if last < 1 || args[last].Class != General {
		return e.apply
	}
	if width := suffixWidths[name[len(name)-1]]; len(name) == 3 && name[:2] == "BT" && args[0].Class == Constant {
		return func(c cpu) { // the carry is that of a shift which moves the bit out
			count := c.Integer(args[0].Value&(bitsIn(width)-1) + 1)
			c.spoil(machine.AllFlags)
			c.SetFlags(machine.Carry, machine.Flags{Source: fromShiftRight, Width: width, A: c.Register(args[1].Register), B: count})
		}
	}
	if n := resultBits(name, args); n != 0 {
		return func(c cpu) { c.SetRegister(args[last].Register, c.within(1<<n-1)) }
	}
	compute, width := refinements[name[:len(name)-1]], suffixWidths[name[len(name)-1]]
	if compute == nil || width < 4 {
		return e.apply
	}
	return func(c cpu) {
		var in [2]machine.Value
		for i, a := range args[:last] {
			if a.Class == Memory {
				in[i] = c.Load(c.address(machine.Word), width)
			} else {
				in[i] = c.Register(a.Register)
			}
		}
		if e.spoilsFlags {
			c.spoil(machine.AllFlags)
		}
		c.SetRegister(args[last].Register, compute(c, width, in[:]))
	}
}

var suffixWidths = map[byte]machine.Width{'B': 1, 'W': 2, 'L': 4, 'Q': 8}
