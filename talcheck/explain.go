package talcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/infer"
)

// An explainer turns one fault into a diagnostic, while the checker's context
// is as the faulty instruction found it.
type explainer struct {
	*checker
	printer   formulae.Printer
	aliases   map[*formulae.Var]formulae.Term // see alias
	spellings []string                        // pairs of an alias and its text
	d         diag.Diagnostic
	here      string // "line 12"
}

func newExplainer(c *checker) *explainer {
	return &explainer{checker: c, printer: formulae.Printer{Dialect: c.Set.Dialect}, aliases: map[*formulae.Var]formulae.Term{}}
}

func (e *explainer) explain(f *typing.Fault) diag.Diagnostic {
	e.d.Pos, e.here = f.At.Pos, fmt.Sprintf("line %d", e.line(f.At.Pos))
	switch f.Kind {
	case typing.NoInteger:
		e.noInteger(f)
	case typing.NoAddress:
		e.noAddress(f)
	case typing.NoCode:
		e.noCode(f)
	case typing.NoRegion:
		e.wrongValue(diag.NotRegion, "a region", f.Value)
	case typing.NoCondition:
		e.junkCondition(f)
	case typing.NotLive:
		e.notLive(f)
	case typing.NotOwned, typing.Undetermined:
		e.notOwned(f)
	case typing.WrongElement:
		e.say(diag.WrongElement, "writes %s at %s, in an array whose cells must stay %s", e.value(f.Value.Type), e.term(f.Place), e.formula(f.Type))
	case typing.NoStack:
		e.noStack(f)
	case typing.Overflow:
		e.say(diag.StackOverflow, "moves the stack pointer to %s, past the end of its finite stack", e.term(f.Place))
		e.d.Known = e.about(f.Place)
	case typing.BelowStack:
		e.say(diag.LostStack, "%s, which may lie below the stack pointer, where a signal handler can overwrite it", e.access(f))
		e.d.Fix = "describe the stack in the annotation: rsp[S(l)] * (more< :: l[...])"
	case typing.BadDivision:
		e.badDivision(f)
	case typing.Mismatch:
		e.mismatch(f, e.prover.Mismatch)
	case typing.BadHint:
		e.say(diag.BadHint, "names %s, but that is not known to hold here", e.formula(f.Hint.Formula))
	case typing.FallsOff:
		e.say(diag.FallsOff, "is the last of %s, and control runs off the end", e.Blocks[f.At.Block].Name)
		e.d.Fix = "end the code with a jump, a return or an instruction that stops"
	case typing.Loop:
		e.say(diag.NoAnnotation, "closes a loop through %s, which has no annotation", e.Blocks[f.Block].Name)
		e.d.Fix = "annotate the label with what holds on every round"
	default:
		e.sharedOrLent(f)
	}
	return e.d
}

// say sets the message, whose subject is the faulty line.
func (e *explainer) say(code diag.Code, format string, args ...any) {
	e.d.Code, e.d.Message = code, e.here+" "+fmt.Sprintf(format, args...)
}

// relate points at an earlier line, once.
func (e *explainer) relate(pos formulae.Pos, format string, args ...any) {
	if pos != 0 && pos != e.d.Pos && !slices.ContainsFunc(e.d.Related, func(r diag.Related) bool { return r.Pos == pos }) {
		e.d.Related = append(e.d.Related, diag.Related{Pos: pos, Message: fmt.Sprintf(format, args...)})
	}
}

func (e *explainer) wrongValue(code diag.Code, needed string, v typing.Description) {
	holder := "it gets"
	if v.Register != nil {
		holder = v.Register.Name + " holds"
	}
	if v.Register == nil && v.Source.Head() != nil {
		holder = e.term(v.Source) + " holds"
	}
	e.say(code, "needs %s, but %s %s", needed, holder, e.described(v))
	e.trace(v)
}

func (e *explainer) noInteger(f *typing.Fault) {
	needed := "an integer"
	if e.Blocks[f.At.Block].Code[f.At.Index].Operands[0].Kind == machine.Label {
		needed = "an integer or a place to test"
	}
	e.wrongValue(diag.NotInteger, needed, f.Value)
}

