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

// Positions finds variables in a list of any length, whatever their Index.
type Positions struct {
	vars []*Var
	long map[*Var]int
}

// PositionsOf takes time in proportion to the list.
func PositionsOf(vars []*Var) Positions {
	const short = 32
	if len(vars) <= short {
		return Positions{vars: vars}
	}
	long := make(map[*Var]int, len(vars))
	for i, v := range slices.Backward(vars) {
		long[v] = i + 1
	}
	return Positions{long: long}
}

// Of is [IndexOf] in that list.
func (p Positions) Of(v *Var) int {
	if p.long == nil {
		return IndexOf(p.vars, v)
	}
	return p.long[v] - 1
}

// A Substitution says what the variables that it replaces stand for. It is not
// asked about constants.
type Substitution func(*Var) (arg Arg, replaced bool)

// A Binding gives variables their arguments.
type Binding struct {
	Vars []*Var
	Args []Arg
}

// Lookup is the binding's Substitution.
func (b *Binding) Lookup(v *Var) (Arg, bool) {
	if i := IndexOf(b.Vars, v); i >= 0 {
		return b.Args[i], true
	}
	return Arg{}, false
}

// Substitute returns f with args for vars, all at once.
func (f *Formula) Substitute(vars []*Var, args []Arg) *Formula {
	positions := PositionsOf(vars)
	return f.Apply(func(v *Var) (Arg, bool) {
		if i := positions.Of(v); i >= 0 {
			return args[i], true
		}
		return Arg{}, false
	})
}

// Apply returns f under s. Every binder gets new variables, so that none can
// capture; parts that do not change are shared.
func (f *Formula) Apply(s Substitution) *Formula { return (*Arena)(nil).Apply(f, s) }

// Apply is [Formula.Apply], with the new trees in the arena.
func (a *Arena) Apply(f *Formula, s Substitution) *Formula {
	switch {
	case f.Term.Base == nil && f.Parts == nil:
		return f
	case f.Op == OpVariable:
		if arg, ok := s(f.Term.Base.Head); ok {
			return arg.Formula
		}
		return f
	case f.Vars != nil:
		return a.rename(f, s)
	}
	g := f // until something changes
	if term := f.Term.Apply(s); term != f.Term {
		g = a.clone(f)
		g.Term = term
	}
	for i, part := range f.Parts {
		if changed := a.Apply(part, s); changed != part {
			if g == f {
				g = a.clone(f)
			}
			g.Parts[i] = changed
		}
	}
	return g
}

// rename is Apply for a binder.
func (a *Arena) rename(f *Formula, s Substitution) *Formula {
	vars := make([]*Var, len(f.Vars))
	for i, v := range f.Vars {
		vars[i] = a.NewVar(v.Name, v.Kind)
		vars[i].Index = int32(i)
	}
	positions := PositionsOf(f.Vars)
	body := a.Apply(f.Body(), func(v *Var) (Arg, bool) {
		if i := positions.Of(v); i >= 0 {
			return vars[i].Arg(), true
		}
		return s(v)
	})
	return bind(f.Op, vars, body)
}

func (a *Arena) clone(f *Formula) *Formula {
	g := a.Like(f)
	g.Parts = append(g.Parts, f.Parts...)
	return g
}

// Apply returns t under s.
func (t Term) Apply(s Substitution) Term {
	switch b := t.Base; {
	case b == nil || t.IsAtom():
		return t
	case b.Head != nil && b == &b.Head.base: // most terms are one variable
		return t.applyTo(b.Head, s)
	case len(b.Sum) == 1 && b == &b.Sum[0].Var.base:
		return t.applyTo(b.Sum[0].Var, s)
	}
	return t.applyToParts(s)
}

func (t Term) applyTo(v *Var, s Substitution) Term {
	if arg, ok := s(v); ok {
		return arg.Term.Plus(t.Offset)
	}
	return t
}

func (t Term) applyToParts(s Substitution) Term {
	b, result := t.Base, t
	var sum *Base
	for _, m := range b.Sum {
		arg, ok := s(m.Var)
		if !ok {
			continue
		}
		if sum == nil {
			sum = (*Arena)(nil).copy(b)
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
	parent := t.Parent().Apply(s)
	if !b.Head.Constant {
		if head, replaced := s(b.Head); replaced {
			return parent.Child(head.Term.Add(result.Displacement()))
		}
	}
	if parent != t.Parent() {
		return parent.Child(result.Last())
	}
	return result
}

// Gives reports whether f under s plainly is g, without making it. Then f has no
// binder, and what stands for a formula variable is just what g has there.
func (s Substitution) Gives(f, g *Formula) bool {
	if f.Op == OpVariable {
		if arg, ok := s(f.Term.Base.Head); ok {
			f = arg.Formula
		}
		return f == g || f.Op == OpVariable && g.Op == OpVariable && f.Term == g.Term
	}
	if !f.Alike(g) || f.Vars != nil {
		return false
	}
	if t := f.Term; t.Base == nil && t != g.Term || t.Base != nil && !t.Apply(s).Equal(g.Term) {
		return false
	}
	for i, part := range f.Parts {
		if !s.Gives(part, g.Parts[i]) {
			return false
		}
	}
	return true
}

// Mentions reports whether a variable or atom that wanted accepts occurs free in f.
func (f *Formula) Mentions(wanted func(*Var) bool) bool {
	if f.Vars != nil {
		return f.Body().Mentions(func(v *Var) bool { return (v.Constant || IndexOf(f.Vars, v) < 0) && wanted(v) })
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
	if !f.Alike(g) {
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
	if f.Term != g.Term && !equal(f.Term, g.Term) {
		return false
	}
	for i, part := range f.Parts {
		if !part.EqualBy(g.Parts[i], equal) {
			return false
		}
	}
	return true
}

// Alike reports whether two formulae differ at most in their terms, parts and variables.
func (f *Formula) Alike(g *Formula) bool {
	return f.Op == g.Op && f.Width == g.Width && f.Signed == g.Signed && f.Def == g.Def && len(f.Parts) == len(g.Parts) && len(f.Vars) == len(g.Vars)
}
