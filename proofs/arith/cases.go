package arith

import "slices"

// solve decides p, which it may change. It leaves a solution in s.values or a
// contradiction in s.proof.
func (s *solver) solve(p problem) Verdict {
	for s.steps > 0 {
		if !s.tighten(&p) {
			return Refuted
		}
		if s.steps <= 0 {
			break
		}
		verdict, stalled := s.search(&p)
		if verdict == Satisfiable {
			s.undoShears(p.shears)
		}
		if verdict != Unknown || s.steps <= 0 {
			return verdict
		}
		if sum, ok := s.unstall(&p, stalled); ok {
			if verdict, settled := s.firstCase(&p, sum); settled {
				return verdict
			}
		}
	}
	return Unknown
}

// unstall either prepares p for a better search, or returns a sum on whose sign
// to split. A variable with more than two values is split only just after a change
// of variables has made the earliest ones the narrowest.
func (s *solver) unstall(p *problem, stalled stall) (sum row, split bool) {
	if stalled.sum.why != 0 {
		return stalled.sum, true
	}
	if !p.narrowing {
		p.narrowing = true
		return row{}, false
	}
	v := s.earliest(stalled, func(v int) bool {
		scale := p.box[v].scale()
		return scale == 1 || scale > 1 && p.justChanged
	})
	if p.justChanged = v == absent; p.justChanged {
		s.changeVariables(p, stalled)
		return row{}, false
	}
	return s.towardsValue(v, &p.box[v]), true
}

// earliest returns the first variable of the stalled rows that is wanted, or absent.
func (s *solver) earliest(stalled stall, wanted func(v int) bool) int {
	best := absent
	for _, terms := range [...][]term{stalled.low.terms, stalled.high.terms} {
		for _, t := range terms {
			if (best == absent || s.levelOf[t.v] < s.levelOf[best]) && wanted(t.v) {
				best = t.v
			}
		}
	}
	return best
}

// firstCase solves p with the hypothesis that sum is at least zero or, if a
// constraint says that it is not zero, that it is positive. If that does not
// settle p, it adds to p that sum is negative.
func (s *solver) firstCase(p *problem, sum row) (_ Verdict, settled bool) {
	hypothesis := row{sum.terms, sum.constant, s.open(split{sum, p.shears})}
	if sum.why != 0 {
		hypothesis.constant = sum.constant.sub(one)
	}
	first := *p
	first.rows = append(append(s.rows.Room(len(p.rows)+1), p.rows...), hypothesis)
	first.box = append(s.ranges.Room(len(p.box)), p.box...)
	s.steps -= 2 * (len(p.rows) + len(p.box))
	if verdict := s.solve(first); verdict != Refuted {
		return verdict, true
	}
	needed := s.mark(s.index(hypothesis.why))
	if s.steps -= len(needed) / 16; !needed[0] {
		return Refuted, true
	}
	p.rows = append(p.rows, row{s.negated(sum.terms), small(-1).sub(sum.constant), s.close()})
	return Unknown, false
}

// towardsValue returns a hypothesis that narrows v's range and keeps its latest
// value, or the nearest. Two of them fix v.
func (s *solver) towardsValue(v int, span *interval) row {
	s.choose(v, span, nil, false)
	value := bound{value: s.values[v]}
	if span.high.finite() && span.high.value.cmp(value.value) == 0 {
		return s.lowRow(v, value)
	}
	return s.highRow(v, value)
}

// undoShears turns the values of the changed variables into those of the caller's.
func (s *solver) undoShears(shears []shear) {
	for _, h := range slices.Backward(shears) {
		s.values[h.v] = s.values[h.v].sub(h.factor.mul(s.values[h.by]))
	}
}
