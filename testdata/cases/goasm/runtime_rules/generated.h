#line 1 "generated.tmpl"
	MOVQ $0, (AX) // FAULT E804
