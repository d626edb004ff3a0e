package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// An outline is a precondition "exists x. REGISTERS * REST", taken apart.
type outline struct {
	whole *formulae.Formula
	rest  *formulae.Formula // whole, without the registers
	cells registerTypes     // reg[τ], for each of them
	types registerTypes
	// registers are those whose types have nothing to take apart. Some are
	// blank, which is to hold anything, and some mention x.
	registers, blank, open registerSet

	arena *formulae.Arena
	flat  logic.Pattern // of rest
	laid  bool          // whether flat has been made
}

// of makes o the outline of a precondition. The arena may be nil.
func (o *outline) of(precondition *formulae.Formula, arena *formulae.Arena) *outline {
	*o = outline{whole: precondition, rest: precondition, arena: arena, flat: o.flat}
	body := underBinder(precondition)
	if body.Op != formulae.OpStar {
		return o
	}
	rest := arena.Like(body)
	for _, part := range body.Parts {
		r, typ, ok := registerCell(part)
		if !ok || o.registers.has(r) || isCompound(typ) {
			rest.Parts = append(rest.Parts, part)
			continue
		}
		o.cells[r], o.types[r], o.registers = part, typ, o.registers|1<<r
		if typ.Op == formulae.OpAny {
			o.blank |= 1 << r
		} else if body != precondition && typ.Mentions(o.binds) {
			o.open |= 1 << r
		}
	}
	o.rest = o.around(rest, arena)
	return o
}

func underBinder(f *formulae.Formula) *formulae.Formula {
	if f.Op == formulae.OpExists {
		return f.Body()
	}
	return f
}

func (o *outline) binds(v *formulae.Var) bool { return formulae.IndexOf(o.whole.Vars, v) >= 0 }

// around returns "exists x. star".
func (o *outline) around(star *formulae.Formula, arena *formulae.Arena) *formulae.Formula {
	if o.whole.Op != formulae.OpExists {
		return star
	}
	binder := arena.Like(o.whole)
	binder.Parts = append(binder.Parts, star)
	return binder
}

func isCompound(typ *formulae.Formula) bool {
	return typ.Op == formulae.OpChoice || typ.Op == formulae.OpWith || typ.Op == formulae.OpExists
}

// registerCell reports whether a formula is reg[τ], and if so returns both.
func registerCell(f *formulae.Formula) (r machine.Register, typ *formulae.Formula, ok bool) {
	if f.Op != formulae.OpIn || f.Term.Base.Head.Register == 0 || f.Term != f.Term.Base.Head.Term() {
		return 0, nil, false
	}
	return machine.Register(f.Term.Base.Head.Register - 1), f.Body(), f.Body().IsType()
}

func (t *Typist) pattern(o *outline) *logic.Pattern {
	if !o.laid {
		o.flat.Lay(o.rest, t.Dialect, o.arena)
		o.laid = true
	}
	return &o.flat
}

// offer sets aside the registers of an outline, and reports whether they may have
// the types that it asks for. It lists in cells those that depend on witnesses.
// The context gains the other registers.
func (t *Typist) offer(o *outline) bool {
	t.writeBack()
	t.bringBack(t.aside &^ o.registers)
	t.cells = t.cells[:0]
	for asked := o.registers & t.aside &^ o.blank; asked != 0; asked &= asked - 1 {
		if r := asked.first(); o.open.has(r) {
			t.cells = append(t.cells, logic.Cell{Have: t.typeIn(r), Want: o.types[r]})
		} else if !t.holds(r, o.types[r]) {
			return false
		}
	}
	return true
}

// holds reports whether a register that is aside plainly has a type.
func (t *Typist) holds(r machine.Register, typ *formulae.Formula) bool {
	switch v := t.registers[r]; {
	case typ.Op == formulae.OpAny, v == 0 && t.types[r] == typ, v != 0 && typ.Op == formulae.OpInt && t.isInteger(v, machine.Word):
		return true
	}
	return t.Subtype(t.typeIn(r), typ)
}

// unmet returns what is left to prove of a precondition, without the registers
// that plainly have the types it asks for. The context gains the others.
func (t *Typist) unmet(o *outline) *formulae.Formula {
	if t.writeBack(); t.aside == 0 || o.registers == 0 {
		t.bringBack(t.aside)
		return o.whole
	}
	rest, met := t.Arena().Like(underBinder(o.whole)), t.aside&o.blank
	for asked := o.registers &^ met; asked != 0; asked &= asked - 1 {
		if r := asked.first(); (t.aside &^ o.open).has(r) && t.holds(r, o.types[r]) {
			met |= 1 << r
		} else {
			rest.Parts = append(rest.Parts, o.cells[r])
		}
	}
	rest.Parts = append(rest.Parts, underBinder(o.rest).Parts...)
	t.bringBack(t.aside &^ met)
	return o.around(rest, t.Arena())
}
