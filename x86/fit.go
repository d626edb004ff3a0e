package x86

import (
	"strconv"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
)

// fit checks the operands that have been read against the instruction's shape,
// and fills in the widths that were left unsaid.
func (p *parser) fit(n int) {
	shape, operands := definitions[p.in.Opcode].shape, p.in.Operands[:n]
	slots := shape[n]
	if slots == nil {
		p.fail(0, "%s takes %s", mnemonic(&p.in), shape.describeCount())
		return
	}
	for i := range operands {
		p.fitKind(i, slots[i].kinds)
	}
	if n > 1 && operands[0].Kind == machine.InMemory {
		if operands[1].Kind == machine.InMemory || operands[1].Kind == machine.Label {
			p.fail(p.starts[1], "with one operand in memory, the other must be a register or an integer")
		}
		if operands[0].Width == 0 && slots[1].widths == asFirst {
			operands[0].Width = operands[1].Width
		}
	}
	for i := range operands {
		p.fitWidth(i, slots[i])
	}
	if p.highByte {
		p.fitHighByte()
	}
}

func (p *parser) fitKind(i int, allowed kinds) {
	o := p.in.Operands[i]
	switch {
	case allowed&(1<<o.Kind) == 0, allowed&onlyCL != 0 && o.Kind != machine.Immediate && o != register(RCX, 1):
		p.fail(p.starts[i], "operand %d of %s must be %s", i+1, mnemonic(&p.in), allowed.describe())
		if o.Kind == machine.Label && allowed&reg != 0 {
			p.suggestRegisters(p.starts[i], p.label)
		}
	case o.Kind != machine.Label:
	case p.labelSyntax == labelRelative && allowed&isAddress == 0:
		p.fail(p.starts[i], "only lea takes [rip+%.40s]; put the address in a register first", p.label)
	case p.labelSyntax != labelRelative && allowed&isAddress != 0:
		p.fail(p.starts[i], "write the address of a label as [rip+%.40s]", p.label)
	case p.labelSyntax == labelOffset && allowed&isTarget != 0:
		p.fail(p.starts[i], "write the target without \"offset\"")
	}
}

func (p *parser) fitWidth(i int, s slot) {
	o, first := &p.in.Operands[i], p.in.Operands[0].Width
	allowed := s.widths
	if allowed == asFirst {
		allowed = first
	}
	switch {
	case o.Kind == machine.Label:
	case o.Width == 0 && allowed == stackSize:
		o.Width = machine.Word
	case o.Width == 0 && allowed&(allowed-1) == 0, s.kinds&isAddress != 0:
		o.Width = allowed
	}
	switch {
	case o.Width == 0:
		p.fail(p.starts[i], "the operand's width is ambiguous: write %s before it", describeWidths(allowed, " ptr"))
	case o.Width&allowed == 0 && o.Kind == machine.Label:
		p.fail(p.starts[i], "%.40s is read as a label, which needs a 64-bit register", p.label)
		p.suggestRegisters(p.starts[i], p.label)
	case o.Width&allowed == 0 && s.widths == asFirst:
		p.fail(p.starts[i], "the operands' widths differ: %s and %s", widthNames[first], widthNames[o.Width])
	case o.Width&allowed == 0:
		p.fail(p.starts[i], "operand %d of %s must be a %s", i+1, mnemonic(&p.in), describeWidths(allowed, ""))
	case s.kinds&narrower != 0 && o.Width >= first:
		p.fail(p.starts[i], "the source of %s must be narrower than its destination", mnemonic(&p.in))
	case o.Kind == machine.Immediate:
		if low, high := s.limits(o.Width, p.in.Operands[0].Kind); p.in.Immediate < low || p.in.Immediate > high {
			p.fail(p.starts[i], "the integer does not fit: here it must be from %d to %d", low, high)
		}
	}
}

// fitHighByte rejects what needs a REX prefix, under which ah to bh have no encoding.
func (p *parser) fitHighByte() {
	extended := func(r machine.Register) bool { return r >= R8 && r != machine.NoRegister }
	for i, o := range p.in.Operands {
		if o.Kind == machine.InMemory && (extended(p.in.Base) || extended(p.in.Index)) ||
			o.Kind == machine.InRegister && (extended(o.Register) || o.Width == 8 || o.Width == 1 && o.Register >= RSP) {
			p.fail(p.starts[i], "ah, bh, ch and dh cannot be used with this operand, which needs a REX prefix")
		}
	}
}

func (s *shape) describeCount() string {
	var counts []string
	for n, slots := range s {
		if slots != nil {
			counts = append(counts, strconv.Itoa(n))
		}
	}
	switch list := oneOf(counts); list {
	case "0":
		return "no operands"
	case "1":
		return "1 operand"
	default:
		return list + " operands"
	}
}

func (k kinds) describe() string {
	if k&onlyCL != 0 {
		return "cl or an integer"
	}
	var names []string
	for i, kind := range [...]kinds{reg, mem, imm, lab} {
		if k&kind != 0 {
			names = append(names, [...]string{"a register", "in memory", "an integer", "a label"}[i])
		}
	}
	return oneOf(names)
}

func describeWidths(widths machine.Width, suffix string) string {
	var names []string
	for width := machine.Width(1); width <= machine.Word; width *= 2 {
		if widths&width != 0 {
			names = append(names, widthNames[width]+suffix)
		}
	}
	return oneOf(names)
}

// oneOf returns "a, b or c".
func oneOf(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
