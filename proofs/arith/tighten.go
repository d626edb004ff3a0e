package arith

import (
	"math"
	"slices"
)

// An agenda is the rows that tighten has yet to look at, by index.
type agenda struct {
	queue   []int
	waiting []bool  // for each row, whether it is in the queue
	rowsOf  [][]int // for each variable, the rows that mention it and another
}

// start queues every row, those of one variable first.
func (a *agenda) start(p *problem) {
	a.queue, a.waiting = a.queue[:0], zeroed(a.waiting, len(p.rows))
	a.rowsOf = slices.Grow(a.rowsOf[:0], len(p.box))[:len(p.box)]
	for v := range a.rowsOf {
		a.rowsOf[v] = a.rowsOf[v][:0]
	}
	for i, r := range p.rows {
		if len(r.terms) <= 1 {
			a.add(i)
		}
	}
	for i, r := range p.rows {
		if len(r.terms) > 1 {
			if i >= p.settled {
				a.add(i)
			}
			for _, t := range r.terms {
				a.rowsOf[t.v] = append(a.rowsOf[t.v], i)
			}
		}
	}
}

func (a *agenda) add(row int) {
	if !a.waiting[row] {
		a.queue, a.waiting[row] = append(a.queue, row), true
	}
}

// tighten simplifies p in place, and reports false if it finds a contradiction.
// It puts in the values of fixed variables, rounds each row, and moves the rows of
// one variable into the box. If p.narrowing, the other rows narrow the box too.
func (s *solver) tighten(p *problem) bool {
	s.agenda.start(p)
	p.settled = 0
	for next := 0; next < len(s.queue) && s.steps > 0; next++ {
		i := s.queue[next]
		s.waiting[i] = false
		r := s.simplified(p.rows[i], p.box)
		p.rows[i] = r
		s.steps -= 1 + len(r.terms)
		if r.contradictory() {
			s.contradiction = r.why
			return false
		}
		if (len(r.terms) == 1 || p.narrowing) && !s.narrow(r, p) {
			return false
		}
	}
	p.rows = slices.DeleteFunc(p.rows, func(r row) bool { return len(r.terms) <= 1 })
	return true
}

// simplified returns r without its fixed variables, and rounded. A constant row is
// always deduced anew, because only a deduction can close a case.
func (s *solver) simplified(r row, box []interval) row {
	isFixed := func(t term) bool { return box[t.v].fixed() }
	if len(r.terms) > 0 && !slices.ContainsFunc(r.terms, isFixed) && commonFactor(r.terms).isOne() {
		return r
	}
	terms := s.terms.Room(len(r.terms))
	premises := append(s.premises.Room(1+len(r.terms)), premise{r.why, one})
	for _, t := range r.terms {
		if isFixed(t) {
			end := box[t.v].end(t.factor)
			r.constant = r.constant.add(t.factor.mul(end.value))
			s.payFor(r.constant)
			premises = append(premises, premise{end.why, t.factor.abs()})
		} else {
			terms = append(terms, t)
		}
	}
	return s.rounded(terms, r.constant, premises)
}

// narrow bounds each variable of r by the most that the other terms can be, and
// reports false if it finds a contradiction.
func (s *solver) narrow(r row, p *problem) bool {
	most, unbounded := r.constant, absent
	for _, t := range r.terms {
		if end := p.box[t.v].end(t.factor); end.finite() {
			most = most.add(t.factor.mul(end.value))
		} else if unbounded == absent {
			unbounded = t.v
		} else {
			return true
		}
	}
	for _, t := range r.terms {
		others, span := most, &p.box[t.v]
		if unbounded == absent {
			others = most.sub(t.factor.mul(span.end(t.factor).value))
		} else if unbounded != t.v {
			continue
		}
		limit, tighter := span.limit(t.factor, others)
		if s.payFor(limit); !tighter || s.steps < 0 {
			continue
		}
		before := span.scale()
		*span.end(t.factor.neg()) = bound{limit, s.boundFact(r, t, p.box)}
		if span.empty() {
			s.contradiction = s.combine(append(s.premises.Room(2), premise{span.low.why, one}, premise{span.high.why, one}), one)
			return false
		}
		// Following up every small gain might never end: x < y < x gains 1 each time.
		if after := span.scale(); after == 0 || after < before && p.narrowing {
			for _, i := range s.rowsOf[t.v] {
				s.agenda.add(i)
			}
		}
	}
	return true
}

const unboundedScale = math.MaxUint16

// scale measures an interval roughly: a finite one by the bits in its width.
func (i *interval) scale() int {
	switch {
	case i.finite():
		return min(i.width().bitLen(), unboundedScale-2)
	case i.low.finite() || i.high.finite():
		return unboundedScale - 1
	}
	return unboundedScale
}

// limit returns the bound on x that factor*x + rest ≥ 0 gives, and whether it is
// tighter than the interval's.
func (i *interval) limit(factor, rest num) (limit num, tighter bool) {
	if factor.negative() {
		limit = rest.div(factor.neg())
		return limit, !i.high.finite() || limit.cmp(i.high.value) < 0
	}
	limit = rest.div(factor).neg()
	return limit, !i.low.finite() || limit.cmp(i.low.value) > 0
}

func (i *interval) empty() bool { return i.finite() && i.low.value.cmp(i.high.value) > 0 }

// boundFact deduces the bound that r and the box put on the variable of one term.
func (s *solver) boundFact(r row, of term, box []interval) fact {
	if len(r.terms) == 1 {
		return r.why // rounding has made its factor 1 or -1
	}
	s.steps -= len(r.terms)
	premises := append(s.premises.Room(len(r.terms)), premise{r.why, one})
	for _, t := range r.terms {
		if t.v != of.v {
			premises = append(premises, premise{box[t.v].end(t.factor).why, t.factor.abs()})
		}
	}
	return s.combine(premises, of.factor.abs())
}
