package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// An Arm is one case of a formula: separate atoms, each seen from a place. The
// variables of the existentials that led to them are free.
type Arm []logic.Statement

// maxArms and maxAtoms bound what Arms returns, and the work of finding it.
const maxArms, maxAtoms = 256, 4096

// Arms returns the cases of f @ at, without their adjacency, and with recursive
// calls left folded. It returns nil if they are too many or too large.
func Arms(f *formulae.Formula, at formulae.Term) []Arm {
	left := maxAtoms
	if arms := armsOf(f, at, &left); left >= 0 {
		return arms
	}
	return nil
}

func armsOf(f *formulae.Formula, at formulae.Term, left *int) (arms []Arm) {
	if *left--; *left < 0 {
		return nil
	}
	switch {
	case f.Op == formulae.OpIn:
		return armsOf(f.Body(), at.Child(f.Term), left)
	case f.Op == formulae.OpAt:
		return armsOf(f.Body(), f.Term, left)
	case f.IsType():
	case f.Op == formulae.OpExists:
		return armsOf(f.Body(), at, left)
	case f.Op == formulae.OpCall && !f.Def.Recursive:
		return armsOf(f.Unfold(), at, left)
	case f.Op == formulae.OpChoice || f.Op == formulae.OpFalse:
		for _, part := range f.Parts {
			arms = append(arms, armsOf(part, at, left)...)
		}
		return arms
	case f.Op == formulae.OpStar || f.Op == formulae.OpAdjacent || f.Op == formulae.OpEmp:
		arms = []Arm{nil}
		for _, part := range f.Parts {
			firsts, seconds := arms, armsOf(part, at, left)
			if arms = nil; len(firsts)*len(seconds) > maxArms {
				*left = -1
				return nil
			}
			for _, first := range firsts {
				for _, second := range seconds {
					arms = append(arms, slices.Concat(first, second))
				}
			}
		}
		return arms
	}
	return []Arm{{{Formula: f, Place: at}}}
}

// Calls returns how many of an arm's atoms are recursive calls.
func (a Arm) Calls() (n int) {
	for _, atom := range a {
		if IsInductive(atom.Formula) {
			n++
		}
	}
	return n
}

// Roots returns the parameters that say where a definition's memory starts:
// some arm owns a cell there, and so does each arm that recurs. A call can be
// unfolded at one root only finitely often, since no cell is owned twice.
func (p *Prover) Roots(def *formulae.Def) []int {
	def = whole(def)
	roots, known := p.roots[def]
	if known {
		return roots
	}
	p.roots[def] = nil
	arms := Arms(def.Body, formulae.Root)
	for i, param := range def.Params {
		owns := func(arm Arm) bool { return p.owns(arm, param) }
		if slices.ContainsFunc(arms, owns) && !slices.ContainsFunc(arms, func(arm Arm) bool { return !owns(arm) && recurs(arm, def) }) {
			roots = append(roots, i)
		}
	}
	p.roots[def] = roots
	return roots
}

// owns reports whether an arm has a cell, or the root of a call, at a variable.
func (p *Prover) owns(arm Arm, v *formulae.Var) bool {
	same := []*formulae.Var{v}
	for i := 0; i < len(same); i++ {
		for _, atom := range arm {
			if f := atom.Formula; f.Op == formulae.OpEqual {
				for side, part := range f.Parts {
					if other := anchor(f.Parts[1-side].Term); anchor(part.Term) == same[i] && other != nil && !slices.Contains(same, other) {
						same = append(same, other)
					}
				}
			}
		}
	}
	at := func(t formulae.Term) bool { return slices.Contains(same, anchor(t)) }
	if slices.ContainsFunc(arm, func(atom logic.Statement) bool { return atom.Formula.IsCell() && at(atom.Place) }) {
		return true
	}
	return slices.ContainsFunc(arm, func(atom logic.Statement) bool {
		f := atom.Formula
		return IsInductive(f) && slices.ContainsFunc(p.Roots(f.Def), func(i int) bool { return at(f.Parts[i].Term) })
	})
}

// anchor returns the innermost name of a place that is a variable, or nil.
func anchor(t formulae.Term) *formulae.Var {
	for ; t.Head() != nil && !t.IsRoot(); t = t.Parent() {
		if !t.Head().Constant {
			return t.Head()
		}
	}
	return nil
}

// recurs reports whether an arm has a call that leads back to a definition.
func recurs(arm Arm, def *formulae.Def) bool {
	seen := map[*formulae.Def]bool{}
	var leads func(f *formulae.Formula) bool
	leads = func(f *formulae.Formula) bool {
		if f.IsType() {
			return false
		}
		if f.Op == formulae.OpCall && !seen[f.Def] {
			if seen[f.Def] = true; f.Def == def || leads(f.Def.Body) {
				return true
			}
		}
		return slices.ContainsFunc(f.Parts, leads)
	}
	return slices.ContainsFunc(arm, func(atom logic.Statement) bool { return leads(atom.Formula) })
}

// RootedAt reports whether a line is a recursive call whose first cells may
// include a place.
func (p *Prover) RootedAt(l logic.Line, place formulae.Term) bool {
	f := p.c.Formula(l)
	if !IsInductive(f) {
		return false
	}
	v := anchor(place)
	return v != nil && slices.ContainsFunc(p.Roots(f.Def), func(i int) bool {
		root := p.c.Normal(f.Parts[i].Term)
		return anchor(root) == v && max(root.Offset, -root.Offset) <= max(place.Offset, -place.Offset)+maxHeader
	})
}

// maxHeader is how far before its root a structure's cells are looked for.
const maxHeader = 64
