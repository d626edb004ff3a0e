package syntax

import (
	"errors"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Terms and formulae share one grammar, because "(l+1)[int]" and "(f * g)"
// start alike. The resolver knows which is due, and applies precedence.

type expression struct {
	First *operand `parser:"@@"`
	Rest  []*link  `parser:"@@*"`
}

type link struct {
	Operator token    `parser:"@(Infix | 'div' | 'mod')"`
	Operand  *operand `parser:"@@"`
}

type operand struct {
	Negated  bool          `parser:"@'-'?"`
	Path     []*atom       `parser:"@@ ('.' @@)*"`
	Contents []*expression `parser:"('[':Punct @@ (',' @@)* ']')?"`
}

type atom struct {
	Start     token         `parser:"  @Word"`
	Called    bool          `parser:"    (@'(':Punct"`
	Arguments []*expression `parser:"    (@@ (',' @@)*)? ')')?"`
	Other     *otherAtom    `parser:"| @@"`
}

type otherAtom struct {
	Pos         lexer.Position
	Number      token         `parser:"  @Number"`
	Group       *expression   `parser:"| '(' @@ ')'"`
	Fact        *expression   `parser:"| '[' @@"`
	Comparisons []*comparison `parser:"    @@* ']'"`
	Code        *codeType     `parser:"| 'code' @@"`
	Binder      string        `parser:"| @('forall' | 'exists')"`
	Variables   []*variable   `parser:"    @@ (',' @@)* '.'"`
	Body        *expression   `parser:"    @@"`
}

type comparison struct {
	Relation token       `parser:"@(Relation | 'in')"`
	Right    *expression `parser:"@@"`
}

type variable struct {
	Name token `parser:"@(Word | Keyword)"`
	Kind token `parser:"(':' @Word)?"`
}

type codeType struct {
	Variables []*variable `parser:"('forall' @@ (',' @@)* '.')*"`
	Body      *expression `parser:"'{' @@ '}'"`
}

type definition struct {
	Name   token       `parser:"'def' @(Word | Keyword)"`
	Params []*variable `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Body   *expression `parser:"'=' @@"`
}

// A sequent is the one place that looks two tokens ahead.
type sequent struct {
	Variables []*variable `parser:"((?= Word (':' | ',')) @@ (',' @@)* '||' | '||')?"`
	Left      *expression `parser:"@@?"`
	Right     *expression `parser:"'|-' @@"`
}

type problem struct {
	Definitions []*definition `parser:"@@*"`
	Sequent     *sequent      `parser:"@@"`
}

type lemma struct {
	Name    token    `parser:"'lemma' @Word ':'"`
	Sequent *sequent `parser:"@@"`
}

type signature struct {
	Variables []*variable   `parser:"('forall' @@ (',' @@)* '.')*"`
	Requires  []*expression `parser:"( 'requires' '{' @@ '}'"`
	Stack     []*expression `parser:"| 'stack' '{' @@ '}'"`
	Ensures   []*expression `parser:"| 'ensures' '{' @@ '}')*"`
}

type witnesses struct {
	List []*witness `parser:"'with' @@ (',' @@)*"`
}

type sharing struct {
	Register token         `parser:"@Word"`
	Fields   []*expression `parser:"'[' @@ (',' @@)* ']'"`
}

type witness struct {
	Name  token       `parser:"@Word '='"`
	Value *expression `parser:"@@"`
}

// productions lists the roots, so that the grammar is built once.
type productions struct {
	Problem   *problem   `parser:"  '1' @@"`
	Lemma     *lemma     `parser:"| @@"`
	Witnesses *witnesses `parser:"| @@"`
	Signature *signature `parser:"| '2' @@"`
	Sharing   *sharing   `parser:"| '3' @@"`
}

var grammar = sync.OnceValue(func() *participle.Parser[productions] {
	return participle.MustBuild[productions](participle.Lexer(vocabulary{}), participle.UseLookahead(0))
})

// parse reads all of text as the production P. It fails by panicking with an *Error.
func parse[P any](text Text) *P {
	parser, err := participle.ParserForProduction[P](grammar())
	if err != nil {
		panic(err)
	}
	tokens, err := lexer.Upgrade(&scanner{Text: text})
	if err != nil {
		panic(err)
	}
	tree, err := parser.ParseFromLexer(tokens)
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		panic(explain(unexpected, text))
	} else if err != nil {
		panic(errorAt(*tokens.Peek(), TooLarge, "a formula has more than %d parts in a row", participle.MaxIterations))
	}
	return tree
}

// explain rewords participle's error, which quotes the grammar.
func explain(err *participle.UnexpectedTokenError, text Text) *Error {
	t := err.Unexpected
	found := "the end of the text"
	if !t.EOF() {
		found = Quote(text.Body[pos(t)-text.Pos : t.Pos.Column-int(text.Pos)])
	}
	_, rule, ok := strings.Cut(err.Message(), " (expected ")
	if !ok {
		if t.EOF() {
			return errorAt(t, Malformed, "expected a formula")
		}
		return errorAt(t, Malformed, "unexpected %s", found)
	}
	due, _, _ := strings.Cut(strings.TrimLeft(strings.TrimSuffix(rule, ")"), "("), " ")
	switch due {
	case "Expression", "Operand", "Atom", "Sequent":
		due = "a formula or a term"
	case "Variable", "Witness", "<word>":
		due = "a name"
	case "CodeType":
		due = `"{"`
	}
	return errorAt(t, Malformed, "expected %s, found %s", due, found)
}

// start returns the first token, or just its position.
func (a *atom) start() token {
	switch {
	case a.Other == nil:
		return a.Start
	case a.Other.Number.Type == number:
		return a.Other.Number
	}
	return token{Pos: a.Other.Pos}
}

func (o *operand) start() token    { return o.Path[0].start() }
func (e *expression) start() token { return e.First.start() }

// only returns the atom that is all of o, or nil.
func (o *operand) only() *atom {
	if o.Negated || len(o.Path) > 1 || o.Contents != nil {
		return nil
	}
	return o.Path[0]
}
