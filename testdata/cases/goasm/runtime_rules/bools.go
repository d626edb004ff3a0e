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
