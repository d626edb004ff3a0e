package syntax

import "slices"

// A pile builds lists, the innermost first, in storage that is used again.
type pile[T any] struct{ unfinished, finished []T }

func (p *pile[T]) size() int { return len(p.unfinished) }

// add returns a new last item, for the caller to set.
func (p *pile[T]) add() *T {
	n := len(p.unfinished)
	if n == cap(p.unfinished) {
		p.unfinished = slices.Grow(p.unfinished, n+16)
	}
	p.unfinished = p.unfinished[:n+1]
	return &p.unfinished[n]
}

// finish takes the items from first on as a list, which is good until reset.
// The other unfinished items may move.
func (p *pile[T]) finish(first int) []T {
	const largestBlock = 2048
	list := p.unfinished[first:]
	if len(list) > max(first, largestBlock) { // it is cheaper to move the rest
		p.unfinished = slices.Clone(p.unfinished[:first])
		return list
	}
	if len(list) > cap(p.finished)-len(p.finished) {
		p.finished = make([]T, 0, max(len(list), min(2*cap(p.finished)+16, largestBlock)))
	}
	p.unfinished, p.finished = p.unfinished[:first], append(p.finished, list...)
	return p.finished[len(p.finished)-len(list):]
}

func (p *pile[T]) reset() { p.unfinished, p.finished = p.unfinished[:0], p.finished[:0] }
