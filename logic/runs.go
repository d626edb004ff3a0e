package logic

import "github.com/talcheck/tal/formulae"

// This file holds the axioms of runs: cells, arrays, junk and reserves.

// IsRun reports whether f covers neighbouring places from the one it is seen from.
func IsRun(f *formulae.Formula) bool {
	return formulae.OpBelow <= f.Op && f.Op <= formulae.OpNarrowIs || f.IsType()
}

// IsReserve reports whether f is a reserve whose edge is the place it is seen from.
func IsReserve(f *formulae.Formula) bool { return f.Op == formulae.OpBelow || f.Op == formulae.OpAbove }

// Element returns what each cell of a finite run holds. Junk is its own element.
func Element(run *formulae.Formula) *formulae.Formula {
	if run.Op == formulae.OpArray {
		return run.Body()
	}
	return run
}

// Size returns the number of places in a finite run.
func (c *Context) Size(run *formulae.Formula) formulae.Term {
	if run.Op == formulae.OpJunk || run.Op == formulae.OpArray {
		return c.sizeOfMany(run)
	}
	return formulae.Number(c.Dialect.Width(run))
}

func (c *Context) sizeOfMany(run *formulae.Formula) formulae.Term {
	if run.Op == formulae.OpJunk {
		return run.Term
	}
	if width := c.Dialect.Width(run.Body()); c.product.factor != width || c.product.of != run.Term {
		c.product = product{c.arena.AddTimes(formulae.Term{}, width, run.Term), run.Term, width}
	}
	return c.product.Term
}

// A product is the last size of an array, which is usually asked for again.
type product struct {
	formulae.Term
	of     formulae.Term
	factor int64
}

// Bounds returns a run's first place and the place after its last, and whether
// it surely is not empty. A bound that a line lacks is the zero Term.
func (c *Context) Bounds(l Line) (start, end formulae.Term, solid bool) { return c.bounds(c.get(l)) }

func (c *Context) bounds(h *line) (start, end formulae.Term, solid bool) {
	switch p := c.Normal(h.place); {
	case !IsRun(h.formula):
		return start, end, false
	case h.formula.Op == formulae.OpBelow:
		return start, p, true
	case h.formula.Op == formulae.OpAbove:
		return p, end, true
	default:
		size := c.Size(h.formula)
		return p, p.Add(size), size.Base == nil && size.Offset > 0 || size.Base != nil && c.Plainly(Fact{Op: formulae.OpLess, B: size})
	}
}

// Covers reports whether a run includes size places from p on, and how far
// from the run's own place they start.
func (c *Context) Covers(l Line, p, size formulae.Term) (skipped formulae.Term, ok bool) {
	f := c.Formula(l)
	if c.lines[l].place == p && size == formulae.Number(c.Dialect.Word) && f.IsType() {
		return skipped, true
	}
	skipped, ok = c.arena.Distance(c.Normal(p), c.Place(l))
	switch {
	case !ok || !IsRun(f):
		return skipped, false
	case f.Op == formulae.OpBelow:
		return skipped, c.AtMost(skipped.Add(size), formulae.Term{})
	case f.Op == formulae.OpAbove:
		return skipped, c.AtMost(formulae.Term{}, skipped)
	}
	return skipped, c.inside(skipped, size, c.Size(f))
}

func (c *Context) inside(skipped, size, whole formulae.Term) bool {
	return c.AtMost(formulae.Term{}, skipped) && c.AtMost(skipped.Add(size), whole)
}

// Divides reports whether t is written as a multiple of k.
func Divides(k int64, t formulae.Term) bool {
	for _, m := range t.Sum() {
		if m.Factor%k != 0 {
			return false
		}
	}
	return t.Offset%k == 0
}

// longestRun bounds a run of bytes: addresses fit in 57 bits.
const longestRun = 1 << 57

// Measure learns what a run's existence implies: its length is not negative
// and fits in memory, and if it is not empty, it is at a place.
func (c *Context) Measure(l Line) {
	f, p := c.Formula(l), c.Place(l)
	require(IsRun(f), "Measure: not a run")
	if f.Op == formulae.OpJunk || f.Op == formulae.OpArray {
		c.assume(Fact{formulae.Term{}, formulae.OpLessEqual, f.Term})
		if c.Dialect.Word > 1 {
			c.assume(Fact{c.Size(f), formulae.OpLessEqual, formulae.Number(longestRun)})
		}
	}
	if _, _, solid := c.Bounds(l); solid && !p.IsRoot() {
		c.assume(Fact{A: Prefixes(p)[0], Op: formulae.OpAt})
	}
}

