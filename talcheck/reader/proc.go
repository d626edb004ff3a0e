package reader

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
)

// ProcType returns the code type that a proc with this signature has, on a
// machine with a calling convention. The signature's variables become its own.
func ProcType(set *machine.InstructionSet, signature syntax.Signature) *formulae.Formula {
	return desugar(set, formulae.NewFiller(set.Dialect), signature).codeType
}

// A proc is a signature with the calling convention spelled out.
type proc struct {
	codeType, returnType *formulae.Formula
	hidden               []*formulae.Var // l, f and the saved registers' types
}

// desugar builds this type, where the signature's variables come last:
//
//	forall l:N, f:F, ... { rsp[S(l)] * [aligned(l+8, 16)] * f * SAVED * REQUIRES
//	    * (more< :: l[code { rsp[S(l+8)] * (more< :: l[_]) * f * SAVED * ENSURES }]) }
//
// With a stack of n bytes, "junk(l-n, n) *" stands for each "more< ::".
func desugar(set *machine.InstructionSet, filler *formulae.Filler, signature syntax.Signature) proc {
	registers := set.Dialect.Registers
	l, f := formulae.NewVar("l", formulae.KindName), formulae.NewVar("f", formulae.KindFormula)
	hidden, kept := []*formulae.Var{l, f}, []*formulae.Formula{formulae.Variable(f)}
	mentioned := filler.Mentioned(signature.Requires) | filler.Mentioned(signature.Ensures)
	for _, r := range set.Convention.CalleeSaved {
		if register := registers[r]; !mentioned.Has(register) {
			saved := formulae.NewVar("saved_"+register.Name, formulae.KindType)
			hidden, kept = append(hidden, saved), append(kept, formulae.In(register.Term(), formulae.Variable(saved)))
		}
	}
	vars := slices.Concat(hidden, signature.Vars)
	for i, v := range vars {
		v.Index = int32(i)
	}

	top, above := l.Term(), l.Term().Plus(set.Dialect.Word)
	pointer := func(to formulae.Term) *formulae.Formula {
		return formulae.In(registers[set.StackPointer].Term(), formulae.Single(to))
	}
	stack := func(slot *formulae.Formula) *formulae.Formula {
		if size := signature.Stack; size != nil {
			return formulae.Star(formulae.In(top.Sub(*size), formulae.Junk(*size)), formulae.In(top, slot))
		}
		return formulae.Adjacent(formulae.MoreDown, formulae.In(top, slot))
	}
	frame := formulae.Star(kept...)
	exit := formulae.Star(pointer(above), stack(formulae.Any), frame, signature.Ensures)
	returnType := formulae.Code(filler.Precondition(exit))
	entry := formulae.Star(pointer(top), formulae.Aligned(above, set.Convention.Alignment), frame, signature.Requires, stack(returnType))
	return proc{formulae.Code(filler.Precondition(formulae.Exists(vars, entry))), returnType, hidden}
}

// hiddenNames returns what the proc's body may name beside its declared variables.
func (p proc) hiddenNames() map[string]formulae.Arg {
	names := map[string]formulae.Arg{"return": {Formula: p.returnType}}
	for _, v := range p.hidden {
		names[v.Name] = v.Arg()
	}
	return names
}
