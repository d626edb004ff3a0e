package interp

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
)

// An area is all the places that differ only in their last offset.
type area struct {
	atom   semantics.Atom // nil until an area that the run made is first named
	parent word           // a place, or junk directly under the root
	owned  []extent       // in order, with gaps between them
	zeroed []extent       // the numbers of the pages that hold zeros until they are written
	// Places before floor or from ceiling on are past the end of a reserve.
	floor, ceiling int64
	clean          int64 // in a stack, there is only junk before this offset
	stack          int32 // one more than an index into store.stacks, or 0
	region         int32 // one more than the index of the region that it names or lies in, or 0
	serial         int32 // of an area that the run made
	addressable    bool
	constant       bool // it is a program's constant data
	allocated      bool // by malloc, and not yet freed
}

type areaName struct {
	atom   semantics.Atom
	parent word
}

type extent struct{ start, end int64 }

// compare says whether e lies before n, around it, or after it.
func (e extent) compare(n int64) int {
	switch {
	case e.end <= n:
		return -1
	case e.start > n:
		return 1
	}
	return 0
}

// own adds places that a lacks.
func (a *area) own(start, end int64) {
	i, _ := slices.BinarySearchFunc(a.owned, start, extent.compare)
	owned := slices.Concat(a.owned[:i], []extent{{start, end}}, a.owned[i:]) // a copy, since clones share it
	for j := min(i+1, len(owned)-1); j >= max(i, 1); j-- {
		if owned[j-1].end == owned[j].start {
			owned[j-1].end = owned[j].end
			owned = slices.Delete(owned, j, j+1)
		}
	}
	a.owned = owned
}

func (a *area) owns(offset, n int64) bool {
	for _, e := range a.owned {
		if e.start <= offset && offset < e.end && uint64(e.end-offset) >= uint64(n) {
			return true
		}
	}
	return false
}

func (s *store) newArea(a area) word {
	a.floor, a.ceiling, a.clean = semantics.NoStart, semantics.NoEnd, semantics.NoEnd
	s.used += areaCost
	index := int32(len(s.areas))
	if last := len(s.spare) - 1; last >= 0 {
		index, s.spare = s.spare[last], s.spare[:last]
		s.areas[index] = a
	} else {
		s.areas = append(s.areas, a)
	}
	if a.atom != nil {
		s.named[areaName{a.atom, a.parent}] = index
	}
	return word{kind: isPlace, ref: index}
}

// A region stands for the cells of region(r), or for r[dead]. They are kept
// out of the areas, so that no access can reach them.
type region struct {
	place, next word
	cells       int64
	objects     int32
	ended       bool
	endedAt     formulae.Pos
}

// places returns the number of places that an access covers.
func (m *Machine) places(width machine.Width) int64 { return min(int64(width), m.set.Dialect.Word) }

// checkAccess stops the machine unless it may read or write at a place.
func (m *Machine) checkAccess(at word, width machine.Width, verb string) {
	a, n := &m.areas[at.ref], m.places(width)
	if !a.addressable || !a.owns(at.bits, n) || at.bits < a.floor || at.bits+n > a.ceiling ||
		a.region != 0 && m.regions[a.region-1].ended && a.parent != m.stack {
		m.refuseAccess(at, n, verb)
	}
}

func (m *Machine) checkWritable(at word, width machine.Width) {
	if place := m.place(at); m.areas[at.ref].constant || !m.options.Constants.Disjoint(semantics.JunkRun(place, m.places(width))) {
		m.stop(Stuck, "writes %s, which is constant", place)
	}
}

func (m *Machine) refuseAccess(at word, n int64, verb string) {
	a, place, guard := &m.areas[at.ref], m.place(at), m.set.Dialect.Guard
	status, why := Stuck, "which is not in memory"
	if n > 1 {
		verb = fmt.Sprintf("%s %d bytes at", verb, n)
		why = "which are not all in memory"
	}
	switch inRegion := a.region != 0 && a.addressable; {
	case place.Atom.Register != 0:
		why = "but a register has no address"
	case inRegion && m.regions[a.region-1].ended:
		why = "but " + m.blameEnd(&m.regions[a.region-1])
	case inRegion:
		why = fmt.Sprintf("which is in no object allocated in region %s", place.Parent())
	case !a.addressable && place.Depth() == 2:
		why = fmt.Sprintf("but %s is not a live region", place.Parent())
	case !a.addressable:
		why = "which is neither on the stack nor inside a region"
	case a.owns(at.bits, n) && (at.bits < a.floor && at.bits >= a.floor-guard ||
		at.bits+n > a.ceiling && at.bits+n <= a.ceiling+guard):
		status, why = Aborted, "in the guard page at the end of a reserve"
	case a.owns(at.bits, n):
		why = "beyond the guard page at the end of a reserve"
	case len(a.owned) == 1 && a.owned[0].start == semantics.NoStart:
		why = "which is above everything on the stack"
	}
	m.stop(status, "%s %s, %s", verb, place, why)
}

func (m *Machine) blameEnd(r *region) string {
	ended := fmt.Sprintf("region %s was ended", m.place(r.place))
	if r.endedAt != 0 {
		m.outcome.Cause, m.outcome.CauseNote = r.endedAt, ended+" here"
	}
	return ended
}

func (m *Machine) newRegion() word {
	m.usage.Regions++
	id := int32(len(m.regions) + 1)
	m.regions = append(m.regions, region{place: m.newArea(area{region: id, serial: id})})
	m.renewReserve(id)
	return m.regions[id-1].place
}

// renewReserve moves a region's reserve to a fresh atom.
func (m *Machine) renewReserve(id int32) {
	m.sweep()
	r := &m.regions[id-1]
	r.objects++
	r.next = m.newArea(area{parent: r.place, region: id, serial: r.objects, addressable: true})
}

// liveRegion returns the number of the region that w must name.
func (m *Machine) liveRegion(w word, verb string) int32 {
	if w.kind != isPlace {
		m.misuse(w, machine.Word, "a region")
	}
	id := m.areas[w.ref].region
	if id == 0 || m.regions[id-1].place != w {
		id = m.regionAt[w]
	}
	if id == 0 {
		m.stop(Stuck, "%s %s, which is not a live region", verb, m.place(w))
	}
	if r := &m.regions[id-1]; r.ended {
		m.stop(Stuck, "%s %s, but %s", verb, m.place(w), m.blameEnd(r))
	}
	return id
}

func (m *Machine) endRegion(w word) {
	r := &m.regions[m.liveRegion(w, "ends")-1]
	r.ended, r.endedAt = true, m.outcome.Pos
	m.usage.held -= r.cells
}

func (m *Machine) allocate(w word, n int64) word {
	id := m.liveRegion(w, "allocates in")
	object := m.regions[id-1].next
	m.countCells(&m.regions[id-1], n)
	if n > 0 {
		// An object that reached NoEnd would be taken for a reserve.
		m.areas[object.ref].own(object.bits, min(m.offset(object, n).bits, semantics.NoEnd-1))
	}
	m.renewReserve(id)
	return object
}
