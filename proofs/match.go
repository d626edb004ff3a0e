package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
)

// A match finds a plan for a goal. It takes the goal apart into a tree of
// nodes, and gives each leaf its lines. Existential variables are unknowns
// until a leaf settles them. Leaves that are forced come first, so the common
// case makes no guess.
type match struct {
	*Prover
	unknowns
	hint  *machine.Hint
	loose bool // whether lines may be left over

	triedNamesakes bool
	haste          *haste // if one is under way
	patient        bool   // whether haste has led nowhere
	atoms          atoms
	refiled        bool

	nodes    []node
	lines    []logic.Line // what nodes have taken, each node's in one range
	agenda   []int32      // storage for lists of nodes that wait
	stamps   []int32      // by line: epoch, if it is taken
	taken    []logic.Line // the lines whose stamps have changed
	epoch    int32
	progress int
	plan     logic.Plan
	folded   map[int32]logic.Line // the calls that the kernel has been given already
	args     []formulae.Arg       // storage for the plan's witnesses
	judged   []int32              // the node of each of the plan's premises
	proved   int                  // how many of those have been
	cause    *Mismatch            // why the next was not

	finish func(*match) bool // accepts a match, or else has it go on
	end    func() bool       // calls finish
	judge  func()            // answers the kernel with proveNext
}

// A node is a part of the goal, seen from a place. Both may mention unknowns.
type node struct {
	formula         *formulae.Formula
	place           formulae.Term
	parent          int32
	child, children int32 // its parts are nodes[child:child+children]
	from, to        int32 // it takes lines[from:to]
	choice          int32 // an arm, a statement, or the first unknown of a binder
	folds           int32 // how many recursive calls it lies within
	way             way
	examined        bool // whether it has been through examine
	inGoal          bool // whether it is a part of the goal itself, and not on trial
	sequenced       bool // whether it lies within a "::"
}

// A way is how a node is proved.
type way uint8

const (
	undecided way = iota
	byParts       // its children, if it has any, prove it with no choice to record
	byWitness
	byArm
	byFolding
	byLine
	byCell
	byPieces
	byAbsorbing
	byPremises
	byFrame
	byRecall
)

type outcome uint8

const (
	failed outcome = iota
	waiting
	done
)

// conclude proves the goal by matching alone.
func (p *Prover) conclude(hint *machine.Hint) bool {
	goal, at := p.c.Goal()
	return p.withMatch(goal, at, hint, false, func(m *match) bool {
		return m.tidy() && m.commit(derivation.Step{Rule: derivation.Conclude}) >= 0
	})
}

// pay proves the precondition of a call's contract from some of the lines.
func (p *Prover) pay() {
	p.withMatch(p.c.Contract().Requires, formulae.Root, nil, true, func(m *match) bool {
		return m.commit(derivation.Step{Rule: derivation.Pay}) >= 0
	})
}

// fold proves a formula from some of the lines, and puts it in their place.
func (p *Prover) fold(f *formulae.Formula) (l logic.Line) {
	p.withMatch(f, formulae.Root, nil, true, func(m *match) bool {
		l = m.commit(derivation.Step{Rule: derivation.Introduce, Formula: f, Term: formulae.Root})
		return l >= 0
	})
	return max(l, 0)
}

// withMatch looks for a match of f @ at that finish accepts.
func (p *Prover) withMatch(f *formulae.Formula, at formulae.Term, hint *machine.Hint, loose bool, finish func(*match) bool) bool {
	if p.depth == len(p.matches) {
		m := &match{Prover: p}
		m.substitution, m.judge, m.end = m.lookupUnknown, p.answering(m.proveNext), func() bool { return m.finish(m) }
		p.matches = append(p.matches, m)
	}
	m, outer := p.matches[p.depth], p.current
	m.hint, m.loose, m.finish, m.epoch, m.progress = hint, loose, finish, m.epoch+1, 0
	m.nodes, m.lines, m.agenda, m.taken = append(m.nodes[:0], node{formula: f, place: at, parent: -1, inGoal: true}), m.lines[:0], append(m.agenda[:0], 0), m.taken[:0]
	m.undoUnknowns(unknownsMark{})
	m.triedNamesakes, m.patient, m.refiled, m.firstOf, m.given = false, false, false, nil, nil
	return p.try(func() bool {
		p.depth, p.current = p.depth+1, m
		ok := m.solve(m.agenda, m.end)
		p.depth, p.current = p.depth-1, outer
		return ok
	})
}

