package semantics

import (
	"math"
	"slices"

	"github.com/talcheck/tal/formulae"
)

// An outline lists the cells that the two sides of an entailment name.
//
// It makes a few memories stand for all. Where the sides are simple, they can
// tell two values at a place apart only by the types that they name there.
// If neither orders cells that it does not name, then those can only fall to
// a top. By induction on formulae, truth then survives removing all such cells,
// or adding more beside one. So one such cell stands for any number.
type outline struct {
	cells  []goal
	places []Place
	// simple says that the sides have no quantifiers, recursion, runs or code,
	// and that each cell is one place.
	simple bool
	// leftOrders and rightOrders say that a side has :: between parts that may
	// take cells that it does not name.
	leftOrders, rightOrders bool
	// values caches representatives, by index in places.
	values map[int][]Value
}

func (s *search) outline(left, right goal) *outline {
	o := &outline{simple: s.Dialect.Word == 1, values: map[int][]Value{}}
	o.add(s, left, &o.leftOrders)
	o.add(s, right, &o.rightOrders)
	return o
}

// add lists g's cells, and reports whether its memories have no others.
func (o *outline) add(s *search, g goal, orders *bool) (confined bool) {
	switch g.Op {
	case formulae.OpEmp, formulae.OpFalse:
		return true
	case formulae.OpTop:
		return false
	case formulae.OpStar, formulae.OpAdjacent, formulae.OpChoice, formulae.OpWith, formulae.OpWand:
		all, one := true, false
		for i := range g.Parts {
			confined := o.add(s, g.part(i), orders)
			all, one = all && confined, one || confined
		}
		*orders = *orders || g.Op == formulae.OpAdjacent && !all
		return g.Op != formulae.OpWand && (all || g.Op == formulae.OpWith && one)
	case formulae.OpIn, formulae.OpAt:
		if g.env.knows(g.Term) {
			return o.add(s, g.entered(), orders)
		}
	case formulae.OpExists, formulae.OpForall:
		o.add(s, g.open(), orders)
	case formulae.OpCall:
		if !g.Def.Recursive {
			return o.add(s, s.unfold(g), orders)
		}
	case formulae.OpVariable:
		b := g.meaning()
		if b.closure != nil {
			return o.add(s, b.expand(g.at), orders)
		}
		if o.simple = o.simple && b.fixed; g.IsType() {
			o.addCell(g)
		}
		for _, view := range b.views {
			for _, span := range view.Memory {
				o.simple = o.simple && span.size() == 1
				if !span.endless() {
					o.addCell(exactly(span.Start, span.Value))
				}
			}
		}
		return true
	case formulae.OpAny, formulae.OpInt, formulae.OpChar, formulae.OpBool, formulae.OpLive, formulae.OpDead, formulae.OpSingle:
		o.addCell(g)
		return true
	default:
		if g.IsFact() {
			return true
		}
		if g.IsCell() {
			o.addCell(g)
		}
	}
	o.simple = false
	return false
}

func (o *outline) addCell(g goal) {
	if g.at.canHoldCell() {
		o.cells, o.places = append(o.cells, g), appendNew(o.places, g.at)
	}
}

var valueSet = formulae.Variable(formulae.NewVar("t", formulae.KindType))

// exactly returns the goal of a cell at p that holds v.
func exactly(p Place, v Value) goal {
	return goal{Formula: valueSet, env: &binding{variable: valueSet.Term.Head(), fixed: true, values: []Value{v}}, at: p}
}

// representatives returns a value of each class that simple sides can tell apart at p.
func (o *outline) representatives(s *search, p Place) []Value {
	index := slices.IndexFunc(o.places, p.Equal)
	if values, ok := o.values[index]; ok {
		return values
	}
	cells := slices.DeleteFunc(slices.Clone(o.cells), func(g goal) bool { return !g.at.Equal(p) })
	var named []Value
	for _, g := range cells {
		if g.Op == formulae.OpSingle {
			named = append(named, valueOf(g.env.locate(g.Term)))
		} else if g.Op == formulae.OpVariable {
			named = append(named, g.meaning().values...)
		}
	}
	unnamed := func(n int64) Value {
		for slices.ContainsFunc(named, Integer(n).Equal) {
			n++
		}
		return Integer(n)
	}
	pool := append([]Value{Integer(0), Junk, Integer(1), unnamed(2), unnamed(256), Live, Dead, Pointer(Path(elsewhere))}, named...)
	var values []Value
	var classes []string
	for _, v := range pool {
		var class []byte
		for _, g := range cells {
			class = append(class, byte(s.holds(g, Cell(s.Dialect, p, v))))
		}
		if !slices.Contains(classes, string(class)) {
			values, classes = append(values, v), append(classes, string(class))
		}
	}
	o.values[index] = values
	return values
}

// elsewhere is an atom that no formula names.
var elsewhere = formulae.NewAtom("elsewhere")

// values returns a value of each kind, and those that occur.
func (sv *survey) values() []Value {
	var values []Value
	for _, n := range append(sv.integers(), 255, 256, math.MaxInt64, math.MinInt64) {
		values = appendNew(values, Integer(n))
	}
	values = append(values, Junk, Pointer(Path(elsewhere)), Live, Dead)
	for _, p := range sv.places {
		if p.Atom.Register == 0 {
			values = append(values, Pointer(p))
		}
	}
	return values
}
