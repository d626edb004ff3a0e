package talcheck_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck"
)

var sequentCount = flag.Int("sequents", 12, "random sequents for each generator and depth")

// TestRandomSequents compares the prover with brute force, which shares no code
// with it or with package semantics.
func TestRandomSequents(t *testing.T) {
	total, unknown := 0, 0
	for i, name := range slices.Sorted(maps.Keys(sequentMakers)) {
		for depth := 2; depth <= 4; depth++ {
			counts := map[talcheck.Validity]int{}
			for seed := range *sequentCount {
				random := rand.New(rand.NewPCG(uint64(10*i+depth), uint64(seed)))
				w := newWorld(random)
				left, right := sequentMakers[name](w, depth)
				text := left.String() + " |- " + right.String()
				got, valid := decide(t, formulae.Plain, text).Validity, w.entails(left, right)
				if counts[got]++; got == talcheck.Unknown {
					t.Logf("undecided, and by brute force %v: %s", valid, text)
				} else if valid != (got == talcheck.Valid) {
					t.Errorf("%s is %s, against brute force", text, got)
				}
			}
			t.Logf("%s, depth %d: %v", name, depth, counts)
			total, unknown = total+*sequentCount, unknown+counts[talcheck.Unknown]
		}
	}
	if unknown*100 > total {
		t.Errorf("%d of %d sequents are undecided", unknown, total)
	}
}

var sequentMakers = map[string]func(w *world, depth int) (left, right *expr){
	"independent": func(w *world, depth int) (*expr, *expr) { return w.formula(depth, ""), w.formula(depth, "") },
	"mutated": func(w *world, depth int) (*expr, *expr) {
		left := w.formula(depth, "")
		return left, w.mutate(w.mutate(left))
	},
	"mutated left": func(w *world, depth int) (*expr, *expr) {
		right := w.formula(depth, "")
		return w.mutate(w.mutate(right)), right
	},
}

// An expr is a formula over the few places of a world.
type expr struct {
	op          string // a connective or constant, "in" for r[left], or "cell"
	left, right *expr
	name, typ   string // of a cell
}

func (e *expr) String() string {
	switch {
	case e.op == "cell":
		return fmt.Sprintf("%s[%s]", e.name, e.typ)
	case e.op == "in":
		return fmt.Sprintf("r[%s]", e.left)
	case e.left == nil:
		return e.op
	}
	return fmt.Sprintf("(%s %s %s)", e.left, e.op, e.right)
}

// A world has three places for formulae to name, and three types.
type world struct {
	random *rand.Rand
	names  map[string][]string // by container
	types  []string
	places []site
	values []int // one value for each set of the types that a value can have
}

// A site is a path of atoms and offsets.
type site []struct{ atom, offset int }

var worldNames = []map[string][]string{
	{"": {"l", "(l+1)", "a"}},
	{"": {"l", "(l+1)", "(l+2)"}},
	{"": {"a"}, "r": {"l", "(l+1)"}},
	{"": {"l", "r"}, "r": {"l"}},
}

// The values are 0, 1, 7, 1000, live, dead and junk; a type is a set of them.
var typeValues = map[string]int{"S(0)": 1, "S(1)": 2, "bool": 3, "char": 7, "int": 15, "live": 16, "dead": 32, "_": 127}

func newWorld(random *rand.Rand) *world {
	w := &world{random: random, names: worldNames[random.IntN(len(worldNames))], types: []string{"int"}}
	for range 2 {
		w.types = append(w.types, pick(random, slices.Sorted(maps.Keys(typeValues))...))
	}
	seen := map[[3]bool]bool{}
	for v := range 7 {
		var has [3]bool
		for i, typ := range w.types {
			has[i] = typeValues[typ]>>v&1 != 0
		}
		if !seen[has] {
			seen[has], w.values = true, append(w.values, v)
		}
	}
	for _, container := range []string{"", "r"} {
		for _, name := range w.names[container] {
			w.places = append(w.places, siteOf(container, name))
		}
	}
	return w
}

func siteOf(container, name string) (s site) {
	names := map[string]site{"r": {{0, 0}}, "a": {{1, 0}}, "l": {{2, 0}}, "(l+1)": {{2, 1}}, "(l+2)": {{2, 2}}}
	return slices.Concat(names[container], names[name])
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (w *world) formula(depth int, container string) *expr {
	switch roll := w.random.IntN(20); {
	case depth > 0 && roll < 2 && container == "" && w.names["r"] != nil:
		return &expr{op: "in", left: w.formula(depth-1, "r")}
	case depth > 0 && roll < 16:
		op := pick(w.random, "*", "*", "::", "&", "|", "-o")
		return &expr{op: op, left: w.formula(depth-1, container), right: w.formula(depth-1, container)}
	case w.random.IntN(4) == 0:
		return &expr{op: pick(w.random, "emp", "emp", "top", "top", "false")}
	case container == "" && w.names["r"] != nil && w.random.IntN(2) == 0:
		return &expr{op: "in", left: w.formula(0, "r")}
	}
	return &expr{op: "cell", name: pick(w.random, w.names[container]...), typ: pick(w.random, w.types...)}
}

// mutate returns a formula with one change, which often keeps or weakens its meaning.
func (w *world) mutate(e *expr) *expr { return w.mutateIn(e, "") }

func (w *world) mutateIn(old *expr, container string) *expr {
	e := *old
	switch roll := w.random.IntN(12); {
	case e.op == "in":
		e.left = w.mutateIn(e.left, "r")
	case e.left != nil && roll < 3:
		e.left = w.mutateIn(e.left, container)
	case e.left != nil && roll < 6:
		e.right = w.mutateIn(e.right, container)
	case e.left != nil && roll == 6:
		e.left, e.right = e.right, e.left
	case e.left != nil && roll == 7:
		e.op = pick(w.random, "*", "::", "&", "|")
	case e.left != nil && roll == 8 && e.left.right != nil: // reassociate
		return &expr{op: e.left.op, left: e.left.left, right: &expr{op: e.op, left: e.left.right, right: e.right}}
	case e.left != nil && roll == 9 && e.right.right != nil: // distribute
		return &expr{op: e.right.op, left: &expr{op: e.op, left: e.left, right: e.right.left}, right: &expr{op: e.op, left: e.left, right: e.right.right}}
	case e.op == "cell" && roll < 5:
		e.typ = pick(w.random, w.types...)
	case roll%2 == 0:
		other := w.formula(0, container)
		return &expr{op: "-o", left: other, right: &expr{op: "*", left: other, right: old}}
	default:
		return &expr{op: pick(w.random, "*", "|", "&", "::"), left: old, right: w.formula(0, container)}
	}
	return &e
}
