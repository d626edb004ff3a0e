package talvet

import (
	"math"
	"math/rand/v2"

	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
)

// A gambler is an interpreter on which what talvet takes for any integer is a random one.
// Its runs go on where a plain one is stuck on junk, but the processor might never make them.
type gambler struct {
	machine.Machine
	m      *interp.Machine
	random *rand.Rand
	steady bool // whether all are last, so that the run gets to the end of a search
	last   int64
}

// start begins a run.
func (g *gambler) start(m *interp.Machine) {
	g.m, g.steady, g.last = m, g.random.IntN(2) == 0, -g.random.Int64N(2)
}

func (g *gambler) Bits(v machine.Value) machine.Value {
	value := g.m.Value(v)
	if value.Kind != semantics.IsJunk {
		return v
	}
	if !g.steady {
		g.last = [...]int64{0, -1, g.random.Int64N(40), int64(g.random.Uint64())}[g.random.IntN(4)]
	}
	return g.Integer(value.Integer | semantics.Bytes(g.last, ^value.Known).Integer)
}

func (g *gambler) Address(v machine.Value) machine.Value {
	if value := g.m.Value(v); value.Kind == semantics.IsPlace {
		return g.Integer(1<<40 + value.Place.Offset)
	}
	return v
}

func (g *gambler) Distance(a, b machine.Value) (machine.Value, bool) {
	x, y := g.m.Value(a), g.m.Value(b)
	return g.Compute(machine.Sub, machine.Word, a, b), x.Kind == semantics.IsPlace && x.Place.Atom == y.Place.Atom
}

func (g *gambler) Limits(v machine.Value) (least, most int64) {
	if value := g.m.Value(v); value.Kind == semantics.IsInteger {
		return value.Integer, value.Integer
	}
	return math.MinInt64, math.MaxInt64
}
