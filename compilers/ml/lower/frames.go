package lower

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
)

// Each label describes all the variables that are still to be used, so many of
// them across many branches would cost their product.
const (
	// maxDistance is the most variables that may be bound between another and a use that is near it.
	maxDistance = 64
	// maxRows bounds a function's variables that have distant uses. Neighbours of
	// one type count once, since a label describes them as an array.
	maxRows = 64
)

// A frame follows the variables of one function.
type frame struct {
	owner   *ir.Func
	vars    []*ir.Var
	depth   map[*ir.Var]int // roughly, the cells below each
	distant map[*ir.Var]bool
	homes
}

// relieve makes a function that has many branches, and many variables with distant uses,
// keep them in environments.
func relieve(f *ir.Func) {
	fr := &frame{owner: f, depth: map[*ir.Var]int{}, distant: map[*ir.Var]bool{}, homes: homes{}}
	if fr.survey(f.Body, 0); min(fr.rows(), branches(f)) > maxRows {
		fr.rewrite(f.Body, 0, nil)
	}
}

// branches counts, roughly, the places at which the checker goes over a function's frame.
func branches(f *ir.Func) (n int) {
	f.Body.Walk(func(e *ir.Exp) {
		switch e.Op {
		case ir.If, ir.Call, ir.Apply, ir.Divide, ir.Modulo:
			n++
		case ir.Match:
			for _, rule := range e.Rules {
				if slices.ContainsFunc(rule.Patterns, func(p *ir.Pattern) bool { return p.Test != ir.Anything }) {
					n++
				}
			}
		}
	})
	return n
}

func (fr *frame) isDistant(use *ir.Exp, depth int) bool {
	bound, byRule := fr.depth[use.Var]
	return byRule && depth-bound > maxDistance
}

func (fr *frame) survey(e *ir.Exp, depth int) {
	if fr.isDistant(e, depth) {
		fr.distant[e.Var] = true
	}
	for _, arg := range e.Args {
		fr.survey(arg, depth)
	}
	for _, rule := range e.Rules {
		vars := bound(rule.Patterns)
		for i, v := range vars {
			fr.vars, fr.depth[v] = append(fr.vars, v), depth+i
		}
		fr.survey(rule.Body, depth+max(1, len(vars)))
	}
}

func (fr *frame) rows() (n int) {
	vars := those(fr.vars, fr.distant)
	for i, v := range vars {
		if i == 0 || v.Type != vars[i-1].Type || v.Type.Kind == ir.Function || fr.depth[v] != fr.depth[vars[i-1]]+1 {
			n++
		}
	}
	return n
}

func (fr *frame) rewrite(e *ir.Exp, depth int, env *environment) {
	if fr.isDistant(e, depth) {
		*e = *fr.fetch(e.Var, env, env.self)
		return
	}
	for _, arg := range e.Args {
		fr.rewrite(arg, depth, env)
	}
	for _, rule := range e.Rules {
		vars, body, inner := bound(rule.Patterns), rule.Body, env
		if distant := those(vars, fr.distant); distant != nil {
			inner = fr.store(distant, env, fr.owner, body)
			body = body.Rules[0].Body // which is what it was
		}
		fr.rewrite(body, depth+max(1, len(vars)), inner)
	}
}
