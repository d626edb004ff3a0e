package syntax

// The grammar is written in pieces, which stay short however long a formula
// is: a pair of brackets counts as one token, and sequence.go reads the
// operators and commas between pieces. No rule looks past the next token.
//
// Terms and formulae share it, because "(l+1)[int]" and "(f * g)" start alike.
// The resolver knows which is due, and applies precedence.

var (
	operands     = rule[operand]{due: "a formula or a term"}
	codeTypes    = rule[codeType]{due: `"{"`}
	signatures   = rule[signature]{}
	definitions  = rule[definition]{}
	declarations = rule[declaration]{due: "a name"}
	lemmas       = rule[lemma]{}
	witnesses    = rule[witness]{due: "a name"}
	sharings     = rule[sharing]{due: "a register"}
	forms        = rule[form]{due: "a name"}
	data         = rule[datum]{due: "a number"}
)

type operand struct {
	Binder   *binder   `parser:"  @@"` // an expression follows
	Code     *codeType `parser:"| 'code' @@"`
	Negated  bool      `parser:"| @'-'?"`
	Path     []*step   `parser:"  @@ ('.' @@)*"`
	Contents slot      `parser:"  @'[]':Attached?"` // holds a list
}

type step struct {
	Word      slot `parser:"  @Word"`
	Arguments slot `parser:"  @'()':Attached?"`         // holds a list
	Other     slot `parser:"| @(Number | '()' | '[]')"` // a number, a group or a fact
}

type binder struct {
	Variables []*variable `parser:"('forall' | 'exists') @@ (',' @@)* '.'"`
}

type variable struct {
	Name slot `parser:"@(Word | Keyword)"`
	Kind slot `parser:"(':' @Word)?"`
}

type declaration struct {
	Variables []*variable `parser:"@@ (',' @@)*"`
}

type codeType struct {
	Variables []*variable `parser:"('forall' @@ (',' @@)* '.')*"`
	Body      slot        `parser:"@'{}'"`
}

type signature struct {
	Variables []*variable `parser:"('forall' @@ (',' @@)* '.')*"`
	Clauses   []*clause   `parser:"@@*"`
}

type clause struct {
	Keyword slot `parser:"@('requires' | 'ensures' | 'stack')"`
	Body    slot `parser:"@'{}'"`
}

// An expression follows a definition.
type definition struct {
	Name   slot `parser:"'def' @(Word | Keyword)"`
	Params slot `parser:"@'()'? '='"` // holds a declaration, or nothing
}

// A sequent follows a lemma.
type lemma struct {
	Name slot `parser:"'lemma' @Word ':'"`
}

// An expression follows a witness.
type witness struct {
	Name slot `parser:"@Word '='"`
}

type sharing struct {
	Register slot `parser:"@Word"`
	Fields   slot `parser:"@'[]'"` // holds a list
}

// A form is a part of static data.
type form struct {
	Name      slot `parser:"@Word"`
	Arguments slot `parser:"@'()'"` // holds data, with commas between them
}

type datum struct {
	Value slot `parser:"'-' @Number | @(Number | String | Word)"`
}
