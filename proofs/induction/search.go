package induction

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A search proves one judgment, splitting it into cases where it must.
type search struct {
	*Prover
	hypothesis *Lemma                    // of the induction that it is the premise of, or nil
	age        map[*formulae.Formula]int // how many unfoldings led to a call
	forwards   int                       // lemmas applied forwards on this path
}

// The limits of one path of a search.
const maxAge, maxSplits, maxForwards = 3, 32, 2

func (p *Prover) newSearch(hypothesis *Lemma) *search {
	return &search{Prover: p, hypothesis: hypothesis, age: map[*formulae.Formula]int{}}
}

func (s *search) start() bool {
	s.openAll()
	return s.prove(0)
}

func (p *Prover) openAll() {
	for _, l := range p.lines(anyFormula) {
		if p.c.Has(l) {
			p.on(derivation.Open, l)
		}
	}
}

// prove closes a judgment in normal form, which so many splits have led to.
// Splitting loses nothing, so it is never taken back for another.
func (s *search) prove(splits int) bool {
	return s.eachCase(func() bool {
		m := s.newMatch()
		if m.conclude() || s.absurd() {
			return true
		}
		again := func() bool { return s.prove(splits + 1) }
		if splits == maxSplits {
			return false
		}
		if s.learnBounds() {
			return again()
		}
		if splits == 0 && s.piecewise() || s.forwardAny(again) {
			return true
		}
		if s.learnEnd(m) {
			return again()
		}
		if l := s.culprit(m); l != 0 {
			return s.split(l, again)
		}
		return m.suppose(again)
	})
}

// conclude derives the goal from all the lines.
func (m *match) conclude() bool {
	root := newGoal(m.c.Goal())
	root.ground = true
	m.finish = func([]*goal) bool {
		for _, h := range m.free {
			if !h.taken {
				for _, part := range h.Formula.Parts {
					m.blame(part.Term, nil)
				}
				return false
			}
		}
		return m.host.Try(func() bool {
			plan, ok := m.emit(root)
			if ok {
				m.host.Do(derivation.Step{Rule: derivation.Conclude, Plan: plan}, func() {})
			}
			return ok
		})
	}
	return m.solve([]*goal{root})
}

// eachCase calls prove in every case of the choices among the hypotheses, but
// for those in which a cell is owned twice.
func (p *Prover) eachCase(prove func() bool) bool {
	if p.clash() {
		return true
	}
	choices := p.lines(isChoice)
	if len(choices) == 0 {
		return prove()
	}
	ok := true
	p.host.Do(derivation.Step{Rule: derivation.Cases, Line: choices[0]}, func() {
		if ok {
			p.on(derivation.Open, choices[0])
			ok = p.eachCase(prove)
		}
	})
	return ok
}

// clash closes the judgment if two cells are at one place.
func (p *Prover) clash() bool {
	type key struct {
		head, parent *formulae.Var
		offset       int64
	}
	cells := map[key]logic.Line{}
	for _, l := range p.lines(isCell) {
		at := p.c.Place(l)
		k := key{at.Head(), at.Parent().Head(), at.Offset}
		if other := cells[k]; other != 0 && !p.c.Closed() && at.Equal(p.c.Place(other)) {
			p.host.Do(derivation.Step{Rule: derivation.Separate, Line: l, Lines: []logic.Line{other}}, nil)
		}
		cells[k] = l
	}
	return p.c.Closed()
}

// absurd closes the judgment if no integers satisfy its facts.
func (p *Prover) absurd() bool {
	return slices.ContainsFunc(p.c.Facts(), func(f logic.Fact) bool { return f.A.Head() == f.B.Head() }) && p.host.Try(func() bool {
		p.on(derivation.Absurd, 0)
		return p.c.Closed()
	})
}

// unfold replaces a call by its body, in normal form.
func (p *Prover) unfold(l logic.Line) {
	def := p.c.Formula(l).Def
	if p.on(derivation.Unfold, l); whole(def) != def {
		p.host.Do(derivation.Step{Rule: derivation.Project, Line: l, N: logic.SmallerBody}, nil)
	}
	p.on(derivation.Open, l)
}

// split unfolds a call, and calls prove in each of its cases.
func (s *search) split(l logic.Line, prove func() bool) bool {
	age, first := s.age[s.c.Formula(l)]+1, s.c.NextLine()
	s.unfold(l)
	return s.eachCase(func() bool {
		for _, call := range s.lines(IsInductive) {
			if call == l || call >= first {
				s.age[s.c.Formula(call)] = age
			}
		}
		return prove()
	})
}

