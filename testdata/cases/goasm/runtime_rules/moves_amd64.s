#include "funcdata.h"

TEXT ·InTwoArguments(SB), 0, $0-16
	MOVQ p+0(FP), AX
	MOVQ AX, a+8(FP)
	CALL ·pause(SB)
	MOVQ a+8(FP), AX
	MOVQ $7, (AX) // FAULT E804
	RET

TEXT ·InTwoLocals(SB), 0, $16-8
	NO_LOCAL_POINTERS
	MOVL AX, 8(SP)
	MOVL AX, 12(SP)
	MOVQ p+0(FP), AX
	MOVQ SP, BX
	MOVQ AX, 8(BX)
	CALL ·pause(SB)
	MOVQ SP, BX
	MOVQ 8(BX), AX
	MOVQ $7, (AX) // FAULT E804
	RET

TEXT ·BesideNarrow(SB), 0, $0-24
	MOVQ p+0(FP), AX
	MOVQ AX, a+8(FP)
	MOVL $0, a+8(FP)
	MOVQ AX, f+12(FP)
	CALL ·pause(SB)
	MOVQ f+12(FP), AX
	MOVQ $7, (AX) // FAULT E804
	RET

TEXT ·BetweenCallsOK(SB), 0, $16-24
	NO_LOCAL_POINTERS
	MOVQ $0, i-8(SP)
loop:
	MOVQ i-8(SP), CX
	CMPQ CX, b_len+8(FP)
	JGE done
	MOVQ b_base+0(FP), AX
	MOVQ AX, p-16(SP)
	MOVQ p-16(SP), BX
	MOVB $0, (BX)(CX*1)
	INCQ i-8(SP)
	CALL ·pause(SB)
	JMP loop
done:
	RET

TEXT ·PrivatePointer(SB), 0, $0-32
	MOVQ n+24(FP), AX
	MOVQ AX, t_loc+16(FP)
	CALL ·pause(SB) // FAULT E809
	RET

TEXT ·PrivateString(SB), 0, $0-48
	MOVQ n+40(FP), AX
	MOVQ AX, u_username_base+0(FP)
	CALL ·pause(SB) // FAULT E809
	RET
