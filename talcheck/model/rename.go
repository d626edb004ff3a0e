package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// A renamer gives a new atom to each that it meets, but for those that formulae can name.
type renamer struct {
	atoms    map[semantics.Atom]semantics.Atom
	closures map[*semantics.Closure]*semantics.Closure // so that equal labels stay equal
}

func newRenamer(d *formulae.Dialect) renamer {
	r := renamer{map[semantics.Atom]semantics.Atom{}, map[*semantics.Closure]*semantics.Closure{}}
	for _, atom := range slices.Concat(d.Registers, d.Atoms, atoms) {
		r.atoms[atom] = atom
	}
	return r
}

func (r renamer) place(p semantics.Place) semantics.Place {
	if p.IsRoot() {
		return p
	}
	if r.atoms[p.Atom] == nil {
		r.atoms[p.Atom] = formulae.NewAtom(fmt.Sprint("z", 999-len(r.atoms))) // which reverses their order by name
	}
	return r.place(p.Parent()).Child(semantics.Name{Atom: r.atoms[p.Atom], Offset: p.Offset})
}

func (r renamer) value(v semantics.Value) semantics.Value {
	if v.Place = r.place(v.Place); v.Kind == semantics.IsLabel && v.Label.Annotation != nil {
		label := *v.Label
		label.Annotation = r.closure(label.Annotation)
		return semantics.Code(label)
	}
	return v
}

func (r renamer) memory(m semantics.Memory) semantics.Memory {
	m = slices.Clone(m)
	for i, s := range m {
		m[i].Start, m[i].Value = r.place(s.Start), r.value(s.Value)
	}
	return m
}

func (r renamer) store(st semantics.StoreTyping) semantics.StoreTyping {
	st = slices.Clone(st)
	for i, cell := range st {
		st[i] = semantics.SharedCell{Place: r.place(cell.Place), Region: r.place(cell.Region), Type: *r.closure(&cell.Type)}
	}
	return st
}

func (r renamer) closure(c *semantics.Closure) *semantics.Closure {
	if c == nil || r.closures[c] != nil {
		return r.closures[c]
	}
	c.Formula.Mentions(func(v *formulae.Var) bool {
		if v.Constant && r.atoms[v] == nil {
			r.atoms[v] = v
		}
		return false
	})
	r.closures[c] = &semantics.Closure{Formula: c.Formula, Valuation: r.valuation(c.Valuation)}
	return r.closures[c]
}

func (r renamer) valuation(old semantics.Valuation) semantics.Valuation {
	renamed := semantics.Valuation{}
	for v, m := range old {
		renamed[v] = semantics.Meaning{Closure: r.closure(m.Closure)}
	}
	for v, m := range old {
		meaning := semantics.Meaning{Term: r.value(m.Term), Closure: renamed[v].Closure}
		for _, value := range m.Values {
			meaning.Values = append(meaning.Values, r.value(value))
		}
		for _, view := range m.Views {
			meaning.Views = append(meaning.Views, semantics.View{Memory: r.memory(view.Memory), From: r.place(view.From)})
		}
		renamed[v] = meaning
	}
	return renamed
}

// rename checks that new atoms change no verdict on the hypothesis or on a goal.
func (t *trial) rename() {
	row, formulas := t.row(renaming, "satisfaction"), append([]*formulae.Formula{t.left}, t.goals...)
	row.Applied++
	for i := 0; i < len(t.states); i += 8 {
		state, f, r := t.states[i], formulas[i/8%len(formulas)], newRenamer(t.dialect)
		valuation := r.valuation(state.Valuation)
		t.model.Store = state.Store
		was := t.model.Satisfies(state.Memory, f, semantics.Place{}, state.Valuation)
		t.model.Store = r.store(state.Store)
		is := t.model.Satisfies(r.memory(state.Memory), f, semantics.Place{}, valuation)
		switch {
		case was == semantics.Unknown || is == semantics.Unknown:
			row.Inexact++
		case was == is:
			row.Exact++
		default:
			t.fault = changed("whether it satisfies "+f.String(), state)
		}
	}
}

// renameRun checks that a run from new atoms ends as it does from the old ones.
func renameRun(ctx context.Context, program *machine.Program, state semantics.State, row *Row) *diag.Diagnostic {
	r, options := newRenamer(program.Set.Dialect), interp.Options{Steps: 100}
	whole := semantics.Join(state.Memory, state.Shared)
	old, renamed := interp.StartAt(program, 0, whole, options), interp.StartAt(program, 0, r.memory(whole), options)
	was, is := old.Run(ctx), renamed.Run(ctx)
	// Atoms that the runs made differ too, so compare each memory under names in the order met.
	canonical := func(m *interp.Machine) string {
		r, memory := newRenamer(program.Set.Dialect), m.Memory()
		for i, s := range memory {
			memory[i].Start, memory[i].Value.Place = r.place(s.Start), r.place(s.Value.Place)
		}
		return memory.String()
	}
	if was.Status != is.Status || was.Result != is.Result || was.Steps != is.Steps || canonical(old) != canonical(renamed) {
		return changed("how a run from it ends", state)
	}
	row.Applied, row.Exact = row.Applied+1, row.Exact+1
	return nil
}

func changed(what string, state semantics.State) *diag.Diagnostic {
	return &diag.Diagnostic{Code: diag.UnsoundRule, Message: "renaming the atoms of a memory changes " + what,
		Related: []diag.Related{{Message: "the memory is:\n" + indent(state.String())}}}
}
