package reader

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// A chunk is a stretch of whole blocks, which is scanned by itself.
type chunk struct {
	set   *machine.InstructionSet
	text  string // the file up to the chunk's end
	start int

	code   []machine.Instruction
	items  []item
	blocks int // how many of the items start one
	faults faults

	symbols []symbol
	exports []span
}

// An item is something for the linker.
type item struct {
	kind itemKind
	at   int32 // the index in the chunk's code at which it stands
	name span  // the label that it declares or uses, or else its keyword
	text span  // for package syntax
}

type itemKind uint8

const (
	labelItem itemKind = iota
	procItem
	endItem
	defItem
	lemmaItem
	importItem
	dataItem
	constItem
	operandItem // the instruction has a label operand
	assertItem
	foldItem
	unfoldItem
	shareItem
	withItem // the next instruction's operandItem follows it
)

var keywords = []string{"def", "lemma", "import", "data", "const", "extern", "foreign", "export", "proc", "end", "assert", "fold", "unfold", "share"}

const chunkSize = 256 << 10

// split cuts the text where blocks start. The cuts depend on the text alone.
func split(set *machine.InstructionSet, text string, start int) (chunks []*chunk) {
	for start < len(text) {
		end := min(start+chunkSize, len(text))
		for end < len(text) {
			_, rest, _ := strings.Cut(text[end:], "\n")
			if end = len(text) - len(rest); startsBlock(text, skipBlanks(text, end)) {
				break
			}
		}
		chunks, start = append(chunks, &chunk{set: set, text: text[:end], start: start}), end
	}
	return chunks
}

func (c *chunk) scan() {
	text := c.text
	lines := min(strings.Count(text[c.start:], "\n")+1, (len(text)-c.start)/4)
	c.code, c.items = make([]machine.Instruction, 0, lines), make([]item, 0, min(lines/4, 4096))
	for i := skipSpace(text, c.start); i < len(text); {
		i = skipSpace(text, c.statement(wordAt(text, i)))
	}
}

// statement reads what starts with word, and returns the offset after it.
func (c *chunk) statement(word span) int {
	text, after := c.text, int(word.end)
	if next := afterColon(text, word); next != 0 && !word.empty() {
		annotation := between(next, next)
		if next = skipSpace(text, next); startsAnnotation(text, next) {
			annotation = toBrace.extent(text, next)
		}
		return c.block(labelItem, word, annotation)
	}
	switch word.in(text) {
	case "proc":
		name := wordAt(text, skipBlanks(text, after))
		return c.block(procItem, name, inClauses.extent(text, int(name.end)))
	case "end":
		rest, _ := statementAt(text, skipBlanks(text, after))
		if !rest.empty() {
			c.faults.add(diag.Syntax, rest, `"end" stands alone on its line`)
		}
		return c.add(endItem, word, rest)
	case "def":
		return c.add(defItem, word, infixed.extent(text, int(word.start)))
	case "import":
		return c.importList(word)
	case "lemma":
		return c.add(lemmaItem, word, infixed.extent(text, int(word.start)))
	case "data", "const":
		return c.declaration(word, machine.Private)
	case "extern":
		return c.imported(word, machine.Imported)
	case "foreign":
		return c.imported(word, machine.Foreign)
	case "export":
		return c.exportList(word)
	case "assert":
		if next := skipSpace(text, after); strings.HasPrefix(text[next:], "{") {
			return c.hint(assertItem, word, toBrace.extent(text, next))
		}
		c.faults.add(diag.Syntax, word, `"assert" takes a formula in braces`)
		return int(infixed.extent(text, after).end)
	case "fold":
		return c.hint(foldItem, word, infixed.extent(text, after))
	case "share", "Share", "SHARE":
		return c.hint(shareItem, word, infixed.extent(text, after))
	case "unfold":
		return c.hint(unfoldItem, word, infixed.extent(text, after))
	}
	line, equals := statementAt(text, int(word.start))
	if equals != 0 {
		return c.instructionWith(line, equals)
	}
	c.instruction(line)
	return int(line.end)
}

func (c *chunk) add(kind itemKind, name, text span) int {
	c.items = append(c.items, item{kind, int32(len(c.code)), name, text})
	return int(text.end)
}

func (c *chunk) block(kind itemKind, name, text span) int {
	switch label := name.in(c.text); {
	case kind == procItem && (label == "" || label[0] == '.'):
		c.faults.add(diag.Syntax, name, "a proc needs a name that does not start with a dot")
	case !isLabel(label):
		c.faults.add(diag.Syntax, name, "%s cannot name a label", syntax.Quote(label))
	}
	c.blocks++
	return c.add(kind, name, text)
}

func (c *chunk) hint(kind itemKind, keyword, text span) int {
	end := c.add(kind, keyword, text)
	c.code = append(c.code, machine.Instruction{
		Opcode: machine.OpHint, Pos: keyword.pos(), Base: machine.NoRegister, Index: machine.NoRegister,
	})
	return end
}

// instructionWith reads a line that has an equals sign, as "jmp L with x = 1" has.
func (c *chunk) instructionWith(line span, equals int) int {
	before := c.text[line.start:equals]
	words := strings.Fields(before)
	if len(words) < 3 || words[len(words)-2] != "with" {
		c.instruction(line)
		return int(line.end)
	}
	with := strings.LastIndex(before[:strings.LastIndex(before, words[len(words)-1])], "with")
	keyword := wordAt(c.text, int(line.start)+with)
	jump := between(int(line.start), int(line.start)+len(strings.TrimSpace(before[:with])))
	end := c.hint(withItem, jump, infixed.extent(c.text, int(keyword.start)))
	if items, faults := len(c.items), len(c.faults); !c.instruction(jump) {
		c.items = c.items[:items-1]
		if len(c.faults) == faults {
			c.faults.add(diag.BadOperands, keyword, `"with" follows a jump or a call to a label`)
		}
	}
	return end
}

// instruction reads one, and reports whether it has a label operand.
func (c *chunk) instruction(line span) bool {
	if c.faults.full() {
		return false
	}
	text := line.in(c.text)
	c.code = append(c.code, machine.Instruction{Pos: line.pos()})
	label, err := c.set.Parse(text, &c.code[len(c.code)-1])
	if err != nil {
		c.code = c.code[:len(c.code)-1]
		c.badInstruction(line, err)
		return false
	}
	if label != "" {
		start := int(line.start) + strings.LastIndex(text, label)
		c.items = append(c.items, item{kind: operandItem, at: int32(len(c.code) - 1), name: between(start, start+len(label))})
	}
	return label != ""
}

func (c *chunk) badInstruction(line span, err *machine.SyntaxError) {
	at := wordAt(c.text, int(line.start)+err.Offset)
	switch {
	case err.Word == "machine" && err.UnknownMnemonic:
		c.faults.add(diag.Misplaced, at, "a program has one machine line")
	case (err.Word == "requires" || err.Word == "ensures") && err.UnknownMnemonic:
		c.faults.add(diag.Misplaced, at, "%q belongs in the header of a proc, before its instructions", err.Word)
	case err.UnknownMnemonic:
		c.faults.add(diag.UnknownInstruction, at, "%s", err.Message).
			suggest(err.Word, slices.Concat(err.Candidates, keywords, []string{"requires", "ensures"}))
	default:
		c.faults.add(diag.BadOperands, at, "%s", err.Message).suggest(err.Word, err.Candidates)
	}
}
