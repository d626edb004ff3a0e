package infer

import (
	"slices"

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
	if b := &f.Blocks[block]; b.RunsOn && block+1 < f.End && f.Blocks[block+1].Type == nil && !endsInJump(f.Set, b) {
		visit(block + 1)
	}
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

// findNests finds the strongly connected components, by Tarjan's algorithm.
func (f *flow) findNests() {
	size := f.End - f.First
	lowest := make([]int, size) // the least height of the stack that each block reaches, or 0
	f.nest, f.order = make([]int, size), make([]int, 0, size)
	var stack []int
	var visit func(block int) int
	visit = func(block int) int {
		low := &lowest[block-f.First]
		if *low != 0 {
			return *low
		}
		stack = append(stack, block)
		height := len(stack)
		*low = height
		f.eachSuccessor(block, func(to int) { *low = min(*low, visit(to)) })
		if *low == height {
			members := stack[height-1:]
			slices.Sort(members)
			for _, member := range slices.Backward(members) {
				lowest[member-f.First], f.nest[member-f.First], f.order = size+1, block, append(f.order, member)
			}
			stack = stack[:height-1]
		}
		return *low
	}
	// From the end, so that the search seldom goes deep and the order stays near the written one.
	for block := f.End - 1; block >= f.First; block-- {
		visit(block)
	}
	slices.Reverse(f.order)
}

// cuts returns the labels that need an annotation, in order: the heads of loops,
// and the joins that more than maxPaths paths would reach. The checker follows
// each path through the other labels, which loses nothing.
func (f *flow) cuts(maxPaths int) (labels []int) {
	var buffer [16]int
	paths := append(buffer[:0], make([]int, f.End-f.First)...)
	for _, block := range f.order {
		eachTarget(f.Program, block, func(to int) {
			if to <= block && f.together(to, block) {
				paths[to-f.First] = maxPaths + 1
			}
		})
	}
	for i := range paths {
		block := f.block(i)
		count, annotated := paths[block-f.First], f.Blocks[block].Type != nil
		if !annotated && count > maxPaths {
			labels = append(labels, block)
		}
		if annotated || count > maxPaths {
			count = 1
		}
		f.eachSuccessor(block, func(to int) { paths[to-f.First] += count })
	}
	return labels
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
