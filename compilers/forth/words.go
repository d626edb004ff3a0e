package forth

import (
	"slices"
	"strings"
)

// builtins returns the words that are one op each.
func builtins() map[string]*word {
	words := map[string]*word{}
	define := func(name string, o op) {
		words[name] = &word{name: name}
		words[name].add(o)
	}
	for name, primitive := range primitives() {
		define(name, op{kind: opPrimitive, primitive: primitive})
	}
	for name, kind := range map[string]opKind{"execute": opExecute, "(here!)": opSetHere, "(create)": opCreate, "constant": opConstant} {
		define(name, op{kind: kind})
	}
	for name, n := range map[string]int64{"base": baseAddress, "(origin)": origin, "(end)": origin + spaceSize, "(output-size)": outputSize} {
		define(name, op{kind: opLiteral, n: n})
	}
	return words
}

// parsingWord carries out a word that reads the text or the code before it, if key is one.
func (p *parser) parsingWord(key string) bool {
	switch key {
	case `\`:
		p.until("\n")
	case "(":
		p.comment()
	case ":", ":noname":
		p.begin(key == ":")
	case "char", "'":
		if p.into != p.main {
			panic(fault(Misplaced, p.pos, "in a definition, write [%s]: no text is left to read when the program runs", strings.ToUpper(key)))
		}
		p.parsingWord("[" + key + "]")
	case "[char]":
		p.literal(int64([]rune(p.name())[0]))
	case "[']":
		p.tick(p.lookUp())
	case "to", "is":
		p.body(p.lookUp())
		p.use("!")
	case `s"`:
		p.pushString(p.quoted(`"`))
	case `."`:
		p.pushString(p.quoted(`"`))
		p.use("type")
	case `abort"`:
		p.pushString(p.quoted(`"`))
		p.use("(abort)")
	case ".(":
		into := p.into
		p.into = p.main
		p.pushString(p.quoted(")"))
		p.use("type")
		p.into = into
	case "]":
		if p.defining == nil {
			panic(fault(Misplaced, p.pos, `"]" has no definition to go back to`))
		}
		p.into = p.defining
	case "pick", "roll":
		p.pick(key == "roll")
	case "?dup":
		p.maybeDup()
	case "depth", ".s":
		if p.into != p.main {
			panic(fault(Unbalanced, p.pos, "%s depends on the caller's stack, so it works only outside definitions", strings.ToUpper(key)))
		}
		if p.add(op{kind: opDepth}); key == ".s" {
			p.use("(.depth)")
			p.add(op{kind: opEach, word: p.dictionary["."]})
		}
	default:
		return false
	}
	return true
}

// comment passes a comment. Just after EXECUTE, one with "--" declares the token's effect.
func (p *parser) comment() {
	text, closed := p.until(")")
	if !closed {
		panic(fault(Unfinished, p.pos, `this comment has no ")"`))
	}
	cells := strings.Fields(text)
	dash, execute := slices.Index(cells, "--"), p.last(0, opExecute)
	if dash >= 0 && execute != nil && p.previous == "execute" {
		if len(cells) > maxCells {
			panic(fault(TooLarge, p.pos, "this effect has more than %d cells", maxCells))
		}
		execute.effect, execute.declared = &effect{in: dash, out: len(cells) - dash - 1}, true
	}
}

func (p *parser) begin(named bool) {
	if p.defining != nil {
		panic(fault(Misplaced, p.pos, `the definition of %s has no ";" before this one`, p.named.name))
	}
	p.count(definitionOps)
	w := &word{name: ":noname"}
	if named {
		w.name = p.name()
	} else {
		p.tick(w)
	}
	w.pos = p.pos
	p.into, p.defining, p.named, p.created = w, w, w, nil
}

// finish ends the code of a definition, at ";" or DOES>.
func (p *parser) finish() {
	w := p.defining
	if len(p.control) > 0 {
		open := p.control[len(p.control)-1]
		panic(fault(Misplaced, open.pos, "this control structure is still open at the end of %s", w.name))
	}
	if w.defines && (w.recursive || w.token != 0) {
		panic(fault(Misplaced, w.pos, "%s defines a word, so it needs a name and cannot recur", w.name))
	}
	if !w.isTemplate() && !w.executes {
		p.infer(w)
	}
	if !p.inPrelude {
		p.words = append(p.words, w)
	}
}

func (p *parser) tick(w *word) {
	switch {
	case w.name != ":noname" && p.accept(">body"):
		p.body(w)
	case w.name != ":noname" && p.visible["execute"] == p.dictionary["execute"] && p.accept("execute"):
		p.compile(w)
	case w.defines:
		panic(fault(Misplaced, p.pos, "%s defines a word, so it has no execution token", w.name))
	default:
		if w.token == 0 {
			w.token, p.tokens = firstToken+int64(len(p.tokens)), append(p.tokens, w)
		}
		p.baseLost = p.baseLost || w.usesBase || w.name == "base"
		p.add(op{kind: opToken, word: w})
	}
}

func (p *parser) body(w *word) {
	if w.object == nil {
		panic(fault(Misplaced, p.pos, "%s has no data field", w.name))
	}
	p.add(op{kind: opObject, object: w.object})
}

// pushString keeps a string in data space, and compiles its address and length.
func (p *parser) pushString(text string) {
	if len(p.strings)+len(text) > maxOps {
		panic(fault(TooLarge, p.pos, "the program has more than %d bytes of strings", maxOps))
	}
	p.literal(origin + systemSize + int64(len(p.strings)))
	p.literal(int64(len(text)))
	p.strings = append(p.strings, text...)
}

// A pick is PICK or ROLL, with the number before it.
type pick struct {
	depth int
	roll  bool
}

func (k pick) primitive() *primitive {
	var order []int
	for i := range k.depth + 1 {
		order = append(order, i)
	}
	if order = append(order, 0); k.roll {
		order = order[1:]
	}
	return shuffle(k.depth+1, order...)
}

// pick compiles PICK or ROLL.
func (p *parser) pick(roll bool) {
	depth, ok := p.take(opLiteral)
	if !ok || depth.n < 0 || depth.n >= maxCells {
		panic(fault(Unbalanced, p.pos, "the effect of PICK and ROLL depends on data, unless a number from 0 to %d comes just before", maxCells-1))
	}
	k := pick{int(depth.n), roll}
	if p.picks[k] == nil {
		p.picks[k] = k.primitive()
	}
	p.add(op{kind: opPrimitive, primitive: p.picks[k]})
}

// maybeDup compiles ?DUP, where what stands beside it gives each arm a fixed effect.
func (p *parser) maybeDup() {
	at, pos := p.at, p.pos
	negated := p.accept("0=")
	test := strings.ToLower(p.next())
	if p.into == p.main || test != "if" && test != "while" && test != "until" {
		p.at, p.pos = at, pos
		if top := p.last(0, opLiteral); top != nil {
			if top.n != 0 {
				p.use("dup")
			}
			return
		}
		d := fault(Unbalanced, pos, "the effect of ?DUP depends on data: it is ( a -- a a ) or ( a -- a )")
		d.Fix = "put IF, WHILE or UNTIL just after it, or after ?DUP 0="
		panic(d)
	}
	p.use("dup", "0=")
	p.controlWord(test)
	if negated {
		p.use("drop")
		return
	}
	branch, _ := p.take(opBranch)
	nonzero := p.into.newLabel()
	p.add(op{kind: opBranch, n: nonzero})
	p.use("drop")
	p.add(op{kind: opJump, n: branch.n})
	p.add(op{kind: opLabel, n: nonzero})
}
