package bench

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
)

// WebAssembly's opcodes and types.
const (
	opBlock, opLoop, opIf, opEnd, opBranchIf, opCall = 0x02, 0x03, 0x04, 0x0b, 0x0d, 0x10
	opGet, opSet, opLoad, opStore, opConst           = 0x20, 0x21, 0x29, 0x37, 0x42
	opLess, opAdd                                    = 0x53, 0x7c
	typeNone, typeFunction, typeI64, typeI32         = 0x40, 0x60, 0x7e, 0x7f
)

// WriteWasm generates a valid WebAssembly module of at least so many instructions,
// to stand beside the x86: functions of about the same length, with arithmetic,
// loads, stores, branches, loops and calls. If spoilt, a last function is added
// that is not valid, so that a runtime stops before it compiles anything.
func WriteWasm(w io.Writer, instructions int, spoilt bool) error {
	m := &module{random: rand.New(rand.NewPCG(1, 0))}
	for m.instructions < instructions {
		for range 2 + m.random.IntN(5) {
			m.statement()
		}
		m.get()
		m.endFunction()
	}
	if spoilt {
		m.endFunction()
	}
	_, err := w.Write(slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, 1, []byte{typeFunction, 3, typeI32, typeI64, typeI64, 1, typeI64}),
		section(3, m.functions, make([]byte, m.functions)),
		section(5, 1, []byte{0, 1}), // one page of memory
		section(10, m.functions, m.code)))
	return err
}

func unsigned(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func section(id byte, items int, contents []byte) []byte {
	count := unsigned(items)
	return slices.Concat([]byte{id}, unsigned(len(count)+len(contents)), count, contents)
}

// In a module's functions, local 0 is an address and locals 1 to 4 are integers.
type module struct {
	random                  *rand.Rand
	body, code              []byte
	functions, instructions int
}

func (m *module) emit(opcode byte, immediates ...byte) {
	m.instructions++
	m.body = append(append(m.body, opcode), immediates...)
}

func (m *module) endFunction() {
	m.emit(opEnd)
	locals := []byte{1, 2, typeI64}
	m.code = append(m.code, slices.Concat(unsigned(len(locals)+len(m.body)), locals, m.body)...)
	m.body, m.functions = nil, m.functions+1
}

func (m *module) below(n int) byte { return byte(m.random.IntN(n)) }
func (m *module) get()             { m.emit(opGet, 1+m.below(4)) }
func (m *module) set()             { m.emit(opSet, 1+m.below(4)) }

// operate leaves the result of an operation on the stack.
func (m *module) operate(opcode byte) {
	if m.get(); m.below(3) == 0 {
		m.emit(opConst, m.below(64))
	} else {
		m.get()
	}
	m.emit(opcode)
}

func (m *module) statement() {
	switch roll := m.below(20); {
	case roll < 3:
		m.emit(opGet, 0)
		m.emit(opLoad, 3, 8*m.below(3))
		m.set()
	case roll < 6:
		m.emit(opGet, 0)
		m.get()
		m.emit(opStore, 3, 8*m.below(3))
	case roll < 9:
		m.operate(opLess)
		m.emit(opIf, typeNone)
		m.statement()
		m.emit(opEnd)
	case roll < 11:
		m.emit([]byte{opBlock, opLoop}[m.below(2)], typeNone)
		m.statement()
		m.operate(opLess)
		m.emit(opBranchIf, 0)
		m.emit(opEnd)
	case roll < 13:
		m.emit(opGet, 0)
		m.get()
		m.get()
		m.emit(opCall, unsigned(m.random.IntN(m.functions+1))...)
		m.set()
	default:
		m.operate(opAdd + m.below(3)) // or subtract, or multiply
		m.set()
	}
}
