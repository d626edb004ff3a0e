package forth

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/x86"
)

// Private cells lie after data space, where no Forth address reaches.
func privateCell(n int) x86.Operand { return x86.Mem(spaceRegister, spaceSize+cellSize*int64(n)) }

var hereCell = privateCell(0)

// extraCell carries an argument or a result for which there is no register.
func extraCell(n int) x86.Operand { return privateCell(1 + n) }

func objectCell(o *object) x86.Operand { return extraCell(maxCells + o.index) }

// maxNesting bounds inlining, which a long chain of short words would not.
const maxNesting = 32

func (g *generator) call(w *word) {
	unrolled := w.recursive && w == g.word && g.nesting == 0 && w.size <= maxInlined
	if w.inlined() && g.nesting < maxNesting || unrolled {
		floor, pos := g.floor, g.pos
		g.floor, g.nesting = len(g.data)-w.effect.in, g.nesting+1
		g.expand(w, nil)
		g.floor, g.nesting, g.pos = floor, g.nesting-1, pos
		return
	}
	g.send(w.effect.in, true)
	g.emit(x86.Call, x86.To(g.label(w)))
	if g.allots(w) {
		g.here = 0
	}
	if g.receive(w.effect.out); w.effect.stops {
		g.stacks = nil
	}
}

// send passes the top n cells to another word. A call keeps no register, so
// the other cells go to the frame.
func (g *generator) send(n int, keep bool) {
	g.settle()
	for ; n > len(argumentRegisters); n-- {
		g.emit(x86.Mov, extraCell(n-1), g.storable(g.pop(), x86.RAX))
	}
	for _, r := range cellRegisters {
		held := func(v value) bool { return v.home == registerHome(r) }
		if keep && (slices.ContainsFunc(g.data[:len(g.data)-n], held) || slices.ContainsFunc(g.returns, held)) {
			g.spill(registerHome(r), n)
		}
	}
	g.move(arguments(n), g.data[len(g.data)-n:])
	g.drop(n)
}

// receive takes the n cells that another word has sent.
func (g *generator) receive(n int) {
	g.push(arguments(min(n, len(argumentRegisters)))...)
	for i := len(argumentRegisters); i < n; i++ {
		g.emit(x86.Mov, g.result(), extraCell(i))
	}
}

func arguments(n int) (values []value) {
	for _, r := range argumentRegisters[:n] {
		values = append(values, value{home: registerHome(r)})
	}
	return values
}

// fits reports whether a word can stand where a token of the effect is due.
func (w *word) fits(e *effect) bool {
	return w.effect.in <= e.in && (w.effect.stops || w.effect.net() == e.net())
}

func (g *generator) execute(e *effect) {
	token := *g.top(0)
	if i := token.n - firstToken; token.isConstant() && 0 <= i && i < int64(len(g.tokens)) && g.tokens[i].fits(e) && !g.tokens[i].executes {
		g.drop(1)
		g.call(g.tokens[i])
	} else {
		g.call(g.dispatcher(e, g.pos))
	}
}

// dispatcher returns the word that executes any token of an effect, and stops on other cells.
func (l *linker) dispatcher(e *effect, pos formulae.Pos) *word {
	key := [2]int{e.in, e.out}
	if l.dispatchers[key] != nil {
		return l.dispatchers[key]
	}
	l.spend(len(l.tokens), pos)
	w := &word{name: "execute", recursive: true, executes: true, size: maxInlined + 1, effect: &effect{in: e.in + 1, out: e.out}}
	use := func(name string) { w.add(l.dictionary[name].code[0]) }
	for _, callee := range l.tokens {
		if callee.fits(e) {
			next := w.newLabel()
			use("dup")
			w.add(op{kind: opLiteral, n: callee.token})
			use("=")
			w.add(op{kind: opBranch, n: next})
			use("drop")
			w.add(op{kind: opCall, word: callee})
			w.add(op{kind: opExit})
			w.add(op{kind: opLabel, n: next})
		}
	}
	w.add(op{kind: opCall, word: l.dictionary["(bad-token)"]})
	l.dispatchers[key] = w
	return w
}

// stopIf goes to a word of the prelude that ends the program, if a condition holds.
func (g *generator) stopIf(c x86.Condition, name string) {
	if g.stops[name] == nil {
		g.stops[name] = build.NewLabel("." + labelName(name))
	}
	g.burden += testBurden
	g.emit(c.Jump(), x86.To(g.stops[name]))
}

// write is ( n file -- written ), for the first n bytes of data space.
func (g *generator) write() {
	g.send(2, true)
	g.emit(x86.Mov, rdx, x86.Reg(x86.RDI))
	g.emit(x86.Mov, x86.Reg(x86.RDI), x86.Reg(x86.RSI))
	g.emit(x86.Mov, x86.Reg(x86.RSI), x86.Reg(spaceRegister))
	g.emit(x86.Cmp, rdx, x86.Imm(outputSize))
	g.stopIf(x86.IfAbove, "(stray)")
	g.emit(x86.Call, x86.To(g.foreign["write"]))
	g.emit(x86.Mov, g.result(), rax)
}

// end calls a C function that ends the process.
func (g *generator) end(function string, status int64) {
	g.emit(x86.Mov, x86.Reg(x86.RDI), x86.Imm(status))
	g.emit(x86.Call, x86.To(g.foreign[function]))
	g.stacks = nil
}
