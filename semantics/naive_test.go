package semantics_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
)

var rounds = flag.Int("rounds", 80, "random formulae in each comparison with brute force")

// The naive reading works out the set of all memories of a formula in a small
// universe, and uses nothing of the package under test.

var l, a, b, x = formulae.NewAtom("l"), formulae.NewAtom("a"), formulae.NewAtom("b"), formulae.NewAtom("x")

type path []semantics.Name

func step(atom *formulae.Var, offset int64) semantics.Name {
	return semantics.Name{Atom: atom, Offset: offset}
}

// Formulae name only the first few places of the universe. The others hold only junk.
var universe = []path{
	{step(l, 0)}, {step(l, 1)}, {step(a, 0)}, {step(l, 2), step(b, 0)},
	{step(l, -1)}, {step(l, 2)}, {step(l, 3)}, {step(x, 0)},
}

const named = 4

// A small memory has two bits for each place: absent, junk, 0 or 256.
type small uint16

func (m small) at(i int) int  { return int(m >> (2 * i) & 3) }
func (m small) domain() small { return (m | m>>1) & 0x5555 * 3 }

var smalls = func() (all []small) {
	for m := range 1 << 16 {
		if m>>(2*named)&0xAA == 0 && small(m).at(named-1) < 3 {
			all = append(all, small(m))
		}
	}
	return all
}()

func (m small) memory() (memory semantics.Memory) {
	values := []semantics.Value{1: semantics.Junk, semantics.Integer(0), semantics.Integer(256)}
	for i, names := range universe {
		var p semantics.Place
		for _, name := range names {
			p = p.Child(name)
		}
		if m.at(i) != 0 {
			memory = append(memory, semantics.Cell(formulae.Plain, p, values[m.at(i)])...)
		}
	}
	return memory
}

// distance returns how far q comes after p, or 0 if it does not.
func distance(p, q path) int64 {
	for i := range min(len(p), len(q)) {
		if p[i].Atom != q[i].Atom {
			return 0
		} else if p[i] != q[i] {
			return max(0, q[i].Offset-p[i].Offset)
		}
	}
	return 0
}

func (m small) paths() (paths []path) {
	for i, p := range universe {
		if m.at(i) != 0 {
			paths = append(paths, p)
		}
	}
	return paths
}

var adjacency = map[[2]small]bool{}

func adjacent(m, n small) bool {
	key := [2]small{m.domain(), n.domain()}
	if known, ok := adjacency[key]; ok {
		return known
	}
	ps, qs, ordered, meet := m.paths(), n.paths(), true, m == 0 || n == 0
	for _, p := range ps {
		for _, q := range qs {
			last := !slices.ContainsFunc(ps, func(r path) bool { return distance(p, r) > 0 })
			first := !slices.ContainsFunc(qs, func(r path) bool { return distance(r, q) > 0 })
			ordered, meet = ordered && distance(p, q) > 0, meet || last && first && distance(p, q) == 1
		}
	}
	adjacency[key] = ordered && meet
	return ordered && meet
}

type set [1 << 16]bool

// splits lists every pair of disjoint small memories.
var splits = func() (pairs [][2]small) {
	for _, m := range smalls {
		places := m.domain() & 0x5555
		for part := places; ; part = (part - 1) & places {
			if pairs = append(pairs, [2]small{m & (part * 3), m &^ (part * 3)}); part == 0 {
				break
			}
		}
	}
	return pairs
}()

