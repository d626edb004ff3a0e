package reader

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
)

// A span is a stretch of the text, by byte offsets.
type span struct{ start, end int32 }

func between(start, end int) span { return span{int32(start), int32(end)} }

func (s span) in(text string) string { return text[s.start:s.end] }
func (s span) pos() formulae.Pos     { return formulae.Pos(s.start + 1) }
func (s span) empty() bool           { return s.start == s.end }

func (s span) text(text string) syntax.Text { return syntax.Text{Pos: s.pos(), Body: s.in(text)} }

// The classes of bytes.
const (
	blank    = 1 << iota // space within a line
	wordPart             // of a keyword, a mnemonic or a label
	stop                 // may end a line, or start a comment
	brace
	bracket
	quote
	wide // part of a character outside ASCII
)

var classes = func() (table [256]uint8) {
	for b := range table {
		if b >= utf8.RuneSelf {
			table[b] = wide
		} else if isLabelPart(rune(b)) {
			table[b] = wordPart
		}
	}
	for class, members := range [...]string{blank: " \t\r\f\v", stop: "\n;/", brace: "{}", bracket: "()[]", quote: `"`} {
		for _, b := range members {
			table[b] = uint8(class)
		}
	}
	return table
}()

func isLabelPart(r rune) bool { return r == '.' || r == '$' || formulae.ContinuesName(r) }

// isLabel reports whether a word, whose ASCII bytes are all parts of labels, is one.
func isLabel(word string) bool {
	for i, r := range word {
		if i == 0 && (r == '\'' || unicode.IsNumber(r)) || r >= utf8.RuneSelf && !isLabelPart(r) {
			return false
		}
	}
	return word != "" && word != "."
}

// skip passes blanks, or the parts of a word. Every wide character is one or the other.
func skip(text string, i int, class uint8) int {
	for i < len(text) && classes[text[i]] == class {
		i++
	}
	if i < len(text) && classes[text[i]] == wide {
		return len(text) - len(strings.TrimLeftFunc(text[i:], func(r rune) bool { return classOf(r) == class }))
	}
	return i
}

func classOf(r rune) uint8 {
	switch {
	case r < utf8.RuneSelf:
		return classes[r]
	case unicode.IsSpace(r): // such as the no-break one, in text pasted from a page
		return blank
	}
	return wordPart
}

func skipBlanks(text string, i int) int { return skip(text, i, blank) }
func wordAt(text string, i int) span    { return between(i, skip(text, i, wordPart)) }

// skipSpace passes line breaks and comments too.
func skipSpace(text string, i int) int {
	for ; i < len(text); i++ {
		switch b := text[i]; {
		case b == ';' || b == '/' || b >= utf8.RuneSelf:
			return len(text) - len(syntax.SkipSpace(text[i:]))
		case b != '\n' && classes[b] != blank:
			return i
		}
	}
	return i
}

// endsLine reports whether the line ends at i, but for a comment.
func endsLine(text string, i int) bool {
	return i == len(text) || text[i] == '\n' || text[i] == ';' || strings.HasPrefix(text[i:], "//")
}

// statementAt returns the rest of the line, without its comment and last blanks.
func statementAt(text string, start int) span {
	line := text[start:]
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
	}
	if i := strings.IndexByte(line, ';'); i >= 0 {
		line = line[:i]
	}
	if strings.IndexByte(line, '/') >= 0 {
		line, _, _ = strings.Cut(line, "//")
	}
	return trimmed(text, start, start+len(line))
}

// trimmed returns a stretch of a line without its last blanks.
func trimmed(text string, start, end int) span {
	for end > start && classes[text[end-1]] == blank {
		end--
	}
	if end > start && classes[text[end-1]] == wide {
		end = start + len(strings.TrimRightFunc(text[start:end], unicode.IsSpace))
	}
	return between(start, end)
}

// afterColon returns the offset after the colon that makes word a label, or 0.
func afterColon(text string, word span) int {
	if i := skipBlanks(text, int(word.end)); i < len(text) && text[i] == ':' {
		return i + 1
	}
	return 0
}

