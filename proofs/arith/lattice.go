package arith

import "slices"

// A shear renames v + factor*by to v. It maps the integer points one to one, and
// each row stays the same fact, so it needs no deduction.
type shear struct {
	v, by  int
	factor num
}

// A lattice is a problem's rows as a matrix, with a column for each variable.
type lattice struct {
	*solver
	columns [][]num
	weights []float64 // for each row, one over the number of values that it can take
	shears  []shear
}

// changeVariables restates p in variables that suit its shape. Each equation
// comes to fix one variable, and the others are ordered so that the directions
// in which the solutions are thinnest come first. Splitting on those takes few
// cases (Lenstra's method).
func (s *solver) changeVariables(p *problem, stalled stall) {
	rows := append([]row{stalled.low, stalled.high}, p.rows...)
	var fixed, free []int
	for _, v := range s.order {
		span := p.box[v]
		if span.fixed() {
			fixed = append(fixed, v)
			continue
		}
		free = append(free, v)
		if span.low.finite() {
			rows = append(rows, s.lowRow(v, span.low))
		}
		if span.high.finite() {
			rows = append(rows, s.highRow(v, span.high))
		}
	}
	all := slices.Concat(rows, p.apart)
	height := len(all) + len(free)
	if s.steps -= height * (height + len(p.box)) / 4; s.steps < 0 {
		return
	}
	l := s.newLattice(p, all, free)
	gaps := s.gaps(stalled)
	for i, r := range rows {
		width, opposite := widthOf(r, rows, p.box)
		if i < len(gaps) {
			width = min(width, gaps[i])
		}
		if opposite < i {
			continue // the other side stands for both
		}
		if width > 0 {
			l.weights[i] = 1 / (width + 1)
		} else if v := l.isolate(i, free); v != absent {
			fixed = append(fixed, v)
			free = slices.DeleteFunc(free, func(other int) bool { return other == v })
		}
	}
	slices.Reverse(free) // a short column is a wide direction
	l.reduce(free)
	slices.Reverse(free)

	for v := range p.box {
		if !p.box[v].fixed() {
			p.box[v], s.values[v] = interval{}, zero
		}
	}
	for i := range all {
		all[i].terms = l.termsOf(i)
	}
	p.rows, p.apart = slices.Clip(all[:len(rows)]), all[len(rows):]
	p.shears, p.order = l.shears, append(fixed, free...)
}

// newLattice gives the rows no weight yet. Below them it adds a very light row for
// each free variable, which keeps the columns independent.
func (s *solver) newLattice(p *problem, rows []row, free []int) *lattice {
	height := len(rows) + len(free)
	l := &lattice{s, make([][]num, len(p.box)), make([]float64, height), slices.Clone(p.shears)}
	for v := range l.columns {
		l.columns[v] = make([]num, height)
	}
	for i, r := range rows {
		for _, t := range r.terms {
			l.columns[t.v][i] = t.factor
		}
	}
	for i, v := range free {
		l.columns[v][len(rows)+i], l.weights[len(rows)+i] = one, 0x1p-140
	}
	return l
}

// gaps returns how far each stalled row can rise before the other stops it. They
// show a thin direction that no pair of given rows may show.
func (s *solver) gaps(stalled stall) [2]float64 {
	up, low := s.evaluate(stalled.low, stalled.v)
	down, high := s.evaluate(stalled.high, stalled.v)
	gap := high.mul(up).sub(low.mul(down)).float()
	return [2]float64{max(1, -gap/down.float()), max(1, gap/up.float())}
}

// widthOf estimates the most that r can be. It also returns the index of the row
// that says so by bounding the same terms from the other side, or len(rows).
func widthOf(r row, rows []row, box []interval) (width float64, opposite int) {
	const unbounded = 0x1p70
	most := r.constant
	for _, t := range r.terms {
		if end := box[t.v].end(t.factor); end.finite() {
			most = most.add(t.factor.mul(end.value))
		} else {
			width = max(width, t.factor.abs().float()*unbounded)
		}
	}
	if width == 0 {
		width = max(most.float(), 1)
	}
	opposite = len(rows)
	cancel := func(a, b term) bool { return a.v == b.v && a.factor.add(b.factor).isZero() }
	for i, other := range rows {
		if slices.EqualFunc(r.terms, other.terms, cancel) {
			if between := r.constant.add(other.constant).float(); between <= width {
				width, opposite = between, i
			}
		}
	}
	return width, opposite
}

// subtract takes a multiple of v's column from another.
func (l *lattice) subtract(from int, factor num, v int) {
	l.shears = append(l.shears, shear{v, from, factor})
	target, minus := l.columns[from], factor.neg()
	for i, n := range l.columns[v] {
		if !n.isZero() {
			target[i] = target[i].add(n.mul(minus))
			l.steps--
			l.payFor(target[i])
		}
	}
	l.steps -= len(target) / 8
}

// isolate runs Euclid's algorithm along a row until only one of the free variables
// is left in it. It returns that one, or absent if there was none.
func (l *lattice) isolate(row int, free []int) int {
	for l.steps > 0 {
		least, count := absent, 0
		for _, v := range free {
			if n := l.columns[v][row].abs(); !n.isZero() {
				if count++; count == 1 || n.cmp(l.columns[least][row].abs()) <= 0 {
					least = v
				}
			}
		}
		if count <= 1 {
			return least
		}
		pivot := l.columns[least][row]
		for _, v := range free {
			if n := l.columns[v][row]; v != least && !n.isZero() {
				quotient := n.add(pivot.abs().div(small(2))).div(pivot.abs())
				if pivot.negative() {
					quotient = quotient.neg()
				}
				l.subtract(v, quotient, least)
			}
		}
	}
	return absent
}

func (l *lattice) termsOf(row int) []term {
	terms := l.terms.Room(len(l.columns))
	for v, column := range l.columns {
		if !column[row].isZero() {
			terms = append(terms, term{v, column[row]})
		}
	}
	return terms
}
