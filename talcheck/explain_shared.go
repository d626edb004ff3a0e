package talcheck

import (
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/talcheck/diag"
)

// sharedOrLent explains the faults of sharing and lending.
func (e *explainer) sharedOrLent(f *typing.Fault) {
	switch f.Kind {
	case typing.WrongField:
		if f.Writing {
			e.say(diag.WrongField, "writes %s over part of a shared cell, which must stay %s", diag.Count(f.Size, "byte"), e.formula(f.Type))
			return
		}
		e.say(diag.WrongField, "writes %s in a shared cell, which must stay %s", e.value(f.Value.Type), e.formula(f.Type))
		e.trace(f.Value)
	case typing.PastFields:
		verb, what := "reads", fmt.Sprintf("field %d", f.Place.Offset)
		if f.Writing {
			verb = "writes"
		}
		if e.Set.Dialect.Word > 1 {
			what = fmt.Sprintf("%s at offset %d", diag.Count(f.Size, "byte"), f.Place.Offset)
		}
		e.say(diag.PastFields, "%s %s of %s, which has %s", verb, what, e.formula(f.Type), diag.Count(int64(len(f.Type.Parts)), "field"))
	case typing.SharedStack:
		e.say(diag.NotShareable, "shares %s, but a cell of the stack does not last for ever", e.term(f.Place))
	case typing.NotShareable:
		e.say(diag.NotShareable, "shares %s, which this code is not known to own", e.term(f.Place))
		e.d.Needed, e.d.Known = e.located(formulae.Any, f.Place), e.about(f.Place)
		e.wasShared(f.Place)
	case typing.WrongShare:
		e.say(diag.NotShareable, "shares %s as %s, but it holds %s", e.term(f.Place), e.formula(f.Type), e.value(f.Value.Type))
		e.history(f.Place)
	case typing.NotReturned:
		loan, lender := e.located(f.Type.Parts[0], f.Place), e.located(f.Type.Parts[1], f.Place)
		e.say(diag.NotReturned, "borrows %s from %s, and does not give it back as it was", brief(loan), brief(lender))
		e.d.Needed, e.d.Fix = loan, "own it, in place of borrowing it, to end it or change its type"
		e.relate(e.typist.Since().Pos, "the loan comes from here")
	}
}

// wasShared points at the line that shared a cell, and reports whether there is one.
func (e *explainer) wasShared(place formulae.Term) bool {
	event, ok := e.event(typing.Shared, place.SameBase)
	if start := e.typist.Normal(event.Place).Offset; !ok || place.Offset < start || place.Offset >= start+event.Size {
		return false
	}
	e.relate(event.Pos, "it is shared here, and only a ref reaches it afterwards")
	return true
}
