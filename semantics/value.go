package semantics

import (
	"fmt"
	"strconv"
)

// A ValueKind says which sort of thing a value is.
type ValueKind uint8

const (
	IsJunk ValueKind = iota
	IsInteger
	IsPlace
	IsLabel
	IsLive
	IsDead
)

// A Value is what a cell holds. The zero Value is junk. Compare values with
// [Value.Equal].
type Value struct {
	Kind ValueKind
	// Known has a bit for each byte of Integer that is not junk, lowest first.
	// It is 0xFF in an integer, and may be anything less in junk.
	Known   uint8
	Integer int64
	Place   Place
	Label   *Label
}

// The values without parts.
var (
	Junk = Value{}
	Live = Value{Kind: IsLive}
	Dead = Value{Kind: IsDead}
)

// Integer returns n as a value.
func Integer(n int64) Value { return Value{Kind: IsInteger, Known: 0xFF, Integer: n} }

// Bytes returns the word that has the known bytes of n, and junk for the others.
func Bytes(n int64, known uint8) Value {
	if known == 0xFF {
		return Integer(n)
	}
	for i := range 8 {
		if known>>i&1 == 0 {
			n &^= 0xFF << (8 * i)
		}
	}
	return Value{Known: known, Integer: n}
}

// Pointer returns p as a value.
func Pointer(p Place) Value { return Value{Kind: IsPlace, Place: p} }

// Code returns l as a value.
func Code(l Label) Value { return Value{Kind: IsLabel, Label: &l} }

// A Label is a point in a program, or stands for code outside it.
type Label struct {
	Name string
	// Block is an index into the program's blocks, or Outside.
	Block int
	// Resume is 0 for the block's own label. In a return address it is the
	// index in the block of the instruction after the call.
	Resume int
	// Annotation is the precondition of a label that is Outside, seen from the
	// root. A label without one ends the program.
	Annotation *Closure
}

// Outside is the block of a label that is not in the program.
const Outside = -1

// Equal reports whether v and w are the same value.
func (v Value) Equal(w Value) bool {
	return v.Kind == w.Kind && v.Known == w.Known && v.Integer == w.Integer && v.Place.Equal(w.Place) &&
		(v.Kind != IsLabel || *v.Label == *w.Label)
}

// String writes a word that is partly junk in hexadecimal, with ?? for each
// byte of junk.
func (v Value) String() string {
	switch {
	case v.Kind == IsInteger:
		return strconv.FormatInt(v.Integer, 10)
	case v.Kind == IsPlace:
		return "&" + v.Place.path()
	case v.Kind == IsLabel:
		return "code " + v.Label.Name
	case v.Kind == IsLive:
		return "live"
	case v.Kind == IsDead:
		return "dead"
	case v.Known == 0:
		return "junk"
	}
	text := "0x"
	for i := 7; i >= 0; i-- {
		if v.Known>>i&1 == 0 {
			text += "??"
		} else {
			text += fmt.Sprintf("%02x", byte(v.Integer>>(8*i)))
		}
	}
	return text
}
