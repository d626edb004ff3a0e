package forth

import (
	"math/bits"
	"slices"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/x86"
)

// A primitive is a word that the generator knows. The prelude defines the rest.
type primitive struct {
	name     string
	in, out  int
	stops    bool
	order    []int // of a stack word: the input that each output is, from the deepest
	generate func(*generator)
}

func shuffle(in int, order ...int) *primitive {
	return &primitive{in: in, out: len(order), order: append([]int{}, order...), generate: func(g *generator) {
		cells := slices.Clone(g.data[len(g.data)-in:])
		g.drop(in)
		for _, i := range order {
			g.push(cells[i])
		}
	}}
}

func primitives() map[string]*primitive {
	does := func(in, out int, generate func(*generator)) *primitive {
		return &primitive{in: in, out: out, generate: generate}
	}
	wrapping := func(op machine.Op) *primitive { return does(2, 1, func(g *generator) { g.arithmetic(op, false) }) }
	trapping := func(op machine.Op) *primitive {
		return does(2, 1, func(g *generator) { g.arithmetic(op, g.options.TrapOverflow) })
	}
	comparing := func(c x86.Condition) *primitive { return does(2, 1, func(g *generator) { g.compare(c) }) }
	table := map[string]*primitive{
		"drop": shuffle(1), "dup": shuffle(1, 0, 0), "swap": shuffle(2, 1, 0), "over": shuffle(2, 0, 1, 0),
		"nip": shuffle(2, 1), "tuck": shuffle(2, 1, 0, 1), "rot": shuffle(3, 1, 2, 0), "-rot": shuffle(3, 2, 0, 1),
		"2drop": shuffle(2), "2dup": shuffle(2, 0, 1, 0, 1), "2swap": shuffle(4, 2, 3, 0, 1),
		"2over": shuffle(4, 0, 1, 2, 3, 0, 1), "2rot": shuffle(6, 2, 3, 4, 5, 0, 1),

		"+": trapping(machine.Add), "-": trapping(machine.Sub), "*": trapping(machine.Mul),
		"(+)": wrapping(machine.Add), "(-)": wrapping(machine.Sub), "(*)": wrapping(machine.Mul),
		"and": wrapping(machine.And), "or": wrapping(machine.Or), "xor": wrapping(machine.Xor),
		"lshift": wrapping(machine.ShiftLeft), "rshift": wrapping(machine.ShiftRight), "(arshift)": wrapping(machine.ShiftRightSigned),

		"=": comparing(x86.IfEqual), "<>": comparing(x86.IfNotEqual), "<": comparing(x86.IfLess), ">": comparing(x86.IfGreater),
		"<=": comparing(x86.IfLessOrEqual), ">=": comparing(x86.IfGreaterOrEqual), "u<": comparing(x86.IfBelow), "u>": comparing(x86.IfAbove),
		"0=":  does(1, 1, (*generator).isZero),
		"min": does(2, 1, func(g *generator) { g.choose(x86.IfGreater) }),
		"max": does(2, 1, func(g *generator) { g.choose(x86.IfLess) }),

		"um*":    does(2, 2, func(g *generator) { g.multiplyWide(x86.Mul) }),
		"m*":     does(2, 2, func(g *generator) { g.multiplyWide(x86.Imul) }),
		"um/mod": does(3, 2, (*generator).divideWide),
		"(/mod)": does(2, 2, (*generator).divide),

		"@":    does(1, 1, func(g *generator) { g.fetch(machine.Word) }),
		"c@":   does(1, 1, func(g *generator) { g.fetch(1) }),
		"!":    does(2, 0, func(g *generator) { g.storeCell(machine.Word) }),
		"c!":   does(2, 0, func(g *generator) { g.storeCell(1) }),
		"here": does(0, 1, (*generator).fetchHere),

		"(write)": does(2, 1, (*generator).write),
		"(fail)":  {stops: true, generate: func(g *generator) { g.end(failFunction, StatusStopped) }},
		"(bye)":   {stops: true, generate: func(g *generator) { g.end(byeFunction, 0) }},
	}
	for name, p := range table {
		p.name = name
	}
	return table
}

var mnemonics = map[machine.Op]x86.Mnemonic{
	machine.Add: x86.Add, machine.Sub: x86.Sub, machine.Mul: x86.Imul, machine.And: x86.And, machine.Or: x86.Or, machine.Xor: x86.Xor,
	machine.ShiftLeft: x86.Shl, machine.ShiftRight: x86.Shr, machine.ShiftRightSigned: x86.Sar,
}

