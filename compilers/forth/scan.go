package forth

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/talcheck/tal/formulae"
)

func isSpace(r rune) bool { return r <= ' ' || unicode.IsSpace(r) }

// next returns the next word of the text, or "" at its end.
func (p *parser) next() string {
	rest := strings.TrimLeftFunc(p.text[p.at:], isSpace)
	start, length := len(p.text)-len(rest), strings.IndexFunc(rest, isSpace)
	if length < 0 {
		length = len(rest)
	}
	if p.at = start + length; !p.inPrelude && length > 0 {
		p.pos = formulae.Pos(start + 1)
	}
	return rest[:length]
}

// peek reports whether the next word is this one.
func (p *parser) peek(key string) bool {
	at, pos := p.at, p.pos
	next := p.next()
	p.at, p.pos = at, pos
	return strings.EqualFold(next, key)
}

// accept takes the next word if it is this one.
func (p *parser) accept(key string) bool { return p.peek(key) && p.next() != "" }

// name returns the word that the latest one takes from the text.
func (p *parser) name() string {
	name := p.next()
	if name == "" {
		panic(fault(Misplaced, p.pos, "a name must follow this word"))
	}
	return name
}

// until returns the text up to a delimiter, and passes both.
func (p *parser) until(delimiter string) (text string, found bool) {
	text, rest, found := strings.Cut(p.text[p.at:], delimiter)
	p.at = len(p.text) - len(rest)
	return text, found
}

// quoted returns the rest of a string, which ends on its line.
func (p *parser) quoted(delimiter string) string {
	text, found := p.until(delimiter)
	if !found || strings.Contains(text, "\n") {
		panic(fault(Misplaced, p.pos, "this string has no closing %s on its line", delimiter))
	}
	_, space := utf8.DecodeRuneInString(text)
	return text[space:]
}
