package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A haste is a series of guesses that stand or fall together. Each takes the
// first way whose forced consequences hold, so it keeps no stack and costs only
// what it touches. If the match then fails, it guesses again in the usual way.
type haste struct {
	watch
	waiting [recall + 1][]int32 // by stage, the next to guess last
	shelves map[key]*shelf
	regions regions
	aligned bool // whether code types have had their say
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
	h, queued := &haste{watch: watch{}, shelves: map[key]*shelf{}}, len(m.agenda)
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

// refile makes the index exact, and reports whether this is the first time in the match.
func (m *match) refile() bool {
	if m.refiled {
		return false
	}
	m.refiled, m.index.filed = true, 0
	return true
}

// A shelf holds lines that guesses of one kind may take, in the order to try them.
type shelf struct{ lines []logic.Line }

// offer reports whether take accepts one of the free lines on a shelf. Those that
// it refuses go to the back, so that the next guess starts where this one ended.
func (m *match) offer(k key, take func(logic.Line) bool) bool {
	s := m.shelf(k)
	if s == nil {
		return false
	}
	for range len(s.lines) {
		m.c.Spend(1)
		l := s.lines[0]
		if m.c.Has(l) && m.free(l) {
			if take(l) {
				return true
			}
			s.lines = append(s.lines, l)
		}
		s.lines = s.lines[1:]
	}
	return false
}

// shelf returns the lines that have a key from kindOf or from sortOf.
func (m *match) shelf(k key) *shelf {
	h := m.haste
	if len(h.shelves) == 0 {
		h.shelves[key{}] = &shelf{}
		for _, l := range m.filter(func(l logic.Line) bool {
			return !derivation.IsRegister(m.c.Place(l)) && !logic.IsReserve(m.c.Formula(l))
		}) {
			f := m.c.Formula(l)
			for _, k := range [...]key{kindOf(f), m.sortOf(f)} {
				if h.shelves[k] == nil {
					h.shelves[k] = &shelf{}
				}
				h.shelves[k].lines = append(h.shelves[k].lines, l)
			}
		}
	}
	return h.shelves[k]
}

// kindOf is the same for all runs, and for other formulae of one connective or definition.
func kindOf(f *formulae.Formula) key {
	switch {
	case logic.IsRun(f):
		return key{op: formulae.OpJunk}
	case f.Def != nil:
		return key{op: f.Op, offset: int64(f.Def.Pos)}
	}
	return key{op: f.Op}
}

// sortOf is the same for formulae that are written alike.
func (p *Prover) sortOf(f *formulae.Formula) key {
	d := digest{c: p.c}
	d.formula(f)
	return key{op: formulae.OpAny, offset: d.sum}
}
