package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/typing"
)

// A linearizer looks through the variables that stand for results of machine
// arithmetic, where it can prove what they equal.
type linearizer struct {
	*view
	values     map[*formulae.Var]formulae.Term
	remainders []remainder
}

// A remainder is what a mask leaves of a dividend.
type remainder struct {
	*formulae.Var
	dividend formulae.Term
}

const maxLookedThrough, maxFacts = 64, 96

func (v *view) isOwn(u *formulae.Var) bool { return !slices.Contains(v.scope, u) }

// linearize gives the typist's view its facts, and writes them and its rows in
// as few variables as it can.
func linearize(v *view) *view {
	l := linearizer{view: v, values: map[*formulae.Var]formulae.Term{}}
	v.oracle.reset(v.Context, v.scope, v.rows)
	for i, row := range v.rows {
		v.rows[i] = l.term(row)
	}
	facts := v.Facts()[max(0, len(v.Facts())-maxFacts):]
	v.facts = slices.Grow(v.facts, len(facts))
	for _, f := range facts {
		f.A, f.B = l.term(v.Normal(f.A)), l.term(v.Normal(f.B))
		v.facts = append(v.facts, f)
	}
	for _, r := range l.remainders {
		unlessHuge(func() { l.roundDown(r) })
	}
	if l.remainders != nil || l.thorough {
		unlessHuge(l.findEquations)
	}
	for i := range v.facts {
		if slices.ContainsFunc(v.rows, func(row formulae.Term) bool { return row.Mentions(v.isOwn) }) {
			l.solveEquation(v.facts[i])
		}
	}
	return v
}

func (l *linearizer) term(t formulae.Term) formulae.Term {
	if !isModest(t) {
		return t
	}
	return t.Apply(func(v *formulae.Var) (formulae.Arg, bool) {
		if v.Kind != formulae.KindInteger || slices.Contains(l.scope, v) {
			return formulae.Arg{}, false
		}
		if _, known := l.values[v]; !known {
			if l.values[v] = v.Term(); len(l.values) <= maxLookedThrough {
				l.values[v] = l.variable(v)
			}
		}
		return formulae.Arg{Term: l.values[v]}, l.values[v] != v.Term()
	})
}

func (l *linearizer) variable(v *formulae.Var) formulae.Term {
	o, _ := l.Definition(v).(*typing.Operation)
	masks := l.relate && o != nil && o.Kind == typing.Wrap && 0 < o.Bits && o.Bits <= maxMaskBits
	if masks && !slices.Contains(l.moduli, 1<<o.Bits) {
		l.moduli = append(l.moduli, 1<<o.Bits)
	}
	if r := l.Range(v.Term()); r.Bounded && r.Min == r.Max && modest(r.Min) {
		return formulae.Number(r.Min)
	}
	switch content, wraps := typing.Unwrapped(l.Context, v); {
	case o == nil:
	case o.Kind == typing.Floor && o.Bits <= maxMaskBits:
		l.boundQuotient(v, l.term(o.A), 1<<o.Bits)
	case !l.relate:
	case wraps:
		content = l.term(content)
		if isSmall(content) && (l.thorough || l.tested(v) || content.Mentions(l.tested)) && l.same(v.Term(), content) {
			return content
		}
		if masks && isSmall(content) {
			l.remainders = append(l.remainders, remainder{v, content})
		}
		if l.thorough {
			l.boundByOperands(v, content)
		}
	case o.Kind == typing.Quotient && o.B.Base == nil && o.B.Offset > 0 && brief(o.B.Offset):
		l.boundQuotient(v, l.term(o.A), o.B.Offset)
	case o.Kind == typing.Choose || l.thorough && o.Kind != typing.Truth:
		l.boundByOperands(v, l.term(o.A), l.term(o.B))
	}
	return v.Term()
}

func (l *linearizer) same(a, b formulae.Term) bool {
	return l.Plainly(logic.Fact{A: a, Op: formulae.OpEqual, B: b}) || l.oracle.isZero(a.Sub(b))
}

// boundQuotient offers what holds of a quotient that is rounded down.
func (l *linearizer) boundQuotient(v *formulae.Var, dividend formulae.Term, divisor int64) {
	if isSmall(dividend) {
		rest := dividend.AddTimes(-divisor, v.Term())
		l.facts = append(l.facts, logic.Fact{Op: formulae.OpLessEqual, B: rest}, logic.Fact{A: rest, Op: formulae.OpLess, B: formulae.Number(divisor)})
	}
}

// boundByOperands notes on which side of each operand a result lies, as a minimum or a mask does.
func (l *linearizer) boundByOperands(v *formulae.Var, operands ...formulae.Term) {
	for _, operand := range operands {
		for _, f := range [...]logic.Fact{{A: v.Term(), Op: formulae.OpLessEqual, B: operand}, {A: operand, Op: formulae.OpLessEqual, B: v.Term()}} {
			if operand.Head() == nil && isSmall(operand) && l.oracle.notNegative(f.B.Sub(f.A)) {
				l.facts = append(l.facts, f)
			}
		}
	}
}

