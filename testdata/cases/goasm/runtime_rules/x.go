// Package runtime_rules has functions that are unsafe by a rule of Go's assembler or runtime.
package runtime_rules

import (
	"reflect"
	"unsafe"
)

type D struct{ buf []byte }

var G D

func shrink() { G.buf = make([]byte, 1) }
func grow()   {}

// Xchg expects XCHGL AX, AX to clear the upper half, but Go encodes it as NOP.
func Xchg(p *[256]byte, n uint64)

// Header keeps a length across a call that may change it.
func Header(d *D)

// Nested has a helper call Go, and the collector has no map of a helper.
func Nested()

// Stale keeps a pointer in its frame while it calls Go, which may move the stack.
func Stale(p *[8]byte)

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

// Shadowed jumps to another package's function, which the listing spells as it does a helper.
func Shadowed()

// Generated has code after #line.
func Generated()

// Pushes uses more stack than its prologue checks for.
func Pushes()

// Skewed returns a pointer that is not aligned as its type promises.
//
//tal:requires len(b) >= 16
func Skewed(b []byte) *uint64

//go:noescape

// Escapes returns what it has promised not to.
func Escapes(p *[8]byte) *byte

// Blank has two arguments that go vet calls arg1, of which either may be nil.
func Blank(arg1, _ *[8192]byte)

// Twice writes data that another file makes read-only.
func Twice()

// Absolute jumps through an address that is also a PC.
func Absolute()

// Thread writes thread-local data as if it were plain.
func Thread()

// FramedFlags tests flags that its helper's epilogue has changed.
func FramedFlags(b []byte)

// HighByte names BH at a width at which Go encodes DI.
func HighByte(p *int)

// MoveLarge may hand memmove a nil pointer, of which it reads the end first.
func MoveLarge(p, q *[8192]byte)

// NoMap calls Go from a frame that the collector knows nothing of.
func NoMap()

var key [8]uint64

// Key takes the variable key to be aligned as its argument is.
func Key(key []uint64)

// Direction returns with the direction flag set.
func Direction()

// BelowNil takes p-8 to be below p, which it is not if p is nil.
func BelowNil(p *[8]byte)

// RawConversion converts to 64 bits in bytes that Intel spells as it does the 32-bit form.
func RawConversion(p *[8]byte)

var kept *int

func keep(p *int) { kept = p }

// Kept hands Go an argument that it has promised will not escape.
//
//go:noescape
func Kept(p *int)

// OwnMap tells the collector that an integer in its frame is a pointer.
func OwnMap()

// Truncated has raw bytes that take their operand from the next instruction.
func Truncated()

// NilBackwards may panic while the direction flag is set.
func NilBackwards(p *[8]byte)

// Unsized and UnsizedCall hide their argument from the runtime, which may move the stack.
func Unsized(p *int)
func UnsizedCall(p *int)

// LostSP may panic while SP is no address. AlignedSPOK keeps it in the frame.
func LostSP(p *int)
func AlignedSPOK(p *int)

// MovedSP calls Go, but the runtime cannot unwind a function that sets SP.
func MovedSP()

// Linked is Go's name for a helper, which is safe only as LinkedOK calls it.
//
//go:linkname Linked linkedHelper
func Linked()
func LinkedOK(p *int)

// Inside calls past the start of a helper, which the listing shows as a plain call.
func Inside(p *int)

// ScratchBP calls Go while BP is no frame pointer. RestoredBPOK puts it back first.
func ScratchBP()
func RestoredBPOK()

// Top tells the collector that it has no callers.
func Top()

// Unbalanced has a POPQ that never runs, yet moves the frame in the collector's tables.
func Unbalanced()

// OwnObjects gives the collector its own list of objects in the frame.
func OwnObjects()

// Hook is a helper as a Go function, which is safe only as HookedOK calls it.
var Hook func()

func HookedOK(p *int)

// Rehook writes over the code address that Hook points at.
func Rehook()

// Foreign defines the pointers of another package as plain data, and writes them.
func Foreign()

// Duplicate jumps to a helper that the linker may take from another package.
func Duplicate()

// Renamed writes plain data, which Go knows as a pointer.
func Renamed()

//go:linkname pointer plainWord
var pointer *int

// Dropped has an operand that the assembler leaves out.
//
//tal:requires p != nil
func Dropped(p *int)

// SunkSP may panic with SP below the stack that the linker has found room for.
func SunkSP(p *int)

// Retype overwrites the description of a type, which reflect and the collector trust.
func Retype(v reflect.Value)

// Reflag changes what reflect takes a value's pointer for.
func Reflag(v *reflect.Value)
