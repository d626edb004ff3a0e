// Package runtime_rules has functions that are unsafe by a rule of Go's assembler or runtime.
package runtime_rules

import "unsafe"

type D struct{ buf []byte }

var G D

func shrink() { G.buf = make([]byte, 1) }
func grow()   {}

// Xchg expects XCHGL AX, AX to clear the upper half, but Go encodes it as NOP.
func Xchg(p *[256]byte, n uint64)

// Header keeps a length across a call that may change it.
func Header(d *D)

// StaleDeep keeps a pointer in its frame while a helper calls Go, which may move the stack.
func StaleDeep(p *[8]byte)

// NotABIInternal takes its argument from a register.
func NotABIInternal(p *int)

// NilField returns 8 if p is nil.
func NilField(p *[2]int) *int

// BadSlot and OpaqueSlot show the collector an integer as a pointer.
func BadSlot(p *int)
func OpaqueSlot(p unsafe.Pointer)

// EndSlice returns a pointer past the end.
//
//tal:requires p != nil
func EndSlice(p *[8]byte) []byte
