package reader

import (
	"encoding/binary"
	"math/bits"

	"github.com/talcheck/tal/semantics/machine"
)

// recent keeps instructions by their spelling, since a compiler writes the same
// ones again and again. Its length is a power of two.
type recent []spelled

type spelled struct {
	spelling
	machine.Instruction
}

// A spelling is all the bytes of a short statement, and then zeros, which no text has.
type spelling [4]uint64

func newRecent(fileSize int) recent { return make(recent, 1<<min(bits.Len(uint(fileSize/256)), 12)) }

// entry returns the only place for a spelling, which may hold another.
func (r recent) entry(s *spelling) *spelled {
	const odd = 0x9E3779B97F4A7C15
	high, low := bits.Mul64(s[0]+bits.RotateLeft64(s[2], 29)+odd, s[1]+bits.RotateLeft64(s[3], 29)+odd)
	return &r[(high^low)*odd>>32&uint64(len(r)-1)]
}

// read sets s to the statement at start, and returns its end. It returns 0 if
// the statement is too long for that, or too near the end of the text.
func (s *spelling) read(text string, start int) (end int) {
	const size = 8 * len(s)
	if len(text)-start < size {
		return 0
	}
	*s, end = spelling{}, start+size
	for i := range s {
		s[i] = binary.LittleEndian.Uint64([]byte(text[start+8*i:][:8]))
		if stops := marks(s[i], '\n') | marks(s[i], ';') | marks(s[i], '/'); stops != 0 {
			n := bits.TrailingZeros64(stops) / 8
			s[i], end = s[i]&(1<<(8*n)-1), start+8*i+n
			break
		}
	}
	if end == start || !endsLine(text, skipBlanks(text, end)) {
		return 0
	}
	return end
}

// marks returns a word whose lowest set bit is in the first byte of w that is b, or 0.
func marks(w uint64, b byte) uint64 {
	const ones = 0x0101010101010101
	w ^= ones * uint64(b)
	return (w - ones) &^ w & (ones << 7)
}
