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
	p := places[gen.choose(len(places))]
	if p.IsRoot() {
		p = gen.child(p, apart)
	}
	gen.fix(b, p)
}

// fill gives the slots their values, and the variables of kinds T and F their
// meanings. Where slots overlap, the one that says most decides.
func (gen *generator) fill() (m Memory) {
	var labels []func()
	for strictness := range 4 {
		for _, s := range gen.slots {
			if s.strictness() != strictness {
				continue
			}
			spans := Memory{s.Span}
			if s.cell.Formula != nil && spans.Disjoint(m) {
				v := gen.value(s.cell)
				if v.Kind == IsLabel && s.cell.Op == formulae.OpCode {
					labels = append(labels, func() { *v.Label.Annotation = s.cell.part(0).export() })
				}
				if spans = Cell(gen.Dialect, s.Start, v); s.cell.Width != 0 {
					spans = NarrowCell(s.Start, s.size(), v)
				}
			}
			rest := spans.Without(m)
			if s.cell.Formula != nil && len(rest) > 0 && !spans.Disjoint(m) {
				gen.partial = true // the rest of a cell that is partly filled stays junk
			}
			m = append(m, rest...)
		}
	}
	gen.gather(m)
	for _, annotate := range labels {
		annotate()
	}
	return m
}

// strictness is least for the slots that allow fewest values.
func (s slot) strictness() int {
	switch {
	case s.cell.Formula == nil && (s.Value.Kind != IsJunk || s.size() == 1):
		return 0
	case s.cell.Formula == nil:
		return 3
	case s.cell.Op == formulae.OpSingle, s.cell.Op == formulae.OpNarrowIs:
		return 0
	case s.cell.Op == formulae.OpAny, s.cell.Op == formulae.OpTop, s.cell.Op == formulae.OpVariable:
		return 2
	}
	return 1
}

// value picks a value for a cell. A cell whose formula is top has no type.
func (gen *generator) value(cell goal) Value {
	op, abstract := cell.Op, cell.Op == formulae.OpTop
	switch op {
	case formulae.OpSingle, formulae.OpNarrowIs:
		if len(cell.Term.Sum()) > 0 && !cell.env.offset(cell.Term).IsInt64() {
			return Junk
		}
		return valueOf(cell.env.locate(cell.Term))
	case formulae.OpLive:
		return Live
	case formulae.OpDead:
		return Dead
	case formulae.OpBool:
		return Integer(int64(gen.choose(2)))
	case formulae.OpCode:
		gen.partial = true
		return Code(Label{Name: "outside", Block: Outside, Annotation: new(Closure)})
	case formulae.OpVariable:
		b := cell.meaning()
		if b.fixed && len(b.values) == 0 {
			return Junk
		} else if b.fixed {
			return b.values[gen.choose(len(b.values))]
		}
		abstract = true
	}
	var values []Value
	if o := gen.outline(); o.simple && !gen.opaque {
		values = slices.Clone(o.representatives(gen.search, cell.at))
	} else {
		gen.partial = true
		switch {
		case op == formulae.OpRef, op == formulae.OpAny && cell.at.Atom.Register != 0:
			return Junk
		case op == formulae.OpAny:
			values = append(values, Junk)
		case abstract && gen.opaque:
			values = append(values, Pointer(Path(gen.fresh())))
		}
		for _, v := range gen.surveyed().values() {
			values = appendNew(values, v)
		}
	}
	if !abstract {
		values = slices.DeleteFunc(values, func(v Value) bool { return !admits(op, v) })
	}
	return values[gen.choose(len(values))]
}

// gather fixes the open variables of kinds T and F. The plainest meaning has
// just what m needs.
func (gen *generator) gather(m Memory) {
	for _, s := range gen.slots {
		if s.cell.Formula != nil && s.cell.Op == formulae.OpVariable && !s.cell.meaning().fixed {
			v, _ := m.Read(s.Start, s.size())
			s.cell.meaning().values = appendNew(s.cell.meaning().values, v)
		}
	}
	for _, share := range gen.shares {
		var part Memory
		for _, s := range gen.slots[share.from:share.to] {
			run, _ := m.Run(s.Start, s.End)
			part = append(part, run.Without(part)...)
		}
		if b, view := share.binding, (View{part, share.at}); !slices.ContainsFunc(b.views, view.equal) {
			b.views = append(b.views, view)
		}
	}
	for i, b := range gen.bindings {
		if b.fixed {
			continue
		}
		b.fixed, gen.partial = true, true
		if len(b.values)+len(b.views) > 0 && (gen.opaque || i >= len(gen.vars)) {
			continue
		}
		meanings := []*goal{nil, greatest(b.variable.Kind), {Formula: formulae.Int}}
		if b.variable.Kind == formulae.KindFormula {
			meanings[2].Formula = formulae.Emp
			meanings = append(meanings, &goal{Formula: formulae.In(elsewhere.Term(), formulae.Any)})
		}
		b.closure = meanings[gen.choose(len(meanings))]
	}
}
