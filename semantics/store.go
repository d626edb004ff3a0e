package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A StoreTyping lists the cells that have been shared, which no formula describes.
type StoreTyping []SharedCell

// A SharedCell is a word that keeps its type for as long as its region lives.
type SharedCell struct {
	Place, Region Place
	Type          Closure
}

// Places returns the places of the shared cells, as junk.
func (st StoreTyping) Places(d *formulae.Dialect) (places Memory) {
	for _, cell := range st {
		places = append(places, JunkRun(cell.Place, d.Word)...)
	}
	return places
}

// Broken returns a shared cell that a machine's memory still has, and surely not at its type.
func (model Model) Broken(m Memory) (cell SharedCell, found bool) {
	s := model.search()
	for _, cell := range model.Store {
		if s.attempt(func() Verdict { return s.keeps(StoreTyping{cell}, m) }) == No {
			return cell, true
		}
	}
	return cell, false
}

// keeps decides whether each of the cells that m has is of its type.
func (s *search) keeps(cells StoreTyping, m Memory) Verdict {
	v := Yes
	for _, cell := range cells {
		if word, present := m.Run(cell.Place, cell.Place.Offset+s.Dialect.Word); present {
			typ := cell.Type.goal()
			typ.at = cell.Place
			v = min(v, s.holds(typ, word))
		}
	}
	return v
}

// ref goes on if the store typing has a value's cells in g's region, with g's types.
func (s *search) ref(g goal, v Value, then func() Verdict) Verdict {
	if v.Kind != IsPlace {
		return No
	}
	// Fields that are variables come first, since they leave no doubt what those stand for.
	var variables, others []func(func() Verdict) Verdict
	for i, field := range g.parts() {
		n := slices.IndexFunc(s.Store, func(cell SharedCell) bool { return cell.Place.Equal(v.Place.Plus(int64(i) * s.Dialect.Word)) })
		if n < 0 {
			return No
		}
		cell := s.Store[n]
		agree := func(then func() Verdict) Verdict {
			return s.equate(g.env, g.Term, cell.Region, func() Verdict { return s.equivalent(field, cell.Type.goal(), then) })
		}
		if field.Op == formulae.OpVariable {
			variables = append(variables, agree)
		} else {
			others = append(others, agree)
		}
	}
	for _, agree := range slices.Backward(append(variables, others...)) {
		next := then
		then = func() Verdict { return agree(next) }
	}
	return then()
}

// equivalent goes on if a type has the values of a closed one, or can be made to.
func (s *search) equivalent(g, closed goal, then func() Verdict) Verdict {
	fixed, open := len(s.trail), g.isOpen()
	defer s.reopen(fixed)
	g.at, closed.at = Path(elsewhere), Path(elsewhere)
	if s.alike(g, closed, nil) {
		v := and(s.coverGathered(s.trail[fixed:]), then)
		if open && g.Op != formulae.OpVariable {
			return max(v, Unknown) // other meanings might do
		}
		return v
	}
	if s.reopen(fixed); open || s.depth == 0 {
		return and(Unknown, then)
	}
	return and(s.within(s.Bounds.Steps/8, func() Verdict {
		s.depth--
		defer func() { s.depth++ }()
		return and(s.entails(g, closed, nil, codeTries, s.holds), func() Verdict { return s.entails(closed, g, nil, codeTries, s.holds) })
	}), then)
}

// coverGathered decides whether types that were just fixed have the values that they had gathered.
func (s *search) coverGathered(bindings []*binding) Verdict {
	v, at := Yes, Path(elsewhere)
	for _, b := range bindings {
		for _, value := range b.values {
			v = min(v, s.holds(b.expand(at), Cell(s.Dialect, at, value)))
		}
	}
	return v
}

