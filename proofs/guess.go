package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A stage orders the guesses of a match: those that say most come first, and
// those that take whatever is left come last.
type stage uint8

const (
	pickArm stage = iota
	pickLine
	pickPlace
	examineBox
	pickReserve
	pickStatement
	pickWitness
	share
	recall
)

func (m *match) stageOf(n int32) stage {
	switch f := m.nodes[n].formula; {
	case f.Op == formulae.OpReadable && m.mentionsOpen(f):
		return pickStatement
	case f.Op == formulae.OpReadable || f.Op == formulae.OpLends:
		return recall
	case f.IsFact():
		return pickWitness
	case logic.IsRun(f) && (!f.IsType() || m.isOpen(m.resolve(m.nodes[n].place))):
		return pickPlace
	case f.Op == formulae.OpChoice || f.IsType() && f.Op != formulae.OpWith:
		return pickArm
	case f.Op == formulae.OpMoreDown || f.Op == formulae.OpMoreUp:
		return pickReserve
	case f.Op == formulae.OpTop || f.Op == formulae.OpVariable && m.isOpenVar(f.Term.Head()) || m.nodes[n].examined:
		return share
	case f.Op == formulae.OpVariable || f.Op == formulae.OpCall:
		return pickLine
	}
	return examineBox
}

// guess tries the ways to decide one of the nodes that wait.
func (m *match) guess(pending []int32, then func() bool) bool {
	n, first := pending[0], m.stageOf(pending[0])
	for _, other := range pending[1:] {
		if stage := m.stageOf(other); stage < first {
			n, first = other, stage
		}
	}
	here := fork{m, pending, then}
	if len(pending) > manyPending && !m.triedNamesakes && m.guessNamesakes(here) {
		return true
	}
	if (len(pending) > manyPending || len(m.c.Lines()) > manyLines && first <= pickPlace) && !m.patient && m.doubts == nil && m.hurry(here) {
		return true
	}
	if len(m.c.Lines()) > manyLines && m.atoms.end == 0 {
		return m.withAtoms(func() bool { return m.guessAt(first, n, here) })
	}
	return m.guessAt(first, n, here)
}

// guessAt tries the ways to decide a node at its stage.
func (m *match) guessAt(stage stage, n int32, here fork) bool {
	switch stage {
	case pickArm, pickLine:
		return m.guessLine(n, here) || m.guessRule(n, here)
	case pickPlace:
		return m.guessPlace(n, here)
	case examineBox:
		return m.guessLine(n, here) || m.examine(n, here.pending, here.then)
	case pickReserve:
		return m.guessReserve(n, here)
	case pickWitness:
		return m.guessWitness(n, here)
	case share:
		return m.share(here)
	}
	return m.guessStatement(n, here)
}

// A fork is a point at which a match has alternatives.
type fork struct {
	m       *match
	pending []int32
	then    func() bool
}

// attempt makes a choice and goes on with the match, or else undoes it.
func (here fork) attempt(choose func() outcome) bool {
	m := here.m
	if m.haste == nil {
		return m.attempt(here.pending, here.then, choose)
	}
	bound := len(m.bindings)
	return m.tentatively(here.pending, func() bool { return choose() != failed && m.spread(m.haste.watch, here.pending, bound) })
}

// manyPending is more nodes than are quick to guess one by one.
const manyPending = 32

// guessNamesakes gives every unknown the block's own variable of that name, all at once.
func (m *match) guessNamesakes(here fork) bool {
	m.triedNamesakes = true
	given := map[string]*formulae.Var{}
	for _, v := range m.c.Given() {
		given[v.Name] = v
	}
	why, before := m.Mismatch, len(m.bindings)
	defer func() { m.Mismatch = why }()
	guess := func() bool {
		for i := range m.values {
			if u := &m.values[i]; !u.known && u.Kind.IsTerm() && given[u.Name] != nil && given[u.Name].Kind == u.Kind {
				m.bind(u.number, given[u.Name].Arg())
			}
		}
		return len(m.bindings) > before && m.solve(here.pending, here.then)
	}
	const stepsPerNode = 200 // a wrong guess must leave steps for the others
	return m.tentatively(here.pending, func() bool { return m.within(jumpSteps+stepsPerNode*len(m.nodes), guess) })
}

