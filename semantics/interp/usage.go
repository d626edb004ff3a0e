package interp

// Usage is what a run has done with regions. The stack does not count.
type Usage struct {
	Regions   int64 // made
	Cells     int64 // allocated in all
	PeakCells int64 // the most that live regions have held at once

	held int64
}

// Usage returns what m has done with regions so far.
func (m *Machine) Usage() Usage { return m.usage }

// Size returns the number of pages and areas that m has. [Machine.Memory] takes
// time in proportion to it.
func (m *Machine) Size() int { return len(m.pages) + len(m.areas) }

func (m *Machine) countCells(r *region, n int64) {
	r.cells += n
	m.usage.Cells += n
	m.usage.held += n
	m.usage.PeakCells = max(m.usage.PeakCells, m.usage.held)
}

const (
	// sweepFloor keeps short runs whole, for whoever inspects their memory.
	sweepFloor = 8 << 20
	// endedCost is what a region adds to store.used for ever.
	endedCost = 48
)

// sweep gives back what ended regions take, if enough has been used since it
// last did. An area that something still points at keeps its name, so that a
// dangling pointer is always caught.
func (m *Machine) sweep() {
	if m.used < max(sweepFloor, m.sweepAt) {
		return
	}
	ended := func(a *area) bool { return a.serial != 0 && m.regions[a.region-1].ended }
	reached := make([]bool, len(m.areas))
	reach := func(words []word) {
		for _, w := range words {
			for ; w.kind == isPlace; w = m.areas[w.ref].parent {
				reached[w.ref] = true
			}
		}
	}
	reach(m.registers)
	reach(m.values)
	clear(m.recent[:])
	for key, p := range m.pages {
		if ended(&m.areas[key.area]) {
			delete(m.pages, key)
			m.used -= pageCost
		} else {
			reach(p.words[:])
		}
	}
	for i := range m.areas {
		if a := &m.areas[i]; !reached[i] && ended(a) {
			if a.parent.kind != isPlace {
				m.regions[a.region-1].place = word{}
				m.used += endedCost
			}
			delete(m.named, areaName{a.atom, a.parent})
			*a, m.spare = area{}, append(m.spare, int32(i))
			m.used -= areaCost
		}
	}
	limit := m.options.Memory
	m.sweepAt = max(m.used+limit/64, min(max(2*m.used, int64(len(m.areas))*areaCost), limit-limit/64))
}
