package codegen

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
)

// A frame follows the stack and the regions of one function as its code is emitted.
type frame struct {
	*generator
	*entry
	cells      []cell
	vars       map[*ir.Var]slot
	handles    map[*ir.Region]slot
	returnSlot slot
	names      map[*ir.Region]*formulae.Var
	lent       []formulae.Term
	owned      []*ir.Region
	pos        formulae.Pos

	usage
	pushed, placed int  // cells and labels, so far
	unlabelled     int  // see sumUp
	parts          int  // of the latest label's description
	deep           bool // whether some label may have described an array
}

func (g *generator) newFrame(f *ir.Func, e *entry) *frame {
	fr := &frame{generator: g, entry: e, pos: f.Pos,
		vars: map[*ir.Var]slot{}, handles: map[*ir.Region]slot{}, names: map[*ir.Region]*formulae.Var{}}
	for i, r := range f.Formals {
		if fr.names[r] = fr.formals[i]; r.Live {
			fr.lent = append(fr.lent, fr.name(r))
		}
	}
	return fr
}

// binder returns the variables of the function's label.
func (fr *frame) binder() []*formulae.Var { return slices.Concat(fr.formals, fr.caller.vars()) }

// name returns a region's name. One that nothing allocates in or reads is never
// made, and any name will do for it.
func (fr *frame) name(r *ir.Region) formulae.Term {
	if v := fr.names[r]; v != nil {
		return v.Term()
	}
	return stack
}

func (fr *frame) nameAll(regions []*ir.Region) (names []formulae.Term) {
	for _, r := range regions {
		names = append(names, fr.name(r))
	}
	return names
}

func (fr *frame) typeOf(t *ir.Type, regions []*ir.Region) *formulae.Formula {
	return fr.typeAt(t, fr.nameAll(regions))
}

// annotate starts a block whose precondition describes the memory as it is now.
// Unless value is nil, it is the type of acc1.
func (fr *frame) annotate(label build.Label, vars []*formulae.Var, value *formulae.Formula) {
	fr.unlabelled, fr.deep = 0, fr.deep || fr.depth() >= longRow
	if fr.emitter == (rehearsal{}) {
		return
	}
	runs := fr.runs()
	fr.parts = len(runs) + len(fr.owned)
	fr.charge()
	precondition := formulae.Star(fr.memory(runs...), fr.ownership(fr.owned), fr.loans(fr.lent))
	if value != nil {
		precondition = formulae.Star(formulae.In(acc1, value), precondition)
	}
	fr.Annotate(label, vars, precondition)
}

// charge counts a label, a jump or a call, at which the checker goes over the whole frame.
func (fr *frame) charge() {
	if fr.described += max(0, fr.parts-freeParts); fr.described > maxDescribed {
		syntax.Fail(diag.MLTooLarge, fr.pos, "too many values are in use across too many branches and calls; name some of them with val")
	}
}

func (fr *frame) ownership(regions []*ir.Region) *formulae.Formula {
	var parts []*formulae.Formula
	for _, r := range regions {
		parts = append(parts, region(fr.name(r)))
	}
	return formulae.Star(parts...)
}

func (fr *frame) newLabel(purpose string) build.Label {
	fr.labels++
	return build.NewLabel(fmt.Sprint(".", purpose, fr.labels))
}

// place starts a block in the present state, with a value of a type in acc1 unless that is nil.
func (fr *frame) place(label build.Label, value *formulae.Formula) {
	var vars []*formulae.Var
	for _, r := range fr.owned {
		vars = append(vars, fr.names[r])
	}
	fr.placed++
	fr.annotate(label, vars, value)
}

// makeRegion pushes a new region, and names it by starting a block.
func (fr *frame) makeRegion(r *ir.Region) {
	fr.names[r], fr.owned = regionVar("r", len(fr.formals)+len(fr.owned)), append(fr.owned, r)
	fr.Emit(minikam.LetRgnInf())
	fr.handles[r] = fr.push(formulae.Single(fr.name(r)))
	fr.place(fr.newLabel("region"), nil)
}

// endRegions ends all that the function owns, as it is about to leave.
func (fr *frame) endRegions() {
	for _, r := range fr.owned {
		fr.load(fr.handles[r])
		fr.Emit(minikam.EndRgnInf())
	}
}

// leave returns the value in acc1.
func (fr *frame) leave() {
	fr.Emit(minikam.Swap())
	fr.endRegions()
	fr.reshape([]slot{fr.returnSlot}, minikam.Swap(), minikam.Ret())
}
