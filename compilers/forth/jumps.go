package forth

import (
	"slices"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/x86"
)

// A target is a label of the code that is being generated.
type target struct {
	build.Label
	*stacks      // where the cells are on arrival, once a jump has settled that
	loop    bool // it is the target of a jump backwards
	joins   bool // more than one path may reach it, so it needs an annotation
}

// endsAt reports whether nothing follows a label.
func endsAt(code []op, label int64) bool {
	for _, o := range slices.Backward(code) {
		if o.kind != opLabel || o.n == label {
			return o.kind == opLabel
		}
	}
	return false
}

func (g *generator) targets(w *word) []*target {
	targets := make([]*target, w.labels)
	arrivals, placed := make([]int, w.labels), make([]bool, w.labels)
	for i, o := range w.code {
		if !o.kind.hasLabel() {
			continue
		}
		if targets[o.n] == nil {
			targets[o.n] = &target{Label: build.NewLabel(".L")}
		}
		if o.kind != opLabel || i == 0 || w.code[i-1].kind != opJump && w.code[i-1].kind != opExit {
			arrivals[o.n]++
		}
		targets[o.n].loop, targets[o.n].joins = placed[o.n], arrivals[o.n] > 1
		placed[o.n] = placed[o.n] || o.kind == opLabel
	}
	return targets
}

// arrive puts the cells where a target wants them. The first to arrive chooses.
func (g *generator) arrive(t *target) {
	switch {
	case t.stacks != nil:
	case t.joins:
		t.stacks = g.layout(t.loop)
	default:
		t.stacks = g.clone()
		return
	}
	g.move(slices.Concat(t.data, t.returns), slices.Concat(g.data, g.returns))
	if t.here != g.here {
		t.here = 0
	}
	g.data, g.returns = slices.Clone(t.data), slices.Clone(t.returns)
}

// place starts the code at a label, which the rest of its word's code follows.
func (g *generator) place(t *target, rest []op) {
	if t.stacks == nil && (g.stacks == nil || !t.loop) {
		return
	}
	if g.stacks != nil {
		g.settle()
		if t.loop && g.loopAllots(rest) {
			g.here = 0
		}
		g.arrive(t)
	}
	if last := len(g.lines) - 1; g.stacks == nil && g.lines[last].instruction.Target == t.Label {
		g.lines = g.lines[:last]
	}
	g.lines, g.stacks = append(g.lines, line{pos: g.pos, label: t}), t.stacks.clone()
}

// loopAllots reports whether the loop at the start of some code may move HERE.
func (g *generator) loopAllots(code []op) bool {
	for _, o := range code[1:] {
		if o.kind == opSetHere || o.kind == opExecute && g.tokensAllot || o.kind == opCall && g.allots(o.word) {
			return true
		}
		if o.kind.hasLabel() && o.n == code[0].n {
			break
		}
	}
	return false
}

func (g *generator) allots(w *word) bool { return w.allots || w.executes && g.tokensAllot }

func (g *generator) jump(t *target) {
	g.settle()
	g.arrive(t)
	g.emit(x86.Jmp, x86.To(t.Label))
	g.stacks = nil
}

func (g *generator) transfer(kind opKind, t *target) {
	switch kind {
	case opJump:
		g.jump(t)
		return
	case opLoop:
		g.endsLoop()
	}
	g.isZero()
	switch flag := g.pop(); {
	case flag.class == inFlags:
		g.burden += testBurden
		g.arrive(t)
		g.emit(x86.Condition(flag.at).Jump(), x86.To(t.Label))
	case flag.n != 0:
		g.jump(t)
	}
}

// endsLoop adds the top to the index, and leaves whether that crossed the limit.
func (g *generator) endsLoop() {
	g.settle()
	last := len(g.returns) - 1
	step := *g.top(0)
	if step.isConstant() && step.n == 1 {
		g.push(g.returns[last])
		g.returns[last] = constant(0)
		g.arithmetic(machine.Add, false)
		g.own(0)
		g.returns[last] = *g.top(0)
		g.push(g.returns[last-1])
		g.compare(x86.IfEqual)
		return
	}
	// With the limit moved to the least integer, crossing it is an overflow.
	g.load(x86.RAX, g.returns[last])
	g.emit(x86.Sub, rax, g.readable(g.returns[last-1], x86.RCX))
	g.load(x86.RDX, constant(-1<<63))
	g.emit(x86.Add, rdx, rax)
	g.push(g.returns[last])
	g.returns[last] = constant(0)
	index := g.own(0)
	operand := g.readable(*g.top(1), x86.RCX)
	g.emit(x86.Add, index, operand)
	g.emit(x86.Add, rdx, operand)
	g.returns[last] = g.pop()
	*g.top(0) = flagFor(x86.IfOverflow)
}

// layout chooses where each cell is to be at a label that several paths reach.
// Cells keep their homes where they can. Those that a loop may use get registers.
func (g *generator) layout(loop bool) *stacks {
	s := g.clone()
	s.burden = 0
	var cells []*value // the busiest first
	for n := range max(len(s.data)-g.floor, len(s.returns)) {
		if n < len(s.returns) {
			cells = append(cells, &s.returns[len(s.returns)-1-n])
		}
		if n < len(s.data)-g.floor {
			cells = append(cells, s.top(n))
		}
	}
	busy := len(cells)
	for i := g.floor - 1; i >= 0; i-- {
		cells = append(cells, &s.data[i])
	}

	taken, spare := map[home]bool{}, len(cellRegisters)-2
	var homeless []*value
	for i, v := range cells {
		if v.isConstant() && (v.fixed || i >= busy) {
			continue
		}
		wanted := inSlot
		if spare > 0 && (v.class != inSlot || loop && i < busy) {
			wanted, spare = inRegister, spare-1
		}
		if v.n = 0; v.class == wanted && !taken[v.home] {
			taken[v.home] = true
		} else {
			v.class, homeless = wanted, append(homeless, v)
		}
	}
	var tried [inSlot + 1]int // homes of each class
	for _, v := range homeless {
		for n := &tried[v.class]; ; *n++ {
			if v.at = *n; v.class == inRegister {
				v.at = int(cellRegisters[*n])
			}
			if !taken[v.home] {
				break
			}
		}
		taken[v.home] = true
	}
	return s
}
