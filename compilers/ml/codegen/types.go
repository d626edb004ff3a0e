package codegen

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/machine"
)

// This file says, as formulae, how values are laid out and how functions are called.

var (
	acc1, acc2, sp = register(minikam.Acc1), register(minikam.Acc2), register(minikam.SP)
	stack          = minikam.Set.Regions.Stack.Term()
	back           = defineBack()
)

func register(r machine.Register) formulae.Term { return minikam.Set.Dialect.Registers[r].Term() }

// A caller is what a function knows of its caller: where its arguments start on
// the stack, the memory that lends it regions, and the rest.
type caller struct{ base, lender, rest *formulae.Var }

func newCaller() caller {
	return caller{formulae.NewVar("l", formulae.KindName), formulae.NewVar("f", formulae.KindFormula), formulae.NewVar("g", formulae.KindFormula)}
}

func (c caller) vars() []*formulae.Var { return []*formulae.Var{c.base, c.lender, c.rest} }

// A run describes neighbouring cells of a frame.
type run struct {
	*formulae.Formula
	length int
}

// stackFrom describes the stack up to a base. Its runs are given newest first:
//
//	sp[S(stack.(l-n))] * stack[more< :: (l-n)[τn, ..., τ1]]
func stackFrom(base *formulae.Var, runs ...run) *formulae.Formula {
	top, parts := base.Term(), make([]*formulae.Formula, 1+len(runs))
	for i, r := range slices.Backward(runs) {
		top = top.Plus(-int64(r.length))
		parts[1+i] = formulae.In(top, r.Formula)
	}
	if parts[0] = formulae.MoreDown; len(runs) == 0 {
		parts[0] = formulae.In(top, formulae.Below)
	}
	return formulae.Star(formulae.In(sp, formulae.Single(stack.Child(top))), formulae.In(stack, formulae.Adjacent(parts...)))
}

// memory returns the caller's memory, under a stack frame.
func (c caller) memory(frame ...run) *formulae.Formula {
	return formulae.Star(stackFrom(c.base, frame...), formulae.Variable(c.lender), formulae.Variable(c.rest))
}

// dropping returns the type of a routine that pops n cells and keeps all else.
func dropping(n int) (vars []*formulae.Var, precondition *formulae.Formula) {
	c, value := newCaller(), formulae.NewVar("value", formulae.KindType)
	kept := formulae.Star(formulae.In(acc2, formulae.Variable(value)), formulae.Variable(c.rest))
	back, junk := formulae.Code(formulae.Star(stackFrom(c.base), kept)), formulae.Junk(formulae.Number(int64(n)))
	return []*formulae.Var{c.base, c.rest, value}, formulae.Star(stackFrom(c.base, run{back, 1}, run{junk, n}), kept)
}

// loans returns [region(r) in f] for each r. Regions that are lent may be one and the same.
func (c caller) loans(regions []formulae.Term) *formulae.Formula {
	var facts []*formulae.Formula
	for _, r := range regions {
		facts = append(facts, &formulae.Formula{Op: formulae.OpLends, Parts: []*formulae.Formula{region(r), formulae.Variable(c.lender)}})
	}
	return formulae.Star(facts...)
}

// returnAddress returns the type of a return address.
func (c caller) returnAddress(result *formulae.Formula) *formulae.Formula {
	return formulae.Call(back, c.base.Arg(), c.lender.Arg(), c.rest.Arg(), formulae.Arg{Formula: result})
}

// closureEntry returns the precondition of a closure's code.
func (c caller) closureEntry(environment, arg, result *formulae.Formula, live []formulae.Term) *formulae.Formula {
	memory := c.memory(run{c.returnAddress(result), 1}, run{arg, 1})
	return formulae.Star(formulae.In(acc2, environment), memory, c.loans(live))
}

// defineBack returns
//
//	def back(l:N, f:F, g:F, result:T) = code { acc1[result] * sp[S(stack.l)] * stack[more<(l)] * f * g }
func defineBack() *formulae.Def {
	c, result := newCaller(), formulae.NewVar("result", formulae.KindType)
	body := formulae.Code(formulae.Star(formulae.In(acc1, formulae.Variable(result)), c.memory()))
	return &formulae.Def{Name: "back", Params: append(c.vars(), result), Body: body}
}

