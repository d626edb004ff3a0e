package logic

import "github.com/talcheck/tal/formulae"

// This file reads the witnesses of a match off what its pattern stands against.

type witnessing struct {
	args    [maxParts]formulae.Arg // by variable
	known   uint64                 // of args
	lacking bool                   // whether witness has been asked for one that is not
	witness formulae.Substitution
}

// position returns the number of one of the pattern's variables, or -1.
func (m *match) position(v *formulae.Var) int {
	if v == nil || v.Constant {
		return -1
	}
	return formulae.IndexOf(m.vars, v)
}

func (m *match) lookup(v *formulae.Var) (arg formulae.Arg, replaced bool) {
	i := m.position(v)
	if i >= 0 && m.known>>i&1 != 0 {
		return m.args[i], true
	}
	m.lacking = m.lacking || i >= 0
	return arg, false
}

// learn gives variable i a witness, if it is of the right kind.
func (m *match) learn(i int, arg formulae.Arg) bool {
	if !arg.HasKind(m.vars[i].Kind) {
		return false
	}
	m.args[i], m.known = arg, m.known|1<<i
	return true
}

// resolve returns a term of the pattern with its witnesses, if it has them all.
func (m *match) resolve(t formulae.Term) (formulae.Term, bool) {
	m.lacking = false
	if i := m.position(t.Variable()); i >= 0 && m.known>>i&1 != 0 {
		return m.Normal(m.args[i].Term.Plus(t.Offset)), true
	} else if m.vars != nil {
		t = t.Apply(m.witness)
	}
	return m.Normal(t), !m.lacking
}

// apply is resolve for a formula, and returns nil if a witness is lacking.
func (m *match) apply(f *formulae.Formula) *formulae.Formula {
	m.lacking = false
	if f = m.weigh(m.Context.arena.Apply(f, m.witness)); m.lacking {
		return nil
	}
	return f
}

// same reports whether a formula of the pattern is another, once the variables
// that it is the first to mention have witnesses. It never looks under a binder.
func (m *match) same(want, have *formulae.Formula) bool {
	if want == have && m.vars == nil {
		return true
	}
	if m.Spend(1); want.Op == formulae.OpVariable {
		switch i := m.position(want.Term.Head()); {
		case i >= 0 && m.known>>i&1 == 0:
			return m.learn(i, formulae.Arg{Formula: have})
		case i >= 0:
			want = m.args[i].Formula
		}
		return want == have || want.Op == formulae.OpVariable && have.Op == want.Op && want.Term == have.Term
	}
	if !want.Alike(have) || want.Vars != nil || want.Term.Base == nil && want.Term != have.Term || want.Term.Base != nil && !m.sameTerm(want.Term, have.Term) {
		return false
	}
	for i, part := range want.Parts {
		if (part != have.Parts[i] || part.Parts != nil || part.Term.Base != nil) && !m.same(part, have.Parts[i]) {
			return false
		}
	}
	return true
}

func (m *match) sameTerm(want, have formulae.Term) bool {
	have = m.Normal(have)
	if want.Base.Parent != nil {
		return have.Base != nil && have.Base.Parent != nil && m.sameTerm(want.Parent(), have.Parent()) && m.sameTerm(want.Last(), have.Last())
	}
	if i := m.position(want.Variable()); i >= 0 && m.known>>i&1 == 0 {
		return m.learn(i, formulae.Arg{Term: have.Sub(formulae.Number(want.Offset))})
	} else if i >= 0 {
		return m.args[i].Term.Plus(want.Offset).Equal(have)
	}
	want, ok := m.resolve(want)
	return ok && want.Equal(have)
}
