package lower

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
)

// lift makes each function's free variables its last parameters, which every
// call and closure passes.
func lift(funcs []*ir.Func) {
	owner, users := map[*ir.Var]*ir.Func{}, map[*ir.Func][]*ir.Func{}
	for _, f := range funcs {
		eachBinding(f, func(v *ir.Var) { owner[v] = f })
		f.Body.Walk(func(e *ir.Exp) {
			if e.Func != nil {
				users[e.Func] = append(users[e.Func], f)
			}
		})
	}

	free := map[*ir.Func][]*ir.Var{}
	var need func(f *ir.Func, v *ir.Var)
	need = func(f *ir.Func, v *ir.Var) {
		if owner[v] != f && !slices.Contains(free[f], v) {
			free[f] = append(free[f], v)
			for _, user := range users[f] {
				need(user, v)
			}
		}
	}
	for _, f := range funcs {
		f.Body.Walk(func(e *ir.Exp) {
			if e.Var != nil {
				need(f, e.Var)
			}
		})
	}

	for _, f := range funcs {
		params := map[*ir.Var]*ir.Var{}
		for _, v := range free[f] {
			params[v] = &ir.Var{Type: v.Type, Used: true}
			f.Params = append(f.Params, params[v])
		}
		f.Body.Walk(func(e *ir.Exp) {
			if e.Args = append(e.Args, uses(free[e.Func])...); params[e.Var] != nil {
				e.Var = params[e.Var]
			}
		})
	}
}

func eachBinding(f *ir.Func, visit func(*ir.Var)) {
	for _, v := range f.Params {
		visit(v)
	}
	var inPatterns func([]*ir.Pattern)
	inPatterns = func(patterns []*ir.Pattern) {
		for _, p := range patterns {
			visit(p.Var)
			inPatterns(p.Fields)
		}
	}
	f.Body.Walk(func(e *ir.Exp) {
		for _, rule := range e.Rules {
			inPatterns(rule.Patterns)
		}
	})
}
