// Package minikam is the instruction set of Mini-KAM, a machine with two
// accumulators, a stack and regions.
package minikam

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// The registers.
const (
	Acc1 machine.Register = iota
	Acc2
	SP
)

// Set is the machine.
var Set = &machine.InstructionSet{
	Dialect: &formulae.Dialect{
		Name:      "minikam",
		Word:      1,
		Registers: registers,
		Atoms:     []*formulae.Var{stack, next},
		Defs:      []*formulae.Def{region},
	},
	Step:         step,
	Parse:        parse,
	Format:       format,
	Finals:       []machine.Opcode{opcodeOf("jmp"), opcodeOf("ret"), opcodeOf("halt"), opcodeOf("abort")},
	Entry:        entry(),
	Regions:      &machine.Regions{Stack: stack, Next: next, Region: region},
	StackPointer: SP,
}

var (
	registers = formulae.NewRegisters("acc1", "acc2", "sp")
	stack     = formulae.NewAtom("stack")
	next      = formulae.NewAtom("next")
	region    = defineRegion()
)

// entry returns the code type of main:
//
//	code { exists l:N. acc1[_] * acc2[_] * sp[S(stack.(l+1))] * stack[more< :: l[_]] }
func entry() *formulae.Formula {
	l := formulae.NewVar("l", formulae.KindName)
	return formulae.Code(formulae.Exists([]*formulae.Var{l}, formulae.Star(
		in(registers[Acc1], formulae.Any),
		in(registers[Acc2], formulae.Any),
		in(registers[SP], formulae.Single(stack.Term().Child(l.Term().Plus(1)))),
		in(stack, formulae.Adjacent(formulae.MoreDown, in(l, formulae.Any))),
	)))
}

// defineRegion returns
//
//	def region(r:N) = exists a:N. r[live * next[S(r.a)] * (a[_] :: more>)]
func defineRegion() *formulae.Def {
	r, a := formulae.NewVar("r", formulae.KindName), formulae.NewVar("a", formulae.KindName)
	body := formulae.Exists([]*formulae.Var{a}, in(r, formulae.Star(
		formulae.Live,
		in(next, formulae.Single(r.Term().Child(a.Term()))),
		formulae.Adjacent(in(a, formulae.Any), formulae.MoreUp),
	)))
	return &formulae.Def{Name: "region", Params: []*formulae.Var{r}, Body: body, Kind: formulae.KindFormula}
}

// in returns name[f].
func in(name *formulae.Var, f *formulae.Formula) *formulae.Formula {
	return formulae.In(name.Term(), f)
}
