package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// This file shares out the lines that no cell of the goal names: to formula
// variables, to top, and to the parts that get judgments of their own.

// urgency orders the nodes that take what is left. One with a neighbour knows
// where to look; top comes last, so that a formula variable remembers all it can.
func (m *match) urgency(n int32) int {
	switch node := &m.nodes[n]; {
	case m.neighbour(n, left) != 0 || m.neighbour(n, right) != 0:
		return 0
	case node.formula.Op == formulae.OpTop:
		return 4
	case node.formula.Op != formulae.OpVariable:
		return 2
	case !node.place.IsRoot():
		return 1
	}
	return 3
}

// share gives lines to one of the nodes that take what is left.
func (m *match) share(here fork) bool {
	n, best, rivals := int32(-1), 5, -1
	for _, other := range here.pending {
		if m.stageOf(other) != share {
			continue
		}
		rivals++
		if urgency := m.urgency(other); urgency < best {
			n, best = other, urgency
		}
	}
	give := func(lines []logic.Line) bool {
		return (best != 1 || !slices.ContainsFunc(lines, m.strayFrom(n))) && here.attempt(func() outcome { return m.give(n, lines, best == 0) })
	}
	op := m.nodes[n].formula.Op
	lines := m.firstShare(n, best == 0, rivals > 0)
	if give(lines) {
		return true
	}
	if op == formulae.OpVariable && m.guessFromCode(here) {
		return true
	}
	last := rivals == 0 && !m.loose
	if op == formulae.OpTop && best != 0 && (!m.loose || !m.nodes[n].inGoal) {
		return false
	}
	all := m.filter(func(logic.Line) bool { return true })
	if best == 0 {
		for count := len(lines) - 1; !last && count >= max(0, len(lines)-maxSubset); count-- {
			if m.neighbour(n, left) != 0 && give(lines[:count]) || m.neighbour(n, left) == 0 && give(lines[len(lines)-count:]) {
				return true
			}
		}
		// A side may have gaps. That is too rare to be what a failure is about.
		defer func(why *Mismatch) { m.Mismatch = why }(m.Mismatch)
		give = func(lines []logic.Line) bool { return here.attempt(func() outcome { return m.give(n, lines, false) }) }
	}
	if last || len(all) > maxSubset {
		return len(lines) < len(all) && give(all) || !last && best != 0 && len(lines) > 0 && give(nil)
	}
	for set := 1<<len(all) - 1; set >= 0; set-- {
		var subset []logic.Line
		for i, l := range all {
			if set>>i&1 != 0 {
				subset = append(subset, l)
			}
		}
		if !slices.Equal(subset, lines) && give(subset) {
			return true
		}
	}
	return false
}

// strayFrom returns the test for a line that a jump must not give to the variable
// in r[f], since it would be dropped with r although it lies outside.
func (m *match) strayFrom(n int32) func(logic.Line) bool {
	place := m.resolve(m.nodes[n].place)
	return func(l logic.Line) bool {
		return m.c.Jumping() && m.c.Dialect.Defs != nil && !m.isOpen(place) && !m.isWithin(l, place)
	}
}

func (m *match) isWithin(l logic.Line, place formulae.Term) bool {
	return slices.ContainsFunc(logic.Prefixes(m.c.Place(l)), place.Equal) || m.c.Under(l, place)
}

// maxSubset is the most lines whose every subset is tried.
const maxSubset = 6

// firstShare returns the lines that a node most likely stands for.
func (m *match) firstShare(n int32, anchored, rivals bool) []logic.Line {
	node := m.nodes[n]
	switch {
	case anchored && m.neighbour(n, left) != 0:
		return m.beyond(nil, m.neighbour(n, left), right)
	case anchored:
		lines := m.beyond(nil, m.neighbour(n, right), left)
		slices.Reverse(lines)
		return lines
	case node.examined && (rivals || m.loose):
		needed := m.linesOf(n)
		return m.filter(func(l logic.Line) bool { return slices.Contains(needed, l) })
	case m.loose:
		return nil
	case (rivals || m.c.Jumping() && m.c.Dialect.Defs != nil && !m.isOpen(m.resolve(node.place))) && !node.place.IsRoot() && node.formula.Op == formulae.OpVariable:
		place := m.resolve(node.place)
		return m.filter(func(l logic.Line) bool { return m.isWithin(l, place) })
	}
	if node.formula.Op != formulae.OpTop && m.c.Hole() == nil { // a call keeps them, for its continuation
		m.dropDeadRegions(false)
	}
	return m.filter(func(logic.Line) bool { return true })
}

