package proofs

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// A Mismatch says which part of a goal could not be proved.
type Mismatch struct {
	Kind MismatchKind
	// Need is that part, with the witnesses found so far, as seen from Place.
	Need  *formulae.Formula
	Place formulae.Term
	// Have is what there was instead.
	Have []logic.Statement
	// Cause is why a judgment within this one failed.
	Cause *Mismatch

	progress int // how much of the goal had been matched
}

// A MismatchKind is how a goal failed.
type MismatchKind uint8

const (
	Missing     MismatchKind = iota // nothing is Need
	Taken                           // Have is, but another part of the goal needs it too
	WrongType                       // the cell is Have
	UnknownFact                     // Need does not follow
	NotAdjacent                     // the parts of Need are there, in no known order
	Leak                            // Have is left over
	WrongCode                       // the code type Have asks for more than Need promises
	Unproved                        // the judgment for Need failed
	PastGuard                       // Need would come from a reserve, too far from a written cell
)

// subjects returns the terms that a mismatch is about, the most telling first.
func (m *Mismatch) subjects() (terms []formulae.Term) {
	if m == nil {
		return nil
	}
	collect := func(v *formulae.Var) bool {
		if !v.Constant {
			terms = append(terms, v.Term())
		}
		return false
	}
	for place := m.Place; place.Head() != nil && !place.IsRoot(); place = place.Parent() {
		terms = append(terms, place)
	}
	if m.Need != nil {
		m.Need.Mentions(collect)
	}
	for _, have := range m.Have {
		terms = append(terms, have.Place)
		have.Formula.Mentions(collect)
	}
	return append(terms, m.Cause.subjects()...)
}

// fail records why a node has no match, unless another attempt got further.
func (m *match) fail(kind MismatchKind, n int32, have ...logic.Line) outcome {
	if m.doubts != nil && n >= 0 {
		m.doubt(kind, n, have)
	}
	if m.haste != nil || m.Mismatch != nil && m.Mismatch.progress >= m.progress {
		return failed
	}
	why := &Mismatch{Kind: kind, Place: formulae.Root, progress: m.progress}
	if n >= 0 {
		why.Need, why.Place = m.payToCopy(m.nodes[n].formula).Apply(m.substitution), m.resolve(m.nodes[n].place)
	}
	for _, l := range have[:min(len(have), maxShown)] {
		why.Have = append(why.Have, logic.Statement{Formula: m.c.Formula(l), Place: m.c.Place(l)})
	}
	m.Mismatch = why
	return failed
}

// maxShown bounds the lines that a mismatch keeps.
const maxShown = 64

// missing records that there is no run for a node at a place.
func (m *match) missing(n int32, place formulae.Term) outcome {
	if m.haste != nil {
		return failed
	}
	for _, l := range m.c.Lines() {
		if logic.IsRun(m.c.Formula(l)) && m.c.Place(l).Head() == place.Head() && m.covers(l, place, one) {
			if m.isTaken(l) {
				return m.fail(Taken, n, l)
			}
			if logic.IsReserve(m.c.Formula(l)) {
				return m.fail(PastGuard, n, l)
			}
		}
	}
	return m.fail(Missing, n, m.near(place)...)
}
