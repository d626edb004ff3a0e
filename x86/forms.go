package x86

import (
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
)

// Forms returns sample instructions that cover every opcode, condition, width,
// kind of operand and addressing mode. The only label that they mention is L.
// Addresses are made of rbx or rsp as the base and rsi as the index, but for a
// few that are there to be awkward.
func Forms() []string {
	var forms []string
	seen := map[machine.Instruction]bool{}
	offer := func(text string) {
		var in machine.Instruction
		if _, err := parse(text, &in); err == nil && !seen[in] {
			seen[in], forms = true, append(forms, text)
		}
	}
	for name, m := range mnemonics() {
		if in := (machine.Instruction{Opcode: m.opcode, Condition: m.condition}); name != mnemonic(&in) {
			continue
		}
		for _, slots := range definitions[m.opcode].shape {
			for width := machine.Width(1); slots != nil && width <= machine.Word; width *= 2 {
				for _, operands := range sampleOperands(slots, width) {
					offer(strings.TrimSpace(name + " " + strings.Join(operands, ", ")))
				}
			}
		}
	}
	for _, address := range sampleAddresses {
		for _, use := range []string{"lea rax, @", "lea eax, @", "lea ax, @", "mov rax, @", "mov @, cx", "add dword ptr @, 1"} {
			offer(strings.Replace(use, "@", address, 1))
		}
	}
	for _, text := range awkwardForms {
		offer(text)
	}
	return forms
}

var sampleAddresses = []string{
	"[rbx]", "[rbx-8]", "[rbx+rsi]", "[rsi+rbx]", "[rbx+rsi*2]", "[rbx+rsi*4+3]", "[rbx+rsi*8-16]",
	"[rbx*1+8]", "[rsi*8]", "[rsp]", "[rsp+rsi+8]", "[16]", "[ebx]", "[ebx+esi*2-1]",
}

// awkwardForms use one register in two ways, so that the order of steps matters.
var awkwardForms = []string{
	"push rsp", "pop rsp", "push sp", "pop sp", "push qword ptr [rsp]", "push qword ptr [rsp+8]",
	"pop qword ptr [rsp]", "pop qword ptr [rsp+8]", "call qword ptr [rsp]", "jmp qword ptr [rsp]",
	"add rsp, 8", "sub rsp, 8", "and rsp, -16", "lea rsp, [rsp+8]", "mov rsp, rbx", "xchg rsp, rbx",
	"xchg rbx, [rbx]", "xchg [rbx], rbx", "xchg rsp, [rsp]", "mov rbx, [rbx]", "add [rbx], rbx",
	"mul rdx", "imul edx", "div rdx", "idiv dx", "shl rcx, cl", "ror ch, cl",
}

// sampleOperands returns every choice of one sample for each slot. Not all of
// them can be encoded.
func sampleOperands(slots []slot, first machine.Width) [][]string {
	choices := [][]string{nil}
	for i, s := range slots {
		widths := s.widths
		if i == 0 || widths == asFirst {
			widths = first
		}
		var longer [][]string
		for width := machine.Width(1); width <= machine.Word; width *= 2 {
			if widths&width == 0 {
				continue
			}
			for _, sample := range s.samples(width) {
				for _, choice := range choices {
					longer = append(longer, append(slices.Clip(choice), sample))
				}
			}
		}
		choices = longer
	}
	return choices
}

func (s slot) samples(width machine.Width) []string {
	var samples []string
	if s.kinds&reg != 0 {
		samples = append(samples, registerNames[width][RAX], registerNames[width][RCX])
		if width == 1 {
			samples = append(samples, "ah")
		}
	}
	if s.kinds&mem != 0 {
		samples = append(samples, widthNames[width]+" ptr [rbx+8]")
	}
	if s.kinds&imm != 0 {
		low, high := s.limits(width, machine.InRegister)
		integers := []int64{0, 1, -1, low, high}
		if s.kinds&onlyCL != 0 {
			integers = []int64{0, 1, 2, 8, 9, 16, 31, 32, 33, 64, high}
		} else if s.kinds&unsigned != 0 {
			integers = []int64{0, 8}
		}
		for _, n := range integers {
			samples = append(samples, strconv.FormatInt(n, 10))
		}
	}
	switch {
	case s.kinds&lab == 0:
	case s.kinds&isAddress != 0:
		samples = append(samples, "[rip+L]")
	case s.kinds&isTarget != 0:
		samples = append(samples, "L")
	default:
		samples = append(samples, "offset L")
	}
	return samples
}
