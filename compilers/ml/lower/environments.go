package lower

import (
	"github.com/talcheck/tal/compilers/ml/ir"
)

// An environment is a tuple that holds the variables of one rule, when there are
// too many about to keep them all on the stack. It links to the environment around
// it, and to one further out, as in a skew-binary list. So from one of n
// environments, any variable in scope is O(log n) fields away.
type environment struct {
	self        *ir.Var
	outer, skip *environment // its first fields, unless it is the outermost
	depth       int
	owner       *ir.Func
}

// A home is where a variable is kept.
type home struct {
	*environment
	field int // or itself
}

// itself is the field of the variable that points at an environment.
const itself = -1

// homes says which variables are kept in environments, and where.
type homes map[*ir.Var]home

// maxLevels bounds the regions of an environment.
const maxLevels = 8

// store has the body of a rule in owner begin by putting some variables in an
// environment, which it returns.
//
// A function's environments share one region with all that they hold. Those of
// the functions around it keep regions of their own.
func (h homes) store(vars []*ir.Var, outer *environment, owner *ir.Func, body *ir.Exp) *environment {
	t := &ir.Type{Kind: ir.Tuple, Name: "environment", Regions: 1}
	env := &environment{self: &ir.Var{Type: t}, outer: outer, owner: owner}
	made := &ir.Exp{Op: ir.New, Type: t}
	var fields []ir.Field
	if outer != nil {
		if t.Regions = outer.self.Type.Regions; outer.owner != owner {
			t.Regions = min(t.Regions+1, maxLevels)
		}
		env.depth, env.skip = outer.depth+1, outer
		if s := outer.skip; s != nil && s.skip != nil && outer.depth-s.depth == s.depth-s.skip.depth {
			env.skip = s.skip
		}
		for _, linked := range []*environment{outer, env.skip} {
			link := ir.Field{Type: linked.self.Type}
			for i := range link.Type.Regions {
				link.Slots = append(link.Slots, t.Regions-link.Type.Regions+i)
			}
			fields, made.Args = append(fields, link), append(made.Args, h.fetch(linked.self, outer, outer.self))
		}
	}
	h[env.self] = home{env, itself}
	for _, v := range vars {
		h[v] = home{env, len(fields)}
		fields, made.Args = append(fields, ir.Field{Type: v.Type, Slots: make([]int, v.Type.Regions)}), append(made.Args, use(v))
	}
	t.Variants = [][]ir.Field{fields}
	rest := *body
	*body = *match([]*ir.Exp{made}, ir.Rule{Patterns: []*ir.Pattern{{Var: env.self}}, Body: &rest})
	return env
}

// fetch reads a variable by way of an environment in its scope, which pointer points at.
func (h homes) fetch(v *ir.Var, from *environment, pointer *ir.Var) *ir.Exp {
	e, to := use(pointer), h[v]
	for from != to.environment {
		if from.skip.depth >= to.depth {
			e, from = field(e, 1), from.skip
		} else {
			e, from = field(e, 0), from.outer
		}
	}
	if to.field == itself {
		return e
	}
	return field(e, to.field)
}

// those returns the variables that are in a set, or nil.
func those(vars []*ir.Var, set map[*ir.Var]bool) (chosen []*ir.Var) {
	for _, v := range vars {
		if set[v] {
			chosen = append(chosen, v)
		}
	}
	return chosen
}
