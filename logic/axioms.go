package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// This file holds the axioms that look at the cells of a formula. They say what
// is true because a memory is a map from places, which no rule of a connective can.

// Distribute moves the first side of & that is a choice or an existential outwards.
//
//	(F | G) & H  ⟶  F & H | G & H        (exists x. F) & H  ⟶  F & H, for a new x
func (c *Context) Distribute(l Line) {
	f, p := c.expect(l, formulae.OpWith, "Distribute: not a conjunction")
	i := slices.IndexFunc(f.Parts, Distributes)
	require(i >= 0, "Distribute: neither a choice nor an existential")
	arms := slices.Clone(f.Parts[i].Parts)
	if f.Parts[i].Op == formulae.OpExists {
		arms[0] = c.open(f.Parts[i])
	}
	for j, arm := range arms {
		arms[j] = formulae.With(slices.Replace(slices.Clone(f.Parts), i, i+1, arm)...)
	}
	c.set(l, c.weigh(formulae.Choice(arms...)), p)
}

// Distributes reports whether Distribute applies to a side of a conjunction.
func Distributes(f *formulae.Formula) bool {
	return f.Op == formulae.OpChoice || f.Op == formulae.OpExists
}

// A Layout is what a formula plainly says of its memory.
type Layout struct {
	Cells   []Statement         // separate cells that the memory has
	Facts   []*formulae.Formula // comparisons, and false
	Endless bool                // whether it has a reserve
	Open    bool                // whether it may have others
}

// LayoutOf reads the cells and comparisons of f @ p through *, :: and containers.
func (c *Context) LayoutOf(f *formulae.Formula, p formulae.Term) (layout Layout) {
	c.Spend(1)
	switch {
	case f.Op == formulae.OpIn:
		return c.LayoutOf(f.Body(), p.Child(f.Term))
	case f.Op == formulae.OpAt:
		return c.LayoutOf(f.Body(), f.Term)
	case f.Op == formulae.OpEmp || f.Op == formulae.OpStar || f.Op == formulae.OpAdjacent:
		for _, part := range f.Parts {
			more := c.LayoutOf(part, p)
			layout = Layout{append(layout.Cells, more.Cells...), append(layout.Facts, more.Facts...), layout.Endless || more.Endless, layout.Open || more.Open}
		}
		return layout
	case f.IsType():
		return Layout{Cells: []Statement{{f, c.Normal(p)}}}
	case f.Op == formulae.OpFalse || formulae.OpEqual <= f.Op && f.Op <= formulae.OpAligned:
		return Layout{Facts: []*formulae.Formula{f}}
	}
	return Layout{Endless: IsReserve(f), Open: true}
}

// Disjoint reports whether Θ shows that the cells at two places do not overlap.
func (c *Context) Disjoint(p, q formulae.Term) bool {
	c.Spend(1)
	word := formulae.Number(c.Dialect.Word)
	if word.Offset == 1 {
		return c.Entails(Fact{p, formulae.OpNotEqual, q})
	}
	if gap, ok := q.Distance(p); ok {
		return c.AtMost(word, gap) || c.AtMost(word, gap.Times(-1))
	}
	return c.apart(p.Add(anyOffset), q)
}

// anyOffset is an integer of which no Θ knows anything.
var anyOffset = formulae.NewVar("k", formulae.KindInteger).Term()

// Overlay lays two descriptions of one memory over each other. It has the cells
// of both, and a side that lists all its cells must list those of the other.
//
//	(p[τ] * A * top) & (p[σ] * B * top)  ⟶  p[τ & σ] * A * B * top, for disjoint A and B
func (c *Context) Overlay(l Line) {
	f, p := c.expect(l, formulae.OpWith, "Overlay: not a conjunction")
	a, b := c.LayoutOf(f.Parts[0], p), c.LayoutOf(f.Parts[1], p)
	parts := slices.Concat(a.Facts, b.Facts)
	for side, pair := range [...][2]Layout{{a, b}, {b, a}} {
		if pair[0].Endless && !pair[1].Open {
			parts = append(parts, formulae.False)
		}
		for _, cell := range pair[0].Cells {
			others := pair[1].Cells
			switch i := slices.IndexFunc(others, func(other Statement) bool { return !c.Disjoint(cell.Place, other.Place) }); {
			case i < 0 && pair[1].Open:
				parts = append(parts, formulae.At(cell.Place, cell.Formula))
			case i < 0:
				parts = append(parts, formulae.False)
			case side == 0:
				parts = append(parts, formulae.At(cell.Place, c.both(cell.Formula, others[i].Formula)))
				fallthrough
			default:
				require(c.Same(cell.Place, others[i].Place), "Overlay: two cells may or may not overlap")
			}
		}
	}
	if a.Open && b.Open {
		parts = append(parts, formulae.Top)
	}
	c.set(l, formulae.With(slices.Concat([]*formulae.Formula{formulae.Star(parts...)}, f.Parts[2:])...), p)
}