func denote(f *formulae.Formula, at path) *set {
	name := func(t formulae.Term) semantics.Name { return step(t.Head(), t.Offset) }
	result := new(set)
	where := func(holds func(small) bool) *set {
		for _, m := range smalls {
			result[m] = holds(m)
		}
		return result
	}
	switch f.Op {
	case formulae.OpEmp, formulae.OpTop, formulae.OpFalse:
		return where(func(m small) bool { return f.Op == formulae.OpTop || f.Op == formulae.OpEmp && m == 0 })
	case formulae.OpEqual, formulae.OpNotEqual:
		result[0] = f.Parts[0].Term.Equal(f.Parts[1].Term) == (f.Op == formulae.OpEqual)
		return result
	case formulae.OpAny, formulae.OpInt, formulae.OpBool:
		if i := slices.IndexFunc(universe, func(p path) bool { return slices.Equal(p, at) }); i >= 0 {
			result[1<<(2*i)], result[2<<(2*i)], result[3<<(2*i)] = f.Op == formulae.OpAny, true, f.Op != formulae.OpBool
		}
		return result
	case formulae.OpIn:
		return denote(f.Body(), append(slices.Clip(at), name(f.Term)))
	case formulae.OpExists, formulae.OpForall:
		var instances []*formulae.Formula
		for _, t := range []formulae.Term{a.Term(), b.Term(), x.Term(), a.Term().Plus(-1), x.Term().Plus(-1), b.Term().Plus(-1), formulae.NewAtom("new").Term()} {
			instances = append(instances, f.Instantiate([]formulae.Arg{{Term: t}}))
		}
		for offset := int64(-2); offset <= 3; offset++ {
			instances = append(instances, f.Instantiate([]formulae.Arg{{Term: l.Term().Plus(offset)}}))
		}
		if f.Op == formulae.OpForall {
			return denote(formulae.With(instances...), at)
		}
		return denote(formulae.Choice(instances...), at)
	}
	rest := *f
	if rest.Parts = f.Parts[1:]; len(rest.Parts) == 1 {
		rest = *f.Parts[1]
	}
	p, q := denote(f.Parts[0], at), denote(&rest, at)
	switch f.Op {
	case formulae.OpWith:
		return where(func(m small) bool { return p[m] && q[m] })
	case formulae.OpChoice:
		return where(func(m small) bool { return p[m] || q[m] })
	case formulae.OpWand:
		where(func(small) bool { return true })
	}
	for _, pair := range splits {
		switch m, n := pair[0], pair[1]; {
		case !p[m]:
		case f.Op == formulae.OpWand:
			result[n] = result[n] && q[m|n]
		case q[n] && (f.Op == formulae.OpStar || adjacent(m, n)):
			result[m|n] = true
		}
	}
	return result
}

// A grammar makes random formulae. The universe is too small for wands and
// quantifiers together, or for a wand with :: around top.
type grammar struct {
	*rand.Rand
	joins       []func(f, g *formulae.Formula) *formulae.Formula
	quantifiers int
	vars        []*formulae.Var
}

func binary(join func(...*formulae.Formula) *formulae.Formula) func(f, g *formulae.Formula) *formulae.Formula {
	return func(f, g *formulae.Formula) *formulae.Formula { return join(f, g) }
}

func newGrammar(seed uint64, more ...func(f, g *formulae.Formula) *formulae.Formula) grammar {
	joins := append(more, binary(formulae.Star), binary(formulae.Star), binary(formulae.With), binary(formulae.Choice))
	return grammar{Rand: rand.New(rand.NewPCG(seed, 1)), joins: joins}
}

func (g grammar) place() formulae.Term {
	if len(g.vars) > 0 && g.IntN(3) > 0 {
		return g.vars[g.IntN(len(g.vars))].Term().Plus(g.Int64N(2))
	}
	return []formulae.Term{l.Term(), l.Term().Plus(1), a.Term()}[g.IntN(3)]
}

