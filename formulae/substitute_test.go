package formulae_test

import (
	"testing"

	. "github.com/talcheck/tal/formulae"
)

func TestSubstitution(t *testing.T) {
	termArg := func(text string) Arg { return Arg{Term: term(t, text)} }
	for _, c := range []struct {
		text string
		vars []*Var
		args []Arg
		want string
	}{
		{"x[S(y)]", []*Var{x, y}, []Arg{y.Arg(), x.Arg()}, "y[S(x)]"},
		{"S(2*i+j)", []*Var{i, j}, []Arg{termArg("j+1"), termArg("i")}, "S(i+2*j+2)"},
		{"(x+i)[int]", []*Var{x, i}, []Arg{termArg("y+i"), termArg("8")}, "(y+i+8)[int]"},
		{"S(x.(y+1))", []*Var{x}, []Arg{termArg("a+2")}, "S((a+2).(y+1))"},
		{"S(p+8)", []*Var{p}, []Arg{termArg("a.x")}, "S(a.(x+8))"},
		{"S(p+8)", []*Var{p}, []Arg{termArg("i")}, "S(i+8)"},
		{"a[t] * f", []*Var{ty, fv}, []Arg{{Formula: Int}, {Formula: parse(t, "b[t]")}}, "a[int] * b[t]"},
		{"exists x:N. x[S(y)]", []*Var{y}, []Arg{x.Arg()}, "exists z:N. z[S(x)]"},
	} {
		if got := parse(t, c.text).Substitute(c.vars, c.args); !got.Equal(parse(t, c.want)) {
			t.Errorf("%s became %s, want %s", c.text, show(got), c.want)
		}
	}
}

func TestBindersNeverCapture(t *testing.T) {
	f := Exists([]*Var{x}, Star(In(x.Term(), Single(y.Term())), Variable(fv)))
	got := f.Substitute([]*Var{y, fv, x}, []Arg{x.Arg(), {Formula: In(x.Term(), Int)}, y.Arg()})
	if want := parse(t, "exists z:N. z[S(x)] * x[int]"); !got.Equal(want) {
		t.Errorf("got %s, want %s", show(got), show(want))
	}
	isX := func(v *Var) bool { return v == x }
	if f.Mentions(isX) || !got.Mentions(isX) {
		t.Error("x must be bound before, and free after")
	}
}

func TestEquality(t *testing.T) {
	distinct := []string{
		"exists u:N, v:N. u[S(v)]", "exists u:N, v:N. v[S(u)]", "exists u:N, v:P. u[S(v)]", "forall u:N, v:N. u[S(v)]",
		"exists u:N, v:N. u[S(x)]", "a[u8]", "a[i8]", "a[u16]", "a[u8(0)]", "f * top", "top * f", "f :: top", "[i < j]", "[i <= j]",
	}
	for m, left := range distinct {
		for n, right := range distinct {
			if parse(t, left).Equal(parse(t, right)) != (m == n) {
				t.Errorf("%s equals %s: want %v", left, right, m == n)
			}
		}
	}
}
