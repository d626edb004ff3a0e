package syntax

import "github.com/talcheck/tal/formulae"

// Terms are linear, so a fact with n / k is read as one about a new variable:
//
//	exists q:I. [k*q <= n] * [n < k*q + k] * [... q ...]

// A quotient is a variable that stands for dividend / divisor, rounded down.
type quotient struct {
	*formulae.Var
	dividend formulae.Term
	divisor  int64
}

func (q quotient) remainder() formulae.Term { return q.dividend.AddTimes(-q.divisor, q.Term()) }

func (r *resolver) divide(at *token, dividend, divisor formulae.Term) quotient {
	r.at = at
	r.need(at, dividend, formulae.KindInteger)
	k, constant := divisor.Constant()
	switch {
	case r.quotients == nil:
		panic(errorAt(at, WrongKind, "%s may stand only in a comparison; name the result, as in [m == n / 2]", Quote(at.value)))
	case !constant || k <= 0:
		panic(errorAt(at, WrongKind, "terms are linear: a divisor must be a positive constant"))
	case len(*r.quotients) == MaxMonomials:
		panic(errorAt(at, TooLarge, "a fact has more than %d divisions", MaxMonomials))
	}
	q := quotient{formulae.NewVar("q", formulae.KindInteger), dividend, k}
	q.Index = int32(len(*r.quotients))
	*r.quotients = append(*r.quotients, q)
	return q
}

// withQuotients returns the comparisons that read finds, under a binder for any quotients.
func (r *resolver) withQuotients(read func() []*formulae.Formula) *formulae.Formula {
	var quotients []quotient
	r.quotients = &quotients
	facts := read()
	r.quotients = nil
	if len(quotients) == 1 && len(facts) == 1 {
		if aligned := quotients[0].alignment(facts[0]); aligned != nil {
			return aligned
		}
	}
	var vars []*formulae.Var
	var bounds []*formulae.Formula
	for _, q := range quotients {
		multiple := q.Term().Times(q.divisor)
		vars = append(vars, q.Var)
		bounds = append(bounds, formulae.Compare(multiple, formulae.OpLessEqual, q.dividend), formulae.Compare(q.dividend, formulae.OpLess, multiple.Plus(q.divisor)))
	}
	return formulae.Exists(vars, formulae.Star(append(bounds, facts...)...))
}

// alignment returns [aligned(n-c, k)] for the fact [n % k == c], if there is such a fact.
func (q quotient) alignment(fact *formulae.Formula) *formulae.Formula {
	c, constant := fact.Parts[1].Term.Constant()
	if fact.Op != formulae.OpEqual || !constant || c < 0 || c >= q.divisor || !isAlignment(q.divisor) || !fact.Parts[0].Term.Equal(q.remainder()) {
		return nil
	}
	return formulae.Aligned(q.dividend.Plus(-c), q.divisor)
}
