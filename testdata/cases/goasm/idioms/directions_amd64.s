#include "textflag.h"

TEXT ·CountDown(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; XORQ AX, AX; JCXZQ done
loop:
	ADDQ -8(SI)(CX*8), AX // BUG: ADDQ (SI)(CX*8), AX
	DECQ CX; JNZ loop
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·CountDownToSign(SB), NOSPLIT, $0-28
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; XORL AX, AX
	SUBQ $1, CX
	JMI done // BUG: JEQ done
loop:
	ADDL (SI)(CX*4), AX // HERE
	DECQ CX; JPL loop
done:
	MOVL AX, ret+24(FP); RET

TEXT ·Backwards(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), DI; ADDQ SI, DI
wide:
	LEAQ -16(DI), AX; CMPQ AX, SI; JLT narrow
	MOVOU X0, (AX); MOVQ AX, DI; JMP wide
narrow:
	CMPQ DI, SI
	JBE done // BUG: JB done
	DECQ DI
	MOVB $0, (DI) // HERE
	JMP narrow
done:
	RET

TEXT ·UpToZero(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; XORQ AX, AX
	LEAQ (SI)(CX*8), SI; NEGQ CX; JZ done
loop:
	ADCQ (SI)(CX*8), AX // HERE
	INCQ CX
	JNZ loop // BUG: JLE loop
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·UpToZeroVectors(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX
	ADDQ CX, SI; NEGQ CX; ADDQ $16, CX; JG tail
loop:
	MOVOU -16(SI)(CX*1), X0; ADDQ $16, CX; JLE loop
tail:
	SUBQ $16, CX; JZ done
one:
	MOVB (SI)(CX*1), AX // BUG: MOVB 1(SI)(CX*1), AX
	ADDQ $1, CX; JNC one
done:
	RET

TEXT ·EndPointer(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX
	LEAQ (SI)(CX*2), DX // BUG: LEAQ (SI)(CX*4), DX
	JMP test
loop:
	ROLW $8, (SI) // HERE
	ADDQ $2, SI
test:
	CMPQ SI, DX; JNE loop
	RET

TEXT ·EndLessVector(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), DX
	LEAQ (SI)(DX*1), BX
	CMPQ DX, $32 // BUG: CMPQ DX, $16
	JLT tail
	SUBQ $32, BX
loop:
	MOVQ 24(SI), AX // HERE
	ADDQ $32, SI; CMPQ SI, BX; JLE loop
	ADDQ $32, BX
tail:
	SUBQ $8, BX; CMPQ SI, BX; JG four
eight:
	MOVQ (SI), AX; ADDQ $8, SI; CMPQ SI, BX; JLE eight
four:
	ADDQ $4, BX; CMPQ SI, BX; JG bytes
	MOVL (SI), AX; ADDQ $4, SI
bytes:
	ADDQ $4, BX; CMPQ SI, BX; JGE done
one:
	MOVB (SI), AX; INCQ SI; CMPQ SI, BX; JL one
done:
	RET

TEXT ·UnsignedLimit(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX
	JCXZQ done // BUG: NOP
	LEAQ -8(SI)(CX*1), DX
loop:
	CMPQ SI, DX; JA done
	MOVQ (SI), AX // HERE
	ADDQ $8, SI; JMP loop
done:
	RET

TEXT ·Reverse(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX
	LEAQ -1(SI)(CX*1), DI // BUG: LEAQ (SI)(CX*1), DI
loop:
	CMPQ SI, DI; JGE done
	MOVB (SI), AX
	MOVB (DI), BX // HERE
	MOVB BX, (SI); MOVB AX, (DI); INCQ SI; DECQ DI; JMP loop
done:
	RET

TEXT ·ReverseWords(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), DX; MOVQ DX, CX; XORQ BX, BX
	SHRQ $1, CX; JZ done
loop:
	DECQ DX; MOVQ (SI)(BX*8), AX
	XCHGQ AX, (SI)(DX*8) // BUG: XCHGQ AX, 8(SI)(DX*8)
	MOVQ AX, (SI)(BX*8); INCQ BX; CMPQ BX, CX; JLT loop
done:
	RET

TEXT ·Neighbours(SB), NOSPLIT, $0-25
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; MOVB $1, ret+24(FP); XORQ BX, BX
	DECQ CX
loop:
	CMPQ BX, CX
	JGE done // BUG: JCC done
	MOVQ (SI)(BX*8), AX // HERE
	INCQ BX; CMPQ AX, (SI)(BX*8); JLE loop
	MOVB $0, ret+24(FP)
done:
	RET

TEXT ·Pairs(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX
	MOVQ $1, BX
loop:
	CMPQ BX, CX
	JGE done // BUG: JGT done
	ROLQ $32, -4(SI)(BX*4) // HERE
	ADDQ $2, BX; JMP loop
done:
	RET

TEXT ·Pixels(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), AX
	XORL DX, DX; MOVQ $3, CX; DIVQ CX; TESTQ AX, AX; JZ done
loop:
	MOVWLZX 1(SI), BX // BUG: MOVL (SI), BX
	ADDQ $3, SI; DECQ AX; JNZ loop
done:
	RET

TEXT ·Points(SB), NOSPLIT, $0-24
	MOVQ p_base+0(FP), SI; MOVQ p_len+8(FP), CX; IMULQ $24, CX; ADDQ SI, CX
loop:
	CMPQ SI, CX; JAE done
	MOVUPD (SI), X0
	MOVSD 16(SI), X1 // BUG: MOVUPD 16(SI), X1
	ADDQ $24, SI; JMP loop
done:
	RET

TEXT ·PointsByIndex(SB), NOSPLIT, $0-24
	MOVQ p_base+0(FP), SI; XORQ BX, BX
loop:
	CMPQ BX, p_len+8(FP) // BUG: CMPQ BX, p_cap+16(FP)
	JGE done
	LEAQ (BX)(BX*2), AX
	MOVSD X0, 16(SI)(AX*8) // HERE
	INCQ BX; JMP loop
done:
	RET

TEXT ·Search(SB), NOSPLIT, $0-40
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), DX; MOVQ key+24(FP), R8; XORQ AX, AX
loop:
	CMPQ AX, DX
	JGE done // BUG: JGT done
	LEAQ (AX)(DX*1), CX; SHRQ $1, CX
	CMPQ (SI)(CX*8), R8 // HERE
	JGE left
	LEAQ 1(CX), AX; JMP loop
left:
	MOVQ CX, DX; JMP loop
done:
	MOVQ AX, ret+32(FP); RET

TEXT ·InsertionSort(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; MOVQ $1, AX
outer:
	CMPQ AX, CX; JGE done
	MOVQ (SI)(AX*8), R8; MOVQ AX, BX
inner:
	MOVQ -8(SI)(BX*8), R9 // HERE
	CMPQ R9, R8; JLE place
	MOVQ R9, (SI)(BX*8); DECQ BX
	JNZ inner // BUG: JPL inner
place:
	MOVQ R8, (SI)(BX*8); INCQ AX; JMP outer
done:
	RET

TEXT ·Rows(SB), NOSPLIT, $0-8
	MOVQ m+0(FP), SI; XORL AX, AX
row:
	XORL BX, BX
column:
	MOVL AX, CX
	SHLL $5, CX // BUG: SHLL $6, CX
	ADDQ SI, CX
	INCL (CX)(BX*4) // HERE
	INCL BX; CMPL BX, $8; JNE column
	INCL AX; CMPL AX, $8; JNE row
	RET

TEXT ·LoopInstruction(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX
	CMPQ CX, $0
	JE done // BUG: JL done
loop:
	NEGQ (SI) // HERE
	ADDQ $8, SI; LOOP loop
done:
	RET
