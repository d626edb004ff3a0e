package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/typing"
)

// unknowns are the variables of the existentials that a match has entered.
// They never occur in the hypotheses, so matching goes one way: from a pattern,
// which may mention them, to a term or formula that does not.
type unknowns struct {
	firsts       []int32 // where the values of each binder start
	values       []unknown
	bindings     []int32 // the unknowns that are known, in the order they became so
	lower        []lowerBound
	firstOf      map[*formulae.Var][]int32 // once those are many, the only one to try for each of values[:filed]
	filed        int
	given        *formulae.Positions   // the judgment's own variables, likewise
	substitution formulae.Substitution // of the known ones
	doubts       *[]logic.Fact         // if set, gains the facts on which a failure may hang
}

type unknown struct {
	*formulae.Var
	arg    formulae.Arg
	number int32
	known  bool
	least  bool // whether lower bounds decided it
	shared bool // see markShared
}

// A lowerBound is a type that an unknown of kind T must include.
type lowerBound struct {
	unknown int32
	typ     *formulae.Formula
}

type unknownsMark struct{ binders, values, bindings, lower int }

func (u *unknowns) markUnknowns() unknownsMark {
	return unknownsMark{len(u.firsts), len(u.values), len(u.bindings), len(u.lower)}
}

func (u *unknowns) undoUnknowns(m unknownsMark) {
	for _, number := range u.bindings[m.bindings:] {
		u.values[number].known = false
	}
	u.firsts, u.values, u.bindings, u.lower = u.firsts[:m.binders], u.values[:m.values], u.bindings[:m.bindings], u.lower[:m.lower]
	u.filed = min(u.filed, m.values)
}

// declare makes unknowns of a binder's variables, and returns its body. The
// variables themselves serve, unless they already mean something here.
func (m *match) declare(f *formulae.Formula) *formulae.Formula {
	inUse := func(v *formulae.Var) bool { return int(v.Index) < len(f.Vars) && f.Vars[v.Index] == v }
	if len(f.Vars) > 0 && m.unknown(f.Vars[0]) != nil || m.bindsGiven(f, inUse) || slices.ContainsFunc(f.Vars, func(v *formulae.Var) bool { return !inUse(v) }) {
		f = m.payToCopy(f).Substitute(nil, nil)
	}
	m.firsts = append(m.firsts, int32(len(m.values)))
	for _, v := range f.Vars {
		m.values = append(logic.Roomy(m.values), unknown{Var: v, number: int32(len(m.values))})
	}
	for ; len(m.firsts) > manyBinders && m.filed < len(m.values); m.filed++ {
		if m.firstOf == nil {
			m.firstOf = map[*formulae.Var][]int32{}
		}
		u := &m.values[m.filed]
		m.firstOf[u.Var] = []int32{u.number - u.Index}
	}
	return f.Body()
}

// manyBinders is more than are quick to look through.
const manyBinders = 32

// bindsGiven reports whether a binder has a variable of the judgment's statement.
func (m *match) bindsGiven(f *formulae.Formula, binds func(*formulae.Var) bool) bool {
	if len(m.firsts) <= manyBinders {
		return slices.ContainsFunc(m.c.Given(), binds)
	}
	if m.given == nil {
		m.given = new(formulae.PositionsOf(m.c.Given()))
	}
	return slices.ContainsFunc(f.Vars, func(v *formulae.Var) bool { return m.given.Of(v) >= 0 })
}

// unknown returns what is known of v, or nil if it is no unknown.
func (u *unknowns) unknown(v *formulae.Var) *unknown {
	if v == nil || v.Constant {
		return nil
	}
	firsts := u.firsts
	if len(firsts) > manyBinders {
		firsts = u.firstOf[v]
	}
	for _, first := range firsts {
		if i := int(first + v.Index); i < len(u.values) && u.values[i].Var == v {
			return &u.values[i]
		}
	}
	return nil
}

func (u *unknowns) lookupUnknown(v *formulae.Var) (formulae.Arg, bool) {
	if value := u.unknown(v); value != nil && value.known {
		return value.arg, true
	}
	return formulae.Arg{}, false
}

func (u *unknowns) bind(number int32, arg formulae.Arg) {
	value := &u.values[number]
	value.arg, value.known, value.least = arg, true, false
	u.bindings = append(u.bindings, number)
}

func (u *unknowns) isOpenVar(v *formulae.Var) bool {
	value := u.unknown(v)
	return value != nil && !value.known
}

