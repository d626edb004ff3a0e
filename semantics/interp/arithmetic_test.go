package interp_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
)

// low returns the low width bytes of n as an unbounded integer.
func low(n int64, width machine.Width, signed bool) *big.Int {
	shift := 64 - 8*width
	if signed {
		return big.NewInt(n << shift >> shift)
	}
	return new(big.Int).SetUint64(uint64(n) << shift >> shift)
}

func wrap(n *big.Int, width machine.Width) semantics.Value {
	return semantics.Integer(int64(new(big.Int).And(n, low(-1, width, false)).Uint64()))
}

func TestArithmeticAgreesWithUnboundedIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	program := read(t, flat("ret"))
	divided := 0
	for range 5000 {
		width, signed := machine.Width(1)<<random.IntN(4), random.IntN(2) == 0
		size := 8 * uint(width)
		operand := func() int64 {
			return []int64{0, -1, 1, 1 << (size - 1), 1<<(size-1) - 1, int64(random.Uint64())}[min(5, random.IntN(8))]
		}
		a, b, c := operand(), operand(), operand()
		m := interp.Start(program, interp.Options{})

		z := func() *big.Int { return new(big.Int) }
		ua, ub, sa, sb, count := low(a, width, false), low(b, width, false), low(a, width, true), low(b, width, true), uint(b&63)
		for op, want := range map[machine.Op]*big.Int{
			machine.MulHigh:          z().Rsh(z().Mul(sa, sb), size),
			machine.MulHighUnsigned:  z().Rsh(z().Mul(ua, ub), size),
			machine.ShiftLeft:        z().Lsh(ua, count),
			machine.ShiftRight:       z().Rsh(ua, count),
			machine.ShiftRightSigned: z().Rsh(sa, count),
			machine.RotateLeft:       z().Or(z().Lsh(ua, count%size), z().Rsh(ua, size-count%size)),
			machine.RotateRight:      z().Or(z().Rsh(ua, count%size), z().Lsh(ua, size-count%size)),
		} {
			m.Do(func(p machine.Machine) {
				if got := m.Value(p.Compute(op, width, p.Integer(a), p.Integer(b))); !got.Equal(wrap(want, width)) {
					t.Fatalf("op %d of width %d on %d, %d: got %v", op, width, a, b, got)
				}
			})
		}

		var gotQ, gotR semantics.Value
		outcome := m.Do(func(p machine.Machine) {
			q, r := p.Divide(width, signed, p.Integer(a), p.Integer(b), p.Integer(c))
			gotQ, gotR = m.Value(q), m.Value(r)
		})
		q, r, divisor := z().Add(z().Lsh(low(a, width, signed), size), ub), z(), low(c, width, signed)
		fits := divisor.Sign() != 0
		if fits {
			q.QuoRem(q, divisor, r)
			fits = low(wrap(q, width).Integer, width, signed).Cmp(q) == 0
		}
		if fits != (outcome.Status == interp.Running) || fits && !(gotQ.Equal(wrap(q, width)) && gotR.Equal(wrap(r, width))) {
			t.Fatalf("%d:%d / %d, width %d, signed %v: got %v, %v, %+v", a, b, c, width, signed, gotQ, gotR, outcome)
		} else if fits {
			divided++
		}
	}
	if divided < 500 {
		t.Errorf("only %d divisions had a result", divided)
	}
}
