package arith

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// awkward returns a number near a power of two, or one with a random length.
func awkward(random *rand.Rand) *big.Int {
	n := power([...]uint{0, 1, 32, 62, 63, 64, 65, 126, 127, 128, random.UintN(140)}[random.IntN(11)])
	if random.IntN(3) == 0 {
		n.Mul(n, new(big.Int).SetUint64(random.Uint64())).Add(n, big.NewInt(random.Int64())).Rsh(n, random.UintN(128))
	}
	n.Add(n, big.NewInt(random.Int64N(3)-1))
	if random.IntN(2) == 0 {
		n.Neg(n)
	}
	return n
}

func TestNumAgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	for range 50000 {
		x, y := awkward(random), awkward(random)
		if random.IntN(4) == 0 {
			x.Mul(x, y).Add(x, big.NewInt(random.Int64N(3)-1))
		}
		a, b := fromBig(x), fromBig(y)
		check := func(operation string, got num, want *big.Int) {
			if got.big().Cmp(want) != 0 || got.bitLen() != want.BitLen() || (got.huge != nil) != (want.BitLen() > 127) ||
				got.negative() != (want.Sign() < 0) || got.isZero() != (want.Sign() == 0) {
				t.Fatalf("%v %s %v = %v (%+v), want %v", x, operation, y, got.big(), got, want)
			}
		}
		check("+", a.add(b), new(big.Int).Add(x, y))
		check("-", a.sub(b), new(big.Int).Sub(x, y))
		check("*", a.mul(b), new(big.Int).Mul(x, y))
		check("gcd", gcd(a, b), new(big.Int).GCD(nil, nil, x, y))
		check("cmp", small(int64(a.cmp(b))), big.NewInt(int64(x.Cmp(y))))
		if y.Sign() > 0 {
			check("/", a.div(b), new(big.Int).Div(x, y))
		}
	}
}
