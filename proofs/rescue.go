package proofs

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
)

// This file looks for a way on when an instruction has a fault.

// rescue closes a judgment whose hypotheses contradict each other, or else
// returns the choice that has most to do with a fault.
func (p *Prover) rescue(fault *typing.Fault) logic.Line {
	if fault.Kind == typing.Undetermined || fault.Kind == typing.NotOwned {
		if l := p.nextNode(fault.Place); l != 0 {
			return p.casesOf(l)
		}
	}
	if fault.Kind == typing.Undetermined {
		if l := p.unionAt(fault.Place, true); l != 0 {
			return l
		}
	}
	if p.refuteHypotheses() {
		return 0
	}
	subjects := []formulae.Term{fault.Place, fault.Fact.A}
	if typ := fault.Value.Type; typ != nil {
		subjects = append(subjects, typ.Term, fault.Value.Source)
	}
	if fault.Kind == typing.Mismatch && p.Mismatch != nil {
		subjects = p.Mismatch.subjects()
	}
	if fault.Kind == typing.Mismatch && len(subjects) > 0 {
		if l := p.unionAt(subjects[0], false); l != 0 {
			return l
		}
	}
	switch l := p.choiceFor(fault, subjects); {
	case l != 0:
		return l
	case fault.Kind == typing.Mismatch:
		return p.orderFor(p.Mismatch)
	case fault.Kind == typing.NotOwned && p.dropEmptyRuns(), fault.Kind == typing.NoAddress && p.borrowStructure(fault.Value.Type.Term):
		return p.retry()
	}
	return 0
}

// retry returns a choice with one case, which makes a typist simply try again.
func (p *Prover) retry() logic.Line {
	return p.do(derivation.Step{Rule: derivation.Introduce, Formula: oneCase, Term: formulae.Root, Plan: logic.Plan{{Rule: logic.Choose}}})
}

// dropEmptyRuns reports whether there was an empty run between two others, which then meet.
func (p *Prover) dropEmptyRuns() bool {
	between := p.filter(func(l logic.Line) bool {
		prev, next, _ := p.c.Links(l)
		return prev != 0 && next != 0 && p.isCounted(l) && p.c.AtMost(p.c.Formula(l).Term, zero)
	})
	if between != nil {
		p.settleRuns()
	}
	return between != nil
}

// unionAt returns the choice that describes the cell at a place, or 0. Unless
// it is insistent, it passes over a type whose cases never end.
func (p *Prover) unionAt(place formulae.Term, insistent bool) logic.Line {
	if l := p.find(place, one); l != 0 && (insistent || p.hasCases(l) || standsFor(formulae.OpExists, p.c.Formula(l))) {
		p.reveal(l)
	}
	return p.choiceAt(place)
}