// Cases counts the cases of a call that the other hypotheses do not plainly
// rule out, up to 2, and reports whether one of those has a recursive call.
func (p *Prover) Cases(l logic.Line) (count int, recursive bool) {
	others, calls := p.lines(isChoice), len(p.lines(IsInductive))
	var visit func()
	visit = func() {
		choices := slices.DeleteFunc(p.lines(isChoice), func(choice logic.Line) bool { return slices.Contains(others, choice) })
		switch {
		case count == 2 || p.clash():
		case len(choices) > 0:
			p.host.Do(derivation.Step{Rule: derivation.Cases, Line: choices[0]}, func() {
				p.on(derivation.Open, choices[0])
				visit()
			})
		case !p.absurd():
			count, recursive = count+1, recursive || len(p.lines(IsInductive)) >= calls
		}
	}
	p.host.Try(func() bool {
		p.unfold(l)
		visit()
		return false
	})
	return count, recursive
}

// culprit returns the call whose cases are most likely to help a match that has
// failed, or 0: one that has only a base case left, then one at whose root the
// match lacked something, and then any that is young.
func (s *search) culprit(m *match) logic.Line {
	calls := s.lines(IsInductive)
	var certain []logic.Line
	for _, l := range calls {
		if count, recursive := s.Cases(l); count < 2 && !recursive {
			return l
		} else if count < 2 {
			certain = append(certain, l)
		}
	}
	first := func(lines []logic.Line, age int, wanted func(logic.Line) bool) logic.Line {
		if i := slices.IndexFunc(lines, func(l logic.Line) bool { return s.age[s.c.Formula(l)] < age && wanted(l) }); i >= 0 {
			return lines[i]
		}
		return 0
	}
	blamed := m.latestBlames()
	for age := 1; age <= maxAge; age++ {
		for _, b := range blamed[:min(len(blamed), maxBlamed)] {
			if l := first(calls, age, func(l logic.Line) bool { return s.concerns(l, b.term) }); l != 0 {
				return l
			}
		}
	}
	always := func(logic.Line) bool { return true }
	return cmp.Or(first(certain, 1, always), first(calls, 1, func(l logic.Line) bool {
		return slices.ContainsFunc(blamed, func(b blame) bool { return s.mentions(l, b.term) })
	}), first(calls, 1, always))
}

const maxBlamed = 64

// concerns reports whether a call's first unfolding may say more of a term.
func (s *search) concerns(l logic.Line, t formulae.Term) bool {
	if t.Head() == nil || s.Roots(s.c.Formula(l).Def) == nil {
		return s.mentions(l, t)
	}
	return s.RootedAt(l, t)
}

func (p *Prover) mentions(l logic.Line, t formulae.Term) bool {
	return slices.ContainsFunc(p.c.Formula(l).Parts, func(arg *formulae.Formula) bool {
		return p.c.Normal(arg.Term).Mentions(func(v *formulae.Var) bool {
			return v == anchor(t) || slices.ContainsFunc(t.Sum(), func(m formulae.Monomial) bool { return m.Var == v })
		})
	})
}

// suppose splits on a fact that the match could neither prove nor refute.
func (m *match) suppose(prove func() bool) bool {
	for _, b := range m.latestBlames() {
		if b.fact != nil && !m.c.Entails(b.fact.Not()) {
			ok := false
			m.host.Do(derivation.Step{Rule: derivation.Suppose, Fact: b.fact.Not()}, func() { ok = prove() })
			return ok && prove()
		}
	}
	return false
}

// latestBlames returns what the match lacked when it had come furthest.
func (m *match) latestBlames() []blame {
	furthest := 0
	for _, b := range m.blamed {
		furthest = max(furthest, b.taken)
	}
	return slices.DeleteFunc(slices.Clone(m.blamed), func(b blame) bool { return b.taken < furthest })
}

// forwardAny applies the induction hypothesis, or a stated lemma that is no
// clause, to the hypotheses, and goes on.
func (s *search) forwardAny(prove func() bool) bool {
	if s.forwards == maxForwards {
		return false
	}
	s.forwards++
	defer func() { s.forwards-- }()
	return slices.ContainsFunc(slices.Concat([]*Lemma{s.hypothesis}, s.Stated), func(lemma *Lemma) bool {
		return lemma != nil && (lemma.Head == nil || !lemma.stated) && s.forward(lemma, nil, prove)
	})
}

