package proofs

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// Shelves hold the lines that guesses in haste may take, in the order to try
// them. Each line is on the shelf of its kind, and on that of its wording.
type shelves struct {
	lines map[key]*[]logic.Line
	next  logic.Line // the first that has not been looked at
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

// wordingOf is the same for formulae that are written alike.
func (p *Prover) wordingOf(f *formulae.Formula) key {
	d := digest{c: p.c}
	d.formula(f)
	return key{op: formulae.OpAny, offset: d.sum}
}

// shelvesFor returns the shelves of runs if f is one, and else those of other lines.
func (m *match) shelvesFor(f *formulae.Formula) map[key]*[]logic.Line {
	s, runs := &m.haste.others, logic.IsRun(f)
	if runs {
		s = &m.haste.runs
	}
	belongs := func(l logic.Line) bool {
		have := m.c.Formula(l)
		return logic.IsRun(have) == runs && !logic.IsReserve(have) && !derivation.IsRegister(m.c.Place(l))
	}
	shelve := func(l logic.Line) {
		for _, k := range [...]key{kindOf(m.c.Formula(l)), m.wordingOf(m.c.Formula(l))} {
			if s.lines[k] == nil {
				s.lines[k] = new([]logic.Line)
			}
			*s.lines[k] = append(*s.lines[k], l)
		}
	}
	if s.lines == nil {
		s.lines, s.next = map[key]*[]logic.Line{}, m.c.NextLine()
		for _, l := range m.filter(belongs) {
			shelve(l)
		}
	}
	for ; s.next < m.c.NextLine(); s.next++ {
		if m.c.Has(s.next) && belongs(s.next) {
			shelve(s.next)
		}
	}
	return s.lines
}

// offer reports whether take accepts one of the free lines on a shelf. Those that
// it refuses go to the back, so that the next guess starts where this one ended.
func (m *match) offer(shelf *[]logic.Line, take func(logic.Line) bool) bool {
	if shelf == nil {
		return false
	}
	for range len(*shelf) {
		m.c.Spend(1)
		if l := (*shelf)[0]; m.c.Has(l) && m.free(l) {
			if take(l) {
				return true
			}
			*shelf = append(*shelf, l)
		}
		*shelf = (*shelf)[1:]
	}
	return false
}

// offerRuns offers the runs that are written like a node's, and then the rest.
func (m *match) offerRuns(f *formulae.Formula, take func(logic.Line) bool) bool {
	all := m.shelvesFor(f)
	return m.offer(all[m.wordingOf(m.apply(f))], take) || m.offer(all[kindOf(f)], take)
}

// offerLike offers the lines that may be what a node says.
func (m *match) offerLike(n int32, take func(logic.Line) bool) bool {
	f, place := m.nodes[n].formula, m.resolve(m.nodes[n].place)
	switch {
	case f.IsType():
		return take(m.find(place, one))
	case !m.loose && m.shelvesFor(f)[kindOf(f)] == nil: // a loose match may be too small to pay for shelves
		return false
	case m.isOpen(place) || m.mentionsOpen(f):
		return m.offer(m.shelvesFor(f)[kindOf(f)], take)
	}
	f = m.apply(f)
	return take(m.glimpseFormula(f, place)) || !m.loose && m.offer(m.shelvesFor(f)[m.wordingOf(f)], take)
}
