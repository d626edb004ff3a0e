package x86

import "github.com/talcheck/tal/semantics/machine"

// conditionNames is indexed by the processor's condition code, in which each
// odd code negates the one before it. The first name is the usual one.
var conditionNames = [16][]string{
	{"o"}, {"no"},
	{"b", "c", "nae"}, {"ae", "nc", "nb"},
	{"e", "z"}, {"ne", "nz"},
	{"be", "na"}, {"a", "nbe"},
	{"s"}, {"ns"},
	{"p", "pe"}, {"np", "po"},
	{"l", "nge"}, {"ge", "nl"},
	{"le", "ng"}, {"g", "nle"},
}

// conditions gives the meaning of each even condition code.
var conditions = [8]func(cpu) comparison{
	cpu.overflow, cpu.carry, cpu.zero, cpu.belowOrEqual, cpu.sign, cpu.parity, cpu.less, cpu.lessOrEqual,
}

// condition returns 1 if the instruction's condition holds, and 0 if not.
func (c cpu) condition() machine.Value {
	holds := conditions[c.in.Condition/2](c)
	if c.in.Condition%2 == 1 {
		holds = holds.not()
	}
	return c.evaluate(holds)
}

func (c cpu) belowOrEqual() comparison {
	if direct, ok := c.compared(machine.BelowEqual, machine.Carry); ok {
		return direct
	}
	return c.either(c.carry(), c.zero())
}

func (c cpu) less() comparison {
	if direct, ok := c.compared(machine.Less, machine.Overflow); ok {
		return direct
	}
	return c.differ(c.sign(), c.overflow())
}

func (c cpu) lessOrEqual() comparison {
	if direct, ok := c.compared(machine.LessEqual, machine.Overflow); ok {
		return direct
	}
	return c.either(c.less(), c.zero())
}

// compared returns a condition on the status and one other group of flags as a
// comparison of two values, if one instruction that compares them wrote both.
// Equal sources mean the same instruction, because each of the sources here
// always writes the same groups.
func (c cpu) compared(op machine.Op, other machine.FlagGroup) (direct comparison, ok bool) {
	f := c.Flags(machine.Status)
	if f.Source != c.Flags(other).Source {
		return comparison{}, false
	}
	switch f.Source {
	case fromCompare, fromSubtract, fromDecrement:
		return comparison{op, f.Width, f.A, f.B}, true
	case fromLogic:
		if op == machine.BelowEqual {
			op = machine.Equal
		}
		return comparison{op, f.Width, f.Result, c.Integer(0)}, true
	}
	return comparison{}, false
}

// A comparison is a condition that is yet to be computed, so that its negation
// is one primitive too.
type comparison struct {
	op    machine.Op
	width machine.Width
	a, b  machine.Value
}

var opposites = [...]machine.Op{
	machine.Equal: machine.NotEqual, machine.NotEqual: machine.Equal,
	machine.Less: machine.LessEqual, machine.LessEqual: machine.Less,
	machine.Below: machine.BelowEqual, machine.BelowEqual: machine.Below,
}

func (p comparison) not() comparison { return comparison{opposites[p.op], p.width, p.b, p.a} }

func (c cpu) evaluate(p comparison) machine.Value { return c.Compute(p.op, p.width, p.a, p.b) }

func (c cpu) nonzero(v machine.Value) comparison {
	return comparison{machine.NotEqual, 1, v, c.Integer(0)}
}

func (c cpu) never() comparison     { return c.nonzero(c.Integer(0)) }
func (c cpu) undefined() comparison { return c.nonzero(c.Junk()) }

func (c cpu) negative(width machine.Width, v machine.Value) comparison {
	return comparison{machine.Less, width, v, c.Integer(0)}
}

func (c cpu) odd(v machine.Value) comparison {
	return c.nonzero(c.Compute(machine.And, 1, v, c.Integer(1)))
}

func (c cpu) either(p, q comparison) comparison {
	return c.nonzero(c.Compute(machine.Or, 1, c.evaluate(p), c.evaluate(q)))
}

func (c cpu) differ(p, q comparison) comparison {
	return comparison{machine.NotEqual, 1, c.evaluate(p), c.evaluate(q)}
}
