package interp

import (
	"container/heap"
	"slices"

	"github.com/talcheck/tal/semantics/machine"
)

// A store holds the contents of memory. It keeps only the pages that have been
// written, so junk and zeroed data cost nothing.
type store struct {
	areas   []area
	named   map[areaName]int32 // the areas that have an atom
	regions []region
	// regionAt indexes the regions that the machine started with by place.
	regionAt map[word]int32
	pages    map[pageKey]*page
	recent   [64]*page // a cache in front of pages
	// straddling has the places and labels that lie across two words of flat
	// memory. Their bytes are junk in the pages.
	straddling map[word]word
	// stacks has, for each area of flat memory that begins with a reserve,
	// the pages that may hold more than junk.
	stacks []pageHeap
	used   int64 // bytes, roughly

	usage   Usage
	sweepAt int64   // the value of used at which ended regions are next swept
	spare   []int32 // areas that sweeps have emptied
}

const (
	pageWords = 8
	pageBytes = 8 * pageWords // in flat memory

	// What each thing adds to store.used, with room for tables to grow.
	pageCost       = 224
	areaCost       = 192
	straddlingCost = 64
)

type pageKey struct{ area, number int64 }

type page struct {
	pageKey
	words  [pageWords]word
	listed bool // in store.stacks
}

// page returns the page with an area's index'th word, or nil if it has never
// been written.
func (s *store) page(area int32, index int64) *page {
	key := pageKey{int64(area), index >> 3}
	cached := &s.recent[uint64(key.area*11+key.number)%uint64(len(s.recent))]
	if *cached == nil || (*cached).pageKey != key {
		*cached = s.pages[key]
	}
	return *cached
}

func (s *store) get(area int32, index int64) word {
	if p := s.page(area, index); p != nil {
		return p.words[index&(pageWords-1)]
	}
	return s.areas[area].unwritten(index >> 3)
}

// unwritten returns what each word of a page holds until it is written.
func (a *area) unwritten(number int64) word {
	if _, zeroed := slices.BinarySearchFunc(a.zeroed, number, extent.compare); zeroed {
		return integer(0)
	}
	return word{}
}

// slot returns an area's index'th word, to be written.
func (s *store) slot(area int32, index int64) *word {
	p := s.page(area, index)
	if p == nil {
		p = &page{pageKey: pageKey{int64(area), index >> 3}}
		if w := s.areas[area].unwritten(p.number); w != (word{}) {
			for i := range p.words {
				p.words[i] = w
			}
		}
		s.pages[p.pageKey] = p
		s.used += pageCost
	}
	if !p.listed && s.areas[area].stack != 0 {
		p.listed = true
		heap.Push(&s.stacks[s.areas[area].stack-1], p)
	}
	return &p.words[index&(pageWords-1)]
}

func (m *Machine) read(at word, width machine.Width) word {
	if m.set.Dialect.Word == 1 {
		return m.get(at.ref, at.bits)
	}
	index, offset, pos := at.bits>>3, uint8(at.bits&7), m.outcome.Pos
	first := machine.Width(8 - offset) // the bytes up to the next word
	if width <= first {
		return m.get(at.ref, index).extract(offset, width, false, pos)
	}
	if whole, ok := m.straddling[at]; ok && width == machine.Word {
		return whole
	}
	return m.get(at.ref, index).extract(offset, first, false, pos).
		insert(uint8(first), width-first, m.get(at.ref, index+1), pos)
}

func (m *Machine) write(at word, width machine.Width, w word) {
	if m.set.Dialect.Word == 1 {
		*m.slot(at.ref, at.bits) = w
		return
	}
	a := &m.areas[at.ref]
	a.clean = min(a.clean, at.bits)
	if len(m.straddling) > 0 {
		for start := at.bits - 7; start < at.bits+int64(width); start++ {
			m.breakStraddling(at.ref, start)
		}
	}
	index, offset, pos := at.bits>>3, uint8(at.bits&7), m.outcome.Pos
	first := machine.Width(8 - offset)
	slot := m.slot(at.ref, index)
	*slot = slot.insert(offset, min(width, first), w, pos)
	if width <= first {
		return
	}
	slot = m.slot(at.ref, index+1)
	*slot = slot.insert(0, width-first, w.extract(uint8(first), width-first, false, pos), pos)
	if width == machine.Word && w.kind != isBytes {
		m.straddling[at] = w
		m.used += straddlingCost
	}
}

func (s *store) breakStraddling(area int32, offset int64) {
	at := word{kind: isPlace, ref: area, bits: offset}
	if _, ok := s.straddling[at]; ok {
		delete(s.straddling, at)
		s.used -= straddlingCost
	}
}

// clobberBelow makes junk of the reserve below the stack pointer, as a signal
// handler might. It visits only what was written since it last passed.
func (m *Machine) clobberBelow(sp word) {
	if sp.kind != isPlace || m.areas[sp.ref].stack == 0 || m.program.FiniteStacks {
		return
	}
	a := &m.areas[sp.ref]
	top, written := min(sp.bits, a.owned[0].end), &m.stacks[a.stack-1]
	if a.clean >= top {
		return
	}
	lost := junk(machine.Word, m.outcome.Pos)
	for len(*written) > 0 {
		p := (*written)[0]
		start := p.number * pageBytes
		for offset := max(start, a.clean&^7); offset < min(top, start+pageBytes); offset += 8 {
			w := &p.words[offset>>3&(pageWords-1)]
			*w = w.insert(0, machine.Width(min(8, top-offset)), lost, m.outcome.Pos)
			for i := offset; len(m.straddling) > 0 && i < min(top, offset+8); i++ {
				m.breakStraddling(sp.ref, i)
			}
		}
		if top < start+pageBytes {
			break
		}
		heap.Pop(written).(*page).listed = false
	}
	a.clean = top
}

// A pageHeap has its lowest page first.
type pageHeap []*page

func (h pageHeap) Len() int           { return len(h) }
func (h pageHeap) Less(i, j int) bool { return h[i].number < h[j].number }
func (h pageHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *pageHeap) Push(p any)        { *h = append(*h, p.(*page)) }

func (h *pageHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
