package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// pageSize is the largest alignment that a fact or a mask may speak of.
const pageSize = 4096

var null formulae.Term

func (t *Typist) flat() bool { return t.Program.Set.Regions == nil }

// address returns the place that a value must be.
func (t *Typist) address(v machine.Value) formulae.Term {
	place, ok := t.term(v)
	if !ok || place.Head() == nil {
		t.fail(Fault{Kind: NoAddress, Value: t.Describe(v)})
	}
	return place
}

func (t *Typist) Offset(address machine.Value, n int64) machine.Value {
	if moved := t.shift(address, n); moved != 0 {
		return moved
	}
	place := t.address(address)
	if !t.isPlace(place) {
		t.fail(Fault{Kind: NoAddress, Value: t.Describe(address)})
	}
	if n == 0 {
		return address
	}
	return t.exactly(place.Plus(n))
}

// computeOnAddresses gives the results on places and labels that are not junk.
func (t *Typist) computeOnAddresses(op machine.Op, a, b machine.Value) (result formulae.Term, ok bool) {
	x, xOK := t.term(a)
	y, yOK := t.term(b)
	switch {
	case op.IsComparison() && xOK && yOK:
		return t.compareAddresses(op, x, y), true
	case (op == machine.Equal || op == machine.NotEqual) && (yOK && y == null && t.pointsAtField(a) || xOK && x == null && t.pointsAtField(b)):
		return formulae.Number(op.Apply(machine.Word, 1, 0)), true
	case op.IsComparison():
		return t.Define(bit, nil), (xOK || t.comparable(t.values[a].typ, maxUnionDepth)) && (yOK || t.comparable(t.values[b].typ, maxUnionDepth))
	case !xOK || !yOK:
		return result, false
	case x.Head() == nil && (op == machine.Add || op == machine.And):
		x, y = y, x
	}
	switch {
	case !t.isPlace(x):
	case op == machine.Sub && t.isPlace(y):
		if distance, same := x.Distance(y); same {
			return t.wrap(distance, 0, formulae.Term{}, 64, logic.Words), true
		}
		return t.unknown(machine.Word), true
	case y.Head() != nil:
	case op == machine.Add:
		return t.Arena().AddTimes(x, 1, y), true
	case op == machine.Sub:
		return x.Sub(y), true
	case op != machine.And || y.Base != nil:
	case 0 <= y.Offset && y.Offset < pageSize:
		return t.calculate(op, machine.Word, t.misalignment(x, pageSize, y.Offset), y), true
	case -pageSize <= y.Offset && y.Offset < 0 && -y.Offset&^y.Offset == 0:
		return x.Sub(t.misalignment(x, -y.Offset, -y.Offset-1)), true
	}
	return result, false
}

// misalignment returns an integer in [0, k) that has the bits of mask in common
// with a place's address.
func (t *Typist) misalignment(place formulae.Term, k, mask int64) formulae.Term {
	t.Spend(len(t.Facts()) / 8)
	for _, f := range t.Facts() {
		if f.Op != formulae.OpAligned || f.B.Offset <= mask {
			continue
		}
		if distance, ok := place.Distance(t.Normal(f.A)); ok {
			return t.calculate(machine.And, machine.Word, t.wrap(distance, 0, formulae.Term{}, 64, logic.Words), formulae.Number(min(k, f.B.Offset)-1))
		}
	}
	rest := t.Define(logic.Range{Max: k - 1, Bounded: true}, nil)
	t.Assume(logic.Fact{A: place.Sub(rest), Op: formulae.OpAligned, B: formulae.Number(k)})
	return rest
}

// compareAddresses compares two terms, of which one at least may be a place.
func (t *Typist) compareAddresses(op machine.Op, x, y formulae.Term) formulae.Term {
	equality := op == machine.Equal || op == machine.NotEqual
	distance, sameBase := x.Distance(y)
	if x.Head() == nil {
		x, y = y, x
	}
	switch {
	case !t.flat() && op == machine.Equal:
		return t.truth(logic.Fact{A: x, Op: formulae.OpEqual, B: y})
	case equality && sameBase:
		return t.compare(op, machine.Word, t.wrap(distance, 0, formulae.Term{}, 64, logic.Words), formulae.Term{})
	case equality && y == (formulae.Term{}) && !t.Program.Set.NullPlaces && t.owns(x, formulae.Number(1)):
		return formulae.Number(op.Apply(machine.Word, 1, 0))
	case equality || !sameBase || !t.nearLowName(op, x, y) && !t.inOneRun(x, y, distance):
		return t.Define(bit, nil)
	case op == machine.Less || op == machine.Below:
		return t.truth(logic.Fact{A: distance, Op: formulae.OpLess})
	}
	return t.truth(logic.Fact{A: distance, Op: formulae.OpLessEqual})
}

// owns reports whether size places from p on lie in one finite run.
func (t *Typist) owns(p, size formulae.Term) (owned bool) {
	t.Glance(func() { owned = t.within(t.Guide.Answer(Request{Kind: Read, Place: p, Size: size}), p, size) })
	return owned
}

func (t *Typist) within(l logic.Line, p, size formulae.Term) bool {
	if !t.Has(l) || logic.IsReserve(t.Formula(l)) {
		return false
	}
	_, covered := t.Covers(l, p, size)
	return covered
}

// inOneRun reports whether x and y lie in, or one past, one run. Only then are
// their addresses in the order of their offsets; in an empty run they are equal.
func (t *Typist) inOneRun(x, y, distance formulae.Term) (ordered bool) {
	from, size := y, formulae.Term{}
	if n, ok := distance.Constant(); ok && n < 0 {
		from, size = x, distance.Times(-1)
	} else if ok {
		size = distance
	}
	t.Glance(func() {
		l := t.Guide.Answer(Request{Kind: Read, Place: from, Size: size})
		if ordered = t.within(l, x, formulae.Term{}) && t.within(l, y, formulae.Term{}); ordered {
			t.Measure(l)
		}
	})
	return ordered
}
