package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/talcheck/tal/formulae"
)

// A token is a word or a symbol.
type token struct {
	value    string // its ASCII spelling
	pos, end formulae.Pos
	class    class
	inside   []token // of an opening bracket, with the closing one last
}

type symbol struct {
	written, value string
	class          class
}

// symbols lists those that start alike together, and each before its prefixes.
var symbols = [...]symbol{
	{"(", "(", parens}, {"[", "[", brackets}, {"{", "{", braces},
	{")", ")", closing}, {"]", "]", closing}, {"}", "}", closing},
	{",", ",", comma}, {".", ".", dot}, {"::", "::", infix}, {":", ":", colon},
	{"*", "*", infix}, {"+", "+", infix}, {"-", "-", minus}, {"&", "&", infix}, {"/", "/", infix}, {"%", "%", infix},
	{"||", "||", bars}, {"|-", "|-", turnstile}, {"|", "|", infix},
	{"==", "==", relation}, {"=", "=", equals}, {"!=", "!=", relation},
	{"<=", "<=", relation}, {"<", "<", relation}, {">=", ">=", relation}, {">", ">", relation},
	{"⊗", "*", infix}, {"∘", "::", infix}, {"⊕", "|", infix}, {"⊸", "-o", infix},
	{"∀", "forall", forallKeyword}, {"∃", "exists", existsKeyword}, {"⊤", "top", word},
	{"⊢", "|-", turnstile}, {"‖", "||", bars},
	{"≠", "!=", relation}, {"≤", "<=", relation}, {"≥", ">=", relation},
}

var reserves = [...]symbol{{"more<", "more<", word}, {"more>", "more>", word}, {"more←", "more<", word}, {"more→", "more>", word}}

// By its first byte, where in symbols to look for one; and the ASCII bytes of names.
var firstSymbol, inName = func() (first [256]uint8, inName [256]bool) {
	for i := len(symbols) - 1; i >= 0; i-- {
		first[symbols[i].written[0]] = uint8(i)
	}
	for b := range utf8.RuneSelf {
		inName[b] = formulae.ContinuesName(rune(b))
	}
	return first, inName
}()

// firstToken finds the token that text starts with. A stray character has length 0.
func firstToken(text string) (c class, value string, length int) {
	first, size := utf8.DecodeRuneInString(text)
	candidates := symbols[firstSymbol[text[0]]:]
	switch {
	case '0' <= first && first <= '9':
		digits := leadingWord(text)
		return number, digits, len(digits)
	case inName[text[0]] && first != '\'' || size > 1 && formulae.StartsName(first):
		name := leadingWord(text)
		if name != "more" {
			return classOfWord(name), name, len(name)
		}
		c, value, length, candidates = word, name, len(name), reserves[:]
	case first == '-' && leadingWord(text[1:]) == "o" && startsFormula(SkipSpace(text[2:])): // in (l-o)[int], o is a variable
		return infix, "-o", 2
	case first == '"':
		value, closed := LeadingString(text)
		if closed {
			return quoted, value, len(value)
		}
		fallthrough
	default:
		value = text[:size]
	}
	for i := range candidates {
		if s := &candidates[i]; s.written[0] == text[0] && (len(s.written) == 1 || strings.HasPrefix(text, s.written)) {
			return s.class, s.value, len(s.written)
		}
	}
	return c, value, length
}

func startsFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return formulae.ContinuesName(first) || strings.ContainsRune("([∀∃⊤", first)
}

func leadingWord(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return text[:len(text)-len(strings.TrimLeftFunc(text[i:], formulae.ContinuesName))]
		} else if !inName[text[i]] {
			return text[:i]
		}
	}
	return text
}

// LeadingString returns the string that text starts with, in its quotes. One
// that is not closed reaches to the end of the line.
func LeadingString(text string) (value string, closed bool) {
	i := 1
	for escaped := false; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == '"' && !escaped {
			return text[:i+1], true
		}
		escaped = text[i] == '\\' && !escaped
	}
	return text[:i], false
}

// SkipSpace returns text without its leading space, line breaks and comments.
func SkipSpace(text string) string {
	for text != "" {
		switch b := text[0]; {
		case b == ' ' || '\t' <= b && b <= '\r':
			text = text[1:]
		case b == ';' || b == '/' && strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		case b < utf8.RuneSelf:
			return text
		default:
			r, size := utf8.DecodeRuneInString(text)
			if !unicode.IsSpace(r) {
				return text
			}
			text = text[size:]
		}
	}
	return text
}
