package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// free reports whether a line is not yet promised to a part of the goal.
func (p *Prover) free(l logic.Line) bool {
	return p.current == nil || !p.current.isTaken(l)
}

// find returns a free run that covers a place. If the size is not a constant,
// it may be one that covers those places only by being just as empty.
func (p *Prover) find(place, size formulae.Term) logic.Line {
	if place.Head() == nil {
		return 0
	}
	if l, f := p.startingAt(place); l != 0 && isSolid(f) {
		return l
	}
	if len(p.c.Lines()) > manyLines { // arithmetic on one array costs less than a look at them all
		if l := p.glimpseRun(place); l != 0 {
			return l
		}
		if l := p.filedArray(place); l != 0 && (size.Base != nil && p.c.Place(l).Equal(place) || size.Base == nil && size.Offset > 0 && p.covers(l, place, size)) {
			return l
		}
	}
	l := p.lookup(place.Head(), func(l logic.Line) bool { return p.plainlyCovers(l, place) }, func() [4]key { return keysOfRun(place) })
	if l == 0 && place.Head().Register == 0 {
		return p.findByArithmetic(place, size)
	}
	return l
}

// glimpseRun is find in constant time, which may miss a run.
func (p *Prover) glimpseRun(place formulae.Term) logic.Line {
	return p.glimpse(place.Head(), func(l logic.Line) bool { return p.plainlyCovers(l, place) }, func() [4]key { return keysOfRun(place) })
}

func keysOfRun(place formulae.Term) [4]key {
	return [4]key{keyOf(formulae.OpAny, place), keyOf(formulae.OpJunk, place), keyOf(formulae.OpBelow, place), keyOf(formulae.OpAbove, place)}
}

// startingAt returns one of the latest lines, if it is a free, finite run that is
// written with just that place. Most lines are found in this way.
func (p *Prover) startingAt(place formulae.Term) (logic.Line, *formulae.Formula) {
	c := p.c
	lines := c.Lines()
	if len(lines) > shortScan {
		lines = lines[len(lines)-3*latest:]
	}
	for i := len(lines) - 1; i >= 0; i-- {
		if _, start := c.Peek(lines[i]); start.Offset != place.Offset || start.Base != place.Base {
			continue
		}
		if f, _ := c.Peek(lines[i]); (formulae.OpJunk <= f.Op && f.Op <= formulae.OpRef || f.IsType()) && p.free(lines[i]) {
			return lines[i], f
		}
	}
	return 0, nil
}

// isSolid reports whether a finite run is a cell, or plainly some junk.
func isSolid(run *formulae.Formula) bool {
	return run.Op != formulae.OpArray && (run.Op != formulae.OpJunk || run.Term.Base == nil && run.Term.Offset > 0)
}

// plainlyCovers reports whether constants show that a free run covers a place.
func (p *Prover) plainlyCovers(l logic.Line, place formulae.Term) bool {
	start := p.c.Place(l)
	if start.Base != place.Base && (start.Head() != place.Base.Head || !start.SameBase(place)) || !p.free(l) {
		return false
	}
	switch f := p.c.Formula(l); {
	case f.Op == formulae.OpBelow:
		return place.Offset < start.Offset
	case f.Op == formulae.OpAbove:
		return place.Offset >= start.Offset
	case !logic.IsRun(f):
		return false
	default:
		size, constant := p.c.Size(f).Constant()
		return constant && start.Offset <= place.Offset && uint64(place.Offset-start.Offset) < uint64(size)
	}
}

func (p *Prover) findByArithmetic(place, size formulae.Term) logic.Line {
	near := p.near(place)
	tests := [...]func(logic.Line) bool{
		func(l logic.Line) bool {
			return size.Base != nil && p.c.Place(l).Equal(place) && !logic.IsReserve(p.c.Formula(l))
		},
		func(l logic.Line) bool { return size != someLength && p.covers(l, place, size) },
		func(l logic.Line) bool { return size != one && p.covers(l, place, one) },
		func(l logic.Line) bool {
			return size.Base != nil && !logic.IsReserve(p.c.Formula(l)) && p.c.Same(p.c.Place(l), place)
		},
	}
	for _, test := range tests {
		if i := slices.IndexFunc(near, test); i >= 0 {
			return near[i]
		}
	}
	return 0
}

var zero, one = formulae.Number(0), formulae.Number(1)

func (p *Prover) covers(l logic.Line, place, size formulae.Term) bool {
	_, ok := p.c.Covers(l, place, size)
	return ok
}

