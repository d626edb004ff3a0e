package minikam

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// An operandForm says what may follow a mnemonic.
type operandForm uint8

const (
	none operandForm = iota
	constant
	count
	label
	target
)

var operandForms = [...]struct {
	description string
	kinds       []machine.OperandKind
	samples     []string
}{
	none:     {"no operand", []machine.OperandKind{machine.NoOperand}, []string{""}},
	constant: {"an integer, nil or a label", []machine.OperandKind{machine.Immediate, machine.Label}, []string{"0", "1", "-1", "L"}},
	count:    {"an integer that is not negative", []machine.OperandKind{machine.Immediate}, []string{"0", "1", "2"}},
	label:    {"a label", []machine.OperandKind{machine.Label}, []string{"L"}},
	target:   {"a label or acc1", []machine.OperandKind{machine.Label, machine.InRegister}, []string{"L", "acc1"}},
}

// Forms returns sample instructions that cover every opcode and operand form.
// The only label that they mention is L.
func Forms() []string {
	var forms []string
	for _, def := range definitions[1:] {
		for _, sample := range operandForms[def.operand].samples {
			forms = append(forms, strings.TrimSpace(def.name+" "+sample))
		}
	}
	return forms
}

func parse(text string, in *machine.Instruction) (string, *machine.SyntaxError) {
	*in = machine.Instruction{Pos: in.Pos, Base: machine.NoRegister, Index: machine.NoRegister}
	rest := strings.TrimLeftFunc(text, isNamePart)
	mnemonic := text[:len(text)-len(rest)]
	if in.Opcode = opcodeOf(mnemonic); in.Opcode == machine.OpHint {
		return "", unknownMnemonic(mnemonic)
	}
	def := &definitions[in.Opcode]

	operand := strings.TrimSpace(rest)
	if strings.HasPrefix(operand, "(") && strings.HasSuffix(operand, ")") {
		operand = strings.TrimSpace(operand[1 : len(operand)-1])
	}
	fail := func(format string, args ...any) (string, *machine.SyntaxError) {
		offset := len(mnemonic) + strings.Index(rest, operand)
		return "", &machine.SyntaxError{Offset: offset, Message: fmt.Sprintf(format, args...)}
	}
	kind, n, err := parseOperand(operand)
	form := &operandForms[def.operand]
	switch {
	case errors.Is(err, strconv.ErrRange):
		return fail("the integer does not fit in 64 bits")
	case err != nil || !slices.Contains(form.kinds, kind) || def.operand == count && n < 0:
		return fail("%s takes %s", def.name, form.description)
	}
	in.Immediate, in.Operands[0] = n, machine.Operand{Kind: kind, Register: Acc1, Width: word}
	if kind == machine.Label {
		return operand, nil
	}
	return "", nil
}

// opcodeOf returns OpHint for a word that is no mnemonic.
func opcodeOf(mnemonic string) machine.Opcode {
	for i := range definitions {
		if name := definitions[i].name; len(name) == len(mnemonic) && strings.EqualFold(name, mnemonic) {
			return machine.Opcode(i)
		}
	}
	return machine.OpHint
}

func unknownMnemonic(mnemonic string) *machine.SyntaxError {
	if mnemonic == "" {
		return &machine.SyntaxError{Message: "expected an instruction"}
	}
	err := &machine.SyntaxError{Message: fmt.Sprintf("unknown instruction %.40q", mnemonic), UnknownMnemonic: true, Word: mnemonic}
	for _, def := range definitions[1:] {
		err.Candidates = append(err.Candidates, def.name)
	}
	return err
}

func parseOperand(text string) (machine.OperandKind, int64, error) {
	switch {
	case text == "":
		return machine.NoOperand, 0, nil
	case strings.ContainsRune("+-0123456789", rune(text[0])):
		n, err := parseInteger(text)
		return machine.Immediate, n, err
	case text == "nil":
		return machine.Immediate, 0, nil
	case strings.EqualFold(text, "acc1"):
		return machine.InRegister, 0, nil
	case strings.EqualFold(text, "acc2") || strings.EqualFold(text, "sp") || strings.TrimLeftFunc(text, isNamePart) != "":
		return machine.NoOperand, 0, strconv.ErrSyntax
	}
	return machine.Label, 0, nil
}

// parseInteger reads a signed decimal or hexadecimal number. A hexadecimal one
// without a sign is a bit pattern, so it may use all 64 bits.
func parseInteger(text string) (int64, error) {
	if !strings.ContainsAny(text, "xX") {
		return strconv.ParseInt(text, 10, 64)
	}
	if text[0] != '0' {
		return strconv.ParseInt(text, 0, 64)
	}
	bits, err := strconv.ParseUint(text, 0, 64)
	return int64(bits), err
}

func isNamePart(r rune) bool { return r == '.' || r == '$' || r != ' ' && formulae.ContinuesName(r) }

func format(in *machine.Instruction, label string) string {
	name := definitions[in.Opcode].name
	switch in.Operands[0].Kind {
	case machine.Immediate:
		return name + " " + strconv.FormatInt(in.Immediate, 10)
	case machine.Label:
		return name + " " + label
	case machine.InRegister:
		return name + " acc1"
	}
	return name
}
