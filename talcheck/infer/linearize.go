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
	values    map[*formulae.Var]formulae.Term
	quotients []*formulae.Var // results of shifts to the right
	masked    []*formulae.Var // and of masks
}

const maxLookedThrough, maxFacts = 64, 96

func (v *view) isOwn(u *formulae.Var) bool { return !slices.Contains(v.scope, u) }

// linearize gives the typist's view its facts, and writes them and its rows in
// as few variables as it can.
func linearize(v *view) *view {
	l := linearizer{view: v, values: map[*formulae.Var]formulae.Term{}}
	for i, row := range v.rows {
		v.rows[i] = l.term(row)
	}
	for _, f := range v.Facts()[max(0, len(v.Facts())-maxFacts):] {
		f.A, f.B = l.term(v.Normal(f.A)), l.term(v.Normal(f.B))
		v.facts = append(v.facts, f)
	}
	for _, r := range l.masked {
		l.pairRemainder(r)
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
		return formulae.Arg{Term: l.values[v]}, true
	})
}

func (l *linearizer) variable(v *formulae.Var) formulae.Term {
	if r := l.Range(v.Term()); r.Bounded && r.Min == r.Max && modest(r.Min) {
		return formulae.Number(r.Min)
	}
	o, _ := l.Definition(v).(*typing.Operation)
	if content, wraps := typing.Unwrapped(l.Context, v); wraps {
		content = l.term(content)
		if l.relate && isSmall(content) && (l.thorough || l.tested(v) || content.Mentions(l.tested)) && l.Same(v.Term(), content) {
			return content
		}
		if l.relate && o.Kind == typing.Wrap && 0 < o.Bits && o.Bits <= maxMaskBits {
			l.masked, l.moduli = append(l.masked, v), append(l.moduli, 1<<o.Bits)
		}
	} else if o != nil && o.Kind == typing.Choose && l.relate {
		l.boundChoice(v, l.term(o.A), l.term(o.B))
	} else if o != nil && o.Kind == typing.Floor && o.Bits <= maxMaskBits {
		if dividend := l.term(o.A); isSmall(dividend) {
			rest := dividend.AddTimes(-1<<o.Bits, v.Term())
			l.quotients = append(l.quotients, v)
			l.facts = append(l.facts, logic.Fact{Op: formulae.OpLessEqual, B: rest}, logic.Fact{A: rest, Op: formulae.OpLess, B: formulae.Number(1 << o.Bits)})
		}
	}
	return v.Term()
}

// boundChoice notes that a minimum or a maximum is bounded by both of its arms.
func (l *linearizer) boundChoice(v *formulae.Var, arms ...formulae.Term) {
	for _, arm := range arms {
		for _, f := range [...]logic.Fact{{A: v.Term(), Op: formulae.OpLessEqual, B: arm}, {A: arm, Op: formulae.OpLessEqual, B: v.Term()}} {
			if isSmall(arm) && l.Entails(f) {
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
	is := func(u *formulae.Var) bool { return u == v }
	return slices.ContainsFunc(l.Facts()[max(0, len(l.Facts())-maxFacts):], func(f logic.Fact) bool {
		return modest(f.A.Offset) && modest(f.B.Offset) && (f.A.Mentions(is) || f.B.Mentions(is))
	})
}

// pairRemainder writes n & 7 as n - 8*q, if q is n >> 3.
func (l *linearizer) pairRemainder(r *formulae.Var) {
	mask := l.Definition(r).(*typing.Operation)
	for _, q := range l.quotients {
		shift := l.Definition(q).(*typing.Operation)
		if rest := l.term(shift.A).AddTimes(-1<<shift.Bits, q.Term()); shift.Bits == mask.Bits && l.Same(r.Term(), rest) {
			l.replace(r, rest)
			return
		}
	}
}

// solveEquation removes a variable by a fact that leaves it one value.
func (l *linearizer) solveEquation(f logic.Fact) {
	if f.Op != formulae.OpEqual && f.Op != formulae.OpLessEqual || f.A.Head() != nil || f.B.Head() != nil || !isSmall(f.A) || !isSmall(f.B) {
		return
	}
	gap := f.B.Sub(f.A)
	if gap.Base == nil || f.Op == formulae.OpLessEqual && (len(gap.Sum()) < 2 || !l.Plainly(logic.Fact{A: f.B, Op: f.Op, B: f.A})) {
		return
	}
	if b := atLeast(gap, 0); gap.Offset%(gap.Sum()[0].Factor/b.form.Sum()[0].Factor) == 0 {
		gap = b.form.Plus(-b.floors[0])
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
