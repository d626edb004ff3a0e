package semantics

import (
	"math"
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A Memory maps places to values. It is a list of disjoint, nonempty spans in
// no particular order. No function here changes a memory that it is given.
type Memory []Span

// A Span is a run of neighbouring places: any number that hold junk, one that
// holds a value, or, where a place is a byte, up to 8 that hold a value's bytes
// or any number that hold 0.
type Span struct {
	Start Place // its offset is NoStart in a reserve that goes down
	End   int64 // the offset after the last place, or NoEnd in a reserve that goes up
	Value Value
	// Byte is 0 where a place holds a whole value. Otherwise Start holds the
	// Byte'th byte of Value, counting the lowest as the first.
	Byte uint8
}

// The offsets of the ends that reserves lack.
const (
	NoStart = math.MinInt64
	NoEnd   = math.MaxInt64
)

// Cell returns the memory in which a word at p holds v.
func Cell(d *formulae.Dialect, p Place, v Value) Memory {
	if d.Word == 1 {
		return Memory{{Start: p, End: p.Offset + 1, Value: v}}
	}
	return NarrowCell(p, d.Word, v)
}

// NarrowCell returns the memory in which the places from p on hold the low
// width bytes of v.
func NarrowCell(p Place, width int64, v Value) Memory {
	switch {
	case v.Kind != IsJunk:
		return Memory{{Start: p, End: p.Offset + width, Value: v, Byte: 1}}
	case v.Known == 0:
		return JunkRun(p, width)
	}
	bytes := make(Memory, width)
	for i := range width {
		bytes[i] = Span{Start: p.Plus(i), End: p.Offset + i + 1}
		if v.Known>>i&1 != 0 {
			bytes[i].Value, bytes[i].Byte = Integer(v.Integer>>(8*i)&0xFF), 1
		}
	}
	return bytes
}

// JunkRun returns n places of junk from p on.
func JunkRun(p Place, n int64) Memory {
	if n <= 0 {
		return nil
	}
	return Memory{{Start: p, End: p.Offset + n}}
}

// ZeroRun returns n bytes of 0 from p on.
func ZeroRun(p Place, n int64) Memory { return NarrowCell(p, n, Integer(0)) }

// ReserveBelow returns the endless run of junk whose last place is p-1.
func ReserveBelow(p Place) Memory { return Memory{{Start: p.withOffset(NoStart), End: p.Offset}} }

// ReserveFrom returns the endless run of junk whose first place is p.
func ReserveFrom(p Place) Memory { return Memory{{Start: p, End: NoEnd}} }

func (s Span) last() Place   { return s.Start.withOffset(s.End - 1) }
func (s Span) endless() bool { return s.Start.Offset == NoStart || s.End == NoEnd }

// size returns the number of places in s, or NoEnd if that is too many to count.
func (s Span) size() int64 {
	if n := s.End - s.Start.Offset; n > 0 && !s.endless() {
		return n
	}
	return NoEnd
}

func (s Span) overlaps(t Span) bool {
	return s.Start.Offset < t.End && t.Start.Offset < s.End && s.Start.inLine(t.Start)
}

// clip returns the part of s from one offset up to another.
func (s Span) clip(from, to int64) Span {
	if from > s.Start.Offset {
		if s.Byte != 0 && !s.Value.Equal(Integer(0)) {
			s.Byte += uint8(from - s.Start.Offset)
		}
		s.Start.Offset = from
	}
	s.End = min(s.End, to)
	return s
}

// Disjoint reports whether m and n have no place in common.
func (m Memory) Disjoint(n Memory) bool {
	for _, s := range m {
		if slices.ContainsFunc(n, s.overlaps) {
			return false
		}
	}
	return true
}

// Join returns the union of disjoint memories.
func Join(memories ...Memory) Memory { return slices.Concat(memories...) }

// Without returns what m has at places that n lacks.
func (m Memory) Without(n Memory) Memory {
	rest := append(make(Memory, 0, len(m)+1), m...)
	for _, hole := range n {
		for i := 0; i < len(rest); i++ {
			s := &rest[i]
			if !s.overlaps(hole) {
				continue
			}
			if hole.End < s.End {
				rest = slices.Insert(rest, i+1, s.clip(hole.End, NoEnd))
			}
			if rest[i].End = hole.Start.Offset; rest[i].End <= rest[i].Start.Offset {
				rest = slices.Delete(rest, i, i+1)
				i--
			}
		}
	}
	return rest
}

// Run returns what m has from p up to an offset, and whether it has every
// place between.
func (m Memory) Run(p Place, end int64) (run Memory, whole bool) {
	want := Span{Start: p, End: end}
	if end <= p.Offset {
		return nil, end == p.Offset
	}
	missing := uint64(end - p.Offset)
	for i := range m {
		if m[i].overlaps(want) {
			s := m[i].clip(p.Offset, end)
			run, missing = append(run, s), missing-uint64(s.End-s.Start.Offset)
		}
	}
	return run, missing == 0
}

// Read returns the value of the width places from p on, if m has them all.
// Bytes are little-endian and zero-extended. A place or a label is read only
// if all its bytes are there in order; any part of one is junk. A single
// place of junk reads as [Junk], with no known bytes.
func (m Memory) Read(p Place, width int64) (v Value, ok bool) {
	run, ok := m.Run(p, p.Offset+width)
	if !ok {
		return Junk, false
	}
	if width == 1 && run[0].Byte == 0 {
		return run[0].Value, true
	}
	whole := width == 8
	var bits uint64
	known := uint8(0xFF) << width
	for _, s := range run {
		at, n := s.Start.Offset-p.Offset, s.size()
		whole = whole && int64(s.Byte) == at+1 && s.Value.Equal(run[0].Value)
		if s.Value.Kind == IsInteger {
			bits |= uint64(s.Value.Integer) >> (8 * (s.Byte - 1)) & (1<<(8*n) - 1) << (8 * at)
			known |= (1<<n - 1) << at
		}
	}
	if whole {
		return run[0].Value, true
	}
	return Bytes(int64(bits), known), true
}

// Equal reports whether m and n hold the same values at the same places,
// however they are cut into spans.
func (m Memory) Equal(n Memory) bool { return m.contains(n) && len(m.Without(n)) == 0 }

// contains reports whether m has every place of n, with the same value.
func (m Memory) contains(n Memory) bool {
	for _, t := range n {
		run, whole := m.Run(t.Start, t.End)
		if !whole || slices.ContainsFunc(run, func(s Span) bool { return !s.holdsSame(t.clip(s.Start.Offset, s.End)) }) {
			return false
		}
	}
	return true
}

// holdsSame compares two spans over the same places.
func (s Span) holdsSame(t Span) bool {
	if s.Value.Kind == IsInteger && t.Value.Kind == IsInteger {
		v, _ := Memory{s}.Read(s.Start, s.size())
		w, _ := Memory{t}.Read(t.Start, t.size())
		return v.Equal(w)
	}
	return s.Value.Equal(t.Value) && s.Byte == t.Byte
}

// Adjacent reports whether either memory is empty, or every place of m
// precedes every place of n and a last place of m is next to a first place of n.
func (m Memory) Adjacent(n Memory) bool {
	if len(m) == 0 || len(n) == 0 {
		return true
	}
	for _, s := range m {
		for _, t := range n {
			if !s.precedes(t) {
				return false
			}
		}
	}
	firsts := n.firsts()
	return slices.ContainsFunc(m.lasts(), func(p Place) bool { return slices.ContainsFunc(firsts, p.NextTo) })
}

// precedes reports whether every place of s precedes every place of t.
func (s Span) precedes(t Span) bool { return s.last().Precedes(t.Start) }

// firsts returns the places of m that no place of m precedes.
func (m Memory) firsts() (places []Place) {
	for _, s := range m {
		if s.Start.Offset != NoStart && !slices.ContainsFunc(m, func(t Span) bool { return t.Start.Precedes(s.Start) }) {
			places = append(places, s.Start)
		}
	}
	return places
}

// lasts returns the places of m that precede no place of m.
func (m Memory) lasts() (places []Place) {
	for _, s := range m {
		if s.End != NoEnd && !slices.ContainsFunc(m, func(t Span) bool { return s.last().Precedes(t.last()) }) {
			places = append(places, s.last())
		}
	}
	return places
}
