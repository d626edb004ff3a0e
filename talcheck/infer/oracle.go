package infer

import (
	"maps"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/arith"
)

// An oracle answers questions about the integers of a context faster than its
// solver does, and with no evidence. It reads the context when first asked.
type oracle struct {
	arith.Oracle
	context *logic.Context
	vars    []*formulae.Var // that it may be asked about
	numbers map[*formulae.Var]int
	loaded  bool
	terms   []arith.Term
}

// reset turns the oracle to a context, in which it will be asked about the
// variables of some terms and of the facts.
func (o *oracle) reset(c *logic.Context, scope []*formulae.Var, terms []formulae.Term) {
	o.context, o.loaded, o.vars = c, false, o.vars[:0]
	for _, v := range scope {
		o.note(v)
	}
	for _, t := range terms {
		t.Mentions(o.note)
	}
}

func (o *oracle) note(v *formulae.Var) bool {
	if v.Kind == formulae.KindInteger && !slices.Contains(o.vars, v) {
		o.vars = append(o.vars, v)
	}
	return false
}

func (o *oracle) load() {
	for _, f := range o.context.Facts()[max(0, len(o.context.Facts())-maxFacts):] {
		f.A.Mentions(o.note)
		f.B.Mentions(o.note)
	}
	constraints, numbers := o.context.Constraints(o.vars)
	count := 0
	for _, number := range numbers {
		count = max(count, number+1)
	}
	o.Load(constraints, count)
	o.numbers, o.loaded = maps.Clone(numbers), true
}

// sum returns an integer term in the oracle's numbering. It lasts until the next call.
func (o *oracle) sum(t formulae.Term) (_ arith.Sum, ok bool) {
	if !o.loaded {
		o.load()
	}
	o.terms = o.terms[:0]
	for _, m := range t.Sum() {
		i, known := o.numbers[m.Var]
		if !known {
			return arith.Sum{}, false
		}
		o.terms = append(o.terms, arith.Term{Var: i, Factor: m.Factor})
	}
	return arith.Sum{Terms: o.terms, Constant: t.Offset}, t.Head() == nil
}

// stepsPerFuel converts the oracle's steps to the context's.
const stepsPerFuel = 4

// notNegative reports whether an integer is known to be at least zero.
func (o *oracle) notNegative(t formulae.Term) bool {
	sum, ok := o.sum(t)
	ok = ok && o.NotNegative(sum)
	o.context.Spend(1 + o.Steps/stepsPerFuel)
	o.Steps = 0
	return ok
}

func (o *oracle) isZero(t formulae.Term) bool {
	return !o.takes(t, nonzero) && o.notNegative(t) && o.notNegative(t.Times(-1))
}

func nonzero(n int64) bool { return n != 0 }

// takes reports whether an integer has a value that is wanted in a solution met so far.
func (o *oracle) takes(t formulae.Term, wanted func(int64) bool) bool { return o.where(t, wanted) >= 0 }

// where returns such a solution, or -1.
func (o *oracle) where(t formulae.Term, wanted func(int64) bool) int {
	if sum, ok := o.sum(t); ok {
		for i := range o.Solutions() {
			if n, fits := o.Value(i, sum); fits && wanted(n) {
				return i
			}
		}
	}
	return -1
}

// valueIn returns what an integer is in a solution, if that is brief.
func (o *oracle) valueIn(solution int, t formulae.Term) (n int64, ok bool) {
	sum, ok := o.sum(t)
	if ok = ok && 0 <= solution && solution < o.Solutions(); ok {
		n, ok = o.Value(solution, sum)
	}
	return n, ok && brief(n)
}

// equations returns terms over some variables that are always zero. It guesses that each
// has its value in one solution, and mends the other guesses by each that is refuted.
func (o *oracle) equations(vars []*formulae.Var) (zeros []formulae.Term) {
	var guesses []formulae.Term
	for _, v := range vars {
		if n, ok := o.valueIn(0, v.Term()); ok {
			guesses = append(guesses, v.Term().Plus(-n))
		}
	}
	for ; len(guesses) > 0; guesses = guesses[1:] {
		first := guesses[0]
		if o.isZero(first) {
			zeros = append(zeros, first)
			continue
		}
		solution := o.where(first, func(n int64) bool { return n != 0 && brief(n) })
		a, ok := o.valueIn(solution, first)
		for i, g := range guesses {
			if b, also := o.valueIn(solution, g); i > 0 && ok && also && b != 0 && isSmall(g) && isSmall(first) {
				g = g.Times(a).AddTimes(-b, first)
				guesses[i] = g.DividedBy(formulae.CommonFactor(g.Sum()))
			}
		}
	}
	return zeros
}
