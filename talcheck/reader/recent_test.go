package reader

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/x86"
)

// Taking one line for another would check a program that was never written.
func TestRecentInstructionsAreThoseParsed(t *testing.T) {
	starts := []string{"nop", "ret", "push rbx", "mov rax, 1", "mov rax, qword ptr [rbx+1", "jmp rax", "jmp f", "f: nop", "end", "fold d"}
	ends := []string{"", "", "]", "0", "1]", "000000000000", " ", "        ", "\t", "\r", ";", "; x", "/", "//", ":", " with x = 1", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1 << 20} { // with one entry, every spelling meets every other
		remembering, parsing := newScanner(x86.Set, size), newScanner(x86.Set, 0)
		for range 20_000 {
			line := starts[random.IntN(len(starts))]
			for range random.IntN(5) {
				line += ends[random.IntN(len(ends))]
			}
			text := strings.Repeat(line+"\n", 2) + strings.Repeat("\n", 32)
			for _, start := range []int{0, len(line) + 1} {
				remembering.restart(text)
				parsing.restart(text)
				got, want := skipSpace(text, remembering.line(start)), skipSpace(text, parsing.statement(wordAt(text, start)))
				if got != want || !slices.Equal(remembering.code, parsing.code) ||
					!slices.Equal(remembering.items, parsing.items) || len(remembering.faults) != len(parsing.faults) {
					t.Fatalf("%q ends at %d for %d\n%s", line, got, want, cmp.Diff(parsing.code, remembering.code))
				}
			}
		}
	}
}
