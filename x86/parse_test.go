package x86

import (
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/semantics/machine/machinetest"
)

// spellings pairs what people write with what Format writes.
var spellings = [][2]string{
	{"MOV RAX, QWORD PTR [RDI]", "mov rax, qword ptr [rdi]"},
	{"mov\trax ,\t[ rdi + rcx * 8 - 16 ]", "mov rax, qword ptr [rdi+rcx*8-16]"},
	{"mov rax,[8*rcx+rdi]", "mov rax, qword ptr [rdi+rcx*8]"},
	{"mov eax, [rdi+8+8]", "mov eax, dword ptr [rdi+16]"},
	{"mov eax, [-8+rbp]", "mov eax, dword ptr [rbp-8]"},
	{"mov eax, [rbp+-8]", "mov eax, dword ptr [rbp-8]"},
	{"mov eax, [rdi+3*4]", "mov eax, dword ptr [rdi+12]"},
	{"mov eax, DWORD PTR -20[rbp]", "mov eax, dword ptr [rbp-20]"},
	{"mov al, [rax+rsp]", "mov al, byte ptr [rsp+rax]"},
	{"mov al, [rax*1]", "mov al, byte ptr [rax*1]"},
	{"mov al, [0]", "mov al, byte ptr [0]"},
	{"mov al, [-8]", "mov al, byte ptr [-8]"},
	{"lea eax, [edi+esi]", "lea eax, [edi+esi]"},
	{"lea rax, byte ptr [rdi]", "lea rax, [rdi]"},
	{"mov qword ptr[rsp], 0x1F", "mov qword ptr [rsp], 31"},
	{"mov al, 'a'", "mov al, 97"},
	{"mov al, ','", "mov al, 44"},
	{"mov al, 010", "mov al, 8"},
	{"mov al, 0b101", "mov al, 5"},
	{"sub rsp, 3*8 + 16", "sub rsp, 40"},
	{"mov rax, 0xFFFFFFFFFFFFFFFF", "mov rax, -1"},
	{"and rax, 0xFFFFFFFFFFFFFFF0", "and rax, -16"},
	{"mov eax, 0xFFFFFFFF", "mov eax, 4294967295"},
	{"movabs r15, -9223372036854775808", "movabs r15, -9223372036854775808"},
	{"movsxd rax, [rdi]", "movsxd rax, dword ptr [rdi]"},
	{"xchg ah, bl", "xchg ah, bl"},
	{"movzx esi, ah", "movzx esi, ah"},
	{"push [rax]", "push qword ptr [rax]"},
	{"call [rax]", "call qword ptr [rax]"},
	{"setnae [rax]", "setb byte ptr [rax]"},
	{"CMOVNLE r8w, r9w", "cmovg r8w, r9w"},
	{"jz L", "je L"},
	{"lea rax, [ RIP + L ]", "lea rax, [rip+L]"},
	{"lea rax, L[rip]", "lea rax, [rip+L]"},
	{"push offset L", "push offset L"},
}

// ownSpellings are not those of GNU as, which gives some of them another meaning.
var ownSpellings = [][2]string{
	{"inc qword [rax]", "inc qword ptr [rax]"},
	{"mov byte[rax], 1", "mov byte ptr [rax], 1"},
	{"mov rax, L", "mov rax, offset L"},
	{"push L", "push offset L"},
	{"jmp .Größe_1'$", "jmp .Größe_1'$"},
	{"mov\u00a0rax,\u3000rbx", "mov rax, rbx"},
	{"mov rax,\u00a0rbx", "mov rax, rbx"},
	{"call add", "call add"},
	{"call word", "call word"},
	{"jmp a_label_that_ends_in_rax", "jmp a_label_that_ends_in_rax"},
}

func TestSpellings(t *testing.T) {
	for _, pair := range slices.Concat(spellings, ownSpellings) {
		if got := machinetest.RoundTrip(t, Set, pair[0]); got != pair[1] {
			t.Errorf("%q is read as %q, want %q", pair[0], got, pair[1])
		}
	}
}

