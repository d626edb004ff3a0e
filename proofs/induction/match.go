package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A match derives a goal from the hypotheses, depth first. It changes no line
// until it has found a whole derivation.
type match struct {
	*search
	unknowns
	free   []hypothesis
	taken  int
	finish func(rest []*goal) bool // is given the facts that are still open
	effort int                     // how many more goals may be tried

	guessing bool  // whether open facts, one call and one cell may be left unproved
	residue  *goal // that call
	hole     *goal // that cell

	failures map[failure]bool
	unequal  map[[2]*formulae.Var]bool
	blamed   []blame
}

type hypothesis struct {
	logic.Statement
	line  logic.Line
	taken bool
}

// A goal is a formula to derive. The fields from move on say how, on the path
// that the match is on.
type goal struct {
	f      *formulae.Formula
	at     formulae.Term
	depth  int  // of the definitions and lemmas around it
	stated int  // of the stated lemmas among those
	ground bool // it is a part of the whole goal, under no quantifier
	kept   bool // it need only be there, and is not used up

	move  *logic.Move // nil if it needs none
	lemma *Lemma
	parts []*goal
}

// A failure is a state from which the ground goals that remain have no derivation.
type failure struct {
	next  *goal
	taken string
}

// A blame is a term of which too little was known, when so many lines were taken.
type blame struct {
	term  formulae.Term
	taken int
	fact  *logic.Fact
}

// A match may try so many goals, and so many more for each line.
const maxEffort, effortPerLine = 4000, 32

func (s *search) newMatch() *match {
	m := &match{search: s, unknowns: unknowns{theta: s.c}, effort: maxEffort + effortPerLine*len(s.c.Lines()), failures: map[failure]bool{}, unequal: map[[2]*formulae.Var]bool{}}
	for _, l := range s.lines(anyFormula) {
		m.free = append(m.free, hypothesis{Statement: logic.Statement{Formula: m.c.Formula(l), Place: m.c.Place(l)}, line: l})
	}
	return m
}

// The order in which goals are taken up.
const (
	forced = iota
	pickArm
	pickStage
	pickCall
	pickPlace
	pickOpenCall
	pickWitness
	absorb
)

func (m *match) rank(g *goal) int {
	switch f := g.f; {
	case isComparison(f):
		if f.Op == formulae.OpEqual || !f.Mentions(m.isOpenVar) {
			return forced
		}
		return pickWitness
	case f.Op == formulae.OpTop:
		return absorb
	case isChoice(f):
		return pickArm
	case IsInductive(f):
		roots := m.Roots(f.Def)
		switch {
		case whole(f.Def) != f.Def:
			return pickStage
		case slices.ContainsFunc(roots, func(i int) bool { return !m.isOpen(f.Parts[i].Term) }) || !f.Mentions(m.isOpenVar):
			return pickCall
		}
		return pickOpenCall
	case logic.IsRun(f) && m.isOpen(g.at) && g.kept:
		return pickWitness
	case logic.IsRun(f) && m.isOpen(g.at):
		return pickPlace
	}
	return forced
}

func isComparison(f *formulae.Formula) bool {
	return formulae.OpEqual <= f.Op && f.Op <= formulae.OpAligned
}

// solve derives the pending goals in some way that finish accepts.
func (m *match) solve(pending []*goal) bool {
	if m.effort--; m.effort < 0 {
		return false
	}
	m.c.Spend(4 + len(pending))
	next, best := 0, absorb+1
	for i := 0; i < len(pending) && best > forced; i++ {
		if rank := m.rank(pending[i]); rank < best {
			next, best = i, rank
		}
	}
	if len(pending) == 0 || m.guessing && best >= pickWitness {
		return m.finish(pending)
	}
	g, rest := pending[next], slices.Concat(pending[:next], pending[next+1:])
	if best == forced || slices.ContainsFunc(pending, func(g *goal) bool { return !g.ground }) {
		return m.derive(g, rest)
	}
	taken := make([]byte, len(m.free))
	for i, h := range m.free {
		if h.taken {
			taken[i] = 1
		}
	}
	state := failure{g, string(taken)}
	m.failures[state] = m.failures[state] || !m.derive(g, rest)
	return !m.failures[state]
}

