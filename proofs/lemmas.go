package proofs

import (
	"cmp"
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
	unveiled                 int // and how many calls of openOnly may have hidden another
	library                  *induction.Library
	lemmas                   map[*match]allowance
}

// An allowance counts the lemmas that one match has tried.
type allowance struct{ epoch, spent int32 }

// maxLemmas is how many a match may try. Segments join in many ways, and a goal
// that is false would otherwise have them all tried.
const maxLemmas = 256

// afford reports whether a match may try one more lemma.
func (r *recursion) afford(m *match) bool {
	a := r.lemmas[m]
	if a.epoch != m.epoch {
		a = allowance{epoch: m.epoch}
	}
	a.spent++
	r.lemmas[m] = a
	return a.spent <= maxLemmas
}

// inductive returns the prover's recursion, ready for use.
func (p *Prover) inductive() *recursion {
	if p.skimming { // what it finds is kept, and must not depend on so small a budget
		panic(logic.ErrFuel)
	}
	r := &p.recursion
	if r.Prover == nil {
		r.Prover, r.lemmas = induction.New(p.c, host{p}, cmp.Or(r.library, new(induction.Library))), map[*match]allowance{}
	}
	r.Stated.Update(p.Theorems)
	return r
}

// Share has a new prover keep its Theorems in a library, which spares that work
// to the next prover whose Theorems start with the same.
func (p *Prover) Share(library *induction.Library) { p.recursion.library = library }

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
func (m *match) guessLemma(n int32, here fork) bool {
	r, call, at := m.inductive(), m.resolveCall(m.nodes[n].formula), m.resolve(m.nodes[n].place)
	for _, l := range m.filterAtoms(func(l logic.Line) bool { return induction.IsInductive(m.c.Formula(l)) && m.c.Place(l).Equal(at) }) {
		if have := m.c.Formula(l); r.Related(have, call, m.isOpenVar) {
			for _, lemma := range r.Conjectures(have, call, at) {
				if m.byLemma(n, lemma, have, here.attempt) {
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
	return slices.ContainsFunc(r.Stated.Clauses(call.Def, at), func(lemma *induction.Lemma) bool {
		return m.byLemma(n, lemma, nil, func(choose func() outcome) bool {
			r.stated--
			defer func() { r.stated++ }()
			return here.attempt(choose)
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

// fit makes the arguments of a call in the lemma the same as those of another.
func (in *instance) fit(pattern, args []*formulae.Formula) {
	for i, part := range pattern {
		v := part.Term.Head()
		if sum := part.Term.Sum(); v == nil && len(sum) == 1 {
			v = sum[0].Var
		}
		plain := v != nil && !v.Constant && part.Term.Equal(v.Term()) && (part.Op == formulae.OpTerm || part.Op == formulae.OpVariable)
		if arg := args[i].Arg(); plain && arg.HasKind(v.Kind) && !slices.Contains(in.vars, v) {
			in.vars, in.args = append(in.vars, v), append(in.args, arg)
		} else {
			in.equations = append(in.equations, [2]*formulae.Formula{args[i], part})
		}
	}
}

// byLemma matches what a lemma needs for a node's call, applies it, and goes
// on. If first is set, it is the hypothesis for the first of those needs.
func (m *match) byLemma(n int32, lemma *induction.Lemma, first *formulae.Formula, attempt func(choose func() outcome) bool) bool {
	if !m.inductive().afford(m) {
		return false
	}
	var in instance
	if first != nil {
		in.fit(induction.Arms(lemma.Needs[0], formulae.Root)[0][0].Formula.Parts, first.Parts)
	}
	if in.fit(lemma.Head.Parts, m.nodes[n].formula.Parts); !lemma.Place.IsRoot() {
		in.fit([]*formulae.Formula{formulae.Operand(lemma.Place)}, []*formulae.Formula{formulae.Operand(m.nodes[n].place)})
	}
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
	if slices.ContainsFunc(in.args, func(arg formulae.Arg) bool { return arg.Formula == nil && m.isOpen(m.resolve(arg.Term)) }) {
		return false
	}
	return m.try(func() bool {
		unknowns := m.markUnknowns() // the rest of the goal has yet to settle its own
		m.settle()
		args := make([]formulae.Arg, len(lemma.Vars))
		for i, v := range lemma.Vars {
			if j := slices.Index(rest, v); j >= 0 {
				args[i] = m.values[int(m.nodes[n].choice)+j].arg
			} else if args[i] = in.args[slices.Index(in.vars, v)]; args[i].Formula != nil {
				args[i].Formula = m.apply(args[i].Formula)
			} else {
				args[i].Term = m.resolve(args[i].Term)
			}
		}
		m.plan = m.plan[:0]
		m.write(n)
		m.undoUnknowns(unknowns)
		plan := slices.Clone(m.plan[min(len(rest), 1):]) // without the witnesses
		var kept []logic.Line
		for _, need := range lemma.Needs[len(lemma.Needs)-lemma.Kept:] {
			l := m.keptCell(need, lemma.Vars, args)
			plan, kept = append(plan, logic.Move{Rule: logic.Hypothesis, Lines: []logic.Line{l}}), append(kept, l)
		}
		l, moved := m.inductive().Apply(lemma, args, plan, m.provePremise)
		m.renumber(kept, moved)
		defer m.renumber(moved, kept)
		spent := slices.Clone(m.nodes[n:]) // their lines are gone
		defer func() { copy(m.nodes[n:], spent) }()
		for i := range spent {
			m.nodes[int(n)+i] = node{formula: formulae.Emp, parent: -1, way: byParts}
		}
		return then(l)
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
	lines := slices.Clone(p.c.Lines())
	for _, lemma := range r.Stated.Forward {
		tries := 0
		if p.try(func() bool {
			return p.modusPonens(p.do(derivation.Step{Rule: derivation.Cite, N: lemma.Number}), func() bool {
				if tries == maxTries || !slices.ContainsFunc(lines, func(l logic.Line) bool { return !p.c.Has(l) }) {
					return false
				}
				tries++
				return again()
			})
		}) {
			return true
		}
	}
	return false
}

// maxTries is how many ways to apply one lemma forwards are tried.
const maxTries = 3
