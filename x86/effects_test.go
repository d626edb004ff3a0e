package x86

import "testing"

func TestEffects(t *testing.T) {
	m, x, y, z, k, r := Argument{Class: Memory}, Argument{Class: XMM}, Argument{Class: YMM}, Argument{Class: ZMM}, Argument{Class: Mask}, Argument{Class: General}
	for _, test := range []struct {
		name   string
		args   []Argument
		access Access
		spoils bool
	}{
		{"PXOR", []Argument{m, x}, Access{Size: 16, Alignment: 16}, false},
		{"MOVOU", []Argument{x, m}, Access{Size: 16, Writes: true}, false},
		{"ADDSD", []Argument{m, x}, Access{Size: 8}, false},
		{"UCOMISS", []Argument{m, x}, Access{Size: 4}, true},
		{"VPXOR", []Argument{m, y, y}, Access{Size: 32}, false},
		{"VMOVDQA", []Argument{y, m}, Access{Size: 32, Alignment: 32, Writes: true}, false},
		{"VPMOVZXBD", []Argument{m, y}, Access{Size: 8}, false},
		{"VPADDD.BCST", []Argument{m, z, z}, Access{Size: 4}, false},
		{"VSQRTPD.BCST", []Argument{m, y}, Access{Size: 8}, false},
		{"VMOVDQU8.Z", []Argument{m, k, z}, Access{Size: 64, Masked: true}, false},
		{"CMPXCHG16B", []Argument{m}, Access{Size: 16, Alignment: 16, Writes: true}, true},
		{"BTSL", []Argument{r, m}, Access{Size: 4, Writes: true}, true},
		{"PREFETCHT0", []Argument{m}, Access{}, false},
	} {
		if e, ok := effectOf(test.name, test.args); !ok || e.Access != test.access || e.spoilsFlags != test.spoils {
			t.Errorf("%s: got %+v, %v", test.name, e, ok)
		}
	}
	// These touch memory that their operands do not bound.
	for name, args := range map[string][]Argument{"MASKMOVOU": {x, x}, "XLAT": nil, "STD": nil, "SYSCALL": nil, "VPGATHERDD": {y, m, y}} {
		if _, ok := effectOf(name, args); ok {
			t.Errorf("%s is accepted", name)
		}
	}
}
