package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// This file guesses how a call of one definition can be a part of a call of
// another. It unfolds the first a few times, derives the second from those
// cells, and lets the derivation leave one call and some facts unproved. Said
// in terms of the first call's parameters, that is a lemma such as
//
//	lseg(p, q) * list(q) ⊢ list(p)

// Related reports whether a hypothesis may be a part of a call in the goal:
// they share a place, or the call has yet to choose one.
func (p *Prover) Related(have, want *formulae.Formula, isUnknown func(*formulae.Var) bool) bool {
	open := false
	for _, arg := range want.Parts {
		v := anchor(p.c.Normal(arg.Term))
		if open = open || v != nil && isUnknown(v); v != nil && slices.ContainsFunc(have.Parts, func(other *formulae.Formula) bool { return anchor(p.c.Normal(other.Term)) == v }) {
			return true
		}
	}
	return open
}

// A pairing is what conjectures are kept under: the definitions of a hypothesis
// and of a goal, and a constant that the hypothesis may have for one argument.
type pairing struct {
	from, to *formulae.Def
	inside   bool // whether both are seen from a place, and not from the root
	fixed    int  // that argument, or -1
	constant formulae.Term
}

// Conjectures returns the lemmas that may derive a call from another at the same
// place, which is the first of their Needs. See [Prover.Holds].
func (p *Prover) Conjectures(have, want *formulae.Formula, at formulae.Term) (lemmas []*Lemma) {
	add := func(key pairing) {
		if _, known := p.conjectures[key]; !known && p.nesting < maxNesting {
			p.conjectures[key] = nil
			p.conjectures[key] = p.guess(key)
		}
		for _, lemma := range p.conjectures[key] {
			if lemma = lemma.variant(want); lemma.Head != nil && p.mayHold(lemma) {
				lemmas = append(lemmas, lemma)
			}
		}
	}
	from := whole(have.Def)
	add(pairing{from: from, to: want.Def, inside: !at.IsRoot(), fixed: -1})
	for i, param := range from.Params {
		if t := p.c.Normal(have.Parts[i].Term); from != want.Def && param.Kind <= formulae.KindPlace && isNil(t) {
			add(pairing{from, want.Def, !at.IsRoot(), i, t})
		}
	}
	return lemmas
}

// isNil reports whether a term is 0 or a constant atom.
func isNil(t formulae.Term) bool {
	return t == formulae.Term{} || t.Head() != nil && t.Head().Constant && t == t.Head().Term()
}

// variant returns a lemma that keeps no cell where a call has a constant, such
// as nil, since the definitions may say by themselves that none is there.
func (l *Lemma) variant(call *formulae.Formula) *Lemma {
	var vars []*formulae.Var
	var constants []formulae.Arg
	needs := slices.Clone(l.Needs[:len(l.Needs)-l.Kept])
	gives := []*formulae.Formula{placed(l.Head, l.Place)}
	for k, i := range l.outside {
		if arg := call.Parts[i]; variables(arg) == nil {
			vars, constants = append(vars, l.Head.Parts[i].Term.Head()), append(constants, arg.Arg())
		} else {
			gives = append(gives, l.Needs[len(needs)+k])
		}
	}
	if vars == nil {
		return l
	}
	left, right := formulae.Star(append(needs, gives[1:]...)...), formulae.Star(gives...)
	head := l.Head.Substitute(vars, constants)
	for _, old := range l.variants {
		if slices.EqualFunc(old.Head.Parts, head.Parts, func(a, b *formulae.Formula) bool { return a.Equal(b) || variables(a) != nil && variables(b) != nil }) {
			return old
		}
	}
	l.variants = append(l.variants, lemmaOf(claimOf(left.Substitute(vars, constants), right.Substitute(vars, constants))))
	return l.variants[len(l.variants)-1]
}

// A guess looks for the lemmas that start with one call.
type guess struct {
	*match
	call   *formulae.Formula
	at     formulae.Term // that it is seen from
	params []*formulae.Var
	lemmas []*Lemma
}

const maxConjectures, guessSteps = 8, 200_000

func (p *Prover) guess(key pairing) []*Lemma {
	var g guess
	if g.call, g.params = generalCallOf(key.from); key.fixed >= 0 {
		g.call.Parts[key.fixed] = formulae.Operand(key.constant)
	}
	if g.at = formulae.Root; key.inside {
		g.params = append(g.params, formulae.NewVar("at", formulae.KindPlace))
		g.at = g.params[len(g.params)-1].Term()
	}
	p.nesting++
	defer func() { p.nesting-- }()
	p.within(guessSteps, func() bool {
		p.host.Induct(formulae.Wand(p.example(g.call, g.at), formulae.False), func() {
			s := p.newSearch(nil)
			if s.openAll(); p.c.Closed() {
				return
			}
			g.match = s.newMatch()
			root := newGoal(formulae.Call(key.to, g.declare(key.to.Params)...), g.at)
			g.guessing, g.finish = true, func(open []*goal) bool {
				if g.taken == len(g.free) && (key.fixed < 0 || g.residue == nil) {
					g.attempt(func() bool {
						g.add(root.f, open)
						return false
					})
				}
				return len(g.lemmas) >= maxConjectures
			}
			g.solve([]*goal{root})
		})
		return false
	})
	return g.lemmas
}

