package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// factors appends goals whose separate conjunction is g.
func (s *search) factors(list []goal, g goal) []goal {
	switch {
	case g.Op == formulae.OpStar:
		list = slices.Grow(list, len(g.Parts))
		for i := range g.Parts {
			list = s.factors(list, g.part(i))
		}
		return list
	case g.Op == formulae.OpExists:
		return s.factors(list, g.open())
	case g.Op == formulae.OpCall && !g.Def.Recursive:
		return s.factors(list, s.unfold(g))
	case (g.Op == formulae.OpIn || g.Op == formulae.OpAt) && g.env.knows(g.Term):
		return s.factors(list, g.entered())
	}
	return append(list, g)
}

// separate matches goals to disjoint parts of the offer.
func (s *search) separate(goals []goal, o offer, taken Memory, k continuation) Verdict {
	if len(goals) == 0 {
		return o.give(nil, func(Memory) Verdict { return k(taken) })
	}
	first, rest := s.surest(goals)
	return s.match(first, offer{o.Memory, o.all && len(rest) == 0}, func(m Memory) Verdict {
		// Only one way of going on is tried at a time, so they may share taken's array.
		if len(rest) == 0 {
			return o.give(m, func(Memory) Verdict { return k(append(taken, m...)) })
		}
		if len(m) == 0 {
			return s.separate(rest, o, taken, k)
		}
		s.spendMany((len(o.Memory)*(8+len(m)) + 8*len(rest)) / spansPerStep)
		return s.separate(rest, offer{o.Without(m), o.all}, append(taken, m...), k)
	})
}

// adjoin matches goals to adjacent parts of the offer. Those that are matched
// already have an entry in taken.
func (s *search) adjoin(goals []goal, taken []*Memory, o offer, k continuation) Verdict {
	next, left, least := -1, 0, anything+1
	for i, g := range goals {
		if taken[i] == nil {
			if left++; least == determined {
				continue
			}
			if f := s.freedom(g); f < least {
				next, least = i, f
			}
		}
	}
	if left == 0 {
		var whole, previous Memory
		for _, m := range taken {
			if !previous.Adjacent(*m) {
				return No
			}
			if whole = append(whole, *m...); len(*m) > 0 {
				previous = *m
			}
		}
		return o.give(nil, func(Memory) Verdict { return k(whole) })
	}
	share := offer{o.Memory, o.all && left == 1}
	if s.spendMany(8 * (len(goals) + len(o.Memory)) / spansPerStep); !share.all && least != determined {
		s.spendMany(len(goals) * len(o.Memory) / spansPerStep)
		share.Memory = between(o.Memory, taken[:next], taken[next+1:])
	}
	return s.match(anchor(goals[next], taken, next), share, func(m Memory) Verdict {
		taken[next] = &m
		defer func() { taken[next] = nil }()
		s.spendMany(len(o.Memory) * (8 + len(m)) / spansPerStep)
		return s.adjoin(goals, taken, offer{o.Without(m), o.all}, k)
	})
}

// between drops the spans of m that have no place after one list of memories
// and before another.
func between(m Memory, before, after []*Memory) Memory {
	meets := func(list []*Memory, test func(Span) bool) bool {
		return slices.ContainsFunc(list, func(m *Memory) bool { return m != nil && slices.ContainsFunc(*m, test) })
	}
	return slices.DeleteFunc(slices.Clone(m), func(s Span) bool {
		return meets(before, func(t Span) bool { return !t.last().Precedes(s.last()) }) ||
			meets(after, func(t Span) bool { return !s.Start.Precedes(t.Start) })
	})
}

// anchor ties the i'th of some adjacent goals, if it is a reserve, to the end
// that its neighbour leaves it.
func anchor(g goal, taken []*Memory, i int) goal {
	step, ends, run := 1, Memory.firsts, formulae.Below
	if g.Op == formulae.OpMoreUp {
		step, ends, run = -1, Memory.lasts, formulae.Above
	} else if g.Op != formulae.OpMoreDown {
		return g
	}
	for i += step; 0 <= i && i < len(taken) && taken[i] != nil; i += step {
		if len(*taken[i]) == 0 {
			continue
		}
		if places := ends(*taken[i]); len(places) > 0 && places[0].Inside(g.at) {
			g.Formula, g.at = run, places[0].prefix(g.at.Depth()+1).Plus(int64(max(0, -step)))
		}
		break
	}
	return g
}

// anyShare decides whether k holds of something that a goal may take.
func (s *search) anyShare(o offer, k continuation) Verdict {
	if o.all {
		return k(o.Memory)
	}
	return s.anyPart(o.Memory, k)
}

