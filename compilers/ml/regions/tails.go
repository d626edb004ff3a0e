package regions

import "github.com/talcheck/tal/compilers/ml/ir"

// loopingCalls returns the tail calls that a chain of tail calls may come back
// to. Only these must give up their frame for the stack to stay bounded.
func loopingCalls(funcs []*ir.Func) map[*ir.Exp]bool {
	// A node is a function, or a function type, which leads to its closures.
	type node any
	target := func(call *ir.Exp) node {
		if call.Op == ir.Apply {
			return call.Args[0].Type
		}
		return call.Func
	}
	next, tails := map[node][]node{}, map[*ir.Exp]*ir.Func{}
	for _, f := range funcs {
		eachTailCall(f.Body, func(call *ir.Exp) { next[f], tails[call] = append(next[f], target(call)), f })
		f.Body.Walk(func(e *ir.Exp) {
			if e.Op == ir.Closure {
				next[e.Type] = append(next[e.Type], e.Func)
			}
		})
	}
	var reaches func(from, to node, seen map[node]bool) bool
	reaches = func(from, to node, seen map[node]bool) bool {
		seen[from] = true
		for _, n := range next[from] {
			if n == to || !seen[n] && reaches(n, to, seen) {
				return true
			}
		}
		return false
	}
	loops := map[*ir.Exp]bool{}
	for call, caller := range tails {
		loops[call] = call.Func == caller || reaches(target(call), caller, map[node]bool{})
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
