package syntax

import (
	"strings"

	"github.com/talcheck/tal/formulae"
)

// The limits of one formula or declaration.
const (
	MaxDepth     = 1000 // of brackets, binders, wands and paths together
	MaxTokens    = 5_000_000
	MaxMonomials = 100     // distinct variables in a sum
	maxDigits    = 64      // of a number
	maxPiece     = 250_000 // tokens in a binder or a header, where a pair of brackets is one
)

// A scanner cuts a text into tokens, one by one.
type scanner struct {
	Text
	offset int
}

// next sets t to the next token, whose value is empty at the end of the text.
func (s *scanner) next(t *token) *Error {
	rest := SkipSpace(s.Body[s.offset:])
	if rest == "" {
		*t = token{pos: s.at(s.offset)}
		return nil
	}
	start := len(s.Body) - len(rest)
	class, value, length := firstToken(rest)
	s.offset = start + length
	*t = token{value: value, pos: s.at(start), end: s.at(s.offset), class: class}
	switch {
	case length == 0:
		t.end = s.at(start + len(value))
		return errorAt(t, Malformed, "unexpected character %s", Quote(value))
	case class == number && length > maxDigits:
		return errorAt(t, TooLarge, "a number has more than %d digits", maxDigits)
	}
	return nil
}

func (s *scanner) at(offset int) formulae.Pos {
	if s.Pinned {
		return s.Pos
	}
	return s.Pos + formulae.Pos(offset)
}

// A level is the text, or a bracket in it that is open.
type level struct {
	first int // the index of its first token among the unfinished
	depth int // of the brackets around it, and of its binders and wands so far
	steps int // in the current path
}

// nest returns the tokens of a text, with those in brackets put inside them.
func (p *parser) nest(text Text) []token {
	s, tokens := scanner{Text: text}, &p.tokens
	here, outer := level{first: tokens.size()}, make([]level, 0, 16)
	previous := closing
	for count := 0; ; count++ {
		before := s.offset
		t := tokens.add()
		if err := s.next(t); err != nil {
			panic(err)
		}
		if t.class != dot && t.class != brackets && previous != dot {
			here.steps = 0
		}
		afterCode := previous == codeKeyword
		switch previous = t.class; t.class {
		case parens, brackets, braces:
			if len(outer) == 0 && t.class != braces && strings.Contains(text.Body[before:s.offset], "\n") {
				t.class += detachedParens - parens
			}
			outer, here = append(outer, here), level{first: tokens.size(), depth: here.depth + here.steps + 1}
		case closing:
			if len(outer) == 0 && t.value != "" {
				panic(errorAt(t, Malformed, "this %s closes nothing", Quote(t.value)))
			} else if len(outer) == 0 {
				return tokens.finish(here.first)
			}
			checkPair(&tokens.unfinished[here.first-1], t)
			inside := tokens.finish(here.first)
			tokens.unfinished[here.first-1].inside = inside
			outer, here = outer[:len(outer)-1], outer[len(outer)-1]
		case defKeyword:
			if len(outer) == 0 {
				here.depth = 0
			}
		case forallKeyword, existsKeyword, infix:
			if !afterCode && (t.class != infix || t.value == "-o") { // code's binder ends with its braces, which count
				here.depth++
			}
		case dot:
			here.steps++
		}
		if here.depth+here.steps > MaxDepth {
			panic(errorAt(t, TooDeep, "a formula nests more than %d deep", MaxDepth))
		}
		if count == MaxTokens {
			panic(errorAt(t, TooLarge, "a formula has more than %d tokens", MaxTokens))
		}
	}
}

func checkPair(opening, closer *token) {
	due := ")"
	switch opening.value {
	case "[":
		due = "]"
	case "{":
		due = "}"
	}
	if closer.value == "" {
		panic(errorAt(opening, Malformed, "this %s is never closed", Quote(opening.value)))
	} else if closer.value != due {
		panic(errorAt(closer, Malformed, "expected %s before %s", Quote(due), Quote(closer.value)))
	}
}
