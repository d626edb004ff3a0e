package proofs

import "github.com/talcheck/tal/formulae"

// This file folds and unfolds the definitions that the normal form keeps whole.

// unfoldFor opens a definition that may hold what the goal lacks.
func (p *Prover) unfoldFor(why *Mismatch, again func() bool) bool {
	for _, l := range p.withOp(formulae.OpCall) {
		if f := p.c.Formula(l); !f.Def.Recursive && !isCode(f) && p.mayHold(l, why) {
			return p.try(func() bool {
				p.unfold(l)
				return again()
			})
		}
	}
	return false
}

// guessFold proves a call from the body of its definition.
func (m *match) guessFold(n int32, attempt attempter) bool {
	f, before := m.nodes[n].formula, m.Mismatch
	if int(m.nodes[n].folds) <= len(m.c.Lines())+1 {
		if attempt(func() outcome { return m.divide(n, byFolding, m.c.Body(f)) }) {
			return true
		}
		if m.Mismatch != before && m.Mismatch.progress > m.progress+nearlyFolded {
			return false
		}
	}
	m.Mismatch = before
	m.fail(Missing, n)
	return false
}

// nearlyFolded is how much of a body must match for a fault to be told in its
// terms, and not as the lack of the whole call.
const nearlyFolded = 3
