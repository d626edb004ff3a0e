package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A survey lists the names, places and integers that occur in a question, from
// which guesses are made.
type survey struct {
	search  *search
	names   []Name
	places  []Place
	numbers []int64
	defs    []*formulae.Def
	// reach is how far from a name the formula's terms and cells can lead.
	reach int64
	// quantified counts the name variables, and alternates says that there is a
	// forall or a wand.
	quantified int
	alternates bool
	// irregular says that the formula may tell names apart by more than their
	// order and their nearness to those that occur.
	irregular bool
}

// maxRadius bounds how far from the names that occur a guess may be.
const maxRadius = 256

func (s *search) survey(g goal, m Memory) *survey {
	sv := &survey{search: s}
	sv.addGoal(g)
	sv.addMemory(m)
	for _, b := range s.trail {
		sv.addPlace(b.place)
	}
	return sv
}

func (sv *survey) addGoal(g goal) {
	sv.addPlace(g.at)
	sv.addFormula(g)
	for _, b := range g.free() {
		if sv.addPlace(b.place); b.closure != nil {
			// The variable may occur many times, each adding to the reach.
			sv.irregular = sv.irregular || len(b.closure.Parts) > 0 || b.closure.Op == formulae.OpCall || b.closure.Op == formulae.OpJunk
			sv.addGoal(*b.closure)
		}
		for _, v := range b.values {
			sv.addValue(v)
		}
		for _, view := range b.views {
			sv.addPlace(view.From)
			sv.addMemory(view.Memory)
		}
	}
}

func (sv *survey) addFormula(g goal) {
	switch g.Op {
	case formulae.OpCall:
		if !g.Def.Recursive {
			sv.addFormula(sv.search.unfold(g))
			return
		}
		if sv.irregular = true; !slices.Contains(sv.defs, g.Def) {
			sv.defs = append(sv.defs, g.Def)
			sv.addFormula(g.with(g.Def.Body))
		}
	case formulae.OpWand, formulae.OpForall:
		sv.alternates = true
	case formulae.OpAligned, formulae.OpReadable, formulae.OpLends, formulae.OpCode, formulae.OpRef, formulae.OpJunk, formulae.OpArray:
		sv.irregular = true
	}
	for _, v := range g.Vars {
		sv.quantified++
		sv.irregular = sv.irregular || v.Kind != formulae.KindName
	}
	if g.Op == formulae.OpAdjacent {
		sv.reach += int64(len(g.Parts) - 1)
	} else if len(g.Parts) == 0 && g.Op != formulae.OpTerm && g.Op != formulae.OpEmp {
		sv.reach += sv.search.Dialect.Word
	}
	for t := g.Term; t != (formulae.Term{}) && !t.IsRoot(); t = t.Parent() {
		if head := t.Head(); head == nil {
			sv.addPlace(number(t.Offset))
		} else {
			if head.Constant {
				sv.addPlace(Path(head).Plus(t.Offset))
			}
			sv.reach += max(min(t.Offset, maxRadius), -max(t.Offset, -maxRadius))
			sv.irregular = sv.irregular || len(t.Sum()) > 0
		}
	}
	for i := range g.Parts {
		sv.addFormula(g.part(i))
	}
}

func (sv *survey) addMemory(m Memory) {
	sv.search.spendMany(len(m) + 8*len(m)*len(m)/spansPerStep)
	for _, s := range m {
		sv.addPlace(s.Start)
		sv.addPlace(s.last())
		sv.addValue(s.Value)
	}
}

func (sv *survey) addValue(v Value) {
	if p, ok := placeOf(v); ok {
		sv.addPlace(p)
	}
}

func (sv *survey) addPlace(p Place) {
	if p.isNumber() {
		if !slices.Contains(sv.numbers, p.Offset) {
			sv.numbers = append(sv.numbers, p.Offset)
		}
		return
	}
	if p.Offset == NoStart || p.Offset == NoEnd-1 {
		p.Offset = 0 // the missing end of a reserve
	}
	for ; !p.IsRoot() && !p.isNumber(); p = p.Parent() {
		sv.irregular = sv.irregular || !isModest(p.Offset)
		if sv.places = appendNew(sv.places, p); !slices.Contains(sv.names, p.Name) {
			sv.names = append(sv.names, p.Name)
		}
	}
}

// candidates returns guesses for a variable that stands for a term, and whether
// every other meaning is as good as one of them.
//
// For a name that is so if the formula is regular. It then sees only the order
// of names on an atom, and distances up to its reach. Under alternating
// quantifiers each further variable can double that distance, as in the theory
// of discrete orders. Twice the distance also finds a name that is far from
// all others, in each gap that has one.
func (sv *survey) candidates(kind formulae.Kind) (places []Place, complete bool) {
	if kind != formulae.KindInteger {
		radius := min(sv.reach+1, maxRadius)
		if sv.alternates {
			radius <<= min(max(0, sv.quantified-1), 8)
		}
		radius = 2*radius + 1
		if complete = kind == formulae.KindName && !sv.irregular && radius <= maxRadius; !complete {
			radius = 2 * sv.search.Dialect.Word
		}
		sv.search.spendMany(int(radius) * len(sv.names) / 2)
		places = []Place{Path(formulae.NewAtom("fresh"))}
		seen := map[Name]bool{}
		for i := range 2*radius + 1 {
			for _, name := range sv.names {
				if name.Offset += (i + 1) / 2 * (i%2*2 - 1); !seen[name] {
					seen[name], places = true, append(places, Place{Name: name})
				}
			}
		}
	}
	if kind == formulae.KindPlace {
		places = append(places, slices.DeleteFunc(slices.Clone(sv.places), func(p Place) bool { return p.parent == nil })...)
	}
	if kind != formulae.KindName {
		for _, n := range sv.integers() {
			places = append(places, number(n))
		}
	}
	return places, complete
}

// integers returns some small integers, and those at and beside the ones that occur.
func (sv *survey) integers() []int64 {
	list := []int64{0, 1, 2, -1, 3}
	for _, n := range sv.numbers {
		for _, near := range []int64{n, n + 1, n - 1} {
			if !slices.Contains(list, near) {
				list = append(list, near)
			}
		}
	}
	return list
}
