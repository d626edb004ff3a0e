package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/induction"
)

// This file borrows for an instruction, and finds the lender that a jump needs.

// A debt is a line G -o F that an instruction has yet to apply.
type debt struct {
	line logic.Line
	wand *formulae.Formula
}

// maxLoans is how deep loans may lie within loans.
const maxLoans = 4

// lender returns the free line F, if a statement of Θ is [G in F], or else 0.
func (p *Prover) lender(statement int) logic.Line {
	if known := p.c.Statements()[statement]; known.Formula.Op == formulae.OpLends {
		return p.findFormula(known.Formula.Parts[1], known.Place)
	}
	return 0
}

// mayLend reports whether the G of a statement [G in F] may have to do with one of some terms.
func (p *Prover) mayLend(statement int, subjects ...formulae.Term) bool {
	known := p.c.Statements()[statement]
	if known.Formula.Op != formulae.OpLends {
		return false
	}
	loan := formulae.At(known.Place, known.Formula.Parts[0])
	return len(subjects) == 0 || hasOp(loan, formulae.OpVariable) || slices.ContainsFunc(subjects, func(t formulae.Term) bool { return p.mentions(loan, p.c.Normal(t)) })
}

// borrow takes G from a line F, where a statement is [G in F], and keeps that if then accepts.
func (p *Prover) borrow(statement int, then func() bool) bool {
	l := p.lender(statement)
	return l != 0 && p.try(func() bool {
		p.on(derivation.Open, p.do(derivation.Step{Rule: derivation.Borrow, Line: l, N: statement}))
		return then()
	})
}

// borrowFor looks for a line in what is lent, and keeps the loans that lead to it.
func (p *Prover) borrowFor(place formulae.Term, depth int, find func() logic.Line) (found logic.Line) {
	for i, known := range p.c.Statements() {
		if depth > 0 && p.mayLend(i, place) && p.borrow(i, func() bool {
			owed := p.newestDebt(known.Formula.Parts[0])
			if found = find(); found == 0 {
				found = p.borrowFor(place, depth-1, find)
			}
			if found != 0 {
				p.debts = append(p.debts, owed)
			}
			return found != 0
		}) {
			return found
		}
	}
	return 0
}

// borrowStructure borrows a recursive structure that a pointer leads into. It takes
// cases to reach a cell of that, so the loan lasts until a jump needs the lender.
func (p *Prover) borrowStructure(pointer formulae.Term) bool {
	for i, known := range p.c.Statements() {
		if f := known.Formula; f.Op == formulae.OpLends && slices.ContainsFunc(partsOf(nil, f.Parts[0], known.Place), func(part logic.Statement) bool {
			return induction.IsInductive(part.Formula) && p.mentions(part.Formula, p.c.Normal(pointer))
		}) && p.borrow(i, func() bool { return true }) {
			return true
		}
	}
	return false
}

func (p *Prover) newestDebt(loan *formulae.Formula) debt {
	for _, l := range slices.Backward(p.withOp(formulae.OpWand)) {
		if wand := p.c.Formula(l); wand.Parts[0] == loan {
			return debt{l, wand}
		}
	}
	return debt{}
}

// repay gives back each loan, the innermost first. It returns a debt that it cannot.
func (p *Prover) repay() logic.Line {
	debts := p.debts
	p.debts = nil
	for _, d := range debts { // a glance has undone some
		if p.Mismatch = nil; p.c.Has(d.line) && p.c.Formula(d.line) == d.wand && !p.modusPonens(d.line, func() bool { return true }) {
			return d.line
		}
	}
	return 0
}

// lend gives an open f in a goal f * [G in f] * ... the least that lends each G.
// It is for when the rest of the goal has what it names.
func (m *match) lend(pending []int32, then func() bool) bool {
	var lender *formulae.Var
	var loans []int32
	for _, n := range pending {
		if f := m.nodes[n].formula; f.Op == formulae.OpLends && f.Parts[1].Op == formulae.OpVariable {
			if v := f.Parts[1].Term.Head(); v == lender || lender == nil && m.isOpenVar(v) {
				lender, loans = v, append(loans, n)
			}
		}
	}
	if lender == nil || slices.ContainsFunc(pending, func(n int32) bool { return m.stageOf(n) < share }) {
		return false
	}
	i := slices.IndexFunc(pending, func(n int32) bool {
		return m.nodes[n].formula.Op == formulae.OpVariable && m.nodes[n].formula.Term.Head() == lender
	})
	if i < 0 {
		return false
	}
	isOpen := func(n int32) bool { return m.mentionsOpen(m.nodes[n].formula.Parts[0]) }
	// A return address says what is meant, where a known loan would be a guess.
	if slices.ContainsFunc(loans, isOpen) && m.guessFromCode(fork{m, pending, then}) {
		return true
	}
	alone := !m.loose && !slices.ContainsFunc(pending, func(n int32) bool { return n != pending[i] && m.stageOf(n) == share })
	first := m.c.NextLine()
	return m.attempt(nil, func() bool {
		return m.gatherLoans(loans, nil, func(kept []logic.Line) bool {
			return m.attempt(pending, then, func() outcome {
				if alone && m.c.Hole() == nil {
					m.dropDeadRegions(false)
				}
				return m.give(pending[i], m.filter(func(l logic.Line) bool { return alone || l >= first || slices.Contains(kept, l) }), false)
			})
		})
	}, func() outcome { return done })
}

