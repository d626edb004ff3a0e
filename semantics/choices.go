package semantics

import (
	"iter"
	"math/rand/v2"
)

// A chooser picks one of n options, of which the first is the plainest.
type chooser func(n int) int

// explore yields a chooser for each way of making the choices that its caller
// asks for, in order of how many depart from the first option. It stops after
// those with size departures, unless size is negative. What the caller asks
// must depend only on the answers so far.
func explore(size int) iter.Seq[chooser] {
	// A run makes its parent's departures, and then one more.
	type run struct {
		parent       *run
		turn, option int
		size         int
		options      []int // how many there were at each later turn
	}
	return func(yield func(chooser) bool) {
		var queue []*run
		visit := func(r *run) bool {
			turn := -1
			more := yield(func(n int) int {
				if n <= 1 {
					return 0
				}
				if turn++; turn > r.turn {
					r.options = append(r.options, n)
				}
				for made := r; made != nil && made.turn >= turn; made = made.parent {
					if made.turn == turn {
						return made.option
					}
				}
				return 0
			})
			if r.size != size {
				queue = append(queue, r)
			}
			return more
		}
		if !visit(&run{turn: -1}) {
			return
		}
		for ; len(queue) > 0; queue = queue[1:] {
			parent := queue[0]
			for i, n := range parent.options {
				for option := 1; option < n; option++ {
					if !visit(&run{parent: parent, turn: parent.turn + 1 + i, option: option, size: parent.size + 1}) {
						return
					}
				}
			}
		}
	}
}

// wander yields choosers that depart at random, some often and some seldom.
func wander(random *rand.Rand) iter.Seq[chooser] {
	return func(yield func(chooser) bool) {
		for more := true; more; {
			rate := random.Float64()
			more = yield(func(n int) int {
				if n <= 1 || random.Float64() > rate {
					return 0
				}
				return random.IntN(n)
			})
		}
	}
}
