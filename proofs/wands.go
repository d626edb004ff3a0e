package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file uses wands and universals that are hypotheses.

// isRule reports whether a formula is F -o G or forall x. F -o G.
func isRule(f *formulae.Formula) bool {
	return f.Op == formulae.OpWand || f.Op == formulae.OpForall && f.Body().Op == formulae.OpWand
}

// modusPonens replaces a line forall x. F -o G, or F -o G, and some lines that
// match F, by G in normal form. It tries each way to match, until then accepts one.
func (p *Prover) modusPonens(l logic.Line, then func() bool) bool {
	rule, at := p.c.Formula(l), p.c.Place(l)
	wand, vars := rule, []*formulae.Var(nil)
	if rule.Op == formulae.OpForall {
		rule = rule.Substitute(nil, nil)
		wand, vars = rule.Body(), rule.Vars
	}
	return p.withMatch(formulae.Exists(vars, wand.Parts[0]), at, nil, true, func(m *match) bool {
		return !m.isTaken(l) && m.attempt(nil, func() bool {
			if vars != nil {
				m.specialize(l, wand.Parts[1], len(vars))
				m.nodes[0].way = byParts // the kernel now sees F without its binder
				defer func() { m.nodes[0].way = byWitness }()
			}
			result := m.commit(derivation.Step{Rule: derivation.Apply, Line: l})
			if result < 0 {
				return false
			}
			p.current = nil
			defer func() { p.current = m }()
			p.on(derivation.Open, result)
			return then()
		}, func() outcome { return done })
	})
}

// specialize instantiates a rule with the match's first unknowns. Those that the
// premise leaves open are guessed from the goal that the conclusion is to serve.
func (m *match) specialize(l logic.Line, conclusion *formulae.Formula, count int) {
	if goal, _ := m.c.Goal(); goal != nil && len(m.lower) == 0 {
		m.align(conclusion, goal, nil)
	}
	m.settle()
	witnesses := make([]formulae.Arg, count)
	for i := range witnesses {
		witnesses[i] = m.values[i].arg
	}
	m.do(derivation.Step{Rule: derivation.Specialize, Line: l, Witnesses: witnesses})
}

// instantiate tries likely values for the variables of a universal.
func (p *Prover) instantiate(l logic.Line, then func() bool) bool {
	f, at := p.c.Formula(l), p.c.Place(l)
	instances := p.instances(l)
	specialize := func(witnesses []formulae.Arg) {
		p.do(derivation.Step{Rule: derivation.Specialize, Line: l, Witnesses: witnesses})
		p.on(derivation.Open, l)
	}
	for _, witnesses := range instances {
		if p.try(func() bool { specialize(witnesses); return then() }) {
			return true
		}
	}
	if len(instances) < 2 || isRule(f) {
		return false
	}
	// The instances all describe one memory, and may say more together.
	var sides []*formulae.Formula
	for _, witnesses := range instances[:min(len(instances), maxTogether)] {
		sides = append(sides, f.Instantiate(witnesses))
	}
	return p.try(func() bool {
		all := p.cutIn(formulae.With(sides...), at, []logic.Line{l}, func(i int) {
			specialize(instances[i])
			p.search(nil)
		})
		return p.meet(all, route{}, then)
	})
}

// The most instances of a universal that are tried, and that are tried together.
const maxWitnesses, maxTogether = 64, 4

// instances returns lists of witnesses for a universal: first the values that
// make its parts like those of the goal or of other lines, then plain ones.
func (p *Prover) instances(l logic.Line) [][]formulae.Arg {
	m := &match{Prover: p}
	m.substitution = m.lookupUnknown
	patterns := partsOf(nil, m.declare(p.c.Formula(l)), p.c.Place(l))
	goal, at := p.c.Goal()
	targets := partsOf(nil, goal, at)
	for _, other := range p.filter(func(other logic.Line) bool { return other != l }) {
		targets = partsOf(targets, p.c.Formula(other), p.c.Place(other))
	}
	candidates := make([][]formulae.Arg, len(m.values))
	add := func(i int, arg formulae.Arg) {
		if p.inScope(arg) && !slices.ContainsFunc(candidates[i], func(old formulae.Arg) bool { return sameArg(old, arg) }) {
			candidates[i] = append(candidates[i], arg)
		}
	}
	start := m.markUnknowns()
	for _, pattern := range patterns {
		for _, target := range slices.Concat(targets, patterns) {
			p.c.Spend(1)
			if place := m.resolve(pattern.Place); !m.isOpen(target.Place) && !m.mentionsOpen(target.Formula) {
				m.force(place, target.Place)
				m.align(pattern.Formula, target.Formula, nil)
			}
			for _, i := range m.bindings {
				add(int(i), m.values[i].arg)
			}
			m.undoUnknowns(start)
		}
	}
	instances := [][]formulae.Arg{nil}
	for i, u := range m.values {
		for _, arg := range plainValues(u.Var, slices.Concat(targets, patterns)) {
			add(i, arg)
		}
		if u.Kind <= formulae.KindPlace {
			name := anything(anyName)
			candidates[i] = append(candidates[i], name, formulae.Arg{Term: name.Term.Plus(1)})
		}
		var longer [][]formulae.Arg
		for _, arg := range candidates[i] {
			for _, instance := range instances[:min(len(instances), maxWitnesses-len(longer))] {
				longer = append(longer, append(slices.Clip(instance), arg))
			}
		}
		instances = longer
	}
	return instances
}

// plainValues returns the extreme values of a kind, and the terms of that kind in some parts.
func plainValues(v *formulae.Var, parts []logic.Statement) (args []formulae.Arg) {
	switch v.Kind {
	case formulae.KindFormula:
		return []formulae.Arg{{Formula: formulae.Emp}, {Formula: formulae.False}, {Formula: formulae.Top}}
	case formulae.KindType:
		return []formulae.Arg{{Formula: formulae.Any}, {Formula: formulae.Live}, {Formula: formulae.Dead}}
	}
	terms := []formulae.Term{zero}
	for _, part := range parts {
		if t := part.Formula.Term; part.Formula.Op == formulae.OpTerm {
			terms = append(terms, t, t.Plus(1), t.Plus(-1))
		}
	}
	for _, t := range append(terms, one) {
		if arg := (formulae.Arg{Term: t}); arg.HasKind(v.Kind) {
			args = append(args, arg)
		}
	}
	return args
}

// partsOf appends f and every formula within it, each with the place that it is seen from.
func partsOf(parts []logic.Statement, f *formulae.Formula, at formulae.Term) []logic.Statement {
	parts = append(parts, logic.Statement{Formula: f, Place: at})
	switch f.Op {
	case formulae.OpIn:
		at = at.Child(f.Term)
	case formulae.OpAt:
		at = f.Term
	}
	for _, part := range f.Parts {
		parts = partsOf(parts, part, at)
	}
	return parts
}

func sameArg(a, b formulae.Arg) bool {
	if a.Formula != nil && b.Formula != nil {
		return a.Formula.Equal(b.Formula)
	}
	return a.Term.Equal(b.Term)
}

// inScope reports whether the context knows every variable of an argument.
func (p *Prover) inScope(arg formulae.Arg) bool {
	foreign := func(v *formulae.Var) bool {
		return !v.Constant && p.c.Fresh(int(v.Index)) != v && !slices.Contains(p.c.Given(), v)
	}
	return !arg.Term.Mentions(foreign) && (arg.Formula == nil || !arg.Formula.Mentions(foreign))
}
