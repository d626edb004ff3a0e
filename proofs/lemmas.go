package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/induction"
)

// This file uses lemmas in a match: those that are stated, and those that
// package induction finds.

// recursion is what a prover keeps about recursive definitions.
type recursion struct {
	*induction.Prover
	splits, forwards, stated int // how many are under way
}

// inductive returns the prover's recursion, ready for use.
func (p *Prover) inductive() *recursion {
	r := &p.recursion
	if r.Prover == nil {
		r.Prover = induction.New(p.c, host{p})
	}
	for len(r.Stated) < len(p.Theorems) {
		r.State(p.Theorems[len(r.Stated)])
	}
	return r
}

// ProveByInduction is Prove for a judgment that is built of cells, facts and
// recursive definitions. It goes straight to the search that Prove ends with.
func (p *Prover) ProveByInduction() bool {
	p.answering(func() { p.inductive().Prove(p.c.Fuel) })()
	return p.c.Closed()
}

// A host lets package induction apply rules through a prover.
type host struct{ *Prover }

func (h host) Do(step derivation.Step, prove func()) logic.Line { return h.doWith(&step, prove) }

func (h host) Try(attempt func() bool) bool { return h.try(attempt) }

// Induct keeps the theorem with the steps that proved it. They refer to nothing
// around them, so to cite the theorem is to record them again.
func (h host) Induct(claim *formulae.Formula, prove func()) (cite func() logic.Line) {
	first := len(h.Steps)
	h.record(&derivation.Step{Rule: derivation.Induct, Formula: claim})
	theorem := h.c.Induct(claim, h.answering(prove))
	steps := slices.Clone(h.Steps[first:])
	if h.Steps, h.asking = h.Steps[:first], true; theorem == nil {
		return nil
	}
	return func() logic.Line {
		h.Steps = append(h.Steps, steps...)
		return h.c.Cite(theorem)
	}
}

// guessLemma proves a call by a lemma that concludes it.
func (m *match) guessLemma(n int32, attempt attempter) bool {
	if !m.nodes[n].place.IsRoot() {
		return false
	}
	r, call := m.inductive(), m.resolveCall(m.nodes[n].formula)
	for _, l := range m.filter(func(l logic.Line) bool { return induction.IsInductive(m.c.Formula(l)) && m.c.Place(l).IsRoot() }) {
		if have := m.c.Formula(l); r.Related(have, call, m.isOpenVar) {
			for _, lemma := range r.Conjectures(have.Def, call) {
				if lemma.Concludes(call.Def) && m.byLemma(n, lemma, have, attempt) {
					return true
				}
			}
		}
	}
	if r.stated == maxStated {
		return false
	}
	r.stated++
	defer func() { r.stated-- }()
	return slices.ContainsFunc(r.Stated, func(lemma *induction.Lemma) bool {
		return lemma.Concludes(call.Def) && m.byLemma(n, lemma, nil, func(choose func() outcome) bool {
			r.stated--
			defer func() { r.stated++ }()
			return attempt(choose)
		})
	})
}

// maxStated is how deep stated lemmas may nest.
const maxStated = 2

func (m *match) resolveCall(call *formulae.Formula) *formulae.Formula {
	args := make([]formulae.Arg, len(call.Parts))
	for i, part := range call.Parts {
		if args[i] = m.apply(part).Arg(); args[i].Formula == nil {
			args[i].Term = m.c.Normal(args[i].Term)
		}
	}
	return formulae.Call(call.Def, args...)
}

// An instance gives values to some of a lemma's variables.
type instance struct {
	vars []*formulae.Var
	args []formulae.Arg
	// equations are what else the arguments must satisfy.
	equations [][2]*formulae.Formula
}

// fit makes a call in the lemma the same as another.
func (in *instance) fit(pattern, call *formulae.Formula) {
	for i, part := range pattern.Parts {
		v := part.Term.Head()
		if sum := part.Term.Sum(); v == nil && len(sum) == 1 {
			v = sum[0].Var
		}
		plain := v != nil && !v.Constant && part.Term.Equal(v.Term()) && (part.Op == formulae.OpTerm || part.Op == formulae.OpVariable)
		if arg := call.Parts[i].Arg(); plain && arg.HasKind(v.Kind) && !slices.Contains(in.vars, v) {
			in.vars, in.args = append(in.vars, v), append(in.args, arg)
		} else {
			in.equations = append(in.equations, [2]*formulae.Formula{call.Parts[i], part})
		}
	}
}

