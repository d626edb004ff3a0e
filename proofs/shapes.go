package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/bunch"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file finds out which cells a conjunction or a wand has. The shapes of a
// formula are what is left of it in each case, when all of it has been taken
// apart. They are found by a trial proof of top, and then cut in.

// expand takes the hypotheses apart as far as it can, even if that loses
// something, and calls leaf in each case that is not contradictory.
func (p *Prover) expand(r route, leaf func() bool) bool {
	if p.refuteHypotheses() {
		return true
	}
	if l := p.choice(nil); l != 0 {
		return p.cases(l, func() bool { return p.expand(r, leaf) })
	}
	for _, l := range p.filter(func(l logic.Line) bool { return p.isObscure(l) && !r.hasPassed(p.c, l) }) {
		r = r.pass(p.c, l)
		if p.clarify(l, r, func() bool { return p.expand(r, leaf) }) {
			return true
		}
	}
	if next, ok := p.order(r); ok {
		return p.expand(next, leaf)
	}
	return leaf()
}

func (p *Prover) isObscure(l logic.Line) bool {
	return p.c.Formula(l).Op == formulae.OpWith || p.c.Formula(l).Op == formulae.OpWand
}

// clarify replaces a conjunction or a wand by its cells, and calls then in each case.
func (p *Prover) clarify(l logic.Line, r route, then func() bool) bool {
	if p.c.Formula(l).Op == formulae.OpWith {
		return p.meet(l, r, then)
	}
	return p.probe(l, then)
}

// cutIn replaces lines by a conjunction, a universal or a wand. It calls prove
// for each premise of the introduction rule, with its number.
func (p *Prover) cutIn(f *formulae.Formula, at formulae.Term, lines []logic.Line, prove func(int)) logic.Line {
	premise := 0
	step := derivation.Step{Rule: derivation.Introduce, Formula: f, Term: at, Plan: logic.Plan{{Rule: logic.Premises, Lines: lines}}}
	return p.doWith(&step, func() {
		premise++
		prove(premise - 1)
	})
}

// finish concludes the goal by one move that takes every line.
func (p *Prover) finish(rule logic.Rule, prove func()) bool {
	return p.try(func() bool {
		plan := logic.Plan{{Rule: rule, Lines: slices.Sorted(slices.Values(p.c.Lines()))}}
		p.doWith(&derivation.Step{Rule: derivation.Conclude, Plan: plan}, prove)
		return true
	})
}

// shapesOf returns a choice that f @ at entails, with an arm for each shape.
func (p *Prover) shapesOf(f *formulae.Formula, at formulae.Term) *formulae.Formula {
	s := p.newSurvey(f, at)
	p.try(func() bool {
		p.cutIn(formulae.Wand(f, formulae.Top), at, nil, func(int) {
			p.openAll()
			p.expand(route{}, func() bool { return s.record(p.c.Lines()) })
		})
		return false
	})
	return formulae.Choice(s.shapes...)
}

// fit proves a goal that the hypotheses' shapes were made into.
func (p *Prover) fit() bool { return p.expand(route{}, func() bool { return p.conclude(nil) }) }

// A survey collects shapes, in terms that mean something where it began.
type survey struct {
	*Prover
	at           formulae.Term
	vars         []*formulae.Var // those of the formula that may turn out equal to something
	fresh, facts int             // how many the context had
	shapes       []*formulae.Formula
}

func (p *Prover) newSurvey(f *formulae.Formula, at formulae.Term) *survey {
	s := &survey{Prover: p, at: at, facts: len(p.c.Facts())}
	for p.c.Fresh(s.fresh) != nil {
		s.fresh++
	}
	formulae.At(at, f).Mentions(func(v *formulae.Var) bool {
		if v.Kind <= formulae.KindPlace && !v.Constant {
			p.c.Normal(v.Term()).Mentions(func(u *formulae.Var) bool {
				if !u.Constant && !slices.Contains(s.vars, u) {
					s.vars = append(s.vars, u)
				}
				return false
			})
		}
		return false
	})
	return s
}

