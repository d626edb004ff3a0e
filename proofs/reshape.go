package proofs

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file cuts and joins runs, so that lines have the shapes that are needed.

var byteCell = formulae.Narrow(1, false)

// gather appends to lines the free runs that cover exactly size places from a
// place on. If it fails, it returns the first place that it could not cover.
func (p *Prover) gather(lines []logic.Line, place, size formulae.Term) (_ []logic.Line, missing formulae.Term, ok bool) {
	first := len(lines)
	for size != zero && (size.Base == nil || !p.c.Plainly(logic.Fact{A: size, Op: formulae.OpEqual})) {
		l := p.following(lines[first:], place)
		if l == 0 {
			l = p.find(place, size)
		}
		if l == 0 || slices.Contains(lines[max(first, len(lines)-8):], l) {
			return lines, place, p.c.Same(size, zero)
		}
		if l = p.startAt(l, place, size); l == 0 {
			return lines, place, false
		}
		switch length := p.c.Size(p.c.Formula(l)); {
		case p.c.AtMost(length, size):
			place, size = place.Add(length), size.Sub(length)
		case p.c.AtMost(size, length) && p.c.AtMost(zero, size):
			l, _ = p.cut(l, size)
			size = zero
		default:
			return lines, place, false
		}
		lines = append(lines, l)
	}
	return lines, place, true
}

// following returns the line that is linked after the last of some, if it covers a place.
func (p *Prover) following(lines []logic.Line, place formulae.Term) logic.Line {
	if len(lines) == 0 {
		return 0
	}
	if _, next, _ := p.c.Links(lines[len(lines)-1]); p.c.Has(next) && p.plainlyCovers(next, place) {
		return next
	}
	return 0
}

// startAt returns the part of a run from a place on. Of a reserve it takes
// enough for size places, or returns 0 if the guard page forbids that.
func (p *Prover) startAt(l logic.Line, place, size formulae.Term) logic.Line {
	if p.c.Place(l) == place && !logic.IsReserve(p.c.Formula(l)) {
		return l
	}
	skipped, _ := place.Distance(p.c.Place(l))
	switch p.c.Formula(l).Op {
	case formulae.OpBelow:
		return p.grow(l, skipped.Times(-1))
	case formulae.OpAbove:
		if l = p.grow(l, skipped.Add(size)); l == 0 {
			return 0
		}
	}
	if !p.c.Same(skipped, zero) {
		_, l = p.cut(l, skipped)
	}
	return l
}

func (p *Prover) grow(reserve logic.Line, n formulae.Term) logic.Line {
	yields := p.c.Yields(reserve, n)
	if !yields { // to open it alone looks further for a written cell
		p.on(derivation.Open, reserve)
		yields = p.c.Yields(reserve, n)
	}
	if !yields || !p.c.AtMost(zero, n) {
		return 0
	}
	return p.do(derivation.Step{Rule: derivation.Grow, Line: reserve, Term: n})
}

// cut splits a finite run after k places. A cell that is cut falls into bytes.
func (p *Prover) cut(l logic.Line, k formulae.Term) (first, second logic.Line) {
	switch f := p.c.Formula(l); {
	case f.Op == formulae.OpJunk:
	case f.Op == formulae.OpArray && p.isMultiple(k, p.c.Dialect.Width(f.Body())):
		k = p.quotient(k, p.c.Dialect.Width(f.Body()))
	default:
		l = p.join([]logic.Line{l}, p.bytesOf([]logic.Line{l}, p.c.Size(f)))
	}
	second = p.do(derivation.Step{Rule: derivation.Split, Line: l, Term: k})
	p.fileLine(l)
	return l, second
}

func (p *Prover) isMultiple(n formulae.Term, k int64) bool {
	return logic.Divides(k, n) || n.Base != nil && p.c.Entails(logic.Fact{A: n, Op: formulae.OpAligned, B: formulae.Number(k)})
}

