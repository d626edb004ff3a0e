package listing

import (
	"regexp"
	"strconv"
	"strings"
)

// An Operand is one of an instruction's arguments.
type Operand struct {
	Kind Kind
	Text string // which for a Register is its name
	// Value is a Constant, a displacement, or the PC of a Target.
	Value int64
	// Base is a register or SB, which stands for Symbol. FP has become SP.
	Base, Index string
	Scale       int64
	Symbol      Symbol
}

// A Kind is an operand's form.
type Kind uint8

const (
	Other Kind = iota
	Register
	Constant
	Memory
	Target // of a jump; for other instructions, an absolute address
)

var (
	registerName = regexp.MustCompile(`^[A-Z][A-Z0-9]+$`)
	unnamed      = regexp.MustCompile(`^(-?\d+)?(?:\((\w+)\))?(?:\((\w+)\*(\d)\))?$`)
	named        = regexp.MustCompile(`^([^(<]+?)(<>)?([-+]\d+)?\((SB|FP|SP)\)(?:\((\w+)\*(\d)\))?$`)
)

func parseOperand(text, file string) Operand {
	o := Operand{Text: text}
	if n, err := strconv.ParseInt(strings.TrimPrefix(text, "$"), 10, 64); err == nil {
		if o.Kind, o.Value = Target, n; text[0] == '$' {
			o.Kind = Constant
		}
		return o
	}
	if registerName.MatchString(text) {
		o.Kind = Register
		return o
	}
	m := unnamed.FindStringSubmatch(text)
	if m == nil && (text[0] != '$' || strings.HasPrefix(text, "$f32.") || strings.HasPrefix(text, "$f64.")) {
		if m = named.FindStringSubmatch(text); m != nil {
			o.Symbol, m = newSymbol(m[1], m[2] != "", file), m[2:]
		}
	}
	if m == nil {
		return o
	}
	o.Kind, o.Value, o.Base, o.Index, o.Scale = Memory, number(m[1]), m[2], m[3], number(m[4])
	if o.Base == "FP" {
		o.Base = "SP"
	}
	return o
}
