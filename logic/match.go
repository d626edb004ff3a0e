package logic

import (
	"iter"
	"math/bits"

	"github.com/talcheck/tal/formulae"
)

// This file holds the derived rule that proves most jumps: ∃I, *I and ::I down to
// one hypothesis a part. It needs no plan, since each part names its line by its
// place, and each variable takes what it first stands against.

// A Cell is memory apart from Δ, with the type that it has and the one that a pattern wants.
type Cell struct{ Have, Want *formulae.Formula }

// Fits closes the judgment if Δ and some cells plainly entail a pattern that is a
// precondition. Otherwise it changes nothing.
func (m Memory) Fits(p *Pattern, cells []Cell) bool {
	if match := m.match(p, cells); match != nil && match.takesAll() && match.arithmetic() {
		m.closed = true
	}
	return m.closed
}

// FitsProvided reports whether they would fit it if some more facts held, and returns those. It changes nothing.
func (m Memory) FitsProvided(p *Pattern, cells []Cell) (facts []Fact, fits bool) {
	match := m.match(p, cells)
	if match == nil || !match.takesAll() {
		return nil, false
	}
	for _, stated := range p.facts {
		if f, ok := match.instance(stated); !ok {
			return nil, false
		} else if !m.Plainly(f) {
			facts = append(facts, f)
		}
	}
	return facts, true
}

// Trade is [Memory.Call] for a precondition that some cells and a part of Δ plainly entail.
func (m Memory) Trade(p *Pattern, cells []Cell, ensures *formulae.Formula) *formulae.Formula {
	match := m.match(p, cells)
	if match == nil || match.absorbing || !match.arithmetic() {
		return nil
	}
	if ensures = match.apply(ensures); ensures != nil {
		paid := make([]Line, 0, maxParts)
		for slot := range members(match.taken) {
			paid = append(paid, match.window[slot])
		}
		for _, l := range paid {
			m.Lose(l)
		}
		m.call = call{}
	}
	return ensures
}

// A match gives a pattern's variables their witnesses, and its parts their lines.
// A witness never changes, so what has been checked with it stays true.
type match struct {
	*Context
	*Pattern
	witnessing                // see witnesses.go
	found      [maxParts]Line // by part
	window     []Line         // the latest lines, which are all that it looks at
	taken      uint64         // of those
	absorbing  bool           // whether a part takes all the others
}

// match proves all of a pattern but its facts, or returns nil.
func (c *Context) match(p *Pattern, cells []Cell) *match {
	if !p.small || len(cells) > maxParts {
		return nil
	}
	if c.matching == nil {
		c.matching = &match{Context: c}
		c.matching.witness = c.matching.lookup
	}
	m := c.matching
	m.Pattern, m.known, m.taken, m.absorbing = p, 0, 0, false
	m.window = c.live[max(c.base, len(c.live)-maxParts):]
	c.Spend(len(p.parts) + len(cells))
	if m.memory(cells) {
		return m
	}
	return nil
}

// memory proves the cells and the parts. What is not written just as it is wanted
// waits for the witnesses that the rest gives, and a frame waits for what is left.
func (m *match) memory(cells []Cell) bool {
	var unlikeCells, unlikeParts, frames uint64
	for i, cell := range cells {
		if !m.same(cell.Want, cell.Have) {
			unlikeCells |= 1 << i
		}
	}
	for i := range m.parts {
		switch part := &m.parts[i]; {
		case part.class == other && !part.linked && !part.followed && (part.formula.Op == formulae.OpTop || part.formula.Op == formulae.OpVariable):
			frames |= 1 << i
		case m.isBlank(part):
			if !m.gather(i) {
				return false
			}
		case !m.find(i):
			return false
		case part.class == finite && !(part.open && m.same(part.formula, m.lines[m.found[i]].formula)):
			unlikeParts |= 1 << i
		}
	}
	for i := range members(unlikeCells) {
		if !m.covers(cells[i].Have, m.apply(cells[i].Want)) {
			return false
		}
	}
	for i := range members(unlikeParts) {
		want := m.parts[i].formula
		if m.parts[i].open {
			want = m.apply(want)
		}
		if !m.covers(m.lines[m.found[i]].formula, want) {
			return false
		}
	}
	for i := range members(frames) {
		switch free := m.isFree(i); {
		case free && !m.absorbing && m.parts[i].place.IsRoot():
			m.absorbing = true
		case free || !m.find(i):
			return false
		}
	}
	return true
}

func members(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)); set &= set - 1 {
		}
	}
}

// find gives a part the first free line of its class at its place, with the links that it needs.
// Unless it is a finite run, the line must say just what the part does.
func (m *match) find(i int) bool {
	place, ok := m.resolve(m.parts[i].place)
	return ok && m.findAt(i, place)
}

func (m *match) findAt(i int, place formulae.Term) bool {
	part, known := &m.parts[i], m.known
	for slot, l := range m.window {
		h := &m.lines[l]
		if m.taken>>slot&1 != 0 || !m.Normal(h.place).Equal(place) || classOf(h.formula) != part.class {
			continue
		}
		if part.linked && m.lines[m.found[i-1]].next != l || part.followed && h.next == 0 {
			continue
		}
		if part.class == finite || m.same(part.formula, h.formula) && (!part.spare || m.Yields(l, formulae.Number(m.Dialect.Word))) {
			m.found[i], m.taken = l, m.taken|1<<slot
			return true
		}
		m.known = known
	}
	return false
}

// gather gives a blank part the neighbouring runs that add up to it.
func (m *match) gather(i int) bool {
	place, ok := m.resolve(m.parts[i].place)
	left := m.fixedSize(m.parts[i].formula)
	for ok && left > 0 && m.findAt(i, place) {
		size := m.fixedSize(m.lines[m.found[i]].formula)
		if size == 0 { // it may be an array
			return m.Size(m.lines[m.found[i]].formula) == formulae.Number(left)
		}
		place, left = place.Plus(size), left-size
	}
	return left == 0
}

// isFree reports whether a frame may stand for any lines: it is top, or a variable
// without a witness, which nothing that has been checked can mention.
func (m *match) isFree(i int) bool {
	f := m.parts[i].formula
	v := m.position(f.Term.Head())
	return f.Op == formulae.OpTop || v >= 0 && m.known>>v&1 == 0
}

// covers reports whether one finite run entails another at the same place.
func (m *match) covers(have, want *formulae.Formula) bool {
	switch {
	case want == nil:
		return false
	case have == want:
		return true
	case have.IsType() && want.IsType():
		return m.Subtype(have, want)
	}
	return m.Size(have).Equal(m.Size(want)) && m.Recasts(Element(have), Element(want))
}

func (m *match) takesAll() bool { return m.absorbing || bits.OnesCount64(m.taken) == len(m.Lines()) }

func (m *match) arithmetic() bool {
	for _, stated := range m.Pattern.facts {
		if f, ok := m.instance(stated); !ok || !m.Entails(f) {
			return false
		}
	}
	return true
}

// instance returns a fact of the pattern with its witnesses, if it has them all.
func (m *match) instance(f Fact) (Fact, bool) {
	a, aOK := m.resolve(f.A)
	b, bOK := m.resolve(f.B)
	return Fact{a, f.Op, b}, aOK && bOK
}