// Cross shares out the cells of one side of & between the parts of the other,
// and likewise for ::. If there may be other cells, both shares have top.
//
//	C & (F * G)  ⟶  (A & F) * (B & G) | ..., for each way to write the cells C as A * B
func (c *Context) Cross(l Line, side int) {
	f, p := c.expect(l, formulae.OpWith, "Cross: not a conjunction")
	require(side == 0 || side == 1, "Cross: no such side")
	require(c.Dialect.Word == 1, "Cross: a cell's bytes may lie in both parts")
	layout, other := c.LayoutOf(f.Parts[side], p), f.Parts[1-side]
	require(len(layout.Cells) <= MaxCrossed, "Cross: too many cells")
	join := map[formulae.Op]func(...*formulae.Formula) *formulae.Formula{formulae.OpStar: formulae.Star, formulae.OpAdjacent: formulae.Adjacent}[other.Op]
	require(join != nil, "Cross: the other side has no parts")
	arms := make([]*formulae.Formula, 1<<len(layout.Cells))
	for set := range arms {
		shares := [2][]*formulae.Formula{slices.Clip(layout.Facts)}
		if layout.Open {
			shares = [2][]*formulae.Formula{append(shares[0], formulae.Top), {formulae.Top}}
		}
		for i, cell := range layout.Cells {
			shares[set>>i&1] = append(shares[set>>i&1], formulae.At(cell.Place, cell.Formula))
		}
		arms[set] = join(formulae.With(formulae.Star(shares[0]...), other.Parts[0]), formulae.With(formulae.Star(shares[1]...), join(other.Parts[1:]...)))
	}
	c.set(l, c.weigh(formulae.With(slices.Concat([]*formulae.Formula{formulae.Choice(arms...)}, f.Parts[2:])...)), p)
}

// MaxCrossed is the most cells that Cross shares out.
const MaxCrossed = 6

// both describes a cell that has two types. A value is of one sort, and has one name.
func (c *Context) both(a, b *formulae.Formula) *formulae.Formula {
	if b.Op == formulae.OpSingle {
		a, b = b, a
	}
	switch values := RangeOf(b); {
	case c.Subtype(a, b):
		return a
	case b.Op == formulae.OpSingle:
		return formulae.Star(a, formulae.Compare(a.Term, formulae.OpEqual, b.Term))
	case a.Op == formulae.OpSingle && values.Bounded:
		n := a.Term
		if n.Head() != nil {
			n = c.newVar("n", formulae.KindInteger).Term()
		}
		return formulae.Star(a, formulae.Compare(a.Term, formulae.OpEqual, n),
			formulae.Compare(formulae.Number(values.Min), formulae.OpLessEqual, n), formulae.Compare(n, formulae.OpLessEqual, formulae.Number(values.Max)))
	case c.Subtype(b, a):
		return b
	case sort(a) != 0 && sort(b) != 0 && sort(a) != sort(b):
		return formulae.False
	}
	return formulae.With(a, b)
}

// sort tells apart types that share no value, and is 0 for the others.
func sort(t *formulae.Formula) formulae.Op {
	switch {
	case formulae.OpInt <= t.Op && t.Op <= formulae.OpSingle:
		return formulae.OpSingle
	case formulae.OpLive <= t.Op && t.Op <= formulae.OpCode:
		return t.Op
	}
	return 0
}

// Cancel takes cells C from both sides of a wand, in each side of a conjunction.
// Either the memory has one of their places, or C can really be added to it. For
// z it takes a new atom, so that the memory has no place with z.
//
//	forall z:N. C -o C * G  ⟶  G | p[_] * top | ..., for each place p of C without z
func (c *Context) Cancel(l Line) {
	h := c.get(l)
	sides := slices.Clone(Operands(h.formula, formulae.OpWith))
	for i, side := range sides {
		sides[i] = c.cancel(side)
	}
	c.set(l, formulae.With(sides...), h.place)
}

