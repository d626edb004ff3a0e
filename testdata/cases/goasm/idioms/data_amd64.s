#include "go_asm.h"
#include "textflag.h"

TEXT ·Crc(SB), NOSPLIT, $0-36
	MOVQ table+0(FP), R8; MOVQ b_base+8(FP), SI; MOVQ b_len+16(FP), CX; MOVL $-1, AX; JCXZQ done
loop:
	MOVL AX, BX; XORB (SI), BL
	MOVBLZX BL, BX // BUG: NOP
	SHRL $8, AX
	XORL (R8)(BX*4), AX // HERE
	INCQ SI; DECQ CX; JNZ loop
done:
	MOVL AX, ret+32(FP); RET

TEXT ·Slicing(SB), NOSPLIT, $0-20
	MOVQ table+0(FP), SI
	MOVL v+8(FP), AX // BUG: MOVLQSX v+8(FP), AX
	MOVBLZX AL, CX; MOVL (SI)(CX*4), DX; MOVBLZX AH, CX; XORL 1024(SI)(CX*4), DX
	RORXL $16, AX, CX; ANDL $0xFF, CX; XORL 2048(SI)(CX*4), DX; SHRQ $24, AX
	XORL 3072(SI)(AX*4), DX // HERE
	MOVL DX, ret+16(FP); RET

GLOBL nibbles<>(SB), RODATA|NOPTR, $16

