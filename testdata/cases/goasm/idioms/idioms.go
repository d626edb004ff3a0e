// Package idioms has safe functions as Go programmers write them. A comment
// "BUG: code" gives the code that makes a faulty twin when it replaces its line.
// The twin is reported at the line marked "HERE", or else at that line.
package idioms

type (
	point struct{ x, y, z float64 }

	digest struct {
		h   [4]uint64
		buf [32]byte
		n   int
	}

	ring struct {
		data []uint32
		head int
	}
)

// Loops with tails.

func LateMask(x []uint64) uint64
func LateMaskFromIndex(x []uint32) uint32
func LateMaskReloaded(x []uint64) uint64
func TailBits(b []byte) uint64
func TailBitsOfRest(b []byte)
func Cascade(b []byte) uint64
func BiasedCount(x []float64) float64
func BorrowLoop(b []byte) uint64
func RoundedIndex(x []float32)
func RoundedEnd(b []byte)
func ShiftedBack(b []byte)
func LookAhead(b []byte)
func TwoLevels(x []uint32)
func OddFirst(x []uint64)
func TailFirst(x []uint64)
func Blocks(d *digest, p []byte)
func AlignFirst(b []byte)
func AlignByCount(b []byte)
func AlignByIndex(b []byte, skip uint8)
func AlignedByLowByte(b []byte)
func BothAligned(dst, src []byte)
func NarrowCounter(b []byte)

// Directions and ends.

func CountDown(x []int64) int64
func CountDownToSign(x []int32) int32
func Backwards(b []byte)
func UpToZero(x []uint64) uint64
func UpToZeroVectors(b []byte)
func EndPointer(x []uint16)
func EndLessVector(b []byte)
func UnsignedLimit(b []byte)
func Reverse(b []byte)
func ReverseWords(x []uint64)
func Neighbours(x []int64) bool
func Pairs(x []uint32)
func Pixels(b []byte)
func Points(p []point)
func PointsByIndex(p []point)
func Search(x []int64, key int64) int
func InsertionSort(x []int64)
func Rows(m *[8][8]uint32)
func LoopInstruction(x []uint64)

// Two or more arguments.

func Xor(dst, a, b []byte) int
func Axpy(x, y []float32)
func MinByBranch(dst, src []byte) int
func Equal(a, b string) bool
func MatchLen(a, b []byte) int
func Hex(dst, src []byte)
func Widen(dst []uint32, src []byte)
func Filter(dst, src []uint32) int
func Dedupe(x []uint32) int
func Merge(dst, a, b []uint64)
func Gather(dst []uint64, table []uint64, index []uint32)
func Varint(b []byte) (v uint64, n int)
func PutVarint(b *[10]byte, v uint64) int
func Literal(dst, src []byte) int
func Append(b []byte, c byte) []byte

//tal:requires len(dst) >= 2*len(src)
func Double(dst, src []byte)

//tal:requires len(x) == len(y)
func Dot(x, y []float64) float64

//tal:requires n >= 0 && n <= len(b)
func Prefix(b []byte, n int)

//tal:requires len(dst) >= len(src)/2
func Unhex(dst, src []byte)

//tal:requires len(bits)*64 >= n && n >= 0
func CountBits(bits []uint64, n int) int

//tal:requires len(dst) >= (len(src)+7)/8
func Pack(dst, src []byte)

// Size classes and overlapping vectors.

func LastVector(b []byte)
func Classes(dst, src []byte)
func IndexByte(b []byte, c byte) int
func SmallHash(b []byte) uint64
func ClampedStep(b []byte)
func MaskTable(b *[16]byte, n uint)
func MaskedRow(n uint)

// Tables, structs and frames.

func Crc(table *[256]uint32, b []byte) uint32
func Slicing(table *[4][256]uint32, v uint32) uint32
func Nibbles(b []byte)
func HashSlot(table *[4096]uint16, v uint64)
func Modulo(b []byte, i uint64) byte
func PowerOfTwo(b []byte, i uint64) byte
func Clamp(table *[100]byte, i int) byte
func Range(table *[26]byte, c byte) byte
func BitSet(set *[4]uint64, c byte) bool
func Buffer(d *digest, c byte)
func Push(r *ring, v uint32)
func ByValue(r ring) uint32
func ArrayArgument(a [4]uint32, i int) uint32
func Results(b []byte) (first byte, ok bool)
func Bounce(b []byte)
func Schedule(p *[16]uint32)
func AlignedFrame(p *[32]byte)
func BorrowedBP(b []byte)
func SpilledCounter(x []uint64)
func RepWords(dst, src []byte)
func RepFill(x []uint32)
func RepBackwards(x []uint64)
func Compress(dst *[64]byte, src *[4]float32)
func RepScan(b []byte) int
func Strings(s []string) int
func Reduce(b []byte, hash uint64) byte
func Fields(table *[256]byte, v uint64)
func BorrowMask(table *[100]byte, i uint64)
