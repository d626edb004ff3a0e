package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProve(t *testing.T) {
	var cells []string
	for i := range 500 {
		cells = append(cells, fmt.Sprintf("(l+%d)[int]", i))
	}
	huge := strings.Join(cells, " * ") + " |- " + strings.Join(cells, " :: ")
	for _, c := range []struct {
		flags, sequent string
		status         int
		first, within  string
	}{
		{"", "f:F, g:F, h:F || (f * g) :: h |- top", 0, "valid\n", "(f @ root, g @ root); h @ root ⊢ ⊤ @ root"},
		{"", "x:N, y:N || x[int] :: y[int] |- [y == x+1] * top", 0, "valid\n", "[y == x+1] ‖ int @ x; int @ x+1 ⊢"},
		{"", "i:I || a[S(i)] |- a[bool]", 1, "invalid\ni = ", "\na  "},
		{"--budget 3", "a[int] * b[int] |- b[int] * a[int]", 3, "unknown\n", "budget of 3 steps"},
		{"", "a[int] |- a[int] -", 2, "sequent:1:19: error[E102]", "^"},
		{"--machine x86", "l[_] |- junk(l, 8)", 0, "valid\n", "pieces"},
		{"--machine minikam", "l[_] |- junk(l, 8)", 1, "invalid\n", "l "},
		{"--machine arm", "emp |- emp", 2, "talcheck: ", "minikam"},
		{"--latex", "input_x[int] & top |- input_x[_]", 0, "valid\n", `\textsf{input\_x}{[}\textsf{int}{]} \mathbin{\&} \top`},
		{"--json", "emp |- top", 0, `{"validity":"valid","derivation":{"judgment":"emp @ root ⊢ ⊤ @ root","rule":"empE"`, `"rule":"⊤I"`},
		{"--json", "a[int] |- emp", 1, `{"validity":"invalid","counterexample":["a  0"]}`, ""},
		{"", huge, 0, "valid\n", " …\n"},
	} {
		var out strings.Builder
		status := run(t.Context(), strings.Fields("prove - "+c.flags), strings.NewReader(c.sequent), &out, &out)
		if got := out.String(); status != c.status || !strings.HasPrefix(got, c.first) || !strings.Contains(got, c.within) || len(got) > 1<<20 {
			t.Errorf("prove %s %.80q: status %d, want %d, %q and %q in:\n%.1000s", c.flags, c.sequent, status, c.status, c.first, c.within, got)
		}
	}
}

func TestProveProblem(t *testing.T) {
	const header = "(declare-sort Loc 0) (declare-datatypes ((Node 0)) (((node (next Loc))))) (declare-heap (Loc Node))\n" +
		"(declare-const x Loc) (declare-const y Loc) (assert (pto x (node y)))\n"
	for status, c := range []struct{ rest, last string }{
		{"(assert (not (pto x (node y)))) (check-sat)", "unsat"},
		{"(assert (not (pto y (node x)))) (check-sat)", "sat"},
		{"(assert", "unknown"},
	} {
		name := filepath.Join(t.TempDir(), "problem.smt2")
		if err := os.WriteFile(name, []byte(header+c.rest), 0o666); err != nil {
			t.Fatal(err)
		}
		var out, errs strings.Builder
		if got := run(t.Context(), []string{"prove", name}, nil, &out, &errs); got != status || out.String() != c.last+"\n" {
			t.Errorf("%s: got %q and status %d, want %s and %d\n%s", c.rest, &out, got, c.last, status, &errs)
		}
	}
}
