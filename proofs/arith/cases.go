package arith

import "slices"

var (
	narrowingRounds = 4
	firstRounds     = 0
	fewValues       = small(4) // a range narrower than this is split before variables are changed
)

// solve decides p, which it may change. It leaves a solution in s.values or a
// contradiction in s.proof.
func (s *solver) solve(p problem) Verdict {
	for rounds := firstRounds; s.steps > 0; {
		if s.tighten(&p, rounds) == Refuted {
			return Refuted
		}
		if s.steps <= 0 {
			break
		}
		verdict, stall := s.search(&p)
		if verdict == Satisfiable {
			s.undoShears(p.shears)
		}
		if verdict != Unknown || s.steps <= 0 {
			return verdict
		}
		sum := stall.sum
		if sum.why == 0 {
			if rounds == 0 {
				rounds = narrowingRounds
				continue
			}
			v, ok := s.variableToSplit(&p, stall)
			if !ok {
				s.changeVariables(&p)
				continue
			}
			sum = s.towardsValue(v, &p.box[v])
		}
		if verdict, settled := s.firstCase(&p, sum); settled {
			return verdict
		}
	}
	return Unknown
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
	first.rows = append(append(s.rows.take(len(p.rows)+1), p.rows...), hypothesis)
	first.box = append(s.ranges.take(len(p.box)), p.box...)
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

// variableToSplit picks one of the stalled rows' variables. Until the variables
// have been changed, only one with few values will do.
func (s *solver) variableToSplit(p *problem, stalled stall) (best int, ok bool) {
	best = absent
	for _, terms := range [...][]term{stalled.low.terms, stalled.high.terms} {
		for _, t := range terms {
			span := &p.box[t.v]
			if span.fixed() || p.order == nil && !(span.finite() && span.width().cmp(fewValues) < 0) {
				continue
			}
			if best == absent || s.levelOf[t.v] < s.levelOf[best] {
				best = t.v
			}
		}
	}
	return best, best != absent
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