// quotient returns n/k, rounded down. It names it, unless n is written as a multiple.
func (p *Prover) quotient(n formulae.Term, k int64) formulae.Term {
	if logic.Divides(k, n) {
		return n.DividedBy(k)
	}
	if n.Base == nil {
		return formulae.Number(n.Offset/k + n.Offset%k>>63)
	}
	p.do(derivation.Step{Rule: derivation.Divide, Term: n, N: int(k)})
	return p.c.Newest().Term()
}

// bytesOf returns the best run of single places that some runs of a total size make.
func (p *Prover) bytesOf(lines []logic.Line, size formulae.Term) *formulae.Formula {
	switch {
	case !p.integers(lines):
		return formulae.Junk(size)
	case p.c.Dialect.Word == 1:
		return formulae.Array(size, formulae.Int)
	}
	return formulae.Array(size, byteCell)
}

func (p *Prover) integers(lines []logic.Line) bool {
	return !slices.ContainsFunc(lines, func(l logic.Line) bool { return !p.c.IsInteger(logic.Element(p.c.Formula(l))) })
}

// join makes one run of neighbouring ones.
func (p *Prover) join(lines []logic.Line, run *formulae.Formula) logic.Line {
	plan := logic.Plan{{Rule: logic.Pieces, Lines: lines}}
	return p.do(derivation.Step{Rule: derivation.Introduce, Formula: run, Term: p.c.Place(lines[0]), Plan: plan})
}

// cell returns a line that is one cell with a type, at a place.
func (p *Prover) cell(place formulae.Term) logic.Line {
	word := formulae.Number(p.c.Dialect.Word)
	l := p.find(place, word)
	if l == 0 || p.c.Formula(l).IsType() && p.c.Place(l).Equal(place) {
		return l
	}
	lines, _, ok := p.gather(nil, place, word)
	if !ok {
		return 0
	}
	switch element := logic.Element(p.c.Formula(lines[0])); {
	case p.c.Formula(lines[0]).IsType():
		return lines[0]
	case len(lines) == 1 && element.IsType():
		return p.join(lines, element)
	case p.integers(lines):
		return p.join(lines, formulae.Int)
	}
	return p.join(lines, formulae.Any)
}

// widen joins neighbouring runs into one that covers size places from a place
// that no single run is known to cover. run says what they become.
func (p *Prover) widen(place, size formulae.Term, run func([]logic.Line, formulae.Term) *formulae.Formula) logic.Line {
	near := slices.DeleteFunc(p.near(place), func(l logic.Line) bool { return logic.IsReserve(p.c.Formula(l)) })
	slices.SortStableFunc(near, func(a, b logic.Line) int { return cmp.Compare(p.c.Place(a).Offset, p.c.Place(b).Offset) })
	// The narrowest stretch: from the last run that starts early enough, to the first that ends late enough.
	for _, start := range slices.Backward(near) {
		skipped, _ := place.Distance(p.c.Place(start))
		if !p.c.AtMost(zero, skipped) {
			continue
		}
		lines, length := []logic.Line{start}, p.c.Size(p.c.Formula(start))
		for !p.c.AtMost(skipped.Add(size), length) {
			end := p.c.Place(start).Add(length)
			next := slices.IndexFunc(near, func(l logic.Line) bool { return p.c.Place(l).Equal(end) && !slices.Contains(lines, l) })
			if next < 0 {
				return 0
			}
			lines, length = append(lines, near[next]), length.Add(p.c.Size(p.c.Formula(near[next])))
		}
		return p.join(lines, run(lines, length))
	}
	return 0
}

