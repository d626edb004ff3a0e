#include "textflag.h"

TEXT ·LastVector(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX
	CMPQ CX, $16 // BUG: CMPQ CX, $8
	JB done
	LEAQ -16(SI)(CX*1), DX; JMP test
loop:
	MOVOU (SI), X0; ADDQ $16, SI
test:
	CMPQ SI, DX; JLT loop
	MOVOU (DX), X0 // HERE
done:
	RET

TEXT ·Classes(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), BX
	CMPQ BX, dst_len+8(FP); CMOVQGT dst_len+8(FP), BX
dispatch:
	TESTQ BX, BX; JEQ done
	CMPQ BX, $2; JBE to2
	CMPQ BX, $4; JB is3
	CMPQ BX, $8; JBE to8
	CMPQ BX, $16; JBE to16
	CMPQ BX, $32; JBE to32
	MOVOU (SI), X0; MOVOU 16(SI), X1; MOVOU X0, (DI); MOVOU X1, 16(DI)
	ADDQ $32, SI; ADDQ $32, DI; SUBQ $32, BX; JMP dispatch
to2:
	MOVB (SI), AX; MOVB -1(SI)(BX*1), CX; MOVB AX, (DI); MOVB CX, -1(DI)(BX*1); RET
is3:
	MOVW (SI), AX // BUG: MOVL (SI), AX
	MOVB 2(SI), CX; MOVW AX, (DI); MOVB CX, 2(DI); RET
to8:
	MOVL (SI), AX; MOVL -4(SI)(BX*1), CX; MOVL AX, (DI); MOVL CX, -4(DI)(BX*1); RET
to16:
	MOVQ (SI), AX; MOVQ -8(SI)(BX*1), CX; MOVQ AX, (DI); MOVQ CX, -8(DI)(BX*1); RET
to32:
	MOVOU (SI), X0; MOVOU -16(SI)(BX*1), X1; MOVOU X0, (DI); MOVOU X1, -16(DI)(BX*1)
done:
	RET

TEXT ·IndexByte(SB), NOSPLIT, $0-40
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), BX; MOVQ SI, DI; MOVBLZX c+24(FP), AX
	MOVD AX, X0; VPBROADCASTB X0, Y0
loop:
	CMPQ BX, $32; JLT tail
	VPCMPEQB (DI), Y0, Y1; VPMOVMSKB Y1, DX; BSFL DX, DX
	JNZ found // BUG: JZ found
	ADDQ $32, DI; SUBQ $32, BX; JMP loop
found:
	ADDQ DX, DI
	CMPB AX, (DI) // HERE
	SUBQ SI, DI; MOVQ DI, ret+32(FP); RET
tail:
	MOVQ $-1, ret+32(FP); RET

TEXT ·SmallHash(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; XORL AX, AX
	LEAQ -1(CX), DX; CMPQ DX, $3
	JAE larger // BUG: JGE larger
	MOVQ CX, BX; SHRQ $1, BX
	MOVB (SI)(BX*1), AX // HERE
	XORB (SI), AX; XORB (SI)(DX*1), AX; JMP done
larger:
	LEAQ -4(CX), DX; CMPQ DX, $12; JA done
	MOVQ CX, BX; SHRQ $3, BX; SHLQ $2, BX
	MOVL (SI)(BX*1), AX; SUBQ BX, DX; XORL (SI)(DX*1), AX
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·ClampedStep(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; SUBQ $16, CX; JL done
	XORQ AX, AX
loop:
	MOVOU (SI)(AX*1), X0 // HERE
	CMPQ AX, CX; JEQ done
	ADDQ $16, AX; CMPQ AX, CX
	CMOVQGT CX, AX // BUG: CMOVQLT CX, AX
	JMP loop
done:
	RET

GLOBL masks<>(SB), RODATA|NOPTR, $256

TEXT ·MaskTable(SB), NOSPLIT, $0-16
	MOVQ b+0(FP), SI; MOVQ n+8(FP), CX; ANDQ $15, CX; LEAQ masks<>(SB), AX; MOVOU (SI), X0
	ADDQ CX, CX // BUG: NOP
	PAND (AX)(CX*8), X0 // HERE
	MOVOU X0, (SI); RET

TEXT ·MaskedRow(SB), NOSPLIT, $0-8
	MOVQ n+0(FP), CX; LEAQ masks<>(SB), AX
	ANDQ $0xF0, CX // BUG: ANDQ $0x78, CX
	PAND (AX)(CX*1), X0 // HERE
	RET
