package semantics

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
)

// A State is a memory, with meanings for some variables.
type State struct {
	Vars      []*formulae.Var
	Valuation Valuation
	Memory    Memory
	// Constants are those that an enumeration made up, in a model that has none.
	Constants Memory
	// Shared has the cells of the store typing, which are not in Memory.
	Store  StoreTyping
	Shared Memory
}

// Enumerate yields the states of a formula, smallest first, up to the Size and
// the number of Tries in the model's bounds. Each comes with the verdict that it
// satisfies f from the root, which is Yes or Unknown.
//
// Every free variable of f must be among vars. The variables of existentials at
// the top of f are added to them, so f may be the body of a label's type.
//
// Atoms are made fresh in one order, and names range over those and their near
// neighbours. Integers are small, extreme, or beside one that f has. Reserves
// and registers of type _ hold only junk. A cell of a code type holds an Outside
// label with exactly that annotation.
func (model Model) Enumerate(vars []*formulae.Var, f *formulae.Formula) iter.Seq2[State, Verdict] {
	return func(yield func(State, Verdict) bool) {
		s := model.search()
		s.states(vars, f, explore(s.Bounds.Size), yield)
	}
}

// Sample is like Enumerate, but yields states of any size at random.
func (model Model) Sample(vars []*formulae.Var, f *formulae.Formula, random *rand.Rand) iter.Seq2[State, Verdict] {
	return func(yield func(State, Verdict) bool) { model.search().states(vars, f, wander(random), yield) }
}

// costOfFailure is how many tries a candidate counts for if it is too large to make or judge.
const costOfFailure = 50

func (s *search) states(vars []*formulae.Var, f *formulae.Formula, choosers iter.Seq[chooser], yield func(State, Verdict) bool) {
	for ; f.Op == formulae.OpExists; f = f.Body() {
		vars = slices.Concat(vars, f.Vars)
	}
	gen := s.generator(vars, goal{Formula: f}, goal{Formula: formulae.Emp}, nil)
	gen.opaque = true
	tries, seen := s.Bounds.Tries, map[string]bool{}
	for c := range choosers {
		if tries--; s.steps < 0 { // the last try ran out of steps
			tries -= costOfFailure
		}
		if tries < 0 {
			return
		}
		m, ok := gen.propose(c)
		if !ok {
			continue
		}
		state := gen.state(m)
		key := state.key()
		if seen[key] {
			continue
		}
		seen[key] = true
		given := s.Constants
		s.Constants = Join(given, state.Constants)
		v := s.attempt(func() Verdict { return min(s.holds(gen.left, state.Memory), s.keeps(s.Store, state.Shared)) })
		if s.Constants = given; v != No && !yield(state, v) {
			return
		}
	}
}

// key tells states apart, also by the annotations of labels that are drawn
// alike. A choice among annotations is made anew each time, so it tells nothing.
func (s State) key() string {
	key := s.String()
	for _, span := range s.Memory {
		if label := span.Value.Label; label != nil && label.Annotation != nil && label.Annotation.Formula.Op != formulae.OpChoice {
			key += fmt.Sprintf("%p", label.Annotation.Formula)
		}
	}
	return key
}

// Refute looks for a small state that satisfies the left side of a sequent and
// not the right. It returns one only if both answers are exact. It gives up
// after the bounds' Tries, or ten times their Steps in all.
func Refute(d *formulae.Dialect, sequent formulae.Sequent, bounds Bounds) (counterexample State, found bool) {
	s := Model{Dialect: d, Bounds: bounds}.search()
	gen := s.generator(sequent.Vars, goal{Formula: sequent.Left}, goal{Formula: sequent.Right}, nil)
	tries, steps := s.Bounds.Tries, 10*s.Bounds.Steps
	for c := range explore(s.Bounds.Size) {
		if tries, steps = tries-1, steps-1; tries < 0 || steps < 0 {
			break
		}
		m, ok := gen.propose(c)
		steps -= s.Bounds.Steps - s.steps
		if !ok {
			continue
		}
		refutes := s.attempt(func() Verdict {
			return verdict(s.holds(gen.right, m) == No && s.holds(gen.left, m) == Yes && s.keeps(s.Store, gen.shared) == Yes)
		})
		if refutes == Yes {
			return gen.state(m), true
		}
		steps -= s.Bounds.Steps - s.steps
	}
	return State{}, false
}

// propose is generate with a budget of its own.
func (gen *generator) propose(c chooser) (m Memory, ok bool) {
	gen.attempt(func() Verdict {
		m, ok = gen.generate(c)
		return Yes
	})
	return m, ok
}

// state returns the latest proposal. It names each fresh atom after the first
// variable that has it, or else c1, c2 and so on.
func (gen *generator) state(m Memory) State {
	bindings := gen.bindings[:len(gen.vars)]
	taken := map[string]bool{}
	gen.attempt(func() Verdict {
		for _, name := range gen.surveyed().names {
			taken[name.Atom.Name] = true
		}
		return Yes
	})
	for _, v := range gen.vars {
		taken[v.Name] = true
	}
	christen := func(p Place, stem string) {
		for ; !p.IsRoot(); p = p.Parent() {
			for n := 1; p.Atom.Name == ""; n++ {
				if name := fmt.Sprint(stem, n); !taken[name] {
					p.Atom.Name, taken[name] = name, true
				}
			}
		}
	}
	for _, b := range bindings {
		christen(b.place, b.variable.Name)
	}
	for _, s := range Join(m, gen.shared) {
		christen(s.Start, "c")
		christen(s.Value.Place, "v")
	}
	for _, atom := range gen.atoms {
		christen(Path(atom), "c")
	}
	state := State{Vars: gen.vars, Valuation: valuationOf(bindings), Memory: m, Store: gen.Store, Shared: gen.shared}
	if gen.unowned != nil {
		state.Memory = m.Without(gen.unowned)
		state.Constants = m.Without(state.Memory)
	}
	return state
}

// String gives a line to each variable, and then draws the memory.
func (s State) String() string {
	var text strings.Builder
	for _, v := range s.Vars {
		fmt.Fprintf(&text, "%s = %s\n", v.Name, s.Valuation[v].describe(v.Kind))
	}
	if text.WriteString(s.Memory.String()); len(s.Constants) > 0 {
		text.WriteString("and the constants\n" + s.Constants.String())
	}
	if len(s.Shared) > 0 {
		text.WriteString("and the shared cells\n" + s.Shared.String())
	}
	return text.String()
}

func (m Meaning) describe(kind formulae.Kind) string {
	switch {
	case kind.IsTerm():
		p, _ := placeOf(m.Term)
		if p.isNumber() {
			return m.Term.String()
		}
		return p.String()
	case m.Closure != nil:
		return m.Closure.Formula.String()
	case len(m.Values)+len(m.Views) == 0:
		return "false"
	}
	var members []string
	for _, v := range m.Values {
		members = append(members, v.String())
	}
	for _, view := range m.Views {
		var cells []string
		for _, s := range view.Memory.Sorted() {
			cells = append(cells, s.places()+": "+s.contents())
		}
		member := "{" + strings.Join(cells, ", ") + "}"
		if !view.From.IsRoot() {
			member += " from " + view.From.String()
		}
		members = append(members, member)
	}
	return "only " + strings.Join(members, " or ")
}
