package forth

import (
	"fmt"
	"testing"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/talcheck/diag"
)

var families = []bench.Family{
	{Name: "words", Size: 1000, Text: "«: w# dup if # + then ; »"},
	{Name: "chain of words", Size: 1000, Text: ": w0 1+ ; «: w# w% # + ; »"},
	{Name: "arithmetic", Size: 5000, Text: ": f «# + dup * »;"},
	{Name: "conditions", Size: 1000, Text: ": f «dup # < if 1+ else 2* then »;"},
	{Name: "nested conditions", Size: 39, Text: ": f «dup # > if 1+ »«then »;"},
	{Name: "loops", Size: 500, Text: ": f «# 0 do i + loop »;"},
	{Name: "cases", Size: 1000, Text: ": f case «# of % endof »0 swap endcase ;"},
	{Name: "variables", Size: 500, Text: "«variable v# # v# ! »0 «v# @ + »."},
	{Name: "strings", Size: 500, Text: `: f «." line #" »;`},
	{Name: "tokens", Size: 300, Text: "«: w# # + ; »create t «' w# , »: f cells t + @ execute ;"},
	{Name: "deferred words", Size: 30, Text: "defer d0 «defer d# »«:noname dup if 1- d% d# d0 then ; is d% »:noname d0 ; is d$"},
	{Name: "deep stack", Size: 39, Text: "variable v : f «v @ »0 «+ »;"},
	{Name: "conditions on a deep stack", Size: 39, Text: "variable v : f «v @ dup if 1+ then »0 «+ »;"},
	{Name: "loops on a deep stack", Size: 39, Text: "variable v : f «v @ »«3 0 do i + loop % roll »;"},
	{Name: "deep return stack", Size: 39, Text: "variable v : f «v @ >r v @ if 1 v ! then »0 «r> + »;"},
}

// Four times the program gives at most five times the assembly.
func TestOutputGrowsWithInput(t *testing.T) {
	for _, f := range families {
		small, large := len(compile(t, bench.Expand(f.Text, 90), Options{}).String()), len(compile(t, bench.Expand(f.Text, 360), Options{}).String())
		if large > 5*small {
			t.Errorf("%s: the assembly grows from %d to %d bytes", f.Name, small, large)
		}
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, f := range families {
		for _, n := range []int{f.Size, 10 * f.Size} {
			b.Run(fmt.Sprint(f.Name, "/", n), func(b *testing.B) {
				source := diag.NewSource("f", []byte(bench.Expand(f.Text, n)))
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
