// Package generate makes, mutates and shrinks random programs, and states what
// the checker and the interpreter must say of them.
//
// Programs are text. A generator keeps its own account of what is safe and
// never consults the checker. The same seed gives the same program.
package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// dice make a generator's choices.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// star joins formulae by *, in any order.
func (d dice) star(parts []string) string {
	if len(parts) == 0 {
		return "emp"
	}
	d.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return strings.Join(parts, " * ")
}

// A listing is the lines of a program, or of a part of one.
type listing []string

func (l *listing) line(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

func (l *listing) emit(format string, args ...any) { l.line("    "+format, args...) }

func (l listing) String() string { return strings.Join(l, "\n") + "\n" }
