package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// equal reports whether Θ makes two formulae the same.
func (c *Context) equal(f, g *formulae.Formula) bool { return f == g || f.EqualBy(g, c.Same) }

func all(parts []*formulae.Formula, holds func(*formulae.Formula) bool) bool {
	return !slices.ContainsFunc(parts, func(part *formulae.Formula) bool { return !holds(part) })
}

// RangeOf returns the values of int, char, bool or a narrow cell. For any
// other formula the range is not Bounded.
func RangeOf(cell *formulae.Formula) Range {
	switch cell.Op {
	case formulae.OpInt:
		return Words
	case formulae.OpChar:
		return Range{0, 255, true}
	case formulae.OpBool:
		return Range{0, 1, true}
	case formulae.OpNarrow, formulae.OpNarrowIs:
		return Bytes(cell.Width, cell.Signed)
	}
	return Range{}
}

// Bytes returns the range of an integer of fewer than eight bytes.
func Bytes(width uint8, signed bool) Range {
	count := int64(1) << (8 * width)
	if signed {
		return Range{-count / 2, count/2 - 1, true}
	}
	return Range{0, count - 1, true}
}

// IsInteger reports whether a cell surely holds an integer.
func (c *Context) IsInteger(cell *formulae.Formula) bool {
	return cell.Width != 0 || cell.IsType() && c.Subtype(cell, formulae.Int)
}

// ExcludesJunk reports whether a cell surely holds a value other than junk.
func (c *Context) ExcludesJunk(cell *formulae.Formula) bool {
	return c.excludesJunk(cell, map[*formulae.Def]bool{})
}

func (c *Context) excludesJunk(cell *formulae.Formula, within map[*formulae.Def]bool) bool {
	excludes := func(part *formulae.Formula) bool { return c.excludesJunk(part, within) }
	switch cell.Op {
	case formulae.OpChoice, formulae.OpExists:
		return all(cell.Parts, excludes)
	case formulae.OpWith:
		return slices.ContainsFunc(cell.Parts, excludes)
	case formulae.OpCall:
		if body := cell.Def.Body; body.Op == formulae.OpCode || body.Op == formulae.OpRef {
			return true
		}
		if within[cell.Def] {
			return false
		}
		if cell.Def.Recursive {
			within[cell.Def] = true
			defer delete(within, cell.Def)
		}
		return c.excludesJunk(c.Body(cell), within)
	}
	return cell.Width != 0 || formulae.OpInt <= cell.Op && cell.Op <= formulae.OpRef
}

// Name gives the integer in a cell a name, and returns it: int becomes S(n)
// for a new n in int's range, and so do char, bool and the narrow cells. Of an
// integer that has a name, it learns the range.
func (c *Context) Name(l Line) formulae.Term {
	f, p := c.get(l).formula, c.get(l).place
	if f.Op == formulae.OpSingle || f.Op == formulae.OpNarrowIs {
		return c.termOf(f)
	}
	values := RangeOf(f)
	require(values.Bounded, "Name: the cell may hold no integer")
	named := c.arena.Leaf(formulae.OpSingle, c.newInteger(values, nil))
	if f.Width != 0 {
		named.Op, named.Width, named.Signed = formulae.OpNarrowIs, f.Width, f.Signed
	}
	c.set(l, named, p)
	return named.Term
}

// termOf returns the term of a singleton that some cell has, and learns that it fits there.
func (c *Context) termOf(singleton *formulae.Formula) formulae.Term {
	n, values := c.Normal(singleton.Term), Words
	if singleton.Op == formulae.OpNarrowIs {
		values = RangeOf(singleton)
	}
	if n.Head() == nil && !c.Range(n).Within(values) {
		for _, bound := range [...]Fact{{formulae.Number(values.Min), formulae.OpLessEqual, n}, {n, formulae.OpLessEqual, formulae.Number(values.Max)}} {
			if !c.Plainly(bound) {
				c.assume(bound)
			}
		}
	}
	return n
}
