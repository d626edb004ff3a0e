#include "textflag.h"
#include "funcdata.h"

TEXT ·Xchg(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), DI
	MOVQ n+8(FP), AX
	XCHGL AX, AX
	SHRQ $24, AX
	MOVB $1, (DI)(AX*1) // FAULT E801
	RET

TEXT ·Header(SB), $8-8
	NO_LOCAL_POINTERS
	MOVQ d+0(FP), AX
	MOVQ 8(AX), CX
	MOVQ CX, 0(SP)
	CALL ·shrink(SB) // FAULT E809
	MOVQ 0(SP), CX
	TESTQ CX, CX
	JEQ d
	MOVQ d+0(FP), AX
	MOVQ (AX), DI
	MOVB $1, -1(DI)(CX*1)
d:
	RET

TEXT h<>(SB), NOSPLIT|NOFRAME, $0
	CALL ·grow(SB)
	RET

TEXT ·StaleDeep(SB), $16-8
	NO_LOCAL_POINTERS
	MOVQ p+0(FP), AX
	MOVQ AX, 8(SP)
	CALL h<>(SB)
	MOVQ 8(SP), AX
	MOVB $1, (AX) // FAULT E804
	RET

TEXT ·NotABIInternal(SB), NOSPLIT, $0-8
	MOVQ $1, (AX) // FAULT E804
	RET

TEXT ·NilField(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	ADDQ $8, AX
	MOVQ AX, ret+8(FP)
	RET // FAULT E807

TEXT ·BadSlot(SB), $8-8
	NO_LOCAL_POINTERS
	MOVQ $1, p+0(FP)
	CALL ·grow(SB) // FAULT E807
	RET

TEXT ·EndSlice(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), AX
	ADDQ $8, AX
	MOVQ AX, ret+8(FP)
	MOVQ $0, ret_len+16(FP)
	MOVQ $0, ret_cap+24(FP)
	RET // FAULT E807

TEXT ·OpaqueSlot(SB), $8-8
	NO_LOCAL_POINTERS
	MOVQ $1, p+0(FP)
	CALL ·grow(SB) // FAULT E809
	RET
