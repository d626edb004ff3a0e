package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file shares out the lines that no cell of the goal names: to reserves,
// to formula variables, to top, and to the parts that get judgments of their own.

type side int32

const (
	left  side = -1
	right side = 1
)

// neighbour returns the line that the goal puts next to a node, or 0.
func (m *match) neighbour(n int32, towards side) logic.Line {
	for ; m.nodes[n].parent >= 0; n = m.nodes[n].parent {
		parent := &m.nodes[m.nodes[n].parent]
		if parent.formula.Op != formulae.OpAdjacent {
			continue
		}
		for sibling := n + int32(towards); parent.child <= sibling && sibling < parent.child+parent.children; sibling += int32(towards) {
			if l, decided := m.outermost(sibling, -towards); l != 0 || !decided {
				return l
			}
		}
	}
	return 0
}

// outermost returns a node's first or last line. Without one, it reports
// whether the node surely takes none.
func (m *match) outermost(n int32, towards side) (l logic.Line, decided bool) {
	node := &m.nodes[n]
	switch {
	case node.way == undecided:
		return 0, node.formula.IsFact()
	case node.to > node.from && towards == left:
		return m.lines[node.from], true
	case node.to > node.from:
		return m.lines[node.to-1], true
	}
	for i := range node.children {
		if towards == right {
			i = node.children - 1 - i
		}
		if l, decided = m.outermost(node.child+i, towards); l != 0 || !decided {
			return l, decided
		}
	}
	return 0, true
}

// beyond appends the free lines that lie next to l on one side, and next to those.
func (m *match) beyond(lines []logic.Line, l logic.Line, towards side) []logic.Line {
	first := len(lines)
	for {
		var group []logic.Line
		if l, group = m.next(l, towards); l == 0 {
			break
		}
		if group == nil {
			group = []logic.Line{l}
		}
		for _, member := range group {
			m.flip(member)
		}
		lines = append(lines, group...)
	}
	for _, l := range lines[first:] {
		m.flip(l)
	}
	return lines
}

// next returns the free line that is adjacent to l on one side, or else the
// group that is, with its members.
func (m *match) next(l logic.Line, towards side) (next logic.Line, members []logic.Line) {
	linked, after, _ := m.c.Links(l)
	if towards == right {
		linked = after
	}
	if m.c.Has(linked) {
		if m.free(linked) {
			return linked, nil
		}
		return 0, nil
	}
	if linked != 0 {
		members = m.filter(func(l logic.Line) bool { _, _, group := m.c.Links(l); return group == linked })
		if members != nil {
			return linked, members
		}
	}
	if !m.c.Has(l) {
		return 0, nil
	}
	start, end, _ := m.c.Bounds(l)
	if towards == left {
		if next = m.find(start.Plus(-1), one); next != 0 && m.c.Formula(next).Op == formulae.OpAbove {
			return 0, nil
		}
		return next, nil
	}
	if next = m.find(end, someLength); next != 0 && !m.c.Same(m.c.Place(next), end) {
		return 0, nil
	}
	return next, nil
}

// someLength lets find return a run that may be empty.
var someLength = formulae.NewVar("length", formulae.KindInteger).Term()

