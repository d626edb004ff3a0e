package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A lattice is a set of integer vectors: the values of rows, as params range
// over all integers. It captures linear equalities and strides at once. Each
// parameter first occurs in a row of its own, its pivot, so a jump can solve for
// them in order.
type lattice struct {
	rows   []formulae.Term
	params []*formulae.Var
	pivots []int
}

// A column is a direction in which the rows may move together.
type column = []int64

// span returns the least lattice that includes the rows of every view, for all
// values of the variables that are not in scope. It calls newParam with each pivot.
func span(views []*view, scope []*formulae.Var, newParam func(pivot int) *formulae.Var) lattice {
	size := len(views[0].rows)
	l := lattice{rows: make([]formulae.Term, size)}
	var columns []column
	for i, v := range views {
		// The first view gives the origin. The others move from it in each of their own ways.
		byVar, constant := map[*formulae.Var]column{}, make(column, size)
		for r, row := range v.rows {
			if !isModest(row) || !isModest(l.rows[r]) {
				if i > 0 && !row.Equal(l.rows[r]) || i == 0 && row.Base != nil {
					l.rows[r], columns = formulae.Term{}, append(columns, make(column, size))
					columns[len(columns)-1][r] = 1
				} else {
					l.rows[r] = row
				}
				continue
			}
			if i == 0 {
				l.rows[r] = row.Apply(func(v *formulae.Var) (formulae.Arg, bool) { return formulae.Arg{}, !slices.Contains(scope, v) })
			}
			move := row.Sub(l.rows[r])
			constant[r] = move.Offset
			for _, m := range move.Sum() {
				if byVar[m.Var] == nil {
					byVar[m.Var] = make(column, size)
					columns = append(columns, byVar[m.Var])
				}
				byVar[m.Var][r] = m.Factor
			}
		}
		columns = append(columns, constant)
	}
	var basis []column
	for r := range size {
		pivot := eliminate(columns, r)
		if pivot < 0 {
			continue
		}
		direction := columns[pivot]
		columns = slices.Delete(columns, pivot, pivot+1)
		// Reduce what the pivot row has from the origin and from earlier parameters.
		for _, earlier := range basis {
			subtract(earlier, earlier[r]/direction[r], direction)
		}
		excess := formulae.Number(floorDivide(l.rows[r].Offset, direction[r]))
		for _, m := range l.rows[r].Sum() {
			excess = excess.AddTimes(m.Factor/direction[r], m.Var.Term())
		}
		for i := r; i < size; i++ {
			l.rows[i] = l.rows[i].AddTimes(-direction[i], excess)
		}
		basis, l.params, l.pivots = append(basis, direction), append(l.params, newParam(r)), append(l.pivots, r)
	}
	for k, direction := range basis {
		for r, factor := range direction {
			l.rows[r] = l.rows[r].AddTimes(factor, l.params[k].Term())
		}
	}
	return l
}

func isModest(t formulae.Term) bool {
	return modest(t.Offset) && !slices.ContainsFunc(t.Sum(), func(m formulae.Monomial) bool { return !modest(m.Factor) })
}

// eliminate runs Euclid's algorithm on the columns' entries in one row. It
// returns the only column that is then positive there, or -1.
func eliminate(columns []column, r int) (pivot int) {
	pivot = -1
	for i, c := range columns {
		for pivot >= 0 && c[r] != 0 {
			subtract(columns[pivot], columns[pivot][r]/c[r], c)
			columns[pivot], columns[i] = c, columns[pivot]
			c = columns[i]
		}
		if c[r] != 0 {
			pivot = i
		}
	}
	if pivot >= 0 && columns[pivot][r] < 0 {
		subtract(columns[pivot], 2, slices.Clone(columns[pivot]))
	}
	return pivot
}

// subtract takes k times b from a.
func subtract(a column, k int64, b column) {
	for i := 0; k != 0 && i < len(a); i++ {
		if b[i] != 0 {
			a[i] = formulae.Number(a[i]).AddTimes(-k, formulae.Number(b[i])).Offset
		}
	}
}

// floorDivide returns n/k rounded down, for a positive k.
func floorDivide(n, k int64) int64 {
	if n%k < 0 {
		return n/k - 1
	}
	return n / k
}

// solve returns what each parameter is in a view that the lattice includes.
func (l *lattice) solve(v *view) []formulae.Arg {
	values := make([]formulae.Arg, len(l.params))
	for k, pivot := range l.pivots {
		var stride int64
		rest := v.rows[pivot].Sub(l.rows[pivot].Apply(func(u *formulae.Var) (formulae.Arg, bool) {
			i := slices.Index(l.params, u)
			if i < 0 {
				return formulae.Arg{}, false
			}
			return values[i], true
		}))
		for _, m := range l.rows[pivot].Sum() {
			if m.Var == l.params[k] {
				stride = m.Factor
			}
		}
		values[k].Term = rest.DividedBy(stride)
	}
	return values
}

// modest reports whether a constant leaves room for arithmetic on it.
func modest(n int64) bool { return -1<<40 < n && n < 1<<40 }
