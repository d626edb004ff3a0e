package arith

import "math"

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
