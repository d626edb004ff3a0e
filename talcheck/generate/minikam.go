package generate

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// MiniKAM returns a well-typed Mini-KAM program whose main halts. It has
// regions, aliases, annotated labels, branches, loops, calls and code pointers.
func MiniKAM(seed uint64) string {
	g := &kamGenerator{dice: newDice(seed), code: listing{"machine minikam", "main:"}}
	g.statements(2)
	if slot := slices.Index(g.stack, kamValue{kind: exit}); slot >= 0 {
		g.code.emit("selectStack %d", len(g.stack)-1-slot)
	} else {
		g.code.emit("immed1 finish")
	}
	g.code.emit("push")
	g.code.emit("immed1 %d", g.IntN(100))
	g.code.emit("ret")
	return g.text()
}

// StraightLine returns a Mini-KAM program whose main has no jump. It starts
// safely, and goes on with some instructions chosen blindly, so it may get stuck late.
func StraightLine(seed uint64) string {
	g := &kamGenerator{dice: newDice(seed), code: listing{"machine minikam", "main:"}}
	for range g.IntN(40) {
		g.idiom()
	}
	g.daring = pick(g.dice, 2, 5, 20, 60)
	for range g.IntN(30) {
		g.idiom()
	}
	if !g.oneIn(4) {
		g.code.emit("immed1 0")
	}
	g.code.emit("halt")
	return g.text()
}

type kamGenerator struct {
	dice
	kamState
	code, functions listing
	labels          int
	daring          int // one doubtful instruction in so many is kept; with 0, none is
}

func (g *kamGenerator) text() string {
	return slices.Concat(g.code, g.functions, listing{"finish: { acc1[int] * top }", "    halt"}).String()
}

// idioms are sequences that are likely to be safe together. An instruction that
// ends in a space takes an operand.
var idioms = [][]string{
	{"immed1 "}, {"immed2 "}, {"swap"}, {"push"}, {"pop"}, {"immed1 ", "push"}, {"immed1 finish", "push"},
	{"add"}, {"immed2 ", "sub"}, {"selectStack ", "mul"}, {"selectStack ", "lt"}, {"swap", "eq"},
	{"selectStack "}, {"storeStack "}, {"stackAddr "}, {"stackAddr ", "push"}, {"select "}, {"store "},
	{"letRgnInf", "push"}, {"letRgnInf", "push", "alloc ", "push"}, {"selectStack ", "alloc ", "push"},
	{"selectStack ", "endRgnInf"}, {"pop", "endRgnInf"},
	{"selectStack ", "select "}, {"selectStack ", "select ", "select "}, {"swap", "select ", "add"},
	{"selectStack ", "swap", "immed1 ", "store "}, {"selectStack ", "swap", "selectStack ", "store "},
}

func (g *kamGenerator) idiom() {
	for _, instruction := range pick(g.dice, idioms...) {
		mnemonic, hasOperand := strings.CutSuffix(instruction, " ")
		operand := pick(g.dice, 0, 0, 0, 1, 1, 2, 3, 4)
		switch {
		case strings.HasPrefix(mnemonic, "immed"):
			operand = pick(g.dice, operand, operand, -1, 256, math.MaxInt, math.MinInt)
		case mnemonic == "alloc" && !g.oneIn(8):
			operand++
		case mnemonic == "letRgnInf" && (g.frozen || len(g.regions) >= 4):
			return
		}
		if !g.try(mnemonic, operand) && (g.daring == 0 || !g.oneIn(g.daring)) {
			continue
		}
		if hasOperand {
			instruction += fmt.Sprint(operand)
		}
		g.code.emit("%s", instruction)
	}
}

// must emits an instruction that the caller knows to be safe.
func (g *kamGenerator) must(mnemonic string, operand ...int) {
	if g.try(mnemonic, append(operand, 0)[0]); operand != nil {
		mnemonic += fmt.Sprint(" ", operand[0])
	}
	g.code.emit("%s", mnemonic)
}

func (g *kamGenerator) statements(depth int) {
	for range 2 + g.IntN(3+5*depth) {
		if depth > 0 && g.oneIn(4) {
			pick(g.dice, g.jump, g.branch, g.loop, g.call, g.call)(depth - 1)
		} else {
			g.idiom()
		}
	}
}

