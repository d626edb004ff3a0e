package logic

import (
	"math"
	"math/bits"

	"github.com/talcheck/tal/formulae"
)

// This file keeps a range for each integer variable, narrowed by the facts. It
// settles the everyday questions of arithmetic with no need for evidence.

// A Range holds an integer's least and greatest values, if it is Bounded.
type Range struct {
	Min, Max int64
	Bounded  bool
}

// Words is the range of the machine's integers.
var Words = Range{math.MinInt64, math.MaxInt64, true}

func point(n int64) Range { return Range{n, n, true} }

// Within reports whether r lies inside the bounded range outer.
func (r Range) Within(outer Range) bool { return r.Bounded && outer.Min <= r.Min && r.Max <= outer.Max }

// AddTimes returns the range of r + k*s.
func (r Range) AddTimes(k int64, s Range) Range {
	if k < 0 {
		s.Min, s.Max = s.Max, s.Min
	}
	low, high := limit{r.Min, r.Bounded}.plus(k, limit{s.Min, s.Bounded}), limit{r.Max, r.Bounded}.plus(k, limit{s.Max, s.Bounded})
	return Range{low.n, high.n, low.known && high.known}
}

func (r Range) compare(op formulae.Op, s Range) (holds, plain bool) {
	if !r.Bounded || !s.Bounded {
		return false, false
	}
	switch op {
	case formulae.OpLess:
		return r.Max < s.Min, r.Max < s.Min || r.Min >= s.Max
	case formulae.OpLessEqual:
		return r.Max <= s.Min, r.Max <= s.Min || r.Min > s.Max
	}
	equal := r.Min == r.Max && r == s
	return equal == (op == formulae.OpEqual), equal || r.Max < s.Min || s.Max < r.Min
}

// A limit is one end of a range.
type limit struct {
	n     int64
	known bool
}

// plus returns a + k*b, computed in 128 bits. It is known if it fits in 64.
func (a limit) plus(k int64, b limit) limit {
	high, low := bits.Mul64(uint64(k), uint64(b.n))
	low, carry := bits.Add64(low, uint64(a.n), 0)
	fits := int64(high+carry)-k>>63&b.n-b.n>>63&k+a.n>>63 == int64(low)>>63
	return limit{int64(low), a.known && b.known && fits}
}

// limits are the least and the greatest value of a variable.
type limits [2]limit

const least, greatest = 0, 1

// end returns the limit of v at which k*v is least, or greatest.
func (c *Context) end(v *formulae.Var, k int64, which int) limit {
	if k < 0 {
		which = 1 - which
	}
	if known := c.variable(v); known != nil {
		return known.limits[which]
	}
	return limit{}
}

// Range bounds an integer term by the ranges of its variables alone.
func (c *Context) Range(t formulae.Term) Range {
	low, high := limit{t.Offset, true}, limit{t.Offset, true}
	for _, m := range t.Sum() {
		v := c.variable(m.Var)
		switch {
		case v == nil:
			return Range{}
		case m.Factor == 1 && low.n|high.n == 0 && low.known && high.known:
			low, high = v.limits[least], v.limits[greatest]
		case m.Factor < 0:
			low, high = low.plus(m.Factor, v.limits[greatest]), high.plus(m.Factor, v.limits[least])
		default:
			low, high = low.plus(m.Factor, v.limits[least]), high.plus(m.Factor, v.limits[greatest])
		}
	}
	return Range{low.n, high.n, low.known && high.known}
}

// An inequality says that a sum is at least a constant.
type inequality struct {
	sum   []formulae.Monomial
	floor limit
}

// inequalityOf returns a + gap ≤ b, for terms that differ by an integer.
func (c *Context) inequalityOf(a formulae.Term, gap int64, b formulae.Term) inequality {
	sum := b.Sum()
	if len(a.Sum()) > 0 {
		difference, _ := c.arena.Distance(formulae.Term{Base: b.Base}, formulae.Term{Base: a.Base})
		sum = difference.Sum()
	}
	return inequality{sum, limit{a.Offset, true}.plus(-1, limit{b.Offset, true}).plus(1, limit{gap, true})}
}

// recent is how many inequalities are looked at, the latest first.
const recent = 24

// learn narrows ranges by an arithmetical fact.
func (c *Context) learn(f Fact) {
	switch f.Op {
	case formulae.OpLess:
		c.learnInequality(c.inequalityOf(f.A, 1, f.B))
	case formulae.OpLessEqual:
		c.learnInequality(c.inequalityOf(f.A, 0, f.B))
	case formulae.OpEqual:
		c.learnInequality(c.inequalityOf(f.A, 0, f.B))
		c.learnInequality(c.inequalityOf(f.B, 0, f.A))
	case formulae.OpNotEqual:
		if c.follows(c.inequalityOf(f.A, 0, f.B)) {
			c.learnInequality(c.inequalityOf(f.A, 1, f.B))
		} else if c.follows(c.inequalityOf(f.B, 0, f.A)) {
			c.learnInequality(c.inequalityOf(f.B, 1, f.A))
		}
	}
}

