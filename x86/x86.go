// Package x86 is the instruction set of a subset of x86-64, in the Intel syntax
// of GNU as.
package x86

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// Set is the machine.
var Set = &machine.InstructionSet{
	Dialect: &formulae.Dialect{
		Name:      "x86",
		Word:      8,
		Registers: registers,
		Atoms:     []*formulae.Var{heap},
		Guard:     4096,
	},
	Step:         step,
	Parse:        parse,
	Format:       format,
	Finals:       []machine.Opcode{opcodeOf(Jmp), opcodeOf(Ret), opcodeOf(Ud2)},
	Entry:        entry(),
	Convention:   systemV,
	Heap:         heap,
	StackPointer: RSP,
}

var registers = formulae.NewRegisters(registerNames[machine.Word]...)

var heap = formulae.NewAtom("heap")

var systemV = &machine.Convention{
	Arguments:   []machine.Register{RDI, RSI, RDX, RCX, R8, R9},
	CalleeSaved: []machine.Register{RBX, RBP, R12, R13, R14, R15},
	Result:      RAX,
	Alignment:   16,
}

// entry returns the code type of main, where SAVED gives a type variable to
// each callee-saved register:
//
//	code { exists l:N, ... . rsp[S(l)] * [aligned(l+8, 16)] * SAVED
//	    * (more< :: l[code { rsp[S(l+8)] * (more< :: l[_]) * rax[int] * SAVED * top }]) }
func entry() *formulae.Formula {
	vars := []*formulae.Var{formulae.NewVar("l", formulae.KindName)}
	l := vars[0].Term()
	types := slices.Repeat([]*formulae.Formula{formulae.Any}, len(registers))
	for _, r := range systemV.CalleeSaved {
		saved := formulae.NewVar("saved_"+registers[r].Name, formulae.KindType)
		saved.Index = int32(len(vars))
		vars, types[r] = append(vars, saved), formulae.Variable(saved)
	}
	precondition := func(rsp formulae.Term, rax, slot, rest *formulae.Formula) *formulae.Formula {
		types[RSP], types[RAX] = formulae.Single(rsp), rax
		var parts []*formulae.Formula
		for r, register := range registers {
			parts = append(parts, formulae.In(register.Term(), types[r]))
		}
		stack := formulae.Adjacent(formulae.MoreDown, formulae.In(l, slot))
		return formulae.Star(append(parts, stack, rest)...)
	}
	exit := formulae.Code(precondition(l.Plus(8), formulae.Int, formulae.Any, formulae.Top))
	aligned := formulae.Aligned(l.Plus(8), systemV.Alignment)
	return formulae.Code(formulae.Exists(vars, precondition(l, formulae.Any, exit, aligned)))
}
