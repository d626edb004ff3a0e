package talcheck_test

import "slices"

// This file decides the sequents of a world by trying every memory. A memory has
// a value or nothing at each named place. No formula can count other cells, so a
// wild site stands for any number of them: one site for those with other atoms,
// and one for those under each name beside a cell that :: speaks of.

type bruteForce struct {
	*world
	sites    []site // the world's places, then the wild ones
	memories []bruteMemory
	radix    int
}

// A bruteMemory's index among memories is its cells, with its wild sites above.
type bruteMemory struct {
	sites uint // a bit for each that it has
	cells int  // a digit for each named place: 0, or one more than a value's index
}

const namedSites = 1<<3 - 1

// entails reports whether right holds of each memory of left.
func (w *world) entails(left, right *expr) bool {
	b := &bruteForce{world: w, sites: append(slices.Clone(w.places), site{{atom: -1}}), radix: len(w.values) + 1}
	b.addNeighbours(left, "", false)
	b.addNeighbours(right, "", false)
	for wild := range uint(1) << (len(b.sites) - len(w.places)) {
		for cells := range b.radix * b.radix * b.radix {
			m := bruteMemory{wild << len(w.places), cells}
			for i := range w.places {
				m.sites |= uint(min(b.digit(m, i), 1)) << i
			}
			b.memories = append(b.memories, m)
		}
	}
	holds := b.table(right, "")
	return !slices.ContainsFunc(b.where(b.table(left, "")), func(m bruteMemory) bool { return !holds[b.join(m, bruteMemory{})] })
}

func (b *bruteForce) addNeighbours(e *expr, container string, ordered bool) {
	switch {
	case e.op == "in":
		b.addNeighbours(e.left, "r", ordered)
	case e.left != nil:
		b.addNeighbours(e.left, container, ordered || e.op == "::")
		b.addNeighbours(e.right, container, ordered || e.op == "::")
	case e.op == "cell" && ordered:
		for s := siteOf(container, e.name); len(s) > 0; s = s[:len(s)-1] {
			for _, step := range []int{-1, 1} {
				under := slices.Concat(s, site{{atom: -1}})
				if under[len(s)-1].offset += step; b.index(under) < 0 {
					b.sites = append(b.sites, under)
				}
			}
		}
	}
}

func (b *bruteForce) index(s site) int {
	return slices.IndexFunc(b.sites, func(other site) bool { return slices.Equal(s, other) })
}

func (b *bruteForce) digit(m bruteMemory, place int) int {
	for range place {
		m.cells /= b.radix
	}
	return m.cells % b.radix
}

// join returns the index of the union of two disjoint memories.
func (b *bruteForce) join(m, n bruteMemory) int {
	return int((m.sites|n.sites)>>len(b.places))*b.radix*b.radix*b.radix + m.cells + n.cells
}

func (b *bruteForce) where(table []bool) (memories []bruteMemory) {
	for i, holds := range table {
		if holds {
			memories = append(memories, b.memories[i])
		}
	}
	return memories
}

// table says of each memory whether it satisfies a formula.
func (b *bruteForce) table(e *expr, container string) []bool {
	if e.op == "in" {
		return b.table(e.left, "r")
	}
	var left, right []bool
	if e.left != nil {
		left, right = b.table(e.left, container), b.table(e.right, container)
	}
	table, place := make([]bool, len(b.memories)), b.index(siteOf(container, e.name))
	lefts, rights := b.where(left), b.where(right)
	for i, m := range b.memories {
		switch e.op {
		case "top":
			table[i] = true
		case "emp":
			table[i] = m.sites == 0
		case "cell":
			table[i] = m.sites == 1<<place && typeValues[e.typ]>>b.values[b.digit(m, place)-1]&1 != 0
		case "&":
			table[i] = left[i] && right[i]
		case "|":
			table[i] = left[i] || right[i]
		case "-o":
			table[i] = !slices.ContainsFunc(lefts, func(n bruteMemory) bool { return m.sites&n.sites&namedSites == 0 && !right[b.join(m, n)] })
		case "*", "::":
			for j := 0; left[i] && j < len(rights); j++ {
				if n := rights[j]; m.sites&n.sites&namedSites == 0 && !table[b.join(m, n)] {
					table[b.join(m, n)] = e.op == "*" || b.adjacent(m.sites, n.sites)
				}
			}
		}
	}
	return table
}

// adjacent is the definition of adjacency, for two sets of sites.
func (b *bruteForce) adjacent(m, n uint) bool {
	next := m == 0 || n == 0
	for i, p := range b.sites {
		for j := 0; m>>i&1 != 0 && j < len(b.sites); j++ {
			if n>>j&1 != 0 {
				gap := p.gap(b.sites[j])
				if gap <= 0 {
					return false
				}
				next = next || gap == 1 && !b.some(m, func(s site) bool { return p.gap(s) > 0 }) && !b.some(n, func(s site) bool { return s.gap(b.sites[j]) > 0 })
			}
		}
	}
	return next
}

func (b *bruteForce) some(sites uint, holds func(site) bool) bool {
	for i, s := range b.sites {
		if sites>>i&1 != 0 && holds(s) {
			return true
		}
	}
	return false
}

// gap returns how far q lies after p, or 0 if neither precedes the other.
func (p site) gap(q site) int {
	for i := range min(len(p), len(q)) {
		if p[i].atom != q[i].atom {
			return 0
		}
		if p[i] != q[i] {
			return q[i].offset - p[i].offset
		}
	}
	return 0
}
