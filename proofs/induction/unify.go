package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// unknowns are the variables whose values a match has yet to choose. A value
// may mention other unknowns.
type unknowns struct {
	theta *logic.Context
	vars  []*formulae.Var
	args  []*formulae.Arg // by the variable's Index; nil while it is open
	bound []int32
}

type unknownsMark struct{ vars, bound int }

func (u *unknowns) mark() unknownsMark { return unknownsMark{len(u.vars), len(u.bound)} }

func (u *unknowns) undo(m unknownsMark) {
	for _, i := range u.bound[m.bound:] {
		u.args[i] = nil
	}
	u.vars, u.args, u.bound = u.vars[:m.vars], u.args[:m.vars], u.bound[:m.bound]
}

// declare returns a new unknown for each variable.
func (u *unknowns) declare(vars []*formulae.Var) []formulae.Arg {
	args := make([]formulae.Arg, len(vars))
	for i, v := range vars {
		v = formulae.NewVar(v.Name, v.Kind)
		v.Index, args[i] = int32(len(u.vars)), v.Arg()
		u.vars, u.args = append(u.vars, v), append(u.args, nil)
	}
	return args
}

func (u *unknowns) isUnknown(v *formulae.Var) bool {
	return v != nil && int(v.Index) < len(u.vars) && u.vars[v.Index] == v
}

func (u *unknowns) bind(v *formulae.Var, arg formulae.Arg) {
	u.args[v.Index], u.bound = &arg, append(u.bound, v.Index)
}

func (u *unknowns) lookup(v *formulae.Var) (formulae.Arg, bool) {
	if !u.isUnknown(v) || u.args[v.Index] == nil {
		return formulae.Arg{}, false
	}
	return u.resolveArg(*u.args[v.Index]), true
}

// resolve returns a term with all that is known of its variables.
func (u *unknowns) resolve(t formulae.Term) formulae.Term {
	if t.Mentions(u.isUnknown) {
		t = t.Apply(u.lookup)
	}
	return u.theta.Normal(t)
}

func (u *unknowns) resolveArg(arg formulae.Arg) formulae.Arg {
	if arg.Formula != nil {
		return formulae.Arg{Formula: arg.Formula.Apply(u.lookup)}
	}
	return formulae.Arg{Term: u.resolve(arg.Term)}
}

// isOpen reports whether a term depends on an unknown that has no value.
func (u *unknowns) isOpen(t formulae.Term) bool { return t.Mentions(u.isOpenVar) }

func (u *unknowns) isOpenVar(v *formulae.Var) bool {
	if !u.isUnknown(v) {
		return false
	}
	arg := u.args[v.Index]
	return arg == nil || u.isOpen(arg.Term) || arg.Formula != nil && arg.Formula.Mentions(u.isOpenVar)
}

// unify makes two terms equal, if values for the unknowns can.
func (u *unknowns) unify(a, b formulae.Term) bool {
	u.theta.Spend(1)
	a, b = u.resolve(a), u.resolve(b)
	switch {
	case a.Equal(b):
		return true
	case !u.isOpen(a) && !u.isOpen(b):
		return (a.Head() == b.Head()) && u.theta.Same(a, b)
	case u.solveHead(a, b, formulae.KindPlace) || u.solveHead(b, a, formulae.KindPlace):
		return true
	case a.IsRoot() || b.IsRoot() || a.Parent().IsRoot() != b.Parent().IsRoot():
		return false
	case !a.Parent().IsRoot():
		return u.unify(a.Parent(), b.Parent()) && u.unify(a.Last(), b.Last())
	case a.Head() == b.Head():
		return u.solveZero(a.Displacement().Sub(b.Displacement()))
	}
	return u.solveHead(a, b, formulae.KindName) || u.solveHead(b, a, formulae.KindName)
}

// solveHead solves a == b for a's head, if that is an unknown of a kind.
func (u *unknowns) solveHead(a, b formulae.Term, kind formulae.Kind) bool {
	v := a.Head()
	if !u.isUnknown(v) || v.Kind != kind || !(formulae.Arg{Term: b}).HasKind(kind) || b.Mentions(func(w *formulae.Var) bool { return w == v }) {
		return false
	}
	u.bind(v, formulae.Arg{Term: b.Sub(a.Displacement())})
	return true
}

// solveZero solves t == 0 for the newest unknown that it can.
func (u *unknowns) solveZero(t formulae.Term) bool {
	var best formulae.Monomial
	for _, m := range t.Sum() {
		if u.isUnknown(m.Var) && logic.Divides(m.Factor, t) && (best.Var == nil || m.Var.Index > best.Var.Index) {
			best = m
		}
	}
	if best.Var == nil {
		return !u.isOpen(t) && u.theta.Same(t, formulae.Term{})
	}
	value := best.Var.Term().Plus(-t.Offset / best.Factor)
	for _, m := range t.Sum() {
		value = value.AddTimes(-m.Factor/best.Factor, m.Var.Term())
	}
	u.bind(best.Var, formulae.Arg{Term: value})
	return true
}

// align makes two formulae equal, if values for the unknowns can. A stage of a
// definition in g may stand for the whole in f.
func (u *unknowns) align(f, g *formulae.Formula, staged bool) bool {
	for _, pair := range [...][2]*formulae.Formula{{f, g}, {g, f}} {
		if v := pair[0].Term.Head(); pair[0].Op == formulae.OpVariable && u.isUnknown(v) {
			if arg, known := u.lookup(v); known {
				return u.align(arg.Formula, pair[1], false)
			}
			other := u.resolveArg(formulae.Arg{Formula: pair[1]})
			if !other.HasKind(v.Kind) || slices.Contains(variables(other.Formula), v) {
				return other.Formula.Equal(pair[0])
			}
			u.bind(v, other)
			return true
		}
	}
	if f.Vars != nil || f.Op == formulae.OpVariable {
		return f.Apply(u.lookup).EqualBy(g.Apply(u.lookup), u.theta.Same)
	}
	if f.Op != g.Op || f.Width != g.Width || f.Signed != g.Signed || len(f.Parts) != len(g.Parts) || f.Def != g.Def && !(staged && f.Def == whole(g.Def)) {
		return false
	}
	for _, integers := range [...]bool{false, true} { // places are quicker to tell apart
		for i, part := range f.Parts {
			if (part.Term.Head() == nil) == integers && !u.align(part, g.Parts[i], false) {
				return false
			}
		}
	}
	return f.Term == g.Term || u.unify(f.Term, g.Term)
}

// settle gives a value to every unknown that nothing has asked about.
func (u *unknowns) settle() {
	for i, v := range u.vars {
		switch {
		case u.args[i] != nil:
		case v.Kind == formulae.KindType:
			u.bind(v, formulae.Arg{Formula: formulae.Any})
		case v.Kind == formulae.KindFormula:
			u.bind(v, formulae.Arg{Formula: formulae.Emp})
		case v.Kind == formulae.KindName:
			u.bind(v, formulae.NewVar(v.Name, v.Kind).Arg())
		default:
			u.bind(v, formulae.Arg{})
		}
	}
}
