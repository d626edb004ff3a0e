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
	MOVOU X0, (DI) // FAULT E807
done:
	RET

TEXT ·Field(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), DI
	MOVB $0xFF, 8(DI) // FAULT E807
	RET

TEXT ·BesideOK(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), DI
	MOVBQZX 8(DI), AX
	MOVQ AX, (DI)
	RET

TEXT ·Variable(SB), NOSPLIT, $0
	MOVB $2, ·ready(SB) // FAULT E807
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

TEXT ·SetOK(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), DI
	CMPQ n+8(FP), $0
	SETGT (DI)
	XORB $1, (DI)
	RET

TEXT ·FieldOK(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), DI
	MOVB $1, 8(DI)
	MOVQ $0x7F01, 8(DI)
	RET

TEXT ·VariableOK(SB), NOSPLIT, $0-1
	MOVB ·ready(SB), AX
	MOVB $1, ·ready(SB)
	MOVB AX, ret+0(FP)
	RET

TEXT ·LookUpOK(SB), NOSPLIT, $0-17
	MOVQ table+0(FP), SI
	MOVBQZX x+8(FP), AX
	MOVB (SI)(AX*1), AX
	MOVB AX, ret+16(FP)
	RET

TEXT ·LookUp(SB), NOSPLIT, $0-17
	MOVQ table+0(FP), SI
	MOVBQZX x+8(FP), AX
	MOVB (SI)(AX*1), AX
	MOVB AX, ret+16(FP)
	RET // FAULT E807

TEXT ·PaddedOK(SB), NOSPLIT, $0-16
	MOVQ s+0(FP), DI
	MOVQ i+8(FP), CX
	ANDQ $63, CX
	MOVB $0x80, (DI)(CX*1)
	RET

TEXT ·Overrun(SB), NOSPLIT, $0-16
	MOVQ s+0(FP), DI
	MOVQ i+8(FP), CX
	ANDQ $63, CX
	MOVB $0x80, 1(DI)(CX*1) // FAULT E807
	RET

TEXT ·Widely(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DI
	MOVL $0x02010101, 4(DI) // FAULT E807
	RET

TEXT ·WidelyOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DI
	MOVL $0x01010001, 4(DI)
	RET

TEXT ·Beside(SB), NOSPLIT, $0-25
	MOVQ s_base+0(FP), SI
	CMPQ s_len+8(FP), $0
	JEQ done
	MOVB (SI), AX
	MOVB AX, 8(SI) // FAULT E807
done:
	RET

TEXT ·Either(SB), NOSPLIT, $0-24
	MOVQ p+0(FP), DI
	CMPQ n+16(FP), $0
	JEQ store
	MOVQ q+8(FP), DI
store:
	MOVB $2, (DI) // FAULT
	RET

TEXT ·Bytes(SB), NOSPLIT, $0-32
	MOVQ $0, ret+24(FP)
	CMPQ b_len+8(FP), $0
	JEQ done
	MOVQ b_base+0(FP), AX
	MOVQ AX, ret+24(FP)
done:
	RET // FAULT E807

#define EACH(step) \
	MOVQ dst_base+0(FP), DI; MOVQ src_base+24(FP), SI; MOVQ src_len+32(FP), CX; \
loop: \
	DECQ CX; JLT done; MOVB (SI)(CX*1), AX; step; MOVB AX, (DI)(CX*1); JMP loop; \
done: \
	RET

TEXT ·ZerosOK(SB), NOSPLIT, $0-48
	EACH(NEGB AX; SETEQ AX)

TEXT ·CopyOK(SB), NOSPLIT, $0-48
	EACH(NOP)

TEXT ·Copy(SB), NOSPLIT, $0-48
	EACH(NOP) // FAULT E807

#define FORWARD(f) \
	NO_LOCAL_POINTERS; MOVQ n+0(FP), AX; MOVQ AX, (SP); CALL f(SB); MOVB 8(SP), AX

TEXT ·ForwardedOK(SB), 0, $16-9
	FORWARD(·isSmall)
	MOVB AX, ret+8(FP)
	RET

TEXT ·Forwarded(SB), 0, $16-9
	FORWARD(·small)
	MOVB AX, ret+8(FP)
	RET // FAULT E807

// The flags say nothing of a call's result.
TEXT ·FlagsOfCall(SB), 0, $16-16
	FORWARD(·isSmall)
	JNE done
	MOVBQZX AX, AX
	MOVQ table+8(FP), BX
	MOVB (BX)(AX*1), AX // FAULT E801
done:
	RET
