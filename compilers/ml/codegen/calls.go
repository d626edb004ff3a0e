package codegen

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/talcheck/build"
)

// needs returns the regions that must be live for a call.
func needs(call *ir.Exp) (live []*ir.Region) {
	for i, formal := range call.Func.Formals {
		if formal.Live {
			live = append(live, call.Actuals[i])
		}
	}
	return live
}

// handlesFor returns the handles that a call passes, or that a closure keeps.
func (fr *frame) handlesFor(e *ir.Exp) (handles []slot) {
	for i, formal := range e.Func.Formals {
		if formal.Allocated {
			handles = append(handles, fr.handles[e.Actuals[i]])
		}
	}
	return handles
}

func (fr *frame) owns(r *ir.Region) bool            { return slices.Contains(fr.owned, r) }
func (fr *frame) ownsAny(regions []*ir.Region) bool { return slices.ContainsFunc(regions, fr.owns) }

// witnesses says what a function's regions stand for, and what lends them.
func (fr *frame) witnesses(callee *entry, actuals []*ir.Region, lender *formulae.Formula) (all []build.Witness) {
	for i, r := range actuals {
		all = append(all, build.Witness{Var: callee.formals[i], Arg: formulae.Arg{Term: fr.name(r)}})
	}
	return append(all, build.Witness{Var: callee.lender, Arg: formulae.Arg{Formula: lender}})
}

func (fr *frame) call(e *ir.Exp) {
	depth, callee, live := fr.depth(), fr.entryOf(e.Func), needs(e)
	for _, arg := range e.Args {
		fr.pushValue(arg)
	}
	for _, handle := range fr.handlesFor(e) {
		fr.pushCopy(handle)
	}
	fr.sumUp()
	lent := slices.DeleteFunc(slices.Clone(fr.owned), func(r *ir.Region) bool { return !slices.Contains(live, r) })
	lender := formulae.Variable(fr.lender)
	if len(lent) > 0 {
		lender = formulae.Star(lender, fr.ownership(lent))
	}
	fr.EmitWith(minikam.Call(callee.label), fr.witnesses(callee, e.Actuals, lender)...)
	fr.consume(depth)
}

// tailCall ends the function's regions, and puts the callee's frame in place of its own.
func (fr *frame) tailCall(f *ir.Func, actuals []*ir.Region, args []slot) {
	callee := fr.entryOf(f)
	fr.endRegions()
	fr.reshape(append(args, fr.returnSlot))
	rest := build.Witness{Var: callee.rest, Arg: fr.rest.Arg()}
	fr.EmitWith(minikam.Jmp(callee.label), append(fr.witnesses(callee, actuals, formulae.Variable(fr.lender)), rest)...)
}
