package typed

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/talcheck/diag"
)

// A binding is a name in a list of variables that are bound together.
type binding struct {
	among *[]*Var
	name  string
}

// pattern elaborates a pattern, and adds its variables to those already bound.
func (c *checker) pattern(written *syntax.Pattern, bound *[]*Var) *Node {
	var terms []term
	for _, atom := range written.Atoms {
		terms = append(terms, term{c.patternAtom(atom, bound), c.fixityOf(atom.Name, atom.Op)})
	}
	p := group(terms, c.construct)
	complete(p)
	for _, t := range written.Types {
		c.expect(p, c.annotation(t), "this pattern")
	}
	if written.As != nil {
		named := p
		for len(written.Atoms) > 1 && len(named.Args) > 0 { // as in "x :: rest as y :: _"
			named = named.Args[len(named.Args)-1]
		}
		if !named.isName() {
			syntax.Fail(diag.MLSyntax, p.Pos, "as must follow a variable")
		}
		named.Args = []*Node{c.pattern(written.As, bound)}
		c.expect(named.Args[0], named.Type, "this pattern")
	}
	return p
}

func (p *Node) isName() bool { return p.Op == Variable && p.Args == nil }

func (c *checker) patternAtom(a *syntax.PatternAtom, bound *[]*Var) *Node {
	pos := c.pos(a.Pos)
	switch meaning := lookUp(c.scope, values, a.Name); {
	case a.Integer != "":
		return integer(pos, a.Integer)
	case a.Wildcard:
		return &Node{Op: Wildcard, Pos: pos, Type: c.fresh()}
	case meaning != nil && meaning.Op == Construct:
		return c.use(meaning, pos)
	case a.Name != "":
		if c.bound[binding{bound, a.Name}] {
			mistyped(pos, "%s is bound twice", a.Name)
		}
		c.bound[binding{bound, a.Name}] = true
		v := &Var{a.Name, c.fresh()}
		*bound = append(*bound, v)
		return &Node{Op: Variable, Pos: pos, Type: v.Type, Var: v}
	}
	var parts []*Node
	for _, part := range slices.Concat(a.Elements, a.Tuple) {
		parts = append(parts, c.pattern(part, bound))
	}
	if a.List {
		return c.list(pos, parts, c.construct)
	}
	return tuple(pos, parts...)
}

// construct applies a constructor to a pattern.
func (c *checker) construct(k, arg *Node) *Node {
	if k.Op == Variable {
		syntax.Fail(diag.MLUnbound, k.Pos, "%s is not a constructor", k.Var.Name)
	}
	if !k.lacksArgument() {
		mistyped(k.Pos, "this pattern takes no argument")
	}
	complete(arg)
	if arg.Op == Tuple { // as an infix operator makes
		complete(arg.Args...)
	}
	c.expect(arg, k.Type.Args[0], "the argument")
	return &Node{Op: Construct, Pos: k.Pos, Type: k.Type.Args[1], Constructor: k.Constructor, Args: []*Node{arg}}
}

func (p *Node) lacksArgument() bool {
	return p.Op == Construct && p.Constructor.Arg != nil && p.Args == nil
}

func complete(patterns ...*Node) {
	if i := slices.IndexFunc(patterns, (*Node).lacksArgument); i >= 0 {
		mistyped(patterns[i].Pos, "this constructor needs an argument")
	}
}
