#include "textflag.h"

GLOBL ·shared(SB), DUPOK|RODATA, $8