func (c *Context) cancel(f *formulae.Formula) *formulae.Formula {
	require(f.Op == formulae.OpForall && len(f.Vars) == 1 && f.Body().Op == formulae.OpWand, "Cancel: not a wand for every name")
	z := c.newVar("z", formulae.KindName)
	isZ := func(v *formulae.Var) bool { return v == z }
	wand := c.instantiate(f, []formulae.Arg{z.Arg()})
	cells, got := Operands(wand.Parts[0], formulae.OpStar), Operands(wand.Parts[1], formulae.OpStar)
	require(len(got) == 2 && got[0].Equal(wand.Parts[0]) && !got[1].Mentions(isZ), "Cancel: the cells do not come back")
	arms, place := []*formulae.Formula{got[1]}, formulae.Junk(formulae.Number(1))
	if c.Dialect.Word == 1 {
		place = formulae.Any
	}
	if wand.Parts[0].Op == formulae.OpEmp {
		cells = nil
	}
	for i, cell := range cells {
		require(cell.Op == formulae.OpAt && isConcrete(cell.Term) && hasValue(cell.Body()), "Cancel: a cell may not exist")
		require(c.Dialect.Guard == 0 || cell.Body().Op == formulae.OpAny || cell.Term.Mentions(isZ), "Cancel: a cell past a guard page cannot have been written")
		require(all(cells[:i], func(other *formulae.Formula) bool { return c.Disjoint(cell.Term, other.Term) }), "Cancel: two cells may overlap")
		for k := int64(0); k < c.Dialect.Word && !cell.Term.Mentions(isZ); k++ {
			arms = append(arms, formulae.Star(formulae.At(cell.Term.Plus(k), place), formulae.Top))
		}
	}
	return formulae.Choice(arms...)
}

// Operands returns the parts of f if its connective is op, and else f alone.
func Operands(f *formulae.Formula, op formulae.Op) []*formulae.Formula {
	if f.Op == op {
		return f.Parts
	}
	return []*formulae.Formula{f}
}

// isConcrete reports whether a term is a path of names, with no variable of kind P.
func isConcrete(p formulae.Term) bool {
	return p.IsPlace() && !p.IsRoot() && (p.Parent().IsRoot() || isConcrete(p.Parent()))
}

// hasValue reports whether some value plainly has a type.
func hasValue(t *formulae.Formula) bool {
	if t.Op == formulae.OpSingle {
		return t.Term.Base == nil || isConcrete(t.Term)
	}
	return formulae.OpAny <= t.Op && t.Op <= formulae.OpDead
}

// Order learns what the definition of adjacency says of cells. Each precedes
// those of later parts, and of two parts that list all their cells, some are next
// to each other.
//
//	F :: G  ⟶  (F :: G) * [p precedes q] * ... * ([p is next to q] | ...)
func (c *Context) Order(l Line) {
	f, p := c.Formula(l), c.Place(l)
	c.set(l, formulae.Star(c.order([]*formulae.Formula{f}, f, p)...), p)
}

// order appends the facts for each :: that lies within only * and :: in f @ p.
func (c *Context) order(parts []*formulae.Formula, f *formulae.Formula, p formulae.Term) []*formulae.Formula {
	if f.Op != formulae.OpStar && f.Op != formulae.OpAdjacent {
		return parts
	}
	var earlier []Statement
	var previous Layout
	for _, part := range f.Parts {
		if parts = c.order(parts, part, p); f.Op == formulae.OpStar {
			continue
		}
		layout := c.LayoutOf(part, p)
		var seams []*formulae.Formula
		for _, b := range layout.Cells {
			for i, a := range earlier {
				last, first := Prefixes(a.Place.Plus(c.Dialect.Word-1)), Prefixes(b.Place)
				parts = append(parts, c.ahead(last, first, false))
				if i >= len(earlier)-len(previous.Cells) && !previous.Open && !layout.Open {
					seams = append(seams, c.ahead(last, first, true))
				}
			}
		}
		if seams != nil {
			parts = append(parts, formulae.Choice(seams...))
		}
		earlier, previous = append(earlier, layout.Cells...), layout
	}
	return parts
}

// ahead says that one path precedes another, or is next to it: their first names
// are so, or are equal and the rest is so.
func (c *Context) ahead(p, q []formulae.Term, next bool) *formulae.Formula {
	switch c.Spend(1); {
	case len(p) == 0 || len(q) == 0:
		return formulae.False
	case p[0].Equal(q[0]):
		return c.ahead(p[1:], q[1:], next)
	case !p[0].IsPlace() || !q[0].IsPlace():
		return formulae.Emp
	}
	a, b, one := p[0].Last(), q[0].Last(), formulae.Number(1)
	here := formulae.Compare(a.Add(one), formulae.OpEqual, b)
	if !next {
		k := c.newVar("k", formulae.KindInteger).Term()
		here = formulae.Star(formulae.Compare(a.Add(k), formulae.OpEqual, b), formulae.Compare(one, formulae.OpLessEqual, k))
	}
	if deeper := c.ahead(p[1:], q[1:], next); deeper != formulae.False {
		return formulae.Choice(here, formulae.Star(formulae.Compare(a, formulae.OpEqual, b), deeper))
	}
	return here
}
