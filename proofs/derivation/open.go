package derivation

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// Normalize puts a line in normal form: runs at known places, and formulae that
// only a choice can take further. It makes no choice, so nothing is recorded.
func Normalize(c *logic.Context, root logic.Line) {
	first := c.NextLine()
	each := func(do func(logic.Line)) {
		for l := root; l < c.NextLine(); l = max(l+1, first) {
			if c.Has(l) {
				do(l)
			}
		}
	}
	var buffer [8]logic.Line
	spatial := buffer[:0] // the lines that are no registers
	each(func(l logic.Line) {
		for c.Has(l) && isCompound(c.Formula(l)) && (c.Eliminate(l) || unfold(c, l)) {
		}
		if !c.Has(l) {
			return
		}
		if prev, next, group := c.Links(l); prev|next|group != 0 || !IsRegister(c.Place(l)) {
			spatial = append(spatial, l)
		}
	})
	for _, l := range spatial {
		for _, _, group := c.Links(l); group != 0 && c.Alone(l); {
			c.Ungroup(l)
		}
		chargeForPath(c, l)
		measure(c, l)
	}
	// A reserve takes its edge from its neighbour, so it comes last.
	for _, l := range spatial {
		if c.Has(l) && isUnanchored(c.Formula(l)) {
			c.Eliminate(l)
		}
	}
	if prev, _, _ := c.Links(root); c.Has(prev) {
		spatial = append(spatial, prev)
	}
	for _, l := range spatial {
		if c.Has(l) {
			meet(c, l)
		}
	}
	if c.Dialect.Guard != 0 {
		touchReserves(c, root, spatial)
	}
}

// IsRegister reports whether a place is a register.
func IsRegister(p formulae.Term) bool {
	return p.Base != nil && p.Base.Head != nil && p.Base.Head.Register != 0 && p.Base.Parent == nil
}

// isCompound reports whether a formula may have parts to take apart at once.
func isCompound(f *formulae.Formula) bool { return f.Op < formulae.OpMoreDown || f.IsFact() }

func isUnanchored(f *formulae.Formula) bool {
	return f.Op == formulae.OpMoreDown || f.Op == formulae.OpMoreUp
}

// StaysFolded reports whether a call is an atom of the normal form.
func StaysFolded(dialect *formulae.Dialect, call *formulae.Formula) bool {
	return call.Def.Recursive || call.IsType() || slices.Contains(dialect.Defs, call.Def)
}

func unfold(c *logic.Context, l logic.Line) bool {
	f := c.Formula(l)
	if f.Op != formulae.OpCall || StaysFolded(c.Dialect, f) {
		return false
	}
	c.Unfold(l)
	return true
}

// chargeForPath has a line pay for a very long path, whose prefixes may be compared with those of each other line.
func chargeForPath(c *logic.Context, l logic.Line) {
	if names, lines := c.Place(l).Depth(), len(c.Lines()); names > logic.ShortPath {
		c.Spend(names * lines * min(names, lines))
	}
}

// measure learns what a run implies, unless its form says it all.
func measure(c *logic.Context, l logic.Line) {
	f := c.Formula(l)
	if !logic.IsRun(f) {
		return
	}
	counted := f.Op == formulae.OpJunk || f.Op == formulae.OpArray
	outermost := c.Place(l)
	for !outermost.Parent().IsRoot() {
		outermost = outermost.Parent()
	}
	if n, constant := f.Term.Constant(); !outermost.IsPlace() || counted && (!constant || n < 0) {
		c.Measure(l)
	}
	if counted && f.Term == (formulae.Term{}) {
		c.Vanish(l)
	}
}

// meet learns that a run ends where its right neighbour starts.
func meet(c *logic.Context, l logic.Line) {
	_, next, _ := c.Links(l)
	if !c.Has(next) {
		return
	}
	f, end := c.Peek(l)
	if f.IsCell() {
		end = end.Plus(c.Dialect.Width(f))
	} else if f.Op != formulae.OpBelow {
		end = formulae.Term{}
	}
	if g, start := c.Peek(next); (start != end || logic.IsReserve(g)) && c.Meets(l) {
		c.Neighbours(l)
	}
}

// touchReserves calls touchNearest for each reserve among some new lines. Among
// many, it looks only at the new ones along the same name, unless just the reserve is opened.
func touchReserves(c *logic.Context, root logic.Line, lines []logic.Line) {
	const few = 64
	var along map[*formulae.Var][]logic.Line
	for _, reserve := range lines {
		if !c.Has(reserve) || !logic.IsReserve(c.Formula(reserve)) {
			continue
		}
		if len(c.Lines()) <= few || reserve == root && len(lines) <= 2 { // with its neighbour
			touchNearest(c, reserve, c.Lines())
			continue
		}
		if along == nil {
			along = map[*formulae.Var][]logic.Line{}
			for _, l := range lines {
				if c.Has(l) {
					along[c.Place(l).Head()] = append(along[c.Place(l).Head()], l)
				}
			}
		}
		touchNearest(c, reserve, along[c.Place(reserve).Head()])
	}
}

// touchNearest learns that the written cell nearest to a reserve is mapped.
func touchNearest(c *logic.Context, reserve logic.Line, lines []logic.Line) {
	c.Spend(len(lines) / 16)
	edge, down := c.Place(reserve), c.Formula(reserve).Op == formulae.OpBelow
	var nearest logic.Line
	for _, l := range lines {
		if !c.Along(l, edge.Head()) {
			continue
		}
		p := c.Place(l)
		if p.Head() != edge.Head() || !logic.IsRun(c.Formula(l)) {
			continue
		}
		if nearest != 0 && p.SameBase(edge) && p.Offset > c.Place(nearest).Offset == down {
			continue
		}
		if _, _, solid := c.Bounds(l); !solid || !c.ExcludesJunk(logic.Element(c.Formula(l))) {
			continue
		}
		if p.SameBase(edge) {
			nearest = l
		} else {
			c.Touch(l)
		}
	}
	if nearest != 0 {
		c.Touch(nearest)
	}
}
