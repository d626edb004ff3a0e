package typing

import (
	"math"
	"math/bits"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// Terms denote unbounded integers and words wrap. So a result is a plain term
// only where ranges show that it cannot wrap. Elsewhere it is a new variable,
// whose Operation says exactly how it wraps if a proof ever asks.

var (
	bit      = logic.Range{Max: 1, Bounded: true}
	naturals = logic.Range{Max: math.MaxInt64, Bounded: true}
)

func (t *Typist) Compute(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	if (t.values[a].vague || t.values[b].vague) && t.isInteger(a, width) && t.isInteger(b, width) {
		return t.computeVaguely(op, width, a, b)
	}
	if (t.values[a].cases || t.values[b].cases) && t.testsNull(op, width, a, b) {
		return t.nullTest.result
	}
	widthOfB := width
	if op.IsShift() {
		widthOfB = 1
	}
	x, xOK := t.integer(a, width)
	y, yOK := t.integer(b, widthOfB)
	if xOK && yOK {
		return t.exactly(t.calculate(op, width, x, y))
	}
	if width == machine.Word {
		if result, ok := t.computeOnAddresses(op, a, b); ok {
			return t.exactly(result)
		}
		if moved := t.moveRef(op, a, b); moved != 0 {
			return moved
		}
	}
	if xOK {
		a = b
	}
	if op.IsComparison() {
		width = 1
	}
	return t.spoilt(width, a, Computed)
}

// calculate returns the zero-extended result of op on the low bytes of two integers.
func (t *Typist) calculate(op machine.Op, width machine.Width, a, b formulae.Term) formulae.Term {
	if a.Base == nil && b.Base == nil {
		return formulae.Number(op.Apply(width, a.Offset, b.Offset))
	}
	if a.Base == nil && (op == machine.Mul || op == machine.And || op == machine.Or || op == machine.Xor) {
		a, b = b, a
	}
	k, constant := width.Signed(b.Offset), b.Base == nil
	count := uint8(b.Offset & 63)
	switch {
	case op == machine.Add:
		return t.combine(a, 1, b, width)
	case op == machine.Sub:
		return t.combine(a, -1, b, width)
	case op.IsComparison():
		return t.compare(op, width, a, b)
	case op == machine.Mul && constant:
		return t.combine(formulae.Term{}, k, a, width)
	case op == machine.ShiftLeft && constant:
		return t.combine(formulae.Term{}, 1<<count, a, width)
	case op == machine.ShiftRight && constant && count > 0:
		return t.floor(t.unsigned(a, width), count)
	case op == machine.ShiftRightSigned && constant:
		return t.low(t.floor(t.low(a, width, true), count), width, false)
	case op == machine.Xor && constant && k == -1:
		return t.combine(formulae.Number(-1), -1, a, width)
	case op == machine.And && constant && k >= 0 && k&(k+1) == 0:
		return t.remainder(a, uint8(bits.Len64(uint64(k))))
	case op == machine.And && constant && k < 0 && -k&^k == 0:
		a = t.low(a, width, false)
		return t.combine(a, -1, t.remainder(a, uint8(bits.TrailingZeros64(uint64(k)))), machine.Word)
	case op == machine.And && constant && k > 0 && k&(k-1) == 0: // one bit
		return t.combine(formulae.Term{}, k, t.remainder(t.floor(a, uint8(bits.TrailingZeros64(uint64(k)))), 1), width)
	case op == machine.And || op == machine.Or || op == machine.Xor:
		return t.bitwise(op, width, a, b)
	}
	return t.unknown(width)
}

// combine returns the low bytes of a + k*b, zero-extended.
func (t *Typist) combine(a formulae.Term, k int64, b formulae.Term, width machine.Width) formulae.Term {
	return t.wrap(a, k, b, 8*uint8(width), bytesRange(width, false))
}

// low returns the low bytes of a, extended to a word.
func (t *Typist) low(a formulae.Term, width machine.Width, signed bool) formulae.Term {
	if width == machine.Word {
		return a
	}
	return t.wrap(a, 0, formulae.Term{}, 8*uint8(width), bytesRange(width, signed))
}

// remainder returns a modulo 2^n, for n < 64.
func (t *Typist) remainder(a formulae.Term, n uint8) formulae.Term {
	return t.wrap(a, 0, formulae.Term{}, n, logic.Range{Max: 1<<n - 1, Bounded: true})
}

// longestSum keeps terms short, so that a long chain of additions stays linear.
const longestSum = 4

// wrap returns the integer that equals a + k*b modulo 2^n and lies in values,
// a range of 2^n integers.
func (t *Typist) wrap(a formulae.Term, k int64, b formulae.Term, n uint8, values logic.Range) formulae.Term {
	if a.Base == nil && (b.Base == nil || k == 0) {
		return formulae.Number((a.Offset+k*b.Offset-values.Min)&(1<<n-1) + values.Min)
	}
	if k == 0 || b == (formulae.Term{}) {
		if n == 64 && k != 0 || t.Range(a).Within(values) {
			return a
		}
	} else if t.Range(a).AddTimes(k, t.Range(b)).Within(values) && len(a.Sum())+len(b.Sum()) <= longestSum && small(a, k, b) {
		return t.Arena().AddTimes(a, k, b)
	}
	return t.define(values, Operation{Kind: Wrap, Bits: n, Factor: k, A: a, B: b})
}

// small reports whether the constants of a + k*b surely fit in 64 bits.
func small(a formulae.Term, k int64, b formulae.Term) bool {
	size := func(t formulae.Term) int {
		most := t.Offset ^ t.Offset>>63
		for _, m := range t.Sum() {
			most |= m.Factor ^ m.Factor>>63
		}
		return bits.Len64(uint64(most))
	}
	return size(a) < 61 && size(formulae.Number(k))+size(b) < 61
}

// unsigned returns the low bytes of a as a natural number, which may be no word.
func (t *Typist) unsigned(a formulae.Term, width machine.Width) formulae.Term {
	if r := t.Range(a); width < machine.Word || r.Bounded && r.Min >= 0 {
		return t.low(a, width, false)
	}
	return t.define(logic.Range{}, Operation{Kind: Unsigned, A: a})
}

// learnSigned learns from a known fact that a word whose unsigned value is below
// that of a signed one is its own. So a bounds test needs no solver.
func (t *Typist) learnSigned(f logic.Fact) {
	o := t.operation(f.A)
	if o == nil || o.Kind != Unsigned || o.A.Head() != nil || f.Op != formulae.OpLess && f.Op != formulae.OpLessEqual || !t.Range(f.B).Bounded {
		return
	}
	t.Assume(logic.Fact{Op: formulae.OpLessEqual, B: o.A})
	t.Assume(logic.Fact{A: o.A, Op: f.Op, B: f.B})
}

// floor returns a / 2^n, rounded down, for a word or an unsigned one.
func (t *Typist) floor(a formulae.Term, n uint8) formulae.Term {
	r := t.Range(a)
	switch {
	case n == 0:
		return a
	case !r.Bounded:
		r = logic.Range{Min: math.MinInt64 >> n, Max: math.MaxInt64 >> (n - 1), Bounded: true}
		if d := t.operation(a); d != nil && d.Kind == Unsigned {
			r.Min = 0
		}
	case r.Min>>n == r.Max>>n:
		return formulae.Number(r.Min >> n)
	default:
		r.Min, r.Max = r.Min>>n, r.Max>>n
	}
	return t.define(r, Operation{Kind: Floor, Bits: n, A: a})
}

// bitwise bounds and, or and xor by their operands, where those are not negative.
func (t *Typist) bitwise(op machine.Op, width machine.Width, a, b formulae.Term) formulae.Term {
	var constant int64
	if b.Base == nil {
		b = t.low(b, width, false)
		constant = b.Offset
	}
	ra, rb := t.Range(a), t.Range(b)
	if !ra.Within(naturals) {
		a, b, ra, rb = b, a, rb, ra
	}
	switch {
	case op == machine.Or && constant != 0 && (!ra.Within(naturals) || !rb.Within(naturals) || max(ra.Max, rb.Max) > bytesRange(width, false).Max):
		return t.define(bytesRange(width, false), Operation{Kind: HasBit, Bits: uint8(bits.TrailingZeros64(uint64(constant)))})
	case !ra.Within(naturals) || ra.Max > bytesRange(width, false).Max:
	case rb.Within(naturals) && rb.Max <= bytesRange(width, false).Max:
		all := logic.Range{Max: 1<<bits.Len64(uint64(ra.Max|rb.Max)) - 1, Bounded: true}
		return t.define(all, Operation{Kind: Bitwise, Op: op, Factor: all.Max, A: a, B: b})
	case op == machine.And:
		return t.define(logic.Range{Max: ra.Max, Bounded: true}, Operation{Kind: AtMost, A: a})
	}
	return t.unknown(width)
}

// compare returns 1 if the comparison holds of two integers' low bytes, else 0.
func (t *Typist) compare(op machine.Op, width machine.Width, a, b formulae.Term) formulae.Term {
	relation := formulae.OpLessEqual
	switch op {
	case machine.Equal:
		relation = formulae.OpEqual
	case machine.NotEqual:
		relation = formulae.OpNotEqual
	case machine.Less, machine.Below:
		relation = formulae.OpLess
	}
	switch op {
	case machine.Below, machine.BelowEqual:
		a, b = t.unsigned(a, width), t.unsigned(b, width)
	case machine.Less, machine.LessEqual:
		a, b = t.low(a, width, true), t.low(b, width, true)
	default:
		a, b = t.low(a, width, false), t.low(b, width, false)
		if d := t.operation(a); d != nil && d.Kind == Truth && b == (formulae.Term{}) { // a test of a test
			if op == machine.NotEqual {
				return a
			}
			return t.truth(d.Fact().Not())
		}
	}
	return t.truth(logic.Fact{A: a, Op: relation, B: b})
}

// truth returns 1 if a comparison holds, else 0.
func (t *Typist) truth(f logic.Fact) formulae.Term {
	return t.define(bit, Operation{Kind: Truth, Relation: f.Op, A: f.A, B: f.B})
}

// condition returns the fact that an integer is not 0.
func (t *Typist) condition(n formulae.Term) logic.Fact {
	if d := t.operation(n); d != nil && d.Kind == Truth {
		return d.Fact()
	}
	return logic.Fact{A: n, Op: formulae.OpNotEqual}
}

// choose returns a if condition is not 0, and else b.
func (t *Typist) choose(condition, a, b formulae.Term) formulae.Term {
	if !t.Range(condition).Within(bit) {
		condition = t.truth(t.condition(condition))
	}
	values := logic.Words
	if ra, rb := t.Range(a), t.Range(b); ra.Bounded && rb.Bounded {
		values.Min, values.Max = min(ra.Min, rb.Min), max(ra.Max, rb.Max)
	}
	return t.define(values, Operation{Kind: Choose, A: a, B: b, C: condition})
}

func (t *Typist) Divide(width machine.Width, signed bool, high, low, divisor machine.Value) (quotient, remainder machine.Value) {
	var operands [3]formulae.Term
	for i, v := range [...]machine.Value{high, low, divisor} {
		operands[i], _ = t.integer(t.Need(v, width, machine.IsInteger), width)
	}
	h, n, d := operands[0], operands[1], operands[2]
	if h.Base == nil && n.Base == nil && d.Base == nil {
		if q, r, ok := machine.Quotient(width, signed, h.Offset, n.Offset, d.Offset); ok {
			return t.Integer(q), t.Integer(r)
		}
	}
	need := func(f logic.Fact, otherwise ...logic.Fact) {
		if !t.Entails(f) && (otherwise == nil || !t.Entails(otherwise[0])) {
			t.fail(Fault{Kind: BadDivision, Fact: f, Value: t.Describe(divisor)})
		}
	}
	values := bytesRange(width, signed)
	need(logic.Fact{A: t.low(d, width, false), Op: formulae.OpNotEqual})
	if signed {
		n, d = t.low(n, width, true), t.low(d, width, true)
		need(logic.Fact{A: t.low(h, width, true), Op: formulae.OpEqual, B: t.floor(n, 63)})
		need(logic.Fact{A: d, Op: formulae.OpNotEqual, B: formulae.Number(-1)}, logic.Fact{A: n, Op: formulae.OpNotEqual, B: formulae.Number(values.Min)})
	} else {
		h, n, d = t.unsigned(h, width), t.unsigned(n, width), t.unsigned(d, width)
		need(logic.Fact{A: h, Op: formulae.OpLess, B: d})
		if values.Bounded = width < machine.Word; h != (formulae.Term{}) {
			return t.exactly(t.unknown(width)), t.exactly(t.unknown(width))
		}
	}
	q := t.define(values, Operation{Kind: Quotient, Signed: signed, A: n, B: d})
	r := t.define(values, Operation{Kind: Remainder, Signed: signed, A: n, B: d, C: q})
	word := func(n formulae.Term) machine.Value {
		return t.exactly(t.wrap(n, 0, formulae.Term{}, 8*uint8(width), bytesRange(width, false)))
	}
	return word(q), word(r)
}
