package syntax

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A callGraph says which of some definitions use which, by number. Nothing
// here recurses along its edges, so a chain may be of any length.
type callGraph struct {
	defs    []*formulae.Def
	number  map[*formulae.Def]int
	callers [][]int
	order   []int // callees first, except within a cycle
	// params says how each definition uses each of its parameters.
	params [][]polarity
}

// A polarity says how a formula depends on one of its parts.
type polarity uint8

const (
	guarded  polarity = iota // under code or ref, or not at all
	positive                 // the whole grows with the part
	negative                 // it may not
)

// newCallGraph also marks the definitions that are recursive.
func newCallGraph(defs []*formulae.Def) *callGraph {
	g := &callGraph{defs: defs, number: map[*formulae.Def]int{}, callers: make([][]int, len(defs))}
	for i, def := range defs {
		g.number[def] = i
		g.params = append(g.params, make([]polarity, len(def.Params)))
	}
	callees := make([][]int, len(defs))
	for i, def := range defs {
		g.walk(def.Body, guarded, func(f *formulae.Formula, _ polarity) {
			if j, ok := g.number[f.Def]; ok {
				callees[i], g.callers[j] = append(callees[i], j), append(g.callers[j], i)
			}
		})
	}
	var component []int
	component, g.order = components(callees)
	for i, def := range defs {
		def.Recursive = slices.ContainsFunc(callees[i], func(j int) bool { return component[i] == component[j] })
	}
	return g
}

// walk visits every part of f with its polarity, given f's own.
func (g *callGraph) walk(f *formulae.Formula, p polarity, visit func(*formulae.Formula, polarity)) {
	visit(f, p)
	for i, part := range f.Parts {
		within := positive
		switch j, ours := g.number[f.Def]; {
		case f.Op == formulae.OpCode || f.Op == formulae.OpRef:
			within = guarded
		case f.Op == formulae.OpWand && i == 0 || f.IsFact():
			within = negative
		case ours:
			within = g.params[j][i]
		case f.Op == formulae.OpCall: // one of the machine's, of which we know nothing
			within = negative
		}
		if p == guarded || within == guarded {
			g.walk(part, guarded, visit)
		} else {
			g.walk(part, max(p, within), visit)
		}
	}
}

// settle updates every definition, and again when one that it calls has changed.
func (g *callGraph) settle(update func(i int) (changed bool)) {
	queue, done := slices.Clone(g.order), make([]bool, len(g.defs))
	for ; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		if done[i] = true; !update(i) {
			continue
		}
		for _, caller := range g.callers[i] {
			if done[caller] {
				queue, done[caller] = append(queue, caller), false
			}
		}
	}
}

// inferKinds leaves as types the most definitions that can be.
func (g *callGraph) inferKinds() {
	g.settle(func(i int) bool {
		def := g.defs[i]
		changed := def.Kind == formulae.KindType && !def.Body.IsType()
		if changed {
			def.Kind = formulae.KindFormula
		}
		return changed
	})
}

// negativeRecursion returns, by definition, a negative call on an unguarded cycle.
func (g *callGraph) negativeRecursion() map[int]*formulae.Formula {
	g.settle(func(i int) (changed bool) {
		g.walk(g.defs[i].Body, positive, func(f *formulae.Formula, p polarity) {
			if f.Op != formulae.OpVariable {
				return
			}
			if n := formulae.IndexOf(g.defs[i].Params, f.Term.Head()); n >= 0 && g.params[i][n] < p {
				g.params[i][n], changed = p, true
			}
		})
		return changed
	})
	unguarded := make([][]int, len(g.defs))
	for i, def := range g.defs {
		g.walk(def.Body, positive, func(f *formulae.Formula, p polarity) {
			if j, ok := g.number[f.Def]; ok && p != guarded {
				unguarded[i] = append(unguarded[i], j)
			}
		})
	}
	component, _ := components(unguarded)
	faults := map[int]*formulae.Formula{}
	for i, def := range g.defs {
		g.walk(def.Body, positive, func(f *formulae.Formula, p polarity) {
			if j, ok := g.number[f.Def]; ok && p == negative && component[i] == component[j] {
				faults[i] = f
			}
		})
	}
	return faults
}

// components numbers the strongly connected components of a graph, and lists
// its nodes with successors first where it can. This is Kosaraju's algorithm.
func components(successors [][]int) (component, order []int) {
	predecessors := make([][]int, len(successors))
	seen := make([]bool, len(successors))
	for node, next := range successors {
		order = postorder(order, successors, node, seen)
		for _, successor := range next {
			predecessors[successor] = append(predecessors[successor], node)
		}
	}
	clear(seen)
	component = make([]int, len(successors))
	for _, root := range slices.Backward(order) {
		for _, node := range postorder(nil, predecessors, root, seen) {
			component[node] = root
		}
	}
	return component, order
}

// postorder appends the unseen nodes that root leads to, each after its successors.
func postorder(order []int, successors [][]int, root int, seen []bool) []int {
	if seen[root] {
		return order
	}
	seen[root] = true
	type visit struct{ node, next int }
	for stack := []visit{{root, 0}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(successors[top.node]) {
			order, stack = append(order, top.node), stack[:len(stack)-1]
			continue
		}
		successor := successors[top.node][top.next]
		if top.next++; !seen[successor] {
			seen[successor] = true
			stack = append(stack, visit{successor, 0})
		}
	}
	return order
}