// guessReserve gives more< or more> a reserve, whose edge meets its neighbour.
func (m *match) guessReserve(n int32, here fork) bool {
	op, towards := formulae.OpBelow, right
	if m.nodes[n].formula.Op == formulae.OpMoreUp {
		op, towards = formulae.OpAbove, left
	}
	neighbour := m.neighbour(n, towards)
	if neighbour != 0 && logic.IsRun(m.c.Formula(neighbour)) {
		edge, end, _ := m.c.Bounds(neighbour)
		if towards == left {
			edge = end
		}
		if edge.IsPlace() && edge.Parent().Equal(m.resolve(m.nodes[n].place)) {
			return here.attempt(func() outcome {
				if l := m.reserveAt(op, edge); l != 0 {
					return m.take(n, byLine, l)
				}
				return m.fail(NotAdjacent, m.nodes[n].parent, append(m.near(edge), neighbour)...)
			})
		}
	}
	greedy := neighbour != 0 || !m.loose && !slices.ContainsFunc(here.pending, func(n int32) bool { return m.stageOf(n) == share })
	for _, l := range m.withOp(op) {
		if here.attempt(func() outcome {
			if m.unify(m.resolve(m.nodes[n].place), m.c.Place(l).Parent()) != done {
				return failed
			}
			reserve := l
			for greedy {
				run, group := m.next(reserve, towards)
				if run == 0 || group != nil || !logic.IsRun(m.c.Formula(run)) || logic.IsReserve(m.c.Formula(run)) {
					break
				}
				reserve = m.do(derivation.Step{Rule: derivation.Shrink, Line: reserve, Lines: []logic.Line{run}})
			}
			return m.take(n, byLine, reserve)
		}) {
			return true
		}
	}
	m.fail(Missing, n)
	return false
}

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
	if op == formulae.OpVariable {
		if before := len(m.bindings); here.attempt(func() outcome {
			m.alignCode()
			return verdict(len(m.bindings) > before)
		}) {
			return true
		}
	}
	last := rivals == 0 && !m.loose
	if op == formulae.OpTop && best != 0 && (!m.loose || m.onTrial(n)) {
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

// onTrial reports whether a node is part of a side that examine is trying out.
func (m *match) onTrial(n int32) bool {
	for m.nodes[n].parent >= 0 {
		n = m.nodes[n].parent
	}
	return n != 0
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
	for _, part := range flatten(nil, wand.Parts[1], formulae.OpStar) {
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

// dropDeadRegions discards each free dead region with its free cells, if the goal
// is a jump. Last of all, so it does with the free cells of those that the goal takes.
func (m *match) dropDeadRegions(last bool) {
	if !m.c.Jumping() || m.c.Dialect.Defs == nil {
		return
	}
	var dead []logic.Line
	for _, l := range m.c.Lines() {
		if m.c.Formula(l).Op == formulae.OpDead && (last || m.free(l)) {
			dead = append(dead, l)
		}
	}
	if dead == nil {
		return
	}
	contents := map[*formulae.Var][]logic.Line{}
	var unplaced []logic.Line
	for _, l := range m.filter(func(l logic.Line) bool { return !m.c.Place(l).Parent().IsRoot() || !logic.IsRun(m.c.Formula(l)) }) {
		if place := m.c.Place(l); place.IsRoot() {
			unplaced = append(unplaced, l)
		} else {
			head := logic.Prefixes(place)[0].Head()
			contents[head] = append(contents[head], l)
		}
	}
	for _, status := range dead {
		region := m.c.Place(status)
		if !m.c.Has(status) || region.Kind() != formulae.KindName || derivation.IsRegister(region) {
			continue
		}
		lines := slices.DeleteFunc(slices.Concat(contents[region.Head()], unplaced), func(l logic.Line) bool {
			return !m.c.Has(l) || !m.c.Under(l, region)
		})
		if m.free(status) {
			m.do(derivation.Step{Rule: derivation.Discard, Line: status, Lines: lines})
		} else if len(lines) > 0 {
			m.do(derivation.Step{Rule: derivation.Discard, Line: status, Lines: lines, N: 1})
		}
	}
}

// tidy disposes of the lines that are left over, if they are dead or empty.
func (m *match) tidy() bool {
	anyLine := func(logic.Line) bool { return true }
	if !slices.ContainsFunc(m.c.Lines(), m.free) {
		return true
	}
	m.dropDeadRegions(true)
	for _, l := range m.filter(anyLine) {
		if f := m.c.Formula(l); (f.Op == formulae.OpArray || f.Op == formulae.OpJunk) && m.c.AtMost(f.Term, zero) {
			m.on(derivation.Vanish, l)
		}
	}
	if left := m.filter(anyLine); left != nil {
		m.fail(Leak, -1, left...)
		return false
	}
	return true
}
