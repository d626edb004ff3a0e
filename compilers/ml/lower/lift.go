package lower

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
)

// maxCaptured is the most free variables that a function is always passed one by one.
const maxCaptured = 32

// A site is the scope of one rule, where functions may be declared.
type site struct {
	outer       *site
	vars        []*ir.Var
	body        *ir.Exp
	environment *environment // the innermost in scope, if any
}

// enter moves to a site, and returns what moves back.
func (l *lowering) enter(s *site) (leave func()) {
	from := l.site
	l.site = s
	return func() { l.site = from }
}

// within lowers the body of a rule that binds some variables.
func (l *lowering) within(vars []*ir.Var, body func() *ir.Exp) *ir.Exp {
	s := &site{outer: l.site, vars: vars}
	l.sites = append(l.sites, s)
	defer l.enter(s)()
	s.body = body()
	return s.body
}

// A capture is a variable that a function needs.
type capture struct {
	f *ir.Func
	v *ir.Var
}

// A lifting finds how functions get their free variables.
type lifting struct {
	*lowering
	homes
	owner   map[*ir.Var]*ir.Func
	users   map[*ir.Func][]*ir.Func
	uses    []capture
	crowded map[*ir.Func]bool // it needs more than maxCaptured
}

// lift makes each function's free variables its last parameters, which every
// call and closure passes. If that would cost too much, a function that has many is
// passed an environment in place of the outermost.
func (l *lowering) lift() {
	lf := &lifting{lowering: l, homes: homes{}, crowded: map[*ir.Func]bool{}}
	lf.survey()
	if lf.isCostly() {
		excess := lf.excess()
		for _, s := range l.sites {
			s.environment = s.outer.environment
			if vars := those(s.vars, excess); vars != nil {
				s.environment = lf.store(vars, s.environment, lf.owner[vars[0]], s.body)
			}
		}
		lf.survey()
	}
	free := lf.free(lf.uses, func(c capture, _ int) *ir.Var {
		if h, kept := lf.homes[c.v]; kept && (lf.crowded[c.f] || h.field == itself) {
			return l.declaredAt[c.f].environment.self
		}
		return c.v
	})
	for _, f := range l.funcs {
		lf.close(f, free)
	}
}

// survey finds who binds and uses each variable, and who uses each function.
func (l *lifting) survey() {
	l.owner, l.users, l.uses = map[*ir.Var]*ir.Func{}, map[*ir.Func][]*ir.Func{}, nil
	for _, f := range l.funcs {
		for _, v := range f.Params {
			l.owner[v] = f
		}
		f.Body.Walk(func(e *ir.Exp) {
			for _, rule := range e.Rules {
				for _, v := range bound(rule.Patterns) {
					l.owner[v] = f
				}
			}
			if e.Func != nil {
				l.users[e.Func] = append(l.users[e.Func], f)
			} else if e.Var != nil && l.owner[e.Var] != f {
				l.uses = append(l.uses, capture{f, e.Var})
			}
		})
	}
}

// free returns what each function is passed, for some uses and so for its callees.
// Given how many a function has so far, choose says what it takes to meet a need, or nil.
func (l *lifting) free(uses []capture, choose func(c capture, passed int) *ir.Var) map[*ir.Func][]*ir.Var {
	free, met := map[*ir.Func][]*ir.Var{}, map[capture]bool{}
	var need func(c capture)
	need = func(c capture) {
		if l.owner[c.v] == c.f || met[c] {
			return
		}
		if c.v = choose(c, len(free[c.f])); c.v != nil && !met[c] {
			free[c.f], met[c] = append(free[c.f], c.v), true
			for _, user := range l.users[c.f] {
				need(capture{user, c.v})
			}
		}
	}
	for _, c := range uses {
		need(c)
	}
	return free
}

// isCostly reports whether passing every free variable is out of proportion to
// the program. Each costs at every use of its function, and at every branch in it.
func (l *lifting) isCostly() bool {
	const allowance, perExpression, maxPassed = 2000, 4, 1000
	budget, cost := allowance, map[*ir.Func]int{}
	for _, f := range l.funcs {
		cost[f] = len(l.users[f]) + branches(f)
		f.Body.Walk(func(*ir.Exp) { budget += perExpression })
	}
	l.free(l.uses, func(c capture, passed int) *ir.Var {
		if budget -= cost[c.f]; budget < 0 || passed == maxPassed {
			budget = -1
			return nil
		}
		return c.v
	})
	return budget < 0
}

// excess returns the variables for which some function has no room, and marks that as crowded.
func (l *lifting) excess() map[*ir.Var]bool {
	order, excess := map[*ir.Var]int{}, map[*ir.Var]bool{}
	for i, s := range l.sites {
		for _, v := range s.vars {
			order[v] = i
		}
	}
	innermostFirst := slices.Clone(l.uses)
	slices.SortStableFunc(innermostFirst, func(a, b capture) int { return order[b.v] - order[a.v] })
	l.free(innermostFirst, func(c capture, passed int) *ir.Var {
		if passed < maxCaptured {
			return c.v
		}
		excess[c.v], l.crowded[c.f] = true, true
		return nil
	})
	return excess
}

// close gives a function parameters for its free variables, and its callees arguments for theirs.
func (l *lifting) close(f *ir.Func, free map[*ir.Func][]*ir.Var) {
	params := map[*ir.Var]*ir.Var{}
	for _, v := range free[f] {
		params[v] = &ir.Var{Type: v.Type, Used: true}
		f.Params, l.owner[params[v]] = append(f.Params, params[v]), f
	}
	f.Body.Walk(func(e *ir.Exp) {
		switch {
		case e.Func != nil:
			e.Args = append(e.Args, uses(free[e.Func])...)
		case e.Var == nil || l.owner[e.Var] == f:
		case params[e.Var] != nil:
			e.Var = params[e.Var]
		default:
			env := l.declaredAt[f].environment
			*e = *l.fetch(e.Var, env, params[env.self])
		}
	})
}

// bound returns the variables of some patterns.
func bound(patterns []*ir.Pattern) (vars []*ir.Var) {
	var add func([]*ir.Pattern)
	add = func(patterns []*ir.Pattern) {
		for _, p := range patterns {
			if p.Var != nil {
				vars = append(vars, p.Var)
			}
			add(p.Fields)
		}
	}
	add(patterns)
	return vars
}
