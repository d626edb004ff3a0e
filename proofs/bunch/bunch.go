// Package bunch reads the links of a context's hypotheses as a tree.
package bunch

import (
	"slices"

	"github.com/talcheck/tal/logic"
)

// A Tree is a part of Δ as a tree: one line, or parts joined by "," or ";".
type Tree struct {
	Line     logic.Line
	Parts    []*Tree
	Adjacent bool
}

// Of returns the tree of some hypotheses. It shows the adjacency that holds
// of them alone, so a group keeps its links only if all its members are there.
func Of(c *logic.Context, lines []logic.Line) *Tree {
	b := bunches{c, map[logic.Line][]logic.Line{}, map[logic.Line]*Tree{}, map[logic.Line]bool{}}
	for _, l := range slices.Sorted(slices.Values(lines)) {
		b.whole[l] = &Tree{Line: l}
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
	whole   map[logic.Line]*Tree        // the tree of each line and complete group
	partial map[logic.Line]bool
}

func (b *bunches) group(g logic.Line) *Tree {
	var parts []*Tree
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
		var chain []*Tree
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

func joined(parts []*Tree, adjacent bool) *Tree {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Tree{Parts: parts, Adjacent: adjacent}
}

// Lines returns the hypotheses, from left to right.
func (b *Tree) Lines() (lines []logic.Line) {
	if b.Line != 0 {
		return []logic.Line{b.Line}
	}
	for _, part := range b.Parts {
		lines = append(lines, part.Lines()...)
	}
	return lines
}
