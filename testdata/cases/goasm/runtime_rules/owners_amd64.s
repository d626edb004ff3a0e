#include "textflag.h"
#include "funcdata.h"

TEXT ·Rebuild(SB), NOSPLIT, $0-8
	MOVQ b+0(FP), AX
	CMPQ 16(AX), $0
	JEQ done
	MOVQ 8(AX), AX
	MOVB $1, (AX) // FAULT E804
done:
	RET

TEXT ·Forge(SB), NOSPLIT, $0-32 // FAULT E809
	MOVQ $0, ret+24(FP)
	CMPQ b_len+8(FP), $0
	JEQ done
	MOVQ b_base+0(FP), AX
	MOVQ AX, ret+24(FP)
done:
	RET

TEXT ·Reseed(SB), NOSPLIT, $0-24
	MOVQ s_base+0(FP), AX
	CMPQ s_len+8(FP), $0
	JEQ done
	MOVQ $0, (AX) // FAULT E803
done:
	RET

TEXT ·Seed(SB), NOSPLIT, $0-8 // FAULT E809
	RET

TEXT ·Passing(SB), 0, $8-0
	NO_LOCAL_POINTERS
	CALL ·sow(SB) // FAULT E809
	RET

TEXT ·Changing(SB), NOSPLIT, $0-8
	NOTQ s+0(FP)
	JMP ·sow(SB) // FAULT E809

TEXT ·Alias(SB), NOSPLIT, $0-16 // FAULT E809
	MOVQ p+0(FP), AX
	MOVQ AX, ret+8(FP)
	RET

TEXT ·CountOK(SB), NOSPLIT, $0-8
	MOVQ n+0(FP), AX
	LOCK; INCQ (AX)
	RET

TEXT ·ReadOK(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	MOVQ 8(AX), AX
	RET

GLOBL root<>(SB), NOPTR, $8
DATA ·Root(SB)/8, $root<>(SB)
GLOBL ·Root(SB), NOPTR, $8 // FAULT E809

TEXT ·Pointee(SB), NOSPLIT, $0
	MOVQ $0x123456, root<>(SB) // FAULT E803
	RET

GLOBL anyWord(SB), NOPTR|DUPOK, $8

TEXT ·Anyones(SB), NOSPLIT, $0
	MOVQ $1, anyWord(SB) // FAULT E803
	RET

DATA ·Flag(SB)/1, $2
GLOBL ·Flag(SB), NOPTR, $1 // FAULT E809
GLOBL ·Code(SB), NOPTR, $8 // FAULT E809
GLOBL ·Count(SB), NOPTR, $8

TEXT ·Page(SB), 0, $16-0
	NO_LOCAL_POINTERS
	MOVQ SP, AX
	ANDQ $2048, AX
	JNE done
	CALL ·grow(SB)
	MOVQ SP, AX
	ANDQ $2048, AX
	MOVB $1, (SP)(AX*1) // FAULT E802
done:
	RET

TEXT ·PageBits(SB), 0, $16-0
	NO_LOCAL_POINTERS
	MOVL SP, AX
	ANDL $4095, AX
	MOVQ AX, 8(SP)
	CALL ·grow(SB)
	MOVL SP, AX
	ANDL $4095, AX
	SUBQ 8(SP), AX
	MOVB $1, (SP)(AX*1) // FAULT E802
	RET

TEXT ·AlignedOK(SB), 0, $64-0
	NO_LOCAL_POINTERS
	CALL ·grow(SB)
	LEAQ 31(SP), AX
	ANDQ $-32, AX
	VMOVDQA Y0, (AX)
	RET

TEXT ·Successor(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ (SI), AX // FAULT E801
	RET
