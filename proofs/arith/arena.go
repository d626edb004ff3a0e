package arith

import "slices"

// An arena hands out slices that all last until it is reset.
type arena[T any] []T

// take returns an empty slice with room for n elements.
func (a *arena[T]) take(n int) []T {
	if cap(*a)-len(*a) < n {
		*a = make([]T, 0, max(n, 2*cap(*a)))
	}
	start := len(*a)
	*a = (*a)[:start+n]
	return (*a)[start : start : start+n]
}

func (a *arena[T]) reset() { *a = (*a)[:0] }

// release takes back what was handed out since the arena had a length.
func (a *arena[T]) release(length int) { *a = (*a)[:min(length, len(*a))] }

// zeroed returns n zero elements, in buffer's memory if they fit.
func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
