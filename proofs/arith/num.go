package arith

import (
	"math"
	"math/big"
	"math/bits"
)

// A num is an integer of any size. One whose magnitude is below 2^127 is held
// in hi and lo, in two's complement, and computing with it allocates nothing.
type num struct {
	lo   uint64
	hi   int64    // the sign, when huge is set
	huge *big.Int // nil exactly when the value fits; never changed
}

var zero, one = small(0), small(1)

func small(n int64) num { return num{lo: uint64(n), hi: n >> 63} }

// signed gives a sign to a magnitude below 2^127.
func signed(hi, lo uint64, negative bool) num {
	if negative {
		lo, hi = -lo, ^hi
		if lo == 0 {
			hi++
		}
	}
	return num{lo: lo, hi: int64(hi)}
}

// magnitude returns |a|, which must not be huge.
func (a num) magnitude() (hi, lo uint64) {
	a = signed(uint64(a.hi), a.lo, a.hi < 0)
	return uint64(a.hi), a.lo
}

func fromBig(n *big.Int) num {
	if n.BitLen() > 127 {
		return num{hi: int64(n.Sign()), huge: n}
	}
	var halves [2]uint64
	for i, word := range n.Bits() {
		halves[i*bits.UintSize/64] |= uint64(word) << (i * bits.UintSize % 64)
	}
	return signed(halves[1], halves[0], n.Sign() < 0)
}

// big returns a as a new big.Int.
func (a num) big() *big.Int {
	if a.huge != nil {
		return new(big.Int).Set(a.huge)
	}
	if a.hi == int64(a.lo)>>63 {
		return big.NewInt(int64(a.lo))
	}
	n := big.NewInt(a.hi)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(a.lo))
}

// slowly applies an operation of math/big.
func slowly(operation func(z, x, y *big.Int) *big.Int, a, b num) num {
	x := a.big()
	return fromBig(operation(x, x, b.big()))
}

// fromFloat converts a finite whole number.
func fromFloat(f float64) num {
	if math.Abs(f) < 1<<62 {
		return small(int64(f))
	}
	n, _ := big.NewFloat(f).Int(nil)
	return fromBig(n)
}

func (a num) float() float64 {
	if a.huge != nil {
		f, _ := a.huge.Float64()
		return f
	}
	hi, lo := a.magnitude()
	return math.Copysign(float64(hi)*(1<<64)+float64(lo), float64(a.hi))
}

func (a num) isZero() bool   { return a.lo == 0 && a.hi == 0 }
func (a num) isOne() bool    { return a.lo == 1 && a.hi == 0 }
func (a num) negative() bool { return a.hi < 0 }

func (a num) bitLen() int {
	if a.huge != nil {
		return a.huge.BitLen()
	}
	hi, lo := a.magnitude()
	if hi != 0 {
		return 64 + bits.Len64(hi)
	}
	return bits.Len64(lo)
}

func (a num) cmp(b num) int {
	switch {
	case a.huge != nil || b.huge != nil:
		return a.big().Cmp(b.big())
	case a == b:
		return 0
	case a.hi < b.hi || a.hi == b.hi && a.lo < b.lo:
		return -1
	}
	return 1
}

func (a num) neg() num {
	if a.huge != nil {
		return num{hi: -a.hi, huge: new(big.Int).Neg(a.huge)}
	}
	return signed(uint64(a.hi), a.lo, true)
}

func (a num) abs() num {
	if a.negative() {
		return a.neg()
	}
	return a
}

func (a num) add(b num) num {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi := a.hi + b.hi + int64(carry)
	overflow := (a.hi^hi)&(b.hi^hi) < 0 || hi == math.MinInt64
	if overflow || a.huge != nil || b.huge != nil {
		return slowly((*big.Int).Add, a, b)
	}
	return num{lo: lo, hi: hi}
}

func (a num) sub(b num) num { return a.add(b.neg()) }

func (a num) mul(b num) num {
	if a.huge == nil && b.huge == nil {
		aHi, aLo := a.magnitude()
		bHi, bLo := b.magnitude()
		if bHi != 0 {
			aHi, aLo, bHi, bLo = bHi, bLo, aHi, aLo
		}
		middle, lo := bits.Mul64(aLo, bLo)
		top, hi := bits.Mul64(aHi, bLo)
		hi, carry := bits.Add64(hi, middle, 0)
		if bHi|top|carry|hi>>63 == 0 {
			return signed(hi, lo, a.hi^b.hi < 0)
		}
	}
	return slowly((*big.Int).Mul, a, b)
}

// div divides by a positive b and rounds down.
func (a num) div(b num) num {
	if b.isOne() {
		return a
	}
	if a.huge != nil || b.huge != nil {
		return slowly((*big.Int).Div, a, b)
	}
	hi, lo := uint64(a.hi), a.lo
	flip := uint64(a.hi >> 63) // for a negative a, a/b is ^(^a/b)
	hi, lo = divide(hi^flip, lo^flip, uint64(b.hi), b.lo)
	return num{lo: lo ^ flip, hi: int64(hi ^ flip)}
}

// divide divides magnitudes.
func divide(aHi, aLo, bHi, bLo uint64) (hi, lo uint64) {
	if bits.OnesCount64(bHi)+bits.OnesCount64(bLo) == 1 {
		return shiftRight(aHi, aLo, trailingZeros(bHi, bLo))
	}
	if bHi == 0 {
		lo, _ = bits.Div64(aHi%bLo, aLo, bLo)
		return aHi / bLo, lo
	}
	// Dividing by b's top 64 bits gives the quotient or one more.
	excess := uint(bits.Len64(bHi))
	_, top := shiftRight(bHi, bLo, excess)
	hi, lo = shiftRight(aHi, aLo, excess)
	quotient, _ := bits.Div64(hi, lo, top)
	hi, lo = bits.Mul64(quotient, bLo)
	if hi += quotient * bHi; hi > aHi || hi == aHi && lo > aLo {
		quotient--
	}
	return 0, quotient
}

func shiftRight(hi, lo uint64, n uint) (uint64, uint64) {
	return hi >> n, lo>>n | hi<<(64-n) | hi>>(n-64) // a negative count gives 0
}

func trailingZeros(hi, lo uint64) uint {
	if lo == 0 {
		return uint(64 + bits.TrailingZeros64(hi))
	}
	return uint(bits.TrailingZeros64(lo))
}

// gcd returns the greatest common divisor, which is never negative.
func gcd(a, b num) num {
	if a.huge != nil || b.huge != nil {
		return fromBig(new(big.Int).GCD(nil, nil, a.big(), b.big()))
	}
	a, b = a.abs(), b.abs()
	for a.hi|b.hi != 0 && !b.isZero() {
		a, b = b, a.sub(a.div(b).mul(b))
	}
	for b.lo != 0 {
		a.lo, b.lo = b.lo, a.lo%b.lo
	}
	return a
}
