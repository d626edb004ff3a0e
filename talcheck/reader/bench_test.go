package reader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck/diag"
)

// manyProcs returns procs of 29 instructions, with that many distinct headers.
func manyProcs(procs, wordings int) string {
	var text strings.Builder
	text.WriteString("machine x86\n")
	for i := range procs {
		fmt.Fprintf(&text, "proc routine%d forall p%d:N.\n", i, i%wordings)
		fmt.Fprintf(&text, "  requires { rdi[S(p%d)] * rsi[int] * p%[1]d[int, int] }\n", i%wordings)
		fmt.Fprintf(&text, "  ensures  { rax[int] * p%d[int, int] }\n", i%wordings)
		text.WriteString("    push rbx\n    sub rsp, 32\n")
		text.WriteString(strings.Repeat("    mov rax, [rdi+8]\n    add rax, rsi\n    mov [rsp+16], rax\n    imul rbx, rax, 10\n", 5))
		fmt.Fprintf(&text, "    cmp rax, 7\n    je .out\n    call routine%d\n.out:\n    xor eax, eax\n    add rsp, 32\n    pop rbx\n    ret\nend\n\n", i/2)
	}
	return text.String()
}

func BenchmarkRead(b *testing.B) {
	for _, wordings := range []int{20, 35_000} {
		b.Run(fmt.Sprint(wordings, " wordings"), func(b *testing.B) {
			src := diag.NewSource("many.tal", []byte(manyProcs(35_000, wordings)))
			b.SetBytes(int64(len(src.Text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, errs := Read(b.Context(), src); errs != nil {
					b.Fatal(errs[0])
				}
			}
		})
	}
}
