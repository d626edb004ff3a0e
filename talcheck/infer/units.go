package infer

import (
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A Unit is a range of blocks. No block outside it jumps to one inside that
// lacks an annotation, so units are inferred and checked independently.
type Unit struct{ First, End int }

// Units divides a program into units.
func Units(p *machine.Program) []Unit {
	units, unitOf := make([]Unit, 0, len(p.Blocks)), make([]int32, len(p.Blocks))
	for i := range p.Blocks {
		b := &p.Blocks[i]
		if i == 0 || b.Type != nil && !isLocal(b) {
			units = append(units, Unit{First: i})
		}
		unitOf[i], units[len(units)-1].End = int32(len(units)-1), i+1
	}
	reach := make([]int32, len(units)) // the last unit that each must be joined with
	for from := range p.Blocks {
		eachTarget(p, from, func(to int) {
			first, last := min(unitOf[from], unitOf[to]), max(unitOf[from], unitOf[to])
			reach[first] = max(reach[first], last)
		})
	}
	joined := units[:0]
	for i, last := 0, -1; i < len(units); i++ {
		unit := units[i]
		if i > last {
			joined = append(joined, unit)
		}
		joined[len(joined)-1].End, last = unit.End, max(last, int(reach[i]))
	}
	return joined
}

func isLocal(b *machine.Block) bool { return strings.HasPrefix(b.Name, ".") }

// Owner returns the block that a local label belongs to, or nil.
func Owner(p *machine.Program, label int) *machine.Block {
	for block := label; isLocal(&p.Blocks[label]) && block >= 0; block-- {
		if b := &p.Blocks[block]; b.Type != nil && !isLocal(b) {
			return b
		}
	}
	return nil
}

// Scope returns the variables that the annotations of an owner's labels may mention.
func Scope(owner *machine.Block) []*formulae.Var {
	if owner == nil || owner.Type.Body().Op != formulae.OpExists {
		return nil
	}
	return owner.Type.Body().Vars
}