// guessLine tries each line that is like a node.
func (m *match) guessLine(n int32, here fork) bool {
	f := m.nodes[n].formula
	like := func(l logic.Line) bool { return l != 0 && m.c.Formula(l).Op == f.Op && m.c.Formula(l).Def == f.Def }
	take := func(l logic.Line) bool {
		return like(l) && here.attempt(func() outcome {
			if m.unify(m.resolve(m.nodes[n].place), m.c.Place(l)) != done {
				return failed
			}
			if m.align(f, m.c.Formula(l), nil); !m.apply(f).EqualBy(m.c.Formula(l), m.c.Same) {
				return failed
			}
			return m.take(n, byLine, l)
		})
	}
	if m.haste != nil {
		return m.offerLike(n, take)
	}
	if f.IsType() {
		return slices.ContainsFunc(m.filter(like), take)
	}
	return slices.ContainsFunc(m.filterAtoms(like), take)
}

// guessRule tries each introduction rule of a node's connective.
func (m *match) guessRule(n int32, here fork) bool {
	switch f := m.nodes[n].formula; {
	case f.Op == formulae.OpChoice:
		before := m.Mismatch
		for i, arm := range f.Parts {
			if here.attempt(func() outcome {
				m.nodes[n].choice = int32(i)
				return m.divide(n, byArm, arm)
			}) {
				return true
			}
		}
		if f.IsType() && m.Mismatch != before && m.Mismatch != nil && m.Mismatch.progress <= m.progress+1 {
			m.Mismatch = before
			m.fail(WrongType, n, m.cell(m.resolve(m.nodes[n].place)))
		}
		return false
	case f.Op == formulae.OpExists:
		return here.attempt(func() outcome { return m.enter(n) })
	case f.Op == formulae.OpCall:
		return m.guessFold(n, here)
	case f.IsType():
		return here.attempt(func() outcome {
			l := m.cell(m.resolve(m.nodes[n].place))
			m.align(f, m.c.Formula(l), nil)
			return m.take(n, byCell, l)
		})
	}
	m.fail(Missing, n)
	return false
}

// guessPlace tries the places where a run may start, and else its lengths.
func (m *match) guessPlace(n int32, here fork) bool {
	f, place := m.nodes[n].formula, m.resolve(m.nodes[n].place)
	size := m.resolve(m.c.Size(f))
	as := func(pattern formulae.Term) func(formulae.Term) bool {
		return func(candidate formulae.Term) bool {
			return here.attempt(func() outcome { return m.force(pattern, candidate) })
		}
	}
	var ok bool
	if m.isOpen(place) {
		ok = slices.ContainsFunc(m.starts(n, size), as(place)) ||
			m.haste != nil && m.offerRuns(f, func(l logic.Line) bool { return as(place)(m.c.Place(l)) })
	} else {
		ok = slices.ContainsFunc(m.lengths(place), as(size))
	}
	if !ok {
		m.fail(Missing, n)
	}
	return ok
}

// force is unify that does not wait: it sets all integer unknowns but one to 0.
func (m *match) force(pattern, term formulae.Term) outcome {
	for {
		result := m.unify(m.resolve(pattern), term)
		if result != waiting {
			return result
		}
		var open []*formulae.Var
		m.resolve(pattern).Mentions(func(v *formulae.Var) bool {
			if v.Kind == formulae.KindInteger && m.isOpenVar(v) {
				open = append(open, v)
			}
			return false
		})
		if gap, ok := term.Distance(m.resolve(pattern)); ok && len(open) == 1 && m.round(open[0], gap) {
			return done
		}
		m.bind(m.unknown(open[len(open)-1]).number, formulae.Arg{})
	}
}

