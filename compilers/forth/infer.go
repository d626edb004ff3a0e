package forth

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// A cell is what is known of a stack's entry. Token and object are guesses,
// which choose the effect of an EXECUTE. That effect is tested when it runs.
type cell struct {
	input  int // which it is a copy of, or 0
	token  *effect
	object *object // that it points into
	loop   bool    // it is a loop's limit or index
}

// A path is the stacks after one way through a word.
type path struct {
	taken         int // of the inputs
	data, returns []cell
	pos           formulae.Pos
}

func (p *path) clone() *path {
	return &path{p.taken, slices.Clone(p.data), slices.Clone(p.returns), p.pos}
}

// reach brings inputs into view, until n have been taken.
func (p *path) reach(n int) {
	if n <= p.taken {
		return
	}
	data := make([]cell, n-p.taken, n-p.taken+len(p.data))
	for i := range data {
		data[i].input = n - i
	}
	p.data, p.taken = append(data, p.data...), n
}

func (p *path) effect() *effect {
	e := &effect{in: p.taken, out: len(p.data), copies: make([]int, len(p.data))}
	for i, c := range p.data {
		e.copies[i] = c.input
	}
	return e
}

// An inference follows one word's code. Since control is structured, one pass
// meets every jump forwards before its label.
type inference struct {
	*program
	*path  // or nil where nothing runs
	word   *word
	labels []*path // and then the exit
	in     int
	exact  bool
	latest *object // the last to be bound
	common *effect // of the program's tokens, once it is needed
}

// maxFollowed bounds the cells that inference looks at, over all the steps of all words.
const maxFollowed = 25_000_000

func (f *inference) follow(cells int) {
	if f.followed += cells; f.followed > maxFollowed {
		panic(fault(TooLarge, f.pos, "the program is too long for stacks as deep as these"))
	}
}

// A progress says how far the inference of a word has come.
type progress uint8

const (
	unsettled progress = iota
	hoping             // for this round, it is taken never to return
	assumed            // for this round, it is taken to have its latest effect
	consulted          // and the round has relied on that
	settled
)

// infer finds a word's effect. If that depends on itself, by RECURSE or by a token,
// it starts from the paths that do not recur, and repeats until the effect holds of them all.
func (p *program) infer(w *word) *effect {
	switch w.progress {
	case unsettled:
		p.settle(w)
	case hoping:
		p.hopes++
		fallthrough
	case assumed:
		w.progress = consulted
	}
	return w.effect
}

func (p *program) settle(w *word) {
	if w.effect == nil {
		w.effect = &effect{stops: true}
	}
	sure := len(p.settled)
	for round := 0; ; round++ {
		before, hope := w.effect, round == 0 && w.effect.stops
		if w.progress = assumed; hope {
			w.progress = hoping
		}
		w.effect = (&inference{program: p, word: w}).run()
		if w.progress != consulted || !hope && w.effect.in == before.in && w.effect.out == before.out && w.effect.stops == before.stops {
			w.progress, p.settled = settled, append(p.settled, w)
			return
		}
		if round > 3 {
			panic(fault(Unbalanced, w.pos, "the effect of %s depends on how deeply it recurs: it is %v or %v", w.name, before, w.effect))
		}
		if hope {
			p.hopes--
		}
		for _, doubtful := range p.settled[sure:] {
			doubtful.progress = unsettled
		}
		p.settled = p.settled[:sure]
	}
}

