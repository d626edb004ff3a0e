package formulae

import "slices"

// An Arg is what a variable stands for: a formula if Formula is set, else a term.
type Arg struct {
	Term    Term
	Formula *Formula
}

// Arg returns the argument that is just v.
func (v *Var) Arg() Arg {
	if v.Kind.IsTerm() {
		return Arg{Term: v.Term()}
	}
	return Arg{Formula: Variable(v)}
}

// Arg returns a part of a call as an argument.
func (f *Formula) Arg() Arg {
	if f.Op == OpTerm {
		return Arg{Term: f.Term}
	}
	return Arg{Formula: f}
}

// HasKind reports whether a may stand for a variable of kind k.
func (a Arg) HasKind(k Kind) bool {
	if a.Formula != nil {
		return k == KindFormula && a.Formula.Op != OpTerm || k == KindType && a.Formula.IsType()
	}
	has := a.Term.Kind()
	return has.IsTerm() && !a.Term.IsRoot() && (has == k || k == KindPlace)
}

// IndexOf returns the position of v in vars, or -1.
func IndexOf(vars []*Var, v *Var) int {
	if i := int(v.Index); i < len(vars) && vars[i] == v {
		return i
	}
	return slices.Index(vars, v)
}

// A Substitution says what the variables that it replaces stand for.
type Substitution func(*Var) (arg Arg, replaced bool)

// Substitute returns f with args for vars, all at once.
func (f *Formula) Substitute(vars []*Var, args []Arg) *Formula {
	return f.Apply(func(v *Var) (Arg, bool) {
		if i := IndexOf(vars, v); i >= 0 {
			return args[i], true
		}
		return Arg{}, false
	})
}

// Apply returns f under s. Every binder gets new variables, so that none can
// capture; parts that do not change are shared.
func (f *Formula) Apply(s Substitution) *Formula { return (&renaming{s: s}).formula(f) }

// Apply returns t under s.
func (t Term) Apply(s Substitution) Term { return (&renaming{s: s}).term(t) }

// A renaming is a substitution, extended to the binders that it has passed.
type renaming struct {
	s       Substitution
	binders []renamed
}

type renamed struct{ from, to []*Var }

func (r *renaming) lookup(v *Var) (Arg, bool) {
	if v.Constant {
		return Arg{}, false
	}
	for _, binder := range slices.Backward(r.binders) {
		if i := IndexOf(binder.from, v); i >= 0 {
			return binder.to[i].Arg(), true
		}
	}
	return r.s(v)
}

func (r *renaming) formula(f *Formula) *Formula {
	switch {
	case f.Term.Base == nil && f.Parts == nil:
		return f
	case f.Op == OpVariable:
		if arg, ok := r.lookup(f.Term.Base.Head); ok {
			return arg.Formula
		}
		return f
	case f.Vars != nil:
		vars := make([]*Var, len(f.Vars))
		for i, v := range f.Vars {
			vars[i] = NewVar(v.Name, v.Kind)
			vars[i].Index = int32(i)
		}
		r.binders = append(r.binders, renamed{f.Vars, vars})
		body := r.formula(f.Body())
		r.binders = r.binders[:len(r.binders)-1]
		return bind(f.Op, vars, body)
	}
	g := f // until something changes
	if term := r.term(f.Term); term != f.Term {
		g = f.clone()
		g.Term = term
	}
	for i, part := range f.Parts {
		if changed := r.formula(part); changed != part {
			if g == f {
				g = f.clone()
			}
			g.Parts[i] = changed
		}
	}
	return g
}

func (f *Formula) clone() *Formula {
	if len(f.Parts) == 1 && f.Def == nil {
		return wrap(f.Op, f.Term, f.Body())
	}
	g := *f
	g.Parts = slices.Clone(f.Parts)
	return &g
}

func (r *renaming) term(t Term) Term {
	b := t.Base
	if b == nil || t.IsAtom() {
		return t
	}
	result := t
	var sum *Base
	for _, m := range b.Sum {
		arg, ok := r.lookup(m.Var)
		if !ok {
			continue
		}
		if b == &m.Var.base {
			return arg.Term.Plus(t.Offset)
		}
		if sum == nil {
			sum = b.copy()
		}
		sum.addTimes(m.Factor, arg.Term).addTimes(m.Factor, Term{Base: &Base{Sum: []Monomial{{m.Var, -1}}}})
		result.Offset = add(result.Offset, multiply(m.Factor, arg.Term.Offset))
	}
	if sum != nil {
		result = sum.term(result.Offset)
	}
	if b.Head == nil {
		return result
	}
	head, replaced := r.lookup(b.Head)
	parent := t.Parent()
	if b.Parent != nil {
		parent = r.term(parent)
	}
	switch {
	case replaced:
		return parent.Child(head.Term.Add(result.Displacement()))
	case parent != t.Parent():
		return parent.Child(result.Last())
	}
	return result
}

// Mentions reports whether a variable or atom that wanted accepts occurs free in f.
func (f *Formula) Mentions(wanted func(*Var) bool) bool {
	if f.Vars != nil {
		return f.Body().Mentions(func(v *Var) bool { return IndexOf(f.Vars, v) < 0 && wanted(v) })
	}
	for _, part := range f.Parts {
		if part.Mentions(wanted) {
			return true
		}
	}
	return f.Term.Mentions(wanted)
}

// Mentions reports whether a variable or atom that wanted accepts occurs in t.
func (t Term) Mentions(wanted func(*Var) bool) bool {
	b := t.Base
	if b == nil {
		return false
	}
	for _, m := range b.Sum {
		if wanted(m.Var) {
			return true
		}
	}
	return b.Head != nil && wanted(b.Head) || b.Parent != nil && b.Parent.Mentions(wanted)
}

// Equal reports whether f and g are the same up to the names of bound variables.
func (f *Formula) Equal(g *Formula) bool { return f.EqualBy(g, Term.Equal) }

// EqualBy is like Equal, with the caller's notion of equal terms.
func (f *Formula) EqualBy(g *Formula, equal func(t, u Term) bool) bool {
	if f == g {
		return true
	}
	if f.Op != g.Op || f.Width != g.Width || f.Signed != g.Signed || f.Def != g.Def ||
		len(f.Parts) != len(g.Parts) || len(f.Vars) != len(g.Vars) {
		return false
	}
	if f.Vars != nil {
		args := make([]Arg, len(f.Vars))
		for i, v := range f.Vars {
			if v.Kind != g.Vars[i].Kind {
				return false
			}
			args[i] = NewVar(v.Name, v.Kind).Arg()
		}
		return f.Instantiate(args).EqualBy(g.Instantiate(args), equal)
	}
	for i, part := range f.Parts {
		if !part.EqualBy(g.Parts[i], equal) {
			return false
		}
	}
	return f.Term == g.Term || equal(f.Term, g.Term)
}
