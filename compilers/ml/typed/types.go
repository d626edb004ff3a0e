package typed

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Type is a type constructor with its arguments, or else a variable.
type Type struct {
	Con  *Con // nil for a variable
	Args []*Type

	link     *Type // what a variable has been found to be
	level    int   // how many declarations enclose a variable's scope, or generic
	equality bool  // the variable stands only for types that admit equality
	written  string
}

// generic is the level of a variable that each use replaces.
const generic = math.MaxInt

// A Con is a type constructor.
type Con struct {
	Name         string
	Params       []*Type
	Constructors []*Constructor
	// Constants are the constructors that take no argument.
	Constants []*Constructor

	holdsFunctions bool // and so its values cannot be compared
}

func (con *Con) addConstructor(arg *Type) *Constructor {
	k := &Constructor{con, len(con.Constructors), arg}
	if con.Constructors = append(con.Constructors, k); arg == nil {
		con.Constants = append(con.Constants, k)
	}
	return k
}

// A Constructor makes the values of a datatype.
type Constructor struct {
	Of    *Con
	Index int
	Arg   *Type // in terms of Of.Params; nil for a constant
}

// The built-in type constructors. The empty product is unit.
var (
	Int     = &Con{Name: "int"}
	Arrow   = &Con{Name: "->", holdsFunctions: true}
	Product = &Con{Name: "*"}
	Ref     = builtIn("ref", 1, func(self *Type) []*Type { return self.Args })

	boolCon = builtIn("bool", 0, func(*Type) []*Type { return []*Type{nil, nil} })
	listCon = builtIn("list", 1, func(self *Type) []*Type { return []*Type{nil, product(self.Args[0], self)} })

	intType, boolType, unitType = apply(Int), apply(boolCon), product()
)

// builtIn makes a datatype from the arguments of its constructors.
func builtIn(name string, arity int, args func(self *Type) []*Type) *Con {
	con := &Con{Name: name}
	for range arity {
		con.Params = append(con.Params, &Type{level: generic})
	}
	for _, arg := range args(apply(con, con.Params...)) {
		con.addConstructor(arg)
	}
	return con
}

func apply(con *Con, args ...*Type) *Type { return &Type{Con: con, Args: args} }
func arrow(from, to *Type) *Type          { return apply(Arrow, from, to) }
func product(fields ...*Type) *Type       { return apply(Product, fields...) }

func (c *Constructor) scheme() *Type {
	result := apply(c.Of, c.Of.Params...)
	if c.Arg == nil {
		return result
	}
	return arrow(c.Arg, result)
}

// Resolve returns what t has been found to be.
func (t *Type) Resolve() *Type {
	for t.link != nil {
		if t.link.link != nil {
			t.link = t.link.link
		}
		t = t.link
	}
	return t
}

// A printer names variables alike in all the types of one message.
type printer struct {
	vars    []*Type
	printed int
}

const maxPrinted = 60

// How tightly a context binds a type.
const (
	loosely = iota
	beforeArrow
	inProduct
)

func (p *printer) print(t *Type, context int) string {
	if p.printed++; p.printed > maxPrinted {
		return "..."
	}
	each := func(context int, separator string) string {
		var parts []string
		for _, arg := range t.Args {
			parts = append(parts, p.print(arg, context))
		}
		return strings.Join(parts, separator)
	}
	bracket := func(needed bool, text string) string {
		if needed {
			return "(" + text + ")"
		}
		return text
	}
	switch t = t.Resolve(); {
	case t.Con == nil:
		return p.name(t)
	case t.Con == Arrow:
		return bracket(context > loosely, p.print(t.Args[0], beforeArrow)+" -> "+p.print(t.Args[1], loosely))
	case t.Con == Product && len(t.Args) == 0:
		return "unit"
	case t.Con == Product:
		return bracket(context == inProduct, each(inProduct, " * "))
	case len(t.Args) == 0:
		return t.Con.Name
	}
	return bracket(len(t.Args) > 1, each(inProduct, ", ")) + " " + t.Con.Name
}

func (p *printer) name(v *Type) string {
	if v.written != "" {
		return v.written
	}
	if !slices.Contains(p.vars, v) {
		p.vars = append(p.vars, v)
	}
	quotes := "'"
	if v.equality {
		quotes = "''"
	}
	return fmt.Sprintf("%s%c", quotes, 'Z'-slices.Index(p.vars, v)%26)
}
