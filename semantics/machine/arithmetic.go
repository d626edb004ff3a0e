package machine

import "math/bits"

// Unsigned returns the low w bytes of n, zero-extended.
func (w Width) Unsigned(n int64) uint64 { return uint64(n) << (64 - 8*w) >> (64 - 8*w) }

// Signed returns the low w bytes of n, sign-extended.
func (w Width) Signed(n int64) int64 { return n << (64 - 8*w) >> (64 - 8*w) }

// IsShift reports whether op takes a count from the low byte of its second operand.
func (op Op) IsShift() bool { return ShiftLeft <= op && op <= RotateRight }

// IsComparison reports whether op gives 1 or 0.
func (op Op) IsComparison() bool { return op >= Equal }

// Apply is what Compute gives for two integers.
func (op Op) Apply(width Width, a, b int64) int64 {
	if !op.IsComparison() {
		return int64(width.Unsigned(int64(op.calculate(width, a, b))))
	}
	if op.compare(width, a, b) {
		return 1
	}
	return 0
}

func (op Op) calculate(width Width, a, b int64) uint64 {
	x, y := width.Unsigned(a), width.Unsigned(b)
	size, count := 8*uint64(width), y&63
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case MulHigh:
		if width < Word {
			return uint64(width.Signed(a) * width.Signed(b) >> size)
		}
		high, _ := bits.Mul64(x, y)
		return high - uint64(a>>63)&y - uint64(b>>63)&x
	case MulHighUnsigned:
		high, low := bits.Mul64(x, y)
		return high | low>>size
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case ShiftLeft:
		return x << count
	case ShiftRight:
		return x >> count
	case ShiftRightSigned:
		return uint64(width.Signed(a) >> count)
	case RotateLeft:
		return x<<(count%size) | x>>(size-count%size)
	}
	return x>>(count%size) | x<<(size-count%size)
}

func (op Op) compare(width Width, a, b int64) bool {
	switch op {
	case Equal:
		return width.Unsigned(a) == width.Unsigned(b)
	case NotEqual:
		return width.Unsigned(a) != width.Unsigned(b)
	case Less:
		return width.Signed(a) < width.Signed(b)
	case LessEqual:
		return width.Signed(a) <= width.Signed(b)
	case Below:
		return width.Unsigned(a) < width.Unsigned(b)
	}
	return width.Unsigned(a) <= width.Unsigned(b)
}

// Quotient is what Divide gives for three integers. It fails if the divisor is
// zero or the quotient does not fit.
func Quotient(width Width, signed bool, high, low, divisor int64) (quotient, remainder int64, ok bool) {
	size := 8 * width
	hi, lo, d := width.Unsigned(high), width.Unsigned(low), width.Unsigned(divisor)
	negative, negativeDivisor := signed && width.Signed(high) < 0, signed && width.Signed(divisor) < 0
	if negative {
		if hi, lo = width.Unsigned(^high), width.Unsigned(-low); lo == 0 {
			hi++
		}
	}
	if negativeDivisor {
		d = width.Unsigned(-divisor)
	}
	if hi >= d {
		return 0, 0, false
	}
	if width < Word {
		hi, lo = 0, hi<<size|lo
	}
	q, r := bits.Div64(hi, lo, d)
	ok = !signed || q < 1<<(size-1)
	if negative != negativeDivisor {
		q, ok = -q, q <= 1<<(size-1)
	}
	if negative {
		r = -r
	}
	return int64(width.Unsigned(int64(q))), int64(width.Unsigned(int64(r))), ok
}