// byLemma matches what a lemma needs for a node's call, applies it, and goes
// on. If first is set, it is the hypothesis for the first of those needs.
func (m *match) byLemma(n int32, lemma *induction.Lemma, first *formulae.Formula, attempt attempter) bool {
	var in instance
	if first != nil {
		in.fit(lemma.Needs[0], first)
	}
	in.fit(lemma.Head, m.nodes[n].formula)
	rest := slices.DeleteFunc(slices.Clone(lemma.Vars), func(v *formulae.Var) bool { return slices.Contains(in.vars, v) })
	var parts []*formulae.Formula
	for _, equation := range in.equations {
		if equation[0].Op == formulae.OpTerm {
			parts = append(parts, formulae.Compare(equation[0].Term, formulae.OpEqual, equation[1].Term))
		}
	}
	parts = append(parts, lemma.Needs[:len(lemma.Needs)-lemma.Kept]...)

	before, loose, needs := m.Mismatch, m.loose, int32(len(m.nodes))
	m.nodes = append(m.nodes, node{formula: formulae.Exists(rest, formulae.Star(parts...)).Substitute(in.vars, in.args), place: formulae.Root, parent: -1, folds: m.nodes[n].folds + 1})
	m.loose = true
	ok := m.attempt([]int32{needs}, func() bool {
		m.loose, m.Mismatch = loose, before
		defer func() { m.loose, before = true, m.Mismatch }()
		return m.inductive().Holds(lemma) && m.applyLemma(needs, lemma, in, rest, func(l logic.Line) bool {
			return attempt(func() outcome {
				if m.align(m.nodes[n].formula, m.c.Formula(l), nil); m.mentionsOpen(m.nodes[n].formula) {
					return failed
				}
				return m.take(n, byLine, l)
			})
		})
	}, func() outcome {
		for _, equation := range in.equations {
			m.align(equation[0], equation[1].Substitute(in.vars, in.args), nil)
		}
		return done
	})
	if m.loose = loose; !ok {
		m.nodes, m.Mismatch = m.nodes[:needs], before
	}
	return ok
}

// applyLemma applies a lemma whose needs a node has matched, with that node's
// witnesses for the rest of its variables. It hands the result to then.
func (m *match) applyLemma(n int32, lemma *induction.Lemma, in instance, rest []*formulae.Var, then func(logic.Line) bool) bool {
	return m.attempt(nil, func() bool {
		args := make([]formulae.Arg, len(lemma.Vars))
		for i, v := range lemma.Vars {
			if j := slices.Index(rest, v); j >= 0 {
				args[i] = m.values[int(m.nodes[n].choice)+j].arg
			} else if args[i] = in.args[slices.Index(in.vars, v)]; args[i].Formula != nil {
				args[i].Formula = m.apply(args[i].Formula)
			} else if args[i].Term = m.resolve(args[i].Term); m.isOpen(args[i].Term) {
				return false
			}
		}
		m.plan = m.plan[:0]
		m.write(n)
		plan := slices.Clone(m.plan[min(len(rest), 1):])
		var kept []logic.Line
		for _, need := range lemma.Needs[len(lemma.Needs)-lemma.Kept:] {
			l := m.keptCell(need, lemma.Vars, args)
			plan, kept = append(plan, logic.Move{Rule: logic.Hypothesis, Lines: []logic.Line{l}}), append(kept, l)
		}
		l, moved := m.inductive().Apply(lemma, args, plan, m.provePremise)
		m.renumber(kept, moved)
		defer m.renumber(moved, kept)
		return then(l)
	}, func() outcome {
		for j := range rest {
			if u := &m.values[int(m.nodes[n].choice)+j]; !u.known {
				m.bind(u.number, anything(u.Var))
			}
		}
		return done
	})
}

// keptCell returns the line, taken or not, for a cell that a lemma keeps, and
// makes its type the argument that stands for it.
func (m *match) keptCell(need *formulae.Formula, vars []*formulae.Var, args []formulae.Arg) logic.Line {
	place := m.c.Normal(induction.Arms(need.Substitute(vars, args), formulae.Root)[0][0].Place)
	for _, l := range m.c.Lines() {
		if m.c.Formula(l).IsType() && m.c.Place(l).Equal(place) {
			if i := slices.Index(vars, need.Body().Term.Head()); need.Body().Op == formulae.OpVariable && i >= 0 {
				args[i].Formula = m.c.Formula(l)
			}
			return l
		}
	}
	return 0
}

// renumber gives nodes the new lines for those that they had taken.
func (m *match) renumber(old, new []logic.Line) {
	for i, l := range old {
		if j := slices.Index(m.lines, l); j >= 0 && m.isTaken(l) {
			m.lines[j] = new[i]
			m.flip(l)
			m.flip(new[i])
		}
	}
}

// citeFor applies a stated lemma that concludes no single call, and goes on.
func (p *Prover) citeFor(again func() bool) bool {
	r := p.inductive()
	if r.forwards == maxStated {
		return false
	}
	r.forwards++
	defer func() { r.forwards-- }()
	return slices.ContainsFunc(r.Stated, func(lemma *induction.Lemma) bool {
		tries := 0
		return lemma.Head == nil && p.withMatch(formulae.Exists(lemma.Vars, lemma.Left), formulae.Root, nil, true, func(m *match) bool {
			if len(m.lines) == 0 || tries == maxTries {
				return false
			}
			tries++
			unknowns := m.markUnknowns()
			defer m.undoUnknowns(unknowns)
			m.settle()
			return m.applyLemma(0, lemma, instance{}, lemma.Vars, func(logic.Line) bool {
				p.current = nil
				defer func() { p.current = m }()
				return again()
			})
		})
	})
}

// maxTries is how many ways to apply one lemma forwards are tried.
const maxTries = 3
