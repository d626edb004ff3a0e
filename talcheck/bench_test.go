package talcheck_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/talcheck"
)

// generated returns compiler-like x86 code of about so many instructions.
func generated(t testing.TB, instructions int) string {
	var text strings.Builder
	if _, err := bench.Write(&text, io.Discard, bench.Options{Instructions: instructions, Seed: 1}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestGeneratedCodeIsAccepted(t *testing.T) {
	sample{"generated.tal", generated(t, 20_000)}.test(t)
}

func BenchmarkCheck(b *testing.B) { benchmarkCheck(b, generated(b, 200_000)) }

func benchmarkCheck(b *testing.B, text string) {
	source, program, diagnostics := sample{"benchmark.tal", text}.check(b)
	b.ReportAllocs()
	for b.Loop() && len(diagnostics) == 0 {
		diagnostics, _ = program.Check(b.Context(), talcheck.Options{})
	}
	if len(diagnostics) > 0 {
		b.Fatal(render(source, diagnostics))
	}
	b.ReportMetric(float64(b.N*program.Instructions())/b.Elapsed().Seconds(), "instructions/s")
}

// The steps that a bounds test takes must not grow with the tests before it.
func TestManyBoundsTestsFitTheBudget(t *testing.T) {
	sample{"guards.tal", `machine x86
proc f forall a:N, n:I.
  requires { rdi[S(a)] * rsi[S(n)] * rdx[int] * array(a, n, int) }
  ensures  { array(a, n, int) }
` + strings.Repeat("cmp rdx, rsi\njae .fail\nmov rdx, [rdi+rdx*8]\n", 1000) + "ret\n.fail:\nud2\nend\n"}.test(t)
}

// A long block forgets the values that nothing holds, and no other.
func TestLongBlocksKeepTheirValues(t *testing.T) {
	const start = `machine x86
proc rest
    ret
end
proc f forall p:N, u:N. requires { rdi[S(p)] * rsi[int] * rdx[S(u)] * p[int] * u[S(0) | S(p)] } ensures { p[int] * u[_] }
    push rbx
    push r12
    push r13
    mov r12, rdx
    mov r13, [rdx]
    mov r13d, 0
    lea rbx, [rdi+8]
    call rest
    xor eax, eax
    cmp rax, 1
`
	const end = `    mov rcx, [r12]
    jae .done
    mov qword ptr [rbx%+d], 1 %s
    test rcx, rcx
    jz .done
    mov qword ptr [rcx], 2
.done:
    pop r13
    pop r12
    pop rbx
    ret
end
`
	filler := strings.Repeat("    lea rdx, [rax+rax*2+1]\n", 2000)
	sample{"kept.tal", start + filler + fmt.Sprintf(end, -8, "")}.test(t)
	sample{"past.tal", start + filler + fmt.Sprintf(end, 0, "; ERROR")}.test(t)
}

// A reserve that a call returns may lie beside a cell that the caller wrote, however much else it owns.
func TestWrittenCellsAreFoundAmongMany(t *testing.T) {
	sample{"touch.tal", `machine x86
def back(l:N, m:N, f:F) = code { rcx[S(m)] * rsp[S(l+8)] * (more< :: l[_]) * (more< :: m[_]) * f }
start: forall l:N, m:N. { rbx[code forall l:N, f:F. { rsp[S(l)] * (more< :: l[back(l, m, f)]) * f }]
      * rsp[S(l)] * (more< :: l[int]) * (m+8)[int` + strings.Repeat(", int", 100) + `] }
    call rbx
    mov rsp, rcx
    push 0
    ud2`}.test(t)
}

// A jump that is too costly to be remembered is still proved as any other.
func TestCostlyJumpWithUnchangedMemory(t *testing.T) {
	text := "machine x86\ndef a0 = int\ndef b0 = int\n"
	for i := range 14 {
		text += fmt.Sprintf("def a%d = a%d | a%[2]d\ndef b%[1]d = b%[2]d | b%[2]d\n", i+1, i)
	}
	sample{"leap.tal", text + "f: forall p:N. { rax[S(p)] * p[a14] }\njmp g\ng: forall p:N. { rax[S(p)] * p[b14] }\nud2"}.test(t)
}
