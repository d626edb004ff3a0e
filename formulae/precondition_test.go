package formulae_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
)

func withDefs(t *testing.T, defs, text string) *Formula {
	t.Helper()
	s, err := syntax.ParseSequent(toy, defs+"\n|| "+text+" |- top")
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s.Left
}

func TestPrecondition(t *testing.T) {
	const defs = `
		def first = ra[int]
		def cell(x:N) = x[int]
		def pointer(x:N) = a[S(x)]
		def both(f:F, g:F) = f * g
		def inside(f:F) = a[f]
		def either = ra[int] | rb[int]
		def loop = ra[int] | a[int] * loop`
	for text, want := range map[string]string{
		"emp":                               "ra[_] * rb[_] * rc[_]",
		"(rb[int] * a[int]) * top":          "rb[int] * a[int] * top * ra[_] * rc[_]",
		"exists x:N. exists y:N. rb[int]":   "exists x:N. exists y:N. rb[int] * ra[_] * rc[_]",
		"a[ra[int]] * b[S(rb)]":             "a.ra[int] * b[S(rb)] * ra[_] * rb[_] * rc[_]",
		"ra[code { rb[int] }]":              "ra[code { rb[int] }] * rb[_] * rc[_]",
		"(ra[int] * top) & (rb[int] * top)": "((ra[int] * top) & (rb[int] * top)) * rc[_]",
		"ra[int] | rb[int]":                 "(ra[int] * rb[_] | rb[int] * ra[_]) * rc[_]",
		"ra[int] | ra[bool]":                "(ra[int] | ra[bool]) * rb[_] * rc[_]",
		"[ra[int] in top]":                  "[ra[int] in top] * ra[_] * rb[_] * rc[_]",
		"ra.a[int]":                         "ra.a[int] * ra[_] * rb[_] * rc[_]",
		"first * cell(rb) * pointer(rc)":    "first * cell(rb) * pointer(rc) * rc[_]",
		"both(first, inside(rb[int]))":      "both(first, inside(rb[int])) * rb[_] * rc[_]",
		"either":                            "(ra[int] * rb[_] | rb[int] * ra[_]) * rc[_]",
		"loop":                              "loop * rb[_] * rc[_]",
	} {
		if got := show(toy.Precondition(withDefs(t, defs, text))); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestPreconditionKeepsItsBinder(t *testing.T) {
	f := parse(t, "exists u:N. ra[S(u)]")
	if got := toy.Precondition(f); got.Op != OpExists || got.Vars[0] != f.Vars[0] || len(got.Body().Parts) != 3 {
		t.Errorf("got %s", show(got))
	}
}

func TestPreconditionOfDoublingDefinitions(t *testing.T) {
	var defs strings.Builder
	defs.WriteString("def d0(f:F) = f | ra[int]\n")
	for n := range 80 {
		fmt.Fprintf(&defs, "def d%d(f:F) = d%d(f * f) * d%[2]d(f)\n", n+1, n)
	}
	got := toy.Precondition(withDefs(t, defs.String(), "d80(emp)"))
	if last := got.Parts[len(got.Parts)-1]; show(last) != "rc[_]" {
		t.Errorf("the last part is %s", show(last))
	}
}
