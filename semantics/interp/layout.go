package interp

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
)

// InitialLayout returns the memory in which main starts, less the registers
// that hold junk. In flat memory the return address ends the program.
func InitialLayout(set *machine.InstructionSet) semantics.Memory {
	d, l := set.Dialect, formulae.NewAtom("l")
	sp := semantics.Path(d.Registers[set.StackPointer])
	if set.Regions != nil {
		top := semantics.Path(set.Regions.Stack, l).Plus(1)
		return semantics.Join(semantics.Cell(d, sp, semantics.Pointer(top)), semantics.ReserveBelow(top))
	}
	top := semantics.Path(l).Plus(-d.Word)
	exit := semantics.Code(semantics.Label{Name: "exit", Block: semantics.Outside})
	return semantics.Join(semantics.Cell(d, sp, semantics.Pointer(top)), semantics.ReserveBelow(top), semantics.Cell(d, top, exit))
}

// install fills a new machine from a memory.
func (m *Machine) install(memory semantics.Memory) {
	d := m.set.Dialect
	m.named, m.pages, m.straddling, m.regionAt = map[areaName]int32{}, map[pageKey]*page{}, map[word]word{}, map[word]int32{}
	if !m.flat {
		m.stack = m.locate(semantics.Path(m.set.Regions.Stack))
		memory = m.installRegions(memory)
	}
	var registers semantics.Memory
	for r, atom := range d.Registers {
		v, _ := memory.Read(semantics.Path(atom), d.Word)
		m.registers[r] = m.word(v)
		registers = append(registers, semantics.JunkRun(semantics.Path(atom), d.Word)...)
	}
	memory = memory.Without(registers)
	for _, s := range memory {
		at := m.locate(s.Start)
		a := &m.areas[at.ref]
		a.own(s.Start.Offset, s.End)
		switch down, up := s.Start.Offset == semantics.NoStart, s.End == semantics.NoEnd; {
		case d.Guard != 0 && down && !up:
			a.floor = s.End - m.options.Reserve
		case d.Guard != 0 && up && !down:
			a.ceiling = s.Start.Offset + m.options.Reserve
		}
		if m.flat && s.Start.Offset == semantics.NoStart {
			m.stacks = append(m.stacks, nil)
			a.stack = int32(len(m.stacks))
		}
	}
	for _, s := range memory {
		width := s.End - s.Start.Offset
		if s.Value.Kind == semantics.IsJunk {
			continue
		}
		if width > d.Word { // only zeros come in such runs
			m.zero(m.locate(s.Start).ref, s.Start.Offset, s.End)
			continue
		}
		// The bytes of a place or a label may be spread over several spans.
		from := memory
		if s.Value.Kind == semantics.IsInteger || width == d.Word {
			from = semantics.Memory{s}
		} else {
			width = d.Word
		}
		if v, _ := from.Read(s.Start, width); v.Kind != semantics.IsJunk {
			m.write(m.locate(s.Start), machine.Width(width), m.word(v))
		}
	}
}

// installRegions takes each whole region(r) and each r[dead] out of a memory.
func (m *Machine) installRegions(memory semantics.Memory) (rest semantics.Memory) {
	rest = memory
	var reserves []semantics.Place
	for _, s := range memory {
		if s.Start.Depth() != 1 || s.Start.Atom.Register != 0 {
			continue
		}
		cells, next := semantics.Memory{s}, semantics.Junk
		switch s.Value.Kind {
		case semantics.IsDead:
		case semantics.IsLive:
			next, _ = memory.Read(m.nextCell(s.Start), 1)
			reserve, whole := memory.Run(next.Place, semantics.NoEnd)
			if !whole || !next.Place.Parent().Equal(s.Start) {
				continue
			}
			cells = semantics.Join(cells, reserve, semantics.JunkRun(m.nextCell(s.Start), 1))
		default:
			continue
		}
		rest, reserves = rest.Without(cells), append(reserves, next.Place)
		m.regions = append(m.regions, region{place: m.locate(s.Start), ended: s.Value.Kind == semantics.IsDead})
		m.regionAt[m.locate(s.Start)] = int32(len(m.regions))
	}
	for i, reserve := range reserves {
		m.regions[i].next = m.locate(reserve)
	}
	return rest
}

