package talcheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/infer"
)

var inferred = []string{"../testdata/cases/x86/infer/*.tal", "../testdata/programs/inference*.tal"}

// What is printed must pass with no more inference.
func TestInferredAnnotationsReadBack(t *testing.T) {
	for _, s := range samples(t, inferred...) {
		_, program, diagnostics := s.check(t)
		if len(diagnostics) > 0 {
			continue
		}
		annotated, _, _ := program.Annotate(t.Context(), talcheck.Options{})
		again := sample{s.name, program.WithAnnotations(annotated)}
		source, reread, diagnostics := again.check(t)
		if diag.Status(diagnostics) != diag.Accepted {
			t.Errorf("%s\n%s", again.text, render(source, diagnostics))
			continue
		}
		for i, b := range reread.Blocks {
			if (b.Type == nil) != (annotated.Blocks[i].Type == nil) {
				t.Errorf("%s: the annotation of %s is not printed", s.name, b.Name)
			}
		}
		for _, unit := range infer.Units(reread.Program) {
			if strings.Contains(s.name, "ok_sum") && infer.Needed(reread.Program, unit) {
				t.Errorf("%s still needs inference", s.name)
			}
		}
	}
}

// BenchmarkInference checks copies of every safe routine whose loops have no annotation.
func BenchmarkInference(b *testing.B) {
	text := "machine x86\n"
	for i, s := range samples(b, "../testdata/programs/inference_x86.tal") {
		if _, routine, _ := strings.Cut(s.text, "proc f"); !strings.Contains(s.name, "unsafe") && !strings.Contains(routine, "call") {
			for n := range 20 {
				text += fmt.Sprintf("proc f%d_%d%s", i, n, routine)
			}
		}
	}
	benchmarkCheck(b, text)
}

// BenchmarkSimpleLoops checks copies of the three loops that sum an array.
func BenchmarkSimpleLoops(b *testing.B) {
	text := "machine x86\n"
	for i, s := range samples(b, "../testdata/cases/x86/infer/ok_sum*.tal") {
		_, routine, _ := strings.Cut(s.text, "proc sum")
		routine, _, _ = strings.Cut(routine, "proc main")
		for n := range 300 {
			text += fmt.Sprintf("proc f%d_%d%s", i, n, routine)
		}
	}
	benchmarkCheck(b, text)
}
