package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// fresh returns a new atom, which is named later if it is ever shown.
func (gen *generator) fresh() Atom {
	gen.atoms = append(gen.atoms, formulae.NewAtom(""))
	return gen.atoms[len(gen.atoms)-1]
}

// surveyed returns what occurs in the sides and the frame, whatever is chosen.
func (gen *generator) surveyed() *survey {
	if gen.known == nil {
		gen.known = &survey{search: gen.search}
		for _, side := range []goal{gen.left, gen.right} {
			side.Formula = formulae.Exists(gen.vars, side.Formula)
			gen.known.addGoal(side)
		}
		gen.known.addMemory(gen.frame)
		for _, n := range gen.Integers {
			gen.known.addPlace(number(n))
		}
	}
	return gen.known
}

// starts returns where the slots start, or end if they have no start.
func (gen *generator) starts() (places []Place) {
	for _, s := range gen.slots {
		if s.Start.Offset == NoStart {
			s.Start.Offset = s.End
		}
		if s.Start.Atom.Register == 0 {
			places = append(places, s.Start)
		}
	}
	return places
}

// extent returns the first place directly under p that the slots from an index
// on reach, and the one after the last.
func (gen *generator) extent(p Place, from int) (start, end Place, ok bool) {
	if from == apart {
		return start, end, false
	}
	depth := p.Depth() + 1
	for _, s := range gen.slots[from:] {
		if !s.Start.Inside(p) {
			continue
		}
		first, after := s.Start.prefix(depth), s.last().prefix(depth).Plus(1)
		if !ok {
			start, end, ok = first, after, true
		} else if first.inLine(start) {
			start.Offset, end.Offset = min(start.Offset, first.Offset), max(end.Offset, after.Offset)
		}
	}
	return start, end, ok && start.Offset != NoStart
}

// child picks a place directly under p. The plainest is the next in its row, or
// else a fresh name; the others are at or beside names that are in use.
func (gen *generator) child(p Place, row int) Place {
	gen.partial = true
	var names []Name
	if _, next, _ := gen.extent(p, row); !next.IsRoot() && next.Offset != NoEnd {
		names = append(names, next.Name)
	}
	names = append(names, Name{})
	used := slices.Clone(gen.surveyed().names)
	for _, b := range gen.bindings {
		if b.place.canHoldCell() {
			used = append(used, b.place.Name)
		}
	}
	for _, start := range gen.starts() {
		used = append(used, start.Name)
	}
	for _, words := range []int64{0, 1, -1, 2} {
		for _, name := range used {
			if name.Offset += words * gen.Dialect.Word; name.Atom.Register == 0 && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	name := names[gen.choose(len(names))]
	if name.Atom == nil {
		name.Atom = gen.fresh()
	}
	return p.Child(name)
}

// pickAll fixes the open variables of t.
func (gen *generator) pickAll(env *binding, t formulae.Term) {
	t.Mentions(func(v *formulae.Var) bool {
		if env.isOpen(v) {
			gen.pick(env.mustFind(v))
		}
		return false
	})
}

// pick fixes a variable that stands for a term.
func (gen *generator) pick(b *binding) {
	gen.partial = true
	var places []Place
	if kind := b.variable.Kind; kind != formulae.KindInteger {
		places = append(places, Place{})
	}
	if b.variable.Kind != formulae.KindName {
		for _, n := range gen.surveyed().integers() {
			places = append(places, number(n))
		}
	}
	if b.variable.Kind == formulae.KindPlace {
		for _, p := range slices.Concat(gen.starts(), gen.surveyed().places) {
			if p.parent != nil {
				places = appendNew(places, p)
			}
		}
	}
	if b.variable.Kind == formulae.KindInteger {
		places = gen.withinBounds(b, places)
	}
	p := places[gen.choose(len(places))]
	if p.IsRoot() {
		p = gen.child(p, apart)
	}
	gen.fix(b, p)
}

// withinBounds adds to the integers for b those at the ends of the inequalities
// that wait only for it, and keeps the ones that pass them, if there are any.
func (gen *generator) withinBounds(b *binding, integers []Place) []Place {
	bounds := slices.DeleteFunc(slices.Clone(gen.bounds), func(c claim) bool {
		free := c.free()
		return !slices.Contains(free, b) || slices.ContainsFunc(free, func(other *binding) bool { return other != b && !other.fixed })
	})
	gen.within(gen.steps, func() Verdict { // an end may lie past 64 bits
		ends, _ := roots(b, bounds)
		for _, end := range ends {
			integers = appendNew(integers, end)
		}
		return Yes
	})
	passing := slices.DeleteFunc(slices.Clone(integers), func(n Place) bool {
		defer gen.reopen(len(gen.trail))
		gen.fix(b, n)
		return slices.ContainsFunc(bounds, func(c claim) bool { return !c.arithmetic() })
	})
	if len(passing) == 0 {
		return integers
	}
	return passing
}
