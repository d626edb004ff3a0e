// Package listing reads Go assembly by way of Go's own assembler, whose listing
// has macros expanded, labels resolved and frame offsets rebased.
package listing

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Object is what a package's assembly files define.
type Object struct {
	Functions []*Function
	Data      map[Symbol]*Data
	// Addressed has the names of the symbols, public or private, that are used other than by a call or a jump.
	Addressed map[string]bool
	// InData has those of them whose address is in data.
	InData map[string]bool
}

func newObject() *Object {
	return &Object{Data: map[Symbol]*Data{}, Addressed: map[string]bool{}, InData: map[string]bool{}}
}

// A Symbol names a function or data.
type Symbol struct {
	Name string // with its package's path and a dot, if it has one
	File string // that it is private to, or ""
}

// Data is what GLOBL and DATA define.
type Data struct {
	Size     int64
	ReadOnly bool   // or holds an address, which Go may follow
	File     string // that defines it, or "" for the assembler's own constants and maps
}

// A Position is a line of a source file.
type Position struct {
	File string
	Line int
}

// A Function is a TEXT and its code, without the assembler's prologue and epilogues.
type Function struct {
	Symbol
	Position        Position
	Frame           int64 // bytes from SP up to the saved BP, or else the return address
	Args            int64 // bytes of arguments that TEXT tells the collector of; 0 if it does not say
	SavesBP         bool
	ABIInternal     bool
	NoSplit         bool // whether the linker, and no check in the prologue, finds room on the stack
	DupOK           bool
	NoLocalPointers bool // whether it tells the collector that the frame holds none
	SetsSP          bool // whether the assembler tells the runtime not to unwind it
	// Unread is something else that it tells the runtime or the linker, or "".
	Unread string
	Code   []Instruction
	bytes  []byte
}

// ArgumentsStart returns how far above SP the arguments are, after the prologue.
func (f *Function) ArgumentsStart() int64 {
	if f.SavesBP {
		return f.Frame + 16
	}
	return f.Frame + 8
}

// An Instruction is in Go's spelling and order of operands.
type Instruction struct {
	Position
	PC       int64
	Prefix   string // REP, REPN or ""
	Mnemonic string
	Operands []Operand
	Leaves   bool // whether the frame is taken down first
}

// Pushes returns what an instruction adds to the depth of the stack.
func (in *Instruction) Pushes() int64 {
	switch in.Mnemonic {
	case "PUSHQ":
		return 8
	case "POPQ":
		return -8
	}
	return 0
}

func (in *Instruction) String() string {
	operands := make([]string, len(in.Operands))
	for i, o := range in.Operands {
		operands[i] = o.Text
	}
	return strings.TrimSpace(in.Prefix + " " + in.Mnemonic + " " + strings.Join(operands, ", "))
}

var (
	symbolLine = regexp.MustCompile(`^(\S+) (S[A-Z]+) (.*)size=(\d+)(?:.* locals=(\w+))?`)
	// After #line, the real position follows in brackets.
	codeLine     = regexp.MustCompile(`^\t0x\w+ (\d+) \((?:.*:\d+\[(.*):(\d+)\]|(.*):(\d+))\)\t([^\t]+)\t?(.*)$`)
	bytesLine    = regexp.MustCompile(`^\t0x\w+((?: [0-9a-f]{2})+)(?:  .*)?$`)
	relocation   = regexp.MustCompile(`^\trel \d+\+\d+ t=(\S+) (.*)\+-?\d+$`)
	flagName     = regexp.MustCompile(`[A-Za-z]+`)
	argumentSize = regexp.MustCompile(`\d-(\d+)$`)
	plainData    = regexp.MustCompile(`^S(RODATA|(NOPTR)?(DATA|BSS))`)
	// madeUp matches the names that only the assembler can spell.
	madeUp = regexp.MustCompile(`^(\$|gclocals·|go:)`)
)