// round gives an unknown the value that makes an integer 0, rounded down. It
// reports whether the integer mentions it.
func (m *match) round(v *formulae.Var, n formulae.Term) bool {
	i := slices.IndexFunc(n.Sum(), func(part formulae.Monomial) bool { return part.Var == v })
	if i < 0 {
		return false
	}
	k := n.Sum()[i].Factor
	rest := n.AddTimes(-k, v.Term())
	if k > 0 {
		rest, k = rest.Times(-1), -k
	}
	m.bind(m.unknown(v).number, formulae.Arg{Term: m.quotient(rest, -k)})
	return true
}

// starts returns where a run may start: next to its neighbours or, unless in haste, where a line does.
func (m *match) starts(n int32, size formulae.Term) (places []formulae.Term) {
	add := func(place formulae.Term) {
		if place.Head() != nil && !m.isOpen(place) && !slices.ContainsFunc(places[:min(len(places), 2)], place.Equal) {
			places = append(places, place)
		}
	}
	f := m.nodes[n].formula
	if l := m.neighbour(n, left); l != 0 {
		_, end, _ := m.c.Bounds(l)
		add(end)
	}
	if l := m.neighbour(n, right); l != 0 && f.Op != formulae.OpAbove {
		if start, _, _ := m.c.Bounds(l); f.Op == formulae.OpBelow {
			add(start)
		} else {
			add(start.Sub(size))
		}
	}
	if m.haste != nil {
		return places
	}
	for _, l := range m.filter(func(l logic.Line) bool { return logic.IsRun(m.c.Formula(l)) }) {
		switch have := m.c.Formula(l); {
		case have.Op == formulae.OpBelow && f.Op != formulae.OpBelow:
			add(m.c.Place(l).Sub(size))
		case !derivation.IsRegister(m.c.Place(l)):
			add(m.c.Place(l))
		}
	}
	if f.Op == formulae.OpArray || f.Op == formulae.OpJunk { // it may be empty, and then anywhere
		add(m.nodes[n].place.Parent().Child(anything(anyName).Term))
	}
	return places
}

var anyName = formulae.NewVar("any", formulae.KindName)

// lengths returns the sizes of the stretches of free runs from a place on, the longest first.
func (m *match) lengths(place formulae.Term) []formulae.Term {
	sizes, size := []formulae.Term{zero}, zero
	var seen []logic.Line
	for {
		l := m.find(place.Add(size), someLength)
		if l == 0 || logic.IsReserve(m.c.Formula(l)) || slices.Contains(seen[max(0, len(seen)-8):], l) {
			slices.Reverse(sizes)
			return sizes
		}
		_, end, _ := m.c.Bounds(l)
		size, _ = end.Distance(place)
		sizes, seen = append(sizes, size), append(seen, l)
	}
}

// guessWitness tries values near the bounds that a fact gives its unknown.
func (m *match) guessWitness(n int32, here fork) bool {
	if m.guessFromCode(here) {
		return true
	}
	fact := logic.FactOf(m.nodes[n].formula)
	a, b := m.resolve(fact.A), m.resolve(fact.B)
	if !m.isOpen(a) {
		a, b = b, a
	}
	var candidates []formulae.Term
	switch u := m.unknown(b.Head()); {
	case fact.Op == formulae.OpAligned:
		for _, known := range m.c.Facts() {
			if known.Op == formulae.OpAligned {
				candidates = append(candidates, m.c.Normal(known.A))
			}
		}
		candidates = append(candidates, zero)
	case u != nil && !u.known:
		return here.attempt(func() outcome {
			m.bind(u.number, anything(anyName))
			return done
		})
	default:
		if m.isOpen(b) {
			a, b = a.Sub(b.Displacement()), b.Sub(b.Displacement())
		}
		candidates = []formulae.Term{b, b.Plus(1), b.Plus(-1)}
	}
	for _, candidate := range candidates {
		if !m.isOpen(candidate) && here.attempt(func() outcome { return verdict(m.isOpen(a) && m.force(a, candidate) == done) }) {
			return true
		}
	}
	m.fail(UnknownFact, n)
	return false
}

