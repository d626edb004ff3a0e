package build

import (
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
)

// name gives every block, definition and lemma a name that can be read back,
// and that no other has.
func name(p *machine.Program) {
	labels, defs, lemmas := make(namespace, len(p.Blocks)/2), namespace{}, namespace{}
	isLabel := func(name string) bool {
		label, err := p.Set.Parse("jmp "+name, new(machine.Instruction))
		return err == nil && label == name
	}
	// No declaration may hide a name that the formulae of a proc need.
	isFree := func(name string) bool {
		return name != "l" && name != "f" && name != "return" && !syntax.IsKeyword(name) &&
			!slices.ContainsFunc(p.Set.Dialect.Registers, func(r *formulae.Var) bool { return name == "saved_"+r.Name }) &&
			!slices.ContainsFunc(p.Set.Dialect.Atoms, func(atom *formulae.Var) bool { return name == atom.Name }) &&
			!slices.ContainsFunc(p.Set.Dialect.Defs, func(def *formulae.Def) bool { return name == def.Name })
	}
	locals := namespace{}
	for _, known := range []bool{true, false} {
		for i := range p.Blocks {
			switch b := &p.Blocks[i]; {
			case known != (b.Linkage != machine.Private || i == p.Main):
			case strings.HasPrefix(b.Name, "."):
				b.Name = "." + locals.claim(b.Name[1:], func(string) bool { return true })
			case b.Data != nil:
				b.Name = labels.claim(b.Name, func(name string) bool { return isLabel(name) && isFree(name) })
				b.Data.Atom.Name = b.Name
			default:
				if b.Name = labels.claim(b.Name, isLabel); b.Type != nil && len(locals) > 0 {
					locals = namespace{}
				}
			}
		}
	}
	for _, def := range p.Defs {
		def.Name = defs.claim(def.Name, isFree)
	}
	for i := range p.Lemmas {
		p.Lemmas[i].Name = lemmas.claim(p.Lemmas[i].Name, isFree)
	}
}

// A namespace has, for each name that is taken, the last suffix tried after it.
type namespace map[string]int

// claim returns an acceptable new name that is much like the wish.
func (taken namespace) claim(wish string, acceptable func(string) bool) string {
	stem := strings.Map(func(r rune) rune {
		if formulae.ContinuesName(r) {
			return r
		}
		return '_'
	}, wish)
	if strings.IndexFunc(stem, formulae.StartsName) != 0 {
		stem = "x" + stem
	}
	name := stem
	for taken[name] > 0 || !acceptable(name) {
		taken[stem] = max(taken[stem], 1) + 1
		name = stem + "_" + strconv.Itoa(taken[stem])
	}
	taken[name] = 1
	return name
}
