// Package ir is the language between talml's passes: first-order functions on
// ground types, with explicit closures. Package regions fills in its regions.
package ir

import "github.com/talcheck/tal/formulae"

// A Type says how values are laid out. Equal types are one pointer.
//
// A value of the type lies in Regions regions. The first holds the object that
// it points at; a closure's second is its latent region, which stands for all
// else that calling it touches. The regions of the type's arguments follow,
// and past a certain number they are all one.
type Type struct {
	Kind    Kind
	Name    string
	Regions int

	// Variants are the objects that a value may point at. If there are several,
	// each starts with its index. If Nullable, the value may also be 0.
	Variants [][]Field
	Nullable bool

	Arg, Result Field // of a Function
}

// A Kind is a family of types.
type Kind uint8

const (
	Integers Kind = iota
	Tuple
	Data
	Ref
	Function
)

// Word is the type of integers, booleans, unit and enumerations.
var Word = &Type{Name: "int"}

// Tagged reports whether objects start with the index of their variant.
func (t *Type) Tagged() bool { return len(t.Variants) > 1 }

// A Field is a part of a type. Slots says which of the whole's regions are the part's.
type Field struct {
	Type  *Type
	Slots []int
}

// Of returns the field's regions, given those of the whole.
func (f Field) Of(whole []*Region) []*Region {
	regions := make([]*Region, len(f.Slots))
	for i, slot := range f.Slots {
		regions[i] = whole[slot]
	}
	return regions
}

// A Region is a region variable of one function.
type Region struct {
	// Live says that the function, or one that it calls, reads or allocates here.
	// Any other region only appears in types, and pointers into it may dangle.
	Live bool
	// Allocated says that it allocates here, and so needs the region's handle.
	Allocated bool
}

// A Var is a parameter, or a variable of a pattern.
type Var struct {
	Type    *Type
	Regions []*Region
	Used    bool
}

// A Func is a function without free variables.
type Func struct {
	Name   string
	Pos    formulae.Pos
	Params []*Var
	Body   *Exp
	// Formals are the regions that it is polymorphic in.
	Formals []*Region
}

// An Op is the form of an expression.
type Op uint8

const (
	Constant Op = iota // Value: an integer, or the 0 of a nullable type
	Variable           // Var
	New                // an object of variant Value, with fields Args
	Select             // field Value of Args[0], whose type has one variant
	Assign             // Args[0] := Args[1]
	If                 // Args[0] is not 0, then Args[1], else Args[2]
	Match              // the first of Rules that matches Args; the last one always does
	Call               // Func, with Args
	Closure            // Func, with Args for all its parameters but the first
	Apply              // the closure Args[0], to Args[1]
	Stop               // the program, with Message

	// These take two Args.
	Add
	Subtract
	Multiply
	Divide
	Modulo
	Less
	Greater
	Equal // integers
	Same  // pointers
)

// An Exp is an expression. Its Op says which fields it uses.
type Exp struct {
	Op      Op
	Pos     formulae.Pos
	Type    *Type
	Args    []*Exp
	Value   int64
	Var     *Var
	Func    *Func
	Rules   []Rule
	Message string

	Regions []*Region // of its value
	Actuals []*Region // for Func's Formals
	Local   *Region   // if set, is made before the expression and ended after it
}

// A Rule has a pattern for each subject of a Match.
type Rule struct {
	Patterns []*Pattern
	Body     *Exp
}

// A Pattern tests a value, and binds Var to it unless that is nil.
type Pattern struct {
	Test   Test
	Var    *Var
	Value  int64
	Fields []*Pattern
}

// Matters reports whether the pattern needs its value.
func (p *Pattern) Matters() bool { return p.Test != Anything || p.Var != nil && p.Var.Used }

// A Test is what a pattern asks of a value.
type Test uint8

const (
	Anything   Test = iota
	IsConstant      // Value
	IsVariant       // Value, with Fields
)

// Children calls visit on the expressions directly inside e, saying of each
// whether its value is e's.
func (e *Exp) Children(visit func(child *Exp, tail bool)) {
	for i, arg := range e.Args {
		visit(arg, e.Op == If && i > 0)
	}
	for _, rule := range e.Rules {
		visit(rule.Body, true)
	}
}

// Walk calls visit on e and on every expression inside it.
func (e *Exp) Walk(visit func(*Exp)) {
	visit(e)
	e.Children(func(child *Exp, _ bool) { child.Walk(visit) })
}
