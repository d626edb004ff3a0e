package forth

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

//go:embed prelude.fs
var prelude string

const (
	maxBytes = 32 << 20
	// maxOps bounds the threaded code of a program, since templates are copied.
	maxOps = 1 << 20
	// definitionOps is how many a definition itself counts as.
	definitionOps = 3
)

// A parser is the text interpreter. It runs nothing: outside a definition, it
// adds to the main word.
type parser struct {
	*program
	text      string
	at        int
	pos       formulae.Pos // of the latest word
	previous  string       // the word before it, in lower case
	inPrelude bool

	visible    map[string]*word
	into       *word // main, or the definition that is being compiled
	defining   *word // which is open, even between [ and ]
	named      *word // what ";" reveals, which differs from defining after DOES>
	control    []structure
	created    *word // the latest definition, if CREATE made it
	base       int
	baseDoubt  bool // BASE may differ from base when the program runs
	baseLost   bool // and may change at any word, since its address or a token that sets it is about
	baseTested int  // the size of main when it was last tested
	ops        int

	stackWords []*word // that the program uses
	picks      map[pick]*primitive
}

func parse(text string) *program {
	if len(text) > maxBytes {
		panic(fault(TooLarge, 0, "the file is longer than %d bytes", maxBytes))
	}
	p := &parser{program: &program{main: &word{name: "program"}}, visible: builtins(), picks: map[pick]*primitive{}, base: 10, inPrelude: true}
	p.into = p.main
	p.interpret(prelude)
	p.dictionary, p.inPrelude = maps.Clone(p.visible), false
	maps.DeleteFunc(p.visible, func(name string, _ *word) bool { return name[0] == '(' })
	p.use("decimal")
	p.baseDoubt = false
	p.interpret(text)
	if p.defining != nil {
		panic(fault(Unfinished, p.named.pos, `the definition of %s has no ";"`, p.named.name))
	}
	p.use("(flush)")
	p.infer(p.main)
	p.words = append(p.words, p.stackWords...)
	for _, w := range slices.Concat(p.tokens, p.words) {
		if w.token != 0 || !w.isTemplate() {
			p.infer(w)
		}
	}
	return p.program
}

func (p *parser) interpret(text string) {
	p.text, p.at = text, 0
	if strings.HasPrefix(text, "#!") {
		p.until("\n")
	}
	for name := p.next(); name != ""; name = p.next() {
		key := strings.ToLower(name)
		if w := p.visible[key]; w != nil {
			if p.compile(w); p.defining == nil && w == p.dictionary["bye"] {
				return
			}
		} else if !p.parsingWord(key) && !p.controlWord(key) && !p.number(name) {
			panic(p.unknown(name))
		}
		p.previous = key
	}
}

// lookUp returns the word whose name comes next.
func (p *parser) lookUp() *word {
	name := p.name()
	w := p.visible[strings.ToLower(name)]
	if w == nil {
		panic(p.unknown(name))
	}
	return w
}

var unsupported = strings.Fields(`immediate postpone [compile] compile, evaluate state find word parse parse-name source >in >body
	refill key accept quit catch throw marker include require included environment? allocate free resize { {: locals|
	c" s\" [if] [else] [then] [defined] [undefined]`)

func (p *parser) unknown(name string) *diag.Diagnostic {
	d := fault(UnknownWord, p.pos, "%q is neither a word nor a number in base %d", name, p.base)
	d.End = p.pos + formulae.Pos(len(name))
	if key := strings.ToLower(name); slices.Contains(unsupported, key) {
		d.Message = fmt.Sprintf("talforth does not have %s", strings.ToUpper(name))
		if key == ">body" {
			d.Message += ", except just after ' NAME or ['] NAME"
		}
	} else if p.named != nil && key == strings.ToLower(p.named.name) {
		d.Fix = "a word calls itself with RECURSE"
	} else if miss := diag.NearMiss(key, slices.Collect(maps.Keys(p.visible))); miss != "" {
		d.Fix = fmt.Sprintf("did you mean %q?", miss)
	}
	return d
}

func (p *parser) count(ops int) {
	if p.ops += ops; p.ops > maxOps {
		panic(fault(TooLarge, p.pos, "the program has more than %d operations", maxOps))
	}
}

