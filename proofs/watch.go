package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A watch knows which unknowns each of many nodes waits for, so that settling
// one costs a visit to those nodes alone.
type watch map[*formulae.Var][]int32

// spread visits some nodes, and then those that wait for an unknown that this
// settles, or that bindings[bound:] have. Those that still wait go on the agenda.
func (m *match) spread(w watch, nodes []int32, bound int) (ok bool) {
	queue := slices.Clip(nodes)
	var woken []int32
	defer func() {
		if !ok {
			m.reopen(woken)
		}
	}()
	for i := 0; i < len(queue); i++ {
		n, start, made := queue[i], len(m.agenda), int32(len(m.nodes))
		fresh := i < len(nodes)
		if !fresh && (n >= made || m.nodes[n].way != undecided) { // an entry may outlive its node
			continue
		}
		if woken = append(woken, n); m.visit(n) == failed {
			return false
		}
		for _, waiter := range m.agenda[start:] {
			if fresh || waiter >= made {
				m.enlist(w, waiter)
			}
			if len(m.bindings) > bound { // it may have been passed too soon
				queue = append(queue, waiter)
			}
		}
		for ; bound < len(m.bindings); bound++ {
			waiters := w[m.values[m.bindings[bound]].Var]
			m.c.Spend(len(waiters) / 4)
			queue = append(queue, waiters...)
		}
	}
	return true
}

// enlist notes the unknowns that a node waits for.
func (m *match) enlist(w watch, n int32) {
	note := func(v *formulae.Var) bool {
		if m.c.Spend(1); m.isOpenVar(v) && (w[v] == nil || w[v][len(w[v])-1] != n) {
			w[v] = append(w[v], n)
		}
		return false
	}
	node := &m.nodes[n]
	if node.place.Mentions(note); node.formula.Op != formulae.OpChoice || node.formula.IsType() { // only a guess decides a choice
		node.formula.Mentions(note)
	}
}

// stillWaiting leaves on the agenda from start on only the nodes that are undecided,
// once each, and returns them.
func (m *match) stillWaiting(start int) []int32 {
	seen := map[int32]bool{}
	nodes := slices.DeleteFunc(m.agenda[start:], func(n int32) bool {
		if m.nodes[n].way != undecided || seen[n] {
			return true
		}
		seen[n] = true
		return false
	})
	m.agenda = m.agenda[:start+len(nodes)]
	return slices.Clip(nodes)
}
