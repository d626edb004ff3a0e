package syntax

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// The limits of a source text.
const (
	maxBytes   = 1 << 20
	maxNesting = 1000
	// maxTokens bounds one declaration at the top, since a chain of operators
	// or a list makes a tree as deep as it is long.
	maxTokens = 200_000
)

const (
	symbol   = "[-!%&$#+/:<=>?@\\\\~`^|*]"
	reserved = "and andalso as case datatype do else end fn fun if in infix infixr let local nonfix of op orelse rec then type val while | = => -> : #"
)

var (
	tokens = lexer.MustStateful(lexer.Rules{
		"Root": {
			{Name: "space", Pattern: `\s+`},
			{Name: "Comment", Pattern: `\(\*`, Action: lexer.Push("Comment")},
			{Name: "Real", Pattern: `~?\d+(\.\d+|[eE]~?\d+)`},
			{Name: "Word", Pattern: `0wx?[[:xdigit:]]+`},
			{Name: "Integer", Pattern: `~?(0x[[:xdigit:]]+|\d+)`},
			{Name: "TypeVar", Pattern: `'[\w']+`},
			{Name: "Name", Pattern: `([A-Z][\w']*\.)*[A-Za-z][\w']*`},
			{Name: "Symbol", Pattern: symbol + "+"},
			{Name: "Reserved", Pattern: `[][(),;_]`},
			{Name: "Other", Pattern: `(?s:.)`},
		},
		"Comment": {
			{Name: "Comment", Pattern: `\(\*`, Action: lexer.Push("Comment")},
			{Name: "CommentEnd", Pattern: `\*\)`, Action: lexer.Pop()},
			{Name: "text", Pattern: `[^(*]+|[(*]`},
		},
	})
	kinds  = tokens.Symbols()
	parser = sync.OnceValue(func() *participle.Parser[Program] {
		return participle.MustBuild[Program](participle.Lexer(tokens), participle.UseLookahead(0))
	})

	// unsupported has the words that start a feature which talml lacks.
	unsupported = map[string]string{
		"exception": "exceptions", "raise": "exceptions", "handle": "exceptions",
		"structure": "modules", "signature": "modules", "functor": "modules", "struct": "modules", "sig": "modules", "open": "modules",
		"abstype": "abstype declarations", "withtype": "withtype declarations",
		`"`: "strings and characters", "{": "records",
	}
	// expectation is how participle says that it wanted one particular token.
	expectation = regexp.MustCompile(`^"[^"]+"`)
)

// Pos converts the position of a node.
func Pos(at lexer.Position) formulae.Pos { return formulae.Pos(at.Offset + 1) }

// Fail ends a pass of the compiler. [Catch] turns its panic back into a value.
func Fail(code diag.Code, pos formulae.Pos, format string, args ...any) {
	panic(diag.Diagnostic{Pos: pos, Code: code, Message: fmt.Sprintf(format, args...)})
}

// Catch runs passes, and returns the fault at which one of them failed.
func Catch(passes func()) (faults []diag.Diagnostic) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case diag.Diagnostic:
			faults = append(faults, r)
		default:
			panic(r)
		}
	}()
	passes()
	return nil
}

// Parse parses a program, or calls [Fail].
func Parse(text string) *Program {
	if len(text) > maxBytes {
		Fail(diag.MLTooLarge, 0, "the file is longer than %d bytes", maxBytes)
	}
	raw, _ := tokens.LexString("", text) // neither can fail: every character is some token
	input, _ := lexer.Upgrade(&screen{Lexer: raw, open: []int{0}})
	program, err := parser().ParseFromLexer(input)
	if fault, ok := errors.AsType[participle.Error](err); ok {
		Fail(diag.MLSyntax, Pos(fault.Position()), "%s", describe(fault))
	}
	return program
}

func describe(fault participle.Error) string {
	unexpected, ok := fault.(*participle.UnexpectedTokenError)
	if !ok {
		return "something is missing or misplaced here"
	}
	message := fmt.Sprintf("unexpected %q", unexpected.Unexpected.Value)
	if unexpected.Unexpected.EOF() {
		message = "unexpected end of file"
	}
	if _, wanted, _ := strings.Cut(fault.Message(), "(expected "); expectation.MatchString(wanted) {
		message += "; expected " + expectation.FindString(wanted)
	}
	if message == `unexpected "="; expected "=>"` {
		message += ", or parentheses around the case or fn that ends the clause before"
	}
	return message
}

// A screen stands between the lexer and the parser. It drops comments, marks
// reserved words, and refuses unsupported features and what is too deep or too long.
type screen struct {
	lexer.Lexer
	depth  int   // brackets and forms that are open
	open   []int // the depth just inside each open bracket
	tokens int   // in the latest declaration at the top
}

var reservedWords = strings.Fields(reserved)

// Next implements lexer.Lexer.
func (s *screen) Next() (lexer.Token, error) {
	token, err := s.Lexer.Next()
	for token.Type == kinds["Comment"] {
		s.skipComment(token)
		token, err = s.Lexer.Next()
	}
	switch pos := Pos(token.Pos); {
	case unsupported[token.Value] != "":
		Fail(diag.MLUnsupported, pos, "%s are not supported", unsupported[token.Value])
	case token.Type == kinds["Real"] || token.Type == kinds["Word"]:
		Fail(diag.MLUnsupported, pos, "numbers other than integers are not supported")
	case token.Type == kinds["Other"]:
		Fail(diag.MLSyntax, pos, "unexpected %q", token.Value)
	case slices.Contains(reservedWords, token.Value):
		token.Type = kinds["Reserved"]
	}
	s.nest(token)
	return token, err
}

func (s *screen) skipComment(start lexer.Token) {
	for depth := 1; depth > 0; {
		switch token, _ := s.Lexer.Next(); {
		case token.EOF():
			Fail(diag.MLSyntax, Pos(start.Pos), "this comment is never closed")
		case token.Type == kinds["Comment"]:
			depth++
		default:
			depth--
		}
	}
}

// nest bounds the parser's recursion. A form such as fn has no closing word, so
// it counts as open until its bracket closes or the next item in that starts.
func (s *screen) nest(token lexer.Token) {
	last := len(s.open) - 1
	switch token.Value {
	case "(", "[", "let", "local":
		s.depth++
		s.open = append(s.open, s.depth)
	case ")", "]", "end":
		if last > 0 {
			s.depth, s.open = s.open[last]-1, s.open[:last]
		}
	case "fn", "case", "if", "while", "as", "->":
		s.depth++
	case "val", "fun", "and", "datatype", "type":
		if last == 0 {
			s.tokens = 0
		}
		fallthrough
	case ",", ";":
		s.depth = s.open[last]
	}
	if s.tokens++; s.tokens > maxTokens {
		Fail(diag.MLTooLarge, Pos(token.Pos), "this declaration has more than %d tokens", maxTokens)
	}
	if s.depth > maxNesting {
		Fail(diag.MLTooLarge, Pos(token.Pos), "this is nested more than %d deep", maxNesting)
	}
}
