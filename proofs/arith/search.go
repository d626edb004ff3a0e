package arith

import (
	"math"
	"slices"
)

// A searcher is the working memory of search. A variable's level is its place in
// the order of assignment, and a row's level is that of its last variable.
type searcher struct {
	order, levelOf []int
	keys           []uint64
	levels         []level
	excluded       []exclusion
}

type level struct{ rows, apart []row }

// An exclusion is a value that would make a sum zero.
type exclusion struct {
	value num
	sum   row
}

// A stall is why search could not go on: a sum that it could not keep from being
// zero, or else two rows with no integer between them for their last variable v.
type stall struct {
	sum, low, high row
	v              int
}

// search assigns the variables in order. When two rows leave a variable no value,
// it eliminates that variable from them, and goes back to the last variable of
// the new row. If the values so far satisfy that row, the variable was only
// caught between two integers, and the verdict is Unknown.
func (s *solver) search(p *problem) (Verdict, stall) {
	s.arrange(p)
	for _, r := range p.apart {
		if len(r.terms) == 0 && r.constant.isZero() {
			return Unknown, stall{sum: r}
		}
	}
	for at := 0; at < len(s.order); {
		if s.steps < 0 {
			return Unknown, stall{}
		}
		v := s.order[at]
		span, low, high := s.allowed(v, p.box[v], s.levels[at].rows)
		if !span.empty() {
			if sum, ok := s.choose(v, &span, s.levels[at].apart, p.order != nil); !ok {
				return Unknown, stall{sum: sum}
			}
			at++
			continue
		}
		if low.why == 0 {
			low = s.lowRow(v, span.low)
		}
		if high.why == 0 {
			high = s.highRow(v, span.high)
		}
		learnt := s.eliminate(v, low, high)
		if learnt.contradictory() {
			s.contradiction = learnt.why
			return Refuted, stall{}
		}
		if _, sum := s.evaluate(learnt, absent); !sum.negative() {
			return Unknown, stall{low: low, high: high, v: v}
		}
		at = s.levelOfRow(learnt)
		if len(learnt.terms) > 1 {
			s.levels[at].rows = append(s.levels[at].rows, learnt)
		} else if !s.narrow(learnt, p) {
			return Refuted, stall{}
		}
	}
	return Satisfiable, stall{}
}

// arrange orders the variables and sorts the rows into levels.
func (s *solver) arrange(p *problem) {
	n := len(p.box)
	if s.order = append(s.order[:0], p.order...); p.order == nil {
		s.orderByFactors(p)
	}
	s.levelOf = zeroed(s.levelOf, n)
	s.levels = slices.Grow(s.levels[:0], n)[:n]
	for at, v := range s.order {
		s.levelOf[v] = at
		s.levels[at] = level{s.levels[at].rows[:0], s.levels[at].apart[:0]}
	}
	for _, r := range p.rows {
		level := &s.levels[s.levelOfRow(r)]
		level.rows = append(level.rows, r)
	}
	for _, r := range p.apart {
		if len(r.terms) > 0 {
			level := &s.levels[s.levelOfRow(r)]
			level.apart = append(level.apart, r)
		}
	}
	s.steps -= n + len(p.rows) + len(p.apart)
}

// orderByFactors puts variables with large factors first, and among equals those
// with narrow ranges. The last are eliminated first, and eliminating a variable
// whose factor is 1 never stalls.
func (s *solver) orderByFactors(p *problem) {
	const most = math.MaxUint16
	s.keys = zeroed(s.keys, len(p.box))
	for _, r := range p.rows {
		for _, t := range r.terms {
			s.keys[t.v] = max(s.keys[t.v], uint64(min(t.factor.bitLen(), most)))
		}
	}
	for v, factorBits := range s.keys {
		scale := p.box[v].scale()
		if scale == 0 {
			factorBits = most
		}
		s.keys[v] = (most-factorBits)<<48 | uint64(scale)<<32 | uint64(v)
	}
	slices.Sort(s.keys)
	for _, key := range s.keys {
		s.order = append(s.order, int(uint32(key)))
	}
}

func (s *solver) levelOfRow(r row) int {
	at := 0
	for _, t := range r.terms {
		at = max(at, s.levelOf[t.v])
	}
	return at
}

// evaluate returns v's factor in r, and the value of the rest of r.
func (s *solver) evaluate(r row, v int) (factor, rest num) {
	s.steps -= len(r.terms)
	rest = r.constant
	for _, t := range r.terms {
		if t.v == v {
			factor = t.factor
		} else if value := s.values[t.v]; !value.isZero() {
			rest = rest.add(t.factor.mul(value))
		}
	}
	s.payFor(rest)
	return factor, rest
}

// allowed narrows v's range by the rows of its level, given the earlier variables'
// values. It also returns the row, if any, that sets each end.
func (s *solver) allowed(v int, span interval, rows []row) (_ interval, low, high row) {
	s.steps--
	for _, r := range rows {
		factor, rest := s.evaluate(r, v)
		switch limit, tighter := span.limit(factor, rest); {
		case tighter && factor.negative():
			span.high, high = bound{limit, r.why}, r
		case tighter:
			span.low, low = bound{limit, r.why}, r
		}
	}
	return span, low, high
}

// choose gives v a value in span that makes none of the sums zero, or else returns
// a sum that is in the way. It keeps the old value if it can. Otherwise it takes
// the nearest one or, if asked, the middle one.
func (s *solver) choose(v int, span *interval, sums []row, middle bool) (row, bool) {
	value := s.values[v]
	switch {
	case span.contains(value):
	case middle && span.finite():
		value = span.low.value.add(span.high.value).div(small(2))
	case span.low.finite() && value.cmp(span.low.value) < 0:
		value = span.low.value
	default:
		value = span.high.value
	}
	s.values[v] = value
	if len(sums) == 0 {
		return row{}, true
	}
	s.excluded = s.excluded[:0]
	for _, sum := range sums {
		factor, rest := s.evaluate(sum, v)
		if root, _ := span.limit(factor, rest); factor.mul(root).add(rest).isZero() {
			s.excluded = append(s.excluded, exclusion{root, sum})
		}
	}
	slices.SortStableFunc(s.excluded, func(a, b exclusion) int { return a.value.cmp(b.value) })
	var blocking row
	for _, step := range [...]num{one, small(-1)} {
		for candidate := value; span.contains(candidate); candidate = candidate.add(step) {
			i, found := slices.BinarySearchFunc(s.excluded, candidate, func(e exclusion, n num) int { return e.value.cmp(n) })
			if !found {
				s.values[v] = candidate
				return row{}, true
			}
			blocking = s.excluded[i].sum
		}
	}
	return blocking, false
}

func (i *interval) contains(n num) bool {
	return (!i.low.finite() || i.low.value.cmp(n) <= 0) && (!i.high.finite() || n.cmp(i.high.value) <= 0)
}
