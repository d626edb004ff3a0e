package runtime_rules

// The assembler tells the linker and the runtime how to read each function's stack.

// Adjusted and Flagged hide their pushes from the linker's check, by code that never runs.
func Adjusted()
func Flagged()

// Miscounted, Swapped and PushedJump may panic where the runtime would take another word for the return address.
func Miscounted(p *int)
func Swapped(p *int)
func PushedJump(p *int)
func CountedOK(b []byte)

// Compared and Tested only read SP, yet the assembler marks them as setting it.
func Compared()
func Tested()

// Context has the collector follow DX when the stack grows.
func Context()

// Deferring has a panic call what it finds in the frame.
func Deferring(p *int)

// Mapped has the collector take n for a pointer when the stack grows.
func Mapped(n int)

// Described has tracebacks read its arguments by its own table.
func Described()

// Odd has a frame whose listed size puts x over the return address.
func Odd(x uint32)
func NegativeOK(p *int)

// Data calls data, which the listing spells as it does a Go function.
func Data()
func nothing() {}

// Namesake is in one file with a helper of its name.
func Namesake()

// Locked traps.
func Locked(p *int)
func LockedOK(p *int)

// Shifted has an operand that the assembler leaves out.
func Shifted()

// Prefixed has bytes whose meaning the manuals leave open.
func Prefixed(p *[8]byte)
func PrefetchOK()

// Unwound takes its frame down by hand, above a call. UnwoundOK leaves that to the assembler.
func Unwound(n int)
func UnwoundOK(n int)
func onward(n int) {}
func pause()       {}
