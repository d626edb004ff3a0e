#include "textflag.h"

TEXT ·LateMask(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; XORQ AX, AX
	MOVQ CX, DX; SHRQ $2, DX; JZ tail
four:
	ADDQ (SI), AX; ADDQ 8(SI), AX; ADDQ 16(SI), AX; ADDQ 24(SI), AX
	ADDQ $32, SI; DECQ DX; JNZ four
tail:
	ANDQ $3, CX // BUG: ANDQ $7, CX
	JZ done
one:
	ADDQ (SI), AX // HERE
	ADDQ $8, SI; DECQ CX; JNZ one
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·LateMaskFromIndex(SB), NOSPLIT, $0-28
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; XORQ AX, AX; XORQ BX, BX
	MOVQ CX, DX; ANDQ $-8, DX; JZ tail
eight:
	VPADDD (SI)(BX*4), Y0, Y0
	ADDQ $8, BX; CMPQ BX, DX; JB eight
tail:
	ANDQ $7, CX
	JZ done // BUG: NOP
one:
	ADDL (SI)(BX*4), AX // HERE
	INCQ BX; DECQ CX; JNZ one
done:
	VZEROUPPER; MOVL AX, ret+24(FP); RET

TEXT ·LateMaskReloaded(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; XORQ AX, AX
	SARQ $1, CX; TESTQ CX, CX; JLE tail
two:
	ADDQ (SI), AX; ADDQ 8(SI), AX; LEAQ 16(SI), SI; SUBQ $1, CX; JG two
tail:
	MOVQ x_len+8(FP), CX; TESTQ $1, CX
	JZ done // BUG: JNZ done
	ADDQ (SI), AX // HERE
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·TailBits(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; XORL AX, AX
	MOVQ CX, DX; SHRQ $3, DX; JZ four
eight:
	CRC32Q (SI), AX; ADDQ $8, SI; DECQ DX; JNZ eight
four:
	TESTB $4, CX; JZ two
	CRC32L (SI), AX // BUG: CRC32Q (SI), AX
	ADDQ $4, SI
two:
	BTQ $1, CX; JCC one
	CRC32W (SI), AX; ADDQ $2, SI
one:
	TESTQ $1, CX; JZ done
	CRC32B (SI), AX
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·TailBitsOfRest(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI; MOVQ b_len+8(FP), CX; PXOR X0, X0
	SUBQ $16, CX; JB rest
loop:
	MOVOU X0, (DI); ADDQ $16, DI; SUBQ $16, CX; JAE loop
rest:
	TESTQ $8, CX; JZ four
	MOVQ X0, (DI); ADDQ $8, DI
four:
	TESTQ $4, CX; JZ two
	MOVL $0, (DI); ADDQ $4, DI
two:
	TESTQ $2, CX; JZ one
	MOVW $0, (DI); ADDQ $2, DI
one:
	TESTQ $1, CX; JZ done
	MOVB $0, (DI) // BUG: MOVW $0, (DI)
done:
	RET

TEXT ·Cascade(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; XORQ AX, AX
by64:
	CMPQ CX, $64; JB by16
	VPXOR (SI), Y0, Y0; VPXOR 32(SI), Y1, Y1; ADDQ $64, SI; SUBQ $64, CX; JMP by64
by16:
	CMPQ CX, $16; JB by8
	VPXOR (SI), X0, X0; ADDQ $16, SI; SUBQ $16, CX; JMP by16
by8:
	CMPQ CX, $8; JB by4
	XORQ (SI), AX; ADDQ $8, SI
	SUBQ $8, CX // BUG: SUBQ $4, CX
by4:
	CMPQ CX, $4; JB by1
	XORL (SI), AX // HERE
	ADDQ $4, SI; SUBQ $4, CX
by1:
	TESTQ CX, CX; JZ done
	XORB (SI), AX; INCQ SI; DECQ CX; JMP by1
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·BiasedCount(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), R8; MOVQ x_len+8(FP), DI; XORPS X7, X7; MOVQ $0, SI
	SUBQ $4, DI; JL tail
loop:
	MOVUPD (R8)(SI*8), X0; MOVUPD 16(R8)(SI*8), X1; ADDPD X0, X7; ADDPD X1, X7
	ADDQ $4, SI; SUBQ $4, DI; JGE loop
tail:
	ADDQ $4, DI
	JLE done // BUG: JL done
one:
	ADDSD (R8)(SI*8), X7 // HERE
	ADDQ $1, SI; SUBQ $1, DI; JNZ one
done:
	MOVSD X7, ret+24(FP); RET

TEXT ·BorrowLoop(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; XORQ AX, AX; JMP test
loop:
	POPCNTQ (SI), DX // HERE
	ADDQ DX, AX; ADDQ $8, SI
test:
	SUBQ $8, CX // BUG: SUBQ $7, CX
	JCC loop
	ADDQ $8, CX; JZ done
tail:
	MOVBLZX -1(SI)(CX*1), DX; ADDQ DX, AX; DECQ CX; JNZ tail
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·RoundedIndex(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), DI; MOVQ x_len+8(FP), CX; XORL AX, AX
	MOVQ CX, DX; ANDQ $~3, DX
wide:
	CMPQ AX, DX
	JGE narrow // BUG: JGT narrow
	MOVUPS (DI)(AX*4), X0 // HERE
	MULPS X0, X0; MOVUPS X0, (DI)(AX*4); ADDQ $4, AX; JMP wide
narrow:
	CMPQ AX, CX; JEQ done
	MOVSS (DI)(AX*4), X0; MULSS X0, X0; MOVSS X0, (DI)(AX*4); INCQ AX; JMP narrow
done:
	RET

TEXT ·RoundedEnd(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI; MOVQ b_len+8(FP), CX
	LEAQ (DI)(CX*1), R8; MOVQ CX, DX; ANDQ $31, DX; MOVQ R8, R9
	SUBQ DX, R9 // BUG: NOP
	CMPQ DI, R9; JE tail
loop:
	VMOVDQU Y0, (DI) // HERE
	ADDQ $32, DI; CMPQ DI, R9; JNE loop
tail:
	CMPQ DI, R8; JE done
	MOVB $0, (DI); INCQ DI; JMP tail
done:
	RET

TEXT ·ShiftedBack(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI; MOVQ b_len+8(FP), CX
	MOVQ CX, DX; SHRQ $4, DX; MOVQ DX, BX; SHLQ $4, BX; SUBQ BX, CX
	TESTQ DX, DX // BUG: TESTQ DI, DI
	JZ tail
loop:
	MOVOU X0, (DI) // HERE
	ADDQ $16, DI; DECQ DX; JNZ loop
tail:
	DECQ CX; JS done
	MOVB $0, (DI)(CX*1); JMP tail
done:
	RET

TEXT ·LookAhead(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; XORQ AX, AX
loop:
	LEAQ 32(AX), DX // BUG: LEAQ 31(AX), DX
	CMPQ DX, CX; JA tail
	VMOVDQU (SI)(AX*1), Y0 // HERE
	MOVQ DX, AX; JMP loop
tail:
	CMPQ AX, CX; JAE done
	MOVB (SI)(AX*1), DX; INCQ AX; JMP tail
done:
	RET

TEXT ·TwoLevels(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; XORQ AX, AX
	MOVQ CX, BX; ANDQ $15, BX; SHRQ $4, CX; JZ fours
sixteen:
	MOVUPS (SI)(AX*4), X0; MOVUPS 48(SI)(AX*4), X1; ADDQ $16, AX; DECQ CX; JNZ sixteen
fours:
	MOVQ BX, CX
	SHRQ $2, CX // BUG: SHRQ $1, CX
	JZ ones
four:
	MOVUPS (SI)(AX*4), X0 // HERE
	ADDQ $4, AX; DECQ CX; JNZ four
ones:
	ANDQ $3, BX; JZ done
one:
	MOVSS (SI)(AX*4), X0; INCQ AX; DECQ BX; JNZ one
done:
	RET

TEXT ·OddFirst(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX
	SHRQ $1, CX
	JCC even // BUG: JCS even
	NOTQ (SI) // HERE
	ADDQ $8, SI
even:
	TESTQ CX, CX; JZ done
	NOTQ (SI); NOTQ 8(SI); ADDQ $16, SI; DECQ CX; JMP even
done:
	RET

TEXT ·TailFirst(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX
one:
	TESTQ $3, CX // BUG: TESTQ $1, CX
	JZ four
	NOTQ (SI); ADDQ $8, SI; DECQ CX; JMP one
four:
	TESTQ CX, CX; JZ done
	VMOVDQU (SI), Y0 // HERE
	ADDQ $32, SI; SUBQ $4, CX; JMP four
done:
	RET

TEXT ·Blocks(SB), NOSPLIT, $16-32
	MOVQ p_base+8(FP), SI; MOVQ p_len+16(FP), DX
	SHRQ $6, DX; SHLQ $6, DX; LEAQ (SI)(DX*1), DI; MOVQ DI, 8(SP)
	CMPQ SI, DI
	JEQ done // BUG: NOP
loop:
	MOVQ 56(SI), AX // HERE
	MOVQ d+0(FP), DI; ADDQ AX, 24(DI)
	ADDQ $64, SI; CMPQ SI, 8(SP); JB loop
done:
	RET

TEXT ·AlignFirst(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI; MOVQ b_len+8(FP), CX
head:
	TESTQ CX, CX; JZ done
	TESTQ $15, DI // BUG: TESTQ $7, DI
	JZ body
	MOVB $0, (DI); INCQ DI; DECQ CX; JMP head
body:
	CMPQ CX, $16; JB tail
	MOVO X0, (DI) // HERE
	ADDQ $16, DI; SUBQ $16, CX; JMP body
tail:
	TESTQ CX, CX; JZ done
	MOVB $0, (DI); INCQ DI; DECQ CX; JMP tail
done:
	RET

TEXT ·AlignByCount(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI; MOVQ b_len+8(FP), CX
	CMPQ CX, $32; JB done
	VMOVDQU Y0, (DI)
	MOVQ DI, AX
	NEGQ AX // BUG: NOP
	ANDQ $31, AX; ADDQ AX, DI; SUBQ AX, CX
body:
	CMPQ CX, $32; JB last
	VMOVDQA Y0, (DI) // HERE
	ADDQ $32, DI; SUBQ $32, CX; JMP body
last:
	VMOVDQU Y0, -32(DI)(CX*1)
done:
	RET

TEXT ·AlignByIndex(SB), NOSPLIT, $0-25
	MOVQ b_base+0(FP), DI; MOVQ b_len+8(FP), CX; MOVBQZX skip+24(FP), AX
	ADDQ AX, DI; SUBQ AX, CX; CMPQ CX, $64; JL done
	MOVQ DI, AX; ANDL $31, AX
	MOVQ $64, DX // BUG: MOVQ $56, DX
	SUBQ AX, DX
loop:
	MOVOA X0, -16(DI)(DX*1) // HERE
	ADDQ $32, DX; CMPQ DX, CX; JBE loop
done:
	RET

TEXT ·AlignedByLowByte(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; SHRQ $4, CX; JZ done
	TESTB $15, SI // BUG: TESTB $14, SI
	JNZ done
loop:
	PXOR (SI), X0 // HERE
	ADDQ $16, SI; DECQ CX; JNZ loop
done:
	RET

TEXT ·BothAligned(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX
	CMPQ CX, dst_len+8(FP); JNE done
	MOVQ SI, AX
	ORQ DI, AX // BUG: XORQ DI, AX
	TESTQ $15, AX; JNZ done
loop:
	SUBQ $16, CX; JB done
	MOVO (SI), X0; MOVO X0, (DI) // HERE
	ADDQ $16, SI; ADDQ $16, DI; JMP loop
done:
	RET

TEXT ·NarrowCounter(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX
	MOVL CX, DX; SHRL $3, DX; JZ tail
loop:
	MOVQ (SI), AX; ADDQ $8, SI; DECL DX; JNZ loop
tail:
	ANDL $7, CX; JZ done
one:
	MOVB (SI), AX // BUG: MOVW (SI), AX
	INCQ SI; DECL CX; JNZ one
done:
	RET
