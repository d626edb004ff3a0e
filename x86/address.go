package x86

import (
	"errors"
	"strconv"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
)

// integerOrMemory reads "sum", "[sum]" or "sum[sum]".
func (p *parser) integerOrMemory(width machine.Width) machine.Operand {
	var n int64
	if p.peek() != '[' {
		if n = p.sum(nil); p.peek() != '[' {
			p.in.Immediate = n
			return machine.Operand{Kind: machine.Immediate}
		}
	}
	start := p.at
	p.at++
	var o machine.Operand
	if n == 0 && p.acceptRIP() {
		o = p.labelOperand(labelRelative)
	} else {
		var addressWidth machine.Width
		n += p.sum(&addressWidth)
		if addressWidth == 0 {
			addressWidth = machine.Word
		}
		o = machine.Operand{Kind: machine.InMemory, Register: machine.Register(addressWidth), Width: width}
		if p.in.Displacement = int32(n); int64(p.in.Displacement) != n {
			p.fail(start, "the displacement does not fit in 32 signed bits")
		}
	}
	if !p.accept(']') {
		p.fail(p.at, "expected \"]\"")
	}
	return o
}

// acceptRIP reads "rip +" if it comes next.
func (p *parser) acceptRIP() bool {
	p.peek()
	start := p.at
	if rest := p.text[start:]; len(rest) > 1 && rest[1]|0x20 == 'i' && p.word().class == ripWord && p.accept('+') {
		return true
	}
	p.at = start
	return false
}

// sum reads a sum of products and returns its constant part, which wraps at 64
// bits as in GNU as. Registers are allowed in an address, which is where
// addressWidth is given, and go into the instruction.
func (p *parser) sum(addressWidth *machine.Width) (total int64) {
	for {
		p.peek()
		start := p.at
		factor, r, scaled := p.product()
		switch {
		case r.Kind == machine.NoOperand:
			total += factor
		case addressWidth == nil:
			p.fail(start, "a register can be part of a sum only inside [ ]")
		case r.Width < 4 || *addressWidth != 0 && r.Width != *addressWidth:
			p.fail(start, "an address takes registers of 64 bits, or of 32 bits throughout")
		default:
			*addressWidth = r.Width
			p.addRegister(start, r.Register, factor, scaled)
		}
		if next := p.peek(); next != '+' && next != '-' {
			return total
		}
	}
}

// product reads signed integers, and at most one register, joined by "*".
func (p *parser) product() (factor int64, r machine.Operand, scaled bool) {
	factor = 1
	for {
		for next := p.peek(); next == '+' || next == '-'; next = p.peek() {
			if p.at++; next == '-' {
				factor = -factor
			}
		}
		if start := p.at; !p.atWord() {
			factor *= p.integer()
		} else if m := p.word(); m.class != registerWord {
			p.fail(start, "expected a register or an integer, not %.40q", p.text[start:p.at])
			p.suggestRegisters(start, p.text[start:p.at])
		} else if r.Kind != machine.NoOperand {
			p.fail(start, "registers cannot be multiplied together")
		} else {
			r = m.operand
		}
		if !p.accept('*') {
			return factor, r, scaled
		}
		scaled = true
	}
}

// addRegister makes r the base or the index of the address.
func (p *parser) addRegister(offset int, r machine.Register, scale int64, scaled bool) {
	in := &p.in
	switch {
	case scale < 0:
		p.fail(offset, "a register cannot be subtracted in an address")
	case scale != 1 && scale != 2 && scale != 4 && scale != 8:
		p.fail(offset, "the scale must be 1, 2, 4 or 8")
	case !scaled && in.Base == machine.NoRegister:
		in.Base = r
	case in.Index != machine.NoRegister:
		p.fail(offset, "an address has at most one base and one index, and an instruction at most one address")
	case r != RSP:
		in.Index, in.Scale = r, uint8(scale)
	case !scaled && in.Base != RSP:
		in.Base, in.Index, in.Scale = RSP, in.Base, 1
	default:
		p.fail(offset, "rsp cannot be an index")
	}
}

// integer reads a character such as 'a', or a number: decimal, or hexadecimal,
// binary or octal after 0x, 0b or 0.
func (p *parser) integer() int64 {
	start, rest := p.at, p.text[p.at:]
	if len(rest) >= 3 && rest[0] == '\'' && rest[2] == '\'' && ' ' <= rest[1] && rest[1] <= '~' && rest[1] != '\\' {
		p.at += 3
		return int64(rest[1])
	}
	_, p.at = scanWord(p.text, start)
	digits := p.text[start:p.at]
	n, err := strconv.ParseUint(digits, 0, 64)
	switch {
	case digits == "":
		p.fail(start, "expected an operand")
	case err != nil && errors.Is(err, strconv.ErrRange):
		p.fail(start, "the integer does not fit in 64 bits")
	case err != nil || len(digits) > 2 && strings.ContainsAny(digits, "_oO"): // Go's spellings, which as lacks
		p.fail(start, "%.40q is not a number", digits)
	}
	return int64(n)
}
