package native

import (
	"slices"

	"github.com/talcheck/tal/semantics/machine"
)

// A StackUse is the most stack that a proc and its callees take, below its return address.
type StackUse struct {
	Proc  string `json:"proc"`
	Bytes int64  `json:"bytes"`
	// Unbounded is the reason why no bound is known, if none is.
	Unbounded string `json:"unbounded,omitempty"`
}

// StackUses measures each proc of a checked program, along every path that its
// jumps allow. It is a report, and no proof: for that, give the proc a stack clause.
func StackUses(p *machine.Program) []StackUse {
	uses, known := []StackUse{}, map[int]StackUse{}
	for i := range p.Blocks {
		if b := &p.Blocks[i]; b.Proc && b.HasCode() {
			uses = append(uses, measure(p, i, known))
		}
	}
	return uses
}

func measure(p *machine.Program, proc int, known map[int]StackUse) StackUse {
	if use, ok := known[proc]; ok {
		return use
	}
	b := &p.Blocks[proc]
	known[proc] = StackUse{Proc: b.Name, Unbounded: "recursion through " + b.Name}
	g := &gauge{program: p, known: known, StackUse: StackUse{Proc: b.Name}, entries: map[int]*entry{}}
	g.registers[p.Set.StackPointer] = height{kind: onStack}
	g.reach(proc)
	for len(g.pending) > 0 && g.Unbounded == "" {
		block := g.pending[0]
		g.pending = g.pending[1:]
		g.run(block)
	}
	if g.Unbounded != "" {
		var declared bool
		if g.Bytes, declared = stackClause(b); declared {
			g.Unbounded = ""
		}
	}
	known[proc] = g.StackUse
	return g.StackUse
}

// stackClause returns the size of a proc's finite stack, if that is a constant.
func stackClause(b *machine.Block) (size int64, ok bool) {
	if b.Contract == nil || b.Contract.Stack == nil || b.Contract.Stack.Base != nil {
		return 0, false
	}
	return b.Contract.Stack.Constant()
}

// A height is what a gauge knows of a value.
type height struct {
	kind heightKind
	n    int64
}

type heightKind uint8

const (
	unknown  heightKind = iota
	constant            // n
	onStack             // at least n bytes above the proc's return address
	label               // block n
	popped              // from the cell of the return address
)

// A gauge is a machine that follows only how far down the stack pointers are.
type gauge struct {
	machine.Machine // for the primitives of regions, which no proc uses
	StackUse
	program *machine.Program
	known   map[int]StackUse
	entries map[int]*entry
	pending []int

	registers      [16]height
	values         []height
	calling, ended bool
}

// An entry is what holds whenever control reaches a block.
type entry struct {
	registers [16]height
	changes   int
}

// patience is how often a pointer may sink at a label before it counts as sinking for ever.
const patience = 64

func (g *gauge) reach(block int) {
	e := g.entries[block]
	if e == nil {
		g.entries[block], g.pending = &entry{registers: g.registers}, append(g.pending, block)
		return
	}
	joined := e.registers
	for r, now := range g.registers {
		switch old := joined[r]; {
		case old == now || old.kind == onStack && now.kind == onStack && old.n < now.n:
		case old.kind == onStack && now.kind == onStack && e.changes < patience:
			joined[r] = now
		default:
			joined[r] = height{}
		}
	}
	if joined != e.registers {
		if e.registers, e.changes = joined, e.changes+1; !slices.Contains(g.pending, block) {
			g.pending = append(g.pending, block)
		}
	}
}

func (g *gauge) run(block int) {
	b := &g.program.Blocks[block]
	g.registers, g.ended = g.entries[block].registers, false
	if sp := g.registers[g.program.Set.StackPointer]; sp.kind != onStack {
		g.giveUp("a loop that pushes, at " + b.Name)
	} else if !b.HasCode() {
		g.outside(b, sp.n)
	}
	for i := 0; i < len(b.Code) && !g.ended; i++ {
		if g.values, g.calling = append(g.values[:0], height{}), false; b.Code[i].Opcode != machine.OpHint {
			g.program.Set.Step(g, &b.Code[i])
		}
	}
	if !g.ended && b.RunsOn {
		g.reach(block + 1)
	}
}

func (g *gauge) outside(b *machine.Block, top int64) {
	if size, declared := stackClause(b); declared {
		g.Bytes = max(g.Bytes, size-top)
	} else {
		g.giveUp("a call of " + b.Name + ", which is outside the program")
	}
}

