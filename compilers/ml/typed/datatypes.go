package typed

import (
	"maps"
	"slices"
	"strings"

	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

func (c *checker) datatypes(list []*syntax.Datatype) {
	var cons []*Con
	for _, d := range list {
		con := &Con{Name: d.Head.Name, Params: parameters(d.Head)}
		c.scope.declareType(con)
		cons = append(cons, con)
	}
	declared := map[string]bool{}
	for i, con := range cons {
		for _, written := range list[i].Constructors {
			if declared[written.Name] {
				mistyped(c.pos(written.Pos), "the constructor %s is declared twice", written.Name)
			}
			declared[written.Name] = true
			var arg *Type
			if written.Arg != nil {
				arg = c.typeOver(con.Params, written.Arg)
			}
			c.scope.declareConstructor(written.Name, con.addConstructor(arg))
		}
	}
	c.findFunctions(cons)
}

// findFunctions notes which of some datatypes, declared together, hold functions.
func (c *checker) findFunctions(cons []*Con) {
	holds := func(k *Constructor) bool {
		return k.Arg != nil && !c.admitsEquality(k.Arg, func(*Type) bool { return true })
	}
	for found := true; found; {
		found = false
		for _, con := range cons {
			if !con.holdsFunctions && slices.ContainsFunc(con.Constructors, holds) {
				con.holdsFunctions, found = true, true
			}
		}
	}
}

func (c *checker) abbreviations(list []*syntax.Abbreviation) {
	declared := map[string]*typeFunction{}
	for _, d := range list {
		params := parameters(d.Head)
		c.declared = c.pos(d.Type.Factors[0].Pos)
		declared[d.Head.Name] = &typeFunction{params, c.typeOver(params, d.Type)}
	}
	maps.Copy(c.scope.types, declared)
}

func parameters(head syntax.TypeHead) (params []*Type) {
	for _, name := range head.Params {
		params = append(params, &Type{level: generic, written: name})
	}
	return params
}

// typeOver reads a type that may mention only some parameters.
func (c *checker) typeOver(params []*Type, t *syntax.Type) *Type {
	return c.readType(t, func(name string, pos formulae.Pos) *Type {
		for _, param := range params {
			if param.written == name {
				return param
			}
		}
		syntax.Fail(diag.MLUnbound, pos, "%s is not a parameter of this type", name)
		return nil
	})
}

// annotation reads a type whose new variables belong to the innermost declaration.
func (c *checker) annotation(t *syntax.Type) *Type {
	return c.readType(t, func(name string, _ formulae.Pos) *Type { return c.typeVariable(name) })
}

func (c *checker) typeVariable(name string) *Type {
	if c.written[name] == nil {
		c.written[name] = &Type{level: c.level, written: name, equality: strings.HasPrefix(name, "''")}
	}
	return c.written[name]
}

func (c *checker) readType(t *syntax.Type, variable func(string, formulae.Pos) *Type) *Type {
	var factors []*Type
	for _, factor := range t.Factors {
		var args []*Type
		pos := c.pos(factor.Pos)
		if factor.Var != "" {
			args = append(args, variable(factor.Var, pos))
		}
		for _, arg := range factor.Args {
			args = append(args, c.readType(arg, variable))
		}
		for _, name := range factor.Names {
			args = []*Type{c.applyType(name, args, pos)}
		}
		if len(args) > 1 {
			syntax.Fail(diag.MLSyntax, pos, "a type constructor must follow these types; a tuple's type is written with *")
		}
		factors = append(factors, args[0])
	}
	result := factors[0]
	if len(factors) > 1 {
		result = product(factors...)
	}
	if t.Result != nil {
		return arrow(result, c.readType(t.Result, variable))
	}
	return result
}

func (c *checker) applyType(name string, args []*Type, pos formulae.Pos) *Type {
	f := need(c.scope, types, name, pos)
	if len(args) != len(f.params) {
		mistyped(pos, "the type %s takes %d arguments, not %d", name, len(f.params), len(args))
	}
	chosen := map[*Type]*Type{}
	for i, param := range f.params {
		chosen[param] = args[i]
	}
	return c.instantiate(f.body, chosen)
}
