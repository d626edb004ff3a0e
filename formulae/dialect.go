package formulae

// A Dialect is what a machine contributes to the meaning of formulae.
type Dialect struct {
	Name string
	// Word is the number of places that a type's cell covers.
	Word int64
	// Registers are the atoms that every precondition owns, by number.
	Registers []*Var
	// Atoms are the other constant atoms that a program may name.
	Atoms []*Var
	// Defs are the definitions that a program starts with.
	Defs []*Def
	// Guard is the size of the guard page that ends each reserve, or 0 if
	// reserves really are endless.
	Guard int64
}

// Plain is the dialect of the logic alone: one value a place, and no registers.
var Plain = &Dialect{Name: "logic", Word: 1}

// NewRegisters returns an atom for each register name, numbered in order.
func NewRegisters(names ...string) []*Var {
	registers := make([]*Var, len(names))
	for i, name := range names {
		registers[i] = NewAtom(name)
		registers[i].Register = uint8(i + 1)
	}
	return registers
}

// Width returns the number of places that a type or a narrow cell covers.
func (d *Dialect) Width(cell *Formula) int64 {
	if cell.Width != 0 {
		return int64(cell.Width)
	}
	return d.Word
}

// Consecutive reports whether formulae are cells that are written one after
// another, as those of l[τ1, τ2, ...] are.
func (d *Dialect) Consecutive(parts []*Formula) bool {
	var next Term
	for i, part := range parts {
		if part.Op != OpIn || i > 0 && part.Term != next || !part.Body().IsCell() {
			return false
		}
		next = part.Term.Plus(d.Width(part.Body()))
	}
	return true
}