func (f *inference) run() *effect {
	exit := int64(f.word.labels)
	f.path, f.labels, f.exact = &path{}, make([]*path, exit+1), f.word.labels == 0 && !f.word.recursive
	for i := range f.word.code {
		o := &f.word.code[i]
		switch {
		case o.kind == opLabel:
			if f.path != nil {
				f.pos = o.pos
				f.arrive(o.n)
			}
			if f.path = f.labels[o.n]; f.path != nil {
				f.path = f.clone()
			}
		case f.path != nil:
			f.pos = o.pos
			f.follow(1 + len(f.data) + len(f.returns))
			f.step(o)
		}
		if f.path != nil && len(f.data)+len(f.returns) > maxCells || f.in > maxCells {
			panic(fault(TooLarge, o.pos, "%s has more than %d cells on the stacks", f.word.name, maxCells))
		}
	}
	if f.path != nil {
		f.step(&op{kind: opExit})
	}
	end := f.labels[exit]
	if end == nil {
		return &effect{in: f.in, stops: true}
	}
	end.reach(f.in)
	e := end.effect()
	if !f.exact || max(e.in, e.out) > len(argumentRegisters) && !f.word.inlined() {
		e.copies = nil
	}
	return e
}

// arrive joins the current path with any that has reached a label.
func (f *inference) arrive(label int64) {
	earlier := f.labels[label]
	if earlier == nil {
		f.labels[label] = f.clone()
		return
	}
	earlier.reach(f.taken)
	f.reach(earlier.taken)
	if len(earlier.data) != len(f.data) {
		d := fault(Unbalanced, f.pos, "the effect of %s depends on data: up to here it is %v one way and %v another", f.word.name, earlier.effect(), f.effect())
		d.Related = []diag.Related{{Pos: earlier.pos, Message: "the first way comes from here"}}
		d.Fix = "leave as many cells on each branch, and as many after each round of a loop as before it"
		panic(d)
	}
	if !slices.EqualFunc(earlier.returns, f.returns, func(a, b cell) bool { return a.loop == b.loop }) {
		panic(fault(ReturnStack, f.pos, "the return stack differs between two ways to here: it has %d cells and %d", len(earlier.returns), len(f.returns)))
	}
	merge := func(into, from []cell) {
		for i, c := range from {
			if into[i] != c {
				into[i] = cell{token: into[i].token.or(c.token), loop: c.loop}
			}
		}
	}
	merge(earlier.data, f.data)
	merge(earlier.returns, f.returns)
}

func (f *inference) pop(n int) []cell {
	if missing := n - len(f.data); missing > 0 {
		if f.word == f.main {
			panic(fault(Underflow, f.pos, "the stack underflows: this needs a depth of %d, but the depth is %d", n, len(f.data)))
		}
		f.follow(missing)
		f.reach(f.taken + missing)
		f.in = max(f.in, f.taken)
	}
	cells := slices.Clone(f.data[len(f.data)-n:])
	f.data = f.data[:len(f.data)-n]
	return cells
}

func (f *inference) push(cells ...cell) { f.data = append(f.data, cells...) }

func (f *inference) apply(e *effect) {
	f.follow(e.out)
	inputs := f.pop(e.in)
	for i := range e.out {
		if e.copies != nil && e.copies[i] != 0 {
			f.push(inputs[e.in-e.copies[i]])
		} else {
			f.push(cell{})
		}
	}
	if e.stops {
		f.path = nil
	}
}

// onReturn returns the cell that lies n down on the return stack.
func (f *inference) onReturn(n int64) cell {
	if int(n) >= len(f.returns) {
		panic(fault(ReturnStack, f.pos, "the return stack underflows: a word can reach only what it has put there"))
	}
	return f.returns[len(f.returns)-1-int(n)]
}

// needLoops insists that the return stack starts with loops, down to the cell n.
func (f *inference) needLoops(n int64) {
	if int(n) >= len(f.returns) || slices.ContainsFunc(f.returns[len(f.returns)-1-int(n):], func(c cell) bool { return !c.loop }) {
		panic(fault(ReturnStack, f.pos, "this needs a DO loop of the same word, with nothing from >R above it"))
	}
}

