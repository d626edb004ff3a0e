package talvet

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A report gives the cause, and quotes operands as the source has them.
func TestMessages(t *testing.T) {
	tests := []struct{ code, want string }{
		{"MOVQ AX, x-24(SP)", "MOVQ writes 8 bytes at x-24(SP), which may lie outside the frame of 16 bytes"},
		{"PUSHQ AX; FMOVD p+0(FP), F0; POPQ AX", "FMOVD p+0(FP), F0, which is not among the instructions and operands that talvet knows"},
		{"MOVD (SI), X0", "MOVQ reads 8 bytes at offset 0 of p, which has 4 bytes"},
		{"MOVB -1(SI), AX", "MOVB reads 1 byte at offset -1 of p, which has 4 bytes"},
		{"VMOVDQU8 (SI), K1, X0", "talvet does not follow masks, and with all bits set VMOVDQU8 reads 16 bytes at offset 0 of p, which has 4 bytes"},
		{"MOVL $0, 0", "MOVL uses 0, which is not known to point into memory that the function was given"},
		{"MOVL (SI), AX; MOVL $10, CX; DIVL CX", "DIVL may overflow: DX, AX or the divisor may be unset, or hold an address"},
		{"JMP ·f0(SB)", "JMP m.f0(SB), which leaves the frame on the stack; RET with that operand takes it down"},
		{"BYTE $0xF4", "BYTE $244, among raw bytes that talvet cannot decode; write the instruction by name"},
		{"BYTE $0x0F; BYTE $0x01; BYTE $0xD0; MOVL AX, (SI)", ""},                                                                                                 // XGETBV
		{"MOVQ SI, CX; BYTE $0x0F; BYTE $0x01; BYTE $0xF9; MOVL AX, (CX)", "MOVL uses (CX), which is not known to point into memory that the function was given"}, // RDTSCP
	}
	declarations, code := "package m\n", ""
	var got, want []string
	for i, test := range tests {
		declarations += fmt.Sprintf("func f%d(p *uint32)\n", i)
		code += fmt.Sprintf("TEXT ·f%d(SB), 4, $16-8\nMOVQ p+0(FP), SI; %s; RET\n", i, test.code)
		want = append(want, test.want)
	}
	_, reports := checkAll(t, module(t, map[string]string{"m.go": declarations, "m.s": code}), Options{Quick: true})
	for _, r := range reports {
		got = append(got, append(r.Findings, Finding{})[0].Message)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
