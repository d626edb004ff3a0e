package proofs

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
)

// Answer implements typing.Guide.
func (p *Prover) Answer(r typing.Request) logic.Line {
	return p.answer(func() logic.Line { return p.respond(r) })
}

func (p *Prover) respond(r typing.Request) (l logic.Line) {
	accesses := r.Kind == typing.Read || r.Kind == typing.Write
	if accesses && p.nextNode(r.Place) != 0 {
		return 0 // so that it is unfolded
	}
	if accesses && p.skimming {
		if l = p.onlyArray(r.Place); l != 0 {
			return l
		}
	}
	switch place, size := r.Place, r.Size; r.Kind {
	case typing.Read:
		if l = p.readable(place, size, r.Keep); l == 0 && !r.Keep {
			l = p.peek(place, size)
		}
	case typing.Write:
		if l = p.writable(place, size); l == 0 {
			l = p.uncover(place, func() logic.Line { return p.writable(place, size) })
		}
	case typing.Reserve:
		l = p.reserveAt(formulae.OpBelow, place)
	case typing.Region:
		if l = p.region(place); l == 0 && !r.Keep {
			l = p.uncover(place, func() logic.Line { return p.region(place) })
		}
	case typing.Sharpen:
		l = p.decider(place)
	case typing.Prove:
		p.Mismatch = nil
		p.search(r.Hint)
	case typing.Pay:
		p.pay()
	case typing.Follow:
		l = p.follow(r.Hint)
	case typing.Cell:
		if l = p.cell(place); l == 0 {
			l = p.uncover(place, func() logic.Line { return p.cell(place) })
		}
	case typing.Repay:
		l = p.repay()
	case typing.Rescue:
		l = p.rescue(r.Fault)
	}
	return l
}

// readable returns the run to read from.
func (p *Prover) readable(place, size formulae.Term, keep bool) logic.Line {
	l := p.find(place, size)
	switch {
	case l == 0 && keep:
		return p.choiceAt(place)
	case l == 0:
		if l = p.widen(place, size, p.tableOf); l == 0 {
			l = p.consult(place, size)
		}
	case logic.IsReserve(p.c.Formula(l)):
		if keep {
			return 0
		}
		return p.startAt(l, place, size)
	case p.c.Formula(l).IsType():
		p.revealUnlessUnion(l)
	}
	if l != 0 && !keep && !p.covers(l, place, size) && size.Offset > p.c.Dialect.Word {
		return p.widen(place, size, p.tableOf)
	}
	return l
}

// peek looks inside other lines for a run to read, and prefers one that is no junk.
func (p *Prover) peek(place, size formulae.Term) logic.Line {
	informative := p.uncover(place, func() logic.Line {
		if l := p.readable(place, size, false); l != 0 && p.c.Formula(l).Op != formulae.OpAny && p.c.Formula(l).Op != formulae.OpJunk {
			return l
		}
		return 0
	})
	if informative != 0 {
		return informative
	}
	return p.uncover(place, func() logic.Line { return p.readable(place, size, false) })
}

// choiceAt returns a choice that is seen from a place, or that says what is there.
func (p *Prover) choiceAt(place formulae.Term) logic.Line {
	for _, l := range p.withOp(formulae.OpChoice) {
		if p.c.Place(l).Equal(place) {
			return l
		}
	}
	return p.beforeSentinel(place)
}

// consult returns the readable cells that cover size places from a place on.
func (p *Prover) consult(place, size formulae.Term) (l logic.Line) {
	for i := range p.c.Tables(place) {
		if p.try(func() bool {
			l = p.do(derivation.Step{Rule: derivation.Consult, N: i})
			p.on(derivation.Measure, l)
			return p.covers(l, place, size)
		}) {
			return l
		}
	}
	return 0
}

// writable returns one run of the size at a place, or an array around it.
func (p *Prover) writable(place, size formulae.Term) logic.Line {
	if l := p.carve(place, size); l != 0 {
		return l
	}
	return p.widenForWriting(place, size)
}

