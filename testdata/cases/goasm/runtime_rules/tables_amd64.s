#include "textflag.h"
#include "funcdata.h"

TEXT ·Adjusted(SB), NOSPLIT, $0 // FAULT E809
	JMP push
	ADJSP $-8
push:
	PUSHQ AX
	POPQ AX
	JMP done
	ADJSP $8
done:
	RET

TEXT ·Flagged(SB), NOSPLIT, $0 // FAULT E809
	JMP push
	POPFQ
push:
	PUSHQ AX
	POPQ AX
	JMP done
	PUSHFQ
done:
	RET

TEXT ·Miscounted(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	JMP push
load:
	MOVQ (AX), AX // FAULT E806
	JMP pop
push:
	PUSHQ $1
	JMP load
pop:
	POPQ AX
	RET

TEXT ·Swapped(SB), NOSPLIT, $32-8
	MOVQ p+0(FP), AX
	LEAQ 8(SP), BX
	XCHGQ SP, BX // FAULT E806
	MOVQ (AX), AX
	XCHGQ SP, BX
	RET

TEXT loadAndStop<>(SB), NOSPLIT, $0
	MOVQ (AX), AX
	UD2

TEXT ·PushedJump(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	PUSHQ $1 // FAULT E806
	JMP loadAndStop<>(SB)

TEXT ·CountedOK(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	PUSHQ SI
	MOVQ b_len+8(FP), CX
loop:
	DECQ CX
	JLT done
	PUSHQ CX
	MOVB (SI)(CX*1), CX
	POPQ CX
	JMP loop
done:
	POPQ SI
	RET

TEXT ·Compared(SB), 0, $0
	CMPW AX, SP
	CALL ·grow(SB) // FAULT E809
	RET

TEXT ·Tested(SB), 0, $0
	TESTB AX, SP
	CALL ·grow(SB) // FAULT E809
	RET

TEXT ·Context(SB), NEEDCTXT, $4096-0 // FAULT E809
	RET

DATA table<>(SB)/8, $0x100000001
DATA table<>+8(SB)/1, $1
GLOBL table<>(SB), RODATA, $9

TEXT ·Deferring(SB), NOSPLIT, $16-8 // FAULT E809
	FUNCDATA $FUNCDATA_OpenCodedDeferInfo, table<>(SB)
	MOVQ p+0(FP), AX
	MOVQ (AX), AX
	RET

TEXT ·Mapped(SB), 0, $4096-8 // FAULT E809
	FUNCDATA $FUNCDATA_ArgsPointerMaps, table<>(SB)
	RET

TEXT ·Described(SB), 0, $0 // FAULT E809
	FUNCDATA $FUNCDATA_ArgInfo, table<>(SB)
	CALL ·grow(SB)
	RET

TEXT empty<>(SB), NOSPLIT, $0
	RET

TEXT ·Odd(SB), NOSPLIT, $-4-4 // FAULT E809
	MOVL $1, 12(SP)
	RET
	CALL empty<>(SB)

TEXT ·NegativeOK(SB), NOSPLIT, $-8-8
	MOVQ p+0(FP), AX
	MOVQ $1, (AX)
	RET

GLOBL ·nothing<>(SB), NOPTR, $8

TEXT ·Data(SB), 0, $0
	CALL ·nothing<>(SB) // FAULT E809
	RET

TEXT ·Namesake<>(SB), NOSPLIT, $0 // FAULT E809
	RET

TEXT ·Namesake(SB), NOSPLIT, $0 // FAULT E809
	RET

TEXT ·Locked(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	LOCK // FAULT E808
	ADDQ (AX), BX
	RET

TEXT ·LockedOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	LOCK; XADDQ BX, (AX)
	LOCK; XCHGQ (AX), BX
	RET

TEXT ·Shifted(SB), NOSPLIT, $0
	MOVQ SP, BX
	SHLQ $20, CX, SPB // FAULT E809
	MOVQ BX, SP
	RET

TEXT ·Prefixed(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	BYTE $0xF2; BYTE $0xF3; BYTE $0x0F; BYTE $0x11; BYTE $0x00 // FAULT E809
	RET

TEXT ·PrefetchOK(SB), NOSPLIT, $0
	BYTE $0x0F; BYTE $0x0D; BYTE $0x8F; LONG $512 // PREFETCHW 512(DI)
	RET

TEXT ·Unwound(SB), 0, $0-8 // FAULT E809
	CMPQ n+0(FP), $0
	JEQ work
	JMP tail
done:
	RET
tail:
	POPQ BP
	JMP ·onward(SB)
work:
	CALL ·pause(SB)
	JMP done

TEXT ·UnwoundOK(SB), 0, $0-8
	CMPQ n+0(FP), $0
	JEQ work
	RET ·onward(SB)
work:
	CALL ·pause(SB)
	RET