func (e *explainer) noCode(f *typing.Fault) {
	if f.Value.Cause == typing.Unannotated {
		e.say(diag.NotCode, "uses a label that has no annotation, and so no type")
		e.d.Fix = "give the label an annotation, since it is called or used as a value"
		e.trace(f.Value)
		return
	}
	from := e.typist.Normal(f.Value.Source)
	if slot, ok := e.returnAddress(); ok && f.Value.Register == nil && from.SameBase(slot) && from.Offset != slot.Offset {
		e.say(diag.NotCode, "takes its return address from %s, but that is at %s", e.term(from), e.term(slot))
		e.d.Fix = fmt.Sprintf("add %d to the stack pointer before returning", slot.Offset-from.Offset)
		return
	}
	e.wrongValue(diag.NotCode, "a code label", f.Value)
}

// returnAddress returns where the present proc's return address lies.
func (e *explainer) returnAddress() (slot formulae.Term, ok bool) {
	owner := &e.Blocks[e.block]
	if !owner.Proc {
		owner = infer.Owner(e.Program.Program, e.block)
	}
	if owner == nil || !owner.Proc {
		return slot, false
	}
	return infer.Scope(owner)[0].Term(), true
}

func (e *explainer) noAddress(f *typing.Fault) {
	needed := "an address"
	if typ := f.Value.Type; typ.Op == formulae.OpSingle && e.typist.Normal(typ.Term).Head() != nil && e.Set.Regions != nil {
		needed = "the address of a cell on the stack or in a region"
	}
	e.wrongValue(diag.NotAddress, needed, f.Value)
}

func (e *explainer) junkCondition(f *typing.Fault) {
	e.say(diag.JunkCondition, "branches on flags that are junk")
	if v := f.Value; v.Origin != e.d.Pos {
		e.trace(v)
		return
	}
	e.relate(e.typist.Since().Pos, "flags are junk from here until an instruction defines them")
	e.d.Fix = "compare just before the branch"
}

// access says what an instruction does with memory.
func (e *explainer) access(f *typing.Fault) string {
	verb := "reads"
	if f.Writing {
		verb = "writes"
	}
	if e.Set.Dialect.Word == 1 {
		return verb + " " + e.term(f.Place)
	}
	return fmt.Sprintf("%s %s at %s", verb, diag.Count(f.Size, "byte"), e.term(f.Place))
}

func (e *explainer) notLive(f *typing.Fault) {
	region, action := f.Place, "needs region "+e.term(f.Place)
	subject := "it"
	if f.Size > 0 {
		region = f.Place.Parent()
		action, subject = e.access(f), "region "+e.term(region)
	}
	e.d.Needed, e.d.Known = "region("+e.term(region)+")", e.about(region)
	switch ended, ok := e.event(typing.Ended, region.Equal); {
	case ok:
		e.say(diag.NotLive, "%s, but %s was ended on line %d", action, subject, e.line(ended.Pos))
		e.relate(ended.Pos, "region %s ends here", e.term(region))
		e.d.Fix = "end the region once, after its last use"
	case slices.ContainsFunc(e.typist.Lines(), func(l logic.Line) bool {
		return e.typist.Formula(l).Op == formulae.OpDead && e.typist.Place(l).Equal(region)
	}):
		e.say(diag.NotLive, "%s, but %s is dead", action, subject)
		e.history(region)
	default:
		e.say(diag.NotLive, "%s, but %s is not known to be live", action, subject)
		e.history(region)
		e.d.Fix = "add " + e.d.Needed + " to the annotation"
	}
}

func (e *explainer) notOwned(f *typing.Fault) {
	e.d.Known = e.about(f.Place)
	if e.pastGuard(f.Place) {
		e.say(diag.PastGuard, "%s, which is more than %d bytes into a reserve from any cell known to have been written", e.access(f), e.Set.Dialect.Guard)
		return
	}
	e.d.Needed = e.located(formulae.Any, f.Place)
	if e.Set.Dialect.Word > 1 {
		e.d.Needed = e.located(formulae.Junk(formulae.Number(f.Size)), f.Place)
	}
	if e.wasShared(f.Place) {
		e.say(diag.NotOwned, "%s, which has been shared", e.access(f))
		return
	}
	if object, ok := e.event(typing.Allocated, f.Place.SameBase); ok {
		e.say(diag.NotOwned, "%s, but the object at %s has %s", e.access(f), e.term(object.Place), diag.Count(object.Size, "cell"))
		e.relate(object.Pos, "it is allocated here")
		return
	}
	e.say(diag.NotOwned, "%s, which this code is not known to own", e.access(f))
	e.missingBound(f)
	e.since("all that it owns")
}

