package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// A view is one side of a join: a formula that has arrived, or a sketch. Its
// rows and facts are in its own variables and those of the scope.
type view struct {
	*logic.Context
	oracle   *oracle
	thorough bool
	relate   bool
	scope    []*formulae.Var
	rows     []formulae.Term
	facts    []logic.Fact
	bounds   []bound                         // see stated
	moduli   []int64                         // the powers of two that masks have taken remainders by
	names    map[*formulae.Var]formulae.Arg  // what the new sketch's variables are here
	inverse  map[*formulae.Var]formulae.Term // and the other way round, where that is known
}

// stateView returns the typist's side, without rows.
func (in *Inferrer) stateView(scope []*formulae.Var) *view {
	return &view{Context: in.typist.Context, oracle: &in.oracles[0], thorough: in.effort.thorough, relate: in.relate, scope: scope, names: map[*formulae.Var]formulae.Arg{}}
}

// sketchView returns a sketch's side, without rows or facts.
func (in *Inferrer) sketchView(s *sketch, scope []*formulae.Var) *view {
	v := &view{Context: in.scratch.Context, oracle: &in.oracles[1], thorough: in.effort.thorough, scope: scope, names: map[*formulae.Var]formulae.Arg{}}
	for _, name := range s.names {
		v.names[name] = name.Arg()
	}
	return v
}

// assume gives a sketch's view its facts, and readies the scratch context to answer for it.
func (in *Inferrer) assume(s *sketch, v *view) {
	v.facts, v.bounds = slices.Clone(s.facts), s.bounds
	for _, b := range s.bounds {
		v.facts = append(v.facts, b.fact())
	}
	in.scratch.Enter(formulae.Emp, slices.Concat(v.scope, s.names, s.params))
	for _, e := range s.entries {
		if e.row >= 0 && e.Formula.Term.Base == nil && s.rows[e.row].Base != nil && isModest(s.rows[e.row]) {
			values := logic.RangeOf(anyInteger(e.Formula))
			in.scratch.Assume(logic.Fact{A: formulae.Number(values.Min), Op: formulae.OpLessEqual, B: s.rows[e.row]})
			in.scratch.Assume(logic.Fact{A: s.rows[e.row], Op: formulae.OpLessEqual, B: formulae.Number(values.Max)})
		}
	}
	for _, f := range v.facts {
		in.scratch.Assume(f)
	}
	v.oracle.reset(v.Context, v.scope, v.rows)
}

// adopt says what the parameters of the new sketch are in this view.
func (v *view) adopt(l *lattice) {
	for k, value := range l.solve(v) {
		v.names[l.params[k]] = value
	}
}

// invert says what the view's variables are in the new sketch. Where two
// parameters could each stand for one, the earlier does.
func (v *view) invert(params []*formulae.Var) {
	v.inverse = map[*formulae.Var]formulae.Term{}
	for name, arg := range v.names {
		if head := arg.Term.Head(); arg.Formula == nil && head != nil && arg.Term.Equal(head.Term()) {
			if other, taken := v.inverse[head]; !taken || name.Index < other.Head().Index {
				v.inverse[head] = name.Term()
			}
		}
	}
	// Gaussian elimination, on variables of the view that have a factor of 1 or -1.
	// Placeholders keep the new parameters apart from those of an old sketch.
	placeholders, solved := make([]*formulae.Var, len(params)), map[*formulae.Var]formulae.Term{}
	for k, param := range params {
		value := v.names[param]
		placeholders[k] = formulae.NewVar("", formulae.KindInteger)
		rest := value.Term.Apply(substitution(solved))
		for _, m := range slices.Backward(rest.Sum()) {
			if m.Factor*m.Factor != 1 || slices.Contains(v.scope, m.Var) || slices.Contains(placeholders, m.Var) {
				continue
			}
			one := map[*formulae.Var]formulae.Term{m.Var: m.Var.Term().AddTimes(m.Factor, placeholders[k].Term().Sub(rest))}
			for u, t := range solved {
				solved[u] = t.Apply(substitution(one))
			}
			solved[m.Var] = one[m.Var]
			break
		}
	}
	for u, t := range solved {
		if !t.Mentions(func(w *formulae.Var) bool { return !slices.Contains(v.scope, w) && !slices.Contains(placeholders, w) }) {
			v.inverse[u] = t.Apply(func(w *formulae.Var) (formulae.Arg, bool) {
				if k := slices.Index(placeholders, w); k >= 0 {
					return params[k].Arg(), true
				}
				return formulae.Arg{}, false
			})
		}
	}
}

func substitution(terms map[*formulae.Var]formulae.Term) formulae.Substitution {
	return func(v *formulae.Var) (formulae.Arg, bool) {
		t, ok := terms[v]
		return formulae.Arg{Term: t}, ok
	}
}

// isLocal reports whether the new sketch has no way to speak of a variable of the view.
func (v *view) isLocal(u *formulae.Var) bool {
	_, known := v.inverse[u]
	return !known && !u.Constant && !slices.Contains(v.scope, u)
}

func (v *view) hasLocals() bool {
	return slices.ContainsFunc(v.stated(), func(b bound) bool { return b.form.Mentions(v.isLocal) }) ||
		slices.ContainsFunc(v.rows, func(row formulae.Term) bool { return len(row.Sum()) > 1 && row.Mentions(v.isOwn) })
}

// export returns a term of the view in the new sketch's variables, if it can.
func (v *view) export(t formulae.Term) (formulae.Term, bool) {
	if t.Mentions(v.isLocal) {
		return t, false
	}
	return t.Apply(substitution(v.inverse)), true
}

// value returns what a term of the new sketch is in the view.
func (v *view) value(t formulae.Term) formulae.Term {
	return t.Apply(func(u *formulae.Var) (formulae.Arg, bool) {
		arg, ok := v.names[u]
		return arg, ok && arg.Term != u.Term()
	})
}

// holds reports whether a fact of the new sketch is true in the view.
func (v *view) holds(f logic.Fact) bool {
	f.A, f.B = v.value(f.A), v.value(f.B)
	if v.Plainly(f) {
		return true
	}
	if f.Op == formulae.OpAligned {
		return !(v.oracle.loaded && v.oracle.takes(f.A, func(n int64) bool { return n%f.B.Offset != 0 })) && v.Entails(f)
	}
	gap, ok := f.A.Distance(f.B)
	return v.thorough && !(ok && v.oracle.takes(gap, func(n int64) bool { return n == 0 })) && v.Entails(f)
}

// reaches reports whether an integer of the view is at least floor.
func (v *view) reaches(value formulae.Term, floor int64) bool {
	f := logic.Fact{A: formulae.Number(floor), Op: formulae.OpLessEqual, B: value}
	if value.Base == nil {
		return value.Offset >= floor
	}
	if v.oracle.loaded && v.oracle.takes(value, func(n int64) bool { return n < floor }) {
		return false
	}
	if v.Plainly(f) {
		return true
	}
	if modest(value.Offset) {
		want := atLeast(value, floor)
		if slices.ContainsFunc(v.stated(), func(b bound) bool { return b.floor >= want.floor && b.form.Equal(want.form) }) {
			return true
		}
	}
	return v.thorough && v.oracle.notNegative(value.Plus(-floor))
}

// stated returns the bounds that the view's facts give.
func (v *view) stated() []bound {
	if v.bounds == nil {
		v.bounds = make([]bound, 0, len(v.facts))
		for _, f := range v.facts {
			if f.Op != formulae.OpNotEqual {
				v.bounds = inequalities(v.bounds, f)
			}
		}
	}
	return v.bounds
}
