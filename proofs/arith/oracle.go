package arith

import (
	"slices"

	"github.com/talcheck/tal/logic/linear"
)

// An Oracle answers many questions about one set of constraints, with no
// evidence. It keeps the solutions that it meets, which settle most later
// questions without a search. The zero Oracle is ready to Load.
type Oracle struct {
	// Steps counts the work done. A caller may reset it.
	Steps int

	s         solver
	base      problem
	verdict   Verdict // of the constraints alone
	solutions []num   // one after another
}

// A Sum is a constant plus multiples of distinct variables.
type Sum struct {
	Terms    []Term
	Constant int64
}

// A Term is a nonzero multiple of a variable.
type Term struct {
	Var    int
	Factor int64
}

// stepsPerQuestion is less than a proof may take, since a guess can be done without.
const stepsPerQuestion = baseSteps / 8

// Load starts afresh with some constraints. It may be asked about the variables below a number.
func (o *Oracle) Load(constraints []linear.Constraint, variables int) {
	s := &o.s
	base, ok := s.pose(constraints, variables)
	o.solutions, o.verdict = o.solutions[:0], Unknown
	if base.narrowing = true; ok && !s.tighten(&base) {
		o.verdict = Refuted
	}
	if o.base = base; ok && o.verdict != Refuted {
		o.verdict = o.ask(nil)
	}
}

// Solutions returns how many solutions have been met.
func (o *Oracle) Solutions() int { return len(o.solutions) / max(1, len(o.base.box)) }

// Value returns what a sum is in one of those, if that fits.
func (o *Oracle) Value(solution int, sum Sum) (_ int64, fits bool) {
	n := o.valueIn(o.solutions[solution*len(o.base.box):], sum)
	return int64(n.lo), n.hi == int64(n.lo)>>63 && n.huge == nil
}

func (o *Oracle) valueIn(solution []num, sum Sum) num {
	value := small(sum.Constant)
	for _, t := range sum.Terms {
		value = value.add(small(t.Factor).mul(solution[t.Var]))
	}
	return value
}

// NotNegative reports whether a sum is known to be at least zero in every solution.
func (o *Oracle) NotNegative(sum Sum) bool {
	for rest := o.solutions; len(rest) > 0; rest = rest[len(o.base.box):] {
		if o.valueIn(rest, sum).negative() {
			return false
		}
	}
	return o.verdict == Refuted || o.verdict == Satisfiable && o.ask(&sum) == Refuted
}

// ask looks for a solution in which a sum, if there is one, is negative.
func (o *Oracle) ask(sum *Sum) Verdict {
	s := &o.s
	terms, rows, ranges, premises, deductions := s.terms.Mark(), s.rows.Mark(), s.ranges.Mark(), s.premises.Mark(), len(s.deductions)
	p := o.base
	p.rows = append(s.rows.Room(len(p.rows)+1), p.rows...)
	p.box = append(s.ranges.Room(len(p.box)), p.box...)
	if sum != nil {
		r := row{s.terms.Room(len(sum.Terms)), small(-1).sub(small(sum.Constant)), s.log(deduction{})}
		for _, t := range sum.Terms {
			r.terms = append(r.terms, term{t.Var, small(t.Factor).neg()})
		}
		slices.SortFunc(r.terms, func(a, b term) int { return a.v - b.v })
		p.rows, p.settled = append(p.rows, r), len(p.rows)
	}
	s.steps = stepsPerQuestion
	verdict := s.solve(p)
	if o.Steps += stepsPerQuestion - s.steps; verdict == Satisfiable {
		o.solutions = append(o.solutions, s.values...)
	}
	s.terms.Release(terms)
	s.rows.Release(rows)
	s.ranges.Release(ranges)
	s.premises.Release(premises)
	s.deductions, s.splits = s.deductions[:deductions], s.splits[:0]
	return verdict
}
