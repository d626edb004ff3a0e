package proofs

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// commit has the kernel check the match, as the plan of a step. It returns the
// line that the step makes, or -1 if the kernel refuses.
func (m *match) commit(step derivation.Step) (l logic.Line) {
	unknowns := m.markUnknowns()
	if m.settle(); len(m.nodes) <= maxHeight {
		l = m.submit(0, &step)
	} else {
		l = m.submitInStages(&step)
	}
	if l < 0 {
		m.undoUnknowns(unknowns)
	}
	return l
}

// maxHeight is how deep a plan may nest before it is cut at a call, and
// maxUncut how deep if it cannot be. They bound the kernel's stack, and this one.
const maxHeight, maxUncut = 10_000, 200_000

// submitInStages folds the calls that lie deep in the goal first, each by a step
// of its own. That would lose the adjacency that a call's places show.
func (m *match) submitInStages(last *derivation.Step) (l logic.Line) {
	m.folded = map[int32]logic.Line{}
	defer func() { m.folded = nil }()
	heights := make([]int32, len(m.nodes))
	if !m.try(func() bool {
		for n := int32(len(m.nodes)) - 1; n > 0; n-- {
			node := m.nodes[n]
			if heights[n] > maxHeight && node.way == byFolding && !node.sequenced && node.inGoal {
				l = m.submit(n, &derivation.Step{Rule: derivation.Introduce, Formula: m.apply(node.formula), Term: m.resolve(node.place)})
				if m.folded[n], heights[n] = l, 0; l < 0 {
					return false
				}
			}
			if heights[n] > maxUncut {
				m.c.Spend(m.c.Fuel + 1)
			}
			if node.parent >= 0 {
				heights[node.parent] = max(heights[node.parent], heights[n]+1)
			}
		}
		l = m.submit(0, last)
		return l >= 0
	}) {
		m.fail(Unproved, 0)
		return -1
	}
	return l
}

// submit applies a step with the plan for a node, or says why the kernel refuses and returns -1.
func (m *match) submit(n int32, step *derivation.Step) (l logic.Line) {
	before := m.Mismatch
	m.plan, m.args, m.judged = m.plan[:0], m.args[:0], m.judged[:0]
	m.write(n)
	step.Plan = m.plan
	m.proved, m.cause = 0, nil
	if m.try(func() bool {
		l = m.Prover.apply(step, m.judge)
		return true
	}) {
		return l
	}
	m.Mismatch = before
	m.blame(m.proved, m.cause)
	return -1
}

// proveNext searches for a proof of the plan's next premise.
func (m *match) proveNext() {
	if m.provePremise(); m.c.Closed() {
		m.proved++
	} else {
		m.cause = m.Mismatch
	}
}

// blame records why the kernel refused a plan, after so many premises were proved.
func (m *match) blame(proved int, cause *Mismatch) {
	m.progress++
	defer func() { m.progress-- }()
	before := m.Mismatch
	if cause != nil {
		n := m.judged[proved]
		kind := Unproved
		if f := m.nodes[n].formula; isCode(m.apply(f)) && isCode(m.c.Formula(m.linesOf(n)[0])) {
			kind = WrongCode
		} else if f.IsType() {
			kind, cause = WrongType, nil
		}
		if m.fail(kind, n, m.linesOf(n)...); m.Mismatch != before && m.Mismatch != nil {
			m.Mismatch.Cause = cause
		}
		return
	}
	// Each leaf was checked when it was matched, unless it had unknowns then.
	for n := range int32(len(m.nodes)) {
		if m.nodes[n].way == byPieces && !m.piecesFit(n) {
			m.fail(WrongType, n, m.linesOf(n)...)
			return
		}
	}
	for n := int32(len(m.nodes)) - 1; n >= 0; n-- {
		if m.nodes[n].formula.Op == formulae.OpAdjacent && m.nodes[n].way == byParts && !m.standsAlone(n) {
			m.fail(NotAdjacent, n)
			return
		}
	}
	m.fail(Unproved, 0)
}

