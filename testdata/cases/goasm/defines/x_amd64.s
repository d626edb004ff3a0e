#include "textflag.h"

TEXT ·Clear(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
#ifdef WIDE
	MOVQ $0, (AX)
#else
	MOVL $0, (AX)
#endif
	RET
