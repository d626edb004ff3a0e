package ml

import (
	"fmt"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
)

// A family is a program that grows in one direction. Its text alternates between
// what is written once and, after «, what is repeated up to ». There, # counts
// from 1 and @ from 0. Anywhere, $ is the number of repeats, which is also the result.
type family struct {
	name string
	size int // a tenth of the most that is measured
	text string
}

var families = []family{
	{"functions", 1000, "fun f0 x = x «fun f# x = 1 :: f@ x »val r = length (f$ [])"},
	{"mutual recursion", 500, "fun f0 x = if null x then [] else f$ (tl x) «and f# x = 1 :: f@ x »val r = length (f$ [])"},
	{"andalso", 3000, "fun f x = x = 0« andalso x <> #» val r = if f 0 then $ else 0"},
	{"orelse", 3000, "fun f x = if x = 0« orelse x = #» then x else 0 val r = f $"},
	{"integer vals", 1000, "fun f x = x + 1 val x0 = 0 «val x# = f x@ »val r = x$« + 0 div x#»"},
	{"list vals", 500, "val x0 = [] «val x# = if null x@ then [0] else 1 :: x@ »val r = 0« + (case x# of _ :: _ => 1 | [] => 0)»"},
	{"vals of two types", 500, "val n0 = 0 «val x# = [n@] val n# = if null x# then 0 else hd x# + 1 »"},
	{"loops", 300, "val c = ref 0 val r = («while !c < # do c := !c + 1; »!c)"},
	{"nested cases", 45, "fun f x0 = «case x@ of [] => @ | _ :: x# => »$ val r = f [0«, #»]"},
	{"nested regions", 300, "infixr ++ fun a ++ b = hd a :: b val r = length («[#] ++ »[])"},
	{"list of calls", 1000, "fun f x = [x] val r = length [[]«, f #»] - 1"},
	{"list pattern", 200, "fun f [0«, #»] = $ | f _ = 0 val r = f [0«, #»]"},
	{"parameters", 90, "fun f (n«, x#») = if n > 0 then f (n - 1«, x#») else 0« + x#» val r = f (2«, 1»)"},
	{"wide tuple", 1000, "val t = (0«, #») val r = case t of (_«, x#») => x$"},
	{"captures", 500, "«val x# = 1 »val r = hd (map (fn y => y« + x#») [0])"},
	{"constructors", 300, "datatype t = N «| C# of t »fun f N = 0 «| f (C# x) = # + f x »val r = f (C$ N)"},
	{"pairs of constructors", 100, "datatype t = N «| C# of int »fun f (0, _) = 0 «| f (_, [C# x, C# y]) = x + y »val r = f (1, [C$ 0, C$ $])"},
	{"equality on constructors", 300, "datatype t = N «| C# of int * t »val r = if C$ (1, N) = C$ (1, N) andalso C1 (1, N) <> C$ (1, N) then $ else 0"},
	{"equality on datatypes", 300, "datatype t0 = A0 «datatype t# = A# | B# of t@ | C# of t@ »val r = if (fn x => x = x) A$ then $ else 0"},
	{"equality on fields", 300, "val r = if (0«, #») = (0«, #») then $ else 0"},
}

func (s family) program(n int) string {
	var text strings.Builder
	for part := range strings.SplitSeq(strings.ReplaceAll(s.text, "$", fmt.Sprint(n)), "»") {
		once, each, _ := strings.Cut(part, "«")
		text.WriteString(repeat(n, each, once))
	}
	return text.String()
}

// Four times the program gives at most five times the assembly.
func TestOutputGrowsWithInput(t *testing.T) {
	for _, s := range families {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			var sizes []int
			for _, n := range []int{50, 200} {
				p, o := run(t, s.program(n), interp.Options{})
				if o.Faults != nil || o.Result != int64(n) {
					t.Fatalf("got %d, want %d\n%s", o.Result, n, rendered(source(s.program(n)), o.Faults))
				}
				sizes = append(sizes, len(p.String()))
			}
			if sizes[1] > 5*sizes[0] {
				t.Errorf("the assembly grows from %d to %d bytes", sizes[0], sizes[1])
			}
		})
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, s := range families {
		for _, n := range []int{s.size, 10 * s.size} {
			b.Run(fmt.Sprint(s.name, "/", n), func(b *testing.B) {
				text := source(s.program(n))
				b.ReportAllocs()
				for b.Loop() {
					if p, faults, _ := Compile(b.Context(), text); p == nil {
						b.Fatal(rendered(text, faults))
					}
				}
			})
		}
	}
}