// record notes the shape of some lines, and closes the trial's judgment.
func (s *survey) record(lines []logic.Line) bool {
	parts := []*formulae.Formula{s.describe(bunch.Of(s.c, lines), s.at)}
	for _, v := range s.vars {
		if value := s.c.Normal(v.Term()); !value.Equal(v.Term()) {
			parts = append(parts, formulae.Compare(v.Term(), formulae.OpEqual, value))
		}
	}
	var local []*formulae.Var
	isForeign := func(v *formulae.Var) bool { return v.Fresh && int(v.Index) >= s.fresh && !slices.Contains(local, v) }
	formulae.Star(parts...).Mentions(func(v *formulae.Var) bool {
		if isForeign(v) {
			local = append(local, v)
		}
		return false
	})
	for _, known := range s.c.Facts()[s.facts:] {
		if known.Op < formulae.OpEqual || known.Op > formulae.OpLessEqual {
			continue
		}
		fact := formulae.Compare(s.c.Normal(known.A), known.Op, s.c.Normal(known.B))
		if !fact.Mentions(isForeign) {
			parts = append(parts, fact)
		}
	}
	if shape := formulae.Exists(local, formulae.Star(parts...)).Substitute(nil, nil); !slices.ContainsFunc(s.shapes, shape.Equal) {
		s.shapes = append(s.shapes, shape)
	}
	return s.finish(logic.Absorb, nil)
}

// describe returns the formula of a bunch, as seen from a place.
func (p *Prover) describe(b *bunch.Tree, from formulae.Term) *formulae.Formula {
	if b.Line != 0 {
		return p.seenFrom(b.Line, p.c.Normal(from))
	}
	parts := make([]*formulae.Formula, len(b.Parts))
	for i, part := range b.Parts {
		parts[i] = p.describe(part, from)
	}
	if b.Adjacent {
		return formulae.Adjacent(parts...)
	}
	return formulae.Star(parts...)
}

func (p *Prover) axiom(n int, l logic.Line) {
	p.do(derivation.Step{Rule: derivation.Axiom, N: n, Line: l})
}

// meet replaces a conjunction by the cells of all its sides. On a route that is
// exact, it first tries in each case to get by without merging.
func (p *Prover) meet(l logic.Line, r route, then func() bool) bool {
	f, at := p.c.Formula(l), p.c.Place(l)
	sides := make([]*formulae.Formula, len(f.Parts))
	for i, side := range f.Parts {
		sides[i] = p.shapesOf(side, at)
	}
	return p.try(func() bool {
		if shapes := formulae.With(sides...); !shapes.Equal(f) {
			l = p.cutIn(shapes, at, []logic.Line{l}, func(side int) {
				p.project(l, side)
				p.fit()
			})
		}
		if !r.exact || !slices.ContainsFunc(sides, logic.Distributes) {
			return p.overlay(l, nil, then)
		}
		return p.overlay(l, func() bool { return p.searchOn(r.pass(p.c, l)) || p.eachSide(l, then) }, then)
	})
}

// overlay merges the sides of a conjunction of shapes, case by case. Where that
// would lose something, it first tries instead, unless that is nil.
func (p *Prover) overlay(l logic.Line, instead, then func() bool) bool {
	if p.c.Closed() {
		return true
	}
	f, at := p.c.Formula(l), p.c.Place(l)
	again := func() bool { return p.overlay(l, instead, then) }
	switch {
	case f.Op != formulae.OpWith:
		p.on(derivation.Open, l)
		return then()
	case slices.ContainsFunc(f.Parts[:2], logic.Distributes):
		if p.axiom(derivation.Distribute, l); p.c.Formula(l).Op == formulae.OpChoice {
			return p.cases(l, again)
		}
		return again()
	}
	a, b := p.c.LayoutOf(f.Parts[0], at), p.c.LayoutOf(f.Parts[1], at)
	if instead != nil && (isOpaque(f.Parts[0]) || isOpaque(f.Parts[1])) && p.try(instead) {
		return true
	}
	for side, layout := range []logic.Layout{a, b} {
		other := f.Parts[1-side]
		divisible := other.Op == formulae.OpStar || other.Op == formulae.OpAdjacent
		telling := !layout.Open || len(layout.Cells) > 0 && hasOp(other, formulae.OpAdjacent)
		if telling && p.c.Dialect.Word == 1 && len(layout.Cells) <= logic.MaxCrossed && (a.Open || b.Open) && divisible && isOpaque(other) {
			p.axiom(derivation.CrossLeft+side, l)
			if len(f.Parts) > 2 { // its arms are no shapes yet
				return then()
			}
			return again()
		}
	}
	for _, x := range a.Cells {
		for _, y := range b.Cells {
			if same := (logic.Fact{A: x.Place, Op: formulae.OpEqual, B: y.Place}); p.isUndecided(same) && !p.c.Disjoint(x.Place, y.Place) {
				return p.suppose(same, again)
			}
		}
	}
	p.axiom(derivation.Overlay, l)
	return again()
}