// leaveHole goes on without a cell that is missing from a node of the example.
func (m *match) leaveHole(g *goal, rest []*goal) bool {
	at := m.resolve(g.at)
	if m.hole != nil || g.kept || !g.f.IsCell() ||
		!slices.ContainsFunc(m.free, func(h hypothesis) bool { return anchor(h.Place) == anchor(at) }) ||
		slices.ContainsFunc(m.free, func(h hypothesis) bool { return h.Place.Equal(at) }) {
		return false
	}
	m.hole = g
	defer func() { m.hole = nil }()
	return m.solve(rest)
}

// example returns a memory of a call in which its definition has recurred twice.
// Calls of other definitions stay folded.
func (p *Prover) example(call *formulae.Formula, at formulae.Term) *formulae.Formula {
	const rounds, maxRounds = 2, 6
	atoms := Arm{{Formula: call, Place: at}}
	size := func(arm Arm) (n int) {
		for _, atom := range arm {
			if !atom.Formula.IsFact() {
				n++
			}
		}
		if recurs(arm, call.Def) {
			n += maxAtoms
		}
		return n
	}
	for round := 0; round < maxRounds && recurs(atoms, call.Def); round++ {
		var next Arm
		for i, atom := range atoms {
			p.c.Spend(16)
			if !IsInductive(atom.Formula) || !recurs(atoms[i:i+1], call.Def) {
				next = append(next, atom)
				continue
			}
			arms := Arms(atom.Formula.Unfold(), atom.Place)
			switch bySize := func(a, b Arm) int { return size(a) - size(b) }; {
			case arms == nil:
				return formulae.False
			case round < rounds:
				next = append(next, slices.MaxFunc(arms, bySize)...)
			default:
				next = append(next, slices.MinFunc(arms, bySize)...)
			}
		}
		atoms = next
	}
	parts := []*formulae.Formula{formulae.Emp}
	for _, atom := range atoms {
		parts = append(parts, placed(atom.Formula, atom.Place))
	}
	return formulae.Star(parts...)
}

// add turns a derivation of head, which left some facts open, into a conjecture.
func (g *guess) add(head *formulae.Formula, open []*goal) {
	if slices.ContainsFunc(open, func(fact *goal) bool { return !isComparison(fact.f) }) {
		return
	}
	g.tighten(head, open)
	head, ok := g.generalCall(head)
	needs := []*formulae.Formula{placed(g.call, g.at)}
	if g.hole != nil {
		cell := formulae.At(g.general(g.resolve(g.hole.at), formulae.KindPlace), g.hole.f.Apply(g.lookup))
		needs, ok = append(needs, cell), ok && !cell.Mentions(g.isInner)
	}
	if g.residue != nil && ok {
		var residue *formulae.Formula
		residue, ok = g.generalCall(g.residue.f)
		needs, ok = append(needs, placed(residue, g.at)), ok && g.resolve(g.residue.at).Equal(g.c.Normal(g.at))
	}
	if !ok || len(needs) == 1 && head.Equal(g.call) {
		return
	}
	var outside []int
	var cells []*formulae.Formula
	for _, goal := range open {
		f := logic.FactOf(goal.f)
		f.A, f.B = g.resolve(f.A), g.resolve(f.B)
		if v, cell := g.witness(f); cell != nil {
			if i := slices.IndexFunc(head.Parts, func(arg *formulae.Formula) bool { return arg.Term == v.Term() }); i >= 0 && !slices.Contains(outside, i) {
				outside, cells = append(outside, i), append(cells, cell)
			}
		} else if fact := g.generalFact(f); fact != nil && !slices.ContainsFunc(needs, fact.Equal) {
			needs = append(needs, fact)
		}
	}
	// A cell at the far end of the residue cannot be kept beside it, and need not be.
	for omitted := len(outside); omitted >= 0 && (omitted == len(outside) || len(outside) > 1); omitted-- {
		outside, cells := slices.Clone(outside), slices.Clone(cells)
		if omitted < len(outside) {
			outside, cells = slices.Delete(outside, omitted, omitted+1), slices.Delete(cells, omitted, omitted+1)
		}
		lemma := lemmaOf(claimOf(formulae.Star(slices.Concat(needs, cells)...), formulae.Star(append([]*formulae.Formula{placed(head, g.at)}, cells...)...)))
		if lemma.outside = outside; !slices.ContainsFunc(g.lemmas, func(old *Lemma) bool { return old.claim().Equal(lemma.claim()) }) {
			g.lemmas = append(g.lemmas, lemma)
		}
	}
}

