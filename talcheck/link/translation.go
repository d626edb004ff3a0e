package link

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A translation says one file's formulae in the words of another. Data that both
// files share is one atom, and definitions that they write alike are one definition.
type translation struct {
	atoms     map[*formulae.Var]*formulae.Var
	defs      map[*formulae.Def]*formulae.Def
	differing []string // the definitions that are alike only in name
}

func newTranslation(from, to *machine.Program) *translation {
	t := &translation{atoms: map[*formulae.Var]*formulae.Var{}, defs: map[*formulae.Def]*formulae.Def{}}
	theirs := sharedAtoms(to)
	for name, atom := range sharedAtoms(from) {
		if theirs[name] != nil {
			t.atoms[atom] = theirs[name]
		}
	}
	named := map[string]*formulae.Def{}
	for _, def := range to.Defs {
		named[def.Name] = def
	}
	var copied []*formulae.Def
	keepApart := func(def *formulae.Def) {
		own := *def
		t.defs[def], copied = &own, append(copied, def)
	}
	// Definitions may be recursive, so suppose that all namesakes are alike, and
	// give up those that differ until the rest agree.
	var alike []*formulae.Def
	for _, def := range from.Defs {
		if t.defs[def] = named[def.Name]; t.defs[def] != nil {
			alike = append(alike, def)
		} else {
			keepApart(def)
		}
	}
	for before := -1; before != len(alike); {
		before = len(alike)
		alike = slices.DeleteFunc(alike, func(def *formulae.Def) bool {
			other := t.defs[def]
			differs := len(def.Params) != len(other.Params) ||
				!formulae.Forall(def.Params, t.formula(def.Body)).Equal(formulae.Forall(other.Params, other.Body))
			if differs {
				keepApart(def)
				t.differing = append(t.differing, def.Name)
			}
			return differs
		})
	}
	for _, def := range copied {
		t.defs[def].Body = t.formula(def.Body)
	}
	return t
}

func sharedAtoms(p *machine.Program) map[string]*formulae.Var {
	atoms := map[string]*formulae.Var{}
	for i := range p.Blocks {
		if b := &p.Blocks[i]; b.Data != nil && b.Linkage != machine.Private {
			atoms[b.Name] = b.Data.Atom
		}
	}
	return atoms
}

func (t *translation) formula(f *formulae.Formula) *formulae.Formula {
	if f.Parts == nil && f.Term.Base == nil && f.Def == nil {
		return f
	}
	g := *f
	if g.Term, g.Parts = t.term(f.Term), slices.Clone(f.Parts); t.defs[f.Def] != nil {
		g.Def = t.defs[f.Def]
	}
	for i, part := range g.Parts {
		g.Parts[i] = t.formula(part)
	}
	return &g
}

func (t *translation) term(term formulae.Term) formulae.Term {
	if !term.Mentions(func(v *formulae.Var) bool { return t.atoms[v] != nil }) {
		return term
	}
	last := term.Last()
	if atom := t.atoms[last.Head()]; atom != nil {
		last = atom.Term().Add(last.Displacement())
	}
	return t.term(term.Parent()).Child(last)
}