func (g *generator) swap() { *g.top(0), *g.top(1) = *g.top(1), *g.top(0) }

func (g *generator) arithmetic(op machine.Op, trap bool) {
	if a, b := *g.top(1), *g.top(0); op != machine.Sub && !op.IsShift() && !b.isConstant() && (a.isConstant() || g.isOwned(b) && !g.isOwned(a)) {
		g.swap()
	}
	a, b := g.top(1), *g.top(0)
	sum := op.Apply(machine.Word, a.n, b.n)
	additive := !trap && (op == machine.Add || op == machine.Sub) && isSmall(sum)
	switch {
	case a.isConstant() && b.isConstant() && (!trap || isSmall(a.n) && isSmall(b.n)), additive && b.isConstant():
		a.n = sum
	case additive && !a.isConstant(): // the constant parts can wait
		a.n, g.top(0).n = 0, 0
		g.emit(mnemonics[op], g.own(1), g.readable(*g.top(0), x86.RCX))
		g.top(1).n = sum
	case op.IsShift() && b.isConstant():
		g.emit(mnemonics[op], g.own(1), x86.Imm(b.n&63))
	case op.IsShift():
		shifted := g.own(1)
		g.load(x86.RCX, *g.top(0))
		g.emit(mnemonics[op], shifted, rcx.Low(1))
	case op == machine.Mul && !trap && b.isConstant() && bits.OnesCount64(uint64(b.n)) == 1:
		g.emit(x86.Shl, g.own(1), x86.Imm(int64(bits.TrailingZeros64(uint64(b.n)))))
	default:
		if g.emit(mnemonics[op], g.own(1), g.readable(*g.top(0), x86.RCX)); trap {
			g.stopIf(x86.IfOverflow, "(overflow)")
		}
	}
	g.drop(1)
}

func flagFor(c x86.Condition) value { return value{home: home{inFlags, int(c)}} }

// holds says whether a condition holds after two constants are compared.
func holds(c x86.Condition, a, b int64) bool {
	even := map[x86.Condition]bool{x86.IfEqual: a == b, x86.IfLess: a < b, x86.IfLessOrEqual: a <= b,
		x86.IfBelow: uint64(a) < uint64(b), x86.IfBelowOrEqual: uint64(a) <= uint64(b)}
	return even[c&^1] != (c&1 == 1)
}

func (g *generator) compare(c x86.Condition) {
	switch b, a := g.pop(), g.pop(); {
	case !a.isConstant() || !b.isConstant():
		g.emit(x86.Cmp, g.inRegister(a, x86.RAX), g.readable(b, x86.RCX))
		g.push(flagFor(c))
	case holds(c, a.n, b.n):
		g.push(constant(-1))
	default:
		g.push(constant(0))
	}
}

func (g *generator) isZero() {
	if top := g.top(0); top.class == inFlags {
		*top = flagFor(x86.Condition(top.at).Not())
		return
	}
	g.push(constant(0))
	g.compare(x86.IfEqual)
}

// choose keeps the top cell if the one below it compares so, and else that one.
func (g *generator) choose(c x86.Condition) {
	if a, b := *g.top(1), *g.top(0); !a.isConstant() || !b.isConstant() {
		kept, other := g.own(1), g.inRegister(*g.top(0), x86.RCX)
		g.emit(x86.Cmp, kept, other)
		g.emit(c.Move(), kept, other)
	} else if holds(c, a.n, b.n) {
		g.swap()
	}
	g.drop(1)
}

// results pushes two scratch registers.
func (g *generator) results(a, b x86.Operand) {
	g.emit(x86.Mov, g.result(), a)
	g.emit(x86.Mov, g.result(), b)
}

func (g *generator) multiplyWide(m x86.Mnemonic) {
	g.load(x86.RAX, g.pop())
	g.emit(m, g.inRegister(g.pop(), x86.RCX))
	g.results(rax, rdx)
}

// divisor pops a cell, and stops the program if it is zero.
func (g *generator) divisor() x86.Operand {
	d := g.inRegister(g.pop(), x86.RCX)
	g.emit(x86.Cmp, d, x86.Imm(0))
	g.stopIf(x86.IfEqual, "(zero-divisor)")
	return d
}

func (g *generator) divideWide() {
	d := g.divisor()
	g.load(x86.RDX, g.pop())
	g.load(x86.RAX, g.pop())
	g.emit(x86.Cmp, rdx, d)
	g.stopIf(x86.IfAboveOrEqual, "(out-of-range)")
	g.emit(x86.Div, d)
	g.results(rdx, rax)
}