// Split rewrites junk(l, n) to junk(l, k); junk(l+k, n-k), for 0 ≤ k ≤ n, and
// an array likewise. It returns the second line.
func (c *Context) Split(l Line, k formulae.Term) Line {
	f, p := c.Formula(l), c.Place(l)
	require(f.Op == formulae.OpJunk || f.Op == formulae.OpArray, "Split: neither junk nor an array")
	require(k.Head() == nil && c.inside(k, formulae.Term{}, f.Term), "Split: the cut is outside the run")
	part := func(n formulae.Term) *formulae.Formula {
		if f.Op == formulae.OpJunk {
			return formulae.Junk(n)
		}
		return formulae.Array(n, f.Body())
	}
	c.set(l, part(k), p)
	return c.addAfter(l, part(f.Term.Sub(k)), p.Add(c.Size(c.Formula(l))))
}

// Vanish removes a run of length 0.
func (c *Context) Vanish(l Line) {
	f := c.Formula(l)
	require((f.Op == formulae.OpJunk || f.Op == formulae.OpArray) && c.AtMost(f.Term, formulae.Term{}), "Vanish: the run may not be empty")
	c.vanish(l)
}

// pieces proves a finite run from neighbouring runs that add up to it, each of
// whose cells can be seen as the goal's.
func (in *introduction) pieces(f *formulae.Formula, p formulae.Term, lines []Line) extent {
	require(IsRun(f) && !IsReserve(f), "Pieces: the goal is not a finite run")
	end := p
	for _, l := range lines {
		piece := in.Formula(l)
		require(IsRun(piece) && !IsReserve(piece) && in.Same(in.Place(l), end), "Pieces: the lines are not neighbours")
		require(in.Recasts(Element(piece), Element(f)), "Pieces: a line holds the wrong type")
		end = end.Add(in.Size(piece))
	}
	require(in.Same(end, p.Add(in.Size(f))), "Pieces: the lengths differ")
	return in.takeAll(lines)
}

// Recasts reports whether a run of one element is also a run of another that
// covers the same places. Anything is junk, and integers may be cut anywhere.
func (c *Context) Recasts(have, want *formulae.Formula) bool {
	switch {
	case want.Op == formulae.OpJunk || want.Op == formulae.OpAny:
		return true
	case want.Op == formulae.OpInt || want.Op == formulae.OpNarrow:
		return c.IsInteger(have)
	}
	return have.IsType() && want.IsType() && c.Subtype(have, want) || have.Op != formulae.OpJunk && c.equal(have, want)
}

// edge returns the edge of a reserve under p that is linked to a neighbour: where
// that starts or ends, if it is a solid run under p too, and else a new name.
func (c *Context) edge(neighbour Line, p formulae.Term, above bool) formulae.Term {
	if c.Has(neighbour) {
		edge, end, solid := c.Bounds(neighbour)
		if above {
			edge = end
		}
		if solid && edge.IsPlace() && c.Same(edge.Parent(), p) {
			return edge
		}
	}
	return p.Child(c.newVar("edge", formulae.KindName).Term())
}

// Grow rewrites more<(l) to more<(l-n); junk(l-n, n), or more>(l) to
// junk(l, n); more>(l+n), and returns the junk. Where reserves end in a guard
// page, the new cells must lie within that page's size of a written one.
func (c *Context) Grow(l Line, n formulae.Term) Line {
	f, p := c.Formula(l), c.Place(l)
	require(IsReserve(f) && n.Head() == nil && c.AtMost(formulae.Term{}, n), "Grow: not a reserve and a length")
	require(c.Yields(l, n), "Grow: the cells may lie past the guard page")
	if f.Op == formulae.OpBelow {
		c.set(l, f, p.Sub(n))
		return c.addAfter(l, formulae.Junk(n), p.Sub(n))
	}
	c.set(l, f, p.Add(n))
	return c.addBefore(l, formulae.Junk(n), p)
}

