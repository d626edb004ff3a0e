package typed

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// maxWork bounds inference, since a type can double with each declaration.
const maxWork = 10_000_000

func (c *checker) spend() {
	if c.work++; c.work > maxWork {
		syntax.Fail(diag.MLTooLarge, c.declared, "the types here are too large")
	}
}

func (c *checker) fresh() *Type { return &Type{level: c.level} }

// expect makes a node's type the wanted one.
func (c *checker) expect(n *Node, want *Type, what string) {
	if why := c.unify(n.Type, want); why != "" {
		var p printer
		have := p.print(n.Type, loosely)
		p.printed = 0
		syntax.Fail(diag.MLType, n.Pos, "%s has type %s, but %s is needed%s", what, have, p.print(want, loosely), explanations[why])
	}
}

// A clash is why two types cannot be made the same, or "".
type clash string

const (
	different  clash = "different"
	circular   clash = "circular"
	noEquality clash = "no equality"
)

var explanations = map[clash]string{
	circular:   ": a type cannot contain itself",
	noEquality: ": functions and plain type variables cannot be compared",
}

func (c *checker) unify(a, b *Type) clash {
	c.spend()
	if a, b = a.Resolve(), b.Resolve(); a == b {
		return ""
	}
	if b.isFlexible() {
		a, b = b, a
	}
	if a.isFlexible() {
		return c.bind(a, b)
	}
	if a.Con == nil || a.Con != b.Con || len(a.Args) != len(b.Args) {
		return different
	}
	for i := range a.Args {
		if why := c.unify(a.Args[i], b.Args[i]); why != "" {
			return why
		}
	}
	return ""
}

// isFlexible is false of a variable that the program names: that stands for every type.
func (t *Type) isFlexible() bool { return t.Con == nil && t.written == "" }

func (c *checker) bind(v, t *Type) (why clash) {
	c.eachVariable(t, func(other *Type) {
		if other.level = min(other.level, v.level); other == v {
			why = circular
		}
	})
	if why == "" && v.equality && !c.admitsEquality(t, (*Type).restrictToEquality) {
		why = noEquality
	}
	if why == "" {
		v.link = t
	}
	return why
}

func (c *checker) eachVariable(t *Type, visit func(*Type)) {
	c.spend()
	if t = t.Resolve(); t.Con == nil {
		visit(t)
	}
	for _, arg := range t.Args {
		c.eachVariable(arg, visit)
	}
}

// admitsEquality reports whether t can be compared, if the variables on which
// that depends are ones that admits accepts.
func (c *checker) admitsEquality(t *Type, admits func(v *Type) bool) bool {
	c.spend()
	switch t = t.Resolve(); {
	case t.Con == nil:
		return admits(t)
	case t.Con == Ref:
		return true
	}
	return !t.Con.holdsFunctions && !slices.ContainsFunc(t.Args, func(arg *Type) bool { return !c.admitsEquality(arg, admits) })
}

// restrictToEquality makes a variable stand only for types that can be compared, if it may.
func (t *Type) restrictToEquality() bool {
	t.equality = t.equality || t.isFlexible()
	return t.equality
}

// generalize makes generic the variables of t that belong to the declaration
// just ended, and reports whether it has any.
func (c *checker) generalize(t *Type) (polymorphic bool) {
	c.eachVariable(t, func(v *Type) {
		if v.level > c.level {
			v.level, polymorphic = generic, true
		}
	})
	return polymorphic
}

// restrain keeps the variables of t from being generalized before a level ends.
func (c *checker) restrain(t *Type, level int) {
	c.eachVariable(t, func(v *Type) { v.level = min(v.level, level) })
}

// instantiate replaces the generic variables of t: by what chosen gives, or else by fresh ones.
func (c *checker) instantiate(t *Type, chosen map[*Type]*Type) *Type {
	c.spend()
	if t = t.Resolve(); t.Con == nil && t.level == generic {
		if chosen[t] == nil {
			chosen[t] = &Type{level: c.level, equality: t.equality}
		}
		return chosen[t]
	}
	result := t
	for i, arg := range t.Args {
		if fresh := c.instantiate(arg, chosen); fresh != arg.Resolve() {
			if result == t {
				result = apply(t.Con, slices.Clone(t.Args)...)
			}
			result.Args[i] = fresh
		}
	}
	return result
}

// settleSelectors types each #n whose tuple is known by now. The others wait.
func (c *checker) settleSelectors() {
	for waiting := -1; waiting != len(c.selectors); {
		waiting = len(c.selectors)
		c.selectors = slices.DeleteFunc(c.selectors, func(e *Node) bool {
			tuple := e.Type.Args[0].Resolve()
			if c.spend(); tuple.isFlexible() {
				return false
			}
			if tuple.Con != Product || e.Value >= int64(len(tuple.Args)) {
				mistyped(e.Pos, "#%d is applied to a value of type %s", e.Value+1, new(printer).print(tuple, loosely))
			}
			c.expect(&Node{Pos: e.Pos, Type: tuple.Args[e.Value]}, e.Type.Args[1], "this field")
			return true
		})
	}
	for _, e := range c.selectors {
		c.restrain(e.Type, 0)
	}
}

func mistyped(pos formulae.Pos, format string, args ...any) {
	syntax.Fail(diag.MLType, pos, format, args...)
}