// missingBound names the bound that would put an access inside an array.
func (e *explainer) missingBound(f *typing.Fault) {
	for _, l := range e.typist.Lines() {
		run := e.typist.Formula(l)
		skipped, ok := f.Place.Distance(e.typist.Place(l))
		if !ok || run.Op != formulae.OpArray && run.Op != formulae.OpJunk || skipped.Base == nil && run.Term.Base == nil && run.Op == formulae.OpJunk {
			continue
		}
		bound := logic.Fact{A: skipped.Plus(f.Size), Op: formulae.OpLessEqual, B: e.typist.Size(run)}
		side := "end after"
		unwrapped := bound.A.Apply(func(v *formulae.Var) (formulae.Arg, bool) {
			content, wraps := typing.Unwrapped(e.typist.Context, v)
			return formulae.Arg{Term: content}, wraps
		})
		lower := logic.Fact{Op: formulae.OpLessEqual, B: skipped}
		if !e.prover.Knows(lower) && (e.prover.Knows(bound) || e.prover.Knows(logic.Fact{A: unwrapped, Op: bound.Op, B: bound.B})) {
			bound, side = lower, "start before"
		}
		e.say(diag.NotOwned, "%s, which may %s %s", e.access(f), side, e.located(run, e.typist.Place(l)))
		e.d.Known = lines(e.d.Known, e.factsAbout(bound))
		if width := e.Set.Dialect.Width(logic.Element(run)); run.Op == formulae.OpArray {
			bound = perElement(logic.Fact{A: e.readable(bound.A), Op: bound.Op, B: e.readable(bound.B)}, width)
		}
		e.d.Needed = e.fact(bound)
		return
	}
}

// perElement turns a bound in bytes into one in elements, if it can.
func perElement(f logic.Fact, width int64) logic.Fact {
	if !logic.Divides(width, f.A) || !logic.Divides(width, f.B) {
		return f
	}
	f.A, f.B = f.A.DividedBy(width), f.B.DividedBy(width)
	if f.A.Offset == 1 {
		f.A.Offset, f.Op = 0, formulae.OpLess
	}
	return f
}

// pastGuard reports whether a place is in a reserve, which must then have refused it.
func (e *explainer) pastGuard(place formulae.Term) bool {
	return slices.ContainsFunc(e.typist.Lines(), func(l logic.Line) bool {
		f, edge := e.typist.Formula(l), e.typist.Place(l)
		return edge.SameBase(place) && (f.Op == formulae.OpBelow && place.Offset < edge.Offset || f.Op == formulae.OpAbove && place.Offset >= edge.Offset)
	})
}

func (e *explainer) noStack(f *typing.Fault) {
	register := e.Set.Dialect.Registers[e.Set.StackPointer].Name
	switch {
	case f.Value.Type.Op != formulae.OpSingle || f.Place.Head() == nil:
		e.say(diag.LostStack, "sets %s to %s, but it must always point just above a reserve", register, e.value(f.Value.Type))
		e.trace(f.Value)
	case e.pastGuard(f.Place):
		e.say(diag.PastGuard, "lowers %s to %s, more than %d bytes below any cell known to have been written, which could step over the guard page",
			register, e.term(f.Place), e.Set.Dialect.Guard)
		e.d.Fix = "write to the stack at least once in every page as it grows"
	default:
		e.say(diag.LostStack, "moves %s to %s, but the memory below that is not all owned and ending in a reserve", register, e.term(f.Place))
		e.d.Needed, e.d.Known = e.located(formulae.Below, f.Place), e.about(f.Place)
	}
}

func (e *explainer) badDivision(f *typing.Fault) {
	if f.Fact.Op == formulae.OpNotEqual && f.Fact.B == (formulae.Term{}) {
		e.say(diag.BadDivision, "divides by a value that may be zero")
		e.d.Fix = "test the divisor first, or require that it is not zero"
		e.trace(f.Value)
	} else {
		e.say(diag.BadDivision, "divides, but the quotient may not fit")
		e.d.Fix = "rule out the least integer divided by -1"
		if e.Set.Convention != nil {
			e.d.Fix = "extend the dividend first, with zero for div and its sign for idiv; for idiv, also " + e.d.Fix
		}
	}
	e.d.Needed, e.d.Known = e.fact(f.Fact), e.factsAbout(f.Fact)
}

func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")
}