// near returns the free runs that lie along the same name as a place.
func (p *Prover) near(place formulae.Term) []logic.Line {
	if !p.hasty() || len(p.c.Lines()) <= shortScan {
		return p.filter(func(l logic.Line) bool { return p.isNear(l, place) })
	}
	if l := p.filedArray(place); l != 0 {
		return []logic.Line{l}
	}
	return nil
}

func (p *Prover) isNear(l logic.Line, place formulae.Term) bool {
	start := p.c.Place(l)
	return start.Head() == place.Head() && logic.IsRun(p.c.Formula(l)) && start.Parent().Equal(place.Parent())
}

// onlyArray returns the array that an indexed place lies in if it lies in any line, or 0.
// A typist checks the bounds for itself.
func (p *Prover) onlyArray(place formulae.Term) (array logic.Line) {
	if place.Sum() == nil || len(p.c.Lines()) > shortScan || len(p.c.Statements()) > 0 {
		return 0
	}
	for _, l := range p.c.Lines() {
		if !p.c.Along(l, place.Head()) {
			continue
		}
		if f := p.c.Formula(l); array != 0 || f.Op != formulae.OpArray || isFragment(f) {
			return 0
		}
		array = l
	}
	return array
}

// filedArray returns the free array or junk that was last filed along the same name as a place, or 0.
func (p *Prover) filedArray(place formulae.Term) logic.Line {
	p.file()
	if l := p.index.lines[keyOf(formulae.OpJunk, place)]; p.c.Has(l) && p.free(l) && p.isCounted(l) && p.isNear(l, place) {
		return l
	}
	return 0
}

// filter returns the free lines that wanted accepts, the oldest first.
func (p *Prover) filter(wanted func(logic.Line) bool) (lines []logic.Line) {
	p.payToScan()
	for _, l := range p.c.Lines() {
		if p.free(l) && wanted(l) {
			lines = append(lines, l)
		}
	}
	slices.Sort(lines)
	return lines
}

// withOp returns the free lines whose connective is op.
func (p *Prover) withOp(op formulae.Op) []logic.Line {
	return p.filter(func(l logic.Line) bool { return p.c.Formula(l).Op == op })
}

// findFormula returns a free line that is f @ place.
func (p *Prover) findFormula(f *formulae.Formula, place formulae.Term) logic.Line {
	return p.lookup(place.Head(), func(l logic.Line) bool { return p.says(l, f, place) }, func() [4]key { return [4]key{p.keyOfFormula(f, place)} })
}

// glimpseFormula is findFormula for when a guess will make up for a miss.
func (p *Prover) glimpseFormula(f *formulae.Formula, place formulae.Term) logic.Line {
	return p.glimpse(place.Head(), func(l logic.Line) bool { return p.says(l, f, place) }, func() [4]key { return [4]key{p.keyOfFormula(f, place)} })
}

func (p *Prover) says(l logic.Line, f *formulae.Formula, place formulae.Term) bool {
	have := p.c.Formula(l)
	return have.Op == f.Op && have.Def == f.Def && p.free(l) && have.EqualBy(f, p.c.Same) && p.c.Same(p.c.Place(l), place)
}

// reveal takes apart a cell's type, as far as that loses nothing. A code type
// keeps its name, by which it is quickest to compare.
func (p *Prover) reveal(l logic.Line) {
	for range maxUnfoldings {
		switch f := p.c.Formula(l); {
		case f.Op == formulae.OpExists:
			p.on(derivation.Open, l)
		case f.Op == formulae.OpCall && !isCode(f):
			p.on(derivation.Unfold, l)
		default:
			return
		}
	}
}

// revealUnlessUnion is reveal, except that a union keeps its name too.
func (p *Prover) revealUnlessUnion(l logic.Line) {
	if f := p.c.Formula(l); f.Op == formulae.OpExists || f.Op == formulae.OpCall && !standsFor(formulae.OpChoice, f) {
		p.reveal(l)
	}
}

// maxUnfoldings stops a definition that leads straight back to itself.
const maxUnfoldings = 1 << 20

// isCode reports whether a type is a code type, or the name of one.
func isCode(f *formulae.Formula) bool { return standsFor(formulae.OpCode, f) }

func standsFor(op formulae.Op, f *formulae.Formula) bool {
	const maxAliases = 64 // the loop spends no fuel
	for i := 0; f.Op == formulae.OpCall && i < maxAliases; i++ {
		f = f.Def.Body
	}
	return f.Op == op
}
