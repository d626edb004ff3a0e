package talvet

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// Go's compiler takes a bool to be 0 or 1, and drops the bounds check of an
// index that is made from one. So Go must never be handed any other byte.

// hasBools reports whether a value holds a bool, not counting what it points at.
func hasBools(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsBoolean != 0
	case *types.Array:
		return t.Len() > 0 && hasBools(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return hasBools(f.Type()) })
	}
	return false
}

// takesAnyBytes reports whether all bytes make a value of a type.
func takesAnyBytes(t types.Type) bool { return !hasPointers(t) && !hasBools(t) }

// assertBools asserts that the bools among some arguments or results are 0 or 1. It overwrites AX.
func (t *translation) assertBools(role string, leaves []leaf) {
	for i, l := range leaves {
		if !hasBools(l.typ) {
			continue
		}
		source := fmt.Sprintf("byte ptr [rsp+%d]", l.offset)
		if _, single := l.typ.(*types.Basic); !single || t.function.ABIInternal && i > 0 {
			refuse(listing.Position{}, "the %s %s, of type %s", role, l.name, l.typ)
		} else if t.function.ABIInternal {
			source = "al"
		}
		t.emit(t.intel("movzx eax, "+source), site{})
		k := formulae.NewVar("k", formulae.KindInteger)
		t.assert(formulae.Exists([]*formulae.Var{k}, formulae.Star(formulae.In(register(x86.RAX), formulae.Single(k.Term())),
			formulae.Compare(k.Term(), formulae.OpLessEqual, formulae.Number(1)), formulae.Top)),
			duty{diag.BadResult, "the " + role + " " + l.name + " may be neither 0 nor 1, and Go may index by a bool without a check", machine.NoRegister})
	}
}