// derive tries each way to derive g, and then the rest.
func (m *match) derive(g *goal, rest []*goal) bool {
	g.move, g.lemma, g.parts = nil, nil, nil
	switch f := g.f; {
	case isComparison(f):
		return m.deriveFact(logic.FactOf(f), rest)
	case f.Op == formulae.OpEmp || f.Op == formulae.OpStar || f.Op == formulae.OpAdjacent:
		return m.divide(g, rest, nil, f.Parts...)
	case f.Op == formulae.OpExists:
		return m.attempt(func() bool {
			args := m.declare(f.Vars)
			return m.divide(g, rest, &logic.Move{Rule: logic.Witness, Witnesses: args}, f.Instantiate(args))
		})
	case isChoice(f):
		for i, arm := range f.Parts {
			if m.divide(g, rest, &logic.Move{Rule: logic.Choose, Arm: i}, arm) {
				return true
			}
		}
		return false
	case f.Op == formulae.OpTop:
		return m.absorb(g, rest)
	case IsInductive(f):
		return m.deriveCall(g, rest)
	case f.Op == formulae.OpCall && !derivation.StaysFolded(m.c.Dialect, f):
		return m.divide(g, rest, &logic.Move{Rule: logic.Fold}, m.c.Body(f))
	}
	m.blame(g.at, nil)
	return m.byLine(g, func() bool { return m.solve(rest) }) || m.guessing && m.leaveHole(g, rest)
}

// attempt takes back the values that try gives to unknowns, unless it succeeds.
func (m *match) attempt(try func() bool) bool {
	mark := m.mark()
	if try() {
		return true
	}
	m.undo(mark)
	return false
}

// newGoal returns the goal f @ at, within its containers.
func newGoal(f *formulae.Formula, at formulae.Term) *goal {
	for ; f.Op == formulae.OpIn || f.Op == formulae.OpAt; f = f.Body() {
		if f.Op == formulae.OpIn {
			at = at.Child(f.Term)
		} else {
			at = f.Term
		}
	}
	return &goal{f: f, at: at}
}

// branch gives a goal its parts.
func (g *goal) branch(move *logic.Move, parts ...*formulae.Formula) { g.branchAt(g.at, move, parts...) }

func (g *goal) branchAt(at formulae.Term, move *logic.Move, parts ...*formulae.Formula) {
	g.move, g.lemma, g.parts = move, nil, make([]*goal, len(parts))
	for i, f := range parts {
		part := newGoal(f, at)
		part.depth, part.stated, part.ground = g.depth, g.stated, g.ground && move == nil
		if g.parts[i] = part; IsInductive(g.f) {
			part.depth++
		}
	}
}

func (m *match) divide(g *goal, rest []*goal, move *logic.Move, parts ...*formulae.Formula) bool {
	g.branch(move, parts...)
	return m.solve(slices.Concat(g.parts, rest))
}

// byLine tries each hypothesis that is the goal.
func (m *match) byLine(g *goal, then func() bool) bool {
	at := m.resolve(g.at)
	open := m.isOpen(at)
	m.c.Spend(len(m.free) / 8)
	for i := range m.free {
		h := &m.free[i]
		alike := h.Formula.Op == g.f.Op && whole(h.Formula.Def) == whole(g.f.Def) || h.Formula.IsType() && g.f.IsType()
		if h.taken && !g.kept || !alike || !open && (at.Head() != h.Place.Head() || anchor(at) != anchor(h.Place)) {
			continue
		}
		if m.take(g, h, then) {
			return true
		}
	}
	return false
}

// take derives a goal from one hypothesis.
func (m *match) take(g *goal, h *hypothesis, then func() bool) bool {
	return m.attempt(func() bool {
		if !m.unify(g.at, h.Place) || !m.attempt(func() bool { return m.align(g.f, h.Formula, true) }) && !m.subtype(h.Formula, g.f) {
			return false
		}
		g.branch(&logic.Move{Rule: logic.Hypothesis, Lines: []logic.Line{h.line}})
		if g.kept {
			return then()
		}
		h.taken, m.taken = true, m.taken+1
		defer func() { h.taken, m.taken = false, m.taken-1 }()
		return then()
	})
}

func (m *match) subtype(have, want *formulae.Formula) bool {
	return have.IsType() && want.IsType() && want.Op != formulae.OpSingle && !want.Mentions(m.isOpenVar) && m.c.Subtype(have, want.Apply(m.lookup))
}

// absorb gives top all the lines that are left.
func (m *match) absorb(g *goal, rest []*goal) bool {
	before, taken := slices.Clone(m.free), m.taken
	defer func() { m.taken = taken; copy(m.free, before) }()
	move := &logic.Move{Rule: logic.Absorb}
	for i, h := range before {
		if m.free[i].taken = true; !h.taken {
			move.Lines = append(move.Lines, h.line)
		}
	}
	m.taken = len(m.free)
	return m.divide(g, rest, move)
}

