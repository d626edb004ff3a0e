package semantics_test

import (
	"os"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/x86"
)

var plain = semantics.Model{Dialect: formulae.Plain}

func sequent(t testing.TB, d *formulae.Dialect, text string) formulae.Sequent {
	t.Helper()
	s, err := syntax.ParseSequent(d, text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s
}

// samples returns the sample sequents by their verdicts.
func samples(t testing.TB) map[string][]string {
	text, err := os.ReadFile("../testdata/cases/logic/sequents.txt")
	if err != nil {
		t.Fatal(err)
	}
	byVerdict := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.SplitN(strings.TrimSpace(line), " | ", 3); len(fields) == 3 && line[0] != '#' {
			byVerdict[fields[0]] = append(byVerdict[fields[0]], fields[2])
		}
	}
	return byVerdict
}

func checkRefute(t *testing.T, d *formulae.Dialect, valid, invalid []string) {
	t.Helper()
	for _, text := range valid {
		if state, found := semantics.Refute(d, sequent(t, d, text), semantics.Bounds{Tries: 500}); found {
			t.Errorf("%s is refuted by\n%v", text, state)
		}
	}
	for _, text := range invalid {
		s := sequent(t, d, text)
		state, found := semantics.Refute(d, s, semantics.Bounds{})
		model := semantics.Model{Dialect: d}
		if !found {
			t.Errorf("%s is not refuted", text)
		} else if model.Satisfies(state.Memory, s.Left, semantics.Place{}, state.Valuation) != semantics.Yes ||
			model.Satisfies(state.Memory, s.Right, semantics.Place{}, state.Valuation) != semantics.No {
			t.Errorf("%s is not refuted by\n%v", text, state)
		}
	}
}

func TestRefuteSamples(t *testing.T) {
	cases := samples(t)
	checkRefute(t, formulae.Plain, cases["valid"], append(cases["invalid"], cases["notvalid"][1:]...))
}

const lists = `def list(p:P) = [p == nil] | exists a:N, q:P. [p == a] * a[int, S(q)] * list(q)
	def lseg(p:P, e:P) = [p == e] | exists a:N, q:P. [p == a] * a[int, S(q)] * lseg(q, e) `

func TestRefuteLogic(t *testing.T) {
	checkRefute(t, formulae.Plain, []string{
		lists + "p:P, q:P || lseg(p, q) * list(q) |- list(p)",
		"n:I || a[S(n)] |- a[S(n)] * [n+1 > n]",
		"a[int] |- exists n:I. a[S(n)] * [2*n+1 > 2*n]",
		"emp |- exists n:I. [3*n > 1000] * [3*n < 1004]",
		"emp |- exists n:I, m:I. [n + m == 1000] * [n - m == 500]",
		"emp |- exists x:N, y:N, z:N. [y == x+20] * [z == y+20] * [z == a]",
		"emp |- exists x:N. [x != a] * [x != b]",
		"p:P || emp |- p[emp]",
		"p:P || p[int] |- [p != 0] * top",
		"emp |- [a[int] in a[int] * b[int]]",
		"more< |- more< * junk(a, 0)",
		"more< |- exists x:N. more< * x[_] * top",
		"more< |- more< :: top",
		"more<(l) * more>(l) |- more< :: more>",
		"junk(l, 100) |- exists n:I. junk(l, n) * (l+n)[_] * [n > 3]",
		"junk(l, 100) |- exists n:I. junk(l, n) * top * [n == 50]",
		"junk(l, 100) |- exists x:N. x[_] * top * [x == l+50]",
		"junk(l, 20) |- (top & junk(l, 10)) :: top",
		"junk(l, 1000000000000) |- array(l, 1000000000000, _)",
		"a[int] |- exists t:T. a[t] * (b[int] -o b[t])",
		"a[int] |- exists t:T. a[t] & (b[t] -o a[int] * b[int])",
		"a[code { b[int] }] * c[S(1)] |- exists t:T. a[code { b[t] }] * c[t]",
		"def loop() = loop() loop() |- false",
		"a[ref(r, int)] |- a[ref(r, int)]",
		"l[more>] :: (l+1)[int] |- false",
	}, []string{
		lists + "p:P, q:P || lseg(p, q) |- list(p)",
		lists + "p:P || list(p) |- [p == nil] | exists a:N. a[int, S(0)]",
		"emp |- exists n:I. [3*n > 1000] * [3*n < 1002]",
		"emp |- exists x:N. [x == a] * [x == b]",
		"emp |- forall x:N. [x != a+7]",
		"forall x:N. [x != a] | [x != b] |- false",
		"emp |- forall t:T. a[t] -o a[int]",
		"emp |- forall f:F. f",
		"p:P || a[S(p)] |- a[int]",
		"p:P || a[S(p)] |- exists x:N. a[S(x)]",
		"t:T, u:T || a[t] * b[u] |- a[u] * b[t]",
		"n:I || emp |- junk(a, n) -o [n > 0] * top",
		"n:I || [n < 0] |- junk(a, n) | array(a, n, int)",
		"l:N || [aligned(l, 8)] |- [aligned(l+4, 8)]",
		"emp |- [a[int] in a[S(1)]]",
		"emp |- [readable(a, 1, int)]",
		"a[code { b[int] }] * c[_] |- exists t:T. a[code { b[t] }] * c[t]",
		"a[int] |- a[code { top }]",
		"(top -o a[int] * top) |- a[int]",
		"l[int] * top |- l[int] :: top",
	})
}

