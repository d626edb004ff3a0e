package listing

import (
	"regexp"
	"slices"
	"strings"
)

// A trace is what the assembler's -v says of a file, and its listing does not: how
// calls were spelt, and what goes into the runtime's tables of each function's stack.
type trace struct {
	spellings map[string][]Operand // of each name that is called or jumped to
	functions map[string]*traced   // by name, public or private
	last      *traced
}

type traced struct {
	definitions int
	pops        int // in the source
	setsSP      bool
	unread      string
}

var (
	setsSPLine = regexp.MustCompile(`^auto-SPWRITE: (\S+) `)
	// movesStack matches what the assembler counts in the depth of the stack, even if it never runs.
	movesStack = regexp.MustCompile(`^(PUSH|POP)F?[WLQ]$|^ADJSP$`)
)

func newTrace() *trace {
	return &trace{map[string][]Operand{}, map[string]*traced{}, &traced{}}
}

func (t *trace) function(name string) *traced {
	if t.functions[name] == nil {
		t.functions[name] = &traced{}
	}
	return t.functions[name]
}

// read reports whether a line is the trace's.
func (t *trace) read(file, line string) bool {
	if m := setsSPLine.FindStringSubmatch(line); m != nil {
		t.function(Public(m[1]).Name).setsSP = true
		return true
	}
	end := strings.LastIndex(line, ")\t") // of the position
	if !strings.HasPrefix(line, "obj: ") || end < 0 {
		return false
	}
	mnemonic, rest, _ := strings.Cut(line[end+2:], "\t")
	switch operands := strings.Split(rest, ", "); {
	case mnemonic == "TEXT":
		t.last = t.function(parseOperand(operands[0], file).Symbol.Name)
		t.last.definitions++
	case mnemonic == "CALL" || mnemonic == "JMP" || mnemonic == "RET":
		o := parseOperand(operands[len(operands)-1], file)
		if name := o.Symbol.Name; !slices.Contains(t.spellings[name], o) {
			t.spellings[name] = append(t.spellings[name], o)
		}
	case mnemonic == "POPQ":
		t.last.pops++
	case mnemonic != "PUSHQ" && movesStack.MatchString(mnemonic):
		t.last.unread = mnemonic
	}
	return true
}

// complete adds to a function what its listing leaves open. That shows a call of f<>+8(SB)
// as one of f(SB), and a jump through an absolute address as one to that PC.
func (t *trace) complete(f *Function) {
	const indirect = 0xFF
	traced := t.function(f.Name)
	if f.SetsSP = traced.setsSP; traced.definitions != 1 {
		f.Unread = "a namesake in its file"
	} else if traced.unread != "" {
		f.Unread = traced.unread
	}
	for _, in := range f.Code {
		symbol, named := in.Callee()
		if spellings := t.spellings[symbol.Name]; named && len(spellings) == 1 {
			in.Operands[0] = spellings[0]
		} else if named || in.Mnemonic == "JMP" && len(in.Operands) == 1 && in.PC < int64(len(f.bytes)) && f.bytes[in.PC] == indirect {
			in.Operands[0] = Operand{Text: in.Operands[0].Text}
		}
	}
}

// checkPops looks for an epilogue that was written by hand, and taken for the
// assembler's own. The assembler counts its POPQ against all the lines below.
func (t *trace) checkPops(f *Function) {
	pops := 0
	for _, in := range f.Code {
		if in.Mnemonic == "POPQ" {
			pops++
		}
	}
	if pops < t.function(f.Name).pops {
		f.Unread = "POPQ BP and JMP in place of RET f(SB)"
	}
}