func (f *inference) step(o *op) {
	switch o.kind {
	case opLiteral, opDepth:
		f.push(cell{})
	case opToken:
		f.push(cell{token: f.infer(o.word)})
	case opObject:
		token := o.object.holds
		if token == nil && o.object.stored != nil && f.word != f.main {
			token = f.infer(o.object.stored)
		}
		f.push(cell{object: o.object, token: token})
	case opBind:
		o.object.holds, f.latest = f.pop(1)[0].token, o.object
	case opCall:
		f.call(o.word)
	case opPrimitive:
		f.primitive(o.primitive)
	case opExecute:
		if token := f.pop(1)[0].token; !o.declared {
			o.effect = f.guess(token)
		}
		f.exact = false
		f.apply(o.effect)
	case opSetHere:
		f.pop(1)

	case opToReturn:
		f.returns = append(f.returns, f.pop(1)...)
	case opFromReturn, opPeekReturn:
		c := f.onReturn(o.n)
		if o.kind == opFromReturn {
			if c.loop {
				panic(fault(ReturnStack, f.pos, "this would take a loop's index from the return stack; use UNLOOP"))
			}
			f.returns = f.returns[:len(f.returns)-1]
		}
		c.loop = false
		f.push(c)
	case opIndex:
		f.needLoops(o.n)
		f.push(cell{})
	case opDo:
		f.pop(2)
		f.returns = append(f.returns, cell{loop: true}, cell{loop: true})
	case opUnloop:
		f.needLoops(1)
		f.returns = f.returns[:len(f.returns)-2]

	case opLoop:
		f.needLoops(1)
		fallthrough
	case opBranch:
		f.pop(1)
		f.arrive(o.n)
	case opJump:
		f.arrive(o.n)
		f.path = nil
	case opExit:
		if len(f.returns) > 0 {
			panic(fault(ReturnStack, f.pos, "%s ends with cells on the return stack; R> or UNLOOP takes them off", f.word.name))
		}
		f.exact = f.exact && !f.word.exits
		f.arrive(int64(f.word.labels))
		f.path = nil
	}
}

func (f *inference) call(w *word) {
	if top := len(f.data) - 1; w.name == "," && f.latest != nil && top >= 0 && f.data[top].token != nil {
		if f.latest.holds == nil {
			f.latest.holds = f.data[top].token
		} else if f.latest.holds = f.latest.holds.or(f.data[top].token); f.latest.holds == nil {
			f.latest = nil
		}
	}
	e := f.infer(w)
	if len(w.code) == 1 && w.code[0].kind == opObject {
		f.step(&w.code[0])
		return
	}
	f.exact = f.exact && e.copies != nil
	f.apply(e)
}

// primitive follows execution tokens into and out of variables and tables.
func (f *inference) primitive(p *primitive) {
	in := f.pop(p.in)
	f.exact = f.exact && p.order != nil
	for _, i := range p.order {
		f.push(in[i])
	}
	switch {
	case p.order != nil:
	case p.name == "@":
		f.push(cell{token: in[0].token})
	case p.name == "!" && in[1].object != nil && in[0].token != nil:
		in[1].object.holds = in[0].token
	case p.name == "+" && in[0].object != nil:
		f.push(cell{object: in[0].object, token: in[0].token})
	case p.name == "+":
		f.push(cell{object: in[1].object, token: in[1].token})
	default:
		f.apply(&effect{out: p.out, stops: p.stops})
	}
}

// guess returns the effect of an EXECUTE: that of the token which seems to reach
// it, or else the one that all the program's tokens have.
func (f *inference) guess(token *effect) *effect {
	if token != nil && (!token.stops || f.hopes > 0) {
		return &effect{in: token.in, out: token.out, stops: token.stops}
	}
	if f.common == nil {
		f.common = f.commonEffect()
	}
	return f.common
}

func (f *inference) commonEffect() *effect {
	f.follow(len(f.tokens))
	common := &effect{stops: true}
	for _, w := range f.tokens {
		if w.executes {
			continue
		}
		both := common.or(f.infer(w))
		if both == nil {
			d := fault(Unbalanced, f.pos, "the effect of EXECUTE depends on data: the program has tokens for %v and, in %s, for %v", common, w.name, w.effect)
			d.Fix = "say which is meant in a comment just after it, such as EXECUTE ( n -- n )"
			panic(d)
		}
		common = both
	}
	if common.stops {
		return &effect{}
	}
	return &effect{in: common.in, out: common.out}
}