// isOpaque reports whether a shape says more than which cells it has.
func isOpaque(f *formulae.Formula) bool {
	switch f.Op {
	case formulae.OpStar, formulae.OpIn, formulae.OpAt:
		return slices.ContainsFunc(f.Parts, isOpaque)
	}
	return f.Op != formulae.OpEmp && f.Op != formulae.OpTop && !f.IsType() && !f.IsFact()
}

// probe replaces a wand by what it shows when it is given sample cells: either
// the memory has one of their places, or it is what the result has besides them.
func (p *Prover) probe(l logic.Line, then func() bool) bool {
	wand, at := p.c.Formula(l), p.c.Place(l)
	z := formulae.NewVar("z", formulae.KindName)
	var findings []*formulae.Formula
	for _, sample := range p.samples(wand, at, z) {
		s := p.newSurvey(wand, at)
		finding := func(rest *formulae.Formula) *formulae.Formula {
			return formulae.Forall([]*formulae.Var{z}, formulae.Wand(sample, rest)).Substitute(nil, nil)
		}
		p.try(func() bool {
			p.cutIn(finding(formulae.Top), at, []logic.Line{l}, func(int) {
				p.feed(l, func(cells logic.Layout) bool {
					return p.expand(route{}, func() bool {
						return s.record(p.filter(func(l logic.Line) bool {
							return !p.c.Formula(l).IsType() || !slices.ContainsFunc(cells.Cells, func(cell logic.Statement) bool { return p.c.Same(cell.Place, p.c.Place(l)) })
						}))
					})
				})
			})
			findings = append(findings, finding(formulae.Star(sample, formulae.Choice(s.shapes...))))
			return false
		})
	}
	return findings != nil && p.try(func() bool {
		prove := func() { p.feed(l, func(logic.Layout) bool { return p.fit() }) }
		all := p.cutIn(formulae.With(findings...), at, []logic.Line{l}, func(int) {
			if len(findings) == 1 {
				prove()
			} else {
				p.finish(logic.Premises, prove)
			}
		})
		p.axiom(derivation.Cancel, all)
		return p.overlay(all, nil, then)
	})
}

// feed proves C -o H from a wand F -o G, for cells C that entail F. It leaves to
// then the proof of H from (C * top) & G.
func (p *Prover) feed(l logic.Line, then func(cells logic.Layout) bool) {
	goal, at := p.c.Goal()
	cells, result := goal.Parts[0], p.c.Formula(l).Parts[1]
	p.finish(logic.Premises, func() {
		p.openAll()
		p.try(func() bool {
			p.cutIn(formulae.With(formulae.Star(cells, formulae.Top), result), at, slices.Clone(p.c.Lines()), func(side int) {
				if side == 0 {
					p.conclude(nil)
				} else {
					p.modusPonens(l, func() bool { return p.search(nil) })
				}
			})
			return then(p.c.LayoutOf(cells, at))
		})
	})
}

// maxSamples is the most memories that a wand is probed with.
const maxSamples = 16

