package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Mutate returns a program with one small change, to the order of its lines, an
// instruction, an operand or an annotation. The result need not be readable.
func Mutate(program string, seed uint64) string {
	d, lines := newDice(seed), split(program)
	for range 100 {
		i, j := d.IntN(len(lines)), d.IntN(len(lines))
		if d.oneIn(4) { // annotations are few, and would seldom be hit
			i += max(0, slices.IndexFunc(lines[i:], hasFormula))
		}
		mutant, annotated := slices.Clone(lines), hasFormula(lines[i])
		switch kind := d.IntN(10); {
		case annotated && kind < 9, isInstruction(lines[i]) && kind < 6:
			mutant[i] = d.replaceToken(lines[i])
		case annotated:
			mutant[i] = pick(d, append(withoutAPart(lines[i]), lines[i])...)
		case !isInstruction(lines[i]) || !isInstruction(lines[j]):
		case kind == 6:
			mutant = slices.Delete(mutant, i, i+1)
		case kind == 7:
			mutant = slices.Insert(mutant, pick(d, i, j), lines[i])
		case kind == 8:
			mutant[i] = lines[j]
		case i > 0:
			mutant[i], mutant[i-1] = lines[i-1], lines[i]
		}
		if !slices.Equal(mutant, lines) {
			return mutant.String()
		}
	}
	return program
}

func split(program string) listing { return strings.Split(strings.TrimSuffix(program, "\n"), "\n") }

// isInstruction reports whether a line is indented, and is no clause of a proc.
func isInstruction(line string) bool {
	return strings.IndexAny(line, " \t") == 0 && !hasFormula(line)
}

func hasFormula(line string) bool { return strings.Contains(line, "{") }

var (
	token    = regexp.MustCompile(`::| \* |\w+`)
	numbered = regexp.MustCompile(`^([a-z]*)(\d+)$`)
)

// families are tokens that can stand in each other's place.
var families = [][]string{
	{" * ", "::", " & ", " | "},
	{"int", "_", "bool", "char"}, {"u8", "i8", "u16", "i16", "u32", "i32", "int"}, {"live", "dead"},
	{"top", "emp", "t", "h", "f"}, {"l", "p"}, {"forall", "exists"},
	{"saved_rbx", "saved_rbp", "saved_r12", "saved_r13", "saved_r14", "saved_r15", "return", "_"},
	{"acc1", "acc2"}, {"immed1", "immed2"}, {"push", "pop"}, {"bz", "jmp", "call"},
	{"swap", "push", "pop", "lt", "eq", "letRgnInf", "endRgnInf", "ret", "halt"},
	{"select", "store", "selectStack", "storeStack", "stackAddr", "alloc"},
	{"mov", "add", "sub", "adc", "sbb", "and", "or", "xor", "cmp", "test", "xchg"},
	{"inc", "dec", "neg", "not", "mul", "div", "idiv"}, {"shl", "shr", "sar", "rol", "ror"},
	{"movzx", "movsx"}, {"cwd", "cdq", "cqo"}, {"byte", "word", "dword", "qword"},
	{"jmp", "je", "jne", "jnz", "jl", "jle", "jg", "jge", "jb", "jbe", "ja", "jae", "js", "jo"},
	{"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r12", "r13", "r14", "r15"},
	{"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r14d"},
	{"ax", "cx", "dx", "bx", "bp", "si", "di", "r8w", "r14w"},
	{"al", "cl", "dl", "bl", "ah", "ch", "dh", "sil", "dil", "bpl", "r8b", "r14b"},
}

// replaceToken changes a token to a relative, or a number to one nearby.
func (d dice) replaceToken(line string) string {
	start := strings.Index(line, "{") + 1 // declarations stay
	spans := token.FindAllStringIndex(line[start:], -1)
	if spans == nil {
		return line
	}
	span := pick(d, spans...)
	before, word, after := line[:start+span[0]], line[start+span[0]:start+span[1]], line[start+span[1]:]
	var relatives []string
	for _, family := range families {
		if slices.Contains(family, word) {
			relatives = append(relatives, family...)
		}
	}
	if relatives != nil {
		word = pick(d, relatives...)
	} else if parts := numbered.FindStringSubmatch(word); parts != nil {
		n, _ := strconv.Atoi(parts[2]) // too large a number becomes the largest
		step := pick(d, -1, 1)
		if parts[1] == "" {
			step *= pick(d, 1, 1, 1, 2, 4, 8, 8, 16, 4096)
		}
		word = fmt.Sprint(parts[1], max(n+step, 0))
	}
	return before + word + after
}

// withoutAPart returns each way to drop one operand of the outermost * from
// between a line's braces.
func withoutAPart(line string) (lines []string) {
	start, end := strings.Index(line, "{")+1, strings.LastIndex(line, "}")
	if start == 0 || end < start {
		return nil
	}
	var parts []string
	depth := 0 // of the brackets that the last part leaves open
	for piece := range strings.SplitSeq(line[start:end], "*") {
		if depth > 0 {
			parts[len(parts)-1] += "*" + piece
		} else {
			parts = append(parts, piece)
		}
		for _, pair := range []string{"()", "[]", "{}"} {
			depth += strings.Count(piece, pair[:1]) - strings.Count(piece, pair[1:])
		}
	}
	for i := 0; i < len(parts) && len(parts) > 1; i++ {
		lines = append(lines, line[:start]+strings.Join(slices.Concat(parts[:i], parts[i+1:]), "*")+line[end:])
	}
	return lines
}
