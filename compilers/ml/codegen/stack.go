package codegen

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/build"
)

// This file moves values to and from the stack.

// A slot is a cell of the frame, counted from its first argument.
type slot int

func (fr *frame) depth() slot { return slot(len(fr.cells)) }

// forget notes that the stack is back at a depth.
func (fr *frame) forget(depth slot) { fr.cells = fr.cells[:depth] }

// consume notes that an instruction has used and popped the cells from a depth on.
func (fr *frame) consume(depth slot) {
	for s := depth; s < fr.depth(); s++ {
		fr.read(s)
	}
	fr.forget(depth)
}

func (fr *frame) push(t *formulae.Formula) slot {
	fr.Emit(minikam.Push())
	return fr.grow(t)
}

func (fr *frame) pop() {
	fr.Emit(minikam.Pop())
	fr.consume(fr.depth() - 1)
}

func (fr *frame) load(s slot) {
	fr.read(s)
	fr.Emit(minikam.SelectStack(int(fr.depth() - 1 - s)))
}

func (fr *frame) store(s slot) {
	fr.overwritten = max(fr.overwritten, s+1)
	fr.Emit(minikam.StoreStack(int(fr.depth() - 1 - s)))
}

func (fr *frame) pushCopy(s slot) slot {
	fr.load(s)
	return fr.push(fr.cells[s].Formula)
}

// longDrop is the fewest cells that are popped by a call, so that the many ways
// out of a deep frame share their code.
const longDrop = 32

// popTo discards cells, and keeps acc2.
func (fr *frame) popTo(depth slot) {
	for fr.depth() > depth {
		n := 1 << (bits.Len(uint(fr.depth()-depth)) - 1)
		if n >= longDrop {
			fr.Emit(minikam.Call(fr.dropper(n)))
		} else {
			n = 1
			fr.Emit(minikam.Pop())
		}
		fr.forget(fr.depth() - slot(n))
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

// dropper returns a routine that discards n cells, and keeps acc2.
func (g *generator) dropper(n int) build.Label {
	if g.droppers[n] == nil {
		g.droppers[n] = build.NewLabel(g.unique("drop"))
		g.later = append(g.later, func() {
			vars, precondition := dropping(n)
			g.Annotate(g.droppers[n], vars, precondition)
			g.Emit(minikam.Pop(), minikam.StoreStack(n-1))
			for range n - 1 {
				g.Emit(minikam.Pop())
			}
			g.Emit(minikam.Ret())
		})
	}
	return g.droppers[n]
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
	goes := map[slot][]slot{}
	for i, from := range moved {
		switch {
		case from == slot(i):
			fr.read(from)
		case from < size:
			fr.load(from)
			fr.store(slot(i))
		default:
			goes[from] = append(goes[from], slot(i))
		}
	}
	for _, from := range slices.Backward(slices.Sorted(maps.Keys(goes))) {
		fr.popTo(from + 1)
		fr.pop()
		for _, to := range goes[from] {
			fr.store(to)
		}
	}
	fr.popTo(size)
	fr.Emit(exit...)
}