// anyPart decides whether k holds of some part of m. It tries all of m, then
// none, and then ever smaller parts.
func (s *search) anyPart(m Memory, k continuation) Verdict {
	v := k(m)
	if v == Yes || len(m) == 0 {
		return v
	}
	if v = max(v, k(nil)); v == Yes {
		return v
	}
	pieces, complete := s.pieces(m)
	var leaveOut func(n, from int, part Memory) Verdict
	leaveOut = func(n, from int, part Memory) (v Verdict) {
		if s.spendMany(1 + 8*len(part)/spansPerStep); n == 0 {
			return k(part)
		}
		for i := from; i+n <= len(pieces) && v != Yes; i++ {
			v = max(v, leaveOut(n-1, i+1, part.Without(pieces[i:i+1])))
		}
		return v
	}
	for n := 1; n < len(pieces) && v != Yes; n++ {
		v = max(v, leaveOut(n, 0, m))
	}
	if !complete {
		return max(v, Unknown)
	}
	return v
}

// pieces cuts m into single places, or reports that it could not. Then it cuts
// two words off each end of each span.
func (s *search) pieces(m Memory) (pieces Memory, complete bool) {
	const few = 8
	unit := s.Dialect.Word
	if len(m) == 1 && m[0].size() <= few {
		unit = 1
	}
	for _, span := range m {
		short := span.size() <= few*unit
		for n := 0; span.Start.Offset != NoStart && span.size() > unit && (short || n < 2); n++ {
			cut := span.Start.Offset + unit
			pieces, span = append(pieces, span.clip(NoStart, cut)), span.clip(cut, NoEnd)
		}
		for n := 0; span.End != NoEnd && span.size() > unit && n < 2; n++ {
			cut := span.End - unit
			pieces, span = append(pieces, span.clip(cut, NoEnd)), span.clip(NoStart, cut)
		}
		pieces = append(pieces, span)
	}
	return pieces, !slices.ContainsFunc(pieces, func(s Span) bool { return s.size() > 1 })
}

// A freedom ranks goals by how many ways they have to match. The order in
// which goals are matched changes the cost of an answer, but not its truth.
type freedom uint8

const (
	determined freedom = iota
	fewWays
	unplaced
	unsized
	waiting
	partlyFree
	free
	anything
)

// surest returns the goal with the least freedom, and the others.
func (s *search) surest(goals []goal) (goal, []goal) {
	best, least := 0, anything
	for i := 0; i < len(goals) && least != determined && len(goals) > 1; i++ {
		if f := s.freedom(goals[i]); f < least {
			best, least = i, f
		}
		s.spendMany(i / spansPerStep)
	}
	if best == 0 {
		return goals[0], goals[1:]
	}
	return goals[best], slices.Concat(goals[:best], goals[best+1:])
}

func (s *search) freedom(g goal) freedom {
	unless := func(known bool, f freedom) freedom {
		if known {
			return determined
		}
		return f
	}
	switch g.Op {
	case formulae.OpTop:
		return anything
	case formulae.OpWand, formulae.OpForall:
		return free
	case formulae.OpStar, formulae.OpAdjacent, formulae.OpChoice, formulae.OpExists:
		f := fewWays
		for i := range g.Parts {
			f = max(f, s.freedom(g.part(i)))
		}
		return min(f, partlyFree)
	case formulae.OpWith:
		f := anything
		for i := range g.Parts {
			f = min(f, s.freedom(g.part(i)))
		}
		return f
	case formulae.OpIn, formulae.OpAt:
		return max(unless(g.env.knows(g.Term), unplaced), s.freedom(g.part(0)))
	case formulae.OpCall:
		if !g.Def.Recursive {
			return s.freedom(s.unfold(g))
		}
		return max(unsized, unless(!g.isOpen(), waiting))
	case formulae.OpVariable:
		if b := g.env.find(g.Term.Head()); b != nil && b.closure != nil {
			return s.freedom(*b.closure)
		}
		return unless(g.IsType() || g.env.knows(g.Term), free)
	case formulae.OpMoreDown, formulae.OpMoreUp:
		return unsized
	case formulae.OpJunk, formulae.OpArray:
		return unless(g.env.knows(g.Term), unsized)
	case formulae.OpEqual:
		return unless(g.env.knows(g.Parts[0].Term) || g.env.knows(g.Parts[1].Term), waiting)
	}
	return unless(!g.IsFact() || !g.isOpen(), waiting)
}
