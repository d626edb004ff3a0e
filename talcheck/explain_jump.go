package talcheck

import (
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/talcheck/diag"
)

// mismatch explains a jump by the one part of its target's annotation that failed.
func (e *explainer) mismatch(f *typing.Fault, why *proofs.Mismatch) {
	jump := e.jump(f)
	if why == nil {
		e.say(diag.NotProved, "%s, whose precondition was neither proved nor refuted", jump)
		return
	}
	code, clause := e.clause(why)
	e.say(code, "%s, which %s", jump, clause)
	if why.Need != nil {
		e.d.Needed = e.located(why.Need, why.Place)
	}
	e.d.Known = e.statements(why.Have)
	switch why.Kind {
	case proofs.WrongType:
		e.traceCell(why.Place)
		if e.restores(f, why) {
			e.d.Fix = "restore " + why.Place.Head().Name + " before returning"
		}
	case proofs.Taken:
		if derivation.IsRegister(why.Place) {
			e.d.Fix = "mention the register where code { } is written: any that it does not mention there is filled in as junk"
		}
	case proofs.UnknownFact:
		e.unknownFact(jump, why)
	case proofs.Missing:
		e.traceRegion(why)
	case proofs.Leak:
		e.leak(why)
	case proofs.WrongCode:
		e.traceCell(why.Place)
	}
	if f.Block >= 0 && len(e.d.Related) == 0 {
		e.relate(e.Blocks[f.Block].Pos, "%s is annotated here", e.Blocks[f.Block].Name)
	}
}

// jump says where control goes.
func (e *explainer) jump(f *typing.Fault) string {
	switch {
	case f.Hint != nil:
		return "makes an assertion"
	case f.Block < 0 && e.Set.Convention != nil && f.Value.Register == nil && f.Value.Source.Head() != nil:
		return "returns to its caller"
	case f.Block < 0 && f.Value.Register != nil:
		return "jumps to the code in " + f.Value.Register.Name
	case f.Block < 0:
		return "jumps to the code at " + e.term(f.Value.Source)
	case f.At.Index != typing.Arriving:
		return "calls " + e.Blocks[f.Block].Name
	case f.At.Pos != e.Blocks[f.Block].Pos:
		return "jumps to " + e.Blocks[f.Block].Name
	case e.starting:
		return "starts the machine at main"
	}
	return "runs into " + e.Blocks[f.Block].Name
}

// clause completes "the target, which ...".
func (e *explainer) clause(why *proofs.Mismatch) (diag.Code, string) {
	var need string
	if why.Need != nil {
		need = brief(e.located(why.Need, why.Place))
	}
	switch why.Kind {
	case proofs.Missing:
		return diag.MissingMemory, fmt.Sprintf("needs %s, but that is not owned here", need)
	case proofs.Taken:
		return diag.MissingMemory, fmt.Sprintf("needs two separate cells, but both would be %s", e.term(why.Place))
	case proofs.PastGuard:
		return diag.PastGuard, fmt.Sprintf("needs %s from a reserve, too far from any cell known to have been written", need)
	case proofs.WrongType:
		have := "something else"
		if len(why.Have) > 0 {
			have = e.value(logic.Element(why.Have[0].Formula))
		}
		if v, ok := e.registerAt(why.Place); ok && len(why.Have) > 0 && why.Have[0].Formula.Op == formulae.OpAny && why == e.prover.Mismatch {
			have = e.described(v)
		}
		return diag.WrongType, fmt.Sprintf("needs %s, but %s holds %s", need, e.term(why.Place), have)
	case proofs.UnknownFact:
		return diag.UnknownFact, fmt.Sprintf("needs %s, but that is not known here", need)
	case proofs.NotAdjacent:
		return diag.NotAdjacent, fmt.Sprintf("needs %s, but those parts are not known to be adjacent", need)
	case proofs.Leak:
		return diag.Leak, fmt.Sprintf("does not take %s, so that would leak", brief(e.located(why.Have[0].Formula, why.Have[0].Place)))
	case proofs.WrongCode:
		_, inner := e.clause(why.Cause)
		return diag.WrongCode, fmt.Sprintf("may jump to the code in %s with too little: that code %s", e.term(why.Place), inner)
	}
	if why.Cause != nil {
		return e.clause(why.Cause)
	}
	return diag.NotProved, fmt.Sprintf("needs %s, and that was neither proved nor refuted", need)
}

// restores reports whether a return finds a register changed that its caller keeps.
func (e *explainer) restores(f *typing.Fault, why *proofs.Mismatch) bool {
	head := why.Place.Head()
	return f.Block < 0 && e.Set.Convention != nil && head != nil && head.Register != 0 &&
		(why.Need.Op == formulae.OpVariable || head == e.Set.Dialect.Registers[e.Set.StackPointer])
}

func (e *explainer) unknownFact(jump string, why *proofs.Mismatch) {
	if why.Need.Op == formulae.OpFalse || why.Need.Op > formulae.OpAligned {
		return
	}
	e.d.Known = e.factsAbout(logic.FactOf(why.Need))
	if slot, ok := e.returnAddress(); ok && why.Need.Op == formulae.OpAligned && logic.FactOf(why.Need).A.SameBase(slot) {
		alignment := e.Set.Convention.Alignment
		if excess := (logic.FactOf(why.Need).A.Offset - e.Set.Dialect.Word) & (alignment - 1); why.Need.Term.Offset == alignment {
			e.say(diag.UnknownFact, "%s with the stack pointer %d bytes off a multiple of %d", jump, excess, alignment)
			e.d.Fix = fmt.Sprintf("lower the stack pointer by %d more first: a proc starts %d bytes below a multiple", excess, e.Set.Dialect.Word)
		}
	}
}

// traceRegion points at the end of a region that a jump needs.
func (e *explainer) traceRegion(why *proofs.Mismatch) {
	if e.Set.Regions != nil && why.Need.Def == e.Set.Regions.Region {
		if ended, ok := e.event(typing.Ended, why.Need.Parts[0].Term.Equal); ok {
			e.relate(ended.Pos, "the region ends here")
		}
	}
}

func (e *explainer) leak(why *proofs.Mismatch) {
	e.d.Fix = "name it in the target's annotation, or let top or a formula variable take it"
	first := why.Have[0]
	if e.Set.Regions == nil || first.Formula.Def != e.Set.Regions.Region {
		if logic.IsRun(first.Formula) {
			e.history(first.Place)
		}
		return
	}
	e.d.Fix = "end the region first, or " + e.d.Fix
	if created, ok := e.event(typing.Created, first.Formula.Parts[0].Term.Equal); ok {
		e.relate(created.Pos, "the region is made here")
	}
}
