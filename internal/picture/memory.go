package picture

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
)

// OfMemory draws a memory.
func OfMemory(d *formulae.Dialect, m semantics.Memory) View {
	return ForMemories(d).Draw(Describe(d, m))
}

// ForMemories returns an artist that, where registers are many, leaves out those that hold junk.
func ForMemories(d *formulae.Dialect) Artist {
	if len(d.Registers) <= 3 {
		return Artist{Dialect: d}
	}
	return Artist{Dialect: d, Quiet: IsBlankRegister}
}

// Describe returns a formula that lists a memory. It is for drawing: labels and
// words that are partly junk get types that are only their names.
func Describe(d *formulae.Dialect, m semantics.Memory) *formulae.Formula {
	atoms := map[string]*formulae.Var{} // objects in different regions share names
	var term func(p semantics.Place) formulae.Term
	term = func(p semantics.Place) formulae.Term {
		if p.IsRoot() {
			return formulae.Root
		}
		if atoms[p.Atom.Name] == nil {
			atoms[p.Atom.Name] = p.Atom
		}
		return term(p.Parent()).Child(atoms[p.Atom.Name].Term().Plus(p.Offset))
	}
	typeOf := func(v semantics.Value) *formulae.Formula {
		switch v.Kind {
		case semantics.IsInteger:
			return formulae.Single(formulae.Number(v.Integer))
		case semantics.IsPlace:
			return formulae.Single(term(v.Place))
		case semantics.IsLive:
			return formulae.Live
		case semantics.IsDead:
			return formulae.Dead
		}
		if v.Equal(semantics.Junk) {
			return formulae.Any
		}
		return formulae.Call(&formulae.Def{Name: v.String(), Kind: formulae.KindType})
	}

	var parts []*formulae.Formula
	registers, inRegisters := map[semantics.Atom]bool{}, semantics.Memory{}
	for _, s := range m {
		if s.Start.Depth() == 1 && s.Start.Atom.Register != 0 {
			registers[s.Start.Atom], inRegisters = true, append(inRegisters, s)
			continue
		}
		f, size := typeOf(s.Value), s.End-s.Start.Offset
		switch {
		case s.Start.Offset == semantics.NoStart && s.End == semantics.NoEnd:
			s.Start.Offset = 0
			parts, f = append(parts, formulae.In(term(s.Start), formulae.Below)), formulae.Above
		case s.Start.Offset == semantics.NoStart:
			f, s.Start.Offset = formulae.Below, s.End
		case s.End == semantics.NoEnd:
			f = formulae.Above
		case size == d.Word:
		case s.Value.Kind == semantics.IsInteger && size > d.Word:
			f = formulae.Array(formulae.Number(size), &formulae.Formula{Op: formulae.OpNarrowIs, Width: 1, Term: formulae.Number(0)})
		case s.Value.Kind == semantics.IsInteger && size&(size-1) == 0:
			v, _ := semantics.Memory{s}.Read(s.Start, size)
			f = &formulae.Formula{Op: formulae.OpNarrowIs, Width: uint8(size), Term: formulae.Number(v.Integer)}
		case s.Value.Kind == semantics.IsInteger:
			for i := range size {
				v, _ := semantics.Memory{s}.Read(s.Start.Plus(i), 1)
				parts = append(parts, formulae.In(term(s.Start.Plus(i)), &formulae.Formula{Op: formulae.OpNarrowIs, Width: 1, Term: formulae.Number(v.Integer)}))
			}
			continue
		default:
			f = formulae.Junk(formulae.Number(size))
		}
		parts = append(parts, formulae.In(term(s.Start), f))
	}
	for register := range registers {
		v, _ := inRegisters.Read(semantics.Path(register), d.Word)
		parts = append(parts, formulae.In(register.Term(), typeOf(v)))
	}
	return formulae.Star(parts...)
}
