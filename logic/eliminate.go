package logic

import "github.com/talcheck/tal/formulae"

// Eliminate applies the elimination rule for a line's connective, if that rule
// loses nothing and has no choice to make, and reports whether there is one.
// Each rule below rewrites Δ in place, from the left of the arrow to its right.
func (c *Context) Eliminate(l Line) bool {
	h := c.get(l)
	f, p := h.formula, h.place
	switch f.Op {
	case formulae.OpIn: // n[F] @ p  ⟶  F @ p.n
		c.set(l, f.Body(), p.Child(f.Term))
	case formulae.OpAt: // q[F] @ p  ⟶  F @ q
		c.set(l, f.Body(), f.Term)
	case formulae.OpStar:
		c.eliminateStar(l, f.Parts, p)
	case formulae.OpAdjacent: // (F :: G) @ p  ⟶  F @ p; G @ p
		c.set(l, f.Parts[0], p)
		for _, part := range f.Parts[1:] {
			l = c.addAfter(l, part, p)
		}
	case formulae.OpExists: // exists x. F  ⟶  F, for a new x
		c.set(l, c.open(f), p)
	case formulae.OpMoreDown: // more< @ p  ⟶  more<(x) @ p, for its edge x
		c.set(l, formulae.Below, c.edge(h.next, p, false))
	case formulae.OpMoreUp:
		c.set(l, formulae.Above, c.edge(h.prev, p, true))
	case formulae.OpEmp: // emp  ⟶  nothing
		c.vanish(l)
	case formulae.OpFalse: // false  ⟶  anything
		c.vanish(l)
		c.closed = true
	case formulae.OpReadable, formulae.OpLends: // [P]  ⟶  nothing, with P in Θ
		c.vanish(l)
		c.stated = append(c.stated, Statement{f, p})
	default:
		if !f.IsFact() {
			return false
		}
		c.vanish(l)
		c.assume(FactOf(f))
	}
	return true
}

// eliminateStar rewrites (F * G) @ p to F @ p, G @ p.
func (c *Context) eliminateStar(l Line, parts []*formulae.Formula, p formulae.Term) {
	h := c.lines[l]
	c.retire(l)
	group := l
	if h.prev == 0 && h.next == 0 {
		group = h.group
		c.resize(group, -1)
	}
	c.resize(group, int32(len(parts)))
	for _, part := range parts {
		c.add(part, p, group)
	}
}

// Alone reports whether a line, with what ";" joins after it, is all of its group.
func (c *Context) Alone(l Line) bool {
	group := c.get(l).group
	if group == 0 || c.lines[l].prev != 0 {
		return false
	}
	left := c.lines[group].members
	for ; l != 0 && left > 0 && c.lines[l].group == group; l = c.lines[l].next {
		left--
	}
	return l == 0 && left == 0
}

// Ungroup rewrites a group of one sequence to that sequence, since ";" is associative.
func (c *Context) Ungroup(l Line) {
	require(c.Alone(l), "Ungroup: the line is not alone in a group")
	group, last := c.lines[c.lines[l].group], l
	for member := l; member != 0; member = c.lines[member].next {
		c.edit(member).group, last = group.group, member
	}
	c.resize(group.group, group.members-1)
	c.link(group.prev, l)
	c.link(last, group.next)
}

// Unfold rewrites name(args) to the body of the definition.
func (c *Context) Unfold(l Line) {
	f, p := c.expect(l, formulae.OpCall, "Unfold: not a definition")
	c.set(l, c.Body(f), p)
}

// Project rewrites F & G to one of its sides.
func (c *Context) Project(l Line, side int) {
	f, p := c.expect(l, formulae.OpWith, "&E: not a conjunction")
	require(0 <= side && side < len(f.Parts), "&E: no such side")
	c.set(l, f.Parts[side], p)
}

// Specialize rewrites forall x. F to F with witnesses for its variables.
func (c *Context) Specialize(l Line, witnesses []formulae.Arg) {
	f, p := c.expect(l, formulae.OpForall, "∀E: not a universal")
	c.set(l, c.instantiate(f, witnesses), p)
}

// Apply is modus ponens. The plan uses up Δ' to prove F.
//
//	Δ' ⊢ F @ p      Δ(G @ p) ⊢ H
//	────────────────────────────
//	  Δ((F -o G) @ p, Δ') ⊢ H
func (c *Context) Apply(l Line, plan Plan, prove func()) Line {
	f, p := c.expect(l, formulae.OpWand, "-oE: not a wand")
	in := c.introduction(plan, prove)
	in.measured = true
	wand := in.take(l)
	return in.replace(in.beside(wand, in.introduce(f.Parts[0], p, nil)), f.Parts[1], p)
}

// Cases calls prove for each arm of a choice, and closes the judgment if it
// closed every one.
//
//	Δ(F @ p) ⊢ H      Δ(G @ p) ⊢ H
//	──────────────────────────────
//	      Δ((F | G) @ p) ⊢ H
func (c *Context) Cases(l Line, prove func()) bool {
	f, p := c.expect(l, formulae.OpChoice, "|E: not a choice")
	all := true
	for _, arm := range f.Parts {
		all = c.premise(func() { c.set(l, arm, p) }, prove) && all
	}
	c.closed = c.closed || all
	return c.closed
}

// Borrow rewrites F to G, G -o F, where statement i of Θ is [G in F]. It
// returns the two lines.
func (c *Context) Borrow(l Line, i int) (loan, debt Line) {
	require(0 <= i && i < len(c.stated) && c.stated[i].Formula.Op == formulae.OpLends, "Borrow: no such loan")
	lends, h := c.stated[i], c.get(l)
	require(c.equal(h.formula, lends.Formula.Parts[1]) && c.Same(h.place, lends.Place), "Borrow: not the lender")
	loan = c.NextLine()
	c.eliminateStar(l, lent(lends.Formula).Parts, lends.Place)
	return loan, loan + 1
}

// lent returns G * (G -o F) for [G in F].
func lent(lends *formulae.Formula) *formulae.Formula {
	return formulae.Star(lends.Parts[0], formulae.Wand(lends.Parts[0], lends.Parts[1]))
}
