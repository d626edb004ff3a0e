package codegen

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/build"
)

// Each label describes its whole frame, and each jump or call costs the checker
// as much. This file keeps descriptions short: a row of cells that are never read
// again is one run of junk, and a long row of one type is one array.

// A cell is a slot of a frame, and the newest of a row of cells of its type.
type cell struct {
	*formulae.Formula
	number int // among all that the function pushes
	row    int // its length
	needed int // at how many of the function's labels, by some cell of the row
}

// A usage is what a function does with its frame. It is learnt in a rehearsal,
// which generates the code and throws it away.
type usage struct {
	lastRead    []int // of each cell, as a count of the labels before
	overwritten slot  // the depth below which cells are stored into
}

// longRow is the fewest cells that are described as an array.
const longRow = 16

// grow notes one more cell on the stack.
func (fr *frame) grow(t *formulae.Formula) slot {
	if fr.pushed == len(fr.lastRead) {
		fr.lastRead = append(fr.lastRead, 0)
	}
	c := cell{t, fr.pushed, 1, fr.lastRead[fr.pushed]}
	if last := fr.depth() - 1; last >= fr.overwritten { // the cells of an array cannot change their type
		if older := fr.cells[last]; older.needed >= fr.placed && older.Equal(t) {
			c.row, c.needed = older.row+1, max(c.needed, older.needed)
		}
	}
	fr.cells = append(fr.cells, c)
	fr.pushed++
	fr.unlabelled++
	return fr.depth() - 1
}

// read notes that the labels so far must keep a cell's type.
func (fr *frame) read(s slot) {
	last := &fr.lastRead[fr.cells[s].number]
	*last = max(*last, fr.placed)
}

// runs describes the frame, newest cells first.
func (fr *frame) runs() (runs []run) {
	for left := len(fr.cells); left > 0; left -= runs[len(runs)-1].length {
		switch c, dead := fr.cells[left-1], fr.deadRow(left); {
		case dead > 1:
			runs = append(runs, run{formulae.Junk(formulae.Number(int64(dead))), dead})
		case dead == 1:
			runs = append(runs, run{formulae.Any, 1})
		case c.row >= longRow && !isClosure(c.Formula):
			runs = append(runs, run{formulae.Array(formulae.Number(int64(c.row)), c.Formula), c.row})
		default:
			for i := range c.row {
				runs = append(runs, run{fr.cells[left-1-i].Formula, 1})
			}
			left -= c.row - 1
		}
	}
	return runs
}

// isClosure is true of the types that the checker packs into a cell, but not into an array.
func isClosure(t *formulae.Formula) bool {
	return t.Op == formulae.OpCall && t.Def.Body.Op == formulae.OpExists
}

// deadRow counts the cells in a row below a depth that are needed no more. It
// joins their rows, so as not to count them again.
func (fr *frame) deadRow(depth int) int {
	if depth == 0 || fr.cells[depth-1].needed >= fr.placed {
		return 0
	}
	c := &fr.cells[depth-1]
	c.row += fr.deadRow(depth - c.row)
	return c.row
}

// maxUnlabelled bounds the pushes, jumps and calls between labels.
const maxUnlabelled = 64

// sumUp comes before a jump or a call. It places a label if the checker would
// otherwise hold many cells and facts one by one.
func (fr *frame) sumUp() {
	if fr.unlabelled++; fr.unlabelled > maxUnlabelled {
		fr.place(fr.newLabel("frame"), nil)
	}
	fr.charge()
}

// An emitter is the part of a builder that takes code.
type emitter interface {
	At(formulae.Pos)
	Place(build.Label)
	Annotate(build.Label, []*formulae.Var, *formulae.Formula)
	Emit(...machine.Draft)
	EmitWith(machine.Draft, ...build.Witness)
	Share(machine.Register, ...*formulae.Formula)
}

// A rehearsal is an emitter that throws code away.
type rehearsal struct{}

func (rehearsal) At(formulae.Pos)                                          {}
func (rehearsal) Place(build.Label)                                        {}
func (rehearsal) Annotate(build.Label, []*formulae.Var, *formulae.Formula) {}
func (rehearsal) Emit(...machine.Draft)                                    {}
func (rehearsal) EmitWith(machine.Draft, ...build.Witness)                 {}
func (rehearsal) Share(machine.Register, ...*formulae.Formula)             {}
