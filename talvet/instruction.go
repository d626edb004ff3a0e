package talvet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

var (
	sized       = regexp.MustCompile(`^(MOV|ADD|SUB|ADC|SBB|INC|DEC|NEG|I?MUL|IMUL3|I?DIV|AND|OR|XOR|NOT|S[HA][LR]|RO[LR]|CMP|TEST|LEA|XCHG)([BWLQ])$|^(PUSH|POP)Q$`)
	extending   = regexp.MustCompile(`^MOV([BWL])([WLQ])([SZ])X$`)
	conditional = regexp.MustCompile(`^(?:CMOV([WLQ])|SET)(..)$`)
	atomic      = regexp.MustCompile(`^(AD[CD]|AND|BT[CRS]|CMPXCHG(8|16)?|DEC|INC|NEG|NOT|X?OR|SBB|SUB|XADD|XCHG)[BWLQ]$`)
	shifting    = regexp.MustCompile(`^(S[HA][LR]|RO[LR])$`)

	vectorRegister = regexp.MustCompile(`^[XYZK]\d+$`)

	widths     = map[string]machine.Width{"B": 1, "W": 2, "L": 4, "Q": 8, "": 8}
	conditions = map[string]string{"OS": "o", "OC": "no", "CS": "b", "CC": "ae", "EQ": "e", "NE": "ne", "LS": "be", "HI": "a",
		"MI": "s", "PL": "ns", "PS": "p", "PC": "np", "LT": "l", "GE": "ge", "LE": "le", "GT": "g"}
	classes   = map[byte]x86.Class{'X': x86.XMM, 'Y': x86.YMM, 'Z': x86.ZMM, 'K': x86.Mask}
	lowBytes  = []string{"AL", "CL", "DL", "BL", "SPB", "BPB", "SIB", "DIB", "R8B", "R9B", "R10B", "R11B", "R12B", "R13B", "R14B", "R15B"}
	highBytes = []string{"AH", "CH", "DH", "BH"}
)

// general returns the register that an operand is, or is the low byte of.
func general(name string) (r machine.Register, ok bool) {
	i := max(slices.Index(listing.General, name), slices.Index(lowBytes, name))
	return machine.Register(i), i >= 0
}

// instruction translates one that does not transfer control.
func (t *translation) instruction() {
	var in machine.Instruction
	var access x86.Access
	if t.current.String() == "XCHGL AX, AX" { // Go encodes it as NOP, which keeps the upper half
		return
	}
	switch name := t.current.Mnemonic; name {
	case "PCALIGN", "LOCK", "NOPL", "NOPW", "ENDBR64":
		return
	case "CBW", "CWDE", "CDQE", "CWD", "CDQ", "CQO":
		in = t.intel(name)
	default:
		if text := t.inIntelSyntax(); text != "" {
			in = t.intel(text)
		} else {
			if in, access = t.fromTable(); t.downwards {
				in.Condition = 1
			}
		}
	}
	for _, o := range t.current.Operands {
		if o.Kind == listing.Memory || o.Kind == listing.Target {
			t.setAddress(&in, o)
		}
	}
	t.emit(in, site{Access: access})
	if t.usage(&in).written>>x86.RSP&1 != 0 && (t.current.Pushes() == 0 || t.current.String() == "POPQ SP") {
		t.assertUnwinding()
	}
}

// lockable reports whether LOCK may come before an instruction. Before another, it traps.
func lockable(in listing.Instruction) bool {
	inMemory := func(o listing.Operand) bool { return o.Kind == listing.Memory }
	return in.Prefix == "" && atomic.MatchString(in.Mnemonic) && slices.ContainsFunc(in.Operands, inMemory) &&
		(inMemory(in.Operands[len(in.Operands)-1]) || strings.HasPrefix(in.Mnemonic, "XCHG"))
}

