package arith

// A row says that constant plus the sum of terms is at least zero.
type row struct {
	terms    []term // sorted by variable, with no zero factor; never changed
	constant num
	why      fact
}

type term struct {
	v      int
	factor num
}

// A bound is one end of a variable's range. The zero bound is infinite.
type bound struct {
	value num
	why   fact
}

func (b bound) finite() bool { return b.why != 0 }

type interval struct{ low, high bound }

func (i *interval) finite() bool { return i.low.finite() && i.high.finite() }
func (i *interval) width() num   { return i.high.value.sub(i.low.value) }
func (i *interval) fixed() bool  { return i.finite() && i.low.value.cmp(i.high.value) == 0 }

// end returns the bound at which factor times the variable is greatest.
func (i *interval) end(factor num) *bound {
	if factor.negative() {
		return &i.low
	}
	return &i.high
}

// A problem is what must hold in one case.
type problem struct {
	rows   []row
	box    []interval // each variable's range
	apart  []row      // sums that are not zero
	shears []shear    // how the variables have been changed
	order  []int      // in which to assign the variables, once they have been changed

	settled     int  // how many of the first rows have been tightened by the present box
	narrowing   bool // whether to spend time on narrowing the box before each search
	justChanged bool // whether the variables have been changed since the last split
}

// contradictory reports whether r says that a negative number is not negative.
func (r row) contradictory() bool { return len(r.terms) == 0 && r.constant.negative() }

func (r row) factorOf(v int) num {
	for _, t := range r.terms {
		if t.v == v {
			return t.factor
		}
	}
	return zero
}

func (s *solver) negated(terms []term) []term {
	negated := s.terms.Room(len(terms))
	for _, t := range terms {
		negated = append(negated, term{t.v, t.factor.neg()})
	}
	return negated
}

// lowRow and highRow state a bound of v as a row.
func (s *solver) lowRow(v int, b bound) row {
	return row{append(s.terms.Room(1), term{v, one}), b.value.neg(), b.why}
}

func (s *solver) highRow(v int, b bound) row {
	return row{append(s.terms.Room(1), term{v, small(-1)}), b.value, b.why}
}

// commonFactor returns the greatest divisor of all the terms, or one if there are none.
func commonFactor(terms []term) num {
	if len(terms) == 0 {
		return one
	}
	divisor := terms[0].factor.abs()
	for _, t := range terms[1:] {
		if divisor.isOne() {
			break
		}
		divisor = gcd(t.factor, divisor)
	}
	return divisor
}

// rounded finishes a row that is the sum of the premises. It divides the terms,
// in place, by their common factor, and rounds the constant down.
func (s *solver) rounded(terms []term, constant num, premises []premise) row {
	divisor := commonFactor(terms)
	for i, t := range terms {
		terms[i].factor = t.factor.div(divisor)
		s.payFor(t.factor)
	}
	s.steps -= 1 + len(terms)
	return row{terms, constant.div(divisor), s.combine(premises, divisor)}
}

// eliminate adds up multiples of a row that bounds v from below and one that
// bounds it from above, so that v cancels.
func (s *solver) eliminate(v int, low, high row) row {
	a, b := high.factorOf(v).neg(), low.factorOf(v)
	divisor := gcd(a, b)
	a, b = a.div(divisor), b.div(divisor)
	terms := s.terms.Room(len(low.terms) + len(high.terms))
	for x, y := low.terms, high.terms; len(x)+len(y) > 0; {
		var t term
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].v < y[0].v:
			t, x = term{x[0].v, x[0].factor.mul(a)}, x[1:]
		case len(x) == 0 || y[0].v < x[0].v:
			t, y = term{y[0].v, y[0].factor.mul(b)}, y[1:]
		default:
			t, x, y = term{x[0].v, x[0].factor.mul(a).add(y[0].factor.mul(b))}, x[1:], y[1:]
		}
		if !t.factor.isZero() {
			terms = append(terms, t)
		}
	}
	constant := low.constant.mul(a).add(high.constant.mul(b))
	return s.rounded(terms, constant, append(s.premises.Room(2), premise{low.why, a}, premise{high.why, b}))
}