// isOpen reports whether a resolved term still mentions an unknown.
func (u *unknowns) isOpen(t formulae.Term) bool {
	if b := t.Base; b != nil && b.Parent == nil && b.Sum == nil {
		return u.isOpenVar(b.Head)
	}
	return t.Mentions(u.isOpenVar)
}

func (m *match) mentionsOpen(f *formulae.Formula) bool {
	seen := 0
	open := f.Mentions(func(v *formulae.Var) bool {
		seen++
		return m.isOpenVar(v)
	})
	m.c.Spend(seen / 8)
	return open
}

// resolve returns a term with all that is known of its variables.
func (m *match) resolve(t formulae.Term) formulae.Term {
	if t.Base == nil {
		return t
	}
	return m.c.Normal(t.Apply(m.substitution))
}

func (m *match) apply(f *formulae.Formula) *formulae.Formula {
	if len(m.bindings) == 0 || f.Term.Base == nil && f.Parts == nil {
		return f
	}
	return m.arena.Apply(m.payToCopy(f), m.substitution)
}

// payToCopy spends a step on each part within a formula, and returns it.
func (p *Prover) payToCopy(f *formulae.Formula) *formulae.Formula {
	for _, part := range f.Parts {
		if p.c.Spend(1); part.Parts != nil {
			p.payToCopy(part)
		}
	}
	return f
}

// unify solves pattern == term, both resolved. It waits while the pattern has
// several integer unknowns.
func (m *match) unify(pattern, term formulae.Term) outcome {
	head := m.unknown(pattern.Head())
	switch {
	case !m.isOpen(pattern):
		return verdict(m.c.Same(pattern, term))
	case pattern.Head() == nil:
		if term.Head() != nil {
			return failed
		}
		return m.unifyIntegers(pattern, term)
	case head != nil && head.Kind == formulae.KindPlace:
	case pattern.IsPlace() != term.IsPlace() || pattern.Parent().IsRoot() != term.Parent().IsRoot() || term.IsRoot():
		return failed
	case !pattern.Parent().IsRoot():
		if result := m.unify(pattern.Parent(), term.Parent()); result != done {
			return result
		}
		return m.unify(m.resolve(pattern.Last()), term.Last())
	case head == nil && pattern.Head() != term.Head():
		return failed
	case head == nil:
		return m.unifyIntegers(pattern.Displacement(), term.Displacement())
	}
	if m.isOpen(pattern.Displacement()) {
		return waiting
	}
	m.bind(head.number, formulae.Arg{Term: term.Sub(pattern.Displacement())})
	return done
}

func verdict(ok bool) outcome {
	if ok {
		return done
	}
	return failed
}

func (m *match) unifyIntegers(pattern, term formulae.Term) outcome {
	if sum := pattern.Sum(); len(sum) == 1 && sum[0].Factor == 1 && m.isOpenVar(sum[0].Var) {
		m.bind(m.unknown(sum[0].Var).number, formulae.Arg{Term: term.Sub(formulae.Number(pattern.Offset))})
		return done
	}
	var open formulae.Monomial
	for _, monomial := range pattern.Sum() {
		if m.isOpenVar(monomial.Var) {
			if open.Var != nil {
				return waiting
			}
			open = monomial
		}
	}
	rest := term.Sub(pattern.AddTimes(-open.Factor, open.Var.Term()))
	if !logic.Divides(open.Factor, rest) {
		exact := m.unwrap(rest, open.Factor)
		if !logic.Divides(open.Factor, exact) || !m.c.Same(exact, rest) {
			return waiting
		}
		rest = exact
	}
	m.bind(m.unknown(open.Var).number, formulae.Arg{Term: rest.DividedBy(open.Factor)})
	return done
}

// unwrap replaces the variables that keep an integer from being written as a
// multiple of k by what they equal if their operations do not wrap.
func (m *match) unwrap(t formulae.Term, k int64) formulae.Term {
	for {
		i := slices.IndexFunc(t.Sum(), func(n formulae.Monomial) bool { return n.Factor%k != 0 })
		if m.c.Spend(1); i < 0 {
			return t
		}
		wrapped := t.Sum()[i]
		exact, ok := typing.Unwrapped(m.c, wrapped.Var)
		if !ok || exact.Head() != nil {
			return t
		}
		t = t.AddTimes(wrapped.Factor, exact.Sub(wrapped.Var.Term()))
	}
}
