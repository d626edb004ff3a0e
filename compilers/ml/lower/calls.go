package lower

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/typed"
	"github.com/talcheck/tal/formulae"
)

// A callee is something that needs no closure when it has all its arguments: a
// named function, a constructor or a primitive. A plain value takes none.
type callee struct {
	// spread has an entry for each curried argument, which is not nil if that
	// is a tuple to be passed field by field.
	spread []*ir.Type
	build  func(args []*ir.Exp) *ir.Exp
}

// someTuple is for a callee that does not need to know which.
var someTuple = &ir.Type{Kind: ir.Tuple}

func value(e *ir.Exp) callee { return callee{build: func([]*ir.Exp) *ir.Exp { return e }} }

func unary(build func(a *ir.Exp) *ir.Exp) callee {
	return callee{[]*ir.Type{nil}, func(args []*ir.Exp) *ir.Exp { return build(args[0]) }}
}

func binary(build func(a, b *ir.Exp) *ir.Exp) callee {
	return callee{[]*ir.Type{someTuple}, func(args []*ir.Exp) *ir.Exp { return build(args[0], args[1]) }}
}

// apply applies a callee of type t to too few, enough or too many arguments.
func (l *lowering) apply(c callee, t *ir.Type, args []*ir.Exp) *ir.Exp {
	if len(args) < len(c.spread) {
		rest := t
		for range args {
			rest = rest.Result.Type
		}
		return l.curry(c, rest, nil, args)
	}
	e := c.saturate(args[:len(c.spread)])
	for _, arg := range args[len(c.spread):] {
		e = &ir.Exp{Op: ir.Apply, Type: e.Type.Result.Type, Args: []*ir.Exp{e, arg}}
	}
	return e
}

// curry evaluates some more of a callee's arguments into variables. It returns
// closures, the first of type t, that take the rest one by one.
func (l *lowering) curry(c callee, t *ir.Type, given []*ir.Var, more []*ir.Exp) *ir.Exp {
	var vars []*ir.Var
	for _, e := range more {
		vars = append(vars, &ir.Var{Type: e.Type})
	}
	body := l.within(vars, func() *ir.Exp {
		if given = append(given, vars...); len(given) == len(c.spread) {
			return c.saturate(uses(given))
		}
		return l.lambda(t, l.at, func(next *ir.Exp) *ir.Exp { return l.curry(c, t.Result.Type, given, []*ir.Exp{next}) })
	})
	return match(more, ir.Rule{Patterns: variant(0, vars).Fields, Body: body})
}

func (c callee) saturate(args []*ir.Exp) *ir.Exp {
	var flat []*ir.Exp
	var patterns []*ir.Pattern
	var vars []*ir.Var
	written := true // every tuple to spread is, so none need be taken apart
	for i, arg := range args {
		parts := []*ir.Exp{arg}
		if c.spread[i] != nil && arg.Op != ir.New {
			fields := fieldVars(arg.Type, 0)
			flat, patterns, vars, written = append(flat, arg), append(patterns, variant(0, fields)), append(vars, fields...), false
			continue
		} else if c.spread[i] != nil {
			parts = arg.Args
		}
		for _, part := range parts {
			v := &ir.Var{Type: part.Type}
			flat, patterns, vars = append(flat, part), append(patterns, &ir.Pattern{Var: v}), append(vars, v)
		}
	}
	if written {
		return c.build(flat)
	}
	return match(flat, ir.Rule{Patterns: patterns, Body: c.build(uses(vars))})
}

// constructor returns a constructor whose type is t.
func constructor(k *typed.Constructor, t *ir.Type) callee {
	switch {
	case t == ir.Word:
		return value(constant(int64(k.Index)))
	case variantOf(k) == null:
		return value(&ir.Exp{Op: ir.Constant, Type: t})
	case k.Arg == nil:
		return value(object(t, k, nil))
	}
	c := callee{[]*ir.Type{nil}, func(args []*ir.Exp) *ir.Exp { return object(t.Result.Type, k, args) }}
	if spreads(k) {
		c.spread[0] = someTuple
	}
	return c
}

// object makes a value of a datatype.
func object(t *ir.Type, k *typed.Constructor, fields []*ir.Exp) *ir.Exp {
	var nest func(t *ir.Type, tags []int64) *ir.Exp
	nest = func(t *ir.Type, tags []int64) *ir.Exp {
		e := &ir.Exp{Op: ir.New, Type: t, Value: tags[0], Args: fields}
		if len(tags) > 1 {
			e.Args = []*ir.Exp{nest(t.Variants[e.Value][0].Type, tags[1:])}
		}
		return e
	}
	return nest(t, tagsOf(k))
}

var operators = map[string]ir.Op{"+": ir.Add, "-": ir.Subtract, "*": ir.Multiply, "div": ir.Divide, "mod": ir.Modulo, "<": ir.Less, ">": ir.Greater, ":=": ir.Assign}

func (l *lowering) primitive(name string, pos formulae.Pos) callee {
	switch name {
	case "~":
		return unary(negate)
	case "not":
		return unary(not)
	case "!":
		return unary(func(ref *ir.Exp) *ir.Exp { return field(ref, 0) })
	}
	return binary(func(a, b *ir.Exp) *ir.Exp {
		switch name {
		case "<=":
			return not(operate(ir.Greater, a, b))
		case ">=":
			return not(operate(ir.Less, a, b))
		case "=":
			return l.equal(a, b)
		case "<>":
			return not(l.equal(a, b))
		}
		e := operate(operators[name], a, b)
		e.Pos = pos
		return e
	})
}

// equal compares two values, by a function that it writes for their type.
func (l *lowering) equal(a, b *ir.Exp) *ir.Exp {
	t := a.Type
	switch {
	case t == ir.Word:
		return operate(ir.Equal, a, b)
	case t.Kind == ir.Ref || a.Op == ir.Constant || b.Op == ir.Constant:
		return operate(ir.Same, a, b)
	case l.equalities[t] == nil:
		fn := l.newFunc("equal "+t.Name, 0)
		l.equalities[t], fn.Params = fn, []*ir.Var{{Type: t}, {Type: t}}
		var rules []ir.Rule
		for i := range t.Variants {
			left, right := fieldVars(t, i), fieldVars(t, i)
			all := constant(1)
			for j := range slices.Backward(left) {
				if same := l.equal(use(left[j]), use(right[j])); all.Op == ir.Constant {
					all = same
				} else {
					all = conditional(same, all, constant(0))
				}
			}
			rules = append(rules, ir.Rule{Patterns: []*ir.Pattern{variant(i, left), variant(i, right)}, Body: all})
		}
		otherwise := ir.Rule{Patterns: []*ir.Pattern{{}, {}}, Body: operate(ir.Same, use(fn.Params[0]), use(fn.Params[1]))}
		fn.Body = match(uses(fn.Params), append(rules, otherwise)...)
	}
	return &ir.Exp{Op: ir.Call, Type: ir.Word, Func: l.equalities[t], Args: []*ir.Exp{a, b}}
}
