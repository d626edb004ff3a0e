package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// advanceRun matches a run whose place and length are known.
func (m *match) advanceRun(n int32) outcome {
	f, place := m.nodes[n].formula, m.resolve(m.nodes[n].place)
	if m.isOpen(place) {
		if end, forced := m.afterCell(n); !forced || !end.Parent().Equal(place.Parent()) || m.unify(place, end) != done {
			return waiting
		}
		place = m.resolve(place)
	}
	switch l, have := m.startingAt(place); {
	case l == 0:
	case f.IsType() && have.IsType():
		return m.advanceCell(n, l)
	case m.substitution.Gives(f, have): // no line mentions an unknown
		return m.take(n, byLine, l)
	case f.Op == formulae.OpNarrow && have.Width == f.Width:
		return m.take(n, byPieces, l)
	}
	switch {
	case f.IsType():
		if l := m.cell(place); l != 0 {
			return m.advanceCell(n, l)
		}
		return m.missing(n, place)
	case logic.IsReserve(f):
		if l := m.reserveAt(f.Op, place); l != 0 {
			return m.take(n, byLine, l)
		}
		return m.missing(n, place)
	}
	size := m.resolve(m.c.Size(f))
	if m.isOpen(size) {
		return waiting
	}
	var buffer [8]logic.Line
	lines, gap, ok := m.gather(buffer[:0], place, size)
	if !ok {
		return m.missing(n, gap)
	}
	element := logic.Element(f)
	if f.Op == formulae.OpNarrowIs && len(lines) == 1 && m.c.Formula(lines[0]).Width != 0 {
		m.on(derivation.Name, lines[0])
		if m.equate(n, f.Term, m.c.Formula(lines[0]).Term) == failed {
			return m.fail(WrongType, n, lines...)
		}
	}
	for i, l := range lines {
		have := logic.Element(m.c.Formula(l))
		switch {
		case len(lines) > 1 && !have.Equal(element) && m.isCounted(l) && m.c.AtMost(m.c.Formula(l).Term, zero):
			m.on(derivation.Vanish, l)
			return m.advanceRun(n)
		case m.bound(element, have):
		case m.mentionsOpen(element):
			m.align(element, have, nil)
		case !m.c.Recasts(have, m.apply(element)):
			if lines[i] = m.retype(l, m.apply(element)); lines[i] == 0 {
				return m.fail(WrongType, n, l)
			}
		}
	}
	return m.take(n, byPieces, lines...)
}

// retype gives a cell a type that takes a judgment of its own to prove, and returns its new line, or 0.
func (m *match) retype(l logic.Line, typ *formulae.Formula) (retyped logic.Line) {
	why := m.Mismatch
	if m.c.Formula(l).IsType() && typ.IsType() && isCompound(typ) {
		m.try(func() bool {
			retyped = m.do(derivation.Step{Rule: derivation.Introduce, Formula: typ, Term: m.c.Place(l), Plan: logic.Plan{{Rule: logic.Premises, Lines: []logic.Line{l}}}})
			return true
		})
	}
	m.Mismatch = why
	return retyped
}

// afterCell returns the end of the cell that the goal puts just before a node, if both are cells.
func (m *match) afterCell(n int32) (end formulae.Term, ok bool) {
	node := &m.nodes[n]
	if node.parent < 0 || m.nodes[node.parent].formula.Op != formulae.OpAdjacent || m.nodes[node.parent].child == n {
		return end, false
	}
	if before := &m.nodes[n-1]; before.way != undecided && before.formula.IsCell() && node.formula.IsCell() {
		return m.resolve(before.place).Plus(m.c.Dialect.Width(before.formula)), before.to > before.from
	}
	return end, false
}

// advanceCell matches a type against the line at its place. Whatever needs a
// judgment of its own is left for the plan, when every unknown is settled.
func (m *match) advanceCell(n int32, l logic.Line) outcome {
	want, have := m.nodes[n].formula, m.c.Formula(l)
	switch {
	case want.Op == formulae.OpAny:
		return m.take(n, byLine, l)
	case m.bound(want, have):
	case want.Op == formulae.OpInt && m.c.Subtype(have, want):
		return m.take(n, byLine, l)
	case want.Op == formulae.OpSingle && m.isOpen(m.resolve(want.Term)):
		if term, ok := m.termIn(l); !ok || m.equate(n, want.Term, term) == failed {
			return m.fail(WrongType, n, l)
		}
	case isCode(want):
		if have != m.c.Hole() && !isCode(have) && !isCompound(have) {
			return m.fail(WrongType, n, l)
		}
	case m.mentionsOpen(want):
		return waiting
	case m.c.Subtype(have, m.apply(want)):
	case n == 0 && !m.loose && want.Op != formulae.OpWith: // the judgment is this very question
		if !isCompound(want) {
			return m.fail(WrongType, n, l)
		}
		return waiting
	case !isCompound(have) && !isCompound(m.apply(want)):
		return m.fail(WrongType, n, l)
	}
	return m.take(n, byCell, l)
}

// isCompound reports whether a type is made of others.
func isCompound(f *formulae.Formula) bool {
	return f.Op == formulae.OpChoice || f.Op == formulae.OpWith || f.Op == formulae.OpExists || f.Op == formulae.OpCall && !isCode(f)
}

// termIn returns the integer or place that a cell holds, naming it if need be.
func (m *match) termIn(l logic.Line) (formulae.Term, bool) {
	m.reveal(l)
	if logic.RangeOf(m.c.Formula(l)).Bounded {
		m.on(derivation.Name, l)
	}
	f := m.c.Formula(l)
	if i := slices.IndexFunc(f.Parts, func(side *formulae.Formula) bool { return side.Op == formulae.OpSingle }); f.Op == formulae.OpWith && i >= 0 {
		f = f.Parts[i]
	}
	if f.Op == formulae.OpSingle && f.Term.Head() == nil && !m.c.Range(f.Term).Bounded && f == m.c.Formula(l) {
		m.on(derivation.Name, l)
	}
	return m.c.Normal(f.Term), f.Op == formulae.OpSingle
}

// equate solves pattern == term, now or when more is known.
func (m *match) equate(n int32, pattern, term formulae.Term) outcome {
	result := m.unify(m.resolve(pattern), term)
	if result == waiting {
		m.agenda = append(m.agenda, int32(len(m.nodes)))
		m.nodes = append(m.nodes, node{formula: formulae.Compare(pattern, formulae.OpEqual, term), place: formulae.Root, parent: n})
	}
	return result
}

// bound notes that an open type variable must include a cell's type, and
// reports whether want is one.
func (m *match) bound(want, have *formulae.Formula) bool {
	if want.Op != formulae.OpVariable {
		return false
	}
	u := m.unknown(want.Term.Head())
	if u == nil || u.known {
		return false
	}
	switch {
	case have.Op == formulae.OpJunk:
		have = formulae.Any
	case !have.IsType():
		have = formulae.Int
	}
	m.lower = append(m.lower, lowerBound{u.number, have})
	return true
}
