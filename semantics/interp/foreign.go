package interp

import (
	"fmt"
	"io"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
)

type function func(m *Machine, arguments []word) word

// library holds the foreign functions that a run from the start has. No other
// run could tell which of its cells came from malloc.
var library = map[string]function{
	"malloc": (*Machine).malloc,
	"free":   (*Machine).free,
	"write":  (*Machine).output,
}

// callOutside runs a block whose code is not in the program, or else leaves.
func (m *Machine) callOutside(b *machine.Block) {
	function, convention := m.library[b.Name], m.set.Convention
	if function == nil || b.Linkage != machine.Foreign {
		m.outcome.Status, m.outcome.Label = Left, &semantics.Label{Name: b.Name, Block: semantics.Outside, Annotation: &semantics.Closure{Formula: b.Type.Body()}}
		return
	}
	var arguments []word
	for _, r := range convention.Arguments {
		arguments = append(arguments, m.registers[r])
	}
	result := function(m, arguments)
	for r := range m.registers {
		if r := machine.Register(r); r != m.set.StackPointer && !slices.Contains(convention.CalleeSaved, r) {
			m.registers[r] = junk(machine.Word, m.outcome.Pos)
		}
	}
	m.registers[convention.Result] = result
	p := (*primitives)(m)
	top := p.Register(m.set.StackPointer)
	back := p.Load(top, machine.Word)
	p.SetRegister(m.set.StackPointer, p.Offset(top, m.set.Dialect.Word))
	m.clobberBelow(m.registers[m.set.StackPointer])
	p.Jump(back)
}

func (m *Machine) size(w word) int64 {
	if !w.isInteger(machine.Word) {
		m.misuse(w, machine.Word, "a size")
	}
	return w.bits
}

// malloc returns a block of junk, or 0 if that could never fit.
func (m *Machine) malloc(arguments []word) word {
	size := m.size(arguments[0])
	if size < 0 || size > m.options.Memory {
		return integer(0)
	}
	block := m.newArea(area{atom: formulae.NewAtom(fmt.Sprint("block", len(m.areas))), addressable: true, allocated: true})
	if size > 0 {
		m.areas[block.ref].own(0, size)
	}
	return block
}

// receipt returns heap.p[S(n)], by which types know a block of n bytes at p from malloc.
func (m *Machine) receipt(block area) semantics.Memory {
	size := int64(0)
	if block.owned != nil {
		size = block.owned[0].end
	}
	return semantics.Cell(m.set.Dialect, semantics.Path(m.set.Heap, block.atom), semantics.Integer(size))
}

func (m *Machine) free(arguments []word) word {
	if block := arguments[0]; !block.isInteger(machine.Word) || block.bits != 0 {
		if block.kind != isPlace || block.bits != 0 || !m.areas[block.ref].allocated {
			m.misuse(block, machine.Word, "a block from malloc that has not been freed")
		}
		a := &m.areas[block.ref]
		for _, e := range a.owned {
			m.dropPages(block.ref, e.end)
		}
		a.owned, a.allocated = nil, false
	}
	return junk(machine.Word, m.outcome.Pos)
}

// dropPages forgets the first size places of an area.
func (m *Machine) dropPages(area int32, size int64) {
	drop := func(key pageKey) {
		if key.area == int64(area) && m.pages[key] != nil {
			delete(m.pages, key)
			m.used -= pageCost
		}
	}
	if size/pageBytes > int64(len(m.pages)) { // few of a huge block's pages can have been written
		for key := range m.pages {
			drop(key)
		}
		return
	}
	for number := int64(0); number*pageBytes < size; number++ {
		drop(pageKey{int64(area), number})
	}
}

// output is write, for standard output and standard error.
func (m *Machine) output(arguments []word) word {
	file, at, size := arguments[0], arguments[1], m.size(arguments[2])
	if !file.isInteger(4) {
		m.misuse(file, 4, "a file descriptor")
	}
	if at.kind != isPlace && size != 0 {
		m.misuse(at, machine.Word, "an address")
	}
	var text []byte
	for ; uint64(len(text)) < uint64(size); at.bits++ {
		m.checkAccess(at, 1, "reads")
		b := m.read(at, 1)
		if !b.isInteger(1) {
			m.misuse(b, 1, "bytes to write")
		}
		text = append(text, byte(b.bits))
	}
	to, open := map[int64]io.Writer{1: m.options.Stdout, 2: m.options.Stderr}[file.signed(4)]
	if to != nil {
		_, err := to.Write(text)
		open = err == nil
	}
	if !open {
		return integer(-1)
	}
	return integer(size)
}
