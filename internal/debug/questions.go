package debug

import (
	"errors"
	"fmt"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
)

// A present is the memory now, and a scope that has its atoms and the program's definitions.
type present struct {
	memory, constants semantics.Memory
	scope             *syntax.Scope
}

func (s *Stepper) present() present {
	dialect := s.program.Set.Dialect
	p := present{s.machine.Memory(), interp.Constants(s.program.Program), syntax.NewScope(dialect)}
	atoms := map[string]semantics.Atom{} // objects in different regions share names
	declare := func(atom semantics.Atom) semantics.Atom {
		if atoms[atom.Name] == nil {
			atoms[atom.Name] = atom
			p.scope.DeclareAtom(atom)
		}
		return atoms[atom.Name]
	}
	var named func(semantics.Place) semantics.Place
	named = func(place semantics.Place) semantics.Place {
		if place.IsRoot() {
			return place
		}
		return named(place.Parent()).Child(semantics.Name{Atom: declare(place.Atom), Offset: place.Offset})
	}
	for _, b := range s.program.Blocks {
		if b.Data != nil {
			declare(b.Data.Atom)
		}
	}
	for i, span := range p.memory {
		p.memory[i].Start, p.memory[i].Value.Place = named(span.Start), named(span.Value.Place)
	}
	var defs []syntax.Text
	for _, def := range s.program.Defs {
		defs = append(defs, syntax.Text{Pos: 1, Body: (&formulae.Printer{Dialect: dialect}).Def(def)})
	}
	p.scope.Define(defs) // one that fails is an unknown name if it is used
	return p
}

// Print returns what a place holds. In [register+k], the place is k on from
// the one that the register holds.
func (s *Stepper) Print(text string) (string, error) {
	inner, indirect := strings.CutPrefix(strings.TrimSpace(text), "[")
	if indirect {
		inner = strings.TrimSuffix(inner, "]")
	}
	now := s.present()
	f, err := now.scope.Formula(syntax.Text{Pos: 1, Body: "S(" + inner + ")"})
	if why, ok := errors.AsType[*syntax.Error](err); ok && why.Fault == syntax.UnknownName {
		return "", err
	}
	if err != nil || f.Op != formulae.OpSingle || !f.Term.IsPlace() {
		return "", errors.New("expected a place, such as a register, stack.(l-1) or [sp+1]")
	}
	place, word := placeOf(f.Term), s.program.Set.Dialect.Word
	if indirect {
		base, _ := now.memory.Read(place.Plus(-place.Offset), word)
		if base.Kind != semantics.IsPlace {
			return "", fmt.Errorf("%s holds %s, which is no place", place.Plus(-place.Offset), base)
		}
		place = base.Place.Plus(place.Offset)
	}
	all := semantics.Join(now.memory, now.constants)
	status, _ := all.Read(place.Parent(), word)
	for width := word; width > 0; width /= 2 {
		switch v, ok := all.Read(place, width); {
		case !ok:
		case width < word:
			return fmt.Sprintf("%s = %s, as a u%d", place, v, 8*width), nil
		case status.Equal(semantics.Dead):
			return fmt.Sprintf("%s = %s, in a dead region", place, v), nil
		default:
			return fmt.Sprintf("%s = %s", place, v), nil
		}
	}
	return "", fmt.Errorf("the memory has no cell at %s", place)
}

func placeOf(t formulae.Term) semantics.Place {
	if t.IsRoot() {
		return semantics.Place{}
	}
	return placeOf(t.Parent()).Child(semantics.Name{Atom: t.Head(), Offset: t.Offset})
}

// Holds says whether a formula describes all of the memory now, or a part of it.
func (s *Stepper) Holds(text string) (string, error) {
	now, dialect := s.present(), s.program.Set.Dialect
	f, err := now.scope.Formula(syntax.Text{Pos: 1, Body: text})
	if err != nil {
		return "", err
	}
	model := semantics.Model{Dialect: dialect, Constants: now.constants, Program: s.program.Program}
	if model.Fits(now.memory, semantics.Closure{Formula: dialect.Precondition(f)}) == semantics.Yes {
		return "yes, of the whole memory", nil
	}
	switch model.Satisfies(now.memory, formulae.Star(f, formulae.Top), semantics.Place{}, nil) {
	case semantics.Yes:
		return "yes, of a part of the memory", nil
	case semantics.No:
		return "no", nil
	}
	return "unknown: it cannot be decided within the model's bounds", nil
}
