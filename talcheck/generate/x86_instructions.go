package generate

import (
	"fmt"
	"strings"
)

var conditions = strings.Fields("o no b ae e ne be a s ns p np l ge le g")

func (g *x86Generator) width() width { return pick(g.dice, 0, 1, 2, 2, quad, quad) }

func (g *x86Generator) register(i int, w width) operand {
	return operand{text: registerNames[i][w], width: w, register: &g.registers[i]}
}

func (g *x86Generator) anyRegister(w width) operand { return g.register(g.IntN(len(g.registers)), w) }

func (g *x86Generator) area() area {
	if g.memory[buffer] != nil && g.oneIn(2) {
		return buffer
	}
	return frame
}

// at returns a memory operand, addressed through any register that points into its area.
func (g *x86Generator) at(a area, offset int, w width) operand {
	base, displacement := a.base(), offset
	for i, v := range g.registers {
		if v.area == a && g.oneIn(2) {
			base, displacement = registerNames[i][quad], offset-v.offset
		}
	}
	return operand{text: fmt.Sprintf("%s ptr [%s%+d]", w, base, displacement), width: w, bytes: g.memory[a][offset:][:w.bytes()]}
}

// place returns a register or a memory operand.
func (g *x86Generator) place(w width) operand {
	a := g.area()
	room := len(g.memory[a]) - w.bytes()
	if room < 0 || g.oneIn(2) {
		return g.anyRegister(w)
	}
	offset := g.IntN(room + 1)
	if !g.oneIn(4) {
		offset -= offset % w.bytes()
	}
	return g.at(a, offset, w)
}

func (g *x86Generator) constant(w width) operand {
	most := 1<<(min(8*w.bytes(), 32)-1) - 1
	return operand{text: fmt.Sprint(pick(g.dice, 0, 1, -1, g.IntN(100), most, -most-1)), width: w}
}

// source returns a second operand that goes with a first.
func (g *x86Generator) source(first operand) operand {
	switch {
	case g.oneIn(2):
		return g.constant(first.width)
	case first.bytes != nil:
		return g.anyRegister(first.width)
	}
	return g.place(first.width)
}

// makeInteger stores a constant in o, unless it holds an integer. That may
// destroy the pointer through which an operand that was chosen earlier is addressed.
func (g *x86Generator) makeInteger(o operand) operand {
	if !o.isInteger() {
		g.code.emit("mov %s, %s", o, g.constant(o.width))
		o.set(0xFF)
	}
	return o
}

func (g *x86Generator) move() {
	to := g.place(g.width())
	from := g.source(to)
	mask := from.integer()
	if (from.register != nil || from.bytes != nil) && g.oneIn(6) {
		g.code.emit("xchg %s, %s", to, from)
		from.set(to.integer())
	} else {
		g.code.emit("mov %s, %s", to, from)
	}
	to.set(mask)
}

func (g *x86Generator) extend() {
	from, mnemonic := g.place(width(g.IntN(3))), pick(g.dice, "movzx", "movsx")
	to := g.anyRegister(max(from.width+1, g.width()))
	if from.width.bytes() == 4 {
		mnemonic = "movsxd"
	}
	g.code.emit("%s %s, %s", mnemonic, to, from)
	to.compute(from)
}

func (g *x86Generator) pointAt(register int, a area, offset int) {
	g.code.emit("lea %s, [%s%+d]", registerNames[register][quad], a.base(), offset)
	g.registers[register] = x86Value{area: a, offset: offset}
}

// point makes a pointer, which need not be in bounds, or moves one.
func (g *x86Generator) point() {
	i, offset := g.IntN(len(g.registers)), g.IntN(48)-8
	if g.registers[i].area == nowhere {
		g.pointAt(i, g.area(), offset)
		return
	}
	g.code.emit("add %s, %d", registerNames[i][quad], offset)
	g.registers[i].offset += offset
}

// arithmetic computes on integers, or now and then on junk.
func (g *x86Generator) arithmetic() {
	to := g.place(g.width())
	if !g.oneIn(4) {
		g.makeInteger(to)
	}
	from := g.source(to)
	switch g.IntN(5) {
	case 0:
		g.code.emit("%s %s", pick(g.dice, "inc", "dec", "neg", "not"), to)
		to.compute(to)
	case 1:
		g.code.emit("%s %s, %d", pick(g.dice, "shl", "shr", "sar", "rol", "ror"), to, g.IntN(70))
		to.compute(to)
	default:
		mnemonic := pick(g.dice, "add", "sub", "and", "or", "xor", "imul")
		if mnemonic == "imul" && (to.register == nil || to.width == 0) {
			mnemonic = "add"
		}
		g.code.emit("%s %s, %s", mnemonic, to, from)
		to.compute(to, from)
	}
}

// condition sets the flags from integers, and returns a condition on them.
func (g *x86Generator) condition() string {
	first := g.makeInteger(g.place(g.width()))
	second, mnemonic := g.source(first), pick(g.dice, "cmp", "cmp", "test", "sub", "add", "and")
	if !second.isInteger() {
		second = g.constant(first.width)
	}
	g.code.emit("%s %s, %s", mnemonic, first, second)
	return pick(g.dice, conditions...)
}

// conditional uses the flags without a branch.
func (g *x86Generator) conditional() {
	cc := g.condition()
	to := g.anyRegister(max(2, g.width()))
	switch g.IntN(3) {
	case 0:
		to = g.place(0)
		g.code.emit("set%s %s", cc, to)
		to.set(0xFF)
	case 1:
		g.makeInteger(to)
		from := g.place(to.width)
		g.code.emit("cmov%s %s, %s", cc, to, from)
		to.compute(from)
	default:
		from := g.source(to)
		g.code.emit("%s %s, %s", pick(g.dice, "adc", "sbb"), to, from)
		to.compute(to, from)
	}
}

// divide divides by a value that it has tested.
func (g *x86Generator) divide() {
	w, skip := max(1, g.width()), g.newLabel()
	g.makeInteger(g.register(rax, w))
	divisor := g.makeInteger(g.register(pick(g.dice, rcx, rsi, rbp), w))
	taken := g.clone()
	g.code.emit(pick(g.dice, "test %s, %[1]s", "cmp %s, 0"), divisor)
	if g.oneIn(2) {
		g.code.emit("je %s", skip)
		g.code.emit("xor edx, edx")
		g.code.emit("div %s", divisor)
	} else {
		g.code.emit("jle %s", skip)
		g.code.emit("%s", [...]string{1: "cwd", "cdq", "cqo"}[w])
		g.code.emit("idiv %s", divisor)
	}
	g.register(rdx, w).set(0xFF)
	g.join(skip, taken)
}

// spill moves a whole register by way of the stack.
func (g *x86Generator) spill() {
	from, to := g.anyRegister(quad), g.anyRegister(quad)
	g.code.emit("push %s", from)
	g.code.emit("pop %s", to)
	*to.register = *from.register
}