func (p *parser) add(o op) {
	p.count(1)
	o.pos = p.pos
	p.into.add(o)
}

func (p *parser) literal(n int64) { p.add(op{kind: opLiteral, n: n}) }

// use compiles words of the prelude, whatever their names now mean.
func (p *parser) use(names ...string) {
	dictionary := p.dictionary
	if p.inPrelude {
		dictionary = p.visible
	}
	for _, name := range names {
		p.compile(dictionary[name])
	}
}

// last returns the op that lies back steps from the end of the code, if it is of the kind.
func (p *parser) last(back int, kind opKind) *op {
	if code := p.into.code; len(code) > back && code[len(code)-1-back].kind == kind {
		return &code[len(code)-1-back]
	}
	return nil
}

// take removes the latest op and returns it, if it is of the kind.
func (p *parser) take(kind opKind) (o op, ok bool) {
	if p.last(0, kind) == nil {
		return o, false
	}
	o, p.into.code = *p.last(0, kind), p.into.code[:len(p.into.code)-1]
	return o, true
}

func (p *parser) compile(w *word) {
	p.followBase(w)
	p.followToken(w)
	if !p.inPrelude && w.isStackWord() && !slices.Contains(p.stackWords, w) {
		p.stackWords = append(p.stackWords, w)
	}
	w.compiled = w.compiled || p.into != p.main
	switch {
	case w.defines && p.into != p.main && (len(p.control) > 0 || p.into.exits):
		panic(fault(Misplaced, p.pos, "%s defines a word, so it cannot depend on a condition or be in a loop", w.name))
	case w.isTemplate() || len(w.code) == 1 && !w.recursive && w.pos == 0:
		p.splice(w)
	default:
		p.add(op{kind: opCall, word: w})
	}
}

// followToken notes where "' NAME IS DEFERRED" or "' NAME VARIABLE !" stores a token.
func (p *parser) followToken(w *word) {
	token := p.last(1, opToken)
	if w.name != "!" || token == nil {
		return
	}
	if address := p.last(0, opObject); address != nil {
		address.object.stored = token.word
	} else if variable := p.last(0, opCall); variable != nil && variable.word.object != nil {
		variable.word.object.stored = token.word
	}
}

// splice copies a word's code. In main, it also carries out the defining ops.
func (p *parser) splice(w *word) {
	first, end := int64(p.into.labels), int64(-1)
	p.into.labels += w.labels
	for _, o := range w.code {
		switch {
		case o.kind.hasLabel():
			o.n += first
		case o.kind == opExit:
			if end < 0 {
				end = p.into.newLabel()
			}
			o = op{kind: opJump, n: end}
		case p.into != p.main:
		case o.kind == opCreate || o.kind == opConstant:
			p.define(o.kind)
			continue
		case o.kind == opDoes:
			p.does(o.word)
			continue
		}
		p.add(o)
	}
	if end >= 0 {
		p.add(op{kind: opLabel, n: end})
	}
}

// bind makes an object of the top of main's stack.
func (p *parser) bind() *object {
	o := &object{index: p.objects}
	p.objects++
	p.main.add(op{kind: opBind, object: o, pos: p.pos})
	return o
}

func (p *parser) define(kind opKind) {
	o := p.bind()
	w := &word{name: p.name()}
	w.pos, p.created = p.pos, nil
	w.add(op{kind: opObject, object: o, pos: p.pos})
	if p.visible[strings.ToLower(w.name)] = w; kind == opCreate {
		w.object, p.created = o, w
	}
}

// does replaces the latest word by one that goes on to do an action.
func (p *parser) does(action *word) {
	old := p.created
	if old == nil || old.compiled || old.token != 0 {
		panic(fault(Misplaced, p.pos, "DOES> needs the latest word to come from CREATE, and to be in no definition or token yet"))
	}
	p.into = &word{name: old.name, pos: old.pos, object: old.object}
	p.add(op{kind: opObject, object: old.object})
	p.compile(action)
	p.visible[strings.ToLower(old.name)], p.created, p.into = p.into, p.into, p.main
}
