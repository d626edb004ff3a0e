package x86

import "github.com/talcheck/tal/semantics/machine"

// The registers, numbered as the processor numbers them.
const (
	RAX machine.Register = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// registerNames is indexed by width, then by register.
var registerNames = [...][]string{
	1: {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"},
	2: {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
	4: {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"},
	8: {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"},
}

var highByteNames = [...]string{RAX: "ah", RCX: "ch", RDX: "dh", RBX: "bh"}

// widthNames is indexed by width.
var widthNames = [...]string{1: "byte", 2: "word", 4: "dword", 8: "qword"}

// register returns the operand for the low bytes of r.
func register(r machine.Register, width machine.Width) machine.Operand {
	return machine.Operand{Kind: machine.InRegister, Register: r, Width: width}
}

// highByte returns the operand for the second byte of r.
func highByte(r machine.Register) machine.Operand {
	return machine.Operand{Kind: machine.InHighByte, Register: r, Width: 1}
}

// upperHalf returns the register that extends the accumulator to twice the width.
func upperHalf(width machine.Width) machine.Operand {
	if width == 1 {
		return highByte(RAX)
	}
	return register(RDX, width)
}

func bitsIn(width machine.Width) int64 { return 8 * int64(width) }
