package x86

import (
	"iter"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
)

// A key is a word of up to eight bytes, in lower case, packed into an integer.
// A longer word has the key 0.
type key uint64

// wordBytes gives the lower case of each byte that can be part of a word, and
// 0 for the others.
var wordBytes = func() (table [256]byte) {
	for i := range table {
		switch b := byte(i); {
		case 'A' <= b && b <= 'Z':
			table[i] = b - 'A' + 'a'
		case 'a' <= b && b <= 'z', isDigit(b), b == '_', b == '.', b == '\'', b == '$', b >= 0x80:
			table[i] = b
		}
	}
	return table
}()

func isDigit(b byte) bool { return b-'0' <= 9 }

// scanWord returns the key and the end of the word that starts at text[start].
func scanWord(text string, start int) (k key, end int) {
	for end = start; end < len(text) && wordBytes[text[end]] != 0; end++ {
		k = k<<8 | key(wordBytes[text[end]])
	}
	if end-start > 8 {
		k = 0
	}
	return k, end
}

// A meaning is what a reserved word stands for. The zero meaning is none.
type meaning struct {
	class     wordClass
	operand   machine.Operand // a register, or the Width that a size names
	opcode    machine.Opcode
	condition uint8
}

type wordClass uint8

const (
	notReserved wordClass = iota
	mnemonicWord
	registerWord
	sizeWord
	ptrWord
	offsetWord
	ripWord
)

// A dictionary is a hash table of the reserved words. A map takes several times
// as long, both to look a word up and to fill when a program starts.
type dictionary [1 << dictionaryBits]struct {
	key key
	meaning
}

const dictionaryBits = 10

// find returns the index of k's entry, or else of an empty one.
func (d *dictionary) find(k key) int {
	i := int(k * 0x9E3779B97F4A7C15 >> (64 - dictionaryBits))
	for d[i].key != k && d[i].key != 0 {
		i = (i + 1) % len(d)
	}
	return i
}

func (d *dictionary) lookup(k key) *meaning { return &d[d.find(k)].meaning }

func (d *dictionary) add(word string, m meaning) {
	k, _ := scanWord(word, 0)
	entry := &d[d.find(k)]
	entry.key, entry.meaning = k, m
}

var reserved dictionary

func init() {
	for name, m := range mnemonics() {
		reserved.add(name, m)
	}
	for name, operand := range registerOperands() {
		reserved.add(name, meaning{class: registerWord, operand: operand})
	}
	for width := machine.Width(1); width <= machine.Word; width *= 2 {
		reserved.add(widthNames[width], meaning{class: sizeWord, operand: machine.Operand{Width: width}})
	}
	reserved.add("ptr", meaning{class: ptrWord})
	reserved.add("offset", meaning{class: offsetWord})
	reserved.add("rip", meaning{class: ripWord})
}

// mnemonics yields every spelling of every instruction.
func mnemonics() iter.Seq2[string, meaning] {
	return func(yield func(string, meaning) bool) {
		for opcode := machine.OpHint + 1; int(opcode) < len(definitions); opcode++ {
			stem, conditional := strings.CutSuffix(definitions[opcode].name, "cc")
			suffixes := [][]string{{""}}
			if conditional {
				suffixes = conditionNames[:]
			}
			for condition, names := range suffixes {
				for _, name := range names {
					if !yield(stem+name, meaning{class: mnemonicWord, opcode: opcode, condition: uint8(condition)}) {
						return
					}
				}
			}
		}
	}
}

// registerOperands yields every register by name.
func registerOperands() iter.Seq2[string, machine.Operand] {
	return func(yield func(string, machine.Operand) bool) {
		for width := machine.Word; width > 0; width /= 2 {
			for r, name := range registerNames[width] {
				if !yield(name, register(machine.Register(r), width)) {
					return
				}
			}
		}
		for r, name := range highByteNames {
			if !yield(name, highByte(machine.Register(r))) {
				return
			}
		}
	}
}
