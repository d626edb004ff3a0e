// Package typed infers the types of a Standard ML program, in the manner of
// Hindley and Milner, and elaborates it into a small tree.
package typed

import "github.com/talcheck/tal/formulae"

// An Op is the form of an expression or a pattern.
type Op uint8

const (
	Integer   Op = iota // Value
	Variable            // Var; as a pattern, it also matches Args[0] if there is one
	Construct           // Constructor; as a pattern, applied to Args[0] if it takes one
	Tuple               // Args
	Wildcard            // only as a pattern
	Primitive           // the built-in function Name
	Select              // the function that takes field Value of a tuple, from 0
	Apply               // Args[0] to Args[1]
	If                  // Args[0] then Args[1] else Args[2]
	Fn                  // Rules
	Case                // Args[0] of Rules
	Let                 // Decls in Args[0]
)

// A Node is an expression or a pattern. Its Op says which fields it uses.
type Node struct {
	Op          Op
	Pos         formulae.Pos // 0 in the prelude
	Type        *Type
	Value       int64
	Name        string
	Var         *Var
	Constructor *Constructor
	Args        []*Node
	Rules       []Rule
	Decls       []*Decl
}

// A Rule has one pattern for each curried argument.
type Rule struct {
	Patterns []*Node
	Body     *Node
}

// A Var is one declaration of a name.
type Var struct {
	Name string
	Type *Type
}

// A Decl binds the variables of a pattern. Or, if Functions is set, it declares
// functions that may call each other.
type Decl struct {
	Pattern, Exp *Node
	// Polymorphic lists the variables of the pattern, if they may be used at several types.
	Polymorphic []*Var
	Functions   []*Function
}

// A Function is a variable that is bound to clauses.
type Function struct {
	Var   *Var
	Pos   formulae.Pos
	Rules []Rule
}

// isValue reports whether evaluating e plainly has no effect, so that its type
// may be generalized.
func (e *Node) isValue() bool {
	switch e.Op {
	case If, Case, Let:
		return false
	case Apply:
		return e.Args[0].Op == Construct && e.Args[0].Constructor.Of != Ref && e.Args[1].isValue()
	}
	for _, field := range e.Args {
		if !field.isValue() {
			return false
		}
	}
	return true
}
