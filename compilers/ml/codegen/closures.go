package codegen

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/build"
)

// A closure is two cells: code, and an environment whose type is hidden. That
// holds the captured variables and handles, in an object if there are several.
// The code takes its argument on the stack and the environment in acc2.

// openClosure turns a closure in acc1 into its code, with the environment in acc2.
var openClosure = []machine.Draft{minikam.Push(), minikam.Select(1), minikam.Swap(), minikam.Pop(), minikam.Select(0)}

func environmentType(place formulae.Term, contents []*formulae.Formula) *formulae.Formula {
	switch len(contents) {
	case 0:
		return formulae.Int
	case 1:
		return contents[0]
	}
	return ref(place, contents...)
}

func (fr *frame) makeClosure(e *ir.Exp) {
	depth, place := fr.depth(), e.Regions[0]
	kept := slices.Concat(fr.slotsOf(e.Args), fr.handlesFor(e))
	var contents []*formulae.Formula
	for _, s := range kept {
		contents = append(contents, fr.cells[s].Formula)
	}
	environment := environmentType(fr.name(place), contents)
	switch len(kept) {
	case 0:
		fr.Emit(minikam.Immed1(0))
	case 1:
		fr.load(kept[0])
	default:
		fr.allocate(place, contents, depth, kept)
	}
	cells := fr.closureCells(e.Type, fr.nameAll(e.Regions), environment)
	fr.allocate(place, cells, depth, []slot{fr.push(environment)}, minikam.Immed1Label(fr.closureCode(e.Func)))
}

// closureCode returns a label that unpacks an environment and goes on to f.
func (g *generator) closureCode(f *ir.Func) build.Label {
	e := g.entryOf(f)
	if e.closure == nil {
		e.closure = build.NewLabel(g.unique("enter"))
		// No witnesses can be given for its regions, and the checker would first
		// try those of the same names where the closure is made.
		own := &entry{caller: e.caller, label: e.closure, formals: regionVars("q", len(f.Formals))}
		g.later = append(g.later, func() { g.newFrame(f, own).unpack(f) })
	}
	return e.closure
}

func (fr *frame) unpack(f *ir.Func) {
	var contents []*formulae.Formula
	for _, v := range f.Params[1:] {
		contents = append(contents, fr.typeOf(v.Type, v.Regions))
	}
	for _, r := range f.Formals {
		if r.Allocated {
			contents = append(contents, formulae.Single(fr.name(r)))
		}
	}
	vars, place := fr.binder(), regionVar("q", len(fr.formals))
	if len(contents) > 1 {
		vars, fr.lent = append(vars, place), append(fr.lent, place.Term())
	}
	arg, result := fr.typeOf(f.Params[0].Type, f.Params[0].Regions), fr.typeOf(f.Body.Type, f.Body.Regions)
	fr.At(f.Pos)
	fr.Annotate(fr.label, vars, fr.closureEntry(environmentType(place.Term(), contents), arg, result, fr.lent))

	args := []slot{fr.grow(arg)}
	fr.returnSlot = fr.grow(fr.returnAddress(result))
	if len(contents) > 0 {
		fr.Emit(minikam.Swap())
		if environment := fr.push(formulae.Any); len(contents) == 1 {
			args = append(args, environment)
		} else {
			for i, t := range contents {
				fr.load(environment)
				fr.Emit(minikam.Select(i))
				args = append(args, fr.push(t))
			}
		}
	}
	fr.tailCall(f, f.Formals, args)
}

func (fr *frame) apply(e *ir.Exp) {
	depth := fr.depth()
	closure := fr.slotsOf(e.Args[:1])[0]
	arg := fr.pushValue(e.Args[1])
	fr.sumUp()
	fr.load(closure)
	fr.Emit(openClosure...)
	fr.Emit(minikam.CallAcc1())
	fr.consume(arg)
	fr.dropTo(depth)
}

func (fr *frame) tailApply(e *ir.Exp) {
	slots := fr.slotsOf(e.Args)
	fr.load(slots[0])
	fr.Emit(minikam.Swap())
	fr.endRegions()
	fr.reshape([]slot{slots[1], fr.returnSlot}, minikam.Swap())
	fr.Emit(openClosure...)
	fr.Emit(minikam.JmpAcc1())
}