// maxMaskBits is that of the largest alignment.
const maxMaskBits = 12

// isSmall reports whether a term may stand in a modest one, and leave it in 64 bits.
func isSmall(t formulae.Term) bool {
	return modest(t.Offset) && !slices.ContainsFunc(t.Sum(), func(m formulae.Monomial) bool { return !brief(m.Factor) })
}

// tested reports whether a fact says more of v than that it is a word.
func (l *linearizer) tested(v *formulae.Var) bool {
	return slices.ContainsFunc(l.Facts()[max(0, len(l.Facts())-maxFacts):], func(f logic.Fact) bool {
		return modest(f.A.Offset) && modest(f.B.Offset) && (mentions(v)(f.A) || mentions(v)(f.B))
	})
}

// roundDown strengthens the bounds below a dividend, as 8*q <= n gives 8*q <= n - n&7.
func (l *linearizer) roundDown(r remainder) {
	for _, f := range l.facts {
		for _, b := range inequalities(make([]bound, 0, 2), f) {
			for _, m := range r.dividend.Sum() {
				k := factorOf(b.form, m.Var) / m.Factor
				if k <= 0 || len(b.form.Sum()) == 1 || factorOf(b.form, r.Var) != 0 {
					continue
				}
				if rounded := b.form.Plus(-b.floor).AddTimes(-k, r.Term()); l.oracle.notNegative(rounded) {
					l.facts = append(l.facts, logic.Fact{Op: formulae.OpLessEqual, B: rounded})
				}
			}
		}
	}
}

// findEquations adds the equations between the variables of the rows that no fact
// need state, such as n&7 = n - 8*(n>>3).
func (l *linearizer) findEquations() {
	var vars []*formulae.Var
	terms := slices.Clone(l.rows)
	for _, r := range l.remainders {
		terms = append(terms, r.dividend)
	}
	for _, t := range terms {
		for _, m := range t.Sum() {
			if !slices.Contains(vars, m.Var) && len(vars) < maxRelated && l.isOwn(m.Var) {
				vars = append(vars, m.Var)
			}
		}
	}
	if vars == nil {
		return
	}
	mentioned := func(v *formulae.Var) bool {
		return v.Kind == formulae.KindInteger && !l.isOwn(v) && (l.tested(v) || slices.ContainsFunc(l.rows, mentions(v)))
	}
	vars = append(slices.DeleteFunc(slices.Clone(l.scope), func(v *formulae.Var) bool { return !mentioned(v) }), vars...)
	for _, zero := range l.oracle.equations(vars) {
		l.facts = append(l.facts, logic.Fact{Op: formulae.OpEqual, B: zero})
	}
}

const maxRelated = 16

func mentions(v *formulae.Var) func(formulae.Term) bool {
	return func(t formulae.Term) bool { return t.Mentions(func(u *formulae.Var) bool { return u == v }) }
}

// solveEquation removes a variable by a fact that leaves it one value.
func (l *linearizer) solveEquation(f logic.Fact) {
	if f.Op != formulae.OpEqual && f.Op != formulae.OpLessEqual || f.A.Head() != nil || f.B.Head() != nil || !isSmall(f.A) || !isSmall(f.B) {
		return
	}
	if !f.A.Mentions(l.isOwn) && !f.B.Mentions(l.isOwn) || f.Op == formulae.OpLessEqual && len(f.A.Sum())+len(f.B.Sum()) < 2 {
		return
	}
	gap := f.B.Sub(f.A)
	if gap.Base == nil || f.Op == formulae.OpLessEqual && (len(gap.Sum()) < 2 || !l.Plainly(logic.Fact{A: f.B, Op: f.Op, B: f.A})) {
		return
	}
	if b := atLeast(gap, 0); gap.Offset%(gap.Sum()[0].Factor/b.form.Sum()[0].Factor) == 0 {
		gap = b.form.Plus(-b.floor)
	}
	for _, m := range gap.Sum() {
		if m.Factor*m.Factor == 1 && !slices.Contains(l.scope, m.Var) {
			l.replace(m.Var, m.Var.Term().AddTimes(-m.Factor, gap))
			return
		}
	}
}

func (l *linearizer) replace(v *formulae.Var, by formulae.Term) {
	one := substitution(map[*formulae.Var]formulae.Term{v: by})
	apply := func(t *formulae.Term) {
		if isSmall(*t) && isSmall(by) && brief(by.Offset) {
			*t = t.Apply(one)
		}
	}
	for i := range l.rows {
		apply(&l.rows[i])
	}
	for i := range l.facts {
		apply(&l.facts[i].A)
		apply(&l.facts[i].B)
	}
}
