package x86

import (
	"errors"

	"github.com/talcheck/tal/semantics/machine"
)

// A Mnemonic names an instruction, for package build.
type Mnemonic string

// The mnemonics. Those with a condition come from [Condition].
const (
	Mov    Mnemonic = "mov"
	Movabs Mnemonic = "movabs"
	Movzx  Mnemonic = "movzx"
	Movsx  Mnemonic = "movsx"
	Movsxd Mnemonic = "movsxd"
	Cbw    Mnemonic = "cbw"
	Cwde   Mnemonic = "cwde"
	Cdqe   Mnemonic = "cdqe"
	Cwd    Mnemonic = "cwd"
	Cdq    Mnemonic = "cdq"
	Cqo    Mnemonic = "cqo"
	Lea    Mnemonic = "lea"
	Xchg   Mnemonic = "xchg"
	Push   Mnemonic = "push"
	Pop    Mnemonic = "pop"
	Leave  Mnemonic = "leave"
	Add    Mnemonic = "add"
	Sub    Mnemonic = "sub"
	Adc    Mnemonic = "adc"
	Sbb    Mnemonic = "sbb"
	Inc    Mnemonic = "inc"
	Dec    Mnemonic = "dec"
	Neg    Mnemonic = "neg"
	Imul   Mnemonic = "imul"
	Mul    Mnemonic = "mul"
	Div    Mnemonic = "div"
	Idiv   Mnemonic = "idiv"
	And    Mnemonic = "and"
	Or     Mnemonic = "or"
	Xor    Mnemonic = "xor"
	Not    Mnemonic = "not"
	Shl    Mnemonic = "shl"
	Shr    Mnemonic = "shr"
	Sar    Mnemonic = "sar"
	Rol    Mnemonic = "rol"
	Ror    Mnemonic = "ror"
	Cmp    Mnemonic = "cmp"
	Test   Mnemonic = "test"
	Jmp    Mnemonic = "jmp"
	Call   Mnemonic = "call"
	Ret    Mnemonic = "ret"
	Nop    Mnemonic = "nop"
	Ud2    Mnemonic = "ud2"
)

// A Condition is a test of the flags, numbered as the processor numbers them.
type Condition uint8

// The conditions. Below and above are unsigned; less and greater are signed.
const (
	IfOverflow Condition = iota
	IfNoOverflow
	IfBelow
	IfAboveOrEqual
	IfEqual
	IfNotEqual
	IfBelowOrEqual
	IfAbove
	IfSign
	IfNoSign
	IfParity
	IfNoParity
	IfLess
	IfGreaterOrEqual
	IfLessOrEqual
	IfGreater
)

// Not returns the opposite condition.
func (c Condition) Not() Condition { return c ^ 1 }

// Jump returns jcc.
func (c Condition) Jump() Mnemonic { return c.after("j") }

// Set returns setcc.
func (c Condition) Set() Mnemonic { return c.after("set") }

// Move returns cmovcc.
func (c Condition) Move() Mnemonic { return c.after("cmov") }

func (c Condition) after(stem string) Mnemonic {
	if int(c) >= len(conditionNames) {
		return Mnemonic(stem + "?")
	}
	return Mnemonic(stem + conditionNames[c][0])
}

// An Operand is a register, an integer, a label or memory.
type Operand struct {
	form        machine.Operand
	n           int64 // the integer, or the displacement
	base, index machine.Register
	scale       int64
	target      *machine.Symbol
}

// Reg returns a whole register.
func Reg(r machine.Register) Operand { return Operand{form: register(r, machine.Word)} }

// Imm returns an integer.
func Imm(n int64) Operand { return Operand{form: machine.Operand{Kind: machine.Immediate}, n: n} }

// To returns a label: the target of a jump, or else its address.
func To(target *machine.Symbol) Operand {
	return Operand{form: machine.Operand{Kind: machine.Label, Width: machine.Word}, target: target}
}

// Mem returns the eight bytes at base+displacement. The base may be machine.NoRegister.
func Mem(base machine.Register, displacement int64) Operand {
	return Indexed(base, machine.NoRegister, 1, displacement)
}

// Indexed returns the eight bytes at base+index*scale+displacement.
func Indexed(base, index machine.Register, scale, displacement int64) Operand {
	form := machine.Operand{Kind: machine.InMemory, Register: machine.Register(machine.Word), Width: machine.Word}
	return Operand{form: form, n: displacement, base: base, index: index, scale: scale}
}

// Low returns the first 1, 2, 4 or 8 bytes of a register or of memory.
func (o Operand) Low(width machine.Width) Operand {
	o.form.Width = width
	return o
}

// Of returns the instruction with these operands. It is held to the same forms as text is.
func (m Mnemonic) Of(operands ...Operand) machine.Draft {
	k, end := scanWord(string(m), 0)
	meaning := reserved.lookup(k)
	d := machine.Draft{Set: Set}
	p := parser{label: "the label", in: machine.Instruction{
		Opcode: meaning.opcode, Condition: meaning.condition, Base: machine.NoRegister, Index: machine.NoRegister,
	}}
	switch {
	case meaning.class != mnemonicWord || end < len(m):
		p.fail(0, "unknown instruction %q", m)
	case len(operands) > len(p.in.Operands):
		p.fail(0, "%s has too many operands", m)
	default:
		for i, o := range operands {
			if p.in.Operands[i] = p.given(o); o.target != nil {
				d.Target = o.target
			}
		}
	}
	if p.err == nil {
		if definitions[meaning.opcode].shape == &addressing {
			p.labelSyntax = labelRelative
		}
		p.fit(len(operands))
	}
	if d.Instruction = p.in; p.err != nil {
		d.Err = errors.New(p.err.Message)
	}
	return d
}

// given does for a constructed operand what operand does for a written one.
func (p *parser) given(o Operand) machine.Operand {
	valid := func(r machine.Register) bool { return r <= R15 || r == machine.NoRegister }
	switch form := o.form; {
	case form.Kind == machine.Immediate:
		p.in.Immediate, o.form.Width = o.n, 0
	case form.Width == 0 || form.Width > machine.Word || form.Width&(form.Width-1) != 0:
		p.fail(0, "an operand is 1, 2, 4 or 8 bytes wide")
	case form.Kind == machine.Label:
		o.form.Width = machine.Word
	case form.Register > R15 || !valid(o.base) || !valid(o.index):
		p.fail(0, "there is no such register")
	case form.Kind == machine.InMemory:
		if o.base != machine.NoRegister {
			p.addRegister(0, o.base, 1, false)
		}
		if o.index != machine.NoRegister {
			p.addRegister(0, o.index, o.scale, true)
		}
		if p.in.Displacement = int32(o.n); int64(p.in.Displacement) != o.n {
			p.fail(0, "the displacement does not fit in 32 signed bits")
		}
	}
	return o.form
}
