package ml

import (
	"fmt"
	"testing"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/semantics/interp"
)

// The result of each is its number of repeats.
var families = []bench.Family{
	{Name: "functions", Size: 1000, Text: "fun f0 x = x «fun f# x = 1 :: f% x »val r = length (f$ [])"},
	{Name: "mutual recursion", Size: 500, Text: "fun f0 x = if null x then [] else f$ (tl x) «and f# x = 1 :: f% x »val r = length (f$ [])"},
	{Name: "andalso", Size: 3000, Text: "fun f x = x = 0« andalso x <> #» val r = if f 0 then $ else 0"},
	{Name: "orelse", Size: 3000, Text: "fun f x = if x = 0« orelse x = #» then x else 0 val r = f $"},
	{Name: "integer vals", Size: 1000, Text: "fun f x = x + 1 val x0 = 0 «val x# = f x% »val r = x$« + 0 div x#»"},
	{Name: "list vals", Size: 500, Text: "val x0 = [] «val x# = if null x% then [0] else 1 :: x% »val r = 0« + (case x# of _ :: _ => 1 | [] => 0)»"},
	{Name: "vals of two types", Size: 500, Text: "val n0 = 0 «val x# = [n%] val n# = if null x# then 0 else hd x# + 1 »"},
	{Name: "loops", Size: 300, Text: "val c = ref 0 val r = («while !c < # do c := !c + 1; »!c)"},
	{Name: "nested cases", Size: 45, Text: "fun f x0 = «case x% of [] => % | _ :: x# => »$ val r = f [0«, #»]"},
	{Name: "nested regions", Size: 300, Text: "infixr ++ fun a ++ b = hd a :: b val r = length («[#] ++ »[])"},
	{Name: "list of calls", Size: 1000, Text: "fun f x = [x] val r = length [[]«, f #»] - 1"},
	{Name: "list pattern", Size: 200, Text: "fun f [0«, #»] = $ | f _ = 0 val r = f [0«, #»]"},
	{Name: "parameters", Size: 90, Text: "fun f (n«, x#») = if n > 0 then f (n - 1«, x#») else 0« + x#» val r = f (2«, 1»)"},
	{Name: "wide tuple", Size: 1000, Text: "val t = (0«, #») val r = case t of (_«, x#») => x$"},
	{Name: "captures", Size: 500, Text: "«val x# = 1 »val r = hd (map (fn y => y« + x#») [0])"},
	{Name: "vals of mixed types", Size: 300, Text: "«val x# = if true then [1] else [] val y# = 0 »val r = 0« + hd x# + y#»"},
	{Name: "closure vals", Size: 300, Text: "«val f# = if true then fn x => x + 1 else fn x => x »val r = 0« + f# 0»"},
	{Name: "vals among garbage", Size: 300, Text: "«val x# = 1 val y# = if x# > 0 then [1] else [] »val r = 0« + x#»"},
	{Name: "polymorphic vals", Size: 500, Text: "val x0 = [] «val x# = x% »val r = $« + length x#»"},
	{Name: "globals", Size: 300, Text: "fun f0 () = 0 «val x# = ref 1 fun f# () = f% () + !x# »val r = f$ ()"},
	{Name: "callers of a function with globals", Size: 300, Text: "«val x# = ref 1 »fun g () = 0« + !x#» «fun f# () = g () div $ »val r = 0« + f# ()»"},
	{Name: "continuations", Size: 45, Text: "fun bind (x, k) = k x val r = «bind ([1], fn x# => »0« + hd x#»«)»"},
	{Name: "nested fns", Size: 90, Text: "val f = «fn x# => »0« + x#» val r = f« 1»"},
	{Name: "curried parameters", Size: 90, Text: "fun f« x#» = 0« + x#» fun id x = x val r = id f« 1»"},
	{Name: "list parameters", Size: 200, Text: "fun f (n«, x#») = n« + hd x#» val r = f (0«, [1]»)"},
	{Name: "constructors", Size: 300, Text: "datatype t = N «| C# of t »fun f N = 0 «| f (C# x) = # + f x »val r = f (C$ N)"},
	{Name: "pairs of constructors", Size: 100, Text: "datatype t = N «| C# of int »fun f (0, _) = 0 «| f (_, [C# x, C# y]) = x + y »val r = f (1, [C$ 0, C$ $])"},
	{Name: "equality on constructors", Size: 300, Text: "datatype t = N «| C# of int * t »val r = if C$ (1, N) = C$ (1, N) andalso C1 (1, N) <> C$ (1, N) then $ else 0"},
	{Name: "equality on datatypes", Size: 300, Text: "datatype t0 = A0 «datatype t# = A# | B# of t% | C# of t% »val r = if (fn x => x = x) A$ then $ else 0"},
	{Name: "equality on fields", Size: 300, Text: "val r = if (0«, #») = (0«, #») then $ else 0"},
}

// Four times the program gives at most five times the assembly.
func TestOutputGrowsWithInput(t *testing.T) {
	for _, f := range families {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			var sizes []int
			for _, n := range []int{50, 200} {
				p, o := run(t, bench.Expand(f.Text, n), interp.Options{})
				if o.Faults != nil || o.Result != int64(n) {
					t.Fatalf("got %d, want %d\n%s", o.Result, n, rendered(source(bench.Expand(f.Text, n)), o.Faults))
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
	for _, f := range families {
		for _, n := range []int{f.Size, 10 * f.Size} {
			b.Run(fmt.Sprint(f.Name, "/", n), func(b *testing.B) {
				text := source(bench.Expand(f.Text, n))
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
