package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/typing"
)

// This file picks the hypothesis whose cases are worth telling apart.

// decider returns a choice, or a recursive call, that may say what a term is.
func (p *Prover) decider(t formulae.Term) logic.Line {
	for _, l := range p.filter(p.hasCases) {
		if p.speaksOf(l, t) {
			return l
		}
	}
	return 0
}

func (p *Prover) hasCases(l logic.Line) bool {
	f := p.c.Formula(l)
	return f.Op == formulae.OpChoice || f.Op == formulae.OpCall && f.IsType() && typing.Reveal(p.c, f).Op == formulae.OpChoice
}

// choice returns a line to split on, if possible one about one of the subjects.
func (p *Prover) choice(subjects []formulae.Term) logic.Line {
	lines := p.filter(p.hasCases)
	if len(lines) == 0 {
		return 0
	}
	best := lines[0]
	for _, subject := range slices.Backward(subjects) {
		if i := slices.IndexFunc(lines, func(l logic.Line) bool { return p.speaksOf(l, p.c.Normal(subject)) }); i >= 0 {
			best = lines[i]
		}
	}
	p.reveal(best)
	return best
}
