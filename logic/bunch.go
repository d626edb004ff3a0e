package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A Line names a hypothesis of Δ. The zero Line is none.
type Line int32

// A bunch is Δ. Hypotheses are joined by "," unless prev and next link them
// into a sequence joined by ";". A "," inside such a sequence is a group: a
// line that is no hypothesis itself, and stands for those that name it.
//
// So exchange and associativity need no rules, and to weaken ";" to "," is to
// ignore a link. Nothing copies or drops a line.
type bunch struct {
	lines []line
	live  []Line  // the hypotheses, in no particular order
	slots []int32 // by line: its index in live, or -1
	moves []move  // the trail of slots
	used  []Line  // those that the introductions under way have used up
	trail []change
	aged  Line // lines from here on are newer than every mark

	stamp  Stamp // which every change of a line or a slot makes 0
	stamps Stamp // the latest
}

type line struct {
	formula           *formulae.Formula
	place             formulae.Term
	prev, next, group Line
	members           int32 // of a group
	held              int32 // see Memory.Hold
}

type change struct {
	line Line
	old  line
}

type move struct {
	line Line
	slot int32
}

type bunchMark struct {
	lines, live, used, trail, moves int32
	stamp                           Stamp
}

func count[T any](list []T) int32 { return int32(len(list)) }

// Roomy doubles a list that is full. Append grows a long one by less, which
// costs a giant block more in copying than all its rules.
func Roomy[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list)+1)
}

func (b *bunch) markBunch(m *bunchMark) {
	b.aged, m.stamp = Line(len(b.lines)), b.stamp
	m.lines, m.live, m.used, m.trail, m.moves = count(b.lines), count(b.live), count(b.used), count(b.trail), count(b.moves)
}

func (b *bunch) undoBunch(m bunchMark) {
	b.live = b.live[:cap(b.live)]
	for i := len(b.trail) - 1; i >= int(m.trail); i-- {
		b.lines[b.trail[i].line] = b.trail[i].old
	}
	for i := len(b.moves) - 1; i >= int(m.moves); i-- {
		old := b.moves[i]
		if b.slots[old.line] = old.slot; old.slot >= 0 {
			b.live[old.slot] = old.line
		}
	}
	b.slots, b.moves = b.slots[:m.lines], b.moves[:m.moves]
	b.lines, b.live, b.used, b.trail = b.lines[:m.lines], b.live[:m.live], b.used[:m.used], b.trail[:m.trail]
	b.aged, b.stamp = Line(m.lines), m.stamp
}

// edit returns a line for changing.
func (b *bunch) edit(l Line) *line {
	if b.stamp = 0; l < b.aged {
		b.trail = append(Roomy(b.trail), change{l, b.lines[l]})
	}
	return &b.lines[l]
}

func (b *bunch) setSlot(l Line, slot int32) {
	if b.stamp = 0; l < b.aged {
		b.moves = append(b.moves, move{l, b.slots[l]})
	}
	b.slots[l] = slot
}

// Lines returns the hypotheses. The slice is good until the next rule.
func (c *Context) Lines() []Line { return c.live[c.base:] }

// NextLine returns the number that the next new line will get.
func (c *Context) NextLine() Line { return Line(len(c.lines)) }

// Has reports whether l is a hypothesis of this judgment.
func (c *Context) Has(l Line) bool {
	return uint(l) < uint(len(c.slots)) && int(c.slots[l]) >= c.base
}

// Formula returns the F of a hypothesis F @ p.
func (c *Context) Formula(l Line) *formulae.Formula { return c.get(l).formula }

// Place returns the p of a hypothesis F @ p, in normal form.
func (c *Context) Place(l Line) formulae.Term { return c.Normal(c.get(l).place) }

// Peek returns a line as it is written, whether or not it is a hypothesis.
func (c *Context) Peek(l Line) (*formulae.Formula, formulae.Term) {
	return c.lines[l].formula, c.lines[l].place
}

// RunAt returns one of the latest lines, if it is a finite run that is written with just that place.
func (c *Context) RunAt(place formulae.Term) Line { return c.writtenAt(place, finite) }

// ReserveAt is RunAt for a reserve.
func (c *Context) ReserveAt(edge formulae.Term) Line { return c.writtenAt(edge, endless) }

