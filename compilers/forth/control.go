package forth

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
)

// A structure is an entry of the control-flow stack.
type structure struct {
	opener     string // IF for a jump forwards, BEGIN for one backwards, DO, CASE or OF
	pos        formulae.Pos
	label, end int64
}

// returnWords may not be defined as words, since each word has its own return stack.
var returnWords = map[string][]op{
	">r": {{kind: opToReturn}}, "r>": {{kind: opFromReturn}}, "r@": {{kind: opPeekReturn}},
	"2r@": {{kind: opPeekReturn, n: 1}, {kind: opPeekReturn}},
	"i":   {{kind: opIndex}}, "j": {{kind: opIndex, n: 2}}, "k": {{kind: opIndex, n: 4}},
	"unloop": {{kind: opUnloop}},
}

var compileOnly = strings.Fields(`; does> [ literal recurse exit 2>r 2r> rdrop
	if else then endif begin until again while repeat do ?do loop +loop leave case of endof endcase`)

// controlWord carries out a word that belongs in definitions, if key is one.
func (p *parser) controlWord(key string) bool {
	for _, o := range returnWords[key] {
		p.add(o)
	}
	if !slices.Contains(compileOnly, key) {
		return returnWords[key] != nil
	}
	if p.into == p.main {
		panic(fault(Misplaced, p.pos, "%s belongs in a definition", strings.ToUpper(key)))
	}
	place := func(label int64) { p.add(op{kind: opLabel, n: label}) }
	switch key {
	case ";":
		p.finish()
		p.baseLost = p.baseLost || p.named.token != 0 && p.named.usesBase
		if p.named.token == 0 { // else it is from :NONAME
			p.visible[strings.ToLower(p.named.name)] = p.named
		}
		p.into, p.defining, p.named = p.main, nil, nil
	case "does>":
		if p.into.exits {
			panic(fault(Misplaced, p.pos, "DOES> cannot depend on a condition, so no EXIT may come before it"))
		}
		action := &word{name: p.named.name + " does>", pos: p.pos}
		p.add(op{kind: opDoes, word: action})
		p.finish()
		p.into, p.defining = action, action
	case "[":
		p.into = p.main
	case "literal":
		p.add(op{kind: opObject, object: p.bind()})
	case "recurse":
		p.add(op{kind: opCall, word: p.into})
	case "exit":
		p.add(op{kind: opExit})
	case "2>r":
		p.use("swap")
		p.add(op{kind: opToReturn})
		p.add(op{kind: opToReturn})
	case "2r>":
		p.add(op{kind: opFromReturn})
		p.add(op{kind: opFromReturn})
		p.use("swap")
	case "rdrop":
		p.add(op{kind: opFromReturn})
		p.use("drop")

	case "if":
		p.add(op{kind: opBranch, n: p.open("IF").label})
	case "else":
		test := p.close(key, "IF")
		p.add(op{kind: opJump, n: p.open("IF").label})
		place(test.label)
	case "then", "endif":
		place(p.close(key, "IF").label)

	case "begin":
		place(p.open("BEGIN").label)
	case "until":
		p.add(op{kind: opBranch, n: p.close(key, "BEGIN").label})
	case "again":
		p.add(op{kind: opJump, n: p.close(key, "BEGIN").label})
	case "while":
		loop := p.close(key, "BEGIN")
		p.controlWord("if")
		p.control = append(p.control, loop)
	case "repeat":
		p.add(op{kind: opJump, n: p.close(key, "BEGIN").label})
		place(p.close(key, "IF").label)

	case "do", "?do":
		loop := p.open("DO")
		if p.add(op{kind: opDo}); key == "?do" {
			p.add(op{kind: opPeekReturn, n: 1})
			p.add(op{kind: opPeekReturn})
			p.use("<>")
			p.add(op{kind: opBranch, n: loop.end})
		}
		place(loop.label)
	case "loop", "+loop":
		loop := p.close(key, "DO")
		if key == "loop" {
			p.literal(1)
		}
		p.add(op{kind: opLoop, n: loop.label})
		place(loop.end)
		p.add(op{kind: opUnloop})
	case "leave":
		p.add(op{kind: opJump, n: p.innermostLoop().end})

	case "case":
		p.open("CASE")
	case "of":
		p.control = append(p.control, p.close(key, "CASE"))
		p.use("over", "=")
		p.add(op{kind: opBranch, n: p.open("OF").label})
		p.use("drop")
	case "endof":
		test := p.close(key, "OF")
		p.add(op{kind: opJump, n: p.control[len(p.control)-1].end})
		place(test.label)
	case "endcase":
		p.use("drop")
		place(p.close(key, "CASE").end)
	}
	return true
}

func (p *parser) open(opener string) structure {
	if len(p.control) == maxCells {
		panic(fault(TooLarge, p.pos, "control structures are nested more than %d deep", maxCells))
	}
	s := structure{opener, p.pos, p.into.newLabel(), p.into.newLabel()}
	p.control = append(p.control, s)
	return s
}

func (p *parser) close(closer, opener string) structure {
	top := len(p.control) - 1
	if top < 0 || p.control[top].opener != opener {
		panic(fault(Misplaced, p.pos, "%s has no matching %s", strings.ToUpper(closer), opener))
	}
	s := p.control[top]
	p.control = p.control[:top]
	return s
}

func (p *parser) innermostLoop() structure {
	for _, s := range slices.Backward(p.control) {
		if s.opener == "DO" {
			return s
		}
	}
	panic(fault(Misplaced, p.pos, "LEAVE is in no DO loop"))
}
