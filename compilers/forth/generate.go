package forth

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/x86"
)

// A generator compiles one word to a proc.
type generator struct {
	*linker
	*stacks // or nil where nothing runs
	word    *word
	pos     formulae.Pos
	floor   int // cells at the bottom that the word being inlined cannot reach
	nesting int // copies of a recursive word that have been inlined in itself
	slots   int
	lines   []line
	stops   map[string]build.Label // by the word of the prelude that each calls
}

// A line waits for the size of the frame to be known.
type line struct {
	pos         formulae.Pos
	instruction machine.Draft
	label       *target
	leave       bool // release the frame, and return
}

func (g *generator) emit(m x86.Mnemonic, operands ...x86.Operand) {
	g.spend(instructionCost+g.searchCost(), g.pos)
	g.lines = append(g.lines, line{pos: g.pos, instruction: m.Of(operands...)})
}

// searchCost stands for looking through the stacks, as most steps do.
func (g *generator) searchCost() int {
	if g.stacks == nil {
		return 0
	}
	return (len(g.data) + len(g.returns)) / 16
}

// proc generates a word's proc.
func (l *linker) proc(w *word) {
	g := &generator{linker: l, stacks: &stacks{}, word: w, pos: w.pos, stops: map[string]build.Label{}}
	if w == l.main {
		g.start()
	}
	if w.recursive {
		g.emit(x86.Cmp, rsp, x86.Reg(limitRegister))
		g.stopIf(x86.IfBelow, "(too-deep)")
	}
	g.receive(w.effect.in)
	g.expand(w, func() {
		g.settle()
		if w == l.main {
			g.data = nil
		}
		g.send(len(g.data), false)
		g.lines, g.stacks = append(g.lines, line{pos: g.pos, leave: true}), nil
	})

	size := int64(g.slots|1) * cellSize // which aligns the stack for calls
	l.spend(blockCost, w.pos)
	l.At(w.pos)
	frame := l.Proc(l.label(w), l.signature(w))
	l.Emit(x86.Sub.Of(rsp, x86.Imm(size)))
	for _, line := range g.lines {
		switch l.At(line.pos); {
		case line.leave:
			l.Emit(x86.Add.Of(rsp, x86.Imm(size)), x86.Ret.Of())
		case line.label == nil:
			l.Emit(line.instruction)
		case line.label.joins:
			l.annotate(line.label.Label, frame, size, line.label.stacks, line.pos)
		default:
			l.Place(line.label.Label)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.stops)) {
		l.annotate(g.stops[name], frame, size, &stacks{}, w.pos)
		l.Emit(x86.Call.Of(x86.To(l.label(l.dictionary[name]))))
	}
}

// start copies the strings to data space, which is otherwise all zeros.
func (g *generator) start() {
	address := int64(origin + systemSize)
	for chunk := range slices.Chunk(g.strings, cellSize) {
		cell := binary.LittleEndian.Uint64(slices.Concat(chunk, make([]byte, cellSize)))
		g.push(constant(int64(cell)), constant(address))
		g.checkpoint()
		g.storeCell(machine.Word)
		address += cellSize
	}
	g.push(constant(address))
	g.setHere()
}

// expand generates a word's code here. Each way out of it ends in leave, or
// runs on if that is nil.
func (g *generator) expand(w *word, leave func()) {
	targets := g.targets(w)
	exit := &target{Label: build.NewLabel(".exit"), joins: true}
	for i, o := range w.code {
		if o.pos != 0 {
			g.pos = o.pos
		}
		switch {
		case o.kind == opLabel:
			g.place(targets[o.n], w.code[i:])
		case g.stacks == nil:
		case o.kind == opJump && leave != nil && endsAt(w.code[i:], o.n), o.kind == opExit && leave != nil:
			leave()
		case o.kind == opExit:
			g.jump(exit)
		case o.kind.hasLabel():
			g.transfer(o.kind, targets[o.n])
		default:
			g.step(o)
		}
	}
	if g.place(exit, nil); g.stacks != nil && leave != nil {
		leave()
	}
}

// Each test adds to the facts that the checker's arithmetic must go through.
const (
	testBurden = 8
	maxBurden  = 8 * testBurden
)

// checkpoint now and then annotates straight code, so that the checker forgets
// those facts, and its time stays in proportion to the code.
func (g *generator) checkpoint() {
	if g.burden++; g.burden > maxBurden && (len(g.data) == 0 || g.top(0).class != inFlags) {
		g.burden = 0
		g.lines = append(g.lines, line{pos: g.pos, label: &target{Label: build.NewLabel(".L"), stacks: g.clone(), joins: true}})
	}
}

func (g *generator) step(o op) {
	g.spend(1+g.searchCost(), g.pos)
	if o.kind != opCall && (o.kind != opPrimitive || o.primitive.name != "0=") {
		g.settle()
	}
	last := len(g.returns) - 1
	switch o.kind {
	case opLiteral:
		g.push(constant(o.n))
	case opToken:
		g.push(constant(o.word.token))
	case opDepth:
		g.push(constant(int64(len(g.data))))
	case opEach:
		for i := range len(g.data) {
			g.push(g.data[i])
			g.call(o.word)
		}
	case opObject:
		if o.object.known {
			g.push(constant(o.object.value))
		} else {
			g.emit(x86.Mov, g.result(), objectCell(o.object))
		}
	case opBind:
		v := g.pop()
		if o.object.known, o.object.value = v.isConstant(), v.n; !v.isConstant() {
			g.emit(x86.Mov, objectCell(o.object), g.storable(v, x86.RAX))
		}
	case opCall:
		g.call(o.word)
	case opPrimitive:
		if o.primitive.order == nil {
			g.checkpoint()
		}
		o.primitive.generate(g)
	case opExecute:
		g.execute(o.effect)
	case opSetHere:
		g.setHere()
	case opToReturn:
		g.returns = append(g.returns, g.pop())
	case opFromReturn:
		g.push(g.returns[last])
		g.returns = g.returns[:last]
	case opPeekReturn, opIndex:
		g.push(g.returns[last-int(o.n)])
		g.top(0).fixed = false
	case opDo:
		index, limit := g.pop(), g.pop()
		limit.fixed = true
		g.returns = append(g.returns, limit, index)
	case opUnloop:
		g.returns = g.returns[:last-1]
	}
}
