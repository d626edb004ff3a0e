package forth

import (
	"regexp"
	"testing"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// TestPlantedFaultsAreCaught makes each slip that a code generator might, at
// each place in these words where it could.
func TestPlantedFaultsAreCaught(t *testing.T) {
	text := compile(t, `
		: peek @ ;   : poke c! ;   : ratio / ;   : wide um/mod ;   : spin rot ;
		: sum dup if dup 1- recurse + then ;`, Options{}).String()
	proc := regexp.MustCompile(`(?ms)^proc (peek|poke|ratio|wide|spin|sum)\b.*?^end$`)
	for _, slip := range []struct{ name, pattern, replacement string }{
		{"no bounds test", `ja \.stray`, "nop"},
		{"signed bounds test", `ja \.stray`, "jg .stray"},
		{"wrong bound", `cmp rax, 671\d+`, "cmp rax, 77108864"},
		{"wrong base", `\[r15\+rax\]`, "[r14+rax]"},
		{"no test for zero", `je \.zero_divisor\s+cmp \w+, -1`, "cmp rsi, -1"},
		{"no test of the quotient", `jae \.out_of_range`, "nop"},
		{"no sign extension", `cqo`, "nop"},
		{"frame is not released", `add rsp, \d+`, "nop"},
		{"cell is not spilled", `mov qword ptr \[rsp\], \w+`, "nop"},
		{"spill over the return address", `mov qword ptr \[rsp\]`, "mov qword ptr [rsp+24]"},
		{"ROT is wrong", `mov rsi, r8\b`, "mov rsi, rdi"},
	} {
		planted := 0
		for _, span := range proc.FindAllStringIndex(text, -1) {
			for _, at := range regexp.MustCompile(slip.pattern).FindAllStringIndex(text[span[0]:span[1]], -1) {
				planted++
				faulty := text[:span[0]+at[0]] + slip.replacement + text[span[0]+at[1]:]
				program, diagnostics := talcheck.Read(t.Context(), diag.NewSource(slip.name, []byte(faulty)))
				if program != nil {
					diagnostics, _ = program.Check(t.Context(), talcheck.Options{})
				}
				if diag.Status(diagnostics) != diag.Rejected {
					t.Errorf("%s: status %d for\n%s", slip.name, diag.Status(diagnostics), faulty[span[0]:span[1]])
				}
			}
		}
		if planted == 0 {
			t.Errorf("%s: there is nowhere to plant it", slip.name)
		}
	}
}
