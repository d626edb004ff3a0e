// Package syntax parses Standard ML.
//
// Programs declare their own infix operators, so the grammar leaves a run of
// atoms flat, for the type checker to group.
package syntax

import "github.com/alecthomas/participle/v2/lexer"

// A Program is a whole file.
type Program struct {
	Items []*Item `parser:"( @@ | ';' )*"`
}

// An Item is a declaration, or an expression that stands for "val it = ...".
type Item struct {
	Decl *Decl `parser:"  @@"`
	Exp  *Exp  `parser:"| @@"`
}

// A Decl is a declaration. One field is set.
type Decl struct {
	Val       *Val            `parser:"  @@"`
	Fun       *Fun            `parser:"| @@"`
	Datatypes []*Datatype     `parser:"| 'datatype' @@ ( 'and' @@ )*"`
	Types     []*Abbreviation `parser:"| 'type' @@ ( 'and' @@ )*"`
	Local     *Local          `parser:"| @@"`
	Fixity    *Fixity         `parser:"| @@"`
}

// A Val binds patterns to values, all at once.
type Val struct {
	Params   []string   `parser:"'val' ( @TypeVar | (?= '(' TypeVar ) '(' @TypeVar ( ',' @TypeVar )* ')' )?"`
	Rec      bool       `parser:"@'rec'?"`
	Bindings []*Binding `parser:"@@ ( 'and' @@ )*"`
}

// A Binding is one equation of a Val.
type Binding struct {
	Pattern *Pattern `parser:"@@ '='"`
	Exp     *Exp     `parser:"@@"`
}

// A Fun declares functions that may call each other.
type Fun struct {
	Params    []string    `parser:"'fun' ( @TypeVar | (?= '(' TypeVar ) '(' @TypeVar ( ',' @TypeVar )* ')' )?"`
	Functions []*Function `parser:"@@ ( 'and' @@ )*"`
}

// A Function is the clauses of one function.
type Function struct {
	Clauses []*Clause `parser:"@@ ( '|' @@ )*"`
}

// A Clause has the function's name among the atoms of its head.
type Clause struct {
	Head   []*PatternAtom `parser:"@@+"`
	Result *Type          `parser:"( ':' @@ )? '='"`
	Body   *Exp           `parser:"@@"`
}

// A TypeHead is the parameters and name of a type that is being declared.
type TypeHead struct {
	Params []string `parser:"( @TypeVar | '(' @TypeVar ( ',' @TypeVar )* ')' )?"`
	Name   string   `parser:"@Name"`
}

// A Datatype declares a type by its constructors.
type Datatype struct {
	Head         TypeHead       `parser:"@@ '='"`
	Constructors []*Constructor `parser:"@@ ( '|' @@ )*"`
}

// A Constructor has a nil Arg if it is a constant.
type Constructor struct {
	Pos  lexer.Position
	Name string `parser:"'op'? @( Name | Symbol )"`
	Arg  *Type  `parser:"( 'of' @@ )?"`
}

// An Abbreviation names a type.
type Abbreviation struct {
	Head TypeHead `parser:"@@ '='"`
	Type *Type    `parser:"@@"`
}

// A Local has declarations that only its public ones see.
type Local struct {
	Private []*Decl `parser:"'local' ( @@ | ';' )*"`
	Public  []*Decl `parser:"'in' ( @@ | ';' )* 'end'"`
}

// A Fixity makes names infix, or no longer so.
type Fixity struct {
	Pos        lexer.Position
	Keyword    string   `parser:"@( 'infix' | 'infixr' | 'nonfix' )"`
	Precedence string   `parser:"@Integer?"`
	Names      []string `parser:"@( Name | Symbol | '=' )+"`
}

// An Exp is a disjunction.
type Exp struct {
	Pos          lexer.Position
	Alternatives []*Conjunction `parser:"@@ ( 'orelse' @@ )*"`
}

// A Conjunction is operands joined by andalso.
type Conjunction struct {
	Operands []*Operand `parser:"@@ ( 'andalso' @@ )*"`
}

// An Operand is a form that starts with a keyword, or else a run of atoms.
type Operand struct {
	Pos   lexer.Position
	Fn    []*Rule `parser:"  'fn' @@ ( '|' @@ )*"`
	Case  *Exp    `parser:"| 'case' @@ 'of'"`
	Rules []*Rule `parser:"  @@ ( '|' @@ )*"`
	If    []*Exp  `parser:"| 'if' @@ 'then' @@ 'else' @@"`
	While []*Exp  `parser:"| 'while' @@ 'do' @@"`
	Atoms []*Atom `parser:"| @@+"`
	Types []*Type `parser:"  ( ':' @@ )*"`
}

// A Rule is one arm of a case or a fn.
type Rule struct {
	Pattern *Pattern `parser:"@@ '=>'"`
	Body    *Exp     `parser:"@@"`
}

// An Atom is an expression that needs no parentheses.
type Atom struct {
	Pos      lexer.Position
	Integer  string  `parser:"  @Integer"`
	Op       bool    `parser:"| @'op'?"`
	Name     string  `parser:"  @( Name | Symbol | '=' )"`
	Selector string  `parser:"| '#' @Integer"`
	Bracket  string  `parser:"| @'('"`
	First    *Exp    `parser:"  ( @@"`
	Others   []*Exp  `parser:"    ( ( ',' @@ )+"`
	Then     []*Exp  `parser:"    | ( ';' @@ )+ )? )? ')'"`
	List     bool    `parser:"| @'['"`
	Elements []*Exp  `parser:"  ( @@ ( ',' @@ )* )? ']'"`
	Decls    []*Decl `parser:"| 'let' ( @@ | ';' )*"`
	Body     []*Exp  `parser:"  'in' @@ ( ';' @@ )* 'end'"`
}

// A Pattern is a run of atoms, which may name what a further pattern matches.
type Pattern struct {
	Pos   lexer.Position
	Atoms []*PatternAtom `parser:"@@+"`
	Types []*Type        `parser:"( ':' @@ )*"`
	As    *Pattern       `parser:"( 'as' @@ )?"`
}

// A PatternAtom is a pattern that needs no parentheses.
type PatternAtom struct {
	Pos      lexer.Position
	Integer  string     `parser:"  @Integer"`
	Wildcard bool       `parser:"| @'_'"`
	Op       bool       `parser:"| @'op'?"`
	Name     string     `parser:"  @( Name | Symbol )"`
	Tuple    []*Pattern `parser:"| '(' ( @@ ( ',' @@ )* )? ')'"`
	List     bool       `parser:"| @'['"`
	Elements []*Pattern `parser:"  ( @@ ( ',' @@ )* )? ']'"`
}

// A Type is a product, or a function from one.
type Type struct {
	Factors []*TypeFactor `parser:"@@ ( '*' @@ )*"`
	Result  *Type         `parser:"( '->' @@ )?"`
}

// A TypeFactor is a variable, a name or a list of types, then type constructors.
type TypeFactor struct {
	Pos   lexer.Position
	Var   string   `parser:"( ( @TypeVar"`
	Args  []*Type  `parser:"  | '(' @@ ( ',' @@ )* ')' )"`
	Names []string `parser:"  @Name* | @Name+ )"`
}