func TestRefuteOnMachines(t *testing.T) {
	checkRefute(t, x86.Set.Dialect, []string{
		"l[_] |- junk(l, 8)",
		"junk(l, 8) |- l[_]",
		"l[int] |- l[u32, u16, i8, u8]",
		"l[u32, u32] |- l[int]",
		"l[S(258)] |- l[u8(2), u8(1), u16(0), u32(0)]",
		"l[i8(-1)] |- l[u8(255)]",
		"l[S(p)] |- junk(l, 3) * junk(l+3, 5)",
		"l[S(p)] |- (junk(l, 3) :: junk(l+3, 5)) & l[S(p)]",
		"l[int] * (l+4)[int] |- false",
		"array(l, 2, int) |- array(l, 4, u32)",
		"more< :: l[int] |- more< :: (l-8)[_] :: l[int]",
	}, []string{
		"l[S(p)] |- l[u32, u32]",
		"l[u32] * junk(l+4, 4) |- l[int]",
		"l[u32] |- l[_]",
		"l[u8] |- l[u8(0)]",
		"l[int] * (l+9)[int] |- l[int] :: (l+9)[int]",
		"rax[int] |- rax[char]",
	})
	checkRefute(t, minikam.Set.Dialect, []string{"r:N || region(r) |- r[live] * top"}, []string{
		"r:N || region(r) |- r[live]",
		"r:N, a:N || region(r) * r.a[int] |- region(r)",
	})
}

func TestCounterexampleText(t *testing.T) {
	state, _ := semantics.Refute(formulae.Plain,
		sequent(t, formulae.Plain, "x:N, y:N, f:F || x[int] :: f :: y[S(x)] |- [y == x+1] * top"), semantics.Bounds{})
	want := "x = x1\ny = x1+2\nf = only {x1+1: 0}\nx1    0\nx1+1  0\nx1+2  &x1\n"
	if state.String() != want {
		t.Errorf("got\n%vwant\n%s", state, want)
	}
}

func BenchmarkRefute(b *testing.B) {
	for _, text := range samples(b)["invalid"] {
		s := sequent(b, formulae.Plain, text)
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				semantics.Refute(formulae.Plain, s, semantics.Bounds{})
			}
		})
	}
}
