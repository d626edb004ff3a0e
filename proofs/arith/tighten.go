package arith

import "slices"

// tighten simplifies p in place. It puts in the values of fixed variables,
// rounds each row, and moves the rows of one variable into the box. For the given
// number of rounds it also narrows the box by the other rows, which need not
// converge: x < y < x narrows it by one each time. The verdict is Refuted or Unknown.
func (s *solver) tighten(p *problem, rounds int) Verdict {
	for round, again := 0, true; again && s.steps > 0; round++ {
		again = false
		kept := p.rows[:0]
		for _, r := range p.rows {
			s.steps -= 1 + len(r.terms)
			r = s.simplified(r, p.box)
			if r.contradictory() {
				s.contradiction = r.why
				return Refuted
			}
			if len(r.terms) == 1 || round < rounds {
				switch s.narrow(r, p.box) {
				case emptied:
					return Refuted
				case pinned:
					again = true
				case narrowed:
					again = again || round+1 < rounds
				}
			}
			if len(r.terms) > 1 {
				kept = append(kept, r)
			}
		}
		p.rows = kept
		if again {
			slices.Reverse(p.rows) // so that bounds flow both ways along a chain
		}
	}
	return Unknown
}

// simplified returns r without its fixed variables, and rounded. A constant row is
// always deduced anew, because only a deduction can close a case.
func (s *solver) simplified(r row, box []interval) row {
	isFixed := func(t term) bool { return box[t.v].fixed() }
	if len(r.terms) > 0 && !slices.ContainsFunc(r.terms, isFixed) && commonFactor(r.terms).isOne() {
		return r
	}
	terms := s.terms.take(len(r.terms))
	premises := append(s.premises.take(1+len(r.terms)), premise{r.why, one})
	for _, t := range r.terms {
		if isFixed(t) {
			end := box[t.v].end(t.factor)
			r.constant = r.constant.add(t.factor.mul(end.value))
			premises = append(premises, premise{end.why, t.factor.abs()})
		} else {
			terms = append(terms, t)
		}
	}
	return s.rounded(terms, r.constant, premises)
}

// A change is what a row did to the box, from least to most.
type change uint8

const (
	unchanged change = iota
	narrowed
	pinned  // a variable has one value left
	emptied // a variable has none, and the contradiction is logged
)

// narrow bounds each variable of r by the most that the other terms can be.
func (s *solver) narrow(r row, box []interval) change {
	most, unbounded := r.constant, absent
	for _, t := range r.terms {
		if end := box[t.v].end(t.factor); end.finite() {
			most = most.add(t.factor.mul(end.value))
		} else if unbounded == absent {
			unbounded = t.v
		} else {
			return unchanged
		}
	}
	result := unchanged
	for _, t := range r.terms {
		others, span := most, &box[t.v]
		if unbounded == absent {
			others = most.sub(t.factor.mul(span.end(t.factor).value))
		} else if unbounded != t.v {
			continue
		}
		limit, tighter := span.limit(t.factor, others)
		if !tighter {
			continue
		}
		if s.steps -= len(r.terms); s.steps < 0 {
			break
		}
		*span.end(t.factor.neg()) = bound{limit, s.boundFact(r, t, box)}
		switch {
		case span.empty():
			s.contradiction = s.combine(append(s.premises.take(2), premise{span.low.why, one}, premise{span.high.why, one}), one)
			return emptied
		case span.fixed():
			result = pinned
		default:
			result = max(result, narrowed)
		}
	}
	return result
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
	premises := append(s.premises.take(len(r.terms)), premise{r.why, one})
	for _, t := range r.terms {
		if t.v != of.v {
			premises = append(premises, premise{box[t.v].end(t.factor).why, t.factor.abs()})
		}
	}
	return s.combine(premises, of.factor.abs())
}
