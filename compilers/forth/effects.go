package forth

import (
	"strconv"
	"strings"
)

// maxCells bounds the cells that one word has on the two stacks, so that its
// frame cannot step over a guard page.
const maxCells = 400

// An effect is what a word does to the data stack.
type effect struct {
	in, out int
	stops   bool // it never returns
	// copies says which input each output is, from 1 at the top, or has 0 for
	// a constant. It is nil for a word that branches or computes.
	copies []int
}

func (e *effect) net() int { return e.out - e.in }

// or returns an effect that will do for the tokens of both, or nil.
func (e *effect) or(f *effect) *effect {
	switch {
	case e == nil || f == nil:
		return nil
	case e.stops || !f.stops && e.net() == f.net() && e.in < f.in:
		return f
	case f.stops || e.net() == f.net():
		return e
	}
	return nil
}

// inputName returns a for the deepest of n inputs, b for the next, and so on.
func inputName(input, n int) string {
	if n > len("abcde") { // f and l belong to the calling convention
		return "a" + strconv.Itoa(n-input+1)
	}
	return string(rune('a' + n - input))
}

func (e *effect) String() string {
	names := []string{"("}
	for i := e.in; i > 0; i-- {
		names = append(names, inputName(i, e.in))
	}
	names = append(names, "--")
	for i := range e.out {
		if e.copies != nil && e.copies[i] != 0 {
			names = append(names, inputName(e.copies[i], e.in))
		} else {
			names = append(names, "x")
		}
	}
	return strings.Join(append(names, ")"), " ")
}