func (m *match) piecesFit(n int32) bool {
	for _, l := range m.linesOf(n) {
		if !m.c.Recasts(logic.Element(m.c.Formula(l)), logic.Element(m.apply(m.nodes[n].formula))) {
			return false
		}
	}
	return true
}

// standsAlone reports whether the kernel accepts the plan for one node.
func (m *match) standsAlone(n int32) (ok bool) {
	m.plan = m.plan[:0]
	m.write(n)
	before := m.Mismatch
	m.try(func() bool {
		m.do(derivation.Step{Rule: derivation.Introduce, Formula: m.apply(m.nodes[n].formula), Term: m.resolve(m.nodes[n].place), Plan: m.plan})
		ok = true
		return false
	})
	m.Mismatch = before
	return ok
}

// write appends the moves for a node to the plan.
func (m *match) write(n int32) {
	node := &m.nodes[n]
	move := logic.Move{Lines: m.linesOf(n), Arm: int(node.choice)}
	switch node.way {
	case byWitness:
		first := len(m.args)
		for _, u := range m.values[node.choice:][:len(node.formula.Vars)] {
			m.args = append(m.args, u.arg)
		}
		m.plan = append(m.plan, logic.Move{Rule: logic.Witness, Witnesses: m.args[first:]})
	case byFrame:
		for i := range move.Lines {
			m.plan = append(m.plan, logic.Move{Rule: logic.Hypothesis, Lines: move.Lines[i : i+1]})
		}
	case byCell:
		m.writeCell(n, move)
	case byPremises:
		m.writePremises(n, node.formula, move)
	case byParts:
	case byFolding:
		if l, folded := m.folded[n]; folded {
			m.plan = append(m.plan, logic.Move{Rule: logic.Hypothesis, Lines: []logic.Line{l}})
			return
		}
		m.plan = append(m.plan, logic.Move{Rule: logic.Fold})
	default:
		move.Rule = rules[node.way]
		m.plan = append(m.plan, move)
	}
	for child := range node.children {
		m.write(node.child + child)
	}
}

var rules = [...]logic.Rule{
	byArm:       logic.Choose,
	byLine:      logic.Hypothesis,
	byPieces:    logic.Pieces,
	byAbsorbing: logic.Absorb,
	byRecall:    logic.Recall,
}

// writeCell picks the rule that takes a cell from the type it has to the one it should.
func (m *match) writeCell(n int32, move logic.Move) {
	want, have := m.nodes[n].formula, m.c.Formula(move.Lines[0])
	if want.Op == formulae.OpAny || m.substitution.Gives(want, have) {
		m.plan = append(m.plan, move)
		return
	}
	if have != m.c.Hole() || want.Op == formulae.OpVariable {
		want = m.apply(want)
	}
	switch {
	case have == m.c.Hole() && isCode(want):
		for ; want.Op == formulae.OpCall; want = want.Def.Body {
			m.plan = append(m.plan, logic.Move{Rule: logic.Fold})
		}
	case m.c.Subtype(have, want):
	case isCode(want) && isCode(have):
		for m.c.Formula(move.Lines[0]).Op == formulae.OpCall {
			m.on(derivation.Unfold, move.Lines[0])
		}
		for ; want.Op == formulae.OpCall; want = want.Def.Body {
			m.plan = append(m.plan, logic.Move{Rule: logic.Fold})
		}
		move.Rule, m.judged = logic.Subsume, append(m.judged, n)
	case n != 0 || m.loose || want.Op == formulae.OpWith:
		m.writePremises(n, want, move)
		return
	}
	m.plan = append(m.plan, move)
}

func (m *match) writePremises(n int32, f *formulae.Formula, move logic.Move) {
	move.Rule = logic.Premises
	m.plan, m.judged = append(m.plan, move), append(m.judged, n)
	for i := 1; f.Op == formulae.OpWith && i < len(f.Parts); i++ {
		m.judged = append(m.judged, n)
	}
}
