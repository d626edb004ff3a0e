package talcheck_test

import (
	"slices"
	"testing"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// Summaries list the assumptions of the program as written, so an annotation
// that a certificate adds must not bring in another.
func TestAddedAnnotationAllowsNoFiniteStack(t *testing.T) {
	read := func(annotation string) *talcheck.Program {
		const hidden = "\nf: forall l, p:N. { rsp[S(l)] * l[int] * rdi[S(p)] * p[_] * top }\n mov qword ptr [rdi], 1\n ud2"
		p, diagnostics := talcheck.Read(t.Context(), diag.NewSource("f.tal", []byte("machine x86\nmain:\n ud2\nspare: "+annotation+"\n ud2"+hidden)))
		if p == nil {
			t.Fatal(diagnostics)
		}
		return p
	}
	written, finite := read(""), read("forall l:N. { rsp[S(l+8)] * junk(l, 8) }")
	written.Blocks = slices.Clone(finite.Blocks)
	for p, want := range map[*talcheck.Program]int{written: diag.Rejected, finite: diag.Accepted} {
		diagnostics, _ := p.Check(t.Context(), talcheck.Options{})
		if got := diag.Status(diagnostics); got != want || (p.Assumptions() != nil) != (want == diag.Accepted) {
			t.Errorf("got status %d, assuming %q; want %d", got, p.Assumptions(), want)
		}
	}
}
