// Package graph finds the cycles among definitions that use each other.
package graph

import "slices"

// Components numbers the strongly connected components of a graph, and lists
// its nodes with successors first where it can. This is Kosaraju's algorithm.
func Components(successors [][]int) (component, order []int) {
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