// carve is writable, without widening any run.
func (p *Prover) carve(place, size formulae.Term) (l logic.Line) {
	if l = p.find(place, size); l == 0 {
		return 0
	}
	f := p.c.Formula(l)
	if f.Op == formulae.OpArray && !isFragment(f) && p.covers(l, place, size) {
		return l
	}
	if f.Op != formulae.OpArray && !logic.IsReserve(f) && p.c.Size(f) == size && p.c.Place(l).Equal(place) {
		return l
	}
	if f.Op == formulae.OpJunk && f.Term.Base == nil && p.c.Place(l).Base == place.Base && size.Base == nil && p.covers(l, place, size) { // a slot of a frame
		if l = p.startAt(l, place, size); p.c.Formula(l).Term != size {
			p.cut(l, size)
		}
		return l
	}
	if !p.try(func() bool {
		var ok bool
		if p.scratch, _, ok = p.gather(p.scratch[:0], place, size); ok {
			if l = p.scratch[0]; len(p.scratch) > 1 || p.c.Formula(l).Op == formulae.OpArray {
				l = p.join(p.scratch, formulae.Junk(size))
			}
		}
		return ok
	}) {
		return 0
	}
	return l
}

func (p *Prover) widenForWriting(place, size formulae.Term) (l logic.Line) {
	if !p.try(func() bool {
		if l = p.widen(place, size, p.arrayOf); l != 0 && p.c.Formula(l).Op == formulae.OpJunk {
			l = p.carve(place, size)
		}
		return l != 0
	}) {
		return 0
	}
	return l
}

// isFragment reports whether an array is only what cutting a cell has left.
func isFragment(array *formulae.Formula) bool {
	return array.Body() == byteCell && array.Term.Base == nil && array.Term.Offset < 8
}

// region returns region(r), folding it if it has been written out.
func (p *Prover) region(r formulae.Term) logic.Line {
	def := p.c.Dialect.Defs[0]
	l := p.lookup(formulae.Root.Head(), func(l logic.Line) bool {
		f := p.c.Formula(l)
		return f.Def == def && p.c.Normal(f.Parts[0].Term).Equal(r)
	}, func() [4]key { return [4]key{keyOf(formulae.OpCall, r)} })
	if l == 0 && p.find(r, one) != 0 {
		return p.fold(formulae.Call(def, formulae.Arg{Term: r}))
	}
	return l
}

// uncover looks for a line inside the conjunctions and wands that mention a
// place. It keeps the side that has it, and so drops the others.
func (p *Prover) uncover(place formulae.Term, find func() logic.Line) (found logic.Line) {
	for _, l := range p.withOp(formulae.OpWith) {
		if !p.speaksOf(l, place) {
			continue
		}
		for side := range p.c.Formula(l).Parts {
			if p.try(func() bool {
				p.project(l, side)
				if found = find(); found == 0 {
					found = p.uncover(place, find)
				}
				return found != 0
			}) {
				return found
			}
		}
	}
	for _, l := range p.filter(func(l logic.Line) bool { return isRule(p.c.Formula(l)) && p.speaksOf(l, place) }) {
		if p.modusPonens(l, func() bool {
			found = find()
			return found != 0
		}) {
			return found
		}
	}
	return p.borrowFor(place, maxLoans, find)
}

// speaksOf reports whether a line mentions the last name of a term.
func (p *Prover) speaksOf(l logic.Line, t formulae.Term) bool {
	return p.mentions(p.c.Formula(l), t) || p.mentions(formulae.Operand(p.c.Place(l)), t)
}

func (p *Prover) mentions(f *formulae.Formula, t formulae.Term) bool {
	head, seen := t.Head(), 0
	found := head != nil && f.Mentions(func(v *formulae.Var) bool {
		seen++
		return v == head || v.Kind <= formulae.KindPlace && p.c.Normal(v.Term()).Head() == head
	})
	p.c.Spend(seen / 4)
	return found
}

// follow folds or unfolds the call that a hint names.
func (p *Prover) follow(h *machine.Hint) logic.Line {
	call := h.Formula
	if !derivation.StaysFolded(p.c.Dialect, call) {
		l := p.fold(call) // the normal form keeps it unfolded, so the hint only has to be true
		if l != 0 {
			p.on(derivation.Open, l)
		}
		return l
	}
	if h.Kind == machine.Fold {
		return p.fold(call)
	}
	l := p.findFormula(call, formulae.Root)
	if l != 0 {
		p.unfold(l)
	}
	return l
}
