package figure

import (
	"slices"
	"strings"
	"testing"
)

func TestLaTeXKeepsWordsApart(t *testing.T) {
	if got, want := math("[g in f] ⊢ x_1"), `{[}\textsf{g}\ \textsf{in}\ \textsf{f}{]} \vdash  \textsf{x\_1}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLaTeXCutsATreeThatIsTooWideForTeX(t *testing.T) {
	leaf := &Tree{Judgment: strings.Repeat("x", 97), Rule: "hyp"}
	got := (&Tree{Judgment: "y", Rule: "r", Premises: slices.Repeat([]*Tree{leaf}, 200)}).LaTeX()
	if strings.Count(got, `\infer{0}`) != 16 || !strings.Contains(got, "\\hypo{\\ldots }\n\\infer{17}") {
		t.Error(got)
	}
}
