package listing

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `obj: 00001 (/a.s:1)	TEXT	p.f(SB), NOSPLIT, $8-8
p.f STEXT nosplit size=22 args=0x8 locals=0x10 funcid=0x0 align=0x0
	0x0000 00000 (/a.s:1)	TEXT	p.f(SB), NOSPLIT, $16-8
	0x0000 00000 (/a.s:1)	PUSHQ	BP
	0x0001 00001 (/a.s:1)	MOVQ	SP, BP
	0x0004 00004 (/a.s:1)	SUBQ	$8, SP
	0x0008 00008 (x.tmpl:7[/a.h:2])	MOVQ	table<>+8(SB)(CX*8), AX
	0x000c 00012 (/a.s:3)	REP
	0x000d 00013 (/a.s:3)	MOVSB
	0x000e 00014 (/a.s:4)	LONG	$108003013
	0x0012 00018 (/a.s:5)	ADDQ	$8, SP
	0x0016 00022 (/a.s:5)	POPQ	BP
	0x0017 00023 (/a.s:5)	RET
	0x0000 55 48 89 e5                                      UH..
	rel 8+4 t=R_PCREL table+8
table SRODATA static size=16
`

func TestRead(t *testing.T) {
	o := newObject()
	if err := o.read("/a.s", sample); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, in := range o.Functions[0].Code {
		got = append(got, in.File+": "+in.String())
	}
	if diff := cmp.Diff([]string{"/a.h: MOVQ table<>+8(SB)(CX*8), AX", "/a.s: REP MOVSB", "/a.s: VMOVDQU 0(SI), Y0", "/a.s: RET"}, got); diff != "" {
		t.Error(diff)
	}
	if err := o.read("/a.s", strings.Replace(sample, "(/a.s:4)", "(?)", 1)); err == nil {
		t.Error("a line of code that cannot be read is passed over")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		o := newObject()
		if err := o.read("/a.s", text); err == nil && len(o.Functions) > strings.Count(text, " STEXT") {
			t.Errorf("%d functions", len(o.Functions))
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xC4\xE3\x89\x22\x66\x08\x01"))
	f.Add([]byte("\x66\x0F\x1F\x44\x00\x00"))
	f.Fuzz(func(t *testing.T, bytes []byte) {
		if len(bytes) > 0 {
			if in, size := decode(bytes); size > len(bytes) || size > 0 && in.Mnemonic == "" {
				t.Errorf("%x is %s, in %d bytes", bytes, &in, size)
			}
		}
	})
}