// solve settles the pending nodes in some way that then accepts.
func (m *match) solve(pending []int32, then func() bool) bool {
	for round := 0; ; round++ {
		if start := len(m.agenda); round == fewRounds && len(pending) > manyPending {
			if !m.spread(watch{}, pending, len(m.bindings)) {
				return false
			}
			pending = m.stillWaiting(start)
		}
		start, bound := len(m.agenda), len(m.bindings)
		for _, n := range pending {
			if m.visit(n) == failed {
				return false
			}
		}
		if pending = m.agenda[start:len(m.agenda):len(m.agenda)]; len(pending) == 0 || m.c.Closed() {
			return m.c.Closed() || then()
		}
		if len(m.bindings) == bound {
			return m.lend(pending, then) || m.guess(pending, then)
		}
	}
}

// fewRounds is how often many nodes are all visited before they are watched.
const fewRounds = 3

// visit does all that is forced for a node and its parts, and puts those that
// have to wait on the agenda.
func (m *match) visit(n int32) outcome {
	m.c.Spend(1)
	result := done
	if m.nodes[n].way == undecided {
		result = m.advance(n)
	}
	switch result {
	case waiting:
		m.agenda = append(m.agenda, n)
	case done:
		m.progress++
		for child, end := m.nodes[n].child, m.nodes[n].child+m.nodes[n].children; child < end; child++ {
			if m.visit(child) == failed {
				return failed
			}
		}
	}
	return result
}

// advance decides a node if there is only one way to.
func (m *match) advance(n int32) outcome {
	node := &m.nodes[n]
	f := node.formula
	for ; f.Op == formulae.OpIn || f.Op == formulae.OpAt; f = f.Body() {
		if f.Op == formulae.OpIn {
			node.place = node.place.Child(f.Term)
		} else {
			node.place = f.Term
		}
	}
	node.formula = f
	switch {
	case logic.IsRun(f):
		return m.advanceRun(n)
	case f.Op == formulae.OpEmp || f.Op == formulae.OpStar || f.Op == formulae.OpAdjacent:
		return m.divide(n, byParts, f.Parts...)
	case f.Op == formulae.OpFalse:
		return m.fail(UnknownFact, n)
	case f.IsFact():
		return m.advanceFact(n)
	case f.Op == formulae.OpExists:
		return m.enter(n)
	case f.Op == formulae.OpCall && !derivation.StaysFolded(m.c.Dialect, f):
		return m.divide(n, byFolding, m.c.Body(f))
	case f.Op == formulae.OpVariable && m.unknown(f.Term.Head()) != nil:
		if arg, known := m.lookupUnknown(f.Term.Head()); known {
			return m.divide(n, byParts, arg.Formula)
		}
	case f.Op == formulae.OpVariable || f.Op == formulae.OpCall:
		if place := m.resolve(node.place); !m.isOpen(place) && !m.mentionsOpen(f) {
			if l := m.glimpseFormula(m.apply(f), place); l != 0 && (m.c.Jumping() || !m.hasTwin(n, l)) {
				return m.take(n, byLine, l)
			}
		}
	}
	return waiting
}

// hasTwin reports whether another free line says the same, so that adjacency may
// have to pick between them.
func (m *match) hasTwin(n int32, l logic.Line) bool {
	m.flip(l)
	defer m.flip(l)
	if !m.nodes[n].sequenced {
		return m.glimpseFormula(m.c.Formula(l), m.c.Place(l)) != 0
	}
	return m.findFormula(m.c.Formula(l), m.c.Place(l)) != 0
}

// divide gives a node its parts.
func (m *match) divide(n int32, how way, parts ...*formulae.Formula) outcome {
	parent := &m.nodes[n]
	parent.way, parent.child, parent.children, parent.from, parent.to = how, int32(len(m.nodes)), int32(len(parts)), 0, 0
	m.c.Spend(len(parts))
	child := node{place: parent.place, parent: n, folds: parent.folds, inGoal: parent.inGoal, sequenced: parent.sequenced || parent.formula.Op == formulae.OpAdjacent}
	if how == byFolding && parent.formula.Def.Recursive {
		child.folds++
	}
	for _, child.formula = range parts {
		m.nodes = append(logic.Roomy(m.nodes), child)
	}
	return done
}