func TestFormsCoverEveryOpcodeAndRoundTrip(t *testing.T) {
	covered := map[machine.Opcode]bool{machine.OpHint: true}
	for _, text := range Forms() {
		machinetest.RoundTrip(t, Set, text)
		var in machine.Instruction
		parse(text, &in)
		covered[in.Opcode] = true
	}
	for opcode, def := range definitions {
		if !covered[machine.Opcode(opcode)] {
			t.Errorf("no form of %s", def.name)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	// A ^ marks where the error is.
	for _, test := range [][2]string{
		{"^", "expected an instruction"},
		{"^mvo rax, 1", `unknown instruction "mvo"`},
		{"^cmovnbeee rax, rbx", "unknown instruction"},
		{"push^[rax]", "expected a space"},
		{"^mov rax", "mov takes 2 operands"},
		{"^cqo rax", "cqo takes no operands"},
		{"^imul", "imul takes 1, 2 or 3 operands"},
		{"imul rax, rax, 1^, 2", "unexpected"},
		{"mov rax ^rbx", "unexpected"},
		{"mov rax,^", "expected an operand"},
		{"mov rax, [rdi^", `expected "]"`},
		{"mov ^1, rax", "must be a register or in memory"},
		{"mov [rax], ^[rbx]", "with one operand in memory"},
		{"mov qword ptr [rax], ^L", "with one operand in memory"},
		{"mov rax, ^ebx", "widths differ: qword and dword"},
		{"mov rax, ^dword ptr [rbx]", "widths differ"},
		{"mov ^[rax], 1", "ambiguous"},
		{"inc ^[rax]", "ambiguous"},
		{"shl ^[rax], cl", "ambiguous"},
		{"movzx eax, ^[rax]", "ambiguous"},
		{"movzx rax, ^eax", "must be a byte or word"},
		{"movsx ax, ^bx", "narrower"},
		{"push ^eax", "must be a word or qword"},
		{"jmp ^eax", "must be a qword"},
		{"cmove ^al, bl", "must be a word, dword or qword"},
		{"sete ^eax", "must be a byte"},
		{"je ^rax", "must be a label"},
		{"shl rax, ^bl", "cl or an integer"},
		{"shl rax, ^ch", "cl or an integer"},
		{"shl rax, ^256", "from 0 to 255"},
		{"ret ^-8", "from 0 to 65535"},
		{"mov al, ^256", "from -128 to 255"},
		{"add rax, ^0x80000000", "from -2147483648 to 2147483647"},
		{"push ^0x80000000", "does not fit"},
		{"mov qword ptr [rax], ^0x80000000", "does not fit"},
		{"mov rax, ^0x10000000000000000", "does not fit in 64 bits"},
		{"mov rax, ^1_000", "not a number"},
		{"mov rax, ^09", "not a number"},
		{"mov rax, 1^+rbx", "only inside [ ]"},
		{"mov rax, ^[rbx+0x80000000]", "displacement"},
		{"mov rax, [rbx^+rsp*2]", "rsp cannot be an index"},
		{"mov rax, [rsp^+rsp]", "rsp cannot be an index"},
		{"mov rax, [rbx^+rcx*3]", "scale"},
		{"mov rax, [rbx^-rcx]", "subtracted"},
		{"mov rax, [rbx*^rcx]", "multiplied"},
		{"mov rax, [rbx+rcx^+rdx]", "at most one base"},
		{"mov rax, [rbx^+ecx]", "registers of 64 bits"},
		{"mov rax, [^bx]", "registers of 64 bits"},
		{"mov rax, [^rdj]", `not "rdj"`},
		{"mov rax, ^qwrd ptr [rdi]", "unknown size"},
		{"mov rax, ^qword ptr 1", "only a memory operand"},
		{"mov eax, ^exb", "exb is read as a label, which needs a 64-bit register"},
		{"mov rax, ^[rip+L]", "only lea"},
		{"lea rax, ^L", "[rip+L]"},
		{"lea rax, [rip+^8]", "expected a label"},
		{"jmp ^offset L", "without"},
		{"mov ah, ^sil", "REX"},
		{"mov ah, ^[r8]", "REX"},
		{"movzx ^rax, ah", "REX"},
		{"movzx ^r8d, ah", "REX"},
	} {
		text, offset := strings.Replace(test[0], "^", "", 1), strings.Index(test[0], "^")
		_, err := parse(text, new(machine.Instruction))
		if err == nil || err.Offset != offset || !strings.Contains(err.Message, test[1]) {
			t.Errorf("%q gives %+v, want %q at %d", text, err, test[1], offset)
		}
	}
}

func TestNearMissCandidates(t *testing.T) {
	for _, test := range [][3]string{
		{"jzn L", "jzn", "jnz"},
		{"add rxa, 1", "rxa", "rax"},
		{"mov eax, exb", "exb", "ebx"},
		{"mov rax, [rdj]", "rdj", "rdi"},
		{"inc qwrd [rdi]", "qwrd", "qword"},
	} {
		_, err := parse(test[0], new(machine.Instruction))
		if err == nil || err.Word != test[1] || !slices.Contains(err.Candidates, test[2]) {
			t.Errorf("%q gives %+v, want %q with the candidate %q", test[0], err, test[1], test[2])
		}
	}
}

var typicalLines = []string{
	"push rbx", "sub rsp, 40", "mov rbx, rdi", "mov qword ptr [rsp+8], rsi", "mov eax, dword ptr [rbx+8]",
	"lea rcx, [rax+rdx*4+12]", "cmp ecx, 100", "jge .skip", "add rax, rcx", "call f1234", "pop rbx", "ret",
}

func TestParseDoesNotAllocate(t *testing.T) {
	var in machine.Instruction
	for _, line := range typicalLines {
		if n := testing.AllocsPerRun(10, func() { Set.Parse(line, &in) }); n != 0 {
			t.Errorf("%q takes %v allocations", line, n)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	var in machine.Instruction
	for i := 0; b.Loop(); i = (i + 1) % len(typicalLines) {
		Set.Parse(typicalLines[i], &in)
	}
}

func FuzzParse(f *testing.F) {
	for _, pair := range slices.Concat(spellings, ownSpellings) {
		f.Add(pair[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text, new(machine.Instruction)); err == nil {
			machinetest.RoundTrip(t, Set, text)
		} else if err.Offset < 0 || err.Offset > len(text) || err.Message == "" {
			t.Errorf("%q gives %+v", text, err)
		}
	})
}
