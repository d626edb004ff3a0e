#include "textflag.h"
#include "macros.h"

TEXT ·AVXOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
loop:
	CMPQ CX, $32
	JB done
	VPXOR (SI), Y0, Y1
	VMOVDQU Y1, (SI)
	ADDQ $32, SI
	SUBQ $32, CX
	JMP loop
done:
	VZEROUPPER
	RET

TEXT ·AVXBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
loop:
	CMPQ CX, $16
	JB done
	VPXOR (SI), Y0, Y1 // FAULT E801
	VMOVDQU Y1, (SI)
	ADDQ $32, SI
	SUBQ $32, CX
	JMP loop
done:
	VZEROUPPER
	RET

TEXT ·AlignedAVXOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	VMOVDQU (SI), Y0
	RET

TEXT ·AlignedAVXBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	VMOVDQA (SI), Y0 // FAULT E805
	RET

TEXT ·BroadcastOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	VPBROADCASTD (SI), Y0
	RET

TEXT ·BroadcastBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	VPBROADCASTQ (SI), Y0 // FAULT E801
	RET

TEXT ·MoveOK(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	REP
	MOVSB
	RET

TEXT ·MoveBad(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	REP
	MOVSW // FAULT E801
	RET

TEXT ·FillOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI
	MOVQ b_len+8(FP), CX
	SHRQ $3, CX
	XORL AX, AX
	REP
	STOSQ
	RET

TEXT ·FillBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI
	MOVQ b_len+8(FP), CX
	SHRQ $2, CX
	XORL AX, AX
	REP
	STOSQ // FAULT E801
	RET

TEXT ·CursorOK(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	LEAQ (SI)(CX*8), DX
loop:
	CMPQ SI, DX
	JAE done
	NOTQ (SI)
	ADDQ $8, SI
	JMP loop
done:
	RET

TEXT ·CursorBad(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	LEAQ (SI)(CX*8), DX
loop:
	CMPQ SI, DX
	JA done
	NOTQ (SI) // FAULT E801
	ADDQ $8, SI
	JMP loop
done:
	RET

TEXT ·UnrolledOK(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ CX, BX
	ANDQ $3, BX
	SHRQ $2, CX
	JZ tail
loop:
	MOVUPD (SI), X0
	MOVUPD 16(SI), X1
	ADDQ $32, SI
	DECQ CX
	JNZ loop
tail:
	TESTQ BX, BX
	JZ done
one:
	MOVSD (SI), X0
	ADDQ $8, SI
	DECQ BX
	JNZ one
done:
	RET

TEXT ·UnrolledBad(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ CX, BX
	ANDQ $3, BX
	SHRQ $2, CX
	JZ tail
loop:
	MOVUPD (SI), X0
	MOVUPD 16(SI), X1
	ADDQ $32, SI
	DECQ CX
	JNZ loop
tail:
	TESTQ BX, BX
	JZ done
one:
	MOVUPD (SI), X0 // FAULT E801
	ADDQ $8, SI
	DECQ BX
	JNZ one
done:
	RET

TEXT ·BlocksOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
loop:
	MOVOU (SI), X0
	ADDQ $16, SI
	SUBQ $16, CX
	JNE loop
	RET

TEXT ·BlocksBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
loop:
	MOVOU (SI), X0 // FAULT E801
	ADDQ $16, SI
	SUBQ $16, CX
	JNE loop
	RET

TEXT ·OverlapOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	CMPQ CX, $16
	JLT done
	MOVOU -16(SI)(CX*1), X0
done:
	RET

TEXT ·OverlapBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	CMPQ CX, $8
	JLT done
	MOVOU -16(SI)(CX*1), X0 // FAULT E801
done:
	RET

TEXT ·SignedOK(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI
	MOVQ i+24(FP), AX
	CMPQ AX, b_len+8(FP)
	JAE done
	MOVB (SI)(AX*1), AX
done:
	MOVB AX, ret+32(FP)
	RET

TEXT ·SignedBad(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI
	MOVQ i+24(FP), AX
	CMPQ AX, b_len+8(FP)
	JGE done
	MOVB (SI)(AX*1), AX // FAULT E801
done:
	MOVB AX, ret+32(FP)
	RET

TEXT ·NarrowOK(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI
	MOVL i+24(FP), AX
	CMPQ AX, b_len+8(FP)
	JGE done
	MOVB (SI)(AX*1), AX
done:
	MOVB AX, ret+32(FP)
	RET

TEXT ·NarrowBad(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI
	MOVLQSX i+24(FP), AX
	CMPQ AX, b_len+8(FP)
	JGE done
	MOVB (SI)(AX*1), AX // FAULT E801
done:
	MOVB AX, ret+32(FP)
	RET

TEXT ·FindOK(SB), NOSPLIT, $0-9
	MOVQ p+0(FP), SI
	MOVOU (SI), X0
	PMOVMSKB X0, AX
	BSFL AX, AX
	JEQ done
	MOVB (SI)(AX*1), AX
done:
	MOVB AX, ret+8(FP)
	RET

TEXT ·FindBad(SB), NOSPLIT, $0-9
	MOVQ p+0(FP), SI
	MOVOU (SI), X0
	PMOVMSKB X0, AX
	TZCNTL AX, AX
	MOVB (SI)(AX*1), AX // FAULT E801
done:
	MOVB AX, ret+8(FP)
	RET

TEXT ·FlagsOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	CMPQ b_len+8(FP), $0
	PXOR X0, X0
	JEQ done
	MOVB (SI), AX
done:
	RET

TEXT ·FlagsBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	CMPQ b_len+8(FP), $0
	PTEST X0, X0
	JEQ done
	MOVB (SI), AX // FAULT E801
done:
	RET

TEXT ·ClobberOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	CPUID
	MOVQ (SI), AX
	RET

TEXT ·ClobberBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), BX
	CPUID
	MOVQ (BX), AX // FAULT E804
	RET

TEXT ·CarryOK(SB), NOSPLIT, $0-48
	MOVQ z_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ z_len+8(FP), CX
	XORL BX, BX
	TESTQ CX, CX
	JEQ done
loop:
	MOVQ (SI)(BX*8), AX
	ADCQ AX, (DI)(BX*8)
	INCQ BX
	DECQ CX
	JNE loop
done:
	RET

TEXT ·CarryBad(SB), NOSPLIT, $0-48
	MOVQ z_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ z_len+8(FP), CX
	XORL BX, BX
	TESTQ CX, CX
	JEQ done
loop:
	MOVQ (SI)(BX*8), AX // FAULT E801
	ADCQ AX, (DI)(BX*8)
	INCQ BX
	DECQ CX
	JNE loop
done:
	RET

TEXT ·HistogramOK(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	MOVQ h+24(FP), DI
	JMP test
loop:
	MOVBLZX (SI)(CX*1), AX
	INCL (DI)(AX*4)
test:
	DECQ CX
	JGE loop
	RET

TEXT ·HistogramBad(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	MOVQ h+24(FP), DI
	JMP test
loop:
	MOVBLZX (SI)(CX*1), AX
	INCL (DI)(AX*4) // FAULT E801
test:
	DECQ CX
	JGE loop
	RET

TEXT ·NegativeOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	LEAQ (SI)(CX*2), SI
	NEGQ CX
	JEQ done
loop:
	MOVW $0, (SI)(CX*2)
	INCQ CX
	JNE loop
done:
	RET

TEXT ·NegativeBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	LEAQ (SI)(CX*2), SI
	NEGQ CX
	JEQ done
loop:
	MOVW $0, (SI)(CX*2) // FAULT E801
	INCQ CX
	JLE loop
done:
	RET

TEXT ·RoundedOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	ANDQ $-16, CX
	XORL AX, AX
loop:
	CMPQ AX, CX
	JGE done
	MOVOU X0, (SI)(AX*1)
	ADDQ $16, AX
	JMP loop
done:
	RET

TEXT ·RoundedBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	ANDQ $-8, CX
	XORL AX, AX
loop:
	CMPQ AX, CX
	JGE done
	MOVOU X0, (SI)(AX*1) // FAULT E801
	ADDQ $16, AX
	JMP loop
done:
	RET

TEXT ·PeelOK(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	TESTQ CX, CX
	JEQ done
	TESTQ $15, SI
	JEQ loop
	ADDQ $8, SI
	DECQ CX
loop:
	CMPQ CX, $2
	JLT done
	ADDPD (SI), X0
	ADDQ $16, SI
	SUBQ $2, CX
	JMP loop
done:
	RET

TEXT ·PeelBad(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	TESTQ CX, CX
	JEQ done
	TESTQ $7, SI
	JEQ loop
	ADDQ $8, SI
	DECQ CX
loop:
	CMPQ CX, $2
	JLT done
	ADDPD (SI), X0 // FAULT E805
	ADDQ $16, SI
	SUBQ $2, CX
	JMP loop
done:
	RET

TEXT ·LimitOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	LEAQ -8(SI)(CX*1), DX
loop:
	CMPQ SI, DX
	JGT done
	MOVQ (SI), AX
	ADDQ $8, SI
	JMP loop
done:
	RET

TEXT ·LimitBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	LEAQ -8(SI)(CX*1), DX
loop:
	CMPQ SI, DX
	JHI done
	MOVQ (SI), AX // FAULT E801
	ADDQ $8, SI
	JMP loop
done:
	RET

TEXT ·FarOK(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	ADDQ SI, CX
	MOVQ n+24(FP), DX
	MOVLQZX DX, DX
	TESTQ DX, DX
	JLT done
	ADDQ SI, DX
	CMPQ DX, CX
	JGE done
	MOVB (DX), AX
done:
	RET

TEXT ·FarBad(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	ADDQ SI, CX
	MOVQ n+24(FP), DX
	MOVQ DX, DX
	TESTQ DX, DX
	JLT done
	ADDQ SI, DX
	CMPQ DX, CX
	JGE done
	MOVB (DX), AX // FAULT E801
done:
	RET

TEXT ·BitsOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	TESTQ $8, CX
	JEQ four
	MOVQ (SI), AX
	ADDQ $8, SI
four:
	BTQ $2, CX
	JCC done
	MOVL (SI), AX
done:
	RET

TEXT ·BitsBad(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	TESTQ $8, CX
	JEQ four
	MOVQ (SI), AX
	ADDQ $8, SI
four:
	BTQ $1, CX
	JCC done
	MOVL (SI), AX // FAULT E801
done:
	RET

TEXT ·MacroOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	FLIP(0)
	FLIP(16)
	RET

TEXT ·MacroBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	FLIP(0)
	FLIP(17) // FAULT E801
	RET

TEXT ·RawOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	LOAD16
	RET

TEXT ·RawBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	LOAD16 // FAULT E801
	RET
