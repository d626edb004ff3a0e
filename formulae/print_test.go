package formulae_test

import (
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
)

func TestPrintedAsWritten(t *testing.T) {
	for _, text := range []string{
		"a[int, u32, u8(i), t]", "a.x[int, int]", "p[_, _]", "p.x[f]", "(x-2)[_]", "a.(x+8*i)[S(a.(y+1))]",
		"more< :: x[int, _] :: f :: more>", "more<(x+8) * more>(a.x)", "junk(p, i-1) * array(a.x, 2*i, i16)",
		"f -o f -o f", "(f -o f) -o f", "f * (f * f)", "f * f | f & f", "(exists u:N. u[t]) * forall v:I. [0 <= v < i]",
		"[aligned(x+8, 16)] * [readable(x, i, u8)] * [a[int] in f] * [p != a.x]",
		"code forall u:N. { rb[S(u)] }", "code { emp }", "code { rc[_] * top }", "ref(heap, int, S(0) | live)",
		"S(-9223372036854775808*i-9223372036854775808)",
	} {
		if got := show(parse(t, text)); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
}

func TestPrintingWhatSubstitutionMakes(t *testing.T) {
	path := term(t, "a.x")
	for want, f := range map[string]*Formula{
		"a.x[int]":           At(path, Int),
		"b[root.a.x[int]]":   In(term(t, "b"), At(path, Int)),
		"(0)[int]":           At(Number(0), Int),
		"root[f]":            At(Root, Variable(fv)),
		"junk(here, 8)":      Junk(Number(8)),
		"a[more<(here) | _]": In(term(t, "a"), Choice(Below, Any)),
		// Hiding this register would hide that it is owned twice.
		"code { ra[int] * ra[_] * rb[_] * rc[_] }": parse(t, "code { f }").Substitute([]*Var{fv}, []Arg{{Formula: parse(t, "ra[int]")}}),
	} {
		if got := show(f); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSpellingsAreDistinctAndStable(t *testing.T) {
	printer := Printer{Dialect: toy}
	want := []string{"x", "x_2", "x_2_2", "heap_2", "RA_2", "code_2", "x1_a", "x_3"}
	var vars []*Var
	for _, name := range []string{"x", "x", "x_2", "heap", "RA", "code", "1#a", ""} {
		vars = append(vars, NewVar(name, KindName))
	}
	for range 2 {
		for n, v := range vars {
			if got := printer.Term(v.Term()); got != want[n] {
				t.Errorf("%q is spelled %s, want %s", v.Name, got, want[n])
			}
		}
	}
}

func TestPrintDefAndSequent(t *testing.T) {
	const def = "def list(q:P) = [q == 0] | exists n:P. q[int, S(n)] * list(n)"
	s, err := syntax.ParseSequent(toy, def+"\nr:P || list(r) * more< |- top")
	if err != nil {
		t.Fatal(err)
	}
	if got := (&Printer{Dialect: toy}).Def(s.Left.Parts[0].Def); got != def {
		t.Errorf("got %s", got)
	}
	if got := (&Printer{Unicode: true}).Sequent(s); got != "r:P ‖ list(r) ⊗ more← ⊢ ⊤" {
		t.Errorf("got %s", got)
	}
}

// A generator makes well-kinded trees whose variables have clashing names.
type generator struct {
	*rand.Rand
	vars []*Var
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) variable(kind Kind) *Var {
	for {
		if v := pick(g, g.vars...); v.Kind == kind {
			return v
		}
	}
}

func (g generator) integer() Term {
	n := Number(pick[int64](g, 0, 0, 1, -1, 8, 8, 16, math.MinInt32))
	for g.IntN(3) == 0 {
		n = n.AddTimes(pick[int64](g, 1, -1, 8), g.variable(KindInteger).Term())
	}
	return n
}

func (g generator) name() Term {
	return pick(g, g.variable(KindName), toy.Atoms[0]).Term().Add(g.integer())
}

func (g generator) place() Term {
	return pick(g, g.name(), g.name(), g.name().Child(g.name()), g.variable(KindPlace).Term().Add(g.integer()))
}

func (g generator) bind() (generator, []*Var) {
	vars := []*Var{NewVar(pick(g, "x", "o", "a", "top", "ra", "in", "S"), Kind(g.IntN(5)))}
	return generator{g.Rand, append(vars, g.vars...)}, vars
}

func (g generator) cell(depth int) *Formula {
	switch g.IntN(min(depth, 3) + 3) {
	case 0:
		return Single(pick(g, g.place(), g.integer()))
	case 1:
		return Variable(g.variable(KindType))
	case 3:
		return Choice(g.cell(depth-1), g.cell(depth-1))
	case 4:
		inner, vars := g.bind()
		register := In(pick(g, toy.Registers...).Term(), inner.cell(0))
		return Code(toy.Precondition(Exists(vars, Star(inner.formula(depth-1), register))))
	}
	return pick(g, Any, Int, Char, Bool, Live, Dead)
}

func (g generator) formula(depth int) *Formula {
	if depth == 0 {
		return pick(g, Emp, Top, False, MoreDown, MoreUp, Variable(g.variable(KindFormula)), g.cell(0),
			Compare(g.integer(), pick(g, OpLess, OpLessEqual), g.integer()), Compare(g.place(), OpNotEqual, g.integer()),
			In(g.place(), pick(g, Below, Above, Junk(g.integer()), Array(g.integer(), Narrow(2, true)))))
	}
	next := func() *Formula { return g.formula(g.IntN(depth)) }
	switch g.IntN(8) {
	case 0:
		inner, vars := g.bind()
		return pick(g, Exists, Forall)(vars, inner.formula(depth-1))
	case 1:
		return In(g.place(), next())
	case 2:
		return &Formula{Op: pick(g, OpWand, OpLends), Parts: []*Formula{next(), next()}}
	case 3:
		start := g.place().Last()
		return Adjacent(In(start, g.cell(depth)), In(start.Plus(8), Narrow(4, false)), In(start.Plus(pick[int64](g, 12, 16)), Any))
	}
	return pick(g, Star, Adjacent, With, Choice)([]*Formula{next(), next(), next()}[:2+g.IntN(2)]...)
}

func TestRoundTrip(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2)), free}
	for n := range 2000 {
		f := g.formula(5)
		printer := Printer{Dialect: toy, Unicode: n%2 == 0}
		for _, v := range free {
			printer.Term(v.Term())
		}
		text := printer.Formula(f)
		if back := parse(t, text); !back.Equal(f) {
			t.Fatalf("%s\ncame back as\n%s", text, show(back))
		}
	}
}
