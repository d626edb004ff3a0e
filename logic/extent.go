package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// An extent says where the memory of some used lines lies. It answers the one
// question that ::I asks of a bunch: can it be written Δ; Δ'?
//
// Two memories are adjacent when ";" links them, or when one ends at the place
// where the other starts. Across a memory that may be empty only one of the two
// reasons may be carried, since neither says anything of the other then.
type extent struct {
	from, to    int           // the lines, as a range of Context.used
	first, last Line          // the lines whose links are the extent's own, or 0
	start, end  formulae.Term // its first place and the one after its last, or 0
	solid       bool          // it is not empty
	group       Line          // the group that all its lines are in, or -1
	members     int32
}

// take uses up a line.
func (in *introduction) take(l Line) extent {
	h := in.get(l)
	e := extent{from: len(in.used), to: len(in.used) + 1, first: l, last: l, group: h.group, members: 1}
	if in.measured {
		e.start, e.end, e.solid = in.Bounds(l)
		e = in.enclose(e)
	}
	in.used = append(in.used, l)
	in.retire(l)
	return e
}

func (in *introduction) takeAll(lines []Line) (all extent) {
	for _, l := range lines {
		if next := in.take(l); in.measured {
			all = in.beside(all, next)
		}
	}
	return all
}

// enclose gives an extent that holds a whole group the links of that group.
func (in *introduction) enclose(e extent) extent {
	for e.group > 0 && in.lines[e.group].members == e.members {
		e.first, e.last, e.group, e.members = e.group, e.group, in.lines[e.group].group, 1
	}
	return e
}

// beside returns the extent of two memories, in whatever order they lie.
func (in *introduction) beside(a, b extent) extent {
	if both, ok := in.abut(a, b); ok {
		return both
	}
	if both, ok := in.abut(b, a); ok {
		return both
	}
	return in.enclose(union(a, b))
}

func union(a, b extent) extent {
	e := extent{from: min(a.from, b.from), to: max(a.to, b.to), solid: a.solid || b.solid, group: -1}
	if a.group == b.group {
		e.group, e.members = a.group, a.members+b.members
	}
	return e
}

// adjoin returns the extent of two memories, if a is adjacent to b.
func (in *introduction) adjoin(a, b extent) (both extent, ok bool) {
	if both, ok = in.abut(a, b); ok || !in.interlock(in.used[a.from:a.to], in.used[b.from:b.to]) {
		return both, ok
	}
	both = union(a, b)
	both.first, both.start, both.last, both.end = a.first, a.start, b.last, b.end
	return in.enclose(both), true
}

// abut is adjoin for memories that are linked or that touch.
func (in *introduction) abut(a, b extent) (both extent, ok bool) {
	if a.from == a.to {
		return b, true
	}
	if b.from == b.to {
		return a, true
	}
	linked := a.last != 0 && b.first != 0 && in.lines[a.last].next == b.first
	touching := a.end.Head() != nil && b.start.Head() != nil && in.Same(a.end, b.start)
	both = union(a, b)
	if a.solid || linked {
		both.first = a.first
	}
	if a.solid || touching {
		both.start = a.start
	}
	if b.solid || linked {
		both.last = b.last
	}
	if b.solid || touching {
		both.end = b.end
	}
	return in.enclose(both), linked || touching
}

// interlock is the definition of adjacency, for two sets of finite, solid runs:
// all of left precedes all of right, and a last place is next to a first one.
func (in *introduction) interlock(left, right []Line) bool {
	type run struct{ first, last formulae.Term }
	runs := func(lines []Line) (runs []run) {
		for _, l := range lines {
			start, end, solid := in.bounds(&in.lines[l])
			if !solid || start.Head() == nil || end.Head() == nil {
				return nil
			}
			runs = append(runs, run{start, end.Plus(-1)})
		}
		return runs
	}
	as, bs, one := runs(left), runs(right), formulae.Number(1)
	// An outer run is one that no other of its side could come between.
	outer := func(p, q formulae.Term) bool {
		gap, ok := in.gap(p, q)
		return !ok && in.unordered(p, q) || ok && in.AtMost(gap, formulae.Term{})
	}
	next := false
	for _, a := range as {
		for _, b := range bs {
			gap, ok := in.gap(a.last, b.first)
			if !ok || !in.AtMost(one, gap) {
				return false
			}
			next = next || in.Same(gap, one) &&
				!slices.ContainsFunc(as, func(other run) bool { return !outer(a.last, other.last) }) &&
				!slices.ContainsFunc(bs, func(other run) bool { return !outer(other.first, b.first) })
		}
	}
	return next
}

// gap returns how far q lies after p, at the first name where they may differ.
// The answer says something of their order only if it is not zero, or p is q.
func (c *Context) gap(p, q formulae.Term) (gap formulae.Term, ok bool) {
	if p.Equal(q) {
		return gap, true
	}
	p, q, ok = c.fork(p, q)
	if !ok {
		return gap, false
	}
	gap, ok = q.Distance(p)
	return gap, ok && c.Entails(Fact{gap, formulae.OpNotEqual, formulae.Term{}})
}

// unordered reports whether neither place can precede the other.
func (c *Context) unordered(p, q formulae.Term) bool {
	a, b, ok := c.fork(p, q)
	return !ok || a.Head() != b.Head() && a.Head().Constant && b.Head().Constant
}

// fork cuts two paths down to the first names that are not written alike. It
// fails if one path lies inside the other.
func (c *Context) fork(p, q formulae.Term) (a, b formulae.Term, ok bool) {
	c.Spend(1)
	as, bs := Prefixes(p), Prefixes(q)
	for i := range min(len(as), len(bs)) {
		if !as[i].Equal(bs[i]) {
			return as[i], bs[i], true
		}
	}
	return a, b, false
}

// Prefixes returns the places on the way from the root to p, the outermost first.
func Prefixes(p formulae.Term) []formulae.Term {
	if p.IsRoot() {
		return nil
	}
	return append(Prefixes(p.Parent()), p)
}

// replace puts a new line where the used ones stood.
func (in *introduction) replace(e extent, f *formulae.Formula, p formulae.Term) Line {
	prev, next := in.lines[e.first].prev, in.lines[e.last].next
	used := in.used[in.first:]
	if slices.Contains(used, prev) || slices.Contains(used, next) {
		prev, next = 0, 0
	}
	for _, l := range used {
		in.unlink(l)
	}
	in.used = in.used[:in.first]
	in.resize(e.group, -e.members)
	return in.insert(prev, next, max(e.group, 0), f, p)
}