func startsAnnotation(text string, i int) bool {
	word := wordAt(text, i)
	return word.in(text) == "forall" && afterColon(text, word) == 0 ||
		strings.HasPrefix(text[i:], "{") || strings.HasPrefix(text[i:], "∀")
}

// startsBlock reports whether a line surely starts with a label or a proc, even
// if brackets are open: "x:N" could go on a binder, but "x:" or "x: {" cannot.
func startsBlock(text string, i int) bool {
	word := wordAt(text, i)
	if next := afterColon(text, word); next != 0 && !word.empty() {
		next = skipBlanks(text, next)
		return endsLine(text, next) || startsAnnotation(text, next)
	}
	return word.in(text) == "proc" && !wordAt(text, skipBlanks(text, int(word.end))).empty()
}

// startsDeclaration reports whether a line surely is no part of a formula.
func startsDeclaration(text string, i int) bool {
	word := wordAt(text, i)
	next := skipBlanks(text, int(word.end))
	switch word.in(text) {
	case "def", "lemma":
		return !wordAt(text, next).empty()
	case "end":
		if endsLine(text, next) {
			return true
		}
	}
	return startsBlock(text, i)
}

// A layout says how far a piece of syntax reaches. Open brackets always carry it on.
type layout uint8

const (
	toBrace   layout = iota // up to its closing brace
	infixed                 // while an operator ends a line or starts the next
	quoting                 // like infixed, and passing over strings
	inClauses               // while the next line starts a clause of a proc
)

var (
	infixes  = []string{"*", "::", "&", "|", "-o", "=", ",", "+", "-", "⊗", "∘", "⊕", "⊸", "⊢", "‖"}
	prefixes = []string{".", ":", "∀", "∃", " forall", " exists", " code"}
)

func (l layout) continues(sofar, text string, next int) bool {
	ends := func(suffix string) bool { return strings.HasSuffix(sofar, suffix) }
	starts := func(prefix string) bool { return strings.HasPrefix(text[next:], prefix) }
	switch l {
	case infixed, quoting:
		return slices.ContainsFunc(infixes, ends) || slices.ContainsFunc(prefixes, ends) || slices.ContainsFunc(infixes, starts)
	case inClauses:
		word := wordAt(text, next).in(text)
		return word == "requires" || word == "ensures" || word == "stack" || startsAnnotation(text, next) ||
			ends(",") || starts(",") || ends("forall") || ends("∀")
	}
	return true
}

// heeded has the classes of the bytes that matter to each layout.
var heeded = [...]uint8{
	toBrace: stop | brace, inClauses: stop | brace,
	infixed: stop | brace | bracket, quoting: stop | brace | bracket | quote,
}

// extent returns the syntax that starts at or after start, without the space around it.
func (l layout) extent(text string, start int) span {
	found, depth := between(start, start), 0
	line := skipBlanks(text, start) // where the current one starts
	for i, heeded := line, heeded[l]; ; i++ {
		for i < len(text) && classes[text[i]]&heeded == 0 {
			i++
		}
		if endsLine(text, i) {
			if code := trimmed(text, line, i); found.empty() && !code.empty() {
				found = code
			} else if !code.empty() {
				found.end = code.end
			}
			line = skipSpace(text, i)
			if line == len(text) || depth <= 0 && !l.continues(found.in(text), text, line) || startsDeclaration(text, line) {
				return found
			}
			i = line - 1
			continue
		}
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; l == toBrace && depth <= 0 {
				for next := skipBlanks(text, i+1); next < len(text) && (text[next] == ')' || text[next] == ']'); next = skipBlanks(text, next+1) {
					i = next // a stray bracket is the annotation's fault, and starts no instruction
				}
				return between(start, i+1)
			}
		case '"':
			quoted, _ := syntax.LeadingString(text[i:]) // a faulty one is found later
			i += len(quoted) - 1
		}
	}
}