// read adds the listing of a file.
func (o *Object) read(file, text string) error {
	var symbol Symbol
	var function *Function
	first, trace := len(o.Functions), newTrace()
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if m := codeLine.FindStringSubmatch(line); m != nil && function != nil {
			pc, _ := strconv.ParseInt(m[1], 10, 64)
			at := Position{m[2] + m[4], int(number(m[3] + m[5]))}
			if !filepath.IsAbs(at.File) {
				at.File = filepath.Join(filepath.Dir(file), at.File)
			}
			function.add(Instruction{Position: at, PC: pc, Mnemonic: m[6]}, m[7], file)
		} else if m := symbolLine.FindStringSubmatch(line); m != nil {
			symbol = newSymbol(m[1], strings.Contains(m[3], "static"), file)
			if function = nil; strings.HasPrefix(m[2], "STEXT") {
				function = &Function{Symbol: symbol, Frame: max(number(m[5]), 0), NoSplit: strings.Contains(m[3], "nosplit")}
				o.Functions = append(o.Functions, function)
			} else {
				o.Define(symbol, newData(symbol, m[2], number(m[4]), file))
			}
		} else if m := bytesLine.FindStringSubmatch(line); m != nil {
			if bytes, _ := hex.DecodeString(strings.ReplaceAll(m[1], " ", "")); function != nil {
				function.bytes = append(function.bytes, bytes...)
			}
		} else if m := relocation.FindStringSubmatch(line); m != nil {
			if m[1] == "R_CALL" && function != nil {
				continue
			}
			name := Public(m[2]).Name
			if o.Addressed[name] = true; function == nil {
				o.InData[name] = true
				o.Define(symbol, Data{Size: math.MaxInt64, ReadOnly: true})
			}
		} else if !trace.read(file, line) {
			return fmt.Errorf("%s: cannot read this line of the assembler's listing: %q", file, line)
		}
	}
	for _, f := range o.Functions[first:] {
		trace.complete(f)
		f.unwrap()
		trace.checkPops(f)
		f.respell()
		f.Code = joinPrefixes(decodeRaw(f.Code))
	}
	return nil
}

// newData gives no bytes to a kind of symbol that is not plain data.
func newData(symbol Symbol, kind string, size int64, file string) (data Data) {
	if plainData.MatchString(kind) {
		data.Size, data.ReadOnly = size, strings.HasPrefix(kind, "SRODATA")
	}
	if !madeUp.MatchString(symbol.Name) {
		data.File = file
	}
	return data
}

// Define adds data. Of two definitions the linker may take either, so only what both allow is kept.
func (o *Object) Define(symbol Symbol, data Data) {
	if other := o.Data[symbol]; other != nil {
		data = Data{min(data.Size, other.Size), data.ReadOnly || other.ReadOnly, cmp.Or(other.File, data.File)}
	}
	o.Data[symbol] = &data
}

// Callee returns the symbol that an instruction calls or jumps to, if it names one.
func (in *Instruction) Callee() (Symbol, bool) {
	if in.Mnemonic != "CALL" && in.Mnemonic != "JMP" || len(in.Operands) != 1 {
		return Symbol{}, false
	}
	o := in.Operands[0]
	return o.Symbol, o.Base == "SB" && o.Value == 0 && o.Index == ""
}

// Public returns the symbol with a name in the linker's spelling, which escapes some characters.
func Public(name string) Symbol { return newSymbol(name, false, "") }

func newSymbol(name string, private bool, file string) Symbol {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	if private {
		return Symbol{name, file}
	}
	return Symbol{Name: name}
}

// number reads digits that a pattern has matched. Those in hexadecimal wrap.
func number(digits string) int64 {
	n, err := strconv.ParseInt(digits, 0, 64)
	if err != nil {
		unsigned, _ := strconv.ParseUint(digits, 0, 64)
		return int64(unsigned)
	}
	return n
}

// knownFlags are those of TEXT that are allowed for, or bear only on tracebacks.
var knownFlags = []string{"ABIInternal", "DUPOK", "NOFRAME", "NOSPLIT", "STATIC", "WRAPPER"}