func (g *kamGenerator) newLabel(prefix string) string {
	g.labels++
	return fmt.Sprint(prefix, g.labels)
}

func (g *kamGenerator) annotate(label string) {
	g.code.line("%s: forall %s. { %s }", label, g.variables(), g.formula(g.dice))
}

// target returns an operand that names a label: the label, or acc1.
func (g *kamGenerator) target(label string) string {
	if !g.oneIn(3) {
		return label
	}
	g.code.emit("immed1 %s", label)
	g.acc1 = kamValue{}
	return "acc1"
}

func (g *kamGenerator) jump(int) {
	label := g.newLabel("next")
	if !g.oneIn(4) {
		g.code.emit("jmp %s", g.target(label))
	}
	g.annotate(label)
}

// body emits statements that leave all types as they were, but the accumulators'.
// They may have one new region, whose handle waits in a slot that cannot change.
func (g *kamGenerator) body(depth int) {
	before, hasRegion := g.clone(), g.oneIn(2)
	g.enter(true)
	if hasRegion {
		g.must("letRgnInf")
		g.must("push")
		g.outer.slots++
	}
	g.statements(depth)
	for g.outer.slots = len(before.stack); len(g.stack) > g.outer.slots; {
		g.must("pop")
	}
	if hasRegion && g.owns(len(before.regions)) {
		g.must("endRgnInf")
	}
	g.kamState = before
	g.acc1, g.acc2 = kamValue{}, kamValue{}
}

func (g *kamGenerator) branch(depth int) {
	if g.acc1.kind == junk || g.acc1.kind == exit {
		g.must("immed1", g.IntN(2))
	}
	join := g.newLabel("join")
	g.code.emit("bz %s", join)
	g.body(depth)
	g.annotate(join)
}

func (g *kamGenerator) loop(depth int) {
	head, done := g.newLabel("loop"), g.newLabel("done")
	g.must("immed1", 1+g.IntN(3))
	g.must("push")
	g.acc1, g.acc2, g.stack[len(g.stack)-1] = kamValue{}, kamValue{}, kamValue{kind: counter}
	g.annotate(head)
	g.body(depth)
	for _, instruction := range []string{"pop", "immed2 1", "sub", "push", "bz " + done, "jmp " + head} {
		g.code.emit("%s", instruction)
	}
	g.stack[len(g.stack)-1].kind = integer
	g.annotate(done)
}

// call emits a call of a new function, which sees a few slots and what they lead
// to. Its continuation's type is the state in which its statements happen to end.
func (g *kamGenerator) call(depth int) {
	name := g.newLabel("function")
	g.code.emit("call %s", g.target(name))
	caller, code := g.clone(), g.code
	for g.hidden = len(g.stack); g.hidden > caller.hidden && g.stack[g.hidden-1].kind < counter && !g.oneIn(4); {
		g.hidden--
	}
	g.hideUnreachable()
	g.returns = fmt.Sprintf("after_%s(%s)", name, strings.Join(append(g.names(0, 0), "l", "t", "h"), ", "))
	g.stack, g.code = append(g.stack, kamValue{kind: returnAddress}), nil
	g.enter(caller.frozen)
	variables := g.variables()
	g.annotate(name)
	g.statements(depth)
	for len(g.stack) > g.outer.slots {
		g.must("pop")
	}
	g.code.emit("ret")
	g.stack = g.stack[:len(caller.stack)]
	after := "{ " + g.formula(g.dice) + " }"
	if fresh := strings.Join(g.names(len(caller.regions), len(caller.objects)), ", "); fresh != "" {
		after = pick(g.dice, "forall "+fresh+":N. "+after, "{ exists "+fresh+":N."+after[1:])
	}
	g.code.line("def after_%s(%s) = code %s", name, variables, after)

	g.functions, g.code = append(g.functions, g.code...), code
	g.hidden, g.returns, g.outer = caller.hidden, caller.returns, caller.outer
	copy(g.regions, caller.regions)
	for i, o := range caller.objects {
		g.objects[i].visible = o.visible
	}
}
