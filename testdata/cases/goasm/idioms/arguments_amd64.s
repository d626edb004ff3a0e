#include "textflag.h"

TEXT ·Xor(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI; MOVQ a_base+24(FP), SI; MOVQ b_base+48(FP), DX
	MOVQ dst_len+8(FP), CX; CMPQ a_len+32(FP), CX; CMOVQLT a_len+32(FP), CX
	MOVQ b_len+56(FP), AX; CMPQ CX, AX
	CMOVQHI AX, CX // BUG: CMOVQLS AX, CX
	MOVQ CX, ret+72(FP); XORQ AX, AX; MOVQ CX, BX; SHRQ $4, BX; JZ tail
loop:
	MOVOU (SI)(AX*1), X0 // HERE
	MOVOU (DX)(AX*1), X1; PXOR X1, X0; MOVOU X0, (DI)(AX*1)
	ADDQ $16, AX; DECQ BX; JNZ loop
tail:
	ANDQ $15, CX; JZ done
one:
	MOVB (SI)(AX*1), BX; XORB (DX)(AX*1), BX; MOVB BX, (DI)(AX*1); INCQ AX; DECQ CX; JNZ one
done:
	RET

TEXT ·Axpy(SB), NOSPLIT, $0-48
	MOVQ x_base+0(FP), SI; MOVQ y_base+24(FP), DI; MOVQ x_len+8(FP), CX; XORQ AX, AX
	CMPQ y_len+32(FP), CX; CMOVQLE y_len+32(FP), CX
	MOVQ CX, BX; ANDQ $15, BX; SHRQ $4, CX; JZ fours
sixteen:
	MOVUPS 48(SI)(AX*4), X0; MOVUPS X0, 48(DI)(AX*4); ADDQ $16, AX; LOOP sixteen
fours:
	MOVQ BX, CX; SHRQ $2, CX; JZ ones
four:
	MOVUPS (SI)(AX*4), X0; MOVUPS X0, (DI)(AX*4); ADDQ $4, AX; LOOP four
ones:
	ANDQ $3, BX
	JZ done // BUG: NOP
one:
	MOVSS (SI)(AX*4), X0 // HERE
	MOVSS X0, (DI)(AX*4); INCQ AX; DECQ BX; JNZ one
done:
	RET

TEXT ·MinByBranch(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ dst_len+8(FP), CX; MOVQ src_len+32(FP), DX
	CMPQ CX, DX
	JLE 2(PC) // BUG: JMP 2(PC)
	MOVQ DX, CX
	MOVQ CX, ret+48(FP); LEAQ (SI)(CX*1), DX
loop:
	CMPQ SI, DX; JEQ done
	MOVB (SI), AX // HERE
	MOVB AX, (DI); INCQ SI; INCQ DI; JMP loop
done:
	RET

TEXT ·Equal(SB), NOSPLIT, $0-33
	MOVQ a_base+0(FP), SI; MOVQ a_len+8(FP), BX; MOVQ b_base+16(FP), DI
	CMPQ BX, b_len+24(FP)
	JNE out // BUG: JLT out
	CMPQ BX, $8; JB small
big:
	CMPQ BX, $8; JBE last
	MOVQ (SI), AX
	CMPQ AX, (DI) // HERE
	JNE out
	ADDQ $8, SI; ADDQ $8, DI; SUBQ $8, BX; JMP big
last:
	MOVQ -8(SI)(BX*1), AX; CMPQ AX, -8(DI)(BX*1); JMP out
small:
	TESTQ BX, BX; JEQ out
	DECQ BX; MOVB (SI)(BX*1), AX; CMPB AX, (DI)(BX*1); JEQ small
out:
	SETEQ ret+32(FP); RET

TEXT ·MatchLen(SB), NOSPLIT, $0-56
	MOVQ a_base+0(FP), AX; MOVQ b_base+24(FP), CX; MOVQ a_len+8(FP), DX; MOVQ b_len+32(FP), BX
	CMPQ BX, DX; CMOVQCS BX, DX; XORL SI, SI
	CMPL DX, $8; JB four
eight:
	MOVQ (AX)(SI*1), BX; XORQ (CX)(SI*1), BX; JZ next
	TZCNTQ BX, BX; SARQ $3, BX; LEAL (SI)(BX*1), SI; JMP done
next:
	LEAL -8(DX), DX; LEAL 8(SI), SI; CMPL DX, $8; JAE eight
four:
	CMPL DX, $4; JB one
	MOVL (AX)(SI*1), BX; CMPL (CX)(SI*1), BX; JNE one
	LEAL -4(DX), DX; LEAL 4(SI), SI
one:
	CMPL DX, $1
	JB done // BUG: NOP
	MOVB (AX)(SI*1), BL // HERE
	CMPB (CX)(SI*1), BL; JNE done
	LEAL 1(SI), SI
done:
	MOVQ SI, ret+48(FP); RET

DATA digits<>+0(SB)/8, $"01234567"
DATA digits<>+8(SB)/8, $"89abcdef"
GLOBL digits<>(SB), RODATA|NOPTR, $16

TEXT ·Hex(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ dst_len+8(FP), DX; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX
	SHRQ $1, DX; CMPQ DX, CX; CMOVQLT DX, CX; LEAQ digits<>(SB), R8; XORQ BX, BX
loop:
	CMPQ BX, CX; JGE done
	MOVBLZX (SI)(BX*1), AX // BUG: MOVBLSX (SI)(BX*1), AX
	MOVL AX, DX; SHRL $4, AX; ANDL $15, DX
	MOVB (R8)(AX*1), AX // HERE
	MOVB (R8)(DX*1), DX; MOVB DL, AH; MOVW AX, (DI)(BX*2); INCQ BX; JMP loop
done:
	RET

TEXT ·Widen(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX
	CMPQ dst_len+8(FP), CX; JB done
loop:
	SUBQ $8, CX; JB done
	VPMOVZXBD (SI), Y0 // BUG: VPMOVZXBW (SI), Y0
	VMOVDQU Y0, (DI); ADDQ $8, SI; ADDQ $32, DI; JMP loop
done:
	RET

TEXT ·Filter(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX; XORQ AX, AX; XORQ BX, BX
	CMPQ CX, dst_len+8(FP); JGT done
loop:
	CMPQ BX, CX; JGE done
	MOVL (SI)(BX*4), DX
	MOVL DX, (DI)(AX*4) // HERE
	XORL R8, R8; TESTL DX, DX; SETNE R8
	ADDQ R8, AX // BUG: LEAQ (AX)(R8*2), AX
	INCQ BX; JMP loop
done:
	MOVQ AX, ret+48(FP); RET

TEXT ·Dedupe(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), SI; MOVQ x_len+8(FP), CX; LEAQ 4(SI), DI; JMP test
loop:
	MOVL 4(SI), AX
	MOVL AX, (DI) // HERE
	LEAQ 4(DI), DX // BUG: LEAQ 8(DI), DX
	CMPL AX, (SI); CMOVQNE DX, DI; ADDQ $4, SI
test:
	DECQ CX; JG loop
	SUBQ x_base+0(FP), DI; MOVQ DI, ret+24(FP); RET

TEXT ·Merge(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI; MOVQ a_base+24(FP), SI; MOVQ b_base+48(FP), DX
	MOVQ a_len+32(FP), R8; MOVQ b_len+56(FP), R9
	LEAQ (R8)(R9*1), AX // BUG: MOVQ R8, AX
	CMPQ AX, dst_len+8(FP); JGT done
	LEAQ (SI)(R8*8), R8; LEAQ (DX)(R9*8), R9
loop:
	CMPQ SI, R8; JAE done
	CMPQ DX, R9; JAE done
	MOVQ (SI), AX; MOVQ (DX), BX; CMPQ AX, BX; JA second
	MOVQ AX, (DI) // HERE
	ADDQ $8, SI; ADDQ $8, DI; JMP loop
second:
	MOVQ BX, (DI); ADDQ $8, DX; ADDQ $8, DI; JMP loop
done:
	RET

TEXT ·Gather(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI; MOVQ table_base+24(FP), R8; MOVQ index_base+48(FP), SI; XORQ BX, BX
loop:
	CMPQ BX, dst_len+8(FP); JGE done
	CMPQ BX, index_len+56(FP); JGE done
	MOVLQSX (SI)(BX*4), AX; CMPQ AX, table_len+32(FP)
	JAE done // BUG: JGE done
	MOVQ (R8)(AX*8), AX // HERE
	MOVQ AX, (DI)(BX*8); INCQ BX; JMP loop
done:
	RET

TEXT ·Varint(SB), NOSPLIT, $0-40
	MOVQ b_base+0(FP), SI; MOVQ b_len+8(FP), DX; XORQ AX, AX; XORQ BX, BX; XORQ CX, CX
loop:
	CMPQ BX, DX // BUG: CMPQ BX, $10
	JEQ done
	MOVBQZX (SI)(BX*1), R8 // HERE
	INCQ BX; MOVQ R8, R9; ANDQ $127, R9; SHLQ CX, R9; ORQ R9, AX; ADDQ $7, CX
	TESTB R8, R8; JMI loop
done:
	MOVQ AX, v+24(FP); MOVQ BX, n+32(FP); RET

TEXT ·PutVarint(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), DI; MOVQ v+8(FP), AX; XORQ BX, BX
loop:
	CMPQ AX, $128; JB last
	CMPQ BX, $9 // BUG: CMPQ BX, $10
	JEQ last
	MOVQ AX, CX; ORB $128, CX; MOVB CX, (DI)(BX*1); SHRQ $7, AX; INCQ BX; JMP loop
last:
	MOVB AX, (DI)(BX*1) // HERE
	INCQ BX; MOVQ BX, ret+16(FP); RET

TEXT ·Literal(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI; MOVQ dst_len+8(FP), R8; ADDQ DI, R8
	MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), R9; ADDQ SI, R9
token:
	CMPQ SI, R9; JAE done
	MOVBQZX (SI), CX; INCQ SI
	MOVQ R9, AX; SUBQ SI, AX; CMPQ CX, AX; JA done
	MOVQ R8, BX; SUBQ DI, BX; CMPQ CX, BX; JA done
	CMPQ CX, $16; JA slow
	CMPQ AX, $16; JB slow
	CMPQ BX, $16 // BUG: CMPQ BX, $8
	JB slow
	MOVOU (SI), X0
	MOVOU X0, (DI) // HERE
	ADDQ CX, SI; ADDQ CX, DI; JMP token
slow:
	REP; MOVSB
	JMP token
done:
	SUBQ dst_base+0(FP), DI; MOVQ DI, ret+48(FP); RET

TEXT ·Append(SB), NOSPLIT, $0-56
	MOVQ b_base+0(FP), DI; MOVQ b_len+8(FP), CX; MOVQ b_cap+16(FP), DX
	CMPQ CX, DX
	JGE full // BUG: JGT full
	INCQ CX
full:
	MOVQ DI, ret_base+32(FP); MOVQ CX, ret_len+40(FP); MOVQ DX, ret_cap+48(FP)
	RET // HERE

TEXT ·Double(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX
wide:
	CMPQ CX, $8; JL narrow
	MOVQ (SI), X0; PUNPCKLBW X0, X0; MOVOU X0, (DI); ADDQ $8, SI; ADDQ $16, DI; SUBQ $8, CX; JMP wide
narrow:
	TESTQ CX, CX; JE done
	MOVB (SI), AL; MOVB AL, AH
	MOVW AX, (DI) // BUG: MOVL AX, (DI)
	INCQ SI; ADDQ $2, DI; DECQ CX; JMP narrow
done:
	RET

TEXT ·Dot(SB), NOSPLIT, $0-56
	MOVQ x_base+0(FP), AX; MOVQ y_base+24(FP), CX; MOVQ x_len+8(FP), DX; VXORPD Y0, Y0, Y0
block:
	CMPQ DX, $8; JL tail
	VMOVUPD (AX), Y1; VMOVUPD 32(AX), Y2; VFMADD231PD (CX), Y1, Y0; VFMADD231PD 32(CX), Y2, Y0
	ADDQ $64, AX; ADDQ $64, CX; SUBQ $8, DX; JMP block
tail:
	CMPQ DX, $0; JE done
	VMOVSD (AX), X1
	VFMADD231SD (CX), X1, X0 // BUG: VFMADD231PD (CX), X1, X0
	ADDQ $8, AX; ADDQ $8, CX; DECQ DX; JMP tail
done:
	VZEROUPPER; MOVSD X0, ret+48(FP); RET

TEXT ·Prefix(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), DI; MOVQ n+24(FP), CX; XORQ AX, AX
loop:
	CMPQ AX, CX
	JEQ done // BUG: JHI done
	MOVB $0, (DI)(AX*1) // HERE
	INCQ AX; JMP loop
done:
	RET

TEXT ·Unhex(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX
loop:
	CMPQ CX, $2 // BUG: CMPQ CX, $1
	JLT done
	MOVWLZX (SI), AX // HERE
	MOVB AX, (DI); ADDQ $2, SI; INCQ DI; SUBQ $2, CX; JMP loop
done:
	RET

TEXT ·CountBits(SB), NOSPLIT, $0-40
	MOVQ bits_base+0(FP), SI; MOVQ n+24(FP), CX; XORQ AX, AX
	ADDQ $63, CX // BUG: ADDQ $64, CX
	SHRQ $6, CX; JZ done
loop:
	POPCNTQ (SI), DX // HERE
	ADDQ DX, AX; ADDQ $8, SI; DECQ CX; JNZ loop
done:
	MOVQ AX, ret+32(FP); RET

TEXT ·Pack(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX; XORQ BX, BX
loop:
	CMPQ BX, CX; JGE done
	MOVQ BX, DX
	SHRQ $3, DX // BUG: SHRQ $2, DX
	MOVB (SI)(BX*1), AX
	ORB AX, (DI)(DX*1) // HERE
	INCQ BX; JMP loop
done:
	RET
