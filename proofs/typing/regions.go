package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// reach returns an address of a form that the machine lets a program use.
func (t *Typist) reach(address machine.Value) formulae.Term {
	place := t.address(address)
	parent := place.Parent()
	if t.flat() && (!parent.IsRoot() || place.Head().Register != 0) || !t.flat() && parent.Kind() != formulae.KindName {
		t.fail(Fault{Kind: NoAddress, Value: t.Describe(address)})
	}
	return place
}

// live reports whether a place is in no region, or in one that is wholly owned.
// Any other line then holds only allocated cells of that region.
func (t *Typist) live(place formulae.Term, keep bool) bool {
	r := place.Parent()
	return r.IsRoot() || r.Equal(t.Program.Set.Regions.Stack.Term()) || t.region(r, keep) != 0
}

// lentBeside is live for a region that is only lent, and must be separate from a line.
func (t *Typist) lentBeside(place formulae.Term, l logic.Line) (live bool) {
	if len(t.Statements()) == 0 || !t.Has(l) {
		return false
	}
	run, start := t.Formula(l), t.Place(l)
	t.Glance(func() { live = t.live(place, false) && t.Has(l) && t.Formula(l) == run && t.Place(l).Equal(start) })
	return live
}

// region returns the line region(r), or 0.
func (t *Typist) region(r formulae.Term, keep bool) logic.Line {
	l := t.Guide.Answer(Request{Kind: Region, Keep: keep, Place: r})
	if t.Has(l) && t.Formula(l).Def == t.Program.Set.Regions.Region && t.Place(l).IsRoot() && t.Same(t.Formula(l).Parts[0].Term, r) {
		return l
	}
	return 0
}

// refuse fails an access for want of the region, or else of the cell.
func (t *Typist) refuse(place formulae.Term, width machine.Width, writing bool) {
	fault := Fault{Kind: NotOwned, Place: place, Size: t.size(width), Writing: writing}
	if !t.live(place, false) {
		fault.Kind = NotLive
	}
	t.fail(fault)
}

// handle returns the region that a value must name, and its line.
func (t *Typist) handle(v machine.Value) (formulae.Term, logic.Line) {
	r, ok := t.term(v)
	if !ok || r.Kind() != formulae.KindName {
		t.fail(Fault{Kind: NoRegion, Value: t.Describe(v)})
	}
	l := t.region(r, false)
	if l == 0 {
		t.fail(Fault{Kind: NotLive, Place: r})
	}
	return r, l
}

// NewRegion gives region(r), for a new r.
func (t *Typist) NewRegion() machine.Value {
	r := t.NewVar("r", formulae.KindName).Term()
	t.Gain(formulae.Call(t.Program.Set.Regions.Region, formulae.Arg{Term: r}), formulae.Root)
	t.note(Created, r, 0)
	return t.exactly(r)
}

// EndRegion turns region(r) into r[dead].
func (t *Typist) EndRegion(v machine.Value) {
	r, l := t.handle(v)
	t.Lose(l)
	t.Gain(formulae.Dead, r)
	t.repay()
	t.note(Ended, r, 0)
}

// Allocate turns region(r) into region(r) * r[junk(a, n)], for a new a.
func (t *Typist) Allocate(v machine.Value, n int64) machine.Value {
	r, l := t.handle(v)
	region := t.Formula(l)
	t.Lose(l)
	t.Gain(region, formulae.Root)
	t.repay()
	object := r.Child(t.NewVar("a", formulae.KindName).Term())
	if n > 0 {
		t.Gain(formulae.Junk(formulae.Number(n)), object)
	}
	t.note(Allocated, object, n)
	return t.exactly(object)
}
