package bench

import (
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
)

func member(t *testing.T, name string, size int) string {
	t.Helper()
	shapes := append(Shapes(), Excesses()...)
	var tal strings.Builder
	if err := shapes[slices.IndexFunc(shapes, func(s Shape) bool { return s.Name == name })].Write(&tal, size); err != nil {
		t.Fatal(err)
	}
	return tal.String()
}

func read(t *testing.T, tal string) *talcheck.Program {
	t.Helper()
	program, faults := talcheck.Read(t.Context(), diag.NewSource("shape.tal", []byte(tal)))
	if program == nil {
		t.Fatal(faults[0].Message)
	}
	return program
}

// At this size a fold is cut into stages, and a search that looked at every line
// for each guess would pass the budget.
func TestLargeJumpsAreCertified(t *testing.T) {
	const size, stepsEach = 4000, 400
	for _, name := range []string{
		"objects-folded", "objects-segment", "objects-tree", "objects-unnamed", "stack-x86-list", "stack-x86-counted", "stack-x86-segment",
		"regions-unnamed", "regions-dropped-lists", "regions-frames", "annotation-strangers", "annotation-witnesses", "annotation-backward",
		"annotation-binders", "annotation-choices", "annotation-lists", "annotation-arrays", "annotation-buffers", "annotation-refs",
		"annotation-loans", "lemma-lists", "hints",
	} {
		t.Run(name, func(t *testing.T) {
			program := read(t, member(t, name, size))
			certificate, faults, err := program.Certify(t.Context(), talcheck.Options{Budget: size * stepsEach})
			if certificate == nil {
				t.Fatal(faults[0].Message, err)
			}
			if refusals, err := verify.Verify(t.Context(), program.Program, certificate); len(refusals) > 0 || err != nil {
				t.Error(refusals, err)
			}
		})
	}
}

func TestLargeJumpsWithAFaultAreRejected(t *testing.T) {
	for _, c := range []struct{ name, right, wrong string }{
		{"objects-folded", "immed1 nil\n", "immed1 1\n"},
		{"stack-x86-list", "n+300", "n+301"},
		{"annotation-buffers", "[rdi+12024], rax", "[rdi+12024], rdi"},
		{"annotation-lists", "b150[S(nil)]", "b150[S(1)]"},
	} {
		tal := member(t, c.name, 300)
		faults, _ := read(t, strings.Replace(tal, c.right, c.wrong, 1)).Check(t.Context(), talcheck.Options{Budget: 100_000_000})
		if diag.Status(faults) != diag.Rejected {
			t.Errorf("%s with %q: got %v", c.name, c.wrong, faults)
		}
	}
}

// With steps to spare, only the limits of nesting keep these from overflowing the stack or running for hours.
func TestEndlessUnfoldingsAreCutShort(t *testing.T) {
	for name, want := range map[string]int{
		"endless-type": diag.Rejected, "endless-conjunction": diag.Accepted,
		"endless-wand": diag.Undecided, "endless-reserve": diag.Undecided, "endless-path": diag.Undecided,
		"endless-argument": diag.Undecided, "containers": diag.Undecided,
	} {
		faults, _ := read(t, member(t, name, 1000)).Check(t.Context(), talcheck.Options{Budget: 50_000_000})
		if diag.Status(faults) != want {
			t.Errorf("%s: got %v", name, faults)
		}
	}
}

func TestAFaultBesideALongFoldIsNamed(t *testing.T) {
	for _, c := range []struct{ right, wrong, want string }{
		{"immed1 5\n", "selectStack 1\n", "[int], but"},
		{" * region(r) *", " *", "does not take region("},
	} {
		tal := strings.Replace(member(t, "objects-folded", 4000), c.right, c.wrong, 1)
		faults, _ := read(t, tal).Check(t.Context(), talcheck.Options{})
		if len(faults) != 1 || !strings.Contains(faults[0].Message, c.want) {
			t.Errorf("with %q: got %v", c.wrong, faults)
		}
	}
}