func (g *gauge) giveUp(reason string) {
	if g.ended = true; g.Unbounded == "" {
		g.Unbounded = reason
	}
}

func (g *gauge) value(h height) machine.Value {
	g.values = append(g.values, h)
	return machine.Value(len(g.values) - 1)
}

func (g *gauge) Integer(n int64) machine.Value             { return g.value(height{constant, n}) }
func (g *gauge) Label(block int) machine.Value             { return g.value(height{label, int64(block)}) }
func (g *gauge) Register(r machine.Register) machine.Value { return g.value(g.registers[r]) }
func (g *gauge) Branch(_ machine.Value, block int)         { g.reach(block) }
func (g *gauge) Abort()                                    { g.ended = true }

func (g *gauge) ReturnAddress() machine.Value {
	g.calling = true
	return 0
}

func (g *gauge) SetRegister(r machine.Register, v machine.Value) {
	if g.registers[r] = g.values[v]; r != g.program.Set.StackPointer {
		return
	}
	if g.registers[r].kind != onStack {
		g.giveUp("a stack pointer that is switched, or moved by a variable amount")
	} else {
		g.Bytes = max(g.Bytes, -g.registers[r].n)
	}
}

func (g *gauge) Offset(address machine.Value, n int64) machine.Value {
	return g.Compute(machine.Add, machine.Word, address, g.Integer(n))
}

func (g *gauge) Load(address machine.Value, _ machine.Width) machine.Value {
	if at := g.values[address]; at == (height{kind: onStack}) {
		return g.value(height{kind: popped})
	}
	return 0
}

func (g *gauge) Compute(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	x, y := g.values[a], g.values[b]
	if x.kind != onStack || y.kind != constant || width != machine.Word {
		return 0
	}
	switch alignment, word := g.program.Set.Convention.Alignment, int64(machine.Word); {
	case op == machine.Add || op == machine.Sub:
		x.n = op.Apply(width, x.n, y.n)
	case op == machine.And && y.n < 0 && y.n&-y.n == -y.n:
		// The word above the return address is aligned, but perhaps to less than the mask.
		x.n = (x.n-word)&max(y.n, -alignment) + word + min(y.n+alignment, 0)
	default:
		return 0
	}
	return g.value(x)
}

func (g *gauge) Jump(target machine.Value) {
	switch to := g.values[target]; {
	case to.kind == label && g.calling:
		g.call(int(to.n))
	case to.kind == label:
		g.reach(int(to.n))
		g.ended = true
	case to.kind == popped && !g.calling:
		g.ended = true
	default:
		g.giveUp("an indirect call or jump")
	}
}

func (g *gauge) call(block int) {
	callee, set := measure(g.program, block, g.known), g.program.Set
	if callee.Unbounded != "" {
		g.giveUp(callee.Unbounded)
	} else if !g.program.Blocks[block].Proc {
		g.giveUp("a call of " + callee.Proc + ", which is no proc")
	}
	top := g.registers[set.StackPointer]
	g.Bytes = max(g.Bytes, callee.Bytes-top.n)
	for r := range g.registers {
		if !slices.Contains(set.Convention.CalleeSaved, machine.Register(r)) {
			g.registers[r] = height{}
		}
	}
	g.registers[set.StackPointer] = height{onStack, top.n + int64(machine.Word)}
}

// The other primitives give nothing that a gauge follows.

func (*gauge) Junk() (_ machine.Value)                                                     { return }
func (*gauge) Store(machine.Value, machine.Width, machine.Value)                           {}
func (*gauge) Need(v machine.Value, _ machine.Width, _ machine.Class) machine.Value        { return v }
func (*gauge) Extract(machine.Value, uint8, machine.Width, bool) (_ machine.Value)         { return }
func (*gauge) Insert(machine.Value, uint8, machine.Width, machine.Value) (_ machine.Value) { return }
func (*gauge) Divide(_ machine.Width, _ bool, _, _, _ machine.Value) (_, _ machine.Value)  { return }
func (*gauge) Select(_, _, _ machine.Value) (_ machine.Value)                              { return }
func (*gauge) SetFlags(machine.FlagGroup, machine.Flags)                                   {}
func (*gauge) Flags(machine.FlagGroup) (_ machine.Flags)                                   { return }
