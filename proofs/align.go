package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// This file guesses the unknowns that no cell or equation has settled.

// align guesses the unknowns of a pattern from a formula that should be like
// it. It never fails: a wrong guess shows when the two are compared. No unknown
// gets a value that mentions the local variables.
func (m *match) align(pattern, f *formulae.Formula, local []*formulae.Var) {
	if !m.mentionsOpen(pattern) {
		return
	}
	m.c.Spend(1)
	isLocal := func(v *formulae.Var) bool { return slices.Contains(local, v) }
	switch u := m.unknown(pattern.Term.Head()); {
	case pattern.Op == formulae.OpVariable:
		if arg := (formulae.Arg{Formula: f}); arg.HasKind(u.Kind) && !f.Mentions(isLocal) {
			m.bind(u.number, arg)
		}
	case pattern.Def != f.Def && pattern.Op == formulae.OpCall && !pattern.Def.Recursive:
		m.align(m.c.Body(pattern), f, local)
	case pattern.Def != f.Def && f.Op == formulae.OpCall && !f.Def.Recursive:
		m.align(pattern, m.c.Body(f), local)
	case pattern.Vars != nil:
		if f.Op == pattern.Op {
			f, local = f.Body(), slices.Concat(local, f.Vars)
		}
		m.align(pattern.Body(), f, slices.Concat(local, pattern.Vars))
	case f.Vars != nil:
		m.align(pattern, f.Body(), slices.Concat(local, f.Vars))
	case pattern.Op == formulae.OpStar || pattern.Op == formulae.OpAdjacent:
		m.alignParts(pattern, f, local)
	case pattern.Op == f.Op && pattern.Def == f.Def:
		if term := m.resolve(pattern.Term); m.isOpen(term) && !term.Mentions(isLocal) && !f.Term.Mentions(isLocal) {
			m.unify(term, m.c.Normal(f.Term))
		}
		for i := range min(len(pattern.Parts), len(f.Parts)) {
			m.align(pattern.Parts[i], f.Parts[i], local)
		}
	}
}

// alignParts pairs containers of one name, then other parts of one connective,
// and gives a formula variable what is left.
func (m *match) alignParts(pattern, f *formulae.Formula, local []*formulae.Var) {
	wanted, rest := formulae.Members(pattern.Op, pattern), formulae.Members(pattern.Op, f)
	pair := func(alike func(want, have *formulae.Formula) bool) {
		wanted = slices.DeleteFunc(wanted, func(want *formulae.Formula) bool {
			i := slices.IndexFunc(rest, func(have *formulae.Formula) bool { return want.Op == have.Op && alike(want, have) })
			if i >= 0 {
				m.align(want, rest[i], local)
				rest = slices.Delete(rest, i, i+1)
			}
			return i >= 0
		})
	}
	pair(func(want, have *formulae.Formula) bool {
		return want.Term.Base != nil && m.resolve(want.Term).Equal(have.Term)
	})
	pair(func(want, have *formulae.Formula) bool { return want.Op != formulae.OpVariable && want.Def == have.Def })
	for i, want := range wanted {
		share := rest
		if i < len(wanted)-1 {
			share = rest[:min(1, len(rest))]
		}
		if rest = rest[len(share):]; pattern.Op == formulae.OpStar {
			m.align(want, formulae.Star(share...), local)
		} else {
			m.align(want, formulae.Adjacent(share...), local)
		}
	}
}

// settle gives a value to every unknown that nothing has asked about. A type is
// the least that includes its lower bounds.
func (m *match) settle() {
	marked, aligned := false, false
	for _, bound := range m.lower {
		u := &m.values[bound.unknown]
		single := !u.known && bound.typ.Op == formulae.OpSingle
		if single && !marked {
			if marked = true; m.c.Contract() != nil {
				m.markShared(m.c.Contract().Ensures)
			}
			m.markShared(m.nodes[0].formula)
		}
		if single && u.shared { // A ref can never be widened later, so the least type is a poor guess.
			if !aligned {
				aligned = true
				m.alignCode()
			}
			if m.c.IsInteger(bound.typ) {
				bound.typ = formulae.Int
			}
		}
		switch old := u.arg.Formula; {
		case !u.known:
			m.bind(bound.unknown, formulae.Arg{Formula: bound.typ})
			u.least = true
		case !u.least || m.c.Subtype(bound.typ, old):
		case m.c.Subtype(old, bound.typ):
			u.arg.Formula = bound.typ
		case old.Op == formulae.OpChoice && len(old.Parts) >= maxUnion && m.c.IsInteger(old) && m.c.IsInteger(bound.typ):
			u.arg.Formula = formulae.Int
		case old.Op == formulae.OpChoice && len(old.Parts) >= manyLines:
			u.arg.Formula = formulae.Any
		default:
			u.arg.Formula = formulae.Choice(append(formulae.Members(formulae.OpChoice, old), bound.typ)...)
		}
	}
	if len(m.bindings) < len(m.values) {
		m.alignCode()
	}
	for i := range m.values {
		if u := &m.values[i]; !u.known {
			m.bind(u.number, anything(u.Var))
		}
	}
}

// markShared marks the unknowns that may be the type of a shared cell in f.
func (m *match) markShared(f *formulae.Formula) {
	if f.Op == formulae.OpRef || f.Op == formulae.OpCall && m.hasRef(f) {
		f.Mentions(func(v *formulae.Var) bool {
			if u := m.unknown(v); u != nil {
				u.shared = true
			}
			return false
		})
		return
	}
	for _, part := range f.Parts {
		if part.Parts != nil {
			m.markShared(part)
		}
	}
}

// hasRef reports whether a ref occurs in the definition that f calls, or in any part of another f.
func (p *Prover) hasRef(f *formulae.Formula) bool {
	if f.Op != formulae.OpCall {
		return f.Op == formulae.OpRef || slices.ContainsFunc(f.Parts, p.hasRef)
	}
	if _, known := p.refs[f.Def]; !known {
		p.refs[f.Def] = false // what a recursive call adds
		p.refs[f.Def] = p.hasRef(f.Def.Body)
	}
	return p.refs[f.Def]
}

// maxUnion is how many singletons a type lists before it becomes int.
const maxUnion = 8

// alignCode guesses unknowns from the code types that cells have and should have.
func (m *match) alignCode() {
	for n := range m.nodes {
		if node := &m.nodes[n]; node.way == byCell && node.formula.Op != formulae.OpVariable {
			m.align(node.formula, m.c.Formula(m.lines[node.from]), nil)
		}
	}
}

// anything returns a value for a variable that is free to have any.
func anything(v *formulae.Var) formulae.Arg {
	switch v.Kind {
	case formulae.KindType:
		return formulae.Arg{Formula: formulae.Any}
	case formulae.KindFormula:
		return formulae.Arg{Formula: formulae.Emp}
	case formulae.KindName:
		return formulae.NewVar(v.Name, v.Kind).Arg()
	}
	return formulae.Arg{}
}
