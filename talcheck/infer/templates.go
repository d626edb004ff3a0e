package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// This file guesses bounds that no fact suggests.

// offerTemplates compares each value that varies with whatever may bound it.
func (in *Inferrer) offerTemplates(s *sketch, scope []*formulae.Var) {
	varies := func(v *formulae.Var) bool { return in.effort.thorough || slices.Contains(s.params, v) }
	compare := func(a, b formulae.Term, floors ...int64) {
		if gap, ok := b.Distance(a); ok && gap.Base != nil && isModest(gap) {
			common := formulae.CommonFactor(gap.Sum())
			above := formulae.Term{Base: gap.Base}.DividedBy(common)
			below := above.Times(-1)
			for _, floor := range floors {
				s.offer(bound{form: above, floor: -floorDivide(gap.Offset-floor, common)})
				s.offer(bound{form: below, floor: -floorDivide(-gap.Offset-floor, common)})
			}
		}
	}
	floors := []int64{0, 1}
	if in.effort.thorough {
		floors = []int64{-1, 0, 1, 2}
	}
	limits := s.limits(in.scratch.Context, scope)
	for i, k := range s.params[:min(len(s.params), maxCompared)] {
		for _, other := range s.params[:i] {
			compare(k.Term(), other.Term(), floors...)
		}
	}
	for _, v := range scope {
		if in.effort.thorough && v.Kind == formulae.KindInteger {
			compare(v.Term(), formulae.Term{}, floors...)
		}
	}
	for _, e := range s.entries {
		if e.row < 0 || !isModest(s.rows[e.row]) || !s.rows[e.row].Mentions(varies) {
			continue
		}
		value := e.Formula.Term.Add(s.rows[e.row])
		compare(value, e.Formula.Term, floors...)
		for _, limit := range limits {
			compare(value, limit, floors...)
		}
		for _, n := range in.thresholds {
			compare(value, formulae.Number(n), 0, 1)
			for _, limit := range limits {
				if in.effort.thorough && limit.Base != nil && 0 < n && n <= maxStep {
					compare(value, limit, n)
				}
			}
		}
		if in.effort.thorough {
			for _, n := range [...]int64{1<<8 - 1, 1<<31 - 1, 1<<32 - 1} {
				compare(value, formulae.Number(n), 0)
			}
		}
	}
}

// maxStep is the most that one round of a loop is expected to take from an array.
const maxStep = 256

// limits returns the terms that may bound a value: the other values, the
// integers in scope, and the lengths and ends of runs.
func (s *sketch) limits(c *logic.Context, scope []*formulae.Var) (limits []formulae.Term) {
	add := func(t formulae.Term) {
		if isModest(t) && len(limits) < maxLimits && !slices.ContainsFunc(limits, t.Equal) {
			limits = append(limits, t)
		}
	}
	args := make([]formulae.Arg, len(s.rigid))
	for i := range args {
		args[i].Term = s.rows[i]
	}
	addRun := func(run *formulae.Formula, place formulae.Term) {
		if run.Op == formulae.OpArray || run.Op == formulae.OpJunk {
			located := formulae.At(place, run).Substitute(s.rigid, args)
			run, place = located.Body(), located.Term
			add(run.Term)
			add(c.Size(run))
			add(place)
			add(place.Add(c.Size(run)))
			add(place.Add(c.Size(run)).Plus(-c.Dialect.Width(logic.Element(run))))
		}
	}
	for _, e := range s.entries {
		if e.Formula.Op == formulae.OpArray || e.Formula.Term.Base != nil || e.Formula.Term.Offset > c.Dialect.Word {
			addRun(e.Formula, e.Place)
		}
	}
	for _, known := range s.statements {
		if f := known.Formula; f.Op == formulae.OpReadable {
			addRun(formulae.Array(f.Parts[0].Term, f.Parts[1]), f.Term)
		} else if lent := f.Parts[0]; lent.Op == formulae.OpIn || lent.Op == formulae.OpAt {
			addRun(lent.Body(), lent.Term)
		}
	}
	for _, v := range scope {
		if v.Kind == formulae.KindInteger {
			add(v.Term())
		}
	}
	for _, e := range s.entries {
		if e.row >= 0 && (s.rows[e.row].Base != nil || e.Formula.Term.Base != nil && e.Formula.Term.Head().Register == 0) {
			add(e.Formula.Term.Add(s.rows[e.row]))
		}
	}
	return limits
}

const maxLimits, maxCompared = 48, 6