// give makes lines a node's. Ordered ones are adjacent in that order.
func (m *match) give(n int32, lines []logic.Line, ordered bool) outcome {
	f := m.nodes[n].formula
	switch {
	case f.Op == formulae.OpTop:
		return m.take(n, byAbsorbing, lines...)
	case f.Op != formulae.OpVariable:
		m.guessFrame(n, lines)
		return m.take(n, byPremises, lines...)
	}
	place := m.resolve(m.nodes[n].place)
	if m.isOpen(place) {
		if len(lines) == 0 || m.force(place, m.c.Place(lines[0])) != done {
			return m.fail(Missing, n)
		}
		place = m.resolve(place)
	}
	var frame *formulae.Formula
	if ordered {
		frame = m.sequence(lines, place)
	} else {
		frame, lines = m.heap(lines, place)
	}
	m.bind(m.unknown(f.Term.Head()).number, formulae.Arg{Formula: frame})
	return m.take(n, byFrame, lines...)
}

// guessFrame lets an open f in F -o G * f stand for the lines that the wand gets.
func (m *match) guessFrame(n int32, lines []logic.Line) {
	wand, place := m.nodes[n].formula, m.resolve(m.nodes[n].place)
	if wand.Op != formulae.OpWand || m.isOpen(place) {
		return
	}
	for _, part := range formulae.Factors(wand.Parts[1]) {
		if u := m.unknown(part.Term.Head()); part.Op == formulae.OpVariable && u != nil && !u.known && u.Kind == formulae.KindFormula {
			frame, _ := m.heap(lines, place)
			m.bind(u.number, formulae.Arg{Formula: frame})
			return
		}
	}
}

// sequence returns the formula of adjacent lines, as seen from a place.
func (m *match) sequence(lines []logic.Line, from formulae.Term) *formulae.Formula {
	parts := make([]*formulae.Formula, 0, len(lines))
	for i := 0; i < len(lines); {
		_, _, group := m.c.Links(lines[i])
		end := i + 1
		for ; group != 0 && end < len(lines); end++ {
			if _, _, other := m.c.Links(lines[end]); other != group {
				break
			}
		}
		if end == i+1 {
			parts = append(parts, m.seenFrom(lines[i], from))
		} else {
			frame, order := m.heap(lines[i:end], from)
			parts = append(parts, frame)
			copy(lines[i:end], order)
		}
		i = end
	}
	return formulae.Adjacent(parts...)
}

// heap returns the formula of separate lines, as seen from a place, and the
// lines in its order. It keeps the adjacency that their places do not imply.
func (m *match) heap(lines []logic.Line, from formulae.Term) (*formulae.Formula, []logic.Line) {
	placed := func(l logic.Line) bool { _, _, solid := m.c.Bounds(l); return solid }
	if len(lines) == 1 {
		return m.seenFrom(lines[0], from), lines
	}
	parts := make([]*formulae.Formula, 0, len(lines))
	if !slices.ContainsFunc(lines, func(l logic.Line) bool { prev, next, _ := m.c.Links(l); return prev|next != 0 && !placed(l) }) {
		for _, l := range lines {
			parts = append(parts, m.seenFrom(l, from))
		}
		return formulae.Star(parts...), lines
	}
	left := map[logic.Line]bool{}
	for _, l := range lines {
		left[l] = true
	}
	var order []logic.Line
	for _, l := range lines {
		for steps := 0; left[l] && steps < len(lines); steps++ {
			prev, _, _ := m.c.Links(l)
			if !left[prev] {
				break
			}
			l = prev
		}
		var chain []*formulae.Formula
		for ; left[l]; _, l, _ = m.c.Links(l) {
			delete(left, l)
			chain, order = append(chain, m.seenFrom(l, from)), append(order, l)
		}
		if chain != nil {
			parts = append(parts, formulae.Adjacent(chain...))
		}
	}
	return formulae.Star(parts...), order
}

// seenFrom returns a formula that says, from a place, what a line says.
func (p *Prover) seenFrom(l logic.Line, from formulae.Term) *formulae.Formula {
	f := p.c.Formula(l)
	for place := p.c.Place(l); !place.Equal(from); place = place.Parent() {
		if !place.IsPlace() || place.IsRoot() {
			return formulae.At(p.c.Place(l), p.c.Formula(l))
		}
		f = formulae.In(place.Last(), f)
	}
	return f
}