// inIntelSyntax returns an instruction of the checker's own subset, with [rax]
// for any address, or "" for another.
func (t *translation) inIntelSyntax() string {
	name, operands := t.current.Mnemonic, slices.Clone(t.current.Operands)
	if slices.ContainsFunc(operands, func(o listing.Operand) bool { return vectorRegister.MatchString(o.Text) }) {
		return ""
	}
	var first, rest machine.Width // of the operands, in Intel's order
	if m := sized.FindStringSubmatch(name); m != nil {
		name, first, rest = strings.TrimSuffix(m[1]+m[3], "3"), widths[m[2]], widths[m[2]]
		if shifting.MatchString(name) {
			if rest = 1; len(operands) == 3 {
				return ""
			}
		}
	} else if name == "MOVLQZX" {
		name, first, rest = "mov", 4, 4
	} else if m := extending.FindStringSubmatch(name); m != nil {
		name, first, rest = "mov"+m[3]+"x", widths[m[2]], widths[m[1]]
	} else if m := conditional.FindStringSubmatch(name); m != nil && m[1] == "" {
		name, first = "set"+conditions[m[2]], 1
	} else if m != nil {
		name, first, rest = "cmov"+conditions[m[2]], widths[m[1]], widths[m[1]]
	} else {
		return ""
	}
	if name != "CMP" {
		slices.Reverse(operands)
	}
	texts := make([]string, len(operands))
	for i, o := range operands {
		width := rest
		if i == 0 {
			width = first
		}
		switch {
		case o.Kind != listing.Constant || name == "MOV" && width == word && operands[0].Kind == listing.Register:
		case shifting.MatchString(name):
			o.Value = int64(uint8(o.Value))
		default: // the assembler drops the bits that do not fit
			o.Value = min(width, 4).Signed(o.Value)
		}
		texts[i] = t.intelOperand(o, width)
	}
	return strings.TrimSpace(name + " " + strings.Join(texts, ", "))
}

func (t *translation) intelOperand(o listing.Operand, width machine.Width) string {
	switch r, ok := general(o.Text); {
	case o.Kind == listing.Constant:
		return fmt.Sprint(o.Value)
	case o.Kind == listing.Memory || o.Kind == listing.Target:
		return x86.SizeName(width) + " ptr [rax]"
	case ok && (o.Text != "SPB" || width == 1): // IMULQ AX, SPB is encoded as IMULQ AX
		return x86.RegisterName(r, width)
	case !slices.Contains(highBytes, o.Text) || width > 1: // NOTL BH is encoded as NOTL DI
		t.unknown()
	}
	if slices.ContainsFunc(t.current.Operands, func(o listing.Operand) bool { return strings.HasPrefix(o.Base, "R") || strings.HasPrefix(o.Index, "R") }) {
		t.unsupported(", which cannot be encoded as written")
	}
	return o.Text
}

func (t *translation) fromTable() (machine.Instruction, x86.Access) {
	args := make([]x86.Argument, len(t.current.Operands))
	for i, o := range t.current.Operands {
		switch r, ok := general(o.Text); {
		case ok && o.Text != "SPB": // for which the assembler may leave an operand out
			args[i] = x86.Argument{Class: x86.General, Register: r}
		case o.Kind == listing.Constant:
			args[i] = x86.Argument{Class: x86.Constant, Value: o.Value}
		case o.Kind == listing.Memory:
			args[i].Class = x86.Memory
		case !vectorRegister.MatchString(o.Text):
			t.unknown()
		case t.function.ABIInternal && o.Text[1:] == "15" && (i == len(args)-1 || t.current.Operands[i+1].Kind == listing.Constant): // as in CMPPD
			t.unsupported(", since ABIInternal keeps X15 zero")
		default:
			args[i].Class = classes[o.Text[0]]
		}
	}
	in, access, ok := t.extension.Instruction(t.current.Mnemonic, args)
	if !ok {
		t.unknown()
	} else if access.Masked && len(t.null) > 0 {
		t.unsupported(", whose mask may keep it from faulting on a nil pointer")
	}
	return in, access
}

func (t *translation) setAddress(in *machine.Instruction, o listing.Operand) {
	part := func(name string) machine.Register {
		r, ok := general(name)
		if name == "" {
			return machine.NoRegister
		} else if !ok {
			t.unknown()
		}
		return r
	}
	if o.Index == "SP" || o.Index != "" && o.Base == "SB" {
		t.unsupported(", which cannot be encoded as written")
	}
	if in.Index, in.Scale, in.Displacement = part(o.Index), uint8(o.Scale), int32(o.Value); o.Base == "SB" {
		in.Base = t.static(o.Symbol)
	} else {
		in.Base = part(o.Base)
	}
}