// deriveCall tries a hypothesis, then the lemmas, and then the definition.
func (m *match) deriveCall(g *goal, rest []*goal) bool {
	if m.byLine(g, func() bool { return m.solve(rest) }) {
		return true
	}
	if whole(g.f.Def) != g.f.Def {
		return false
	}
	if m.guessing && m.residue == nil {
		m.residue = g
		ok := m.solve(rest)
		if m.residue = nil; ok {
			return true
		}
	}
	wanted := 0 // cells
	for _, other := range rest {
		if other.f.IsCell() && !other.kept {
			wanted++
		}
	}
	if g.depth > m.taken+wanted+maxIdle || m.taken+wanted > len(m.free) && !m.guessing || m.taken+wanted > len(m.free)+1 {
		return false
	}
	return m.byLemmas(g, rest) || m.divide(g, rest, &logic.Move{Rule: logic.Fold}, m.c.Body(g.f))
}

// maxIdle is how many definitions and lemmas may nest without using up a line.
const maxIdle = 3

func (m *match) byLemmas(g *goal, rest []*goal) bool {
	if m.hypothesis != nil && m.byLemma(g, m.hypothesis, nil, rest) {
		return true
	}
	call := m.normal(g.f.Apply(m.lookup))
	for i := range m.free {
		if h := &m.free[i]; !h.taken && IsInductive(h.Formula) && h.Place.IsRoot() == g.at.IsRoot() && m.Related(h.Formula, call, m.isUnknown) {
			for _, lemma := range m.Conjectures(h.Formula, call, g.at) {
				if m.byLemma(g, lemma, h, rest) {
					return true
				}
			}
		}
	}
	return g.stated < maxStated && slices.ContainsFunc(m.Stated.Clauses(g.f.Def, g.at), func(lemma *Lemma) bool { return m.byLemma(g, lemma, nil, rest) })
}

// maxStated is how deep stated lemmas may nest.
const maxStated = 2

// byLemma derives a call from what a lemma asks for. If first is set, it is the
// hypothesis for the first of that.
func (m *match) byLemma(g *goal, lemma *Lemma, first *hypothesis, rest []*goal) bool {
	return lemma.concludes(g.f.Def, g.at) && m.attempt(func() bool {
		args := m.declare(lemma.Vars)
		if head := placed(lemma.Head, lemma.Place); !m.align(head.Substitute(lemma.Vars, args), placed(g.f, g.at), false) {
			return false
		}
		m.ask(g, lemma, args)
		if first == nil {
			return m.solve(slices.Concat(g.parts, rest))
		}
		return m.take(g.parts[0], first, func() bool { return m.Holds(lemma) && m.solve(slices.Concat(g.parts[1:], rest)) })
	})
}

// ask makes what a lemma asks for the parts of a goal.
func (m *match) ask(g *goal, lemma *Lemma, args []formulae.Arg) {
	parts := make([]*formulae.Formula, len(lemma.Needs))
	for i, need := range lemma.Needs {
		parts[i] = need.Substitute(lemma.Vars, args)
	}
	g.branchAt(formulae.Root, &logic.Move{Witnesses: args}, parts...)
	g.lemma = lemma
	for i, part := range g.parts {
		if part.kept = i >= len(parts)-lemma.Kept; lemma.stated {
			part.stated++
		}
	}
}

// deriveFact solves an equation, checks a fact, or tries values near its bound.
func (m *match) deriveFact(f logic.Fact, rest []*goal) bool {
	f.A, f.B = m.resolve(f.A), m.resolve(f.B)
	if m.isOpen(f.A) || m.isOpen(f.B) {
		for _, gap := range gaps[f.Op] {
			if m.attempt(func() bool { return m.unify(f.A.Plus(gap), f.B) && m.solve(rest) }) {
				return true
			}
		}
		return false
	}
	if m.c.Entails(f) || f.Op == formulae.OpNotEqual && m.separated(f) {
		return m.solve(rest)
	}
	if f.Op != formulae.OpEqual && f.Op != formulae.OpAligned {
		m.blame(f.B, &f)
		m.blame(f.A, &f)
	}
	return false
}

// gaps are the values of B-A to try, for a comparison with an unknown.
var gaps = map[formulae.Op][]int64{formulae.OpEqual: {0}, formulae.OpNotEqual: {1, -1}, formulae.OpLess: {1}, formulae.OpLessEqual: {0}}

// separated learns that two terms differ, if otherwise a cell would be owned twice.
func (m *match) separated(f logic.Fact) bool {
	pair := [2]*formulae.Var{f.A.Head(), f.B.Head()}
	if m.unequal[pair] || pair[0] == pair[1] {
		return false
	}
	ok := m.refute(f.Not(), m.clash)
	m.unequal[pair] = !ok
	return ok
}

func (m *match) blame(t formulae.Term, f *logic.Fact) {
	if t = m.resolve(t); !m.isOpen(t) {
		m.blamed = append(m.blamed, blame{t, m.taken, f})
	}
}
