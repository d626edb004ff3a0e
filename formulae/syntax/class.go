package syntax

import (
	"errors"
	"io"

	"github.com/alecthomas/participle/v2/lexer"
)

// A class is all that the grammar sees of a token.
type class uint8

const (
	closing class = iota // a closing bracket, or the end of the text
	word
	number
	quoted
	infix
	minus
	relation
	dot
	comma
	colon
	equals
	bars
	turnstile

	// An opening bracket stands for all up to the one that closes it. One that
	// starts a line, outside all others, is detached from what is before it.
	// That ends a definition which a sequent follows.
	parens
	brackets
	braces
	detachedParens
	detachedBrackets

	forallKeyword
	existsKeyword
	codeKeyword
	inKeyword
	defKeyword

	// These are names too.
	lemmaWord
	requiresWord
	ensuresWord
	stackWord
)

// The types of token that the grammar names.
const (
	wordType lexer.TokenType = iota + 1
	keywordType
	numberType
	stringType
	attachedType
	otherType
)

// terminals says what participle is shown for each class.
var terminals = [...]lexer.Token{
	closing: {Type: lexer.EOF}, word: {Type: wordType}, number: {Type: numberType}, quoted: {Type: stringType},
	infix: {Type: otherType}, relation: {Type: otherType}, bars: {Type: otherType}, turnstile: {Type: otherType},
	minus: {Type: otherType, Value: "-"}, dot: {Type: otherType, Value: "."}, comma: {Type: otherType, Value: ","},
	colon: {Type: otherType, Value: ":"}, equals: {Type: otherType, Value: "="},

	parens: {Type: attachedType, Value: "()"}, detachedParens: {Type: otherType, Value: "()"},
	brackets: {Type: attachedType, Value: "[]"}, detachedBrackets: {Type: otherType, Value: "[]"},
	braces: {Type: otherType, Value: "{}"},

	forallKeyword: {Type: keywordType, Value: "forall"}, existsKeyword: {Type: keywordType, Value: "exists"},
	codeKeyword: {Type: keywordType, Value: "code"}, inKeyword: {Type: keywordType, Value: "in"},
	defKeyword: {Type: keywordType, Value: "def"},

	lemmaWord: {Type: wordType, Value: "lemma"}, requiresWord: {Type: wordType, Value: "requires"},
	ensuresWord: {Type: wordType, Value: "ensures"}, stackWord: {Type: wordType, Value: "stack"},
}

func classOfWord(name string) class {
	switch name {
	case "forall":
		return forallKeyword
	case "exists":
		return existsKeyword
	case "code":
		return codeKeyword
	case "in":
		return inKeyword
	case "def":
		return defKeyword
	case "lemma":
		return lemmaWord
	case "requires":
		return requiresWord
	case "ensures":
		return ensuresWord
	case "stack":
		return stackWord
	}
	return word
}

// vocabulary names the types of token for participle.
type vocabulary struct{}

func (vocabulary) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"Word": wordType, "Keyword": keywordType, "Number": numberType, "String": stringType, "Attached": attachedType,
	}
}

// Lex is never called, because participle is given a classStream.
func (vocabulary) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// A classStream yields a slot for each token.
type classStream struct {
	tokens []token
	next   int
}

func (s *classStream) Next() (slot, error) {
	if s.next == len(s.tokens) {
		return terminals[closing], nil
	}
	t := terminals[s.tokens[s.next].class]
	t.Pos.Offset = s.next
	s.next++
	return t, nil
}
