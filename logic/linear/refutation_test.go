package linear

import (
	"math/big"
	"testing"
)

// constraint takes the constant, and then the factors of variables 0, 1 and so on.
func constraint(relation Relation, constant int64, factors ...int64) Constraint {
	c := Constraint{Constant: big.NewInt(constant), Relation: relation}
	for v, factor := range factors {
		c.Terms = append(c.Terms, Term{v, big.NewInt(factor)})
	}
	return c
}

func atLeast(constant int64, factors ...int64) Constraint {
	return constraint(AtLeastZero, constant, factors...)
}

// combine takes the divisor, and then pairs of a fact and its factor.
func combine(divisor int64, pairs ...int) Step {
	step := Step{Rule: Combine, Divisor: big.NewInt(divisor)}
	for i := 0; i < len(pairs); i += 2 {
		step.Sum = append(step.Sum, Multiple{pairs[i], big.NewInt(int64(pairs[i+1]))})
	}
	return step
}

func add(a, b int) Step       { return combine(1, a, 1, b, 1) }
func separate(fact int) Step  { return Step{Rule: Separate, Fact: fact} }
func split(f Constraint) Step { return Step{Rule: Split, Terms: f.Terms, Constant: f.Constant} }

type attempt struct {
	name        string
	constraints []Constraint
	steps       []Step
}

func (a attempt) passes() bool { return (&Refutation{a.steps}).Refutes(a.constraints) }

var (
	absurd   = atLeast(-1)
	xIsZero  = constraint(Zero, 0, 1)
	xNotZero = constraint(NotZero, 0, 1)
)

func TestRefutationsPass(t *testing.T) {
	twice := Constraint{Terms: []Term{{3, one}, {0, one}, {3, minusOne}, {0, minusOne}}, Constant: minusOne}
	for _, a := range []attempt{
		{"bounds", []Constraint{atLeast(-1, 1), atLeast(0, -1)}, []Step{add(0, 1)}},
		{"repeated variables", []Constraint{twice}, []Step{combine(1, 0, 1)}},
		{"parity", []Constraint{constraint(Zero, -1, 2, -2)}, []Step{combine(2, 0, 1), combine(2, 0, -1), add(1, 2)}},
		{"disequality", []Constraint{xNotZero, xIsZero}, []Step{separate(0), combine(1, 2, 1, 1, -1), add(2, 1)}},
		{"split", []Constraint{constraint(Zero, -1, 2)}, []Step{split(atLeast(-1, 1)), combine(1, 1, 2, 0, -1), combine(1, 1, 2, 0, 1)}},
	} {
		if !a.passes() {
			t.Errorf("%s is refused", a.name)
		}
	}
}

// Each of these has a solution, and its steps would pass but for one check.
func TestUnsoundStepsFail(t *testing.T) {
	for _, a := range []attempt{
		{"no steps", nil, nil},
		{"empty sum", nil, []Step{combine(1)}},
		{"zero is not negative", []Constraint{atLeast(0, 1), atLeast(0, -1)}, []Step{add(0, 1)}},
		{"a variable is left", []Constraint{atLeast(-1, 1)}, []Step{combine(1, 0, 1)}},
		{"negated inequality", []Constraint{atLeast(1)}, []Step{combine(1, 0, -1)}},
		{"sum of a disequality", []Constraint{constraint(NotZero, -1)}, []Step{combine(1, 0, 1)}},
		{"negative divisor", []Constraint{atLeast(1)}, []Step{combine(-1, 0, 1)}},
		{"inexact divisor", []Constraint{atLeast(-3, 3), atLeast(1, -1)}, []Step{combine(2, 0, 1), add(2, 1)}},
		{"separated inequality", []Constraint{atLeast(0)}, []Step{separate(0), combine(1, 1, 1), combine(1, 1, 1)}},
		{"separated equation", []Constraint{constraint(Zero, 0)}, []Step{separate(0), combine(1, 1, 1), combine(1, 1, 1)}},
		{"open case", nil, []Step{split(absurd), combine(1, 0, 1)}},
		{"hypothesis of a closed case", nil, []Step{split(absurd), combine(1, 0, 1), combine(1, 0, 1)}},
		{"fact of a closed case", []Constraint{xIsZero}, []Step{
			split(atLeast(-1, 1)), combine(1, 1, 1), combine(1, 2, 1, 0, -1), combine(1, 2, 1, 0, -1)}},
		{"split keeps zero", []Constraint{xIsZero}, []Step{split(atLeast(0, 1)), combine(1, 1, 1, 0, -1), add(1, 0)}},
		{"split keeps minus one", []Constraint{constraint(Zero, 1, 1)}, []Step{split(atLeast(0, 1)), combine(1, 1, 1, 0, -1), add(1, 0)}},
		{"separate keeps one", []Constraint{xNotZero, constraint(Zero, -1, 1)}, []Step{separate(0), combine(1, 2, 1, 1, -1), add(2, 1)}},
	} {
		if a.passes() {
			t.Errorf("%s passes", a.name)
		}
	}
}

func TestMalformedInputFails(t *testing.T) {
	if (*Refutation)(nil).Refutes([]Constraint{absurd}) {
		t.Error("nil passes")
	}
	finish := combine(1, 0, 1)
	for name, step := range map[string]Step{
		"zero value":        {},
		"zero divisor":      combine(0, 0, 1),
		"negative fact":     combine(1, -1, 1),
		"fact past the end": combine(1, 4, 1),
		"nil multiple":      {Sum: []Multiple{{}}, Divisor: one},
		"nil constant":      combine(1, 1, 1),
		"nil factor":        combine(1, 2, 1),
		"unknown relation":  combine(1, 3, 0),
		"unknown rule":      {Rule: Separate + 1, Constant: one},
		"empty split":       {Rule: Split},
		"nil in split":      {Rule: Split, Terms: []Term{{}}, Constant: one},
		"negative separate": separate(-1),
		"distant separate":  separate(4),
	} {
		constraints := []Constraint{absurd, {}, {Terms: []Term{{}}, Constant: one}, constraint(NotZero+1, 0)}
		for _, steps := range [][]Step{{step, finish}, {step, finish, finish}} {
			if (&Refutation{steps}).Refutes(constraints) {
				t.Errorf("%s passes", name)
			}
		}
	}
	if (&Refutation{[]Step{finish, finish}}).Refutes([]Constraint{absurd}) {
		t.Error("a step after the end passes")
	}
}