func (f *Function) add(in Instruction, operands, file string) {
	switch in.Mnemonic {
	case "TEXT":
		_, flags, _ := strings.Cut(operands, "(SB)")
		f.Position, f.ABIInternal = in.Position, strings.Contains(flags, "ABIInternal")
		f.DupOK = strings.Contains(flags, "DUPOK")
		for _, flag := range flagName.FindAllString(flags, -1) {
			if !slices.Contains(knownFlags, flag) {
				f.Unread = flag
			}
		}
		if m := argumentSize.FindStringSubmatch(flags); m != nil {
			f.Args = number(m[1])
		}
		f.SavesBP = f.Frame > 0 && !strings.Contains(flags, "NOFRAME")
		if f.SavesBP {
			f.Frame -= 8
		}
		if f.Frame%8 != 0 { // which the assembler lets pass if it is negative
			f.Unread = "a frame that is no whole number of words"
		}
	case "FUNCDATA": // the maps of the arguments, of their layout and of the frame; only the assembler can spell gclocals·
		switch plain := Public(operands).Name; {
		case strings.HasPrefix(operands, "$1, gclocals·"):
			f.NoLocalPointers = true
		case plain != "$0, "+f.Name+".args_stackmap(SB)" && plain != "$5, "+f.Name+".arginfo0(SB)":
			f.Unread = "FUNCDATA " + operands
		}
	case "PCDATA": // 0 marks where preemption is safe, which it never is in assembly
		if !strings.HasPrefix(operands, "$0,") && operands != "$1, $-1" {
			f.Unread = "PCDATA " + operands
		}
	case "NOP": // which takes no space
	default:
		for text := range strings.SplitSeq(operands, ", ") {
			if text != "" {
				in.Operands = append(in.Operands, parseOperand(text, file))
			}
		}
		f.Code = append(f.Code, in)
	}
}

// unwrap removes the code that makes the frame, and that takes it down again.
// If the former is not as expected, it leaves no code.
func (f *Function) unwrap() {
	var prologue, epilogue []string
	if f.SavesBP {
		prologue, epilogue = []string{"PUSHQ BP", "MOVQ SP, BP"}, []string{"POPQ BP"}
	}
	if grow, shrink := fmt.Sprintf("SUBQ $%d, SP", f.Frame), fmt.Sprintf("ADDQ $%d, SP", f.Frame); f.Frame > 0 {
		if f.Frame == 128 { // whose negation has a shorter encoding
			grow, shrink = "ADDQ $-128, SP", "SUBQ $-128, SP"
		}
		prologue, epilogue = append(prologue, grow), slices.Insert(epilogue, 0, shrink)
	}
	startsWith := func(code []Instruction, texts []string) bool {
		return len(code) >= len(texts) && slices.EqualFunc(code[:len(texts)], texts, func(in Instruction, text string) bool { return in.String() == text })
	}
	rest := f.Code
	for len(rest) > 0 && !startsWith(rest, prologue) { // the check for stack overflow
		rest = rest[1:]
	}
	f.Code = nil
	for rest = rest[min(len(prologue), len(rest)):]; len(rest) > 0; rest = rest[1:] {
		if n := len(epilogue); len(rest) > n && rest[n].exits() && startsWith(rest, epilogue) {
			rest[n].PC, rest[n].Leaves = rest[0].PC, true
			rest = rest[n:]
		}
		f.Code = append(f.Code, rest[0])
	}
}

func (in *Instruction) exits() bool {
	return in.Mnemonic == "RET" || in.Mnemonic == "JMP" && len(in.Operands) == 1 && in.Operands[0].Base == "SB"
}

// respell puts back the offsets from FP, and from the SP of named locals, that the
// source has. It changes only the text of operands, which is what reports quote.
func (f *Function) respell() {
	below := f.Frame
	for _, in := range f.Code {
		for i, o := range in.Operands {
			if o.Base == "SP" && o.Symbol.Name != "" {
				from, offset := o.Text[strings.IndexByte(o.Text, '('):], o.Value-below
				if strings.HasPrefix(from, "(FP)") {
					offset -= f.ArgumentsStart() - f.Frame
				}
				in.Operands[i].Text = fmt.Sprintf("%s%+d%s", o.Symbol.Name, offset, from)
			}
		}
		below += in.Pushes()
	}
}

// joinPrefixes makes one instruction of REP and what it repeats.
func joinPrefixes(code []Instruction) (joined []Instruction) {
	for i := 0; i < len(code); i++ {
		in := code[i]
		if (in.Mnemonic == "REP" || in.Mnemonic == "REPN") && i+1 < len(code) {
			i++
			code[i].Prefix, code[i].PC = in.Mnemonic, in.PC
		}
		joined = append(joined, code[i])
	}
	return joined
}
