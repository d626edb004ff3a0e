package interp_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

func read(t testing.TB, text string) *machine.Program {
	t.Helper()
	program, errs := reader.Read(t.Context(), diag.NewSource("test.tal", []byte(text)))
	if len(errs) > 0 {
		t.Fatalf("%s\n%v", text, errs)
	}
	return program
}

// kam and flat make programs of instructions that are separated by slashes.
func kam(code string) string {
	return "machine minikam\nmain:\n" + strings.ReplaceAll(code, " / ", "\n") + "\n"
}

func flat(code string) string {
	return "machine x86\nproc main ensures { rax[int] }\n" + strings.ReplaceAll(code, " / ", "\n") + "\nend\n"
}

func lineAt(text string, pos formulae.Pos) string {
	line, _, _ := strings.Cut(text[pos-1:], "\n")
	return line
}

func TestSamplesGiveTheirResults(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/cases/*/*/ok_*.tal")
	ran := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if want := regexp.MustCompile(`RESULT (-?\d+)`).FindSubmatch(text); want != nil && !strings.Contains(string(text), "share ") {
			got := interp.Run(t.Context(), read(t, string(text)), interp.Options{})
			if ran++; got.Status != interp.Halted || strconv.FormatInt(got.Result, 10) != string(want[1]) {
				t.Errorf("%s: got %+v, want %s", file, got, want[1])
			}
		}
	}
	if ran == 0 {
		t.Error("found no samples")
	}
}

