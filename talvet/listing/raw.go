package listing

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

var rawSizes = map[string]int{"BYTE": 1, "WORD": 2, "LONG": 4, "QUAD": 8}

// IsRaw reports whether an instruction is bytes that have not been decoded.
func (in *Instruction) IsRaw() bool {
	return rawSizes[in.Mnemonic] != 0 && len(in.Operands) == 1 && in.Operands[0].Kind == Constant
}

// decodeRaw replaces each run of BYTE, WORD, LONG and QUAD by the vector
// instructions, NOPs and breakpoints that it spells. A run that spells anything else stays.
func decodeRaw(code []Instruction) (decoded []Instruction) {
	for len(code) > 0 {
		n := 1
		for code[0].IsRaw() && n < len(code) && code[n].IsRaw() {
			n++
		}
		decoded, code = append(decoded, decodeRun(code[:n])...), code[n:]
	}
	return decoded
}

func decodeRun(run []Instruction) (decoded []Instruction) {
	if !run[0].IsRaw() {
		return run
	}
	var bytes []byte
	var positions []Position
	for _, in := range run {
		size := rawSizes[in.Mnemonic]
		bytes = append(bytes, binary.LittleEndian.AppendUint64(nil, uint64(in.Operands[0].Value))[:size]...)
		positions = append(positions, slices.Repeat([]Position{in.Position}, size)...)
	}
	for at := 0; at < len(bytes); {
		in, size := decode(bytes[at:])
		if size == 0 {
			return run
		}
		in.Position, in.PC = positions[at], run[0].PC+int64(at)
		decoded, at = append(decoded, in), at+size
	}
	return decoded
}

// spelt has encodings that x86asm misreads, or that have no vector register.
var spelt = map[string]string{"\xC5\xF8\x77": "VZEROUPPER", "\xC5\xFC\x77": "VZEROALL", "\x90": "NOPL", "\xCC": "UNDEF",
	"\x0F\x01\xD0": "XGETBV", "\x0F\x01\xF9": "RDTSCP"}

// goSpellings has the common instructions that Go names otherwise than Intel does.
var goSpellings = map[x86asm.Op]string{
	x86asm.MOVDQU: "MOVOU", x86asm.MOVDQA: "MOVO", x86asm.MOVNTDQ: "MOVNTO", x86asm.MOVSD_XMM: "MOVSD", x86asm.PSUBD: "PSUBL",
	x86asm.PCMPEQD: "PCMPEQL", x86asm.PCMPGTD: "PCMPGTL", x86asm.PSLLD: "PSLLL", x86asm.PSRLD: "PSRLL", x86asm.PSRAD: "PSRAL",
	x86asm.PUNPCKLDQ: "PUNPCKLLQ", x86asm.PUNPCKHDQ: "PUNPCKHLQ", x86asm.PUNPCKLWD: "PUNPCKLWL", x86asm.PUNPCKHWD: "PUNPCKHWL",
	x86asm.PMULUDQ: "PMULULQ", x86asm.PMADDWD: "PMADDWL", x86asm.PACKSSDW: "PACKSSLW",
}

const longest = 15 // bytes of an instruction

// knownStart reports whether an instruction starts with VEX, or with 0F after at most
// one prefix of SSE and one REX. Only a NOP may repeat its prefix.
func knownStart(bytes []byte) bool {
	rest := string(bytes[:min(len(bytes), longest)])
	if rest[0]&^1 == 0xC4 || strings.HasPrefix(strings.TrimLeft(rest, "\x66"), "\x0F\x1F") {
		return true
	}
	if rest[0] == 0x66 || rest[0] == 0xF2 || rest[0] == 0xF3 {
		rest = rest[1:]
	}
	if rest != "" && rest[0]&0xF0 == 0x40 {
		rest = rest[1:]
	}
	return strings.HasPrefix(rest, "\x0F")
}

// decode reads a NOP, PREFETCHW, or an instruction with an X or Y register and no prefix but
// those of SSE or VEX. The size is 0 for any other: x86asm misreads some of them.
func decode(bytes []byte) (in Instruction, size int) {
	for size := range min(len(bytes), 3) + 1 {
		if in.Mnemonic = spelt[string(bytes[:size])]; in.Mnemonic != "" {
			return in, size
		}
	}
	if !knownStart(bytes) {
		return in, 0
	}
	decoded, err := x86asm.Decode(append(slices.Clone(bytes[:min(len(bytes), longest)]), make([]byte, longest)...), 64)
	if err != nil || decoded.Len > len(bytes) { // x86asm does not always notice that bytes are missing
		return in, 0
	}
	if decoded.Op == x86asm.NOP || decoded.Op == x86asm.PREFETCHW { // for which Go has no name, and which never faults
		return Instruction{Mnemonic: "NOPL"}, decoded.Len
	}
	in.Mnemonic = cmp.Or(goSpellings[decoded.Op], decoded.Op.String())
	if r, _ := decoded.Args[0].(x86asm.Reg); strings.HasSuffix(in.Mnemonic, "2SI") && x86asm.RAX <= r && r <= x86asm.R15 {
		in.Mnemonic += "Q"
	}
	for _, arg := range slices.Backward(decoded.Args[:]) {
		text := "?"
		switch arg := arg.(type) {
		case nil:
			continue
		case x86asm.Imm:
			text = fmt.Sprintf("$%d", int64(arg))
		case x86asm.Reg:
			if text = goName(arg); text[0] == 'X' || text[0] == 'Y' {
				size = decoded.Len
			}
		case x86asm.Mem:
			if text = fmt.Sprintf("%d(%s)", int32(arg.Disp), goName(arg.Base)); arg.Index != 0 {
				text += fmt.Sprintf("(%s*%d)", goName(arg.Index), arg.Scale)
			}
		}
		in.Operands = append(in.Operands, parseOperand(text, ""))
	}
	return in, size
}

// General lists the general registers in the processor's order.
var General = []string{"AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

func goName(r x86asm.Reg) string {
	switch {
	case x86asm.X0 <= r && r <= x86asm.X15, x86asm.Y0 <= r && r <= x86asm.Y15:
		return r.String()
	case x86asm.EAX <= r && r <= x86asm.R15:
		return General[(r-x86asm.EAX)%16]
	}
	return "?"
}
