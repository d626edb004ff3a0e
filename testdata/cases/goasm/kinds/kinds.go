// Package kinds has pairs of functions: one is safe, and its twin has a fault at the marked line.
package kinds

const rounds = 10

type state struct {
	h   [4]uint32
	buf []byte
	n   uint32
}

var counter uint64

func double(n int) int { return 2 * n }

func inGo(b []byte) { clear(b) }

func StringOK(s string, b []byte)
func StringBad(s string, b []byte)
func TableOK(i int) byte
func TableBad(i int) byte
func ConstantOK()
func ConstantBad()
func AlignedTableOK()
func AlignedTableBad()
func GlobalOK()
func GlobalBad()
func FieldOK(p *state)
func FieldBad(p *state)
func NestedOK(p *state) byte
func NestedBad(p *state) byte
func HeaderOK(p *state)
func HeaderBad(p *state)
func PointersOK(p []*int)
func PointersBad(p []*int)
func LaunderOK(p *[2]int)
func LaunderBad(p *[2]int)
func IntegerOK(p *int, n uintptr)
func IntegerBad(p *int, n uintptr)
func UnsetOK(p *int)
func UnsetBad(p *int)
func NilBranchOK(p *int, b []byte)
func NilBranchBad(p *int, b []byte)
func LargeOK(p *[8192]byte)
func LargeBad(p *[8192]byte)
func LargeTestedOK(p *[8192]byte)
func LargeTestedBad(p *[8192]byte)

//tal:requires len(p) >= n && n > 0
func CountedOK(p *uint32, n int)

//tal:requires len(p) >= n && n > 0
func CountedBad(p *uint32, n int)

func BPOK()
func BPBad()
func SavedBPOK()
func SavedBPBad()
func SPOK()
func SPBad()
func PushOK(p *int)
func PushBad(p *int)
func BelowOK()
func BelowBad()
func ShortOK()
func ShortBad()
func ReturnOK()
func ReturnBad()
func ResultOK() int
func ResultBad() int
func AlignedOK()
func AlignedBad()
func UnalignedOK()
func UnalignedBad()
func SpillOK(b []byte)
func SpillBad(b []byte)
func LastOK(b []byte) *byte
func LastBad(b []byte) *byte
func HalfOK(s string) string
func HalfBad(s string) string
func HelperOK(p *[16]byte)
func HelperBad(p *[16]byte)
func CallOK(p *int)
func CallBad(p *int)
func UnknownOK()
func UnknownBad()
func EndOK()
func EndBad()
func AVXOK(b []byte)
func AVXBad(b []byte)
func AlignedAVXOK(p *[4]uint64)
func AlignedAVXBad(p *[4]uint64)
func BroadcastOK(p *uint32)
func BroadcastBad(p *uint32)

//tal:requires len(dst) >= len(src)
func MoveOK(dst, src []byte)

//tal:requires len(dst) >= len(src)
func MoveBad(dst, src []byte)

func FillOK(b []byte)
func FillBad(b []byte)
func CursorOK(x []uint64)
func CursorBad(x []uint64)
func UnrolledOK(x []float64)
func UnrolledBad(x []float64)

//tal:requires len(b) > 0 && len(b)%16 == 0
func BlocksOK(b []byte)

//tal:requires len(b) > 0 && len(b)%8 == 0
func BlocksBad(b []byte)

func OverlapOK(b []byte)
func OverlapBad(b []byte)
func SignedOK(b []byte, i int) byte
func SignedBad(b []byte, i int) byte
func NarrowOK(b []byte, i uint32) byte
func NarrowBad(b []byte, i uint32) byte
func FindOK(p *[16]byte) byte
func FindBad(p *[16]byte) byte
func FlagsOK(b []byte)
func FlagsBad(b []byte)
func ClobberOK(p *int)
func ClobberBad(p *int)

//tal:requires len(x) >= len(z)
func CarryOK(z, x []uint64)

//tal:requires len(x) <= len(z)
func CarryBad(z, x []uint64)

func HistogramOK(b []byte, h *[256]uint32)
func HistogramBad(b []byte, h *[255]uint32)
func NegativeOK(b []uint16)
func NegativeBad(b []uint16)
func RoundedOK(b []byte)
func RoundedBad(b []byte)
func PeelOK(x []float64)
func PeelBad(x []float64)
func LimitOK(b []byte)
func LimitBad(b []byte)
func FarOK(b []byte, n int)
func FarBad(b []byte, n int)

//tal:requires len(dst) >= len(src)
func MemmoveOK(dst, src []byte)

//tal:requires len(dst) >= len(src)
func MemmoveBad(dst, src []byte)

func ForwardOK(b []byte)
func ForwardBad(b []byte)
func BitsOK(b []byte)
func BitsBad(b []byte)
func MacroOK(p *[32]byte)
func MacroBad(p *[32]byte)
func RawOK(p *[2]float64)
func RawBad(p *[1]float64)
