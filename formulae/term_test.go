package formulae_test

import (
	"math"
	"testing"

	. "github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
)

// toy is a machine of bytes with three registers.
var toy = &Dialect{
	Name: "toy", Word: 8, Registers: NewRegisters("ra", "rb", "rc"),
	Atoms: []*Var{NewAtom("a"), NewAtom("b"), NewAtom("heap")},
}

// The free variables of the tests' formulae.
var (
	x, y = NewVar("x", KindName), NewVar("y", KindName)
	i, j = NewVar("i", KindInteger), NewVar("j", KindInteger)
	p    = NewVar("p", KindPlace)
	ty   = NewVar("t", KindType)
	fv   = NewVar("f", KindFormula)
	free = []*Var{x, y, i, j, p, ty, fv}
)

func parse(t *testing.T, text string) *Formula {
	t.Helper()
	f, err := syntax.ParseFormula(toy, text, free...)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return f
}

func term(t *testing.T, text string) Term { return parse(t, "S("+text+")").Term }

func show(f *Formula) string { return (&Printer{Dialect: toy}).Formula(f) }

func TestTermEquality(t *testing.T) {
	for _, c := range []struct {
		left, right string
		equal       bool
	}{
		{"x+i+j", "j+(x+i)", true},
		{"2*(i+1)-i", "i+2", true},
		{"i-i", "nil", true},
		{"x+i-i", "x", true},
		{"a.x+1", "a.(x+1)", true},
		{"0x10", "16", true},
		{"(a+1).x", "a.(x+1)", false},
		{"a.x", "b.x", false},
		{"a.x", "x", false},
		{"x+i", "x+2*i", false},
		{"x+i", "x+j", false},
		{"x", "0", false},
	} {
		left, right := term(t, c.left), term(t, c.right)
		if left.Equal(right) != c.equal || right.Equal(left) != c.equal {
			t.Errorf("%s equals %s: want %v", c.left, c.right, c.equal)
		}
	}
}

func TestTermKindsAndDistances(t *testing.T) {
	for text, want := range map[string]Kind{"3": KindInteger, "i+1": KindInteger, "x+i": KindName, "a.x": KindPlace, "p+1": KindPlace} {
		if got := term(t, text).Kind(); got != want {
			t.Errorf("%s has kind %v, want %v", text, got, want)
		}
	}
	if d, ok := term(t, "a.(x+2*i+3)").Distance(term(t, "a.(x+i)")); !ok || !d.Equal(term(t, "i+3")) {
		t.Errorf("distance is %v, %v; want i+3", d, ok)
	}
	if d, ok := term(t, "a.x").Distance(term(t, "b.x")); ok {
		t.Errorf("places in different containers are %v apart", d)
	}
}

func TestArithmeticNeverWraps(t *testing.T) {
	least, most := Number(math.MinInt64), Number(math.MaxInt64)
	for name, compute := range map[string]func() Term{
		"most+1":   func() Term { return most.Plus(1) },
		"least-1":  func() Term { return least.Plus(-1) },
		"-least":   func() Term { return least.Times(-1) },
		"least*-1": func() Term { return Number(-1).Times(math.MinInt64) },
		"2*most":   func() Term { return most.Times(2) },
		"factor":   func() Term { return i.Term().Times(math.MaxInt64).Add(i.Term()) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() != ErrOverflow {
					t.Error("no overflow")
				}
			}()
			compute()
		})
	}
}
