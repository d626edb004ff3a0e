package runtime_rules

// Go indexes by a bool without a check, so each must be 0 or 1.

type state struct {
	n    int
	done bool
}

var ready bool

func note(b bool) {}

func Masked(x uint64) bool
func Unset(x uint64) bool
func ShiftedOK(x uint64) bool
func WideStoreOK(x uint64) bool
func EarlyOK(b []byte) bool
func InRegisterOK(b []byte) (n int, found bool)
func NegatedOK(b bool) bool
func BothOK(p *int, n int) bool
func IndexOK(b bool, table *[2]byte)
func Pair() [2]bool
func Reinterpreted(p *byte) *bool
func Flags(b []bool)
func Field(s *state)
func BesideOK(s *state)
func Variable()
func Passed(x byte)
func PassedOK(x byte)
func Jumped(b bool)
func JumpedOK(b bool)
func Retyped(x byte)

type buffer struct {
	b    [64]byte
	full bool
}

func SetOK(p *bool, n int)
func FieldOK(s *state)
func VariableOK() bool
func LookUpOK(table *[256]bool, x byte) bool
func LookUp(table *[256]byte, x byte) bool
func PaddedOK(s *buffer, i int)
func Overrun(s *buffer, i int)
func Widely(p *[8]bool)
func WidelyOK(p *[8]bool)
func Beside(s []state) byte
func Either(p *byte, q *bool, n int)
func Bytes(b []bool) *byte

//tal:requires len(dst) >= len(src)
func ZerosOK(dst []bool, src []byte)

//tal:requires len(dst) >= len(src)
func CopyOK(dst, src []bool)

//tal:requires len(dst) >= len(src)
func Copy(dst []bool, src []byte)

func isSmall(n int) bool { return n < 10 }
func small(n int) byte   { return byte(n) }

func ForwardedOK(n int) bool
func Forwarded(n int) bool
func FlagsOfCall(n int, table *[1]byte)
