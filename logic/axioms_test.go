package logic_test

import (
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
)

// Each hypothesis lacks one condition of its axiom, without which that is unsound.
func TestAxiomsRefuse(t *testing.T) {
	cancel, overlay := (*logic.Context).Cancel, (*logic.Context).Overlay
	for _, c := range []struct {
		axiom      func(*logic.Context, logic.Line)
		left, want string
	}{
		{overlay, "(x[int] * top) & (y[int] * top)", "Overlay: two cells may or may not overlap"},
		{cancel, "forall z:N. a[int] -o b[int] * false", "Cancel: the cells do not come back"},
		{cancel, "forall z:N. emp -o emp * z[top]", "Cancel: the cells do not come back"},
		{cancel, "forall z:N. top -o top * false", "Cancel: a cell may not exist"},
		{cancel, "forall z:N. p[int] -o p[int] * false", "Cancel: a cell may not exist"},
		{cancel, "forall z:I. emp -o emp * false", "a witness has the wrong kind"},
	} {
		sequent, err := syntax.ParseSequent(formulae.Plain, "x:N, y:N, p:P || "+c.left+" |- false")
		if err != nil {
			t.Fatal(err)
		}
		logic.Prove(formulae.Plain, sequent, func(context *logic.Context) {
			context.Fuel, context.Solver = 1000, func([]linear.Constraint) *linear.Refutation { return nil }
			if err := context.Try(func() { c.axiom(context, context.Lines()[0]) }); err == nil || err.Reason != c.want {
				t.Errorf("%s: got %v, want %s", c.left, err, c.want)
			}
		})
	}
}
