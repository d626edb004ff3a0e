package runtime_rules

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
	"time"
)

// Other packages trust their private fields, and Go trusts its variables.

// Rebuild changes the strings that b has returned.
func Rebuild(b *strings.Builder)

// Forge returns b as a pointer to more than it has.
func Forge(b []byte) atomic.Pointer[[4096]byte]

// These give another package's private integers a value that it never would.
func Reseed(s []maphash.Seed)
func Seed() maphash.Seed
func Passing()
func Changing(s maphash.Seed)
func Alias(p *uint64) *maphash.Seed
func sow(s maphash.Seed) {}

// CountOK and ReadOK do what Go code could.
func CountOK(n *atomic.Uint64)
func ReadOK(t *time.Time)

// Pointee writes an integer where Go finds a pointer by way of Root.
func Pointee()

var Root *struct{ p *int }

// Anyones writes data that another package may define as read-only.
func Anyones()

// Flag, Code and Count are defined in assembly, but only the last is a number.
var (
	Flag  bool
	Count int
)

func Code()

// Page takes the stack to keep its place in a page when it moves. AlignedOK asks for less.
func Page()
func PageBits()
func AlignedOK()

//tal:requires len(b) >= 8
// func Retired(b []byte)

// Successor does not inherit a condition.
func Successor(b []byte)
