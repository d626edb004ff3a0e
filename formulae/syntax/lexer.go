package syntax

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/talcheck/tal/formulae"
)

// The limits of one formula or declaration.
const (
	MaxDepth     = 1000      // of brackets, binders, wands and paths together
	MaxTokens    = 4_000_000 // participle keeps them all
	MaxOperators = 999_999   // and commas; participle repeats no more often
	MaxDigits    = 64        // of a number
	MaxMonomials = 100       // distinct variables in a sum
)

// A token's value is its ASCII spelling. Its Pos.Offset and Pos.Column hold the
// [formulae.Pos] of its start and of its end.
type token = lexer.Token

func pos(t token) formulae.Pos { return formulae.Pos(t.Pos.Offset) }

const (
	word lexer.TokenType = iota + 1
	keyword
	number
	infix
	relation
	punctuation
	// A bracket that starts a line, outside all others, attaches to nothing
	// before it. That ends a definition which a sequent follows.
	detached
)

// vocabulary names the token types for participle, which is never given a reader.
type vocabulary struct{}

func (vocabulary) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Word": word, "Keyword": keyword, "Number": number,
		"Infix": infix, "Relation": relation, "Punct": punctuation,
	}
}

func (vocabulary) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return &scanner{Text: Text{Pos: 1, Body: string(text)}}, err
}

// symbols lists each symbol before its prefixes.
var symbols = [...]struct {
	written, value string
	class          lexer.TokenType
}{
	{"[", "[", punctuation}, {"]", "]", punctuation}, {"(", "(", punctuation}, {")", ")", punctuation},
	{"*", "*", infix}, {",", ",", punctuation}, {".", ".", punctuation},
	{"::", "::", infix}, {":", ":", punctuation}, {"{", "{", punctuation}, {"}", "}", punctuation},
	{"+", "+", infix}, {"-", "-", infix}, {"&", "&", infix}, {"/", "/", infix}, {"%", "%", infix},
	{"||", "||", punctuation}, {"|-", "|-", punctuation}, {"|", "|", infix},
	{"==", "==", relation}, {"=", "=", punctuation}, {"!=", "!=", relation},
	{"<=", "<=", relation}, {"<", "<", relation}, {">=", ">=", relation}, {">", ">", relation},
	{"⊗", "*", infix}, {"∘", "::", infix}, {"⊕", "|", infix}, {"⊸", "-o", infix},
	{"∀", "forall", keyword}, {"∃", "exists", keyword}, {"⊤", "top", word},
	{"⊢", "|-", punctuation}, {"‖", "||", punctuation},
	{"≠", "!=", relation}, {"≤", "<=", relation}, {"≥", ">=", relation},
}

var reserves = [...][2]string{{"more<", "more<"}, {"more>", "more>"}, {"more←", "more<"}, {"more→", "more>"}}

// A scanner makes tokens, matches brackets and enforces the limits.
type scanner struct {
	Text
	offset, count int
	operators     int
	last          token
	open          []bracket
	depth         int // of the brackets, and of the binders and wands within them
	steps         int // in the current path
}

type bracket struct {
	token
	depth, steps int // outside it
}

func (s *scanner) Next() (token, error) {
	rest := SkipSpace(s.Body[s.offset:])
	start := len(s.Body) - len(rest)
	if rest == "" {
		if len(s.open) > 0 {
			t := s.open[len(s.open)-1].token
			return t, errorAt(t, Malformed, "this %s is never closed", Quote(t.Value))
		}
		return lexer.EOFToken(lexer.Position{Offset: int(s.Pos) + s.offset}), nil
	}
	class, value, length := firstToken(rest)
	if len(s.open) == 0 && (value == "(" || value == "[") && strings.Contains(s.Body[s.offset:start], "\n") {
		class = detached
	}
	s.offset = start + length
	t := token{Type: class, Value: value, Pos: lexer.Position{Offset: int(s.Pos) + start, Column: int(s.Pos) + s.offset}}
	if s.Pinned {
		t.Pos = lexer.Position{Offset: int(s.Pos), Column: int(s.Pos) + 1}
	}
	if class == infix || class == relation || value == "," {
		s.operators++
	}
	switch s.count++; {
	case class == 0:
		return t, errorAt(t, Malformed, "unexpected character %s", Quote(value))
	case class == number && length > MaxDigits:
		return t, errorAt(t, TooLarge, "a number has more than %d digits", MaxDigits)
	case s.count > MaxTokens || s.operators > MaxOperators:
		return t, errorAt(t, TooLarge, "a formula has more than %d tokens or %d operators", MaxTokens, MaxOperators)
	}
	return t, s.nest(t)
}

func (s *scanner) nest(t token) error {
	if t.Value != "." && t.Value != "[" && s.last.Value != "." {
		s.steps = 0
	}
	afterCode := s.last.Value == "code"
	s.last = t
	switch t.Value {
	case "(", "[", "{":
		s.open = append(s.open, bracket{t, s.depth, s.steps})
		s.depth += s.steps + 1
		s.steps = 0
	case ")", "]", "}":
		if len(s.open) == 0 {
			return errorAt(t, Malformed, "this %s closes nothing", Quote(t.Value))
		}
		b := s.open[len(s.open)-1]
		if due := ")]}"[strings.Index("([{", b.Value):][:1]; t.Value != due {
			return errorAt(t, Malformed, "expected %s before %s", Quote(due), Quote(t.Value))
		}
		s.open, s.depth, s.steps = s.open[:len(s.open)-1], b.depth, b.steps
	case "def":
		if len(s.open) == 0 {
			s.depth = 0
		}
	case "forall", "exists", "-o":
		if !afterCode { // that binder ends with its braces, which count
			s.depth++
		}
	case ".":
		s.steps++
	}
	if s.depth+s.steps > MaxDepth {
		return errorAt(t, TooDeep, "a formula nests more than %d deep", MaxDepth)
	}
	return nil
}

// firstToken finds the token that text starts with. Class 0 is a stray character.
func firstToken(text string) (class lexer.TokenType, value string, length int) {
	first, size := utf8.DecodeRuneInString(text)
	if isDigit(first) {
		digits := leadingWord(text)
		return number, digits, len(digits)
	}
	if formulae.StartsName(first) {
		name := leadingWord(text)
		switch name {
		case "forall", "exists", "code", "in", "def":
			return keyword, name, len(name)
		case "more":
			for _, reserve := range reserves {
				if strings.HasPrefix(text, reserve[0]) {
					return word, reserve[1], len(reserve[0])
				}
			}
		}
		return word, name, len(name)
	}
	// In (l-o)[int], o is a variable.
	if first == '-' && leadingWord(text[1:]) == "o" && startsFormula(SkipSpace(text[2:])) {
		return infix, "-o", 2
	}
	for i := range symbols {
		if symbol := &symbols[i]; symbol.written[0] == text[0] && strings.HasPrefix(text, symbol.written) {
			return symbol.class, symbol.value, len(symbol.written)
		}
	}
	return 0, text[:size], size
}

func startsFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return formulae.ContinuesName(first) || strings.ContainsRune("([∀∃⊤", first)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func leadingWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, formulae.ContinuesName))]
}

// SkipSpace returns text without its leading space, line breaks and comments.
func SkipSpace(text string) string {
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if !strings.HasPrefix(text, ";") && !strings.HasPrefix(text, "//") {
			return text
		}
		_, text, _ = strings.Cut(text, "\n")
	}
}