// enter makes an existential's variables unknowns.
func (m *match) enter(n int32) outcome {
	f := m.nodes[n].formula
	m.nodes[n].choice = int32(len(m.values))
	body := m.declare(f)
	if m.hint != nil && n == 0 {
		for _, w := range m.hint.Witnesses {
			if i := slices.Index(f.Vars, w.Var); i >= 0 {
				m.bind(int32(i), w.Arg)
			}
		}
	}
	return m.divide(n, byWitness, body)
}

// take gives a leaf its lines.
func (m *match) take(n int32, how way, lines ...logic.Line) outcome {
	node := &m.nodes[n]
	node.way, node.children, node.from, node.to = how, 0, int32(len(m.lines)), int32(len(m.lines)+len(lines))
	for _, l := range lines {
		m.lines = append(m.lines, l)
		m.toggle(l)
	}
	return done
}

// toggle takes a free line, or frees a taken one.
func (m *match) toggle(l logic.Line) {
	m.flip(l)
	m.taken = append(m.taken, l)
}

func (m *match) flip(l logic.Line) {
	if int(l) >= len(m.stamps) {
		m.stamps = append(m.stamps, make([]int32, int(l)+64)...)
	}
	if m.isTaken(l) {
		m.stamps[l] = 0
	} else {
		m.stamps[l] = m.epoch
	}
}

func (m *match) isTaken(l logic.Line) bool { return int(l) < len(m.stamps) && m.stamps[l] == m.epoch }

func (m *match) linesOf(n int32) []logic.Line { return m.lines[m.nodes[n].from:m.nodes[n].to] }

// maxGuesses bounds the choices that rest on one another, and so the stack.
const maxGuesses = 100_000

// attempt makes a choice about the pending nodes and solves them. If that
// fails, it leaves everything as it was.
func (m *match) attempt(pending []int32, then func() bool, choose func() outcome) bool {
	return m.tentatively(pending, func() bool { return choose() != failed && m.solve(pending, then) })
}

// tentatively is try for what decides some of the pending nodes.
func (m *match) tentatively(pending []int32, decide func() bool) bool {
	m.c.Spend(8 + len(pending))
	nodes, lines, agenda, taken, unknowns, progress := len(m.nodes), len(m.lines), len(m.agenda), len(m.taken), m.markUnknowns(), m.progress
	outer := m.guesses
	if m.guesses++; outer == maxGuesses {
		m.c.TooDeep()
	}
	ok := m.try(decide)
	if m.guesses = outer; ok {
		return true
	}
	for _, l := range m.taken[taken:] {
		m.flip(l)
	}
	m.nodes, m.lines, m.agenda, m.taken, m.progress = m.nodes[:nodes], m.lines[:lines], m.agenda[:agenda], m.taken[:taken], progress
	m.undoUnknowns(unknowns)
	m.reopen(pending)
	return false
}

func (m *match) reopen(nodes []int32) {
	for _, n := range nodes {
		m.nodes[n].way, m.nodes[n].children = undecided, 0
	}
}

// advanceFact checks a fact, or solves an equation for its unknown.
func (m *match) advanceFact(n int32) outcome {
	f := m.nodes[n].formula
	if f.Op == formulae.OpReadable || f.Op == formulae.OpLends {
		return waiting
	}
	fact := logic.FactOf(f)
	fact.A, fact.B = m.resolve(fact.A), m.resolve(fact.B)
	result := done
	switch openA, openB := m.isOpen(fact.A), m.isOpen(fact.B); {
	case !openA && !openB:
		if !m.partedInHaste(fact) && !m.holds(fact) {
			result = failed
		}
	case fact.Op != formulae.OpEqual:
		return waiting
	case !openB:
		result = m.unify(fact.A, fact.B)
	case !openA:
		result = m.unify(fact.B, fact.A)
	default:
		difference, ok := fact.A.Distance(fact.B)
		if !ok {
			return waiting
		}
		result = m.unify(difference, zero)
	}
	if result == done {
		return m.divide(n, byParts)
	} else if result == failed {
		return m.fail(UnknownFact, n)
	}
	return waiting
}

// holds reports whether a fact is known, or follows from what is owned.
func (p *Prover) holds(f logic.Fact) bool {
	if p.c.Entails(f) {
		return true
	}
	if f.Op != formulae.OpNotEqual || f.A.Head() == nil && f.B.Head() == nil {
		return false
	}
	return p.try(func() bool {
		p.doWith(&derivation.Step{Rule: derivation.Suppose, Fact: f.Not()}, func() {
			outer := p.current
			p.current = nil
			p.refuteHypotheses()
			p.current = outer
		})
		return p.c.Entails(f)
	})
}