func (m *Machine) nextCell(region semantics.Place) semantics.Place {
	return region.Child(semantics.Name{Atom: m.set.Regions.Next})
}

// Memory returns the machine's memory, registers included. Its reserves are
// endless, wherever their guard pages are.
func (m *Machine) Memory() (memory semantics.Memory) {
	d := m.set.Dialect
	for r, w := range m.registers {
		memory = append(memory, semantics.Cell(d, semantics.Path(d.Registers[r]), m.value(w))...)
	}
	for _, r := range m.regions {
		if r.place.kind != isPlace {
			continue // swept
		}
		if place := m.place(r.place); r.ended {
			memory = append(memory, semantics.Cell(d, place, semantics.Dead)...)
		} else {
			memory = append(memory, semantics.Join(semantics.Cell(d, place, semantics.Live),
				semantics.Cell(d, m.nextCell(place), m.value(r.next)), semantics.ReserveFrom(m.place(r.next)))...)
		}
	}
	written := m.written()
	for i, a := range m.areas {
		if a.allocated {
			memory = append(memory, m.receipt(a)...)
		}
		if a.constant {
			continue
		}
		spans := written[int32(i)]
		slices.SortFunc(spans, func(s, t semantics.Span) int { return cmp.Compare(s.Start.Offset, t.Start.Offset) })
		for _, e := range a.owned {
			junkUpTo := func(end int64) {
				if e.start < end {
					memory = append(memory, semantics.Span{Start: m.place(word{kind: isPlace, ref: int32(i), bits: e.start}), End: end})
				}
			}
			for ; len(spans) > 0 && spans[0].End <= e.end; spans = spans[1:] {
				junkUpTo(spans[0].Start.Offset)
				memory, e.start = append(memory, spans[0]), spans[0].End
			}
			junkUpTo(e.end)
		}
	}
	return memory.Without(m.options.Constants)
}

// written returns the spans of each area that hold more than junk.
func (m *Machine) written() map[int32]semantics.Memory {
	d, spans := m.set.Dialect, map[int32]semantics.Memory{}
	add := func(at, w word) {
		if w.kind == isBytes && w.known == 0 {
			return
		}
		for _, s := range semantics.Cell(d, m.place(at), m.value(w)) {
			if s.Value.Kind != semantics.IsJunk {
				spans[at.ref] = append(spans[at.ref], s)
			}
		}
	}
	for _, p := range m.pages {
		for i, w := range p.words {
			add(word{kind: isPlace, ref: int32(p.area), bits: (p.number*pageWords + int64(i)) * d.Word}, w)
		}
	}
	for at, w := range m.straddling {
		add(at, w)
	}
	for ref, numbers := range m.zeroedPages() {
		for i := 0; i < len(numbers); i += 2 {
			if start, end := numbers[i]*pageBytes, numbers[i+1]*pageBytes; start < end {
				spans[ref] = append(spans[ref], semantics.ZeroRun(m.place(word{kind: isPlace, ref: ref, bits: start}), end-start)...)
			}
		}
	}
	return spans
}

// zeroedPages returns, for each area, where its runs of unwritten pages of zeros
// start and end, in turn.
func (m *Machine) zeroedPages() map[int32][]int64 {
	edges := map[int32][]int64{}
	for ref, a := range m.areas {
		for _, e := range a.zeroed {
			edges[int32(ref)] = append(edges[int32(ref)], e.start, e.end)
		}
	}
	for key := range m.pages {
		if m.areas[key.area].unwritten(key.number) != (word{}) {
			edges[int32(key.area)] = append(edges[int32(key.area)], key.number, key.number+1)
		}
	}
	for _, numbers := range edges {
		slices.Sort(numbers)
	}
	return edges
}