// Yields reports whether a reserve can give n cells without passing its guard page.
func (c *Context) Yields(l Line, n formulae.Term) bool {
	for i := len(c.touched) - 1; i >= 0; i-- {
		c.Spend(1)
		reach, ok := c.Normal(c.touched[i]).Distance(c.Place(l))
		if c.Formula(l).Op == formulae.OpAbove {
			reach = reach.Times(-1).Plus(-1)
		}
		if ok && c.AtMost(reach.Add(n), formulae.Number(c.Dialect.Guard)) {
			return true
		}
	}
	return c.Dialect.Guard == 0
}

// Touch learns that a run has been written, because its type excludes junk.
func (c *Context) Touch(l Line) {
	start, end, solid := c.Bounds(l)
	require(solid && c.ExcludesJunk(Element(c.Formula(l))), "Touch: the run may never have been written")
	c.touched = append(c.touched, start, end.Plus(-1))
}

// Shrink gives a run back to the reserve that it touches.
func (c *Context) Shrink(reserve, l Line) {
	f, run := c.Formula(reserve), c.Formula(l)
	require(IsReserve(f) && IsRun(run) && !IsReserve(run), "Shrink: not a reserve and a finite run")
	near, far, solid := c.Bounds(l)
	inner, outer := c.lines[l].prev, c.lines[l].next
	if f.Op == formulae.OpAbove {
		near, far, inner, outer = far, near, outer, inner
	}
	require(c.Same(near, c.Place(reserve)), "Shrink: the run does not touch the reserve")
	if inner == reserve { // Δ(reserve; l), so the result stands where both stood
		c.vanish(l)
	} else {
		if !solid || c.lines[l].group != 0 || outer == reserve {
			outer = 0
		}
		c.retire(l)
		c.unlink(l)
		c.unlink(reserve)
		h := c.edit(reserve)
		h.prev, h.next, h.group = 0, 0, 0
		if f.Op == formulae.OpBelow {
			c.link(reserve, outer)
		} else {
			c.link(outer, reserve)
		}
	}
	c.set(reserve, f, far)
}

// Neighbours learns that a solid run ends where the next one starts. Nothing
// follows more>, and nothing precedes more<.
func (c *Context) Neighbours(l Line) {
	seam, ok := c.seam(l)
	require(ok, "Neighbours: a side may be empty, or have another parent")
	c.assume(seam)
}

// Meets reports whether Neighbours applies to a line.
func (c *Context) Meets(l Line) bool {
	_, ok := c.seam(l)
	return ok
}

func (c *Context) seam(l Line) (seam Fact, ok bool) {
	next := c.get(l).next
	_, end, leftSolid := c.Bounds(l)
	start, _, rightSolid := c.Bounds(next)
	if !leftSolid || !rightSolid {
		return seam, false
	}
	if c.Formula(l).Op == formulae.OpAbove || c.Formula(next).Op == formulae.OpBelow {
		return Fact{Op: formulae.OpNotEqual}, true
	}
	last, first := end.Plus(-1), start
	for depth(last) > depth(first) {
		last = last.Parent()
	}
	for depth(first) > depth(last) {
		first = first.Parent()
	}
	return Fact{last.Plus(1), formulae.OpEqual, first}, last.IsPlace() && first.IsPlace() && c.Same(last.Parent(), first.Parent())
}

func depth(p formulae.Term) (names int) {
	for ; !p.IsRoot(); p = p.Parent() {
		names++
	}
	return names
}

// Separate learns that two solid runs start at different places. If one starts
// inside the other, there is no such memory.
func (c *Context) Separate(a, b Line) {
	outermost := func(l Line) formulae.Term {
		start, end, solid := c.Bounds(l)
		require(a != b && solid, "Separate: not two solid runs")
		if c.Formula(l).Op == formulae.OpBelow {
			return end.Plus(-1)
		}
		return start
	}
	p, q := outermost(a), outermost(b)
	_, overlap := c.Covers(b, p, formulae.Number(1))
	c.closed = c.closed || overlap
	c.assume(Fact{p, formulae.OpNotEqual, q})
}

// Consult replaces Δ, for the rest of a glance, by the cells that statement i of
// Θ says are readable. No one owns them, so they are separate from nothing.
func (c *Context) Consult(i int) Line {
	require(c.glancing && 0 <= i && i < len(c.stated) && c.stated[i].Formula.Op == formulae.OpReadable, "Consult: nothing to read")
	start, array := readable(c.stated[i].Formula)
	c.base = len(c.live)
	return c.add(array, start, 0)
}
