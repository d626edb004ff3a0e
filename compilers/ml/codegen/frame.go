package codegen

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
)

// A frame follows the stack and the regions of one function as its code is emitted.
type frame struct {
	*generator
	*entry
	cells      []cell
	vars       map[*ir.Var]slot
	handles    map[*ir.Region]slot
	returnSlot slot
	names      map[*ir.Region]*formulae.Var
	lent       []formulae.Term
	owned      []*ir.Region
	pos        formulae.Pos
}

// A slot is a cell of the frame, counted from its first argument.
type slot int

func (g *generator) newFrame(f *ir.Func) *frame {
	fr := &frame{generator: g, entry: g.entryOf(f), pos: f.Pos,
		vars: map[*ir.Var]slot{}, handles: map[*ir.Region]slot{}, names: map[*ir.Region]*formulae.Var{}}
	for i, r := range f.Formals {
		if fr.names[r] = fr.formals[i]; r.Live {
			fr.lent = append(fr.lent, fr.name(r))
		}
	}
	return fr
}

// binder returns the variables of the function's label.
func (fr *frame) binder() []*formulae.Var { return slices.Concat(fr.formals, fr.caller.vars()) }

// name returns a region's name. One that nothing allocates in or reads is never
// made, and any name will do for it.
func (fr *frame) name(r *ir.Region) formulae.Term {
	if v := fr.names[r]; v != nil {
		return v.Term()
	}
	return stack
}

func (fr *frame) nameAll(regions []*ir.Region) (names []formulae.Term) {
	for _, r := range regions {
		names = append(names, fr.name(r))
	}
	return names
}

func (fr *frame) typeOf(t *ir.Type, regions []*ir.Region) *formulae.Formula {
	return fr.typeAt(t, fr.nameAll(regions))
}

// precondition describes the memory as it is now, but for the accumulators.
func (fr *frame) precondition() *formulae.Formula {
	memory, parts := fr.memory(fr.cells)
	if fr.described += parts + len(fr.owned); fr.described > maxDescribed {
		syntax.Fail(diag.MLTooLarge, fr.pos, "too many values are in scope at too many branches; move some of them into functions")
	}
	return formulae.Star(memory, fr.ownership(fr.owned), fr.loans(fr.lent))
}

func (fr *frame) ownership(regions []*ir.Region) *formulae.Formula {
	var parts []*formulae.Formula
	for _, r := range regions {
		parts = append(parts, region(fr.name(r)))
	}
	return formulae.Star(parts...)
}

func (fr *frame) newLabel(purpose string) build.Label {
	fr.labels++
	return build.NewLabel(fmt.Sprint(".", purpose, fr.labels))
}

// place starts a block in the present state, with a value of a type in acc1 unless that is nil.
func (fr *frame) place(label build.Label, value *formulae.Formula) {
	var vars []*formulae.Var
	for _, r := range fr.owned {
		vars = append(vars, fr.names[r])
	}
	if value == nil {
		fr.Annotate(label, vars, fr.precondition())
	} else {
		fr.Annotate(label, vars, formulae.Star(formulae.In(acc1, value), fr.precondition()))
	}
}

func (fr *frame) depth() slot { return slot(len(fr.cells)) }

// grow notes one more cell on the stack.
func (fr *frame) grow(t *formulae.Formula) slot {
	c := cell{Formula: t}
	if t == formulae.Int && len(fr.cells) > 0 {
		c.integers = 1 + fr.cells[len(fr.cells)-1].integers
	}
	fr.cells = append(fr.cells, c)
	return fr.depth() - 1
}

// forget notes that the stack is back at a depth.
func (fr *frame) forget(depth slot) { fr.cells = fr.cells[:depth] }

func (fr *frame) push(t *formulae.Formula) slot {
	fr.Emit(minikam.Push())
	return fr.grow(t)
}

func (fr *frame) pop() {
	fr.Emit(minikam.Pop())
	fr.forget(fr.depth() - 1)
}

func (fr *frame) popTo(depth slot) {
	for fr.depth() > depth {
		fr.pop()
	}
}

// dropTo is popTo that keeps acc1.
func (fr *frame) dropTo(depth slot) {
	if fr.depth() > depth {
		fr.Emit(minikam.Swap())
		fr.popTo(depth)
		fr.Emit(minikam.Swap())
	}
}

func (fr *frame) load(s slot)  { fr.Emit(minikam.SelectStack(int(fr.depth() - 1 - s))) }
func (fr *frame) store(s slot) { fr.Emit(minikam.StoreStack(int(fr.depth() - 1 - s))) }

// makeRegion pushes a new region, and names it by starting a block.
func (fr *frame) makeRegion(r *ir.Region) {
	fr.names[r], fr.owned = regionVar(len(fr.formals)+len(fr.owned)), append(fr.owned, r)
	fr.Emit(minikam.LetRgnInf())
	fr.handles[r] = fr.push(formulae.Single(fr.name(r)))
	fr.place(fr.newLabel("region"), nil)
}

// endRegions ends all that the function owns, as it is about to leave.
func (fr *frame) endRegions() {
	for _, r := range fr.owned {
		fr.load(fr.handles[r])
		fr.Emit(minikam.EndRgnInf())
	}
}

// leave returns the value in acc1.
func (fr *frame) leave() {
	fr.Emit(minikam.Swap())
	fr.endRegions()
	fr.reshape([]slot{fr.returnSlot}, minikam.Swap(), minikam.Ret())
}

// reshape makes the frame just the contents of some slots, using only acc1, and
// then emits instructions that do not come back.
func (fr *frame) reshape(sources []slot, exit ...machine.Draft) {
	defer func(cells []cell) { fr.cells = cells }(fr.cells)
	size := slot(len(sources))
	for fr.depth() < size {
		fr.push(formulae.Any)
	}
	// Slots that stay are filled in order: first from each other, then from those that go.
	moved := slices.Clone(sources)
	for i, from := range sources {
		if overwritten := from < slot(i) && moved[from] != from && moved[from] < size; overwritten {
			fr.load(from)
			moved[i] = fr.push(formulae.Any)
		}
	}
	for i, from := range moved {
		if from != slot(i) && from < size {
			fr.load(from)
			fr.store(slot(i))
		}
	}
	goes := map[slot][]slot{}
	for i, from := range moved {
		goes[from] = append(goes[from], slot(i))
	}
	for fr.depth() > size {
		fr.pop()
		for _, to := range goes[fr.depth()] {
			fr.store(to)
		}
	}
	fr.Emit(exit...)
}