// tighten looks at each open inequality about the inside of the example. If its
// unknown is no argument of head, and some parameter would do for it, it takes that.
func (g *guess) tighten(head *formulae.Formula, open []*goal) {
	for _, goal := range open {
		fact := goal.f.Apply(g.lookup)
		if fact.Parts[0].Term.Head() != nil || g.generalFact(logic.FactOf(fact)) != nil {
			continue
		}
		for _, v := range variables(fact) {
			if g.isOpenVar(v) && !slices.Contains(variables(head.Apply(g.lookup)), v) {
				_ = slices.ContainsFunc(g.params, func(param *formulae.Var) bool {
					return param.Kind == v.Kind && g.attempt(func() bool {
						g.bind(v, param.Arg())
						return g.c.Entails(logic.FactOf(fact.Apply(g.lookup)))
					})
				})
			}
		}
	}
}

// witness returns, for a fact that says that an unknown is not where the example
// has a cell, a like cell at the unknown. Owning that makes it so for every node.
func (g *guess) witness(f logic.Fact) (*formulae.Var, *formulae.Formula) {
	if g.isOpen(f.A) {
		f.A, f.B = f.B, f.A
	}
	v := f.B.Head()
	if f.Op != formulae.OpNotEqual || g.isOpen(f.A) || !g.isUnknown(v) || !f.B.Equal(v.Term()) {
		return nil, nil
	}
	return v, g.cellLike(f.A, f.B)
}

// The methods below say a thing in terms of the parameters and the unknowns.

func (g *guess) isInner(v *formulae.Var) bool {
	return !v.Constant && !g.isUnknown(v) && !slices.Contains(g.params, v)
}

func (g *guess) generalCall(call *formulae.Formula) (*formulae.Formula, bool) {
	args := make([]formulae.Arg, len(call.Parts))
	for i, part := range call.Parts {
		if args[i] = g.resolveArg(part.Arg()); args[i].Formula == nil {
			args[i].Term = g.general(args[i].Term, call.Def.Params[i].Kind)
		}
	}
	call = formulae.Call(call.Def, args...)
	return call, !call.Mentions(g.isInner)
}

func (g *guess) generalFact(f logic.Fact) *formulae.Formula {
	if f.Op == formulae.OpAligned {
		return nil
	}
	if f.A.Head() == nil && f.B.Head() == nil {
		f.A, f.B = f.A.Sub(f.B), formulae.Term{}
		if closed := g.closedPart(f.A); closed.Base == nil && closed.Offset != 0 && g.generalInteger(closed) == closed {
			return nil // it counts the nodes of the example
		}
	}
	fact := formulae.Compare(g.general(f.A, formulae.KindPlace), f.Op, g.general(f.B, formulae.KindPlace))
	if fact.Mentions(g.isInner) {
		return nil
	}
	return fact
}

func (g *guess) general(t formulae.Term, kind formulae.Kind) formulae.Term {
	switch {
	case t.Head() == nil && (t.Base != nil || kind == formulae.KindInteger):
		closed := g.closedPart(t)
		return t.Sub(closed).Add(g.generalInteger(closed))
	case anchor(t) == nil:
		return t
	}
	for _, param := range g.params {
		if value := g.c.Normal(param.Term()); param.Kind <= kind && value.SameBase(t) {
			return param.Term().Plus(t.Offset - value.Offset)
		}
	}
	if !t.Parent().IsRoot() {
		return g.general(t.Parent(), formulae.KindPlace).Child(g.general(t.Last(), formulae.KindName))
	}
	return t
}

func (g *guess) closedPart(t formulae.Term) formulae.Term {
	closed := t
	for _, m := range t.Sum() {
		if g.isUnknown(m.Var) {
			closed = closed.AddTimes(-m.Factor, m.Var.Term())
		}
	}
	return closed
}

// generalInteger returns a parameter, or a difference of two, that is within one
// of an integer. Failing that, it returns the integer.
func (g *guess) generalInteger(n formulae.Term) formulae.Term {
	if n.Equal(formulae.Term{}) || n.Base != nil && !n.Mentions(g.isInner) {
		return n
	}
	terms := []formulae.Term{{}}
	for _, param := range g.params {
		if param.Kind == formulae.KindInteger {
			terms = append(terms, param.Term())
		}
	}
	for _, offset := range [...]int64{0, 1, -1} {
		for _, a := range terms {
			for _, b := range terms {
				if guess := a.Sub(b).Plus(offset); a != b && g.c.Same(guess, n) {
					return guess
				}
			}
		}
	}
	return n
}