func (c *Context) writtenAt(place formulae.Term, wanted class) Line {
	const latest = 24
	lines, isPath := c.live[max(c.base, len(c.live)-latest):], !place.Parent().IsRoot()
	for i := len(lines) - 1; i >= 0; i-- {
		if h := &c.lines[lines[i]]; h.place.Offset == place.Offset && (h.place.Base == place.Base || isPath && h.place.SameBase(place)) && classOf(h.formula) == wanted {
			return lines[i]
		}
	}
	return 0
}

// Along reports whether a line's place may end in a name with the given head.
// It lets a search pass over most lines quickly.
func (c *Context) Along(l Line, head *formulae.Var) bool {
	return c.lines[l].place.Head() == head || len(c.solved) > 0
}

// Links returns the lines or groups that ";" joins to l, and l's own group.
func (c *Context) Links(l Line) (prev, next, group Line) {
	h := &c.lines[l]
	return h.prev, h.next, h.group
}

// Members returns how many lines and groups a group was made of, lost ones included.
func (c *Context) Members(group Line) int { return int(c.lines[group].members) }

var errNoLine = &Error{"no such hypothesis"}

func (c *Context) get(l Line) *line {
	if !c.Has(l) {
		panic(errNoLine)
	}
	return &c.lines[l]
}

// expect returns a hypothesis whose connective is op.
func (c *Context) expect(l Line, op formulae.Op, reason string) (*formulae.Formula, formulae.Term) {
	h := c.get(l)
	require(h.formula.Op == op, reason)
	return h.formula, h.place
}

// lineCost is in steps. It keeps the memory that a budget can use within a gigabyte.
const lineCost = 3

// add joins a hypothesis to Δ, within a group or none.
func (c *Context) add(f *formulae.Formula, place formulae.Term, group Line) Line {
	c.Spend(lineCost)
	l := c.NextLine()
	c.stamp, c.lines = 0, append(Roomy(c.lines), line{})
	h := &c.lines[l]
	h.formula, h.place, h.group = f, place, group
	c.slots, c.live = append(c.slots, int32(len(c.live))), append(c.live, l)
	return l
}

// addAfter turns Δ(l) into Δ(l; f @ place), and addBefore into Δ(f @ place; l).
func (c *Context) addAfter(l Line, f *formulae.Formula, place formulae.Term) Line {
	return c.insert(l, c.lines[l].next, c.lines[l].group, f, place)
}

func (c *Context) addBefore(l Line, f *formulae.Formula, place formulae.Term) Line {
	return c.insert(c.lines[l].prev, l, c.lines[l].group, f, place)
}

func (c *Context) insert(prev, next, group Line, f *formulae.Formula, place formulae.Term) Line {
	l := c.add(f, place, group)
	c.link(prev, l)
	c.link(l, next)
	c.resize(group, 1)
	return l
}

func (c *Context) link(left, right Line) {
	if left != 0 {
		c.edit(left).next = right
	}
	if right != 0 {
		c.edit(right).prev = left
	}
}

func (c *Context) resize(group Line, by int32) {
	if group > 0 {
		c.edit(group).members += by
	}
}

// set replaces a hypothesis by another about the same memory.
func (c *Context) set(l Line, f *formulae.Formula, place formulae.Term) {
	h := c.edit(l)
	h.formula, h.place = f, place
}

// retire takes l from the hypotheses, and leaves its links.
func (c *Context) retire(l Line) {
	c.get(l)
	slot, last := c.slots[l], c.live[len(c.live)-1]
	if last != l {
		c.live[slot] = last
		c.setSlot(last, slot)
	}
	c.live = c.live[:len(c.live)-1]
	c.setSlot(l, -1)
}

// revive makes a retired line a hypothesis again.
func (c *Context) revive(l Line) {
	c.setSlot(l, int32(len(c.live)))
	c.live = append(c.live, l)
}

// unlink breaks the adjacency around a retired line. Its group still counts
// it, and so can never be complete again.
func (c *Context) unlink(l Line) {
	c.link(c.lines[l].prev, 0)
	c.link(0, c.lines[l].next)
}

// vanish removes a line whose memory is empty, which makes its neighbours adjacent.
func (c *Context) vanish(l Line) {
	c.retire(l)
	c.link(c.lines[l].prev, c.lines[l].next)
	c.resize(c.lines[l].group, -1)
}
