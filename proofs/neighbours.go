package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file finds what lies next to a part of the goal, and so the edge of a reserve.

type side int32

const (
	left  side = -1
	right side = 1
)

// neighbour returns the line that the goal puts next to a node, or 0.
func (m *match) neighbour(n int32, towards side) logic.Line {
	for ; m.nodes[n].sequenced; n = m.nodes[n].parent {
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
	if m.haste != nil { // the rest depends on what else waits
		return false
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
