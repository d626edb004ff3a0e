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
	var units []Unit
	unitOf := make([]int, len(p.Blocks))
	for i := range p.Blocks {
		b := &p.Blocks[i]
		if i == 0 || b.Type != nil && !isLocal(b) {
			units = append(units, Unit{First: i})
		}
		unitOf[i], units[len(units)-1].End = len(units)-1, i+1
	}
	reach := make([]int, len(units)) // the last unit that each must be joined with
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
		joined[len(joined)-1].End, last = unit.End, max(last, reach[i])
	}
	return joined
}

func isLocal(b *machine.Block) bool { return strings.HasPrefix(b.Name, ".") }

// eachTarget visits the labels without annotation that a block's instructions name.
func eachTarget(p *machine.Program, block int, visit func(int)) {
	code := p.Blocks[block].Code
	for i := range code {
		in := &code[i]
		if (in.Operands[0].Kind == machine.Label || in.Operands[1].Kind == machine.Label) && p.Blocks[in.Immediate].Type == nil {
			visit(int(in.Immediate))
		}
	}
}

// cuts returns the labels of a unit that need an annotation: the heads of loops,
// and the joins that more than maxPaths paths would reach. The checker follows
// each path through the other labels, which loses nothing.
func cuts(p *machine.Program, u Unit, maxPaths int) (labels []int) {
	if u.End-u.First == 1 {
		return nil
	}
	var buffer [16]int
	paths := append(buffer[:0], make([]int, u.End-u.First)...)
	for block := u.First; block < u.End; block++ {
		eachTarget(p, block, func(to int) {
			if to <= block {
				paths[to-u.First] = maxPaths + 1
			}
		})
	}
	for block := u.First; block < u.End; block++ {
		b, count := &p.Blocks[block], paths[block-u.First]
		if b.Type == nil && count > maxPaths {
			labels = append(labels, block)
		}
		if b.Type != nil || count > maxPaths {
			count = 1
		}
		eachTarget(p, block, func(to int) {
			if to > block {
				paths[to-u.First] += count
			}
		})
		if b.RunsOn && block+1 < u.End && !endsInJump(p.Set, b) {
			paths[block+1-u.First] += count
		}
	}
	return labels
}

// endsInJump reports whether a block's last instruction is a plain jump to a label.
func endsInJump(set *machine.InstructionSet, b *machine.Block) bool {
	if len(b.Code) == 0 || b.Code[len(b.Code)-1].Operands[0].Kind != machine.Label {
		return false
	}
	var jump machine.Instruction
	_, err := set.Parse("jmp L", &jump)
	return err == nil && jump.Opcode == b.Code[len(b.Code)-1].Opcode
}

// hasLoop reports whether a unit jumps backwards to a label without annotation.
func hasLoop(p *machine.Program, u Unit) (loops bool) {
	for block := u.First; block < u.End; block++ {
		eachTarget(p, block, func(to int) { loops = loops || to <= block })
	}
	return loops
}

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

// thresholds returns the constants that a unit's code may compare with: those
// that come within window instructions before a jump.
func thresholds(p *machine.Program, u Unit, window int) (constants []int64) {
	seen := map[int64]bool{0: true}
	for _, b := range p.Blocks[u.First:u.End] {
		for i, jump := range b.Code {
			if jump.Operands[0].Kind != machine.Label {
				continue
			}
			for _, in := range b.Code[max(0, i-window):i] {
				immediate := in.Operands[0].Kind == machine.Immediate || in.Operands[1].Kind == machine.Immediate
				if immediate && !seen[in.Immediate] && len(constants) < maxThresholds && modest(in.Immediate) {
					seen[in.Immediate], constants = true, append(constants, in.Immediate)
				}
			}
		}
	}
	return constants
}

const maxThresholds = 24

// modest reports whether a constant leaves room for arithmetic on it.
func modest(n int64) bool { return -1<<40 < n && n < 1<<40 }
