package interp

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
)

// Constants returns a program's constant data, which is in no machine's Memory.
func Constants(program *machine.Program) semantics.Memory {
	m := StartAt(program, program.Main, nil, Options{})
	rest := m.Memory()
	for i := range m.areas {
		m.areas[i].constant = false
	}
	return m.Memory().Without(rest)
}

// installStatics adds the program's constant data, or else its writable data.
func (m *Machine) installStatics(constant bool) {
	for _, data := range m.program.Statics() {
		if data.Constant != constant {
			continue
		}
		at := m.locate(semantics.Path(data.Atom))
		if m.areas[at.ref].constant = constant; m.areas[at.ref].owned != nil {
			continue // Options.Constants has it
		}
		for _, p := range data.Pieces {
			m.installPiece(at.ref, p)
		}
	}
}

func (m *Machine) installPiece(ref int32, p machine.Piece) {
	switch a := &m.areas[ref]; {
	case p.Cell == formulae.Below:
		m.stacks = append(m.stacks, nil)
		a.floor, a.stack = p.Offset, int32(len(m.stacks))
		a.own(semantics.NoStart, p.End())
	case p.Cell == formulae.Above:
		a.ceiling = p.End()
		a.own(p.Offset, semantics.NoEnd)
	case p.Count > 0:
		a.own(p.Offset, p.End())
		if p.Cell.Op == formulae.OpJunk {
			break
		}
		if p.Values == nil {
			m.zero(ref, p.Offset, p.End())
		}
		for i, n := range p.Values {
			m.write(word{kind: isPlace, ref: ref, bits: p.Offset + int64(i)*p.Width()}, machine.Width(p.Width()), integer(n))
		}
	}
	if m.used > m.options.Memory {
		m.outcome.Status = OutOfMemory
	}
}

// shortRun is the most bytes of zeros that are written out, and so listed word by word.
const shortRun = 1024

// zero fills bytes of an area that have never been written.
func (m *Machine) zero(ref int32, start, end int64) {
	if end-start > shortRun {
		pages := extent{(start + pageBytes - 1) &^ (pageBytes - 1) / pageBytes, end &^ (pageBytes - 1) / pageBytes}
		m.zero(ref, start, pages.start*pageBytes)
		a := &m.areas[ref]
		i, _ := slices.BinarySearchFunc(a.zeroed, pages.start, extent.compare)
		a.zeroed, start = slices.Insert(a.zeroed, i, pages), pages.end*pageBytes
	}
	for ; start < end; start++ {
		m.write(word{kind: isPlace, ref: ref, bits: start}, 1, integer(0))
	}
}

// static returns the address of static data.
func (m *Machine) static(block int) word {
	at, ok := m.statics[block]
	if !ok {
		at = m.locate(semantics.Path(m.program.Blocks[block].Data.Atom))
		m.statics[block] = at
	}
	return at
}