// samples returns memories that may satisfy a wand's premise, and as little else
// as they can. Their values are unremarkable, and where there may be more cells
// there is one under the new name z, deeper than any place of the wand.
func (p *Prover) samples(wand *formulae.Formula, at formulae.Term, z *formulae.Var) (samples []*formulae.Formula) {
	elsewhere := z.Term()
	for _, part := range partsOf(nil, wand, at) {
		for elsewhere.Depth() <= part.Place.Depth() {
			elsewhere = elsewhere.Child(z.Term())
		}
	}
	for _, shape := range logic.Operands(p.shapesOf(wand.Parts[0], at), formulae.OpChoice) {
		if shape.Op == formulae.OpFalse || shape.Op == formulae.OpExists {
			continue
		}
		layout := p.c.LayoutOf(shape, at)
		memories := [][]*formulae.Formula{nil}
		for _, cell := range layout.Cells {
			var longer [][]*formulae.Formula
			for _, value := range sampleValues(cell.Formula, z) {
				for _, memory := range memories[:min(len(memories), maxSamples)] {
					longer = append(longer, append(slices.Clip(memory), formulae.At(cell.Place, value)))
				}
			}
			memories = longer
		}
		for _, memory := range memories {
			if layout.Open {
				samples = append(samples, formulae.Star(append(slices.Clip(memory), formulae.At(elsewhere, formulae.Live))...))
			}
			if !layout.Open || hasOp(shape, formulae.OpAdjacent) {
				samples = append(samples, formulae.Star(memory...))
			}
		}
	}
	return samples[:min(len(samples), maxSamples)]
}

func sampleValues(t *formulae.Formula, z *formulae.Var) []*formulae.Formula {
	single := func(n int64) *formulae.Formula { return formulae.Single(formulae.Number(n)) }
	switch t.Op {
	case formulae.OpAny:
		return []*formulae.Formula{formulae.Single(z.Term())}
	case formulae.OpInt:
		return []*formulae.Formula{single(1_000_003)}
	case formulae.OpChar:
		return []*formulae.Formula{single(211)}
	case formulae.OpBool:
		return []*formulae.Formula{single(0), single(1)}
	case formulae.OpSingle, formulae.OpLive, formulae.OpDead:
		return []*formulae.Formula{t}
	}
	return nil
}

func hasOp(f *formulae.Formula, op formulae.Op) bool {
	return f.Op == op || slices.ContainsFunc(f.Parts, func(part *formulae.Formula) bool { return hasOp(part, op) })
}

// maxOrdered is the most lines of one sequence whose order is spelled out.
const maxOrdered = 16

// order learns how the cells of new sequences lie, and reports whether there were any.
func (p *Prover) order(r route) (next route, ok bool) {
	whole := bunch.Of(p.c, p.c.Lines())
	parts := whole.Parts
	if whole.Adjacent {
		parts = []*bunch.Tree{whole}
	}
	for _, part := range parts {
		lines := part.Lines()
		cells := slices.DeleteFunc(slices.Clone(lines), func(l logic.Line) bool { return !p.c.Formula(l).IsType() })
		if len(cells) < 2 || len(lines) > maxOrdered || slices.Max(lines) < r.ordered || p.isPlainSequence(part) || p.c.Closed() {
			continue
		}
		step := derivation.Step{Rule: derivation.Introduce, Formula: p.describe(part, formulae.Root), Term: formulae.Root}
		for i := range lines {
			step.Plan = append(step.Plan, logic.Move{Rule: logic.Hypothesis, Lines: lines[i : i+1]})
		}
		ok = p.try(func() bool {
			l := p.do(step)
			p.axiom(derivation.Order, l)
			p.on(derivation.Open, l)
			return true
		}) || ok
	}
	r.ordered = p.c.NextLine()
	return r, ok
}

// isPlainSequence reports whether the places of a sequence already say all about its order.
func (p *Prover) isPlainSequence(b *bunch.Tree) bool {
	for i, part := range b.Parts[1:] {
		if !b.Adjacent || part.Line == 0 || b.Parts[i].Line == 0 {
			return false
		}
		_, end, _ := p.c.Bounds(b.Parts[i].Line)
		if start, _, _ := p.c.Bounds(part.Line); start.Head() == nil || !start.Equal(end) {
			return false
		}
	}
	return true
}