func TestOutcomes(t *testing.T) {
	tiny := interp.Options{Reserve: 16}
	for _, test := range []struct {
		text    string
		options interp.Options
		want    string
	}{
		{text: kam("letRgnInf / alloc 1000000000000000 / swap / immed1 4 / store 999999999999999 / swap / select 999999999999999 / halt"), want: "halted 4"},
		{text: kam("letRgnInf / push / alloc 1 / swap / pop / endRgnInf / swap / select 0"),
			want: "stuck: select 0 reads r1.a1, but region r1 was ended (endRgnInf: region r1 was ended here)"},
		{text: kam("letRgnInf / endRgnInf / alloc 1"),
			want: "stuck: alloc 1 allocates in r1, but region r1 was ended (endRgnInf: region r1 was ended here)"},
		{text: kam("letRgnInf / push / alloc 1 / swap / pop / alloc 1 / store 1"),
			want: "stuck: store 1 writes r1.(a1+1), which is in no object allocated in region r1"},
		{text: kam("letRgnInf / alloc 0 / select 0"), want: "stuck: select 0 reads r1.a1, which is in no object allocated in region r1"},
		{text: kam("letRgnInf / select 0"), want: "stuck: select 0 reads r1, which is neither on the stack nor inside a region"},
		{text: kam("letRgnInf / alloc 1 / endRgnInf"), want: "stuck: endRgnInf ends r1.a1, which is not a live region"},
		{text: kam("pop"), want: "stuck: pop reads stack.(l+1), which is above everything on the stack"},
		{text: kam("immed1 1 / push / stackAddr 0 / swap / pop / swap / select 0 / halt"),
			want: "stuck: halt needs an integer, but has junk (pop: the junk comes from here)"},
		{text: kam("stackAddr 9223372036854775807"), want: "out of memory: stackAddr 9223372036854775807 offsets stack.(l+1) by 9223372036854775807, which passes 64 bits"},
		{text: kam("immed1 3 / jmp acc1"), want: "stuck: jmp acc1 needs a label to jump to, but has the integer 3"},
		{text: kam("immed1 3 / swap"), want: "stuck: swap runs off the end of main"},
		{text: kam("stackAddr 0 / bz main / immed1 2 / next: { top } / last: { top } / halt"), want: "halted 2"},
		{text: kam("jmp main"), options: interp.Options{Steps: 1000}, want: "out of steps"},
		{text: kam("immed1 1 / halt"), options: interp.Options{Steps: 2}, want: "halted 1"},
		{text: kam("push / jmp main"), options: interp.Options{Memory: 1 << 16}, want: "out of memory"},
		{text: kam("letRgnInf / jmp main"), options: interp.Options{Memory: 1 << 16}, want: "out of memory"},

		{text: flat("push 258 / movzx eax, byte ptr [rsp+1] / pop rcx / ret"), want: "halted 1"},
		{text: flat("push -1 / push 0 / mov eax, [rsp+6] / add rsp, 16 / ret"), want: "halted 4294901760"},
		{text: flat("push 7 / mov rax, rsp / sub rsp, 16 / mov [rsp+3], rax / mov byte ptr [rsp+2], 0 / mov byte ptr [rsp+11], 0 / mov rax, [rsp+3] / mov rax, [rax] / add rsp, 24 / ret"), want: "halted 7"},
		{text: flat("sub rsp, 16 / mov [rsp+3], rsp / mov byte ptr [rsp+10], 0 / mov rax, [rsp+3] / mov rax, [rax]"),
			want: "stuck: mov rax, [rax] needs an address, but has 0x00??????????????, which is partly junk (mov [rsp+3], rsp: the junk comes from here)"},
		{text: flat("sub rsp, 16 / mov [rsp+3], rsp / add rsp, 4 / sub rsp, 4 / jmp [rsp+3]"),
			want: "stuck: jmp [rsp+3] needs a label to jump to, but has junk (mov [rsp+3], rsp: the junk comes from here)"},
		{text: flat("mov qword ptr [rsp-8], 1 / mov rax, [rsp-8] / ret"),
			want: "stuck: ret needs an integer as the program's result, but has junk (mov qword ptr [rsp-8], 1: the junk comes from here)"},
		{text: flat("push 1 / add rsp, 3 / sub rsp, 3 / pop rax / jmp rax"),
			want: "stuck: jmp rax needs a label to jump to, but has 0x0000000000??????, which is partly junk (add rsp, 3: the junk comes from here)"},
		{text: flat("sub rsp, 4000 / mov qword ptr [rsp+2000], 1 / push 1 / add rsp, 4008 / sub rsp, 2000 / jmp [rsp]"),
			want: "stuck: jmp [rsp] needs a label to jump to, but has junk (add rsp, 4008: the junk comes from here)"},
		{text: flat("mov rax, rsp / and rax, 15 / ret"), want: "halted 8"},
		{text: flat("mov rcx, rsp / and rcx, -16 / mov rax, rsp / sub rax, rcx / ret"), want: "halted 8"},
		{text: flat("mov rax, [rsp+1]"), want: "stuck: mov rax, [rsp+1] reads 8 bytes at l-7, which is above everything on the stack"},
		{text: flat("push 1 / push 2 / push 3"), options: tiny, want: "aborted: push 3 writes 8 bytes at l-32, in the guard page at the end of a reserve"},
		{text: flat("mov al, [rsp-4112]"), options: tiny, want: "aborted: mov al, [rsp-4112] reads l-4120, in the guard page at the end of a reserve"},
		{text: flat("mov ax, [rsp-4113]"), options: tiny, want: "stuck: mov ax, [rsp-4113] reads 2 bytes at l-4121, beyond the guard page at the end of a reserve"},
		{text: flat("call main"), want: "aborted: call main writes 8 bytes at l-8388624, in the guard page at the end of a reserve"},
		{text: flat("ud2"), want: "aborted: ud2 aborts"},
		{text: flat("xor eax, eax / jmp .a / .a: / jz .b / ud2 / .b: / ret"), want: "halted 0"},
		{text: flat("xor eax, eax / .a: { top } / jz .a"), want: "stuck: jz .a needs a condition to branch on, but has junk"},
		{text: flat("call .f / jz .f / .f: / xor eax, eax / ret"), want: "stuck: jz .f needs a condition to branch on, but has junk"},
		{text: flat("xor eax, eax / cqo / div rax"), want: "stuck: div rax divides by zero"},
	} {
		got := interp.Run(t.Context(), read(t, test.text), test.options)
		text := got.Status.String()
		if got.Status == interp.Halted {
			text += " " + strconv.FormatInt(got.Result, 10)
		}
		if got.Reason != "" {
			text += ": " + lineAt(test.text, got.Pos) + " " + got.Reason
		}
		if got.Cause != 0 {
			text += " (" + lineAt(test.text, got.Cause) + ": " + got.CauseNote + ")"
		}
		if text != test.want {
			t.Errorf("%sgot  %s\nwant %s", test.text, text, test.want)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := interp.Run(ctx, read(t, kam("jmp main")), interp.Options{}); got.Status != interp.Cancelled {
		t.Errorf("got %+v", got)
	}
}

func BenchmarkSteps(b *testing.B) {
	for name, text := range map[string]string{
		"minikam": kam("immed1 0 / loop: { top } / push / immed2 1 / add / storeStack 0 / pop / bz loop / jmp loop"),
		"x86":     flat("xor eax, eax / .loop: / push rax / add qword ptr [rsp], 1 / pop rax / mov rcx, rax / cmp rcx, 0 / jne .loop"),
	} {
		program := read(b, text)
		b.Run(name, func(b *testing.B) {
			if got := interp.Run(b.Context(), program, interp.Options{Steps: int64(b.N)}); got.Status != interp.OutOfSteps {
				b.Fatalf("got %+v", got)
			}
		})
	}
}
