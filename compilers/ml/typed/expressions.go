package typed

import (
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

func (c *checker) exp(e *syntax.Exp) *Node {
	return connect(c, e.Alternatives, true, func(and *syntax.Conjunction) *Node { return connect(c, and.Operands, false, c.operand) })
}

// connect elaborates operands of which the first with the deciding value is the last to be evaluated.
func connect[T any](c *checker, operands []T, deciding bool, elaborate func(T) *Node) *Node {
	first := elaborate(operands[0])
	if len(operands) == 1 {
		return first
	}
	c.expect(first, boolType, "this operand")
	rest := connect(c, operands[1:], deciding, elaborate)
	c.expect(rest, boolType, "this operand")
	if deciding {
		return conditional(first.Pos, first, c.constructor(boolCon, 1), rest)
	}
	return conditional(first.Pos, first, rest, c.constructor(boolCon, 0))
}

func (c *checker) operand(o *syntax.Operand) *Node {
	pos := c.pos(o.Pos)
	switch {
	case o.Fn != nil:
		t := arrow(c.fresh(), c.fresh())
		return &Node{Op: Fn, Pos: pos, Type: t, Rules: c.rules(o.Fn, t)}
	case o.Case != nil:
		subject, result := c.exp(o.Case), c.fresh()
		return &Node{Op: Case, Pos: pos, Type: result, Args: []*Node{subject}, Rules: c.rules(o.Rules, arrow(subject.Type, result))}
	case o.If != nil:
		condition, yes, no := c.condition(o.If[0]), c.exp(o.If[1]), c.exp(o.If[2])
		c.expect(no, yes.Type, "the else branch")
		return conditional(pos, condition, yes, no)
	case o.While != nil:
		return c.while(pos, c.condition(o.While[0]), c.exp(o.While[1]))
	}
	var terms []term
	for _, atom := range o.Atoms {
		terms = append(terms, term{c.atom(atom), c.fixityOf(atom.Name, atom.Op)})
	}
	e := group(terms, c.call)
	for _, t := range o.Types {
		c.expect(e, c.annotation(t), "this expression")
	}
	return e
}

func (c *checker) condition(e *syntax.Exp) *Node {
	condition := c.exp(e)
	c.expect(condition, boolType, "the condition")
	return condition
}

// while is "let fun loop () = if condition then (body; loop ()) else () in loop () end".
func (c *checker) while(pos formulae.Pos, condition, body *Node) *Node {
	loop := &Var{"while", arrow(unitType, unitType)}
	again := c.call(&Node{Op: Variable, Pos: pos, Type: loop.Type, Var: loop}, tuple(pos))
	rule := Rule{[]*Node{tuple(pos)}, conditional(pos, condition, sequence(body, again), tuple(pos))}
	return let([]*Decl{{Functions: []*Function{{loop, pos, []Rule{rule}}}}}, again)
}

func (c *checker) atom(a *syntax.Atom) *Node {
	pos := c.pos(a.Pos)
	switch {
	case a.Integer != "":
		return integer(pos, a.Integer)
	case a.Name != "":
		return c.use(need(c.scope, values, a.Name, pos), pos)
	case a.Selector != "":
		e := &Node{Op: Select, Pos: pos, Type: arrow(c.fresh(), c.fresh()), Value: integer(pos, a.Selector).Value - 1}
		if e.Value+1 <= 0 {
			mistyped(pos, "fields are numbered from 1")
		}
		c.selectors = append(c.selectors, e)
		return e
	case a.List:
		return c.list(pos, c.exps(a.Elements), c.call)
	case a.Body != nil:
		c.scope = c.scope.nested()
		defer func() { c.scope = c.scope.outer }()
		return let(c.declarations(a.Decls...), sequence(c.exps(a.Body)...))
	case a.First == nil:
		return tuple(pos)
	case a.Then != nil:
		return sequence(c.exps(append([]*syntax.Exp{a.First}, a.Then...))...)
	}
	return tuple(pos, c.exps(append([]*syntax.Exp{a.First}, a.Others...))...)
}

func (c *checker) exps(list []*syntax.Exp) (nodes []*Node) {
	for _, e := range list {
		nodes = append(nodes, c.exp(e))
	}
	return nodes
}

// use returns one use of what a name means.
func (c *checker) use(meaning *Node, pos formulae.Pos) *Node {
	n := *meaning
	n.Pos, n.Type = pos, c.instantiate(n.Type, map[*Type]*Type{})
	return &n
}

func (c *checker) constructor(con *Con, index int) *Node {
	k := con.Constructors[index]
	return c.use(&Node{Op: Construct, Constructor: k, Type: k.scheme()}, 0)
}

func (c *checker) call(function, arg *Node) *Node {
	if t := function.Type.Resolve(); t.isFlexible() {
		c.expect(function, arrow(arg.Type, c.fresh()), "this is applied to an argument, and")
	} else if t.Con != Arrow {
		mistyped(function.Pos, "this has type %s and is no function, but an argument follows it", new(printer).print(t, loosely))
	}
	t := function.Type.Resolve()
	c.expect(arg, t.Args[0], "the argument")
	return &Node{Op: Apply, Pos: function.Pos, Type: t.Args[1], Args: []*Node{function, arg}}
}

// list conses expressions or patterns together.
func (c *checker) list(pos formulae.Pos, elements []*Node, apply func(function, arg *Node) *Node) *Node {
	list := c.constructor(listCon, 0)
	for _, element := range elements {
		c.expect(element, list.Type.Args[0], "this element")
	}
	for _, element := range slices.Backward(elements) {
		list = apply(c.constructor(listCon, 1), tuple(pos, element, list))
	}
	list.Pos = pos
	return list
}

func (c *checker) rules(written []*syntax.Rule, function *Type) (rules []Rule) {
	for _, r := range written {
		rules = append(rules, c.rule([]*syntax.Pattern{r.Pattern}, r.Body, function))
	}
	return rules
}

// rule elaborates one rule of a function, whose type has an arrow for each pattern.
func (c *checker) rule(patterns []*syntax.Pattern, body *syntax.Exp, function *Type) (r Rule) {
	var vars []*Var
	for _, written := range patterns {
		p := c.pattern(written, &vars)
		c.expect(p, function.Args[0], "this pattern")
		r.Patterns, function = append(r.Patterns, p), function.Args[1]
	}
	c.scope = c.scope.nested()
	c.scope.declare(vars...)
	r.Body = c.exp(body)
	c.scope = c.scope.outer
	c.expect(r.Body, function, "this result")
	return r
}

func integer(pos formulae.Pos, text string) *Node {
	base := 10
	if strings.Contains(text, "x") {
		base = 16
	}
	n, err := strconv.ParseInt(strings.NewReplacer("~", "-", "0x", "").Replace(text), base, 64)
	if err != nil {
		syntax.Fail(diag.MLTooLarge, pos, "this integer does not fit in 64 bits")
	}
	return &Node{Op: Integer, Pos: pos, Type: intType, Value: n}
}

func conditional(pos formulae.Pos, condition, yes, no *Node) *Node {
	return &Node{Op: If, Pos: pos, Type: yes.Type, Args: []*Node{condition, yes, no}}
}

func let(decls []*Decl, body *Node) *Node {
	return &Node{Op: Let, Pos: body.Pos, Type: body.Type, Decls: decls, Args: []*Node{body}}
}

// sequence evaluates expressions in turn, for the value of the last.
func sequence(steps ...*Node) *Node {
	var decls []*Decl
	for _, step := range steps[:len(steps)-1] {
		decls = append(decls, &Decl{Pattern: &Node{Op: Wildcard, Type: step.Type}, Exp: step})
	}
	if decls == nil {
		return steps[0]
	}
	return let(decls, steps[len(steps)-1])
}
