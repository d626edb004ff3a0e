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
	CALL ·grow(SB) // FAULT E809
	RET

TEXT ·Nested(SB), $8-0
	NO_LOCAL_POINTERS
	CALL h<>(SB)
	RET

TEXT ·Stale(SB), $16-8
	NO_LOCAL_POINTERS
	MOVQ p+0(FP), AX
	MOVQ AX, 8(SP)
	CALL ·grow(SB)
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

TEXT anyName<>(SB), NOSPLIT, $0 // FAULT E809
	RET

TEXT ·Shadowed(SB), NOSPLIT, $0
	JMP anyName(SB) // FAULT E809

TEXT ·Generated(SB), NOSPLIT, $0
#include "generated.h"
	RET

#define TIMES4(x) x; x; x; x
#define TIMES256(x) TIMES4(TIMES4(TIMES4(TIMES4(x))))

TEXT ·Pushes(SB), 0, $256-0
	TIMES256(PUSHQ AX) // FAULT E802
	TIMES256(POPQ AX)
	RET

TEXT ·Skewed(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), AX
	INCQ AX
	MOVQ AX, ret+24(FP)
	RET // FAULT E807

TEXT ·Escapes(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ AX, ret+8(FP)
	RET // FAULT E807

TEXT ·Blank(SB), NOSPLIT, $0-16
	MOVQ a+0(FP), AX
	MOVQ b+8(FP), BX
	MOVB (AX), CL
	MOVB CL, 8000(BX) // FAULT E804
	RET

GLOBL ·shared(SB), DUPOK|NOPTR, $8

TEXT ·Twice(SB), NOSPLIT, $0
	MOVQ $0, ·shared(SB) // FAULT E803
	RET

TEXT ·Absolute(SB), NOSPLIT, $0
	JMP 7 // FAULT E809
	RET

GLOBL local<>(SB), TLSBSS, $8

TEXT ·Thread(SB), NOSPLIT, $0
	MOVQ $0, local<>(SB) // FAULT E801
	RET

TEXT isEmpty<>(SB), NOSPLIT, $8
	TESTQ CX, CX
	RET

TEXT ·FramedFlags(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), CX
	CALL isEmpty<>(SB)
	JEQ done
	MOVB (SI), AX // FAULT E801
done:
	RET

TEXT ·HighByte(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DI
	NOTL BH // FAULT E809
	MOVQ $0, (DI)
	RET

TEXT ·MoveLarge(SB), NOSPLIT, $24-16
	MOVQ p+0(FP), AX; MOVQ AX, (SP); MOVQ q+8(FP), AX; MOVQ AX, 8(SP); MOVQ $8192, 16(SP)
	CALL runtime·memmove(SB) // FAULT E809
	RET

TEXT ·NoMap(SB), 0, $16-0
	CALL ·grow(SB) // FAULT E807
	RET

TEXT ·Key(SB), NOSPLIT, $0-24
	MOVQ key_base+0(FP), AX; LEAQ ·key(SB), BX; CMPQ key_len+8(FP), $3; JLT done
	MOVQ AX, CX; ANDQ $8, CX; ADDQ CX, AX; ADDQ CX, BX
	PXOR (AX), X0
	PXOR (BX), X0 // FAULT E805
done:
	RET

TEXT ·Direction(SB), NOSPLIT, $0
	STD
	RET // FAULT E809

TEXT ·BelowNil(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI; LEAQ -8(SI), DI; CMPQ DI, SI; JB done
	MOVQ $0, (AX) // FAULT E804
done:
	RET

TEXT ·RawConversion(SB), NOSPLIT, $0-8
	BYTE $0xC4; BYTE $0xE1; BYTE $0xFB; BYTE $0x2C; BYTE $0xC0 // VCVTTSD2SIQ X0, AX
	SHRQ $29, AX; MOVQ p+0(FP), BX
	MOVB (BX)(AX*1), AX // FAULT E801
	RET

TEXT ·Kept(SB), NOSPLIT, $0-8
	JMP ·keep(SB) // FAULT E809

DATA onePointer<>(SB)/8, $0x100000001
DATA onePointer<>+8(SB)/1, $1
GLOBL onePointer<>(SB), RODATA, $9

TEXT ·OwnMap(SB), 0, $8-0 // FAULT E809
	FUNCDATA $FUNCDATA_LocalsPointerMaps, onePointer<>(SB)
	MOVQ $1, (SP)
	CALL ·grow(SB)
	RET

TEXT ·Truncated(SB), NOSPLIT, $0
	LONG $0x3079E2C4 // FAULT E809
	ADDB AL, BL
	RET

TEXT ·NilBackwards(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DI
	STD // FAULT E809
	STOSB
	CLD
	RET

TEXT ·Unsized(SB), 0, $4096 // FAULT E807
	MOVQ p+0(FP), AX
	MOVQ $7, (AX)
	RET

TEXT ·UnsizedCall(SB), NOSPLIT, $8-0
	NO_LOCAL_POINTERS
	CALL ·grow(SB) // FAULT E807
	MOVQ p+0(FP), AX
	MOVQ $7, (AX)
	RET

TEXT ·LostSP(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVQ $0x123456, BX
	XCHGQ SP, BX // FAULT E806
	MOVQ (AX), AX
	MOVQ BX, SP
	RET

TEXT ·AlignedSPOK(SB), NOSPLIT, $64-8
	MOVQ p+0(FP), AX
	MOVQ SP, BX
	ADDQ $31, SP
	ANDQ $-32, SP
	MOVQ (AX), AX
	VMOVDQA Y0, (SP)
	MOVQ BX, SP
	RET

TEXT ·MovedSP(SB), 0, $16-0
	NO_LOCAL_POINTERS
	ADDQ $8, SP
	SUBQ $8, SP
	CALL ·grow(SB) // FAULT E809
	RET

TEXT linkedHelper(SB), NOSPLIT, $0 // FAULT E809
	MOVQ $0, (AX)
	RET

TEXT ·LinkedOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	JMP linkedHelper(SB)

TEXT skipped<>(SB), NOSPLIT, $0 // FAULT E809
	RET
	MOVQ $0, 800(AX)
	RET

TEXT ·Inside(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	CALL skipped<>+1(SB) // FAULT E809
	RET

TEXT ·ScratchBP(SB), 0, $0
	MOVQ $1, BP // FAULT E806
	CALL ·grow(SB)
	RET

TEXT ·RestoredBPOK(SB), 0, $0
	MOVQ BP, BX
	MOVQ $3, BP
loop:
	DECQ BP
	JNE loop
	MOVQ BX, BP
again:
	CALL ·grow(SB)
	TESTQ AX, AX
	JNE again
	RET

TEXT ·Top(SB), TOPFRAME, $0 // FAULT E809
	CALL ·grow(SB)
	RET

TEXT ·Unbalanced(SB), 0, $16
	NO_LOCAL_POINTERS
	JMP call
	POPQ AX
call:
	CALL ·grow(SB) // FAULT E809
	JMP done
	PUSHQ AX
done:
	RET

TEXT ·OwnObjects(SB), 0, $0 // FAULT E809
	FUNCDATA $FUNCDATA_StackObjects, onePointer<>(SB)
	CALL ·grow(SB)
	RET

TEXT hook<>(SB), NOSPLIT, $0 // FAULT E809
	MOVQ $0, (AX)
	RET

DATA closure<>(SB)/8, $hook<>(SB)
GLOBL closure<>(SB), NOPTR, $8
DATA ·Hook(SB)/8, $closure<>(SB)
GLOBL ·Hook(SB), NOPTR, $8 // FAULT E809

TEXT ·HookedOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	JMP hook<>(SB)

TEXT ·Rehook(SB), NOSPLIT, $0
	MOVQ $1, closure<>(SB) // FAULT E803
	RET

GLOBL os·Args(SB), NOPTR, $24 // FAULT E809

TEXT ·Foreign(SB), NOSPLIT, $0
	MOVQ $1, os·Args(SB) // FAULT E803
	RET

TEXT anyones(SB), NOSPLIT|DUPOK, $0
	RET

TEXT ·Duplicate(SB), NOSPLIT, $0
	JMP anyones(SB) // FAULT E809

GLOBL plainWord(SB), NOPTR, $8 // FAULT E809

TEXT ·Renamed(SB), NOSPLIT, $0
	MOVQ $1, plainWord(SB) // FAULT E803
	RET

TEXT ·Dropped(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DX
	MOVQ SP, BX
	IMULQ AX, SPB // FAULT E809
	MOVQ BX, SP
	MOVQ $0, (DX)
	RET

TEXT ·SunkSP(SB), NOSPLIT, $720-8
	MOVQ p+0(FP), AX
	SUBQ $512, SP // FAULT E806
	MOVQ (AX), AX
	ADDQ $512, SP
	RET

TEXT ·Retype(SB), NOSPLIT, $0-24
	MOVQ v+0(FP), AX
	MOVQ $0, (AX) // FAULT
	RET

TEXT ·Reflag(SB), NOSPLIT, $0-8
	MOVQ v+0(FP), AX
	MOVQ $0, 16(AX) // FAULT
	RET
