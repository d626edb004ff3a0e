package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/induction"
	"github.com/talcheck/tal/proofs/typing"
)

// This file picks the hypothesis whose cases are worth telling apart.

// decider returns a choice, or a recursive call, that may say what a term is.
func (p *Prover) decider(t formulae.Term) logic.Line {
	if l := p.nextNode(t); l != 0 {
		return l
	}
	for _, l := range p.filter(p.hasCases) {
		if p.speaksOf(l, t) {
			return l
		}
	}
	return p.rootedAt(t)
}

// nextNode is rootedAt for a walk that has left too many lines behind to look at
// them on each step. It looks only at the latest.
func (p *Prover) nextNode(place formulae.Term) logic.Line {
	if lines := p.c.Lines(); len(lines) > manyLines && place.Head() != nil {
		place = p.c.Normal(place)
		isRoot := func(arg *formulae.Formula) bool { return p.c.Normal(arg.Term).SameBase(place) }
		for _, l := range lines[len(lines)-3*latest:] {
			if f := p.c.Formula(l); induction.IsInductive(f) && slices.ContainsFunc(f.Parts, isRoot) && p.inductive().RootedAt(l, place) && p.glimpseRun(place) == 0 {
				return l
			}
		}
	}
	return 0
}

// rootedAt returns a recursive call whose first cells may include a place.
func (p *Prover) rootedAt(place formulae.Term) logic.Line {
	for _, l := range p.withOp(formulae.OpCall) {
		if induction.IsInductive(p.c.Formula(l)) && p.inductive().RootedAt(l, p.c.Normal(place)) {
			return l
		}
	}
	return 0
}

func (p *Prover) hasCases(l logic.Line) bool {
	f := p.c.Formula(l)
	return f.Op == formulae.OpChoice || f.Op == formulae.OpCall && f.IsType() && !unguarded(f, nil) && typing.Reveal(p.c, f).Op == formulae.OpChoice
}

// unguarded reports whether a type recurs outside code and ref, so that its cases never end.
func unguarded(f *formulae.Formula, within []*formulae.Def) bool {
	switch f.Op {
	case formulae.OpCall:
		return f.Def.Recursive && (slices.Contains(within, f.Def) || len(within) > maxAliases || unguarded(f.Def.Body, append(within, f.Def)))
	case formulae.OpChoice, formulae.OpWith, formulae.OpExists:
		return slices.ContainsFunc(f.Parts, func(part *formulae.Formula) bool { return unguarded(part, within) })
	}
	return false
}

// maxAliases is how many recursive types may stand for one another in a row.
const maxAliases = 16

// maxBlindSplits is the most choices among which a union is split although no fault is about its cell.
const maxBlindSplits = 8

// choice returns a line to split on, if possible one about one of the subjects.
func (p *Prover) choice(subjects []formulae.Term) logic.Line {
	lines := p.filter(p.hasCases)
	if len(lines) > maxBlindSplits {
		lines = slices.DeleteFunc(lines, func(l logic.Line) bool {
			return p.c.Formula(l).IsType() && !slices.ContainsFunc(subjects, p.c.Place(l).Equal)
		})
	}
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

// choiceFor returns a choice whose cases may avoid a fault. A jump has already
// unfolded what it could, but an instruction may need what is inside a call.
func (p *Prover) choiceFor(fault *typing.Fault, subjects []formulae.Term) logic.Line {
	if fault.Kind != typing.Mismatch {
		if l := p.unfoldAt(subjects); l != 0 {
			return l
		}
	}
	return p.choice(subjects)
}

// unfoldAt unfolds a call that starts at one of the subjects, unless a choice
// says more of it, and returns its cases.
func (p *Prover) unfoldAt(subjects []formulae.Term) logic.Line {
	for _, subject := range subjects {
		l := p.decider(p.c.Normal(subject))
		if l == 0 {
			continue
		}
		if p.hasCases(l) {
			return 0
		}
		return p.casesOf(l)
	}
	return 0
}

// casesOf unfolds a call, and returns its cases.
func (p *Prover) casesOf(call logic.Line) logic.Line {
	if p.unfold(call); p.c.Has(call) && p.c.Formula(call).Op == formulae.OpChoice {
		return call
	}
	return p.retry()
}

// oneCase is the choice that makes a typist simply try again.
var oneCase = formulae.Choice(formulae.Emp, formulae.False)
