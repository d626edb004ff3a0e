package regions

import (
	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae/graph"
)

// loopingCalls returns the tail calls that a chain of tail calls may come back
// to. Only these must give up their frame for the stack to stay bounded.
func loopingCalls(funcs []*ir.Func) map[*ir.Exp]bool {
	// A node is a function, or a function type, which leads to its closures.
	var next [][]int
	numbers := map[any]int{}
	node := func(key any) int {
		if _, known := numbers[key]; !known {
			numbers[key], next = len(next), append(next, nil)
		}
		return numbers[key]
	}
	type edge struct{ from, to int }
	link := func(from, to any) edge {
		e := edge{node(from), node(to)}
		next[e.from] = append(next[e.from], e.to)
		return e
	}
	tails := map[*ir.Exp]edge{}
	for _, f := range funcs {
		eachTailCall(f.Body, func(call *ir.Exp) {
			if call.Op == ir.Apply {
				tails[call] = link(f, call.Args[0].Type)
			} else {
				tails[call] = link(f, call.Func)
			}
		})
		f.Body.Walk(func(e *ir.Exp) {
			if e.Op == ir.Closure {
				link(e.Type, e.Func)
			}
		})
	}
	component, _ := graph.Components(next)
	loops := map[*ir.Exp]bool{}
	for call, e := range tails {
		loops[call] = component[e.from] == component[e.to]
	}
	return loops
}

func eachTailCall(e *ir.Exp, visit func(*ir.Exp)) {
	if e.Op == ir.Call || e.Op == ir.Apply {
		visit(e)
	}
	e.Children(func(child *ir.Exp, tail bool) {
		if tail {
			eachTailCall(child, visit)
		}
	})
}
