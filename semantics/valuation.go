package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A Valuation gives variables their meanings.
type Valuation map[*formulae.Var]Meaning

// A Meaning is what a variable stands for.
type Meaning struct {
	// Term is for kinds N, P and I. A name is a place directly under the root.
	Term Value
	// Closure is for kinds T and F. Without it, a type has exactly the Values,
	// and a formula describes exactly the Views.
	Closure *Closure
	Values  []Value
	Views   []View
}

// A View is a memory as seen from a place.
type View struct {
	Memory Memory
	From   Place
}

func (v View) equal(w View) bool { return v.From.Equal(w.From) && v.Memory.Equal(w.Memory) }

// A Closure is a formula with the meanings of its free variables.
type Closure struct {
	Formula   *formulae.Formula
	Valuation Valuation
}

// A goal is F @ p, with the variables in scope.
type goal struct {
	*formulae.Formula
	env *binding
	at  Place
	// unfolded counts the recursive calls that led here.
	unfolded int
}

func (g goal) with(f *formulae.Formula) goal { g.Formula = f; return g }
func (g goal) part(i int) goal               { return g.with(g.Parts[i]) }
func (g goal) inside(at Place) goal          { g.at = at; return g.part(0) }

func (g goal) parts() []goal {
	parts := make([]goal, len(g.Parts))
	for i := range parts {
		parts[i] = g.part(i)
	}
	return parts
}

// A binding is a variable in scope, and the head of the list of those outside it.
//
// An existential variable is not fixed until the search needs it to be. Until
// then, one of kind T or F gathers the values or views that it must have.
type binding struct {
	variable *formulae.Var
	outer    *binding
	fixed    bool
	place    Place // see term.go
	closure  *goal
	values   []Value
	views    []View
}

func (b *binding) find(v *formulae.Var) *binding {
	for b != nil && b.variable != v {
		b = b.outer
	}
	return b
}

// isOpen reports whether v is a variable that has no meaning yet.
func (b *binding) isOpen(v *formulae.Var) bool {
	if v.Constant {
		return false
	}
	b = b.find(v)
	return b == nil || !b.fixed
}

// mustFind gives up on a variable that the caller's valuation lacks.
func (b *binding) mustFind(v *formulae.Var) *binding {
	if b = b.find(v); b == nil {
		panic(giveUp{})
	}
	return b
}

// meaning returns what the variable that g consists of stands for.
func (g goal) meaning() *binding { return g.env.mustFind(g.Term.Head()) }

// expand returns the formula that b stands for, as seen from a place.
func (b *binding) expand(at Place) goal {
	return goal{Formula: b.closure.Formula, env: b.closure.env, at: at}
}

// free returns the bindings of the variables that occur free in g.
func (g goal) free() (bindings []*binding) {
	g.Mentions(func(v *formulae.Var) bool {
		if !v.Constant {
			if b := g.env.mustFind(v); !slices.Contains(bindings, b) {
				bindings = append(bindings, b)
			}
		}
		return false
	})
	return bindings
}

func (g goal) isOpen() bool { return g.env != nil && g.Mentions(g.env.isOpen) }

func (c Closure) goal() goal {
	g := goal{Formula: c.Formula}
	c.Formula.Mentions(func(v *formulae.Var) bool {
		if meaning, ok := c.Valuation[v]; ok && g.env.find(v) == nil {
			g.env = &binding{variable: v, outer: g.env, fixed: true, values: meaning.Values, views: meaning.Views}
			if g.env.place, _ = placeOf(meaning.Term); meaning.Closure != nil {
				closure := meaning.Closure.goal()
				g.env.closure = &closure
			}
		}
		return false
	})
	return g
}

func (g goal) export() Closure { return Closure{g.Formula, valuationOf(g.free())} }

func valuationOf(bindings []*binding) Valuation {
	valuation := make(Valuation, len(bindings))
	for _, b := range bindings {
		switch {
		case b.variable.Kind.IsTerm():
			valuation[b.variable] = Meaning{Term: valueOf(b.place)}
		case b.closure != nil:
			closure := b.closure.export()
			valuation[b.variable] = Meaning{Closure: &closure}
		default:
			valuation[b.variable] = Meaning{Values: b.values, Views: b.views}
		}
	}
	return valuation
}

// same reports whether g and h are one formula, with the same meanings for its variables.
func (g goal) same(h goal) bool {
	return g.Equal(h.Formula) && !slices.ContainsFunc(g.free(), func(b *binding) bool {
		c := h.env.mustFind(b.variable)
		if b.closure != nil || c.closure != nil {
			return b.closure == nil || c.closure == nil || !b.closure.same(*c.closure)
		}
		return !b.place.Equal(c.place) || !sameSet(b.values, c.values, Value.Equal) || !sameSet(b.views, c.views, View.equal)
	})
}

func sameSet[T any](a, b []T, equal func(T, T) bool) bool {
	subset := func(a, b []T) bool {
		return !slices.ContainsFunc(a, func(x T) bool { return !slices.ContainsFunc(b, func(y T) bool { return equal(x, y) }) })
	}
	return subset(a, b) && subset(b, a)
}

// appendNew adds x to a list that lacks it.
func appendNew[T interface{ Equal(T) bool }](list []T, x T) []T {
	if slices.ContainsFunc(list, x.Equal) {
		return list
	}
	return append(list, x)
}
