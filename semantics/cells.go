package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// giveRun hands k the places from p up to an offset, if the offer has them all.
func (o offer) giveRun(p Place, end int64, k continuation) Verdict {
	if !p.canHoldCell() {
		return No
	}
	if p.Offset != NoStart && !isModest(p.Offset) || end != NoEnd && !isModest(end) {
		panic(giveUp{}) // too near the offsets that stand for endlessness
	}
	run, whole := o.Run(p, end)
	if !whole {
		return No
	}
	return o.give(run, k)
}

// cell matches a narrow cell, or a type that is not made of others.
func (s *search) cell(g goal, o offer, k continuation) Verdict {
	width := s.Dialect.Width(g.Formula)
	return o.giveRun(g.at, g.at.Offset+width, func(m Memory) Verdict {
		v, _ := m.Read(g.at, width)
		switch g.Op {
		case formulae.OpSingle, formulae.OpNarrowIs:
			if shift := 64 - 8*g.Width; g.Signed {
				v.Integer = v.Integer << shift >> shift
			}
			if p, ok := placeOf(v); ok {
				return s.equate(g.env, g.Term, p, func() Verdict { return k(m) })
			}
		case formulae.OpCode:
			if v.Kind == IsLabel {
				return s.require(claim{g, m}, k)
			}
		case formulae.OpRef:
			return s.ref(g, v, func() Verdict { return k(m) })
		case formulae.OpVariable:
			b := g.meaning()
			if !b.fixed {
				defer func(values []Value) { b.values = values }(b.values)
				b.values = appendNew(slices.Clip(b.values), v)
			}
			if slices.ContainsFunc(b.values, v.Equal) {
				return k(m)
			}
		default:
			if admits(g.Op, v) {
				return k(m)
			}
		}
		return No
	})
}

// admits reports whether v has a type that has no parts.
func admits(op formulae.Op, v Value) bool {
	switch op {
	case formulae.OpInt, formulae.OpNarrow:
		return v.Kind == IsInteger
	case formulae.OpChar:
		return v.Kind == IsInteger && uint64(v.Integer) <= 255
	case formulae.OpBool:
		return v.Kind == IsInteger && uint64(v.Integer) <= 1
	case formulae.OpLive:
		return v.Kind == IsLive
	case formulae.OpDead:
		return v.Kind == IsDead
	}
	return op == formulae.OpAny
}

// stride returns the number of places in each element of junk or an array.
func (s *search) stride(g goal) int64 {
	if g.Op == formulae.OpJunk {
		return 1
	}
	return s.Dialect.Width(g.Body())
}

// array matches junk(l, n) or array(l, n, τ).
func (s *search) array(g goal, o offer, k continuation) Verdict {
	stride := s.stride(g)
	ofLength := func(n int64) Verdict {
		switch {
		case n < 0:
			return No
		case n == 0:
			return o.give(nil, k)
		case n >= 1<<58:
			panic(giveUp{})
		}
		return o.giveRun(g.at, g.at.Offset+n*stride, func(m Memory) Verdict {
			if g.Op == formulae.OpJunk {
				return k(m)
			}
			return s.elements(g.part(0), m.Sorted(), func() Verdict { return k(m) })
		})
	}
	if g.env.knows(g.Term) {
		return ofLength(g.env.locate(g.Term).Offset)
	}
	// The length is open: try the longest first, and only those that end a span
	// if there are too many.
	var lengths []int64
	ends := o.cuts(g.at, 0)
	for _, end := range slices.Backward(ends) {
		if _, whole := o.Run(g.at, end); whole {
			lengths = append(lengths, (end-g.at.Offset)/stride)
		}
	}
	lengths = slices.Compact(append(lengths, 0))
	_, endless := o.Run(g.at, NoEnd)
	complete := o.all || lengths[0] <= 64 && !endless
	if complete && !o.all {
		for lengths = lengths[:1]; lengths[len(lengths)-1] > 0; {
			lengths = append(lengths, lengths[len(lengths)-1]-1)
		}
	}
	return some(lengths, complete, func(n int64) Verdict {
		return s.equate(g.env, g.Term, number(n), func() Verdict { return ofLength(n) })
	})
}

// elements matches a cell to each element of a sorted run, from the goal's place on.
func (s *search) elements(cell goal, run Memory, then func() Verdict) Verdict {
	for len(run) > 0 && run[0].End <= cell.at.Offset {
		run = run[1:]
	}
	if len(run) == 0 {
		return then()
	}
	stride := s.Dialect.Width(cell.Formula)
	element, _ := run[:min(int(stride), len(run))].Run(cell.at, cell.at.Offset+stride)
	return s.match(cell, offer{element, true}, func(Memory) Verdict {
		// Only junk and zeros come in spans of several elements, and they are all alike.
		next := cell
		next.at.Offset += max(1, (run[0].End-cell.at.Offset)/stride) * stride
		return s.elements(next, run, then)
	})
}

// cuts returns, in order, the offsets at which m's spans in line with p start
// or end, and those that are a margin to either side.
func (m Memory) cuts(p Place, margin int64) (offsets []int64) {
	for _, s := range m {
		for _, end := range []int64{s.Start.Offset, s.End} {
			if s.Start.inLine(p) && end != NoStart && end != NoEnd {
				offsets = append(offsets, end-margin, end, end+margin)
			}
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

// reserve matches more< or more>. Unless it must take all the offer, it could
// end anywhere, and only some ends are tried.
func (s *search) reserve(g goal, o offer, k continuation) Verdict {
	down := g.Op == formulae.OpMoreDown
	return some(o.Memory, true, func(span Span) Verdict {
		if down && span.Start.Offset != NoStart || !down && span.End != NoEnd || !span.Start.Parent().Equal(g.at) {
			return No
		}
		ends := o.cuts(span.Start, s.Dialect.Word)
		if down {
			slices.Reverse(ends)
		}
		return some(ends, o.all, func(end int64) Verdict {
			if down {
				return o.giveRun(span.Start, end, k)
			}
			return o.giveRun(span.Start.withOffset(end), NoEnd, k)
		})
	})
}
