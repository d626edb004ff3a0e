package lower

import (
	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/talcheck/diag"
)

// maxPassed bounds the free variables that all calls and closures pass.
const maxPassed = 300_000

// lift makes each function's free variables its last parameters, which every
// call and closure passes.
func (l *lowering) lift() {
	funcs := l.funcs
	owner, users := map[*ir.Var]*ir.Func{}, map[*ir.Func][]*ir.Func{}
	for _, f := range funcs {
		eachBinding(f, func(v *ir.Var) { owner[v] = f })
		f.Body.Walk(func(e *ir.Exp) {
			if e.Func != nil {
				users[e.Func] = append(users[e.Func], f)
			}
		})
	}

	type capture struct {
		f *ir.Func
		v *ir.Var
	}
	free, captured, passed := map[*ir.Func][]*ir.Var{}, map[capture]bool{}, 0
	var need func(f *ir.Func, v *ir.Var)
	need = func(f *ir.Func, v *ir.Var) {
		if owner[v] != f && !captured[capture{f, v}] {
			free[f], captured[capture{f, v}] = append(free[f], v), true
			if passed += len(users[f]); passed > maxPassed {
				syntax.Fail(diag.MLTooLarge, f.Pos, "too many functions use too many values that are declared outside them; put some in a tuple")
			}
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
