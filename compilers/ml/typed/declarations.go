package typed

import (
	"maps"
	"slices"
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

type checker struct {
	scope     *scope
	level     int              // the number of val and fun declarations that are open
	written   map[string]*Type // the type variables that annotations have named in those
	selectors []*Node          // each #n whose tuple is not known yet
	bound     map[binding]bool
	inPrelude bool
	declared  formulae.Pos // where the latest declaration is
	work      int
}

// Check returns the expression that a program stands for, after a prelude, or
// calls [syntax.Fail]. Its value is that of the program's last val.
func Check(prelude, program *syntax.Program) *Node {
	c := &checker{scope: initialScope(), written: map[string]*Type{}, bound: map[binding]bool{}, inPrelude: true}
	basis := c.items(prelude)
	c.inPrelude = false
	decls := c.items(program)
	if c.settleSelectors(); len(c.selectors) > 0 {
		mistyped(c.selectors[0].Pos, "the type of the tuple is not known here: annotate it")
	}
	for _, d := range slices.Backward(decls) {
		if d.Pattern != nil {
			c.expect(d.Exp, intType, "the last val, which is the result,")
			result := &Var{"result", intType}
			d.Pattern, d.Polymorphic = &Node{Op: Variable, Pos: d.Pattern.Pos, Type: intType, Var: result, Args: []*Node{d.Pattern}}, nil
			return let(append(basis, decls...), &Node{Op: Variable, Type: intType, Var: result})
		}
	}
	mistyped(0, "the program has no val to give its result")
	return nil
}

func (c *checker) pos(at lexer.Position) formulae.Pos {
	if c.inPrelude {
		return 0
	}
	return syntax.Pos(at)
}

func (c *checker) items(program *syntax.Program) (decls []*Decl) {
	for _, item := range program.Items {
		if item.Exp != nil {
			it := &syntax.Pattern{Pos: item.Exp.Pos, Atoms: []*syntax.PatternAtom{{Name: "it"}}}
			item = &syntax.Item{Decl: &syntax.Decl{Val: &syntax.Val{Bindings: []*syntax.Binding{{Pattern: it, Exp: item.Exp}}}}}
		}
		decls = append(decls, c.declarations(item.Decl)...)
	}
	return decls
}

func (c *checker) declarations(list ...*syntax.Decl) (decls []*Decl) {
	for _, d := range list {
		switch {
		case d.Val != nil && d.Val.Rec:
			decls = append(decls, c.recursiveValues(d.Val))
		case d.Val != nil:
			decls = append(decls, c.values(d.Val)...)
		case d.Fun != nil:
			decls = append(decls, c.functions(d.Fun))
		case d.Local != nil:
			decls = append(decls, c.local(d.Local)...)
		case d.Fixity != nil:
			c.declareFixity(d.Fixity)
		case d.Types != nil:
			c.abbreviations(d.Types)
		default:
			c.datatypes(d.Datatypes)
		}
	}
	return decls
}

func (c *checker) local(d *syntax.Local) []*Decl {
	outer := c.scope
	c.scope = c.scope.nested()
	decls := c.declarations(d.Private...)
	c.scope = c.scope.nested()
	decls = append(decls, c.declarations(d.Public...)...)
	maps.Copy(outer.values, c.scope.values)
	maps.Copy(outer.types, c.scope.types)
	maps.Copy(outer.fixities, c.scope.fixities)
	c.scope = outer
	return decls
}

func (c *checker) declareFixity(d *syntax.Fixity) {
	precedence, _ := strconv.Atoi(d.Precedence) // 0 if there is none
	if len(d.Precedence) > 1 {
		syntax.Fail(diag.MLSyntax, c.pos(d.Pos), "a precedence is one digit")
	}
	for _, name := range d.Names {
		c.scope.fixities[name] = &fixity{precedence, d.Keyword == "infixr"}
		if d.Keyword == "nonfix" {
			c.scope.fixities[name] = nil
		}
	}
}

// deeper infers the types of a declaration, whose new type variables may then be generalized.
func (c *checker) deeper(params []string, infer func()) {
	outer := c.written
	c.written = maps.Clone(outer)
	c.level++
	for _, name := range params {
		c.typeVariable(name)
	}
	infer()
	c.settleSelectors()
	c.level--
	c.written = outer
}

func (c *checker) values(val *syntax.Val) (decls []*Decl) {
	var all []*Var
	for _, b := range val.Bindings {
		d, before := &Decl{}, len(all)
		c.declared = c.pos(b.Pattern.Pos)
		c.deeper(val.Params, func() {
			d.Pattern, d.Exp = c.pattern(b.Pattern, &all), c.exp(b.Exp)
			c.expect(d.Exp, d.Pattern.Type, "this value")
		})
		if !d.Exp.isValue() {
			c.restrain(d.Exp.Type, c.level)
		} else if c.generalize(d.Exp.Type) {
			d.Polymorphic = all[before:]
		}
		if d.Exp.Op == Fn && d.Pattern.isName() {
			d = &Decl{Functions: []*Function{{d.Pattern.Var, d.Exp.Pos, d.Exp.Rules}}}
		}
		decls = append(decls, d)
	}
	c.scope.declare(all...)
	return decls
}

func (c *checker) recursiveValues(val *syntax.Val) *Decl {
	d := &Decl{}
	c.deeper(val.Params, func() {
		var vars []*Var
		for _, b := range val.Bindings {
			if !c.pattern(b.Pattern, &vars).isName() {
				syntax.Fail(diag.MLSyntax, c.pos(b.Pattern.Pos), "val rec must bind a name")
			}
		}
		c.scope.declare(vars...)
		for i, b := range val.Bindings {
			e := c.exp(b.Exp)
			if e.Op != Fn {
				syntax.Fail(diag.MLSyntax, e.Pos, "val rec must bind a fn")
			}
			c.expect(e, vars[i].Type, "this function")
			d.Functions = append(d.Functions, &Function{vars[i], e.Pos, e.Rules})
		}
	})
	return c.generalizeFunctions(d)
}

func (c *checker) functions(fun *syntax.Fun) *Decl {
	d := &Decl{}
	c.deeper(fun.Params, func() {
		for _, f := range fun.Functions {
			name, args := c.head(f.Clauses[0])
			v := &Var{name.Name, c.fresh()}
			for range args {
				v.Type = arrow(c.fresh(), v.Type)
			}
			c.scope.declare(v)
			d.Functions = append(d.Functions, &Function{Var: v, Pos: c.pos(name.Pos)})
		}
		for i, f := range d.Functions {
			c.declared = f.Pos
			for _, clause := range fun.Functions[i].Clauses {
				f.Rules = append(f.Rules, c.clause(f, clause))
			}
		}
	})
	return c.generalizeFunctions(d)
}

func (c *checker) generalizeFunctions(d *Decl) *Decl {
	for _, f := range d.Functions {
		c.generalize(f.Var.Type)
	}
	return d
}

// head finds the name and the arguments in "f p q", "p + q" or "(p + q) r".
func (c *checker) head(clause *syntax.Clause) (name *syntax.PatternAtom, args []*syntax.Pattern) {
	alone := func(atom *syntax.PatternAtom) *syntax.Pattern {
		return &syntax.Pattern{Pos: atom.Pos, Atoms: []*syntax.PatternAtom{atom}}
	}
	isInfix := func(atoms []*syntax.PatternAtom) bool {
		return len(atoms) == 3 && c.fixityOf(atoms[1].Name, atoms[1].Op) != nil
	}
	name, rest := clause.Head[0], clause.Head[1:]
	var infix []*syntax.PatternAtom
	if isInfix(clause.Head) {
		infix, rest = clause.Head, nil
	} else if len(name.Tuple) == 1 && isInfix(name.Tuple[0].Atoms) {
		infix = name.Tuple[0].Atoms
	}
	if infix != nil {
		name = infix[1]
		args = append(args, alone(&syntax.PatternAtom{Pos: infix[0].Pos, Tuple: []*syntax.Pattern{alone(infix[0]), alone(infix[2])}}))
	}
	for _, atom := range rest {
		args = append(args, alone(atom))
	}
	if name.Name == "" || args == nil {
		syntax.Fail(diag.MLSyntax, c.pos(name.Pos), "a clause starts with the function's name and at least one argument")
	}
	return name, args
}

func (c *checker) clause(f *Function, clause *syntax.Clause) Rule {
	name, args := c.head(clause)
	if name.Name != f.Var.Name {
		syntax.Fail(diag.MLSyntax, c.pos(name.Pos), "this clause is for %s, but the first is for %s", name.Name, f.Var.Name)
	}
	if len(f.Rules) > 0 && len(args) != len(f.Rules[0].Patterns) {
		mistyped(c.pos(name.Pos), "this clause has %d arguments, but the first has %d", len(args), len(f.Rules[0].Patterns))
	}
	if clause.Result != nil {
		result := f.Var.Type
		for range args {
			result = result.Args[1]
		}
		c.expect(&Node{Pos: c.pos(name.Pos), Type: result}, c.annotation(clause.Result), "the result")
	}
	return c.rule(args, clause.Body, f.Var.Type)
}
