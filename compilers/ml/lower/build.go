package lower

import "github.com/talcheck/tal/compilers/ml/ir"

// These make expressions. No expression is used twice, since each gets its own regions.

func constant(n int64) *ir.Exp { return &ir.Exp{Op: ir.Constant, Type: ir.Word, Value: n} }
func negate(e *ir.Exp) *ir.Exp { return operate(ir.Subtract, constant(0), e) }
func not(e *ir.Exp) *ir.Exp    { return operate(ir.Equal, e, constant(0)) }

func operate(op ir.Op, a, b *ir.Exp) *ir.Exp {
	return &ir.Exp{Op: op, Type: ir.Word, Args: []*ir.Exp{a, b}}
}

func use(v *ir.Var) *ir.Exp {
	v.Used = true
	return &ir.Exp{Op: ir.Variable, Type: v.Type, Var: v}
}

func uses(vars []*ir.Var) (exps []*ir.Exp) {
	for _, v := range vars {
		exps = append(exps, use(v))
	}
	return exps
}

// conditional gathers the tests that lead to one constant into one condition, as
// in "if a then (if b then x else 0) else 0", so that the constant is emitted once.
func conditional(condition, yes, no *ir.Exp) *ir.Exp {
	choose := func(args ...*ir.Exp) *ir.Exp { return &ir.Exp{Op: ir.If, Type: args[1].Type, Args: args} }
	same := func(a, b *ir.Exp) bool { return a.Op == ir.Constant && b.Op == ir.Constant && a.Value == b.Value }
	switch {
	case yes.Op == ir.If && same(yes.Args[2], no):
		return choose(choose(condition, yes.Args[0], constant(0)), yes.Args[1], no)
	case no.Op == ir.If && same(no.Args[1], yes):
		return choose(choose(condition, constant(1), no.Args[0]), yes, no.Args[2])
	}
	return choose(condition, yes, no)
}

func match(subjects []*ir.Exp, rules ...ir.Rule) *ir.Exp {
	return &ir.Exp{Op: ir.Match, Type: rules[0].Body.Type, Args: subjects, Rules: rules}
}

// field reads a field of a tuple or a ref.
func field(object *ir.Exp, i int) *ir.Exp {
	return &ir.Exp{Op: ir.Select, Type: object.Type.Variants[0][i].Type, Args: []*ir.Exp{object}, Value: int64(i)}
}

// fieldVars returns a new variable for each field of a variant.
func fieldVars(t *ir.Type, variant int) (vars []*ir.Var) {
	for _, f := range t.Variants[variant] {
		vars = append(vars, &ir.Var{Type: f.Type})
	}
	return vars
}

// variant returns the pattern that binds the fields of a variant.
func variant(index int, fields []*ir.Var) *ir.Pattern {
	p := &ir.Pattern{Test: ir.IsVariant, Value: int64(index)}
	for _, v := range fields {
		p.Fields = append(p.Fields, &ir.Pattern{Var: v})
	}
	return p
}
