// Package picture draws formulae and memories, as text and as SVG, and says
// which part of a formula describes which cells.
//
// A formula is first taken apart into pieces, each at its place. The pieces
// are put in order, and become both the parts of a [View] and its [Picture].
package picture

import (
	"iter"
	"slices"
)

// A Picture is registers beside the rest of a memory.
type Picture struct {
	Registers []*Cell `json:"registers"`
	Memory    *Box    `json:"memory"`
}

// A Box is a place with cells inside it, such as the stack or a region. It may
// also be a formula with several sides, which are then boxes without titles.
type Box struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Dead    bool   `json:"dead,omitempty"`
	Changed bool   `json:"changed,omitempty"`
	// The cells of a strip are adjacent, from the lowest place to the highest.
	Strips [][]*Cell `json:"strips,omitempty"`
	Boxes  []*Box    `json:"boxes,omitempty"`
}

// A Cell is one row of a picture.
type Cell struct {
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"` // within its box
	Value   string `json:"value"`
	Target  string `json:"target,omitempty"` // the ID of what it points at
	Changed bool   `json:"changed,omitempty"`

	place string // from the root
}

// A Kind says what a cell stands for.
type Kind string

const (
	Value   Kind = "value"
	Junk    Kind = "junk"
	Run     Kind = "run" // an array, or several places of junk
	Reserve Kind = "reserve"
	Folded  Kind = "folded"  // a formula whose cells are not listed
	Outside Kind = "outside" // a place that is pointed at, and not owned
	Omitted Kind = "omitted" // what a big picture leaves out
)

// Cells yields the registers, and then the memory from top to bottom.
func (p Picture) Cells() iter.Seq[*Cell] {
	cells := slices.Clone(p.Registers)
	for _, b := range p.Memory.all() {
		cells = append(cells, slices.Concat(b.Strips...)...)
	}
	return slices.Values(cells)
}

// all returns b and every box inside it.
func (b *Box) all() []*Box {
	if b == nil {
		return nil
	}
	boxes := []*Box{b}
	for _, inner := range b.Boxes {
		boxes = append(boxes, inner.all()...)
	}
	return boxes
}

// An arrow runs between two heights, in a lane that it shares only with arrows
// that it does not meet or that end where it does.
type arrow struct {
	from, to, lane int
	dead           bool // it ends in a dead region
}

// route gives each arrow a lane, the shortest nearest, and returns how many there are.
func route(arrows []arrow) (lanes int) {
	span := func(a arrow) (top, bottom int) { return min(a.from, a.to), max(a.from, a.to) }
	length := func(a arrow) int { return max(a.from-a.to, a.to-a.from) }
	slices.SortStableFunc(arrows, func(a, b arrow) int { return length(a) - length(b) })
	for i := range arrows {
		a := &arrows[i]
		top, bottom := span(*a)
		for slices.ContainsFunc(arrows[:i], func(b arrow) bool {
			otherTop, otherBottom := span(b)
			return b.lane == a.lane && b.to != a.to && top <= otherBottom && otherTop <= bottom
		}) {
			a.lane++
		}
		lanes = max(lanes, a.lane+1)
	}
	return lanes
}
