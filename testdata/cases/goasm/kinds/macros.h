#define FLIP(at) \
	MOVOU at(SI), X0 \
	MOVOU X0, at(SI)

// MOVUPS (SI), X0
#define LOAD16 BYTE $0x0F; WORD $0x0610
