package x86

import (
	"strconv"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
)

// format writes an instruction so that both parse and GNU as read it back.
func format(in *machine.Instruction, label string) string {
	n := 0
	for n < len(in.Operands) && in.Operands[n].Kind != machine.NoOperand {
		n++
	}
	text, separator := mnemonic(in), " "
	for i, s := range definitions[in.Opcode].shape[n] {
		text += separator + formatOperand(in, in.Operands[i], s.kinds, label)
		separator = ", "
	}
	return text
}

func mnemonic(in *machine.Instruction) string {
	name, conditional := strings.CutSuffix(definitions[in.Opcode].name, "cc")
	if conditional {
		return name + conditionNames[in.Condition][0]
	}
	return name
}

func formatOperand(in *machine.Instruction, o machine.Operand, role kinds, label string) string {
	switch {
	case o.Kind == machine.InRegister:
		return registerNames[o.Width][o.Register]
	case o.Kind == machine.InHighByte:
		return highByteNames[o.Register]
	case o.Kind == machine.Immediate:
		return strconv.FormatInt(in.Immediate, 10)
	case o.Kind == machine.InMemory && role&isAddress != 0:
		return formatAddress(in, addressWidth(o))
	case o.Kind == machine.InMemory:
		return widthNames[o.Width] + " ptr " + formatAddress(in, addressWidth(o))
	case role&isAddress != 0:
		return "[rip+" + label + "]"
	case role&isTarget != 0:
		return label
	}
	return "offset " + label
}

func formatAddress(in *machine.Instruction, width machine.Width) string {
	var terms string
	if in.Base != machine.NoRegister {
		terms = registerNames[width][in.Base]
	}
	if in.Index != machine.NoRegister {
		terms += "+" + registerNames[width][in.Index]
		if in.Scale != 1 || in.Base == machine.NoRegister {
			terms += "*" + strconv.Itoa(int(in.Scale))
		}
	}
	switch {
	case in.Displacement < 0:
		terms += strconv.Itoa(int(in.Displacement))
	case in.Displacement > 0 || terms == "":
		terms += "+" + strconv.Itoa(int(in.Displacement))
	}
	return "[" + strings.TrimPrefix(terms, "+") + "]"
}

// FormatMovable is like Set.Format, for code that may be loaded at any address.
// An instruction that would hold the label's address reads it from the cell at
// pointer instead, and says so.
func FormatMovable(in *machine.Instruction, label, pointer string) (text string, readsPointer bool) {
	text = format(in, label)
	start, absolute := strings.CutSuffix(text, " offset "+label)
	if !absolute {
		return text, false
	}
	return strings.Replace(start, "movabs", "mov", 1) + " qword ptr [rip+" + pointer + "]", true
}