func (g grammar) formula(depth int) *formulae.Formula {
	switch n := g.IntN(20); {
	case g.quantifiers > 0 && depth > 0 && n < 10:
		v := formulae.NewVar("v", formulae.KindName)
		g.vars, g.quantifiers = append(slices.Clip(g.vars), v), g.quantifiers-1
		if n < 3 {
			return formulae.Forall([]*formulae.Var{v}, g.formula(depth))
		}
		return formulae.Exists([]*formulae.Var{v}, g.formula(depth))
	case depth > 0 && g.IntN(6) > 0:
		return g.joins[g.IntN(len(g.joins))](g.formula(depth-1), g.formula(depth-1))
	case n < 7:
		return []*formulae.Formula{formulae.Emp, formulae.Emp, formulae.False, formulae.Top}[min(n, 3)]
	case n == 7:
		return formulae.In(l.Term().Plus(2).Child(b.Term()), formulae.Any)
	case n < 11 && len(g.vars) == 1:
		return formulae.Star(formulae.Top, formulae.Compare(g.place(), formulae.OpEqual+formulae.Op(n%2), g.place()))
	}
	return formulae.In(g.place(), []*formulae.Formula{formulae.Any, formulae.Int, formulae.Bool}[g.IntN(3)])
}

func TestSatisfactionAgreesWithBruteForce(t *testing.T) {
	quantified := newGrammar(3, binary(formulae.Adjacent))
	quantified.quantifiers = 1
	for name, g := range map[string]grammar{
		"adjacency":   newGrammar(1, binary(formulae.Adjacent), binary(formulae.Adjacent)),
		"wands":       newGrammar(2, formulae.Wand, formulae.Wand),
		"quantifiers": quantified,
	} {
		t.Run(name, func(t *testing.T) {
			var counts [3]int
			for range *rounds {
				f := g.formula(3)
				truth := denote(f, nil)
				// Most memories fail, so look also at some that hold, and at their parts.
				holding := slices.DeleteFunc(slices.Clone(smalls), func(m small) bool { return !truth[m] })
				for i := range 20 {
					m := smalls[g.IntN(len(smalls))] & (small(g.Uint32()) & 0x5555 * 3)
					if i%2 == 0 && len(holding) > 0 {
						m = holding[g.IntN(len(holding))] &^ (3 << (2 * g.IntN(16)))
					}
					got := plain.Satisfies(m.memory(), f, semantics.Place{}, nil)
					if counts[got]++; got != semantics.Unknown && (got == semantics.Yes) != truth[m] {
						t.Fatalf("%v: got %v for\n%v", f, got, m.memory())
					}
				}
			}
			t.Logf("no, unknown, yes: %v", counts)
			if counts[semantics.Unknown]*200 > counts[semantics.Yes] {
				t.Errorf("too many unknown among no, unknown, yes: %v", counts)
			}
		})
	}
}

func TestRefuteAgreesWithBruteForce(t *testing.T) {
	for name, g := range map[string]grammar{
		"adjacency": newGrammar(4, binary(formulae.Adjacent), binary(formulae.Adjacent)),
		"wands":     newGrammar(5, formulae.Wand, formulae.Wand),
		"both":      newGrammar(6, formulae.Wand, binary(formulae.Adjacent)),
	} {
		t.Run(name, func(t *testing.T) {
			invalid, missed := 0, 0
			for range *rounds {
				sequent := formulae.Sequent{Left: g.formula(1 + g.IntN(3)), Right: g.formula(1 + g.IntN(3))}
				left, right := denote(sequent.Left, nil), denote(sequent.Right, nil)
				fails := slices.ContainsFunc(smalls, func(m small) bool { return left[m] && !right[m] })
				state, found := semantics.Refute(formulae.Plain, sequent, semantics.Bounds{Tries: 2000})
				switch {
				case fails && !found:
					t.Logf("missed %v", sequent)
					missed++
				case fails:
					invalid++
				case found && slices.ContainsFunc(smalls, func(m small) bool { return m.memory().Equal(state.Memory) }) && name != "both",
					found && name == "wands":
					t.Errorf("%v is refuted by\n%v", sequent, state)
				case found:
					t.Logf("beyond the universe, %v is refuted by\n%v", sequent, state)
				}
			}
			if t.Logf("refuted %d, missed %d", invalid, missed); missed*50 > invalid {
				t.Error("missed too many")
			}
		})
	}
}
