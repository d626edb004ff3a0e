package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// fill gives the slots their values, and the variables of kinds T and F their
// meanings. Where slots overlap, the one that says most decides.
func (gen *generator) fill() (m Memory) {
	gen.spendMany(len(gen.slots) * len(gen.slots) / 2 / spansPerStep)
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
					labels = append(labels, func() { *v.Label.Annotation = gen.annotation(s).export() })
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

// annotation returns the precondition of a label that has every code type of its cell.
func (gen *generator) annotation(cell slot) goal {
	var arms []*formulae.Formula
	for _, s := range gen.slots {
		if s.cell.Formula != nil && s.cell.Op == formulae.OpCode && s.Start.Equal(cell.Start) && s.cell.env == cell.cell.env {
			arms = append(arms, s.cell.Body())
		}
	}
	return cell.cell.with(formulae.Choice(arms...))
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
		case op == formulae.OpAny && cell.at.Atom.Register != 0:
			return Junk
		case op == formulae.OpAny:
			values = append(values, Junk)
		case abstract && gen.opaque:
			values = append(values, Pointer(Path(gen.fresh())))
		}
		if gen.pool == nil {
			gen.pool = gen.surveyed().values()
		}
		for _, v := range gen.pool {
			if v.Kind != IsJunk || op != formulae.OpAny {
				values = append(values, v)
			}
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
