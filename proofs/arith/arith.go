// Package arith decides linear constraints over the integers. It is not trusted:
// it backs each refutation with evidence for package linear to check.
//
// It tries the cheapest method first:
//
//   - tighten.go rounds each inequality and narrows each variable's range.
//   - search.go assigns the variables one at a time, and eliminates a variable
//     from two inequalities (Fourier-Motzkin) only when they leave it no value.
//   - cases.go splits into cases when that stalls between two integers.
//   - lattice.go changes variables when the cases would be too many.
//
// Its functions are deterministic, and safe for concurrent use.
package arith

import (
	"math/big"
	"slices"
	"sync"

	"github.com/talcheck/tal/formulae/pool"
	"github.com/talcheck/tal/logic/linear"
)

// A Verdict says whether constraints have an integer solution.
type Verdict uint8

const (
	Unknown     Verdict = iota // the budget of steps ran out, or a constraint is malformed
	Refuted                    // there is no solution
	Satisfiable                // a solution was found
)

func (v Verdict) String() string {
	return [...]string{"unknown", "refuted", "satisfiable"}[v]
}

// Decide returns the verdict alone, and so allocates nothing in the common case.
func Decide(constraints []linear.Constraint) Verdict {
	s := solvers.Get().(*solver)
	defer solvers.Put(s)
	return s.decide(constraints)
}

// Refute also returns evidence for the kernel, when the verdict is Refuted.
func Refute(constraints []linear.Constraint) (*linear.Refutation, Verdict) {
	s := solvers.Get().(*solver)
	defer solvers.Put(s)
	if verdict := s.decide(constraints); verdict != Refuted {
		return nil, verdict
	}
	return s.refutation(), Refuted
}

// Solve also returns a solution, when the verdict is Satisfiable. It has a value
// for each variable up to the highest that occurs, and prefers values near zero.
func Solve(constraints []linear.Constraint) ([]*big.Int, Verdict) {
	s := solvers.Get().(*solver)
	defer solvers.Put(s)
	if verdict := s.decide(constraints); verdict != Satisfiable {
		return nil, verdict
	}
	solution := make([]*big.Int, len(s.numbers))
	for name, v := range s.numbers {
		if v == absent {
			solution[name] = new(big.Int)
		} else {
			solution[name] = s.values[v].big()
		}
	}
	return solution, Satisfiable
}

// The budget. A step is about one multiplication and one addition.
const (
	baseSteps    = 1 << 19
	stepsPerTerm = 64
)

// payFor charges for having computed a number, if it is huge.
func (s *solver) payFor(n num) {
	if n.huge != nil {
		words := n.huge.BitLen() / 64
		s.steps -= 8 + words*words/8
	}
}

// With more than manyVariables, narrowing the box pays for itself from the start.
const manyVariables = 32

// maxVariables limits the numbers of variables, which index a table.
const maxVariables = 1 << 24

// A solver holds the state of one query, in memory that the next one reuses.
type solver struct {
	steps   int   // how many are left
	names   []int // the caller's number for each variable
	numbers []int // the inverse of names, or absent
	values  []num // the solution, or the latest attempt at one

	proof
	agenda
	searcher

	terms  pool.Pool[term]
	rows   pool.Pool[row]
	ranges pool.Pool[interval]
}

const absent = -1

var solvers = sync.Pool{New: func() any { return new(solver) }}

func (s *solver) decide(constraints []linear.Constraint) Verdict {
	if p, ok := s.pose(constraints, 0); ok {
		return s.solve(p)
	}
	return Unknown
}

// pose starts a query, and reports whether its constraints are well formed.
func (s *solver) pose(constraints []linear.Constraint, first int) (p problem, ok bool) {
	if !s.number(constraints, first) {
		return p, false
	}
	s.terms.Reset()
	s.rows.Reset()
	s.ranges.Reset()
	s.proof.reset(len(constraints))
	s.values = zeroed(s.values, len(s.names))
	s.steps = baseSteps

	p = problem{rows: s.rows.Room(2 * len(constraints)), apart: s.rows.Room(len(constraints))}
	p.box = zeroed(s.ranges.Room(len(s.names)), len(s.names))
	p.narrowing = len(p.box) > manyVariables
	for i, c := range constraints {
		s.steps += stepsPerTerm * (1 + len(c.Terms))
		switch r := s.load(c, given(i)); c.Relation {
		case linear.AtLeastZero:
			p.rows = append(p.rows, r)
		case linear.Zero:
			p.rows = append(p.rows, r, row{s.negated(r.terms), r.constant.neg(), -r.why})
		case linear.NotZero:
			p.apart = append(p.apart, r)
		}
	}
	return p, true
}

// number gives consecutive numbers to so many first variables and to the others
// that occur, keeping their order. It reports whether the constraints are well formed.
func (s *solver) number(constraints []linear.Constraint, first int) bool {
	s.names, s.numbers = s.names[:0], zeroed(s.numbers, first)
	for _, c := range constraints {
		if c.Constant == nil || c.Relation > linear.NotZero {
			return false
		}
		for _, t := range c.Terms {
			if t.Factor == nil || t.Var < 0 || t.Var >= maxVariables {
				return false
			}
			for len(s.numbers) <= t.Var {
				s.numbers = append(s.numbers, absent)
			}
			s.numbers[t.Var] = 0
		}
	}
	for name, v := range s.numbers {
		if v != absent {
			s.numbers[name] = len(s.names)
			s.names = append(s.names, name)
		}
	}
	return true
}

// load puts a constraint's sum into the form of a row.
func (s *solver) load(c linear.Constraint, why fact) row {
	terms := s.terms.Room(len(c.Terms))
	for _, t := range c.Terms {
		terms = append(terms, term{s.numbers[t.Var], fromBig(t.Factor)})
	}
	slices.SortFunc(terms, func(a, b term) int { return a.v - b.v })
	merged := terms[:0]
	for i, t := range terms {
		if next := i + 1; next < len(terms) && terms[next].v == t.v {
			terms[next].factor = terms[next].factor.add(t.factor)
		} else if !t.factor.isZero() {
			merged = append(merged, t)
		}
	}
	return row{merged, fromBig(c.Constant), why}
}

// zeroed returns n zero elements, in buffer's memory if they fit.
func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