func (c *Context) learnInequality(q inequality) {
	if q = q.reduced(nil); len(q.sum) > 1 {
		c.inequalities = append(c.inequalities, q)
	}
	// What one fact narrows may let earlier ones narrow more. Two sweeps suffice in practice.
	for changed, sweeps := c.narrow(q), 0; changed && sweeps < 2; sweeps++ {
		changed = false
		for _, earlier := range c.inequalities[max(0, len(c.inequalities)-recent):] {
			changed = c.narrow(earlier) || changed
		}
	}
}

// reduced divides an inequality by the common factor of its sum, rounding as integers allow.
// A new sum is appended to sum.
func (q inequality) reduced(sum []formulae.Monomial) inequality {
	common := formulae.CommonFactor(q.sum)
	if common == 1 {
		return q
	}
	for _, m := range q.sum {
		sum = append(sum, formulae.Monomial{Var: m.Var, Factor: m.Factor / common})
	}
	return inequality{sum, limit{divideUp(q.floor.n, common), q.floor.known}}
}

// divideUp returns n/k rounded up, for a positive k.
func divideUp(n, k int64) int64 {
	if n%k > 0 {
		return n/k + 1
	}
	return n / k
}

// narrow bounds each variable of an inequality by the ranges of the others.
func (c *Context) narrow(q inequality) (changed bool) {
	c.Spend(len(q.sum) * len(q.sum))
	for _, m := range q.sum {
		floor := q.floor // of m
		for _, other := range q.sum {
			if other.Var != m.Var {
				floor = floor.plus(-1, limit{known: true}.plus(other.Factor, c.end(other.Var, other.Factor, greatest)))
			}
		}
		v := c.variable(m.Var)
		if !floor.known || v == nil || m.Factor == math.MinInt64 {
			continue
		}
		which, bound := least, limit{divideUp(floor.n, max(m.Factor, -m.Factor)), true}
		if m.Factor < 0 {
			which, bound = greatest, limit{known: true}.plus(-1, bound)
		}
		if old := v.limits[which]; !bound.known || old.known && (old.n == bound.n || old.n > bound.n == (which == least)) {
			continue
		}
		c.narrowed = append(c.narrowed, *v)
		v.limits[which], changed = bound, true
		if low, high := v.limits[least], v.limits[greatest]; low.known && high.known && low.n > high.n {
			c.closed = true
		}
	}
	return changed
}

// follows reports whether the ranges imply an inequality, with at most one other.
func (c *Context) follows(q inequality) bool {
	q = q.reduced(make([]formulae.Monomial, 0, 4))
	if c.exceeds(q, 0, inequality{floor: limit{known: true}}) {
		return true
	}
	for _, known := range c.inequalities[max(0, len(c.inequalities)-recent):] {
		for _, m := range known.sum {
			if k := factor(q.sum, m.Var) / m.Factor; k > 0 && c.exceeds(q, k, known) {
				return true
			}
		}
	}
	return false
}

// exceeds reports whether the ranges imply what is left of q without k times known.
func (c *Context) exceeds(q inequality, k int64, known inequality) bool {
	total := limit{known: true}.plus(k, known.floor)
	add := func(v *formulae.Var) {
		if rest := (limit{factor(q.sum, v), true}).plus(-k, limit{factor(known.sum, v), true}); !rest.known || rest.n != 0 {
			total = total.plus(rest.n, c.end(v, rest.n, least))
			total.known = total.known && rest.known
		}
	}
	for _, m := range q.sum {
		add(m.Var)
	}
	for _, m := range known.sum {
		if factor(q.sum, m.Var) == 0 {
			add(m.Var)
		}
	}
	return total.known && q.floor.known && total.n >= q.floor.n
}

func factor(sum []formulae.Monomial, v *formulae.Var) int64 {
	for _, m := range sum {
		if m.Var == v {
			return m.Factor
		}
	}
	return 0
}

// bounded reports whether an arithmetical comparison follows in that way.
func (c *Context) bounded(f Fact) bool {
	switch f.Op {
	case formulae.OpLess:
		return c.follows(c.inequalityOf(f.A, 1, f.B))
	case formulae.OpLessEqual:
		return c.follows(c.inequalityOf(f.A, 0, f.B))
	case formulae.OpEqual:
		return c.follows(c.inequalityOf(f.A, 0, f.B)) && c.follows(c.inequalityOf(f.B, 0, f.A))
	case formulae.OpNotEqual:
		return c.follows(c.inequalityOf(f.A, 1, f.B)) || c.follows(c.inequalityOf(f.B, 1, f.A))
	}
	return false
}