// arrayOf returns the best single run that neighbouring runs of a total size make.
func (p *Prover) arrayOf(lines []logic.Line, size formulae.Term) *formulae.Formula {
	for _, l := range lines[:min(len(lines), maxUnion)] {
		f := p.c.Formula(l)
		if element := logic.Element(f); element.IsType() && element.Op != formulae.OpAny && (f != element || !p.c.IsInteger(f)) && p.allHold(lines, element) {
			return formulae.Array(size.DividedBy(p.c.Dialect.Word), element)
		}
	}
	if word := p.c.Dialect.Word; p.integers(lines) && logic.Divides(word, size) {
		return formulae.Array(size.DividedBy(word), formulae.Int)
	}
	return p.bytesOf(lines, size)
}

// tableOf is arrayOf for a read, which may keep types that a write would not.
func (p *Prover) tableOf(lines []logic.Line, size formulae.Term) *formulae.Formula {
	elements := []*formulae.Formula{formulae.Bool, formulae.Char}
	if !p.integers(lines) {
		var arms []*formulae.Formula
		for _, l := range lines {
			if element := logic.Element(p.c.Formula(l)); len(arms) < maxUnion && !slices.ContainsFunc(arms, element.Equal) {
				arms = append(arms, element)
			}
		}
		elements = []*formulae.Formula{formulae.Choice(arms...)}
	}
	for _, element := range elements {
		if element.IsType() && p.allHold(lines, element) {
			return formulae.Array(size.DividedBy(p.c.Dialect.Word), element)
		}
	}
	return p.arrayOf(lines, size)
}

// allHold reports whether each cell of some runs is a word of a type.
func (p *Prover) allHold(lines []logic.Line, typ *formulae.Formula) bool {
	return !slices.ContainsFunc(lines, func(l logic.Line) bool {
		element := logic.Element(p.c.Formula(l))
		return !element.IsType() || !p.c.Subtype(element, typ)
	})
}

// moveEdge grows or shrinks a reserve until its edge is at a place. It returns
// the reserve's line, or 0.
func (p *Prover) moveEdge(reserve logic.Line, edge formulae.Term) logic.Line {
	down := p.c.Formula(reserve).Op == formulae.OpBelow
	gain, ok := edge.Distance(p.c.Place(reserve))
	if !ok {
		return 0
	}
	from := p.c.Place(reserve)
	if !down {
		gain, from = gain.Times(-1), edge
	}
	switch {
	case p.c.Same(gain, zero):
		return reserve
	case p.c.AtMost(gain, zero):
		if p.grow(reserve, gain.Times(-1)) == 0 {
			return 0
		}
		return reserve
	}
	if p.scratch, _, ok = p.gather(p.scratch[:0], from, gain); !ok {
		return 0
	}
	if !down {
		slices.Reverse(p.scratch)
	}
	return p.do(derivation.Step{Rule: derivation.Shrink, Line: reserve, Lines: p.scratch})
}

// reserveAt returns a free reserve, going down or up, with its edge moved to a place.
func (p *Prover) reserveAt(op formulae.Op, edge formulae.Term) logic.Line {
	fits := func(l logic.Line) bool {
		return p.c.Formula(l).Op == op && p.free(l) && p.c.Place(l).Head() == edge.Head() && p.c.Place(l).Parent().Equal(edge.Parent())
	}
	l := p.index.reserve
	if !p.c.Has(l) || !fits(l) {
		l = p.lookup(edge.Head(), fits, func() [4]key { return [4]key{keyOf(op, edge)} })
		p.index.reserve = l
	}
	if l == 0 {
		return 0
	}
	return p.moveEdge(l, edge)
}

// Run makes one line of the runs that cover size places from a place on, or returns 0.
func (p *Prover) Run(place, size formulae.Term) logic.Line {
	return p.answer(func() (l logic.Line) {
		p.try(func() bool {
			lines, _, ok := p.gather(nil, place, size)
			if ok && len(lines) == 1 {
				l = lines[0]
			} else if ok && len(lines) > 1 {
				l = p.join(lines, p.arrayOf(lines, size))
			}
			return l != 0
		})
		return l
	})
}
