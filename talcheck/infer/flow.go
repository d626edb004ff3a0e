package infer

import (
	"math"
	"slices"

	"github.com/talcheck/tal/formulae/graph"
	"github.com/talcheck/tal/semantics/machine"
)

// A flow is the jumps of a unit to labels without annotation.
type flow struct {
	*machine.Program
	Unit
	// order has the blocks so that a jump to an earlier one is part of a loop, and
	// nest numbers their nests of loops. Both are nil if every jump goes forwards.
	order, nest []int
}

func newFlow(p *machine.Program, u Unit) flow {
	f := flow{Program: p, Unit: u}
	backward := false
	for block := u.First; block < u.End && !backward; block++ {
		eachTarget(p, block, func(to int) { backward = backward || to <= block })
	}
	if backward {
		f.findNests()
	}
	return f
}

// block returns the i'th in order.
func (f *flow) block(i int) int {
	if f.order == nil {
		return f.First + i
	}
	return f.order[i]
}

// instructions counts those of the blocks from the i'th in order, up to the j'th.
func (f *flow) instructions(i, j int) (count int) {
	for ; i < j; i++ {
		count += len(f.Blocks[f.block(i)].Code)
	}
	return count
}

// together reports whether two blocks lie in one nest of loops, or are the same.
func (f *flow) together(a, b int) bool {
	return a == b || f.nest != nil && f.First <= min(a, b) && max(a, b) < f.End && f.nest[a-f.First] == f.nest[b-f.First]
}

// loops reports whether a block is part of a loop.
func (f *flow) loops(block int) (loops bool) {
	f.eachSuccessor(block, func(to int) { loops = loops || f.together(block, to) })
	return loops
}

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

// eachSuccessor is eachTarget, with the label that a block runs into.
func (f *flow) eachSuccessor(block int, visit func(int)) {
	eachTarget(f.Program, block, visit)
	if b := &f.Blocks[block]; b.RunsOn && block+1 < f.End && f.Blocks[block+1].Type == nil && !f.ends(b) {
		visit(block + 1)
	}
}

// ends reports whether control never passes a block's last instruction.
func (f *flow) ends(b *machine.Block) bool {
	return len(b.Code) > 0 && slices.Contains(f.Set.Finals, b.Code[len(b.Code)-1].Opcode)
}

// findNests orders the blocks by strongly connected component, and within one as they are written.
func (f *flow) findNests() {
	// Nodes count from the end, so that the order stays near the written one.
	size, last := f.End-f.First, f.End-1
	successors := make([][]int, size)
	for node := range successors {
		f.eachSuccessor(last-node, func(to int) { successors[node] = append(successors[node], last-to) })
	}
	component, postorder := graph.Components(successors)
	rank := make([]int, size)
	for i, node := range postorder {
		rank[component[node]] = size - i
	}
	f.nest, f.order = make([]int, size), make([]int, size)
	for i := range size {
		f.nest[i], f.order[i] = rank[component[size-1-i]], f.First+i
	}
	slices.SortStableFunc(f.order, func(a, b int) int { return f.nest[a-f.First] - f.nest[b-f.First] })
}

// cuts returns the labels that need an annotation, in order: the heads of loops, and
// the joins that more than maxPaths paths would reach, unless little code follows.
// The checker follows each path through the other labels, which loses nothing.
func (f *flow) cuts(maxPaths int) (labels []int) {
	const head = math.MaxInt32 // as a number of paths
	var buffer [16]int
	paths := append(buffer[:0], make([]int, f.End-f.First)...)
	for _, block := range f.order {
		eachTarget(f.Program, block, func(to int) {
			if to <= block && f.together(to, block) {
				paths[to-f.First] = head
			}
		})
	}
	for i := range paths {
		block := f.block(i)
		count := paths[block-f.First]
		if f.Blocks[block].Type != nil {
			count = 1
		} else if count >= head || count > maxPaths && f.spare(block, shortTail) < 0 {
			labels, count = append(labels, block), 1
		}
		f.eachSuccessor(block, func(to int) { paths[to-f.First] = min(paths[to-f.First], head-count) + count })
	}
	return labels
}

// shortTail is as many instructions as are quicker to follow than to join before.
const shortTail = 12

// spare returns what is left of a number of instructions after every path from a block.
func (f *flow) spare(block, instructions int) int {
	if instructions -= 1 + len(f.Blocks[block].Code); instructions >= 0 {
		f.eachSuccessor(block, func(to int) { instructions = f.spare(to, instructions) })
	}
	return instructions
}

// thresholds returns the constants that the code near a label may compare with:
// those that come within window instructions before a jump.
func (f *flow) thresholds(label, window int) (constants []int64) {
	const reach, most = 32, 24 // blocks on each side, and constants
	scan := func(block int) {
		if block < f.First || block >= f.End {
			return
		}
		code := f.Blocks[block].Code
		for i := 0; i < len(code) && len(constants) < most; i++ {
			if code[i].Operands[0].Kind != machine.Label {
				continue
			}
			for _, in := range code[max(0, i-window):i] {
				immediate := in.Operands[0].Kind == machine.Immediate || in.Operands[1].Kind == machine.Immediate
				if n := in.Immediate; immediate && n != 0 && modest(n) && !slices.Contains(constants, n) {
					constants = append(constants, n)
				}
			}
		}
	}
	for distance := range reach {
		scan(label + distance)
		scan(label - distance - 1)
	}
	return constants
}