func region(r formulae.Term) *formulae.Formula {
	return formulae.Call(minikam.Set.Regions.Region, formulae.Arg{Term: r})
}

func ref(r formulae.Term, cells ...*formulae.Formula) *formulae.Formula {
	return &formulae.Formula{Op: formulae.OpRef, Term: r, Parts: cells}
}

func exactly(n int64) *formulae.Formula { return formulae.Single(formulae.Number(n)) }

// A layout is the definitions for one type.
type layout struct {
	value *formulae.Def
	code  *formulae.Def // of a closure, given also its environment's type
}

// typeAt returns the type of a value that lies in some regions.
func (g *generator) typeAt(t *ir.Type, regions []formulae.Term) *formulae.Formula {
	if t == ir.Word {
		return formulae.Int
	}
	return formulae.Call(g.layoutOf(t).value, terms(regions)...)
}

func (g *generator) fieldType(f ir.Field, whole []formulae.Term) *formulae.Formula {
	var regions []formulae.Term
	for _, slot := range f.Slots {
		regions = append(regions, whole[slot])
	}
	return g.typeAt(f.Type, regions)
}

// cells returns the types of the cells of an object.
func (g *generator) cells(t *ir.Type, variant int64, regions []formulae.Term) (cells []*formulae.Formula) {
	if t.Tagged() {
		cells = append(cells, exactly(variant))
	}
	for _, f := range t.Variants[variant] {
		cells = append(cells, g.fieldType(f, regions))
	}
	return cells
}

// closureCells returns the types of a closure's code and environment.
func (g *generator) closureCells(t *ir.Type, regions []formulae.Term, environment *formulae.Formula) []*formulae.Formula {
	code := formulae.Call(g.layoutOf(t).code, append(terms(regions), formulae.Arg{Formula: environment})...)
	return []*formulae.Formula{code, environment}
}

// layoutOf defines a type, as in
//
//	def list1(r0:N) = S(0) | ref(r0, int, list1(r0))
//	def fn2(r0:N, r1:N) = exists e:T. ref(r0, enter_fn2(r0, r1, e), e)
func (g *generator) layoutOf(t *ir.Type) layout {
	if known, ok := g.layouts[t]; ok {
		return known
	}
	params := regionVars("r", t.Regions)
	var regions []formulae.Term
	for _, param := range params {
		regions = append(regions, param.Term())
	}
	name, e := fmt.Sprint(t.Name, len(g.layouts)+1), formulae.NewVar("e", formulae.KindType)
	made := layout{&formulae.Def{Name: name, Params: params}, &formulae.Def{Name: "enter_" + name, Params: append(slices.Clip(params), e)}}
	g.layouts[t] = made

	if t.Kind == ir.Function {
		c := newCaller()
		entry := c.closureEntry(formulae.Variable(e), g.fieldType(t.Arg, regions), g.fieldType(t.Result, regions), regions)
		made.code.Body = formulae.Code(formulae.Exists(c.vars(), entry))
		made.value.Body = formulae.Exists([]*formulae.Var{e}, ref(regions[0], g.closureCells(t, regions, formulae.Variable(e))...))
		return made
	}
	var arms []*formulae.Formula
	if t.Nullable {
		arms = append(arms, exactly(0))
	}
	for variant := range t.Variants {
		arms = append(arms, ref(regions[0], g.cells(t, int64(variant), regions)...))
	}
	made.value.Body = formulae.Choice(arms...)
	return made
}

func regionVar(letter string, i int) *formulae.Var {
	return formulae.NewVar(fmt.Sprint(letter, i), formulae.KindName)
}

func regionVars(letter string, n int) (vars []*formulae.Var) {
	for i := range n {
		vars = append(vars, regionVar(letter, i))
	}
	return vars
}

func terms(regions []formulae.Term) (args []formulae.Arg) {
	for _, r := range regions {
		args = append(args, formulae.Arg{Term: r})
	}
	return args
}
