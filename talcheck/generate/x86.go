package generate

import (
	"fmt"
	"slices"
	"strings"
)

// X86 returns a well-typed x86 program whose main returns. Its procs have frames,
// saved registers, branches and annotated loops, and pass parts of their frames on.
func X86(seed uint64) string {
	g := &x86Generator{dice: newDice(seed)}
	g.proc("main", 2)
	return "machine x86\n" + g.procs.String()
}

// An x86Generator writes one proc.
type x86Generator struct {
	dice
	x86State
	code, procs listing
	name        string
	labels      int
	branches    int // the forward branches so far
	loops       int // the loops that the next statement lies in
}

// pushed are the registers that every proc saves: the buffer's address, two
// loop counters, and two for any use.
var pushed = []string{"rbx", "r12", "r13", "rbp", "r14"}

// proc writes a proc that starts in the present state, after any that it calls.
func (g *x86Generator) proc(name string, depth int) {
	g.name, g.memory[frame] = name, make([]bool, 16*(1+g.IntN(3)))
	head, requires, ensures := "proc "+name, g.describeRegisters(), []string{"rax[int]"}
	for _, r := range pushed {
		g.code.emit("push %s", r)
	}
	g.code.emit("sub rsp, %d", len(g.memory[frame]))
	if g.memory[buffer] != nil {
		head, requires = head+" forall p:N.", append(requires, g.describeBuffer())
		g.code.emit("mov rbx, rdi")
	}
	g.statements(depth)
	g.makeInteger(g.register(rax, quad))
	g.code.emit("add rsp, %d", len(g.memory[frame]))
	for _, r := range slices.Backward(pushed) {
		g.code.emit("pop %s", r)
	}
	if g.memory[buffer] != nil {
		ensures = append(ensures, g.describeBuffer())
	}
	g.procs.line("%s\n  requires { %s }\n  ensures  { %s }\n%s    ret\nend", head, g.star(requires), g.star(ensures), g.code)
}

func (g *x86Generator) describeBuffer() string { return "(" + g.cells("p", 0, g.memory[buffer]) + ")" }

// frameStart is the offset of the frame from the return address.
func (g *x86Generator) frameStart() int { return -len(g.memory[frame]) - 8*len(pushed) }

// describeRegisters forgets the registers that no type describes, and returns the others.
func (g *x86Generator) describeRegisters() (parts []string) {
	for i, v := range g.registers {
		switch name := registerNames[i][quad]; {
		case v.area == frame:
			parts = append(parts, fmt.Sprintf("%s[S(l%+d)]", name, g.frameStart()+v.offset))
		case v.area == buffer:
			parts = append(parts, fmt.Sprintf("%s[S(p%+d)]", name, v.offset))
		case v.integer == 0xFF:
			parts = append(parts, name+"[int]")
		default:
			g.registers[i] = x86Value{}
		}
	}
	return parts
}

func (g *x86Generator) annotate(label string) {
	var saved []string
	for _, r := range slices.Backward(pushed) {
		saved = append(saved, "saved_"+r)
	}
	parts := append(g.describeRegisters(), "f", "r15[saved_r15]", "[aligned(l+8, 16)]", fmt.Sprintf("rsp[S(l%+d)]", g.frameStart()),
		fmt.Sprintf("(more< :: %s :: (l-%d)[%s, return])", g.cells("l", g.frameStart(), g.memory[frame]), 8*len(pushed), strings.Join(saved, ", ")))
	for _, counter := range pushed[1 : 1+g.loops] {
		parts = append(parts, counter+"[int]")
	}
	if g.memory[buffer] != nil {
		parts = append(parts, "rbx[S(p)]", g.describeBuffer())
	}
	g.code.line("%s: { %s }", label, g.star(parts))
}

func (g *x86Generator) statements(depth int) {
	for range 1 + g.IntN(3+3*depth) {
		if depth > 0 && g.oneIn(4) {
			pick(g.dice, g.branch, g.loop, g.call)(depth - 1)
		} else {
			pick(g.dice, g.move, g.move, g.move, g.extend, g.point, g.arithmetic, g.arithmetic, g.conditional, g.divide, g.spill)()
		}
	}
}

func (g *x86Generator) newLabel() string {
	g.labels++
	return fmt.Sprint(".l", g.labels)
}

func (g *x86Generator) branch(depth int) {
	label := g.newLabel()
	g.code.emit("j%s %s", g.condition(), label)
	taken := g.clone()
	g.statements(depth)
	g.join(label, taken)
}

// join places the label of a forward branch, which was taken in the given state.
func (g *x86Generator) join(label string, taken x86State) {
	g.meet(taken)
	if g.branches++; g.branches > 4 || g.oneIn(4) {
		g.annotate(label)
	} else {
		g.code.line("%s:", label)
	}
}

// loop emits a counted loop, whose body ends by restoring what its annotation says.
func (g *x86Generator) loop(depth int) {
	g.loops++
	head, counter := g.newLabel(), pushed[g.loops]
	g.code.emit("mov %s, %d", counter, 1+g.IntN(3))
	g.annotate(head)
	invariant := g.clone()
	g.statements(depth)
	for i, v := range invariant.registers {
		if v.area != nowhere && g.registers[i] != v {
			g.pointAt(i, v.area, v.offset)
		} else if v.integer != 0 {
			g.makeInteger(g.register(i, quad))
		}
	}
	for a, bytes := range invariant.memory {
		for offset, isInteger := range bytes {
			if isInteger {
				g.makeInteger(g.at(area(a), offset, 0))
			}
		}
	}
	g.code.emit("dec %s", counter)
	g.code.emit("jnz %s", head)
	g.loops--
}

// call passes part of an area to a new proc.
func (g *x86Generator) call(depth int) {
	a := g.area()
	from := g.IntN(len(g.memory[a]))
	part := g.memory[a][from : from+1+g.IntN(len(g.memory[a])-from)]
	g.pointAt(rdi, a, from)
	callee := &x86Generator{dice: g.dice}
	callee.registers[rdi], callee.registers[rsi].integer, callee.memory[buffer] = x86Value{area: buffer}, g.registers[rsi].integer, slices.Clone(part)
	name := g.name + "_" + g.newLabel()[1:]
	callee.proc(name, depth)
	g.procs = append(g.procs, callee.procs...)
	if g.oneIn(4) {
		g.code.emit("lea rax, [rip+%s]", name)
		name = "rax"
	}
	g.code.emit("call %s", name)
	copy(part, callee.memory[buffer])
	clear(g.registers[:rbp])
	g.describeRegisters() // a saved register keeps only what its type says
	g.registers[rax].integer = 0xFF
}
