package derivation

import (
	"slices"

	"github.com/talcheck/tal/logic"
)

// A Bunch is a part of Δ as a tree: one line, or parts joined by "," or ";".
type Bunch struct {
	Line     logic.Line
	Parts    []*Bunch
	Adjacent bool
}

// BunchOf returns the tree of some hypotheses. It shows the adjacency that holds
// of them alone, so a group keeps its links only if all its members are there.
func BunchOf(c *logic.Context, lines []logic.Line) *Bunch {
	b := bunches{c, map[logic.Line][]logic.Line{}, map[logic.Line]*Bunch{}, map[logic.Line]bool{}}
	for _, l := range slices.Sorted(slices.Values(lines)) {
		b.whole[l] = &Bunch{Line: l}
		for seen := false; l != 0 && !seen; {
			_, _, group := c.Links(l)
			seen = b.members[group] != nil
			b.members[group], l = append(b.members[group], l), group
		}
	}
	for _, l := range c.Lines() {
		for absent := b.whole[l] == nil; absent && l != 0; _, _, l = c.Links(l) {
			b.partial[l] = true
		}
	}
	return b.group(0)
}

type bunches struct {
	c       *logic.Context
	members map[logic.Line][]logic.Line // of each group, and of 0
	whole   map[logic.Line]*Bunch       // the tree of each line and complete group
	partial map[logic.Line]bool
}

func (b *bunches) group(g logic.Line) *Bunch {
	var parts []*Bunch
	left := map[logic.Line]bool{}
	for _, l := range b.members[g] {
		if b.whole[l] == nil {
			b.whole[l] = b.group(l)
		}
		if left[l] = !b.partial[l]; b.partial[l] {
			parts = append(parts, b.whole[l])
		}
	}
	for _, l := range b.members[g] {
		if prev, _, _ := b.c.Links(l); !left[l] || left[prev] {
			continue
		}
		var chain []*Bunch
		for ; left[l]; _, l, _ = b.c.Links(l) {
			chain, left[l] = append(chain, b.whole[l]), false
		}
		parts = append(parts, joined(chain, true))
	}
	for _, l := range b.members[g] {
		if left[l] { // on a cycle of links, which only a contradiction has
			parts = append(parts, b.whole[l])
		}
	}
	return joined(parts, false)
}

func joined(parts []*Bunch, adjacent bool) *Bunch {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Bunch{Parts: parts, Adjacent: adjacent}
}

// Lines returns the hypotheses, from left to right.
func (b *Bunch) Lines() (lines []logic.Line) {
	if b.Line != 0 {
		return []logic.Line{b.Line}
	}
	for _, part := range b.Parts {
		lines = append(lines, part.Lines()...)
	}
	return lines
}
