package arith

import (
	"math"
	"slices"
)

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
func (s *solver) changeVariables(p *problem) {
	rows := slices.Clone(p.rows)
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
	height := len(rows) + len(p.apart) + len(free)
	if s.steps -= height * (height + len(p.box)) / 4; s.steps < 0 {
		return
	}
	l := lattice{solver: s, columns: make([][]num, len(p.box)), weights: make([]float64, height)}
	for v := range l.columns {
		l.columns[v] = make([]num, height)
	}
	all := slices.Concat(rows, p.apart)
	for i, r := range all {
		for _, t := range r.terms {
			l.columns[t.v][i] = t.factor
		}
	}
	for i, v := range free { // these keep the columns independent
		l.columns[v][len(all)+i], l.weights[len(all)+i] = one, 0x1p-140
	}
	for i, r := range rows {
		width, opposite := widthOf(r, rows, p.box)
		if opposite < i {
			continue
		}
		if l.weights[i] = 1 / (width + 1); width <= 0 {
			l.weights[i] = 0
			if v := l.isolate(i, free); v != absent {
				fixed = append(fixed, v)
				free = slices.DeleteFunc(free, func(other int) bool { return other == v })
			}
		}
	}
	slices.Reverse(free)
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
			l.steps -= 1 + target[i].bitLen()/128*16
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

// reduce makes the weighted columns of the given variables short and nearly
// orthogonal, and puts the shortest first (the LLL algorithm). Floating point only
// guides it: an error there costs time, never truth.
func (l *lattice) reduce(basis []int) {
	var weighted []int
	for i, weight := range l.weights {
		if weight > 0 {
			weighted = append(weighted, i)
		}
	}
	orthogonal := make([][]float64, len(basis))
	for k := range orthogonal {
		orthogonal[k] = make([]float64, len(weighted))
	}
	squares := make([]float64, len(basis))   // of the orthogonal parts' lengths
	shadows := make([][]float64, len(basis)) // shadows[k][j] is column k's share of orthogonal[j]
	project := func(k int) (square float64) {
		part := orthogonal[k]
		for i, row := range weighted {
			part[i] = l.columns[basis[k]][row].float() * l.weights[row]
		}
		square, shadows[k] = dot(part, part), shadows[k][:0]
		for j, other := range orthogonal[:k] {
			shadow := dot(part, other) / squares[j]
			shadows[k] = append(shadows[k], shadow)
			if shadow != 0 {
				addMultiple(part, -shadow, other)
			}
		}
		squares[k] = dot(part, part)
		l.steps -= 1 + (k+4)*len(part)/16
		return square
	}
	for k := 0; k < len(basis) && l.steps > 0; {
		for square := project(k); l.shorten(basis, k, shadows); {
			before := square
			if square = project(k); !(square < before/4) {
				break
			}
		}
		if k > 0 && squares[k] < (0.75-float64(shadows[k][k-1]*shadows[k][k-1]))*squares[k-1] {
			basis[k-1], basis[k] = basis[k], basis[k-1]
			k--
		} else {
			k++
		}
	}
}

// shorten takes from column k the nearest whole multiple of each earlier one, and
// reports whether that changed it.
func (l *lattice) shorten(basis []int, k int, shadows [][]float64) (changed bool) {
	for j := k - 1; j >= 0; j-- {
		if size := math.Abs(shadows[k][j]); size > 0.51 && size < math.MaxFloat64 {
			whole := math.Round(shadows[k][j])
			l.subtract(basis[k], fromFloat(whole), basis[j])
			addMultiple(shadows[k][:j], -whole, shadows[j])
			changed = true
		}
	}
	return changed
}

func (l *lattice) termsOf(row int) []term {
	terms := l.terms.take(len(l.columns))
	for v, column := range l.columns {
		if !column[row].isZero() {
			terms = append(terms, term{v, column[row]})
		}
	}
	return terms
}

// The conversions in dot and addMultiple forbid fused multiply-adds, so that every
// processor rounds alike and verdicts repeat.

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func addMultiple(to []float64, factor float64, from []float64) {
	for i := range to {
		to[i] += float64(factor * from[i])
	}
}