// forward replaces some lines by what a lemma makes of them, and goes on. It
// finds the lemma's arguments, if they are not given.
func (s *search) forward(lemma *Lemma, args []formulae.Arg, prove func() bool) bool {
	m, root := s.newMatch(), newGoal(formulae.Emp, formulae.Root)
	if args == nil {
		args = m.declare(lemma.Vars)
	}
	m.ask(root, lemma, args)
	tries := 0
	m.finish = func([]*goal) bool {
		if m.taken == 0 {
			return false
		}
		if tries++; tries == maxInstances {
			m.effort = 0
		}
		return m.host.Try(func() bool {
			_, ok := m.emit(root)
			return ok && prove()
		})
	}
	if m.solve(root.parts) {
		return true
	}
	// The hypothesis of an induction may hold in some cases and not be needed in the others.
	return lemma == s.hypothesis && tries == 0 && m.host.Try(func() bool { return m.suppose(prove) })
}

// maxInstances is how many ways to apply a lemma forwards are tried.
const maxInstances = 3

// piecewise proves a goal part by part, where the parts and their hypotheses
// share no variable. That adds their cases up, and does not multiply them.
func (s *search) piecewise() bool {
	whole, at := s.c.Goal()
	arms := []*formulae.Formula{s.normal(whole)}
	for i := 0; i < len(arms); {
		if arms[i].Op == formulae.OpStar {
			arms = slices.Replace(arms, i, i+1, arms[i].Parts...)
		} else {
			i++
		}
	}
	type piece struct {
		vars  []*formulae.Var
		goals []*formulae.Formula
		lines []logic.Line
	}
	var pieces []piece
	add := func(next piece) {
		s.c.Spend(len(pieces))
		pieces = slices.DeleteFunc(pieces, func(old piece) bool {
			shares := slices.ContainsFunc(old.vars, func(v *formulae.Var) bool { return slices.Contains(next.vars, v) })
			if shares {
				next = piece{append(old.vars, next.vars...), append(old.goals, next.goals...), append(old.lines, next.lines...)}
			}
			return shares
		})
		pieces = append(pieces, next)
	}
	for _, f := range arms {
		add(piece{vars: variables(f), goals: []*formulae.Formula{f}})
	}
	for _, l := range s.lines(anyFormula) {
		add(piece{vars: variables(s.stated(l)), lines: []logic.Line{l}})
	}
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.lines == nil })
	return len(pieces) > 1 && s.host.Try(func() bool {
		for _, piece := range pieces {
			l := s.cut(formulae.Star(piece.goals...), at, piece.lines, func() { s.prove(1) })
			s.on(derivation.Open, l)
		}
		return s.prove(1)
	})
}

// cut replaces some lines by f @ at, which prove has to derive from them.
func (p *Prover) cut(f *formulae.Formula, at formulae.Term, lines []logic.Line, prove func()) logic.Line {
	f = formulae.Exists([]*formulae.Var{formulae.NewVar("unused", formulae.KindInteger)}, f) // so that the plan takes it whole
	return p.host.Do(derivation.Step{Rule: derivation.Introduce, Formula: f, Term: at, Plan: logic.Plan{{Rule: logic.Premises, Lines: lines}}}, prove)
}

// Narrow unfolds a call, and replaces the choice in it by the one arm that the
// facts allow. Unlike a split, it leaves the search in the same judgment.
func (p *Prover) Narrow(l logic.Line) bool {
	if p.unfold(l); !p.c.Has(l) || !isChoice(p.c.Formula(l)) {
		return true
	}
	s := p.newSearch(nil)
	return slices.ContainsFunc(p.c.Formula(l).Parts, func(arm *formulae.Formula) bool {
		return p.host.Try(func() bool {
			p.on(derivation.Open, p.cut(arm, p.c.Place(l), []logic.Line{l}, func() {
				s.eachCase(func() bool { return s.absurd() || s.newMatch().conclude() })
			}))
			return true
		})
	})
}

// Split unfolds a call, and calls prove in each case that may hold.
func (p *Prover) Split(l logic.Line, prove func() bool) bool {
	p.unfold(l)
	return p.eachCase(func() bool { return p.absurd() || prove() })
}
