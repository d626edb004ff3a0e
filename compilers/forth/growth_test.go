package forth

import (
	"fmt"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck/diag"
)

// A family is a program that grows in one direction. What stands between « and »
// is repeated, with # counting from 1 and % from 0.
type family struct {
	name string
	size int // a tenth of the most that is measured
	text string
}

var families = []family{
	{"words", 1000, "«: w# dup if # + then ; »"},
	{"chain of words", 1000, ": w0 1+ ; «: w# w% # + ; »"},
	{"arithmetic", 5000, ": f «# + dup * »;"},
	{"conditions", 1000, ": f «dup # < if 1+ else 2* then »;"},
	{"nested conditions", 39, ": f «dup # > if 1+ »«then »;"},
	{"loops", 500, ": f «# 0 do i + loop »;"},
	{"cases", 1000, ": f case «# of % endof »0 swap endcase ;"},
	{"variables", 500, "«variable v# # v# ! »0 «v# @ + »."},
	{"strings", 500, `: f «." line #" »;`},
	{"tokens", 300, "«: w# # + ; »create t «' w# , »: f cells t + @ execute ;"},
	{"deep stack", 39, "variable v : f «v @ »0 «+ »;"},
}

func (f family) program(n int) string {
	var text strings.Builder
	for part := range strings.SplitSeq(f.text, "»") {
		once, each, _ := strings.Cut(part, "«")
		text.WriteString(once)
		for i := range n {
			text.WriteString(strings.ReplaceAll(strings.ReplaceAll(each, "#", fmt.Sprint(i+1)), "%", fmt.Sprint(i)))
		}
	}
	return text.String()
}

// Four times the program gives at most five times the assembly.
func TestOutputGrowsWithInput(t *testing.T) {
	for _, f := range families {
		small, large := len(compile(t, f.program(90), Options{}).String()), len(compile(t, f.program(360), Options{}).String())
		if large > 5*small {
			t.Errorf("%s: the assembly grows from %d to %d bytes", f.name, small, large)
		}
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, f := range families {
		for _, n := range []int{f.size, 10 * f.size} {
			b.Run(fmt.Sprint(f.name, "/", n), func(b *testing.B) {
				source := diag.NewSource("f", []byte(f.program(n)))
				b.ReportAllocs()
				for b.Loop() {
					if program, diagnostics, _ := Compile(b.Context(), source, Options{}); program == nil {
						b.Fatal(render(source, diagnostics))
					}
				}
			})
		}
	}
}
