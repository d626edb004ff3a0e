package talcheck

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
)

// This file finds the earlier lines that made a fault so.

// trace points at the lines that made a value what it is.
func (e *explainer) trace(v typing.Description) {
	junk := v.Type.Op == formulae.OpAny
	switch source := e.typist.Normal(v.Source); {
	case junk && v.Cause == typing.Truncated:
		e.relate(v.Origin, "part of a pointer, a label or a value of unknown type is junk")
	case junk && v.Cause == typing.Computed:
		e.relate(v.Origin, "this computes on what is no integer, which gives junk")
	case junk && v.Cause == typing.Unannotated:
		e.relate(v.Origin, "this label has no annotation, and so no type")
	case source.Head() == nil:
		e.relate(v.Origin, "the value comes from here")
	default:
		if source.Head().Register == 0 {
			e.relate(v.Origin, "it is loaded from %s here", e.term(source))
		}
		e.historyBefore(source, v.Origin)
	}
}

// history points at the line that last changed a cell.
func (e *explainer) history(place formulae.Term) { e.historyBefore(place, e.d.Pos) }

func (e *explainer) historyBefore(place formulae.Term, pos formulae.Pos) {
	name := e.term(place)
	for _, event := range slices.Backward(e.typist.Events()) {
		start := e.typist.Normal(event.Place)
		if !start.SameBase(place) || event.Pos >= pos {
			continue
		}
		overlaps := start.Offset < place.Offset+e.Set.Dialect.Word && place.Offset < start.Offset+event.Size
		switch {
		case event.Kind == typing.Stored && overlaps:
			e.relate(event.Pos, "%s is written here", name)
		case event.Kind == typing.Erased && overlaps:
			e.relate(event.Pos, "%s is left holding junk here", name)
		case event.Kind == typing.Allocated && overlaps:
			e.relate(event.Pos, "%s is allocated here, and holds junk until it is written", name)
		case event.Kind == typing.Released && place.Offset < start.Offset:
			e.relate(event.Pos, "the stack pointer rises past %s here, which gives it back to the reserve", name)
		default:
			continue
		}
		return
	}
	e.since("all that is known of " + name)
}

// since points at the line that the formula was last taken from.
func (e *explainer) since(subject string) {
	switch since := e.typist.Since(); {
	case since.Kind == typing.Returned:
		e.relate(since.Pos, "%s is what this call promises", subject)
	case since.Pos == e.Blocks[e.block].Pos && e.isInferred(e.block):
		e.relate(since.Pos, "%s is what was inferred for this label, which \"talcheck infer\" prints", subject)
	default:
		e.relate(since.Pos, "%s is what this annotation says", subject)
	}
}

// event returns the latest event of a kind at a place.
func (e *explainer) event(kind typing.EventKind, at func(formulae.Term) bool) (typing.Event, bool) {
	for _, event := range slices.Backward(e.typist.Events()) {
		if event.Kind == kind && at(e.typist.Normal(event.Place)) {
			return event, true
		}
	}
	return typing.Event{}, false
}

// traceCell points at the lines that gave a cell or a register its contents.
func (e *explainer) traceCell(place formulae.Term) {
	if v, ok := e.registerAt(place); ok {
		e.trace(v)
	} else {
		e.history(place)
	}
}

// registerAt describes the value at a place, if that is a register which this path has touched.
func (e *explainer) registerAt(place formulae.Term) (typing.Description, bool) {
	if !derivation.IsRegister(place) {
		return typing.Description{}, false
	}
	return e.typist.Origin(machine.Register(place.Head().Register - 1))
}
