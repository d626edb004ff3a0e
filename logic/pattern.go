package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A Pattern is a formula "exists x. F" laid out flat, as hypotheses are: parts at
// their places, and facts. Together they entail F.
type Pattern struct {
	vars  []*formulae.Var
	parts []part
	facts []Fact
	small bool // whether it has all of F

	// While it is being laid out:
	dialect *formulae.Dialect
	arena   *formulae.Arena
	budget  int
}

// A part is to be proved by one line, unless it takes all that are left.
type part struct {
	formula  *formulae.Formula
	place    formulae.Term
	class    class
	open     bool // whether the formula mentions x
	linked   bool // whether ";" must join its line to that of the part before
	followed bool // whether the part after is linked
	spare    bool // whether it is a reserve that must be able to yield a cell
}

// A class tells apart the lines that may be seen from one place.
type class uint8

const (
	finite class = iota // a run
	endless
	other
)

func classOf(f *formulae.Formula) class {
	switch {
	case formulae.OpJunk <= f.Op && f.Op <= formulae.OpRef:
		return finite
	case IsReserve(f):
		return endless
	case f.IsType():
		return finite
	}
	return other
}

// Larger formulae are left to the prover.
const maxParts, maxUnfolded = 64, 1024

// Lay makes p the pattern of a formula that is seen from the root. The arena may be nil.
func (p *Pattern) Lay(f *formulae.Formula, dialect *formulae.Dialect, arena *formulae.Arena) {
	*p = Pattern{parts: p.parts[:0], facts: p.facts[:0], dialect: dialect, arena: arena, budget: maxUnfolded}
	if f.Op == formulae.OpExists {
		p.vars, f = slices.Clip(f.Vars), f.Body()
	}
	p.small = len(p.vars) <= maxParts && p.lay(f, formulae.Root, false)
}

// lay adds the parts of f @ at, which may stand in a sequence, and reports whether they are few.
func (p *Pattern) lay(f *formulae.Formula, at formulae.Term, inSequence bool) bool {
	switch {
	case f.Op == formulae.OpIn:
		return p.lay(f.Body(), at.Child(f.Term), inSequence)
	case f.Op == formulae.OpAt:
		return p.lay(f.Body(), f.Term, inSequence)
	case f.Op == formulae.OpEmp:
		return true
	case f.Op == formulae.OpAdjacent || f.Op == formulae.OpStar && !inSequence:
		first := len(p.parts)
		for _, member := range f.Parts {
			if !p.lay(member, at, f.Op == formulae.OpAdjacent) {
				return false
			}
		}
		if f.Op == formulae.OpAdjacent && !inSequence {
			p.join(p.parts[first:])
			p.spare(first)
			p.mergeBlanks(first)
		}
		return true
	case formulae.OpEqual <= f.Op && f.Op <= formulae.OpAligned && !inSequence:
		p.facts = append(p.facts, FactOf(f))
		return len(p.facts) <= maxParts
	case f.Op == formulae.OpExists && !f.IsType():
		f = p.arena.Apply(f, func(*formulae.Var) (arg formulae.Arg, replaced bool) { return }) // with new variables
		p.vars = append(p.vars, f.Vars...)
		return len(p.vars) <= maxParts && p.lay(f.Body(), at, inSequence)
	case f.Op == formulae.OpCall && !f.IsType() && !slices.Contains(p.dialect.Defs, f.Def):
		if body := p.arena.UnfoldWithin(f, &p.budget); body != nil {
			return p.lay(body, at, inSequence)
		}
	}
	p.parts = append(p.parts, part{formula: f, place: at, class: classOf(f), open: p.binds(f)})
	return len(p.parts) <= maxParts
}

// binds reports whether f mentions one of the pattern's variables.
func (p *Pattern) binds(f *formulae.Formula) bool {
	return p.vars != nil && f.Mentions(func(v *formulae.Var) bool { return !v.Constant && formulae.IndexOf(p.vars, v) >= 0 })
}

// join asks for a link wherever the places of a sequence do not say that it is adjacent.
func (p *Pattern) join(sequence []part) {
	for i := 1; i < len(sequence); i++ {
		left, right := &sequence[i-1], &sequence[i]
		switch size := p.fixedSize(left.formula); {
		case p.fixedSize(right.formula) == 0:
			right.linked = true
		case left.formula.Op == formulae.OpMoreDown && right.place.IsPlace() && !right.place.IsRoot() && right.place.Parent().Equal(left.place):
			left.formula, left.place, left.class = formulae.Below, right.place, endless
		default:
			right.linked = size == 0 || !left.place.SameBase(right.place) || left.place.Offset >= right.place.Offset || right.place.Offset-left.place.Offset != size
		}
		left.followed = right.linked
	}
}

// spare rewrites a sequence more< :: l[_], which a return address asks for, to the reserve that can grow into it.
func (p *Pattern) spare(first int) {
	if s := p.parts[first:]; len(s) == 2 && s[0].formula.Op == formulae.OpBelow && s[1].formula.Op == formulae.OpAny && s[0].place == s[1].place && s[0].place.Offset < longestRun {
		s[0].place, s[0].spare, p.parts = s[0].place.Plus(p.dialect.Word), true, p.parts[:first+1]
	}
}

// mergeBlanks makes one run of junk of the neighbours in a sequence that may hold anything.
func (p *Pattern) mergeBlanks(first int) {
	merged := p.parts[:first]
	for i, next := range p.parts[first:] {
		if last := len(merged) - 1; i > 0 && p.isBlank(&merged[last]) && p.isBlank(&next) {
			merged[last].formula = formulae.Junk(formulae.Number(p.fixedSize(merged[last].formula)).Plus(p.fixedSize(next.formula)))
		} else {
			merged = append(merged, next)
		}
	}
	p.parts = merged
}

// isBlank reports whether a part is some places that may hold anything, and needs no link.
func (p *Pattern) isBlank(part *part) bool {
	return (part.formula.Op == formulae.OpAny || part.formula.Op == formulae.OpJunk) && p.fixedSize(part.formula) > 0 && !part.linked && !part.followed
}

// fixedSize returns how many places a cell, or junk of a constant length, covers. Of all else it is 0.
func (p *Pattern) fixedSize(f *formulae.Formula) int64 {
	if n, constant := f.Term.Constant(); f.Op == formulae.OpJunk && constant {
		return max(n, 0)
	} else if f.IsCell() {
		return p.dialect.Width(f)
	}
	return 0
}
