package model

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics"
)

// A claim is what a context of the kernel says of a state.
type claim struct {
	bunch      *formulae.Formula   // Δ
	symbolic   []*formulae.Formula // the part of Θ that is about places and formulae
	arithmetic []*formulae.Formula // the rest of Θ, but for definitions
	places     []*formulae.Var     // variables of kind P that are no integers
}

// claimOf reads a context. It passes each hypothesis through rewrite, if that is set.
func claimOf(c *logic.Context, rewrite func(*formulae.Formula) *formulae.Formula) claim {
	said := claim{bunch: bunchOf(c, rewrite)}
	vars := slices.Clone(c.Given())
	for i := 0; c.Fresh(i) != nil; i++ {
		vars = append(vars, c.Fresh(i))
	}
	for _, v := range vars {
		if !v.Kind.IsTerm() {
			continue
		}
		t := v.Term()
		if normal := c.Normal(t); !normal.Equal(t) {
			said.symbolic = append(said.symbolic, formulae.Compare(t, formulae.OpEqual, normal))
		}
		if r := c.Range(t); v.Kind == formulae.KindInteger && r.Bounded {
			said.arithmetic = append(said.arithmetic,
				formulae.Compare(formulae.Number(r.Min), formulae.OpLessEqual, t), formulae.Compare(t, formulae.OpLessEqual, formulae.Number(r.Max)))
		}
	}
	for _, f := range c.Facts() {
		switch {
		case f.Op == formulae.OpAt:
			said.places = append(said.places, f.A.Head())
		case f.Op == formulae.OpAligned:
			said.arithmetic = append(said.arithmetic, formulae.Aligned(f.A, f.B.Offset))
		case f.A.Head() == nil && f.B.Head() == nil:
			said.arithmetic = append(said.arithmetic, formulae.Compare(f.A, f.Op, f.B))
		default:
			said.symbolic = append(said.symbolic, formulae.Compare(f.A, f.Op, f.B))
		}
	}
	for _, s := range c.Statements() {
		said.symbolic = append(said.symbolic, seenFrom(s.Place, s.Formula))
	}
	return said
}

// formula returns all of the claim but its places.
func (said claim) formula() *formulae.Formula {
	return formulae.Star(slices.Concat([]*formulae.Formula{said.bunch}, said.symbolic, said.arithmetic)...)
}

// placed reports whether none of the claim's places is an integer in a valuation.
func (said claim) placed(valuation semantics.Valuation) bool {
	return !slices.ContainsFunc(said.places, func(v *formulae.Var) bool { return valuation[v].Term.Kind == semantics.IsInteger })
}

func seenFrom(place formulae.Term, f *formulae.Formula) *formulae.Formula {
	if place.IsRoot() {
		return f
	}
	return formulae.At(place, f)
}

// bunchOf writes Δ as a formula, with :: for ";" and * for ",". A group that
// has lost a member says nothing of its neighbours.
func bunchOf(c *logic.Context, rewrite func(*formulae.Formula) *formulae.Formula) *formulae.Formula {
	members := map[logic.Line][]logic.Line{} // by group, of which 0 is all of Δ
	for _, l := range slices.Sorted(slices.Values(c.Lines())) {
		for known := false; l != 0 && !known; {
			_, _, group := c.Links(l)
			known = members[group] != nil
			members[group], l = append(members[group], l), group
		}
	}
	var read func(l logic.Line) (f *formulae.Formula, whole bool)
	read = func(l logic.Line) (*formulae.Formula, bool) {
		if c.Has(l) {
			f := c.Formula(l)
			if rewrite != nil {
				f = rewrite(f)
			}
			return seenFrom(c.Place(l), f), true
		}
		parts, linkable := map[logic.Line]*formulae.Formula{}, map[logic.Line]bool{}
		whole := len(members[l]) == c.Members(l)
		for _, member := range members[l] {
			parts[member], linkable[member] = read(member)
			whole = whole && linkable[member]
		}
		after := func(l logic.Line) logic.Line {
			if _, next, _ := c.Links(l); linkable[l] && linkable[next] {
				return next
			}
			return 0
		}
		follows := map[logic.Line]bool{}
		for _, member := range members[l] {
			follows[after(member)] = true
		}
		var rows []*formulae.Formula
		for _, first := range members[l] {
			var row []*formulae.Formula
			for member := first; !follows[first] && member != 0 && len(row) <= len(parts); member = after(member) {
				row = append(row, parts[member])
			}
			if row != nil {
				rows = append(rows, formulae.Adjacent(row...))
			}
		}
		return formulae.Star(rows...), whole
	}
	f, _ := read(0)
	return f
}