TEXT ·Nibbles(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; MOVQ $nibbles<>(SB), R8
loop:
	DECQ CX; JL done
	XORL AX, AX // BUG: NOP
	MOVB (SI)(CX*1), AL; SHRB $4, AL
	MOVB (R8)(AX*1), AL // HERE
	MOVB AL, (SI)(CX*1); JMP loop
done:
	RET

TEXT ·HashSlot(SB), NOSPLIT, $0-16
	MOVQ table+0(FP), DI; MOVQ v+8(FP), AX; MOVQ $0x9E3779B185EBCA87, CX; TESTB AX, (DI)
	SHLQ $16, AX; IMULQ CX, AX
	SHRQ $52, AX // BUG: SARQ $52, AX
	INCW (DI)(AX*2) // HERE
	RET

TEXT ·Modulo(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; MOVQ i+24(FP), AX; TESTQ CX, CX; JZ done
	XORL DX, DX; DIVQ CX
	MOVB (SI)(DX*1), AX // BUG: MOVB (SI)(AX*1), AX
done:
	MOVB AX, ret+32(FP); RET

TEXT ·PowerOfTwo(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; MOVQ i+24(FP), AX; SUBQ $1, CX
	JB done // BUG: NOP
	ANDQ CX, AX
	MOVB (SI)(AX*1), AX // HERE
done:
	MOVB AX, ret+32(FP); RET

TEXT ·Clamp(SB), NOSPLIT, $0-17
	MOVQ table+0(FP), SI; MOVQ i+8(FP), AX; MOVQ $99, CX; CMPQ AX, CX; CMOVQGT CX, AX
	MOVQ AX, DX; SARQ $63, DX
	ANDNQ AX, DX, AX // BUG: XORQ DX, AX
	MOVB (SI)(AX*1), AX // HERE
	MOVB AX, ret+16(FP); RET

TEXT ·Range(SB), NOSPLIT, $0-17
	MOVQ table+0(FP), SI; MOVBLZX c+8(FP), AX; ORL $32, AX; SUBB $'a', AX; CMPB AX, $26
	JAE done // BUG: JGE done
	MOVB (SI)(AX*1), AX // HERE
done:
	MOVB AX, ret+16(FP); RET

TEXT ·BitSet(SB), NOSPLIT, $0-17
	MOVQ set+0(FP), SI
	MOVBQZX c+8(FP), AX // BUG: MOVBQSX c+8(FP), AX
	BTQ AX, (SI) // HERE
	SETCS ret+16(FP); RET

TEXT ·Buffer(SB), NOSPLIT, $0-9
	MOVQ d+0(FP), DI; MOVQ digest_n(DI), CX; MOVB c+8(FP), AX
	ANDQ $31, CX // BUG: ANDQ $63, CX
	MOVB AX, digest_buf(DI)(CX*1) // HERE
	INCQ digest_n(DI); RET

TEXT ·Push(SB), NOSPLIT, $0-12
	MOVQ r+0(FP), DI; MOVQ ring_data(DI), SI; MOVQ ring_head(DI), CX; MOVL v+8(FP), AX
	CMPQ CX, (ring_data+8)(DI)
	JCC done // BUG: JGE done
	MOVL AX, (SI)(CX*4) // HERE
	INCQ CX; MOVQ CX, ring_head(DI)
done:
	RET

TEXT ·ByValue(SB), NOSPLIT, $0-36
	MOVQ r_data_base+0(FP), SI; MOVQ r_head+24(FP), CX; XORL AX, AX
	TESTQ CX, CX; JS done
	CMPQ CX, r_data_len+8(FP) // BUG: CMPQ CX, r_data_cap+16(FP)
	JGE done
	MOVL (SI)(CX*4), AX // HERE
done:
	MOVL AX, ret+32(FP); RET

TEXT ·ArrayArgument(SB), NOSPLIT, $0-28
	LEAQ a+0(FP), SI; MOVQ i+16(FP), CX
	ANDQ $3, CX // BUG: ANDQ $15, CX
	MOVL (SI)(CX*4), AX // HERE
	MOVL AX, ret+24(FP); RET

TEXT ·Results(SB), NOSPLIT, $0-26
	MOVQ b_base+0(FP), SI; XORL AX, AX; CMPQ b_len+8(FP), $0; SETNE ok+25(FP)
	JEQ done // BUG: JLT done
	MOVB (SI), AX // HERE
done:
	MOVB AX, first+24(FP); RET

TEXT ·Bounce(SB), NOSPLIT, $16-24
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX
loop:
	CMPQ CX, $16 // BUG: CMPQ CX, $32
	JB tail
	MOVOU (SI), X0; ADDQ $16, SI; SUBQ $16, CX; JMP loop
tail:
	MOVQ $0, (SP); MOVQ $0, 8(SP); LEAQ buf-16(SP), DI
	REP; MOVSB // HERE
	MOVOU (SP), X0; RET

TEXT ·Schedule(SB), 0, $256-8
	MOVQ p+0(FP), SI; MOVQ SP, DI; MOVL $16, CX; REP; MOVSL
	MOVL $16, CX
loop:
	MOVL -8(SP)(CX*4), AX; XORL -64(SP)(CX*4), AX
	MOVL AX, (SP)(CX*4) // HERE
	INCL CX; CMPL CX, $64
	JB loop // BUG: JBE loop
	RET

TEXT ·AlignedFrame(SB), 0, $96-8
	MOVQ p+0(FP), SI; MOVQ SP, DX
	ADDQ $31, DX; ANDQ $~31, DX; VMOVDQU (SI), Y0; XORQ AX, AX
loop:
	VMOVDQA Y0, (DX)(AX*1) // HERE
	ADDQ $32, AX
	CMPQ AX, $64 // BUG: CMPQ AX, $96
	JNE loop
	VZEROUPPER; RET

TEXT ·BorrowedBP(SB), NOSPLIT, $0-24
	MOVQ BP, R15
	MOVQ b_len+8(FP), BP // HERE
	MOVQ b_base+0(FP), SI
loop:
	SUBQ $1, BP; JB done
	CMPB (SI)(BP*1), $0
	JNE loop // BUG: JNE loop; RET
done:
	MOVQ R15, BP; RET

TEXT ·SpilledCounter(SB), NOSPLIT, $16-24
	MOVQ x_base+0(FP), AX; MOVQ AX, p-8(SP); MOVQ x_len+8(FP), AX; MOVQ AX, n-16(SP)
loop:
	DECQ n-16(SP); JS done
	MOVQ p-8(SP), SI
	MULQ (SI) // HERE
	ADDQ $8, p-8(SP) // BUG: ADDQ $16, p-8(SP)
	JMP loop
done:
	RET

TEXT ·RepWords(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), BX
	CMPQ BX, dst_len+8(FP); CMOVQHI dst_len+8(FP), BX
	MOVQ BX, CX; SHRQ $3, CX; CLD; REP; MOVSQ
	MOVQ BX, CX
	ANDQ $7, CX // BUG: ANDQ $15, CX
	REP; MOVSB // HERE
	RET

TEXT ·RepFill(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), DI; MOVQ x_len+8(FP), CX; XORL AX, AX
	REP; STOSL // BUG: REP; STOSQ
	RET

TEXT ·RepBackwards(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), DI; MOVQ x_len+8(FP), CX; LEAQ -8(DI)(CX*8), DI
	STD // BUG: CLD
	REP; STOSQ // HERE
	CLD; RET

TEXT ·Compress(SB), NOSPLIT, $0-16
	MOVQ dst+0(FP), DI; MOVQ src+8(FP), SI; MOVUPS (SI), X0
	MOVMSKPS X0, AX // BUG: PMOVMSKB X0, AX
	POPCNTL AX, BX
	MOVOU X0, 16(DI)(BX*8) // HERE
	MOVL $0x10101, CX; MOVL (SI), BX; PEXTL CX, BX, BX; MOVQ X0, (DI)(BX*8); RET

TEXT ·RepScan(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), DI; XORL AX, AX
	MOVQ b_len+8(FP), CX // BUG: MOVQ $-1, CX
	REPN; SCASB // HERE
	SUBQ b_base+0(FP), DI; MOVQ DI, ret+24(FP); RET

TEXT ·Strings(SB), NOSPLIT, $0-32
	MOVQ s_base+0(FP), SI; MOVQ s_len+8(FP), CX; XORQ AX, AX; JCXZQ done
loop:
	ADDQ 8(SI), AX // HERE
	ADDQ $16, SI // BUG: ADDQ $24, SI
	DECQ CX; JNZ loop
done:
	MOVQ AX, ret+24(FP); RET

TEXT ·Reduce(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), CX; MOVQ hash+24(FP), AX; JCXZQ done
	MULQ CX // BUG: IMULQ CX
	MOVB (SI)(DX*1), AX // HERE
done:
	MOVB AX, ret+32(FP); RET

TEXT ·Fields(SB), NOSPLIT, $0-16
	MOVQ table+0(FP), SI; MOVQ v+8(FP), CX; MOVBLZX CH, AX
	SHRL CX, AX // BUG: SHLL CX, AX
	MOVB (SI)(AX*1), AX // HERE
	MOVL $0x0804, DX; BEXTRQ DX, CX, AX; MOVB (SI)(AX*1), AX; RET

TEXT ·BorrowMask(SB), NOSPLIT, $0-16
	MOVQ table+0(FP), SI; MOVQ i+8(FP), AX
	CMPQ AX, $100 // BUG: CMPQ AX, $101
	SBBQ BX, BX; ANDQ BX, AX
	MOVB (SI)(AX*1), AX // HERE
	RET
