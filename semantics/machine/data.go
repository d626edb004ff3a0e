package machine

import "github.com/talcheck/tal/formulae"

// PageSize is the unit in which memory is protected.
const PageSize = 4096

// Data is static memory: neighbouring pieces at an atom of their own.
type Data struct {
	Atom     *formulae.Var
	Constant bool // no one owns it, and all may read it
	Pieces   []Piece
	Align    int64 // if another linker decides it, or 0
}

// A Piece is a run of static memory.
type Piece struct {
	// Cell is an integer cell, or a junk run of one byte. In a first piece it may
	// be more<, which ends at the atom, and in a last one more>.
	Cell   *formulae.Formula
	Offset int64   // from the atom
	Count  int64   // of cells, or of bytes before a reserve's guard page
	Values []int64 // of the cells, or nil if all are 0
}

// Width returns the number of bytes that each of the piece's Count stands for.
func (p Piece) Width() int64 {
	if p.Cell.IsType() {
		return int64(Word)
	}
	return max(1, int64(p.Cell.Width))
}

// End returns the offset after the piece.
func (p Piece) End() int64 { return p.Offset + p.Count*p.Width() }

// Guarded reports whether the piece is a reserve.
func (p Piece) Guarded() bool { return p.Cell == formulae.Below || p.Cell == formulae.Above }

// element returns what each cell holds. A lone value is known exactly.
func (p Piece) element() *formulae.Formula {
	if len(p.Values) != 1 {
		return p.Cell
	}
	if p.Cell.IsType() {
		return formulae.Single(formulae.Number(p.Values[0]))
	}
	return &formulae.Formula{Op: formulae.OpNarrowIs, Width: p.Cell.Width, Signed: p.Cell.Signed, Term: formulae.Number(p.Values[0])}
}

// Alignment divides the atom's address.
func (d *Data) Alignment() int64 {
	if d.Align != 0 {
		return d.Align
	}
	if first, last := d.Pieces[0], d.Pieces[len(d.Pieces)-1]; first.Guarded() || last.Guarded() || last.End() >= PageSize {
		return PageSize
	}
	return 16
}

// Facts returns what is true of the data at all times.
func (d *Data) Facts() []*formulae.Formula {
	facts := []*formulae.Formula{formulae.Aligned(d.Atom.Term(), d.Alignment())}
	if d.Constant {
		for _, p := range d.Pieces {
			facts = append(facts, &formulae.Formula{Op: formulae.OpReadable, Term: d.Atom.Term().Plus(p.Offset),
				Parts: []*formulae.Formula{formulae.Operand(formulae.Number(p.Count)), p.element()}})
		}
	}
	return facts
}

// Initially returns what is true of the data when the program starts.
func (d *Data) Initially() *formulae.Formula {
	if d.Constant {
		return formulae.Star(d.Facts()...)
	}
	var runs []*formulae.Formula
	for _, p := range d.Pieces {
		at, run := d.Atom.Term().Plus(p.Offset), p.element()
		switch {
		case p.Cell == formulae.Below:
			at = d.Atom.Term()
		case p.Cell.Op == formulae.OpJunk:
			run = formulae.Junk(formulae.Number(p.Count))
		case !p.Guarded() && len(p.Values) != 1:
			run = formulae.Array(formulae.Number(p.Count), run)
		}
		runs = append(runs, formulae.In(at, run))
	}
	return formulae.Star(append(d.Facts(), formulae.Adjacent(runs...))...)
}

// Statics returns the static data that the program defines or imports.
func (p *Program) Statics() (all []*Data) {
	for i := range p.Blocks {
		if data := p.Blocks[i].Data; data != nil {
			all = append(all, data)
		}
	}
	return all
}

// Entry returns the code type of main: the initial layout, and the static data.
func (p *Program) Entry() *formulae.Formula {
	statics := p.Statics()
	if len(statics) == 0 {
		return p.Set.Entry
	}
	layout := p.Set.Entry.Body()
	parts := []*formulae.Formula{layout.Body()}
	for _, data := range statics {
		parts = append(parts, data.Initially())
	}
	return formulae.Code(formulae.Exists(layout.Vars, formulae.Star(parts...)))
}