// divide is floored /MOD. The prelude deals with a divisor of -1.
func (g *generator) divide() {
	if d := *g.top(0); d.isConstant() && d.n > 0 {
		g.drop(1)
		g.divideBy(d.n)
		return
	}
	g.own(0)
	d := g.divisor()
	g.emit(x86.Cmp, d, x86.Imm(-1))
	g.stopIf(x86.IfEqual, "(out-of-range)")
	g.load(x86.RAX, g.pop())
	g.emit(x86.Cqo)
	g.emit(x86.Idiv, d)
	// rcx becomes -1 if the remainder is not zero and its sign is not the divisor's.
	g.emit(x86.Mov, rcx, rdx)
	g.emit(x86.Xor, rcx, d)
	g.emit(x86.Cmp, rdx, x86.Imm(0))
	g.emit(x86.IfEqual.Move(), rcx, rdx)
	g.emit(x86.Sar, rcx, x86.Imm(63))
	g.emit(x86.Add, rax, rcx)
	g.emit(x86.And, rcx, d)
	g.emit(x86.Add, rdx, rcx)
	g.results(rdx, rax)
}

// divideBy is floored /MOD by a positive constant.
func (g *generator) divideBy(d int64) {
	n, log := *g.top(0), int64(bits.Len64(uint64(d-1)))
	with := func(op machine.Op, k int64) {
		g.push(constant(k))
		g.arithmetic(op, false)
	}
	switch {
	case n.isConstant():
		quotient, remainder := n.n/d, n.n%d
		if remainder < 0 {
			quotient, remainder = quotient-1, remainder+d
		}
		g.drop(1)
		g.push(constant(remainder), constant(quotient))
	case d&(d-1) == 0:
		g.push(n)
		with(machine.ShiftRightSigned, log)
		g.swap()
		with(machine.And, d-1)
		g.swap()
	default:
		// The floor of n/d is ^(^n/d) for a negative n. For 63 bits, a reciprocal
		// of 64 bits that is rounded up gives the exact quotient.
		reciprocal, _ := bits.Div64(1<<(log-1), 0, uint64(d))
		g.load(x86.RCX, n)
		g.emit(x86.Mov, rdx, rcx)
		g.emit(x86.Sar, rcx, x86.Imm(63))
		g.emit(x86.Xor, rdx, rcx)
		g.load(x86.RAX, constant(int64(reciprocal+1)))
		g.emit(x86.Mul, rdx)
		g.emit(x86.Shr, rdx, x86.Imm(log-1))
		g.emit(x86.Xor, rdx, rcx)
		g.emit(x86.Mov, rax, rdx)
		g.emit(x86.Imul, rax, g.storable(constant(d), x86.RCX))
		g.emit(x86.Sub, g.own(0), rax)
		g.emit(x86.Mov, g.result(), rdx)
	}
}

// address pops an address, and returns its bytes, behind a test that they lie in data space.
func (g *generator) address(width machine.Width) x86.Operand {
	a, last := g.pop(), spaceSize-int64(width)
	if a.n -= origin; a.isConstant() && 0 <= a.n && a.n <= last {
		return x86.Mem(spaceRegister, a.n).Low(width)
	}
	g.load(x86.RAX, a)
	g.emit(x86.Cmp, rax, x86.Imm(last))
	g.stopIf(x86.IfAbove, "(stray)")
	return x86.Indexed(spaceRegister, x86.RAX, 1, 0).Low(width)
}

func (g *generator) fetch(width machine.Width) {
	if from := g.address(width); width == machine.Word {
		g.emit(x86.Mov, g.result(), from)
	} else {
		g.emit(x86.Movzx, g.result().Low(4), from)
	}
}

func (g *generator) storeCell(width machine.Width) {
	to, v := g.address(width), g.pop()
	if v.isConstant() {
		v.n = width.Signed(v.n)
	}
	g.emit(x86.Mov, to, g.storable(v, x86.RCX).Low(width))
}

func (g *generator) fetchHere() {
	if g.here != 0 {
		g.push(constant(g.here))
	} else {
		g.emit(x86.Mov, g.result(), hereCell)
	}
}

func (g *generator) setHere() {
	v := g.pop()
	g.emit(x86.Mov, hereCell, g.storable(v, x86.RAX))
	if g.here = 0; v.isConstant() {
		g.here = v.n
	}
}
