package talcheck_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// generated returns compiler-like x86 code of about so many instructions.
func generated(t testing.TB, instructions int) *talcheck.Program {
	var text bytes.Buffer
	if _, err := bench.Write(&text, io.Discard, bench.Options{Instructions: instructions, Seed: 1}); err != nil {
		t.Fatal(err)
	}
	source := diag.NewSource("generated.tal", text.Bytes())
	program, diagnostics := talcheck.Read(t.Context(), source)
	if program == nil {
		t.Fatal(render(source, diagnostics))
	}
	return program
}

func TestGeneratedCodeIsAccepted(t *testing.T) {
	program := generated(t, 20_000)
	if diagnostics, err := program.Check(t.Context(), talcheck.Options{}); err != nil || len(diagnostics) > 0 {
		t.Fatal(err, render(program.Source, diagnostics))
	}
}

func BenchmarkCheck(b *testing.B) {
	program := generated(b, 200_000)
	b.ReportAllocs()
	for b.Loop() {
		if diagnostics, err := program.Check(b.Context(), talcheck.Options{}); err != nil || len(diagnostics) > 0 {
			b.Fatal(err, render(program.Source, diagnostics))
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*program.Instructions()), "ns/instruction")
}
