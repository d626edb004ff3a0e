package semantics_test

import (
	"slices"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/x86"
)

func states(t testing.TB, model semantics.Model, text string) (list []semantics.State) {
	s := sequent(t, model.Dialect, text+" |- top")
	for state, v := range model.Enumerate(s.Vars, s.Left) {
		if v != semantics.Yes {
			t.Fatalf("%s: %v for\n%v", text, v, state)
		}
		list = append(list, state)
	}
	return list
}

func TestEnumerateIsExhaustiveUpToRenaming(t *testing.T) {
	var got []string
	for _, state := range states(t, plain, "x:N, y:N || (x[live] * top) & (y[live] * top) & (x[_] | x[_] :: y[_] | x[_] * y[_] * [y != x+1] * [y != x-1] * [y != x+2])") {
		got = append(got, state.String())
	}
	want := []string{
		"x = x1\ny = x1\nx1  live\n",
		"x = x1\ny = x1+1\nx1    live\nx1+1  live\n",
		"x = x1\ny = y1\nx1  live\ny1  live\n",
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEnumerateGrowsListsInOrder(t *testing.T) {
	model := semantics.Model{Dialect: formulae.Plain, Bounds: semantics.Bounds{Size: 3}}
	var firstSeen []int
	for _, state := range states(t, model, lists+"p:P, q:P || lseg(p, q) * list(q)") {
		if nodes := len(state.Memory) / 2; !slices.Contains(firstSeen, nodes) {
			firstSeen = append(firstSeen, nodes)
		}
	}
	if !slices.Equal(firstSeen, []int{0, 1, 2, 3}) {
		t.Errorf("got lengths in the order %v", firstSeen)
	}
}

func TestFitsDropsOnlyDeadRegions(t *testing.T) {
	model := semantics.Model{Dialect: minikam.Set.Dialect, Bounds: semantics.Bounds{Tries: 1}}
	for text, want := range map[string]semantics.Verdict{
		"r[dead] * r.a[int, int] * acc1[_] |- acc1[_]":             semantics.Yes,
		"r[dead] * r.a[int, int] * acc1[_] |- acc1[_] * r.a[int]":  semantics.Yes,
		"r[dead] * r.a[int, int] * acc1[_] |- acc1[_] * r.a[live]": semantics.No,
		"region(r) * acc1[_] |- acc1[_]":                           semantics.No,
		"acc2[dead] * acc1[_] |- acc1[_]":                          semantics.No,
	} {
		s := sequent(t, model.Dialect, text)
		got := semantics.Unknown
		for state := range model.Enumerate(nil, s.Left) {
			got = model.Fits(state.Memory, semantics.Closure{Formula: s.Right})
		}
		if got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestCallerJudgesReturnAddresses(t *testing.T) {
	s := sequent(t, formulae.Plain, "emp |- exists t:T. a[code { b[t] }] * b[t]")
	a, b := s.Right.Body().Parts[0].Term.Head(), s.Right.Body().Parts[1].Term.Head()
	m := semantics.Join(
		semantics.Cell(formulae.Plain, semantics.Path(a), semantics.Code(semantics.Label{Resume: 1})),
		semantics.Cell(formulae.Plain, semantics.Path(b), semantics.Integer(7)))
	if got := plain.Satisfies(m, s.Right, semantics.Place{}, nil); got != semantics.Unknown {
		t.Errorf("without a judge, got %v", got)
	}
	for _, want := range []semantics.Verdict{semantics.No, semantics.Yes} {
		model := plain
		model.Code = func(_ semantics.Label, precondition semantics.Closure) semantics.Verdict {
			if values := precondition.Valuation[s.Right.Vars[0]].Values; !slices.Equal(values, []semantics.Value{semantics.Integer(7)}) {
				t.Errorf("the judge is given t = %v", values)
			}
			return want
		}
		if got := model.Satisfies(m, s.Right, semantics.Place{}, nil); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestReadableDescribesConstants(t *testing.T) {
	s := sequent(t, formulae.Plain, "[readable(a, 1, bool)] |- [readable(a, 2, int)]")
	model := plain
	model.Constants = semantics.Cell(formulae.Plain, semantics.Path(s.Left.Term.Head()), semantics.Integer(1))
	if got := model.Satisfies(nil, formulae.Wand(s.Left, s.Right), semantics.Place{}, nil); got != semantics.No {
		t.Errorf("got %v", got)
	}
}

func BenchmarkSatisfiesEntry(b *testing.B) {
	model, entry := semantics.Model{Dialect: x86.Set.Dialect}, x86.Set.Entry.Body()
	for state := range model.Enumerate(nil, entry) {
		for b.Loop() {
			if got := model.Satisfies(state.Memory, entry, semantics.Place{}, nil); got != semantics.Yes {
				b.Fatal(got)
			}
		}
		break
	}
}

func TestArgumentsThatDoubleAreGivenUpOn(t *testing.T) {
	f := formulae.NewVar("f", formulae.KindFormula)
	def := &formulae.Def{Name: "d", Params: []*formulae.Var{f}, Body: formulae.Variable(f), Kind: formulae.KindFormula}
	for range 80 {
		twice := formulae.Arg{Formula: formulae.Star(formulae.Variable(f), formulae.Variable(f))}
		def = &formulae.Def{Name: "d", Params: def.Params, Body: formulae.Call(def, twice), Kind: def.Kind}
	}
	huge := formulae.Sequent{Left: formulae.Top, Right: formulae.Call(def, formulae.Arg{Formula: formulae.Emp})}
	if state, found := semantics.Refute(formulae.Plain, huge, semantics.Bounds{Steps: 2000}); found {
		t.Errorf("got %v", state)
	}
}
