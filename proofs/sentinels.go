package proofs

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// beforeSentinel returns a new choice of whether a place lies before a cell of
// known value, such as the zero after a string, if it is that cell otherwise. A
// read that is typed in each case lets a test of the value tell them apart.
func (p *Prover) beforeSentinel(place formulae.Term) logic.Line {
	var sentinels []formulae.Term
	isKnown := func(cell *formulae.Formula) bool {
		return (cell.Op == formulae.OpNarrowIs || cell.Op == formulae.OpSingle) && cell.Term.Base == nil
	}
	for _, l := range p.near(place) {
		if isKnown(p.c.Formula(l)) {
			sentinels = append(sentinels, p.c.Place(l))
		}
	}
	for _, f := range p.c.Tables(place) {
		if isKnown(f.Parts[1]) {
			sentinels = append(sentinels, p.c.Normal(f.Term))
		}
	}
	for _, sentinel := range sentinels {
		gap, ok := sentinel.Distance(place)
		if before := (logic.Fact{Op: formulae.OpLess, B: gap}); ok && gap.Base != nil && p.c.AtMost(zero, gap) && p.isUndecided(before) {
			return p.excludedMiddle(before)
		}
	}
	return 0
}
