package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// A haste is a series of guesses that stand or fall together. Each takes the
// first way whose forced consequences hold, so it keeps no stack and costs only
// what it touches. If the match then fails, it guesses again in the usual way.
type haste struct {
	watch
	waiting      [recall + 1][]int32 // by stage, the next to guess last
	runs, others shelves
	regions      regions
	aligned      bool // whether code types have had their say
}

// manyLines is more than are quick to look through for each guess.
const manyLines = 256

// hasty reports whether a haste is under way, in which nothing looks at every line.
func (p *Prover) hasty() bool { return p.current != nil && p.current.haste != nil }

// hurry makes all the guesses that it can in haste, and goes on with the match.
func (m *match) hurry(here fork) bool {
	why := m.Mismatch
	ok := m.tentatively(here.pending, func() bool {
		start := len(m.agenda)
		if !m.rush(here.pending) {
			return false
		}
		if m.solve(m.stillWaiting(start), here.then) {
			return true
		}
		m.patient = true
		return false
	})
	m.Mismatch = why
	return ok
}

// rush guesses until it is stuck, and reports whether it got anywhere. All
// nodes that still wait are then on the agenda.
func (m *match) rush(pending []int32) (advanced bool) {
	h, queued := &haste{watch: watch{}}, len(m.agenda)
	m.haste = h
	defer func() { m.haste = nil }()
	if !m.loose {
		m.refile()
	}
	if !m.spread(h.watch, pending, len(m.bindings)) {
		return false
	}
	for !m.c.Closed() {
		for _, n := range slices.Backward(m.agenda[queued:]) {
			if m.nodes[n].way == undecided {
				h.waiting[m.stageOf(n)] = append(h.waiting[m.stageOf(n)], n)
			}
		}
		queued = len(m.agenda)
		n := h.next(m)
		if n < 0 {
			break
		}
		here := fork{m: m, pending: []int32{n}}
		if !m.guessInHaste(n, here) && (m.stageOf(n) > examineBox || !m.refile() || !m.guessInHaste(n, here)) {
			break
		}
		advanced = true
	}
	return advanced
}

// next removes and returns the node to guess next, or -1.
func (h *haste) next(m *match) int32 {
	for stage := range h.waiting {
		for nodes := &h.waiting[stage]; len(*nodes) > 0; {
			n := (*nodes)[len(*nodes)-1]
			if *nodes = (*nodes)[:len(*nodes)-1]; m.nodes[n].way == undecided {
				return n
			}
		}
	}
	return -1
}

// guessInHaste makes those of the guesses of [match.guess] that depend on no other node.
func (m *match) guessInHaste(n int32, here fork) bool {
	switch stage := m.stageOf(n); stage {
	case examineBox:
		return m.guessLine(n, here)
	case share:
		return len(m.haste.waiting[share]) > manyPending && m.shareInHaste(n, here)
	default:
		return m.guessAt(stage, n, here)
	}
}

// shareInHaste gives one of many formula variables what lies within its place.
// Those that have none of their own leave all to the last few.
func (m *match) shareInHaste(n int32, here fork) bool {
	node, place := m.nodes[n], m.resolve(m.nodes[n].place)
	if node.formula.Op != formulae.OpVariable || node.sequenced || m.isOpen(place) {
		return false
	}
	var lines []logic.Line
	if !place.IsRoot() && !m.loose {
		if m.haste.regions == nil {
			m.haste.regions = m.byRegion()
		}
		lines = slices.DeleteFunc(m.around(m.haste.regions, place), func(l logic.Line) bool { return !m.isWithin(l, place) })
	}
	return here.attempt(func() outcome { return m.give(n, lines, false) })
}

// partedInHaste reports whether a fact says that two places differ, and a run
// starts at each. It is [Prover.holds] without a look at all the other lines.
func (m *match) partedInHaste(f logic.Fact) bool {
	if m.haste == nil || f.Op != formulae.OpNotEqual || !f.A.IsPlace() || !f.B.IsPlace() || f.A.Head() == f.B.Head() {
		return false
	}
	runAt := func(place formulae.Term) logic.Line {
		return m.lookup(place.Head(), func(l logic.Line) bool {
			start, _, solid := m.c.Bounds(l)
			return solid && start.Equal(place)
		}, func() [4]key { return [4]key{keyOf(formulae.OpAny, place)} })
	}
	a, b := runAt(f.A), runAt(f.B)
	if a == 0 || b == 0 {
		return false
	}
	m.separate(a, b)
	return m.c.Entails(f)
}

// refile makes the index exact, and reports whether this is the first time in the match.
func (m *match) refile() bool {
	if m.refiled {
		return false
	}
	m.refiled, m.index.filed = true, 0
	return true
}
