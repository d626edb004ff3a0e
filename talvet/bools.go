package talvet

import (
	"fmt"
	"go/types"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// Go's compiler takes a bool to be 0 or 1, and drops the bounds check of an
// index that is made from one. So Go must never be handed any other byte.

// A boolRun is bytes of an object among which there are bools.
type boolRun struct {
	from, to formulae.Term
	only     bool // whether there is nothing else
}

// addBools notes the bools among some bytes, which hold values of a type.
func (o *object) addBools(t types.Type, offset int64, size formulae.Term) {
	if hasBools(t) {
		o.bools = append(o.bools, boolRun{formulae.Number(offset), size.Plus(offset), onlyBools(t)})
	}
}

// boolsAt returns the bools of the object that an address lies along, and its offset there.
func (g goTypist) boolsAt(address machine.Value) ([]boolRun, formulae.Term) {
	if !g.hasBools {
		return nil, formulae.Term{}
	}
	place := g.placeOf(address)
	if o := g.contract.objectAt(place.Head()); o != nil {
		return o.bools, place.Displacement()
	}
	return []boolRun{{to: formulae.Number(word)}}, formulae.Term{} // any byte may be one
}

// Load knows that a bool is 0 or 1.
func (g goTypist) Load(address machine.Value, width machine.Width) machine.Value {
	v := g.Typist.Load(address, width)
	runs, at := g.boolsAt(address)
	for _, r := range runs {
		if width == 1 && r.only && g.AtMost(r.from, at) && g.AtMost(at.Plus(1), r.to) {
			return g.Compute(machine.And, machine.Word, g.Bits(v), g.Integer(1))
		}
	}
	return v
}

// needBools is stuck, as a division that overflows is, unless each byte that may be a bool gets 0 or 1.
func (g goTypist) needBools(address machine.Value, width machine.Width, v machine.Value) {
	runs, at := g.boolsAt(address)
	for _, r := range runs {
		misses := func(from, to int64) bool { return g.AtMost(at.Plus(to), r.from) || g.AtMost(r.to, at.Plus(from)) }
		if misses(0, int64(width)) {
			continue
		}
		for i := range int64(width) {
			if !misses(i, i+1) {
				g.Divide(machine.Word, false, g.Extract(v, uint8(i), 1, false), g.Integer(0), g.Integer(2))
			}
		}
	}
}

// assertBools asserts that the bools among some arguments or results are 0 or 1. It overwrites AX.
func (t *translation) assertBools(role string, leaves []leaf) {
	for i, l := range leaves {
		if !hasBools(l.typ) {
			continue
		}
		source := fmt.Sprintf("byte ptr [rsp+%d]", l.offset)
		if _, single := l.typ.(*types.Basic); !single || t.function.ABIInternal && i > 0 {
			refuse(listing.Position{}, "the %s %s, of type %s, whose bools talvet does not follow", role, l.name, l.typ)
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

// assumeBools follows a call, whose results are arbitrary bytes so far. A mask changes no bool.
func (t *translation) assumeBools(results []leaf) {
	for _, l := range results {
		if isBasic(l.typ, types.IsBoolean) {
			t.emit(t.intel(fmt.Sprintf("and byte ptr [rsp+%d], 1", l.offset)), site{})
			t.emit(t.extension.SpoilFlags(), site{})
		}
	}
}
