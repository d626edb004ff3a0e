package arith

import (
	"slices"

	"github.com/talcheck/tal/formulae/pool"
	"github.com/talcheck/tal/logic/linear"
)

// A fact names a constraint or a deduction. They are numbered from 1, constraints
// first. A negative fact is an equation multiplied by -1.
type fact int

func given(constraint int) fact { return fact(constraint + 1) }

// A proof logs every deduction, whether or not it proves useful.
type proof struct {
	constraints   int
	deductions    []deduction
	contradiction fact // the latest
	premises      pool.Pool[premise]
	splits        []split
	needed        []bool // for each deduction; see mark
}

type deduction struct {
	kind     kind
	split    int32     // for opening: an index into splits
	premises []premise // for otherwise: the contradiction that closed the first case
	divisor  num       // for combination
}

type kind uint8

const (
	combination kind = iota // the premises' sum, divided and rounded
	opening                 // the hypothesis of a split's first case
	otherwise               // the hypothesis of its second
)

type premise struct {
	fact   fact
	factor num
}

// A split's first case is that a row holds, or that a sum that is not zero is positive.
type split struct {
	row    row     // its why is set only for a sum that is not zero
	shears []shear // the changes of variable that led to the row
}

func (p *proof) reset(constraints int) {
	p.constraints, p.deductions, p.splits = constraints, p.deductions[:0], p.splits[:0]
	p.premises.Reset()
}

func (p *proof) log(d deduction) fact {
	p.deductions = append(p.deductions, d)
	return fact(p.constraints + len(p.deductions))
}

// index returns a fact's place in the log, which is negative for a constraint.
func (p *proof) index(f fact) int { return int(f) - p.constraints - 1 }

func (p *proof) combine(premises []premise, divisor num) fact {
	return p.log(deduction{kind: combination, premises: premises, divisor: divisor})
}

func (p *proof) open(s split) fact {
	p.splits = append(p.splits, s)
	return p.log(deduction{kind: opening, split: int32(len(p.splits) - 1)})
}

// close ends the innermost case with the latest contradiction, and returns the
// hypothesis of the other case.
func (p *proof) close() fact {
	return p.log(deduction{kind: otherwise, premises: append(p.premises.Room(1), premise{fact: p.contradiction})})
}

// mark returns, for each deduction from start on, whether the latest
// contradiction rests on it.
func (p *proof) mark(start int) []bool {
	p.needed = zeroed(p.needed, p.index(p.contradiction)+1-start)
	p.needed[len(p.needed)-1] = true
	for i := len(p.needed) - 1; i > 0; i-- {
		if p.needed[i] {
			for _, premise := range p.deductions[start+i].premises {
				if j := p.index(premise.fact) - start; j >= 0 {
					p.needed[j] = true
				}
			}
		}
	}
	return p.needed
}

// refutation writes out the deductions that the latest contradiction rests on.
func (s *solver) refutation() *linear.Refutation {
	needed := s.mark(0)
	places := make([]int, len(needed)) // in the kernel's list of facts
	next := s.constraints
	var open []int
	var steps []linear.Step
	for i, d := range s.deductions[:len(needed)] {
		if !needed[i] {
			continue
		}
		switch d.kind {
		case combination:
			steps = append(steps, s.combineStep(d, places))
		case opening:
			steps = append(steps, s.splitStep(s.splits[d.split]))
			open = append(open, next)
		case otherwise:
			next, open = open[len(open)-1], open[:len(open)-1]
		}
		places[i] = next
		next++
	}
	return &linear.Refutation{Steps: steps}
}

func (s *solver) combineStep(d deduction, places []int) linear.Step {
	sum := make([]linear.Multiple, len(d.premises))
	for i, p := range d.premises {
		if p.fact < 0 {
			p = premise{-p.fact, p.factor.neg()}
		}
		sum[i] = linear.Multiple{Fact: int(p.fact) - 1, Factor: p.factor.big()}
		if j := s.index(p.fact); j >= 0 {
			sum[i].Fact = places[j]
		}
	}
	return linear.Step{Rule: linear.Combine, Sum: sum, Divisor: d.divisor.big()}
}

// splitStep states a split in terms of the caller's variables.
func (s *solver) splitStep(c split) linear.Step {
	if c.row.why != 0 {
		return linear.Step{Rule: linear.Separate, Fact: int(c.row.why) - 1}
	}
	factors := make([]num, len(s.names))
	for _, t := range c.row.terms {
		factors[t.v] = t.factor
	}
	for _, h := range slices.Backward(c.shears) {
		factors[h.by] = factors[h.by].add(factors[h.v].mul(h.factor))
	}
	step := linear.Step{Rule: linear.Split, Constant: c.row.constant.big()}
	for v, factor := range factors {
		if !factor.isZero() {
			step.Terms = append(step.Terms, linear.Term{Var: s.names[v], Factor: factor.big()})
		}
	}
	return step
}
