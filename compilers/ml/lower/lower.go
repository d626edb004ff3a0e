// Package lower makes a typed program monomorphic and first-order. It copies a
// polymorphic declaration for each layout at which it is used, passes tuples and
// curried arguments as separate parameters, and lifts functions to the top.
package lower

import (
	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/compilers/ml/typed"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// Copying can double with each declaration. These bound the steps spent on types,
// and the expressions and patterns in all copies of a declaration but the first.
const maxWork, maxCopied = 3_000_000, 200_000

type lowering struct {
	funcs      []*ir.Func
	layouts    map[*typed.Con]*layouts
	unfinished map[*typed.Con]int // how many layouts of each are being made
	arguments  map[*ir.Type][]*ir.Type
	equalities map[*ir.Type]*ir.Func
	sites      []*site // each after those around it
	site       *site   // where the code at hand stands
	declaredAt map[*ir.Func]*site
	at         formulae.Pos
	work       int
	copied     int
}

// A scope belongs to one copy of a declaration.
type scope struct {
	*lowering
	outer *scope
	name  string // of the function
	again bool   // this is not the first copy
	types map[*typed.Type]*ir.Type
	vars  map[*typed.Var]meaning
}

// A meaning lowers a use of a variable at a type.
type meaning func(t *ir.Type) callee

// Program returns the functions that a program needs, or calls [syntax.Fail].
// The first takes nothing and returns the result.
func Program(program *typed.Node) []*ir.Func {
	l := &lowering{
		unfinished: map[*typed.Con]int{}, arguments: map[*ir.Type][]*ir.Type{}, equalities: map[*ir.Type]*ir.Func{},
		site: &site{}, declaredAt: map[*ir.Func]*site{},
	}
	main := l.newFunc("program", 0)
	main.Body = l.newScope(nil).exp(program)
	l.lift()
	for _, f := range l.funcs {
		relieve(f)
	}
	return l.funcs
}

func (l *lowering) spend() {
	if l.work++; l.work > maxWork || l.copied > maxCopied {
		syntax.Fail(diag.MLTooLarge, l.at, "the program is too large, once each polymorphic declaration is copied for each of its types")
	}
}

// typeOf returns the layout of an expression or a pattern that is being lowered.
func (s *scope) typeOf(n *typed.Node) *ir.Type {
	if s.again {
		s.copied++
	}
	return s.ground(n.Type)
}

func (l *lowering) newFunc(name string, pos formulae.Pos) *ir.Func {
	f := &ir.Func{Name: name, Pos: pos}
	l.funcs, l.declaredAt[f] = append(l.funcs, f), l.site
	return f
}

func (l *lowering) newScope(outer *scope) *scope {
	return &scope{lowering: l, outer: outer, types: map[*typed.Type]*ir.Type{}, vars: map[*typed.Var]meaning{}}
}

func (s *scope) lookUp(v *typed.Var) meaning {
	for s.vars[v] == nil {
		s = s.outer
	}
	return s.vars[v]
}

// exp lowers an expression, as a head that is applied to any number of arguments.
func (s *scope) exp(e *typed.Node) *ir.Exp {
	if e.Pos != 0 {
		s.at = e.Pos
	}
	head, args := s.spine(e)
	t := s.typeOf(head)
	lowered := s.apply(s.head(head, t), t, args)
	lowered.Pos = e.Pos
	return lowered
}

func (s *scope) spine(e *typed.Node) (head *typed.Node, args []*ir.Exp) {
	if e.Op != typed.Apply {
		return e, nil
	}
	head, args = s.spine(e.Args[0])
	return head, append(args, s.exp(e.Args[1]))
}

func (s *scope) exps(list []*typed.Node) (lowered []*ir.Exp) {
	for _, e := range list {
		lowered = append(lowered, s.exp(e))
	}
	return lowered
}

func (s *scope) head(e *typed.Node, t *ir.Type) callee {
	switch e.Op {
	case typed.Integer:
		return value(constant(e.Value))
	case typed.Variable:
		return s.lookUp(e.Var)(t)
	case typed.Construct:
		return constructor(e.Constructor, t)
	case typed.Primitive:
		return s.primitive(e.Name, e.Pos)
	case typed.Select:
		return unary(func(tuple *ir.Exp) *ir.Exp { return field(tuple, int(e.Value)) })
	case typed.Tuple:
		if t == ir.Word {
			return value(constant(0))
		}
		return value(&ir.Exp{Op: ir.New, Type: t, Args: s.exps(e.Args)})
	case typed.If:
		args := s.exps(e.Args)
		return value(conditional(args[0], args[1], args[2]))
	case typed.Fn:
		return value(s.lambda(t, e.Pos, func(arg *ir.Exp) *ir.Exp { return s.caseOf(arg, e.Rules, e.Pos) }))
	case typed.Case:
		return value(s.caseOf(s.exp(e.Args[0]), e.Rules, e.Pos))
	}
	return value(s.let(e.Decls, e.Args[0]))
}

func (s *scope) let(decls []*typed.Decl, body *typed.Node) *ir.Exp {
	if len(decls) == 0 {
		return s.exp(body)
	}
	d := decls[0]
	for _, f := range d.Functions {
		s.vars[f.Var] = s.function(f)
	}
	rest := func() *ir.Exp {
		for _, v := range d.Polymorphic {
			s.vars[v] = s.polymorphic(d, v)
		}
		return s.let(decls[1:], body)
	}
	if d.Pattern == nil {
		return rest()
	}
	return s.bind(d, rest)
}

// bind lowers a val, and then what is in its scope.
func (s *scope) bind(d *typed.Decl, rest func() *ir.Exp) *ir.Exp {
	rules := []typed.Rule{{Patterns: []*typed.Node{d.Pattern}}}
	return s.matchOne(s.exp(d.Exp), rules, d.Pattern.Pos, func(*typed.Node) *ir.Exp { return rest() })
}

// maxRepeated is the most work that a polymorphic val may take at each use.
const maxRepeated = 100

// polymorphic evaluates a val again at each use. The value restriction lets it.
// A large one becomes a function at its second use, so that its code is not repeated.
func (s *scope) polymorphic(d *typed.Decl, v *typed.Var) meaning {
	used, large, declared := map[*ir.Type]bool{}, map[*ir.Type]*ir.Func{}, s.site
	return func(t *ir.Type) callee {
		if large[t] == nil {
			defer s.enter(declared)()
			use, before := s.newScope(s), s.work
			use.name, use.again = v.Name, s.again || !used[t] && len(used) > 0
			use.choose(v.Type, t)
			e := use.bind(d, func() *ir.Exp { return use.vars[v](t).build(nil) })
			if !used[t] || s.work-before <= maxRepeated {
				used[t] = true
				return value(e)
			}
			large[t] = s.newFunc(v.Name, d.Exp.Pos)
			large[t].Body = e
		}
		return value(&ir.Exp{Op: ir.Call, Type: t, Func: large[t]})
	}
}

// function lowers clauses once for each type at which they are used.
func (s *scope) function(f *typed.Function) meaning {
	copies, declared := map[*ir.Type]callee{}, s.site
	return func(t *ir.Type) callee {
		if known, ok := copies[t]; ok {
			return known
		}
		defer s.enter(declared)()
		fn, inner, result := s.newFunc(f.Var.Name, f.Pos), s.newScope(s), t
		inner.name, inner.again = f.Var.Name, s.again || len(copies) > 0
		inner.choose(f.Var.Type, t)
		spread := make([]*ir.Type, len(f.Rules[0].Patterns))
		for i := range spread {
			if arg := result.Arg.Type; takesApart(f.Rules, i) {
				spread[i], fn.Params = arg, append(fn.Params, fieldVars(arg, 0)...)
			} else {
				fn.Params = append(fn.Params, &ir.Var{Type: arg})
			}
			result = result.Result.Type
		}
		copies[t] = callee{spread: spread, build: func(args []*ir.Exp) *ir.Exp {
			return &ir.Exp{Op: ir.Call, Type: result, Func: fn, Args: args}
		}}
		fn.Body = inner.match(uses(fn.Params), spread, f.Rules, f.Pos, inner.exp)
		return copies[t]
	}
}

// lambda returns a closure of a function type, whose body is made from its argument.
func (l *lowering) lambda(t *ir.Type, pos formulae.Pos, body func(arg *ir.Exp) *ir.Exp) *ir.Exp {
	fn := l.newFunc("fn", pos)
	fn.Params = []*ir.Var{{Type: t.Arg.Type}}
	fn.Body = body(use(fn.Params[0]))
	return &ir.Exp{Op: ir.Closure, Type: t, Func: fn}
}
