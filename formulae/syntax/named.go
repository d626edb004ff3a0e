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

// named resolves a keyword, a variable or a call.
func (r *resolver) named(a atom) *formulae.Formula {
	name, scope := a.value, r.Scope
	if constant, ok := constants[name]; ok {
		r.notes.note(a.token, FormulaName, nil, nil)
		return r.constant(a, constant)
	}
	v := r.variable(name, false)
	if r.notes != nil {
		r.notes.note(a.token, FormulaName, v, r.defs[name])
	}
	if v != nil && a.call == nil {
		return formulae.Variable(v)
	}
	if f := r.constructed(a); f != nil {
		return f
	}
	if def, ok := r.defs[name]; ok {
		return r.call(a, def)
	}
	if implied := r.implied[name].Formula; v == nil && implied != nil && a.call == nil {
		return implied
	}
	if v != nil {
		panic(errorAt(a.token, WrongArguments, "the variable %s takes no arguments", Quote(name)))
	}
	if t, ok := scope.term(name); ok && a.call == nil {
		panic(errorAt(a.token, WrongKind, "%s is %s, but a type or a formula is needed here; the type of exactly e is S(e)", Quote(name), kindNames[t.Kind()]))
	}
	panic(unknown(a.token, "there is no type, formula or definition %s", func() []string { return scope.candidates(false) }))
}

func (r *resolver) constant(a atom, f *formulae.Formula) *formulae.Formula {
	switch {
	case f.Op == formulae.OpNarrow && r.dialect.Word != 8:
		panic(errorAt(a.token, WrongKind, "%s is a narrow cell, and only machines whose places are bytes have those", Quote(a.value)))
	case a.call == nil:
	case f.Op == formulae.OpNarrow:
		value := r.termOfKind(r.arguments(a, 1)[0], formulae.KindInteger)
		return &formulae.Formula{Op: formulae.OpNarrowIs, Width: f.Width, Signed: f.Signed, Term: value}
	case f.Op == formulae.OpMoreDown:
		return formulae.In(r.address(r.arguments(a, 1)[0]), formulae.Below)
	case f.Op == formulae.OpMoreUp:
		return formulae.In(r.address(r.arguments(a, 1)[0]), formulae.Above)
	default:
		panic(errorAt(a.token, WrongArguments, "%s takes no arguments", Quote(a.value)))
	}
	return f
}

// constructed resolves a use of one of the constructors, or returns nil.
func (r *resolver) constructed(a atom) *formulae.Formula {
	switch a.value {
	case "S":
		return formulae.Single(r.term(r.arguments(a, 1)[0]))
	case "junk":
		args := r.arguments(a, 2)
		return formulae.In(r.address(args[0]), formulae.Junk(r.termOfKind(args[1], formulae.KindInteger)))
	case "array":
		args := r.arguments(a, 3)
		return formulae.In(r.address(args[0]), formulae.Array(r.termOfKind(args[1], formulae.KindInteger), r.cell(args[2])))
	case "ref":
		args := r.given(a)
		if len(args) < 2 {
			panic(errorAt(a.token, WrongArguments, `"ref" takes a region and at least one type`))
		}
		return r.ref(r.termOfKind(args[0], formulae.KindName), args[1:])
	}
	return nil
}

func (r *resolver) ref(region formulae.Term, fields []expression) *formulae.Formula {
	f := &formulae.Formula{Op: formulae.OpRef, Term: region}
	for _, e := range fields {
		f.Parts = append(f.Parts, r.argument(e, formulae.KindType).Formula)
	}
	return f
}

func (r *resolver) call(a atom, def *formulae.Def) *formulae.Formula {
	if def == nil {
		panic(errorAt(a.token, Echo, "the definition of %s is faulty", Quote(a.value)))
	}
	args := make([]formulae.Arg, len(def.Params))
	for i, e := range r.arguments(a, len(args)) {
		args[i] = r.argument(e, def.Params[i].Kind)
	}
	return formulae.Call(def, args...)
}

// given returns the arguments that a word is called with.
func (r *resolver) given(a atom) []expression {
	if a.call == nil || a.call.isEmpty() {
		return nil
	}
	return r.list(a.call)
}

// arguments returns the arguments of a call that must have n.
func (r *resolver) arguments(a atom, n int) []expression {
	args := r.given(a)
	if len(args) == n {
		return args
	}
	due := fmt.Sprint(n, " arguments")
	if n == 1 {
		due = strings.TrimSuffix(due, "s")
	}
	panic(errorAt(a.token, WrongArguments, "%s takes %s, not %d", Quote(a.value), due, len(args)))
}
