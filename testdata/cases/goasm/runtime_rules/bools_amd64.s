#include "textflag.h"
#include "funcdata.h"

TEXT ·Masked(SB), NOSPLIT, $0-9
	MOVQ x+0(FP), AX
	ANDQ $0x80, AX
	MOVB AX, ret+8(FP)
	RET // FAULT E807

TEXT ·Unset(SB), NOSPLIT, $0-9
	CMPQ x+0(FP), $0
	JEQ done
	MOVB $1, ret+8(FP)
done:
	RET // FAULT E807

TEXT ·ShiftedOK(SB), NOSPLIT, $0-9
	MOVQ x+0(FP), AX
	SHRQ $63, AX
	MOVB AX, ret+8(FP)
	RET

TEXT ·WideStoreOK(SB), NOSPLIT, $0-9
	XORL AX, AX
	CMPQ x+0(FP), $0
	SETEQ AX
	MOVQ AX, ret+8(FP)
	RET

TEXT ·EarlyOK(SB), NOSPLIT, $0-25
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	MOVB $0, ret+24(FP)
loop:
	DECQ CX
	JLT done
	CMPB (SI)(CX*1), $0
	JNE loop
	MOVB $1, ret+24(FP)
done:
	RET

TEXT ·InRegisterOK(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	XORL AX, AX
loop:
	DECQ CX
	JLT done
	CMPB (SI)(CX*1), $0
	JNE loop
	MOVL $1, AX
done:
	MOVQ CX, n+24(FP)
	MOVB AX, found+32(FP)
	RET

TEXT ·NegatedOK(SB), NOSPLIT, $0-9
	MOVB b+0(FP), AX
	XORB $1, AX
	MOVB AX, ret+8(FP)
	RET

TEXT ·BothOK(SB), NOSPLIT, $0-17
	MOVQ p+0(FP), AX
	CMPQ (AX), $0
	SETEQ AX
	CMPQ n+8(FP), $0
	SETEQ BX
	ANDB BX, AX
	MOVB AX, ret+16(FP)
	RET

TEXT ·IndexOK(SB), NOSPLIT, $0-16
	MOVBQZX b+0(FP), AX
	MOVQ table+8(FP), BX
	MOVB (BX)(AX*1), AX
	RET

TEXT ·Pair(SB), NOSPLIT, $0-2 // FAULT E809
	MOVW $-1, ret+0(FP)
	RET

TEXT ·Reinterpreted(SB), NOSPLIT, $0-16 // FAULT E809
	MOVQ p+0(FP), AX
	MOVQ AX, ret+8(FP)
	RET

TEXT ·Flags(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), DI
	CMPQ b_len+8(FP), $16
	JLT done
	PCMPEQB X1, X0
	MOVOU X0, (DI) // FAULT E809
done:
	RET

TEXT ·Field(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), DI
	MOVB $0xFF, 8(DI) // FAULT E809
	RET

TEXT ·BesideOK(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), DI
	MOVBQZX 8(DI), AX
	MOVQ AX, (DI)
	RET

TEXT ·Variable(SB), NOSPLIT, $0
	MOVB $2, ·ready(SB) // FAULT E809
	RET

TEXT ·Passed(SB), 0, $8-1
	NO_LOCAL_POINTERS
	MOVB x+0(FP), AX
	MOVB AX, (SP)
	CALL ·note(SB) // FAULT E807
	RET

TEXT ·PassedOK(SB), 0, $8-1
	NO_LOCAL_POINTERS
	CMPB x+0(FP), $0
	SETNE (SP)
	CALL ·note(SB)
	RET

TEXT ·Jumped(SB), NOSPLIT, $0-1
	NOTB b+0(FP)
	JMP ·note(SB) // FAULT E807

TEXT ·JumpedOK(SB), NOSPLIT, $0-1
	JMP ·note(SB)

TEXT ·Retyped(SB), NOSPLIT, $0-1
	JMP ·note(SB) // FAULT E809