// alike reports whether two formulae are written alike, given what their
// variables stand for. It fixes open ones of g to that end, but to nothing local.
func (s *search) alike(g, h goal, local []*binding) bool {
	s.spend()
	isLocal := func(b *binding) bool { return slices.Contains(local, b) }
	switch {
	case g.Op == formulae.OpVariable && g.meaning().closure != nil:
		return s.alike(g.meaning().expand(g.at), h, local)
	case g.Op == formulae.OpVariable && !g.meaning().fixed:
		if !g.IsType() || slices.ContainsFunc(h.free(), isLocal) {
			return false
		}
		s.fix(g.meaning(), Place{})
		g.meaning().closure = &h
		return true
	case h.Op == formulae.OpVariable && h.meaning().closure != nil:
		return s.alike(g, h.meaning().expand(h.at), local)
	case g.Op != h.Op || g.Def != h.Def || g.Width != h.Width || g.Signed != h.Signed || len(g.Parts) != len(h.Parts) || len(g.Vars) != len(h.Vars):
		return false
	case g.Op == formulae.OpVariable:
		b, c := g.meaning(), h.meaning()
		return sameSet(b.values, c.values, Value.Equal) && sameSet(b.views, c.views, View.equal)
	case g.env.isOpenTerm(g.Term) && slices.ContainsFunc(h.with(formulae.Operand(h.Term)).free(), isLocal):
		return false
	case s.unify(g.env, g.Term, h.env.locate(h.Term)) != Yes:
		return false
	}
	for i, v := range g.Vars {
		if v.Kind != h.Vars[i].Kind {
			return false
		}
		meaning := unremarkable(v.Kind, len(local))
		b, c := meaning, meaning
		b.variable, b.outer, c.variable, c.outer = v, g.env, h.Vars[i], h.env
		g.env, h.env, local = &b, &c, append(slices.Clip(local), &c)
	}
	for i := range g.Parts {
		if !s.alike(g.part(i), h.part(i), local) {
			return false
		}
	}
	return true
}

func (b *binding) isOpenTerm(t formulae.Term) bool { return t.Mentions(b.isOpen) }

// unremarkable returns a meaning that is like no other, for the n'th bound variable.
func unremarkable(kind formulae.Kind, n int) binding {
	place := Path(formulae.NewAtom("bound"))
	switch kind {
	case formulae.KindInteger:
		return binding{fixed: true, place: number(1_000_003 << (n % 32))}
	case formulae.KindType, formulae.KindFormula:
		return binding{fixed: true, values: []Value{Pointer(place)}}
	}
	return binding{fixed: true, place: place}
}

// An object is the shared cells that a proposal has made for a ref.
type object struct {
	ref           goal
	start, region Place
}

// maxAlike is how many objects of one shape a recursive type gets. Then it is made
// cyclic, as one that has no finite values must be.
const maxAlike = 4

// layRef adds a pointer to a new object, or to an earlier one that may fit.
func (gen *generator) layRef(g goal) bool {
	gen.partial = true
	gen.pickAll(g.env, g.Term)
	region := g.env.locate(g.Term)
	earlier := slices.DeleteFunc(slices.Clone(gen.objects), func(o object) bool {
		return !o.region.Equal(region) || !slices.EqualFunc(o.ref.Parts, g.Parts, func(a, b *formulae.Formula) bool { return a.Op == b.Op })
	})
	fresh := 1
	if g.unfolded > 1 && len(earlier) >= maxAlike {
		fresh = 0
	}
	if i := gen.choose(len(earlier) + fresh); i >= fresh {
		return gen.add(Cell(gen.Dialect, g.at, Pointer(earlier[i-fresh].start)), goal{})
	}
	start := Path(gen.fresh())
	if gen.Dialect.Word == 1 { // otherwise memory is flat
		start = region.Child(start.Name)
	}
	gen.objects = append(gen.objects, object{g, start, region})
	return gen.add(Cell(gen.Dialect, g.at, Pointer(start)), goal{})
}

// layObjects adds the fields of each object, and of those that they point at.
func (gen *generator) layObjects() bool {
	for i := 0; i < len(gen.objects); i++ {
		at := gen.objects[i].start
		for _, field := range gen.objects[i].ref.parts() {
			field.at, at = at, at.Plus(gen.Dialect.Word)
			if ok, _ := gen.lay(field, apart); !ok {
				return false
			}
		}
	}
	return true
}

// shareObjects moves the objects from a memory to the store typing, and returns the rest.
func (gen *generator) shareObjects(m Memory) Memory {
	if gen.Store = gen.earlier; gen.objects == nil {
		return m
	}
	for _, o := range gen.objects {
		for i, field := range o.ref.parts() {
			gen.Store = append(slices.Clip(gen.Store), SharedCell{o.start.Plus(int64(i) * gen.Dialect.Word), o.region, field.export()})
		}
	}
	rest := m.Without(gen.Store.Places(gen.Dialect))
	gen.shared = m.Without(rest)
	return rest
}
