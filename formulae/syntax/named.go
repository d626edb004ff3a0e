package syntax

import (
	"fmt"
	"strings"

	"github.com/talcheck/tal/formulae"
)

// constants are the keywords that are formulae by themselves.
var constants = map[string]*formulae.Formula{
	"emp": formulae.Emp, "top": formulae.Top, "false": formulae.False,
	"more<": formulae.MoreDown, "more>": formulae.MoreUp,
	"_": formulae.Any, "int": formulae.Int, "char": formulae.Char, "bool": formulae.Bool,
	"live": formulae.Live, "dead": formulae.Dead,
	"u8": formulae.Narrow(1, false), "u16": formulae.Narrow(2, false), "u32": formulae.Narrow(4, false),
	"i8": formulae.Narrow(1, true), "i16": formulae.Narrow(2, true), "i32": formulae.Narrow(4, true),
}

// constructors are the keywords that need arguments.
var constructors = []string{"S", "ref", "junk", "array"}

func isReserve(name string) bool { return name == "more<" || name == "more>" }

// named resolves a keyword, a variable or a call, into a new node.
func (r *resolver) named(a *atom) *formulae.Formula {
	name, scope := a.Start.Value, r.Scope
	v := r.variable(name, false)
	r.notes.note(a.Start, FormulaName, v, r.defs[name])
	if constant, ok := constants[name]; ok {
		return r.constant(a, *constant)
	}
	if v != nil && !a.Called {
		return formulae.Variable(v)
	}
	if f := r.constructed(a); f != nil {
		return f
	}
	if def, ok := r.defs[name]; ok {
		return r.call(a, def)
	}
	if implied := r.implied[name].Formula; v == nil && implied != nil && !a.Called {
		f := *implied
		return &f
	}
	if v != nil {
		panic(errorAt(a.Start, WrongArguments, "the variable %s takes no arguments", Quote(name)))
	}
	if t, ok := scope.term(name); ok && !a.Called {
		panic(errorAt(a.Start, WrongKind, "%s is %s, but a type or a formula is needed here; the type of exactly e is S(e)", Quote(name), kindNames[t.Kind()]))
	}
	panic(unknown(a.Start, "there is no type, formula or definition %s", func() []string { return scope.candidates(false) }))
}

func (r *resolver) constant(a *atom, f formulae.Formula) *formulae.Formula {
	switch {
	case f.Op == formulae.OpNarrow && r.dialect.Word != 8:
		panic(errorAt(a.Start, WrongKind, "%s is a narrow cell, and only machines whose places are bytes have those", Quote(a.Start.Value)))
	case !a.Called:
	case f.Op == formulae.OpNarrow:
		f.Op, f.Term = formulae.OpNarrowIs, r.termOfKind(arguments(a, 1)[0], formulae.KindInteger)
	case f.Op == formulae.OpMoreDown:
		return formulae.In(r.address(arguments(a, 1)[0]), formulae.Below)
	case f.Op == formulae.OpMoreUp:
		return formulae.In(r.address(arguments(a, 1)[0]), formulae.Above)
	default:
		panic(errorAt(a.Start, WrongArguments, "%s takes no arguments", Quote(a.Start.Value)))
	}
	return &f
}

// constructed resolves a use of one of the constructors, or returns nil.
func (r *resolver) constructed(a *atom) *formulae.Formula {
	switch a.Start.Value {
	case "S":
		return formulae.Single(r.term(arguments(a, 1)[0]))
	case "junk":
		args := arguments(a, 2)
		return formulae.In(r.address(args[0]), formulae.Junk(r.termOfKind(args[1], formulae.KindInteger)))
	case "array":
		args := arguments(a, 3)
		return formulae.In(r.address(args[0]), formulae.Array(r.termOfKind(args[1], formulae.KindInteger), r.cell(args[2])))
	case "ref":
		if len(a.Arguments) < 2 {
			panic(errorAt(a.Start, WrongArguments, `"ref" takes a region and at least one type`))
		}
		return r.ref(r.termOfKind(a.Arguments[0], formulae.KindName), a.Arguments[1:])
	}
	return nil
}

func (r *resolver) ref(region formulae.Term, fields []*expression) *formulae.Formula {
	f := &formulae.Formula{Op: formulae.OpRef, Term: region}
	for _, e := range fields {
		f.Parts = append(f.Parts, r.argument(e, formulae.KindType).Formula)
	}
	return f
}

func (r *resolver) call(a *atom, def *formulae.Def) *formulae.Formula {
	if def == nil {
		panic(errorAt(a.Start, Echo, "the definition of %s is faulty", Quote(a.Start.Value)))
	}
	args := make([]formulae.Arg, len(def.Params))
	for i, e := range arguments(a, len(args)) {
		args[i] = r.argument(e, def.Params[i].Kind)
	}
	return formulae.Call(def, args...)
}

// arguments returns the arguments of a call that must have n.
func arguments(a *atom, n int) []*expression {
	if len(a.Arguments) == n {
		return a.Arguments
	}
	due := fmt.Sprint(n, " arguments")
	if n == 1 {
		due = strings.TrimSuffix(due, "s")
	}
	panic(errorAt(a.Start, WrongArguments, "%s takes %s, not %d", Quote(a.Start.Value), due, len(a.Arguments)))
}