// gatherLoans finds what can lend each node's G: a line to keep as it is, or
// else lines that it weakens to G, so that they fit whatever comes back.
func (m *match) gatherLoans(loans []int32, kept []logic.Line, then func(kept []logic.Line) bool) bool {
	if len(loans) == 0 {
		return then(kept)
	}
	n := loans[0]
	loan, place := m.nodes[n].formula.Parts[0], m.nodes[n].place
	// Unless a way settles unknowns, the first that works is as good as any.
	open, tried := m.mentionsOpen(loan), false
	next := func(lines ...logic.Line) bool {
		if tried && !open {
			return false
		}
		tried = true
		return m.gatherLoans(loans[1:], slices.Compact(slices.Concat(kept, lines)), then)
	}
	keep := func(l logic.Line, choose func() outcome) bool {
		return l != 0 && m.attempt(nil, func() bool { return next(l) }, choose)
	}
	whole := func() outcome { return done }
	for i, known := range m.statements {
		if keep(m.lender(i), func() outcome {
			m.align(loan, known.Formula.Parts[0], nil)
			return verdict(m.apply(loan).EqualBy(known.Formula.Parts[0], m.c.Same))
		}) {
			return true
		}
	}
	if keep(m.arrayAround(loan, place), whole) || m.weaken(loan, place, func() bool { return next() }) {
		return true
	}
	subjects := (&Mismatch{Need: m.apply(loan)}).subjects()
	for i := range m.c.Statements() { // a loan of more than G
		if m.mayLend(i, subjects...) && keep(m.lender(i), whole) {
			return true
		}
	}
	return false
}

// arrayAround returns a free run of which a goal is a slice with the same cells, or 0.
func (m *match) arrayAround(f *formulae.Formula, place formulae.Term) logic.Line {
	if m.mentionsOpen(f) {
		return 0
	}
	parts := partsOf(nil, m.apply(f), m.resolve(place))
	run := parts[slices.IndexFunc(parts, func(s logic.Statement) bool { return s.Formula.Op != formulae.OpIn && s.Formula.Op != formulae.OpAt })]
	if run.Formula.Op != formulae.OpArray && run.Formula.Op != formulae.OpJunk {
		return 0
	}
	for _, l := range m.near(m.c.Normal(run.Place)) {
		have := m.c.Formula(l)
		if have.Op == run.Formula.Op && slices.EqualFunc(have.Parts, run.Formula.Parts, (*formulae.Formula).Equal) && m.covers(l, run.Place, m.c.Size(run.Formula)) {
			return l
		}
	}
	return 0
}

// weaken matches a formula against some free lines, and puts it in their place.
func (m *match) weaken(f *formulae.Formula, place formulae.Term, then func() bool) bool {
	n, taken, loose := int32(len(m.nodes)), len(m.lines), m.loose
	m.nodes = append(m.nodes, node{formula: f, place: place, parent: -1})
	m.loose = true
	ok := m.attempt([]int32{n}, func() bool {
		m.loose = loose
		defer func() { m.loose = true }()
		return m.attempt(nil, then, func() outcome {
			for _, bound := range m.lower {
				if u := m.values[bound.unknown]; !u.known && f.Mentions(func(v *formulae.Var) bool { return v == u.Var }) {
					m.bind(bound.unknown, formulae.Arg{Formula: bound.typ})
				}
			}
			if m.mentionsOpen(f) {
				return failed
			}
			m.plan = m.plan[:0]
			m.write(n)
			l := m.do(derivation.Step{Rule: derivation.Introduce, Formula: m.apply(f), Term: m.resolve(place), Plan: m.plan})
			for _, old := range m.lines[taken:] {
				if m.isTaken(old) {
					m.toggle(old)
				}
			}
			if !hasOp(f, formulae.OpExists) { // to open that would make it stronger again
				m.on(derivation.Open, l)
			}
			return done
		})
	}, func() outcome { return done })
	if m.loose = loose; !ok {
		m.nodes = m.nodes[:n]
	}
	return ok
}
