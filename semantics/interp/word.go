package interp

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A word is a [semantics.Value] packed without pointers. The zero word is junk.
type word struct {
	bits  int64
	ref   int32
	kind  kind
	known uint8 // of isBytes: a bit for each byte that is not junk
}

type kind uint8

const (
	isBytes   kind = iota // an integer or junk; ref is the position that made any junk
	isPlace               // offset bits in area ref
	isLabel               // instruction bits of block ref
	isOutside             // the label Machine.outside[ref]
	isLive
	isDead
)

func integer(n int64) word { return word{bits: n, known: 0xFF} }

func truth(b bool) word {
	if b {
		return integer(1)
	}
	return integer(0)
}

// junk returns width bytes of junk, zero-extended.
func junk(width machine.Width, origin formulae.Pos) word {
	return word{ref: int32(origin), known: ^lowBytes(width)}
}

func lowBytes(width machine.Width) uint8 { return uint8(1<<(width&15) - 1) }
func lowBits(width machine.Width) uint64 { return ^uint64(0) >> ((64 - 8*width) & 63) }

func (w word) isInteger(width machine.Width) bool { return ^w.known&lowBytes(width) == 0 }

func (w word) unsigned(width machine.Width) uint64 { return uint64(w.bits) & lowBits(width) }

func (w word) signed(width machine.Width) int64 {
	shift := (64 - 8*width) & 63
	return w.bits << shift >> shift
}

// bytes returns w as the instruction at pos sees it when it takes w apart.
func (w word) bytes(pos formulae.Pos) word {
	if w.kind != isBytes {
		return junk(machine.Word, pos)
	}
	return w
}

func (w word) extract(offset uint8, width machine.Width, signed bool, pos formulae.Pos) word {
	if width == machine.Word {
		return w
	}
	w = w.bytes(pos)
	w.bits, w.known = w.bits>>(8*offset), w.known>>offset&lowBytes(width)
	if !signed || w.known>>(width-1) != 0 {
		w.known |= ^lowBytes(width)
	}
	if signed {
		w.bits = w.signed(width)
	} else {
		w.bits = int64(w.unsigned(width))
	}
	return w
}

func (w word) insert(offset uint8, width machine.Width, v word, pos formulae.Pos) word {
	if width == machine.Word {
		return v
	}
	w, v = w.bytes(pos), v.bytes(pos)
	w.bits = w.bits&^int64(lowBits(width)<<(8*offset)) | int64(v.unsigned(width)<<(8*offset))
	w.known = w.known&^(lowBytes(width)<<offset) | v.known&lowBytes(width)<<offset
	if !v.isInteger(width) {
		w.ref = v.ref
	}
	return w
}
