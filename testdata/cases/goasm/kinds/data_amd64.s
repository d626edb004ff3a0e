#include "go_asm.h"
#include "textflag.h"

DATA table<>+0(SB)/8, $0x0706050403020100
DATA table<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL table<>(SB), RODATA|NOPTR, $16
GLOBL wide<>(SB), RODATA|NOPTR, $32

TEXT ·StringOK(SB), NOSPLIT, $0-40
	CMPQ s_len+8(FP), $0
	JEQ done
	CMPQ b_len+24(FP), $0
	JEQ done
	MOVQ s_base+0(FP), SI
	MOVQ b_base+16(FP), DI
	MOVB (SI), AX
	MOVB AX, (DI)
done:
	RET

TEXT ·StringBad(SB), NOSPLIT, $0-40
	CMPQ s_len+8(FP), $0
	JEQ done
	CMPQ b_len+24(FP), $0
	JEQ done
	MOVQ s_base+0(FP), SI
	MOVQ b_base+16(FP), DI
	MOVB (SI), AX
	MOVB AX, (SI) // FAULT E803
done:
	RET

TEXT ·TableOK(SB), NOSPLIT, $0-9
	MOVQ i+0(FP), AX
	ANDQ $15, AX
	LEAQ table<>(SB), BX
	MOVB (BX)(AX*1), AX
	MOVB AX, ret+8(FP)
	RET

TEXT ·TableBad(SB), NOSPLIT, $0-9
	MOVQ i+0(FP), AX
	ANDQ $31, AX
	LEAQ table<>(SB), BX
	MOVB (BX)(AX*1), AX // FAULT E801
	MOVB AX, ret+8(FP)
	RET

TEXT ·ConstantOK(SB), NOSPLIT, $0-0
	MOVQ table<>+8(SB), AX
	MOVQ AX, ·counter(SB)
	RET

TEXT ·ConstantBad(SB), NOSPLIT, $0-0
	MOVQ table<>+8(SB), AX
	MOVQ AX, table<>(SB) // FAULT E803
	RET

TEXT ·AlignedTableOK(SB), NOSPLIT, $0-0
	PXOR table<>(SB), X0
	RET

TEXT ·AlignedTableBad(SB), NOSPLIT, $0-0
	PXOR wide<>+8(SB), X0 // FAULT E805
	RET

TEXT ·GlobalOK(SB), NOSPLIT, $0-0
	INCQ ·counter(SB)
	RET

TEXT ·GlobalBad(SB), NOSPLIT, $0-0
	INCQ ·counter+8(SB) // FAULT E801
	RET

TEXT ·FieldOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVL $const_rounds, state_n(AX)
	RET

TEXT ·FieldBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVL $const_rounds, state__size(AX) // FAULT E801
	RET

TEXT ·NestedOK(SB), NOSPLIT, $0-9
	MOVQ p+0(FP), AX
	MOVQ state_buf(AX), SI
	MOVQ (state_buf+8)(AX), CX
	TESTQ CX, CX
	JEQ done
	MOVB -1(SI)(CX*1), AX
done:
	MOVB AX, ret+8(FP)
	RET

TEXT ·NestedBad(SB), NOSPLIT, $0-9
	MOVQ p+0(FP), AX
	MOVQ state_buf(AX), SI
	MOVQ (state_buf+16)(AX), CX
	TESTQ CX, CX
	JEQ done
	MOVB -1(SI)(CX*1), AX // FAULT E801
done:
	MOVB AX, ret+8(FP)
	RET

TEXT ·HeaderOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVOU X0, state_h(AX)
	RET

TEXT ·HeaderBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVOU X0, state_buf(AX) // FAULT E803
	RET

TEXT ·PointersOK(SB), NOSPLIT, $0-24
	CMPQ p_len+8(FP), $1
	JLT done
	MOVQ p_base+0(FP), AX
	MOVQ (AX), BX
done:
	RET

TEXT ·PointersBad(SB), NOSPLIT, $0-24
	CMPQ p_len+8(FP), $1
	JLT done
	MOVQ p_base+0(FP), AX
	MOVQ $1, (AX) // FAULT E803
done:
	RET

TEXT ·LaunderOK(SB), NOSPLIT, $16-8
	MOVQ p+0(FP), AX
	MOVQ AX, (SP)
	MOVOU (SP), X0
	MOVQ (SP), AX
	MOVQ (AX), AX
	RET

TEXT ·LaunderBad(SB), NOSPLIT, $16-8
	MOVQ p+0(FP), AX
	MOVQ AX, (SP)
	MOVOU X0, (SP)
	MOVQ (SP), AX
	MOVQ (AX), AX // FAULT E804
	RET

TEXT ·IntegerOK(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ (AX), AX
	RET

TEXT ·IntegerBad(SB), NOSPLIT, $0-16
	MOVQ n+8(FP), AX
	MOVQ (AX), AX // FAULT E804
	RET

TEXT ·UnsetOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	MOVQ (SI), AX
	RET

TEXT ·UnsetBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), SI
	MOVQ (DI), AX // FAULT E804
	RET

TEXT ·NilBranchOK(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), AX
	TESTQ AX, AX
	JNE done
	MOVQ b_base+8(FP), SI
	MOVQ $0, (AX)
done:
	RET

TEXT ·NilBranchBad(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), AX
	TESTQ AX, AX
	JNE done
	MOVQ b_base+8(FP), SI
	MOVB $0, (SI) // FAULT E801
done:
	RET

TEXT ·LargeOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	TESTB AX, (AX)
	MOVB $0, 5000(AX)
	RET

TEXT ·LargeBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVB $0, 5000(AX) // FAULT E804
	RET

TEXT ·LargeTestedOK(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	TESTQ AX, AX
	JEQ done
	MOVB $0, 5000(AX)
done:
	RET

TEXT ·LargeTestedBad(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	TESTQ AX, AX
	JMI done
	MOVB $0, 5000(AX) // FAULT E804
done:
	RET

TEXT ·CountedOK(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), DI
	MOVQ n+8(FP), CX
loop:
	MOVL $0, -4(DI)(CX*4)
	DECQ CX
	JNE loop
	RET

TEXT ·CountedBad(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), DI
	MOVQ n+8(FP), CX
loop:
	MOVL $0, 0(DI)(CX*4) // FAULT E801
	DECQ CX
	JNE loop
	RET
