package reader

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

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

// A scanner scans chunks, one after another.
type scanner struct {
	scanned // of the current chunk
	set     *machine.InstructionSet
	recent  recent
}

// newScanner returns a scanner that suits a file of about that size.
func newScanner(set *machine.InstructionSet, size int) *scanner {
	return &scanner{set: set, recent: newRecent(size)}
}

// scan fills in a chunk.
func (s *scanner) scan(c *chunk) {
	s.restart(c.text)
	if own := c.text[c.start:]; len(own) > 2*chunkSize { // a huge block
		s.code = slices.Grow(s.code, min(strings.Count(own, "\n")+1, len(own)/8))
	}
	for i := skipSpace(s.text, c.start); i < len(s.text); {
		i = skipSpace(s.text, s.line(i))
	}
	c.scanned = s.scanned
	c.code, c.items = slices.Clone(s.code), slices.Clone(s.items)
}

// restart forgets what has been found, and uses its storage again.
func (s *scanner) restart(text string) {
	s.scanned = scanned{text: text, code: s.code[:0], items: s.items[:0]}
}

// line is like statement, but does not parse a recent instruction again.
func (s *scanner) line(start int) int {
	var spelling spelling
	end := spelling.read(s.text, start)
	if end == 0 {
		return s.statement(wordAt(s.text, start))
	}
	entry, code, items := s.recent.entry(&spelling), len(s.code), len(s.items)
	if entry.spelling == spelling {
		s.code = append(s.code, entry.Instruction)
		s.code[code].Pos = between(start, end).pos()
		return end
	}
	after := s.statement(wordAt(s.text, start))
	if after <= end && len(s.code) == code+1 && len(s.items) == items && s.faults == nil {
		*entry = spelled{spelling, s.code[code]}
	}
	return after
}

// statement reads what starts with word, and returns the offset after it.
func (s *scanner) statement(word span) int {
	text, after := s.text, int(word.end)
	if next := afterColon(text, word); next != 0 && !word.empty() {
		annotation := between(next, next)
		if next = skipSpace(text, next); startsAnnotation(text, next) {
			annotation = toBrace.extent(text, next)
		}
		return s.block(labelItem, word, annotation)
	}
	switch word.in(text) {
	case "proc":
		name := wordAt(text, skipBlanks(text, after))
		return s.block(procItem, name, inClauses.extent(text, int(name.end)))
	case "end":
		rest := statementAt(text, skipBlanks(text, after))
		if !rest.empty() {
			s.faults.add(diag.Syntax, rest, `"end" stands alone on its line`)
		}
		return s.add(endItem, word, rest)
	case "def":
		return s.add(defItem, word, infixed.extent(text, int(word.start)))
	case "import":
		return s.importList(word)
	case "lemma":
		return s.add(lemmaItem, word, infixed.extent(text, int(word.start)))
	case "data", "const":
		return s.declaration(word, machine.Private)
	case "extern":
		return s.imported(word, machine.Imported)
	case "foreign":
		return s.imported(word, machine.Foreign)
	case "export":
		return s.exportList(word)
	case "assert":
		if next := skipSpace(text, after); strings.HasPrefix(text[next:], "{") {
			return s.hint(assertItem, word, toBrace.extent(text, next))
		}
		s.faults.add(diag.Syntax, word, `"assert" takes a formula in braces`)
		return int(infixed.extent(text, after).end)
	case "fold":
		return s.hint(foldItem, word, infixed.extent(text, after))
	case "share", "Share", "SHARE":
		return s.hint(shareItem, word, infixed.extent(text, after))
	case "unfold":
		return s.hint(unfoldItem, word, infixed.extent(text, after))
	}
	line := statementAt(text, int(word.start))
	if equals := strings.IndexByte(line.in(text), '='); equals >= 0 {
		return s.instructionWith(line, int(line.start)+equals)
	}
	s.instruction(line)
	return int(line.end)
}

func (s *scanner) add(kind itemKind, name, text span) int {
	s.items = append(s.items, item{kind, int32(len(s.code)), name, text})
	return int(text.end)
}

func (s *scanner) block(kind itemKind, name, text span) int {
	switch label := name.in(s.text); {
	case kind == procItem && (label == "" || label[0] == '.'):
		s.faults.add(diag.Syntax, name, "a proc needs a name that does not start with a dot")
	case !isLabel(label):
		s.faults.add(diag.Syntax, name, "%s cannot name a label", syntax.Quote(label))
	}
	return s.add(kind, name, text)
}

func (s *scanner) hint(kind itemKind, keyword, text span) int {
	end := s.add(kind, keyword, text)
	s.code = append(s.code, machine.Instruction{
		Opcode: machine.OpHint, Pos: keyword.pos(), Base: machine.NoRegister, Index: machine.NoRegister,
	})
	return end
}

// instructionWith reads a line that has an equals sign, as "jmp L with x = 1" has.
func (s *scanner) instructionWith(line span, equals int) int {
	before := s.text[line.start:equals]
	words := strings.Fields(before)
	if len(words) < 3 || words[len(words)-2] != "with" {
		s.instruction(line)
		return int(line.end)
	}
	with := strings.LastIndex(before[:strings.LastIndex(before, words[len(words)-1])], "with")
	keyword := wordAt(s.text, int(line.start)+with)
	jump := between(int(line.start), int(line.start)+len(strings.TrimSpace(before[:with])))
	end := s.hint(withItem, jump, infixed.extent(s.text, int(keyword.start)))
	if items, faults := len(s.items), len(s.faults); !s.instruction(jump) {
		s.items = s.items[:items-1]
		if len(s.faults) == faults {
			s.faults.add(diag.BadOperands, keyword, `"with" follows a jump or a call to a label`)
		}
	}
	return end
}

// instruction reads one, and reports whether it has a label operand.
func (s *scanner) instruction(line span) bool {
	if s.faults.full() {
		return false
	}
	text := line.in(s.text)
	s.code = append(s.code, machine.Instruction{Pos: line.pos()})
	label, err := s.set.Parse(text, &s.code[len(s.code)-1])
	if err != nil {
		s.code = s.code[:len(s.code)-1]
		s.badInstruction(line, err)
		return false
	}
	if label != "" {
		start := int(line.start) + strings.LastIndex(text, label)
		s.items = append(s.items, item{kind: operandItem, at: int32(len(s.code) - 1), name: between(start, start+len(label))})
	}
	return label != ""
}

func (s *scanner) badInstruction(line span, err *machine.SyntaxError) {
	at := wordAt(s.text, int(line.start)+err.Offset)
	switch {
	case err.Word == "machine" && err.UnknownMnemonic:
		s.faults.add(diag.Misplaced, at, "a program has one machine line")
	case (err.Word == "requires" || err.Word == "ensures") && err.UnknownMnemonic:
		s.faults.add(diag.Misplaced, at, "%q belongs in the header of a proc, before its instructions", err.Word)
	case err.UnknownMnemonic:
		s.faults.add(diag.UnknownInstruction, at, "%s", err.Message).
			suggest(err.Word, slices.Concat(err.Candidates, keywords, []string{"requires", "ensures"}))
	default:
		s.faults.add(diag.BadOperands, at, "%s", err.Message).suggest(err.Word, err.Candidates)
	}
}
