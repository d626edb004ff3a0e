package syntax

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/graph"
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
	component, g.order = graph.Components(callees)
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
	component, _ := graph.Components(unguarded)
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
