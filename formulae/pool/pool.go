// Package pool hands out storage in bulk, for things that fall out of use together.
package pool

// A Pool hands out the elements of one chunk after another, and can use the last again.
// Earlier chunks are left to whatever points into them. The zero Pool is ready.
type Pool[T any] struct {
	chunk []T
	used  int
}

// Take returns n elements, which may hold anything.
func (p *Pool[T]) Take(n int) []T {
	const first, largest = 16, 4096
	if p.used += n; p.used > len(p.chunk) {
		p.chunk, p.used = make([]T, max(n, first, min(2*len(p.chunk), largest))), n
	}
	return p.chunk[p.used-n : p.used : p.used]
}

// Room returns an empty slice with room for n elements.
func (p *Pool[T]) Room(n int) []T { return p.Take(n)[:0] }

// Keep returns a copy of an item.
func (p *Pool[T]) Keep(item T) *T {
	kept := &p.Take(1)[0]
	*kept = item
	return kept
}

// Mark returns the present point, for Release.
func (p *Pool[T]) Mark() int { return p.used }

// Release lets the pool overwrite what it has handed out since a mark.
func (p *Pool[T]) Release(mark int) { p.used = min(p.used, mark) }

// Reset lets it overwrite everything.
func (p *Pool[T]) Reset() { p.used = 0 }