// guessFromCode tries the values that code types suggest for unknowns.
func (m *match) guessFromCode(here fork) bool {
	if h := m.haste; h != nil {
		if h.aligned {
			return false
		}
		h.aligned = true
	}
	before := len(m.bindings)
	return here.attempt(func() outcome {
		m.alignCode()
		return verdict(len(m.bindings) > before)
	})
}

// guessStatement proves [readable(...)] or [G in F].
func (m *match) guessStatement(n int32, here fork) bool {
	f := m.nodes[n].formula
	for i, known := range m.statements {
		if known.Formula.Op == f.Op && here.attempt(func() outcome {
			m.align(f, known.Formula, nil)
			m.nodes[n].choice = int32(i)
			if m.mentionsOpen(f) || !m.c.Recalls(i, m.apply(f), m.resolve(m.nodes[n].place)) {
				return failed
			}
			return m.take(n, byRecall)
		}) {
			return true
		}
	}
	if f.Op == formulae.OpLends {
		return here.attempt(func() outcome { return m.take(n, byPremises) })
	}
	m.fail(UnknownFact, n)
	return false
}

// statements yields the statements of Θ. Of many it starts with the last that was
// yielded, since goals tend to ask for them in the order in which they were made.
func (p *Prover) statements(yield func(int, logic.Statement) bool) {
	all, first := p.c.Statements(), 0
	if len(all) > manyPending {
		first = p.index.statement
	}
	for step := range all {
		i := (first + step) % len(all)
		if p.index.statement = i; !yield(i, all[i]) {
			return
		}
	}
}

// examine prepares a node that gets a judgment of its own. It matches each side
// of a conjunction on trial, which settles unknowns and shows the lines it needs.
func (m *match) examine(n int32, pending []int32, then func() bool) bool {
	defer func() { m.nodes[n].examined = false }()
	m.nodes[n].examined, m.nodes[n].from, m.nodes[n].to = true, 0, 0
	f := m.nodes[n].formula
	if f.Op == formulae.OpWith {
		before := m.Mismatch
		if m.attempt(nil, func() bool { return m.trial(n, f.Parts, nil, pending, then) }, func() outcome { return done }) {
			return true
		}
		if len(m.withOp(formulae.OpWith)) > 0 {
			m.Mismatch = before
		}
		m.nodes[n].from, m.nodes[n].to = 0, 0
	}
	return m.attempt(pending, then, func() outcome { return done })
}

func (m *match) trial(n int32, sides []*formulae.Formula, needed []logic.Line, pending []int32, then func() bool) bool {
	if len(sides) == 0 {
		return m.attempt(pending, then, func() outcome {
			m.nodes[n].from, m.nodes[n].to = int32(len(m.lines)), int32(len(m.lines)+len(needed))
			m.lines = append(m.lines, needed...)
			return done
		})
	}
	side, taken, loose := int32(len(m.nodes)), len(m.lines), m.loose
	m.nodes = append(m.nodes, node{formula: sides[0], place: m.nodes[n].place, parent: -1, folds: m.nodes[n].folds})
	m.loose = true
	defer func() { m.loose = loose }()
	return m.solve([]int32{side}, func() bool {
		m.loose = loose
		defer func() { m.loose = true }()
		more := slices.Clone(needed)
		for _, l := range m.lines[taken:] {
			if m.isTaken(l) {
				m.toggle(l)
				more = append(more, l)
			}
		}
		return m.trial(n, sides[1:], more, pending, then)
	})
}
