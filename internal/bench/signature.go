package bench

import (
	"fmt"
	"strings"
)

// A field is the type of one member of a record.
type field struct {
	name   string
	width  int
	signed bool
}

var (
	word     = field{"int", 8, true}
	u32, i32 = field{"u32", 4, false}, field{"i32", 4, true}
	u16, i16 = field{"u16", 2, false}, field{"i16", 2, true}
	u8, i8   = field{"u8", 1, false}, field{"i8", 1, true}
)

// records are the layouts that a proc may take a pointer to. The first stands for none.
var records = [][]field{
	nil,
	{word},
	{word, word},
	{word, word, word},
	{u32, u32},
	{i32, i32, word},
	{word, u32, u8},
	{word, i32, u16, u8},
	{word, word, i32},
	{u32, i16, i8},
	{word, u16, u16},
	{i32, u8, u8},
}

// offsetOf returns where a record's i'th field starts.
func offsetOf(record []field, i int) (offset int) {
	for _, f := range record[:i] {
		offset += f.width
	}
	return offset
}

// cellsOf lists the types of a record's fields.
func cellsOf(record []field) string {
	var names []string
	for _, f := range record {
		names = append(names, f.name)
	}
	return strings.Join(names, ", ")
}

// A signature is a proc's parameters: perhaps a pointer to a record, then some
// integers. Every proc returns an integer.
type signature struct{ record, integers int }

// integerArguments returns the registers in which the integers are passed.
func (s signature) integerArguments() []register {
	if s.record == 0 {
		return []register{rdi, rsi, rdx}[:s.integers]
	}
	return []register{rsi, rdx, rcx}[:s.integers]
}

// annotation returns what follows a proc's name. If there is a suffix, each
// clause mentions a variable that ends in it.
func (s signature) annotation(suffix string) string {
	var requires []string
	for _, r := range s.integerArguments() {
		requires = append(requires, r[8]+"[int]")
	}
	binder, ensures := "", "rax[int]"
	switch {
	case s.record != 0:
		cells := fmt.Sprintf("p%s[%s]", suffix, cellsOf(records[s.record]))
		requires = append(append([]string{"rdi[S(p" + suffix + ")]"}, requires...), cells)
		binder, ensures = " forall p"+suffix+":N.", "rax[int] * "+cells
	case suffix != "":
		requires[0] = "rdi[S(n" + suffix + ")]"
		binder, ensures = " forall n"+suffix+":I.", fmt.Sprintf("exists v%s:I. rax[S(v%[1]s)]", suffix)
	}
	return fmt.Sprintf("%s\n  requires { %s }\n  ensures  { %s }", binder, strings.Join(requires, " * "), ensures)
}

// A register is its names, by width.
type register = *[9]string

func newRegister(b, w, d, q string) register { return &[9]string{1: b, 2: w, 4: d, 8: q} }

func numbered(name string) register { return newRegister(name+"b", name+"w", name+"d", name) }

var (
	rax = newRegister("al", "ax", "eax", "rax")
	rbx = newRegister("bl", "bx", "ebx", "rbx")
	rcx = newRegister("cl", "cx", "ecx", "rcx")
	rdx = newRegister("dl", "dx", "edx", "rdx")
	rsi = newRegister("sil", "si", "esi", "rsi")
	rdi = newRegister("dil", "di", "edi", "rdi")

	// scratch leaves out rdi, which may hold the record's address.
	scratch     = []register{rax, rcx, rdx, rsi, numbered("r8"), numbered("r9"), numbered("r10")}
	calleeSaved = []register{rbx, numbered("r12"), numbered("r13"), numbered("r14")}

	sizes = [9]string{1: "byte", 2: "word", 4: "dword", 8: "qword"}
)
