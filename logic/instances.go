package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// This file makes the instances of binders and definitions, and pays for their size.

// open returns the body of a binder, with new variables.
func (c *Context) open(binder *formulae.Formula) *formulae.Formula {
	args := make([]formulae.Arg, len(binder.Vars))
	for i, v := range binder.Vars {
		args[i] = c.newVar(v.Name, v.Kind).Arg()
	}
	return c.instantiate(binder, args)
}

// instantiate returns the body of a binder, with witnesses for its variables.
func (c *Context) instantiate(binder *formulae.Formula, args []formulae.Arg) *formulae.Formula {
	binding := witnesses(binder, args)
	return c.bind(binder.Body(), &binding)
}

// witnesses gives the variables of a binder arguments, which must be of the right kinds.
func witnesses(binder *formulae.Formula, args []formulae.Arg) formulae.Binding {
	require(len(args) == len(binder.Vars), "a quantifier needs one witness a variable")
	for i, v := range binder.Vars {
		require(args[i].HasKind(v.Kind), "a witness has the wrong kind")
	}
	return formulae.Binding{Vars: binder.Vars, Args: args}
}

// bind returns f with the arguments of a binding, which may be nil.
func (c *Context) bind(f *formulae.Formula, b *formulae.Binding) *formulae.Formula {
	if b == nil || f.Term.Base == nil && f.Parts == nil {
		return f
	}
	return c.weigh(c.arena.Apply(f, b.Lookup))
}

func bound(t formulae.Term, b *formulae.Binding) formulae.Term {
	if b == nil {
		return t
	}
	return t.Apply(b.Lookup)
}

// ShortPath is how many names a place may have at no cost in steps.
const ShortPath = 16

// Body returns what a call of a definition stands for.
func (c *Context) Body(call *formulae.Formula) *formulae.Formula {
	if call.Def.Recursive { // whose arguments may grow for ever
		for _, argument := range call.Parts {
			if names := argument.Term.Depth(); names > ShortPath {
				c.Spend(names * names)
			}
		}
	}
	if !call.IsType() {
		return c.weigh(c.arena.Unfold(call))
	}
	if len(call.Parts) == 0 {
		return c.weigh(call.Def.Body)
	}
	key := unfoldingKey{call.Def, call.Parts[0].Term.Head()}
	last := c.unfoldings[key]
	if last.call != nil && slices.EqualFunc(last.call.Parts, call.Parts, sameArgument) {
		c.Spend(1 + last.weight/4)
		return last.body
	}
	fuel := c.Fuel
	body := c.weigh(c.arena.Unfold(call))
	c.unfoldings[key] = unfolding{call, body, fuel - c.Fuel}
	return body
}

// An unfolding is the last one of a type, which is usually asked for again.
type unfolding struct {
	call, body *formulae.Formula
	weight     int
}

type unfoldingKey struct {
	def   *formulae.Def
	first *formulae.Var // in the arguments
}

func sameArgument(a, b *formulae.Formula) bool {
	return a == b || a.Op == b.Op && (a.Op == formulae.OpTerm || a.Op == formulae.OpVariable) && a.Term.Equal(b.Term)
}

// weigh charges for every node of f. Substitution shares trees, so that
// without this a small formula could stand for one too large to walk.
func (c *Context) weigh(f *formulae.Formula) *formulae.Formula {
	c.Spend(1)
	for _, part := range f.Parts {
		c.weigh(part)
	}
	return f
}
