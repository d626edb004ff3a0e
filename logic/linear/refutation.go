package linear

import (
	"cmp"
	"math/big"
	"slices"
)

// A Refutation derives a contradiction from a list of facts. The list starts as
// the constraints, and each step appends one fact of the form f ≥ 0.
//
// Split and Separate open a case. Combine closes the innermost open case when
// it derives c ≥ 0 for a negative constant c: the facts of that case are then
// dropped, and the other case's hypothesis is appended in their place. The last
// step must derive such a contradiction with no case open.
type Refutation struct {
	Steps []Step
}

// A Step applies a rule. It reads only the fields that name its rule.
type Step struct {
	Rule     Rule
	Sum      []Multiple // Combine
	Divisor  *big.Int   // Combine
	Terms    []Term     // Split
	Constant *big.Int   // Split
	Fact     int        // Separate
}

// A Multiple is a fact, given by its place in the list, times a factor.
type Multiple struct {
	Fact   int
	Factor *big.Int
}

// A Rule is a way to derive a fact.
type Rule uint8

const (
	// Combine adds up Sum, divides by Divisor, and rounds the constant down.
	// Divisor is positive and divides the factor of every variable. Only an
	// equation may be multiplied by a negative number.
	Combine Rule = iota
	// Split takes any f, as Terms plus Constant: either f ≥ 0, or else f < 0.
	Split
	// Separate takes a Fact f ≠ 0: either f > 0, or else f < 0.
	Separate
)

var one, minusOne = big.NewInt(1), big.NewInt(-1)

// Refutes reports whether r shows that the constraints have no integer
// solution. It accepts any r, however malformed, and changes neither argument.
func (r *Refutation) Refutes(constraints []Constraint) bool {
	if r == nil {
		return false
	}
	type openCase struct {
		start     int // how many facts there were before it
		otherwise Constraint
	}
	var open []openCase
	facts := append(make([]Constraint, 0, len(constraints)+len(r.Steps)), constraints...)
	for i, step := range r.Steps {
		if step.Rule != Combine {
			first, otherwise, ok := step.cases(facts)
			if !ok {
				return false
			}
			open = append(open, openCase{len(facts), otherwise})
			facts = append(facts, first)
			continue
		}
		fact, ok := step.combine(facts)
		switch {
		case !ok:
			return false
		case len(fact.Terms) > 0 || fact.Constant.Sign() >= 0:
			facts = append(facts, fact)
		case len(open) > 0:
			closed := open[len(open)-1]
			open = open[:len(open)-1]
			facts = append(facts[:closed.start], closed.otherwise)
		default:
			return i == len(r.Steps)-1
		}
	}
	return false
}

// cases returns two facts, of which one holds wherever the given facts do.
func (s Step) cases(facts []Constraint) (first, otherwise Constraint, ok bool) {
	var f Constraint
	switch {
	case s.Rule == Split:
		f = Constraint{Terms: s.Terms, Constant: s.Constant}
	case s.Rule == Separate && 0 <= s.Fact && s.Fact < len(facts) && facts[s.Fact].Relation == NotZero:
		f = facts[s.Fact]
	}
	if !f.wellFormed() {
		return first, otherwise, false
	}
	first = Constraint{Terms: f.Terms, Constant: f.Constant}
	if s.Rule == Separate {
		first.Constant = new(big.Int).Sub(f.Constant, one)
	}
	otherwise.Constant = new(big.Int).Sub(minusOne, f.Constant)
	for _, t := range f.Terms {
		otherwise.Terms = append(otherwise.Terms, Term{t.Var, new(big.Int).Neg(t.Factor)})
	}
	return first, otherwise, true
}

// combine returns a fact that holds wherever the given facts do.
func (s Step) combine(facts []Constraint) (sum Constraint, ok bool) {
	if s.Divisor == nil || s.Divisor.Sign() <= 0 {
		return sum, false
	}
	terms := make([]Term, 0, 16)
	constant, product := new(big.Int), new(big.Int)
	for _, m := range s.Sum {
		if m.Fact < 0 || m.Fact >= len(facts) || m.Factor == nil {
			return sum, false
		}
		f := facts[m.Fact]
		keepsSign := f.Relation == Zero || f.Relation == AtLeastZero && m.Factor.Sign() >= 0
		if !keepsSign || !f.wellFormed() {
			return sum, false
		}
		constant.Add(constant, product.Mul(m.Factor, f.Constant))
		for _, t := range f.Terms {
			terms = append(terms, Term{t.Var, new(big.Int).Mul(m.Factor, t.Factor)})
		}
	}
	slices.SortFunc(terms, func(a, b Term) int { return cmp.Compare(a.Var, b.Var) })
	remainder := new(big.Int)
	for i, t := range terms {
		if next := i + 1; next < len(terms) && terms[next].Var == t.Var {
			terms[next].Factor.Add(terms[next].Factor, t.Factor)
		} else if t.Factor.Sign() != 0 {
			if t.Factor.QuoRem(t.Factor, s.Divisor, remainder); remainder.Sign() != 0 {
				return sum, false
			}
			sum.Terms = append(sum.Terms, t)
		}
	}
	sum.Constant = constant.Div(constant, s.Divisor) // rounds down
	return sum, true
}

// wellFormed reports whether c has all its numbers.
func (c Constraint) wellFormed() bool {
	return c.Constant != nil && !slices.ContainsFunc(c.Terms, func(t Term) bool { return t.Factor == nil })
}
