package ml

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

func source(text string) *diag.Source { return diag.NewSource("test.sml", []byte(text)) }

func rendered(s *diag.Source, faults []diag.Diagnostic) string {
	var out strings.Builder
	diag.Render(&out, s, faults)
	return out.String()
}

// run compiles and runs a program, which has no Program if it does not compile.
func run(t testing.TB, text string, limits interp.Options) (*Program, Outcome) {
	t.Helper()
	p, faults, err := Compile(t.Context(), source(text))
	outcome := Outcome{Faults: faults}
	if p != nil {
		outcome, err = p.Run(t.Context(), limits)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p, outcome
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// programs returns by name the samples, the examples, the parts of
// testdata/programs.sml and the programs in the manual.
func programs(t testing.TB) map[string]string {
	all := map[string]string{}
	samples, _ := filepath.Glob("../../testdata/cases/ml/*.sml")
	examples, _ := filepath.Glob("../../examples/ml/*.sml")
	for _, path := range append(samples, examples...) {
		all[filepath.Base(path)] = read(t, path)
	}
	for _, part := range strings.Split(read(t, "testdata/programs.sml"), "(* --- ")[1:] {
		name, text, _ := strings.Cut(part, " *)\n")
		all[name] = text
	}
	for i, part := range strings.Split(read(t, "../../docs/ml.md"), "```sml\n")[1:] {
		all[fmt.Sprint("manual ", i+1)], _, _ = strings.Cut(part, "```")
	}
	return all
}

var (
	resultComment = regexp.MustCompile(`\(\* RESULT (-?\d+) \*\)`)
	errorComment  = regexp.MustCompile(`\(\* error (E\d+): (.*) \*\)`)
)

// Each program states its result, or marks the line of its error.
func TestPrograms(t *testing.T) {
	for name, text := range programs(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, outcome := run(t, text, interp.Options{})
			s := source(text)
			if at := errorComment.FindStringSubmatchIndex(text); at != nil {
				line, code, message := strings.Count(text[:at[0]], "\n")+1, text[at[2]:at[3]], text[at[4]:at[5]]
				if f := outcome.Faults; len(f) != 1 || s.Line(f[0].Pos) != line || f[0].Code.ID != code || !strings.Contains(f[0].Message, message) {
					t.Fatalf("want %s %q at line %d, got:\n%s", code, message, line, rendered(s, f))
				}
				return
			}
			if want := resultComment.FindStringSubmatch(text)[1]; outcome.Faults != nil || fmt.Sprint(outcome.Result) != want {
				t.Fatalf("got %d, want %s\n%s", outcome.Result, want, rendered(s, outcome.Faults))
			}
			checkText(t, p, outcome.Result)
		})
	}
}

// checkText holds a program's text to the same checks and the same result.
func checkText(t *testing.T, p *Program, want int64) {
	t.Helper()
	text := diag.NewSource("test.tal", []byte(p.String()))
	again, faults := talcheck.Read(t.Context(), text)
	if faults == nil {
		faults, _ = again.Check(t.Context(), talcheck.Options{})
	}
	var got int64
	if faults == nil {
		got, faults, _ = again.Run(t.Context(), interp.Options{})
	}
	if faults != nil || got != want {
		t.Fatalf("the assembly gives %d, not %d\n%s", got, want, rendered(text, faults))
	}
}

func TestPeakCells(t *testing.T) {
	all := programs(t)
	all["a loop's garbage"] = `fun loop (0, sum) = sum
		| loop (n, sum) = let val xs = [n, n] in loop (n - 1, sum + length xs) end
		val x = loop (1000, 0)`
	for name, most := range map[string]int64{"dangling.sml": 4400, "mergesort.sml": 17000, "life.sml": 2500, "a loop's garbage": 4} {
		if _, o := run(t, all[name], interp.Options{}); o.Faults != nil || o.PeakCells > most || o.Cells < 4*o.PeakCells {
			t.Errorf("%s: want a peak of at most %d, got %+v", name, most, o)
		}
	}
}

func TestTailCallsKeepTheStackBounded(t *testing.T) {
	for name, text := range map[string]string{
		"self":              `fun f (0, a, b) = a | f (n, a, b) = f (n - 1, b, a) val x = f (300, 1, 2)`,
		"mutual":            `fun f n = n = 0 orelse g (n, 1, 2) and g (n, a, b) = b > 0 andalso f (n - a) val x = if f 300 then 1 else 0`,
		"fresh arguments":   `fun f (0, xs) = hd xs | f (n, xs) = f (n - 1, [n]) val x = f (300, [])`,
		"through a closure": `fun force k = k () fun f 0 = 0 | f n = force (fn () => f (n - 1)) val x = f 300`,
		"continuations":     `fun f 0 k = k 0 | f n k = f (n - 1) (fn m => k (m + 1)) val x = f 300 (fn m => m)`,
		"while":             `val i = ref 300 val x = (while !i > 0 do i := hd [!i - 1]; 0)`,
	} {
		p, _ := run(t, text, interp.Options{})
		m, deepest := interp.Start(p.Program.Program, interp.Options{}), int64(0)
		start := m.Register(p.Set.StackPointer).Place.Offset
		for m.Step().Status == interp.Running {
			deepest = max(deepest, start-m.Register(p.Set.StackPointer).Place.Offset)
		}
		if end := m.Outcome(); end.Status != interp.Halted || end.Steps < 3000 || deepest > 30 {
			t.Errorf("%s: %d cells deep, %+v", name, deepest, end)
		}
	}
}

func TestEndedRegionsTakeNoMemory(t *testing.T) {
	const text = `fun f (0, sum) = sum | f (n, sum) = f (n - 1, sum + length [n, n, n, n]) val x = f (20000, 0)`
	if _, o := run(t, text, interp.Options{Memory: 12 << 20}); o.Result != 80000 {
		t.Errorf("%+v", o)
	}
}

func TestWidePrograms(t *testing.T) {
	variants := bench.Expand("datatype t = None «| C# of int * int list »", 40)
	for name, test := range map[string]struct {
		text string
		want int64
	}{
		"vals":       {bench.Expand("val x0 = 0 «val x# = if x% < 0 then 0 else x% + 1 »val r = x1500 + x700", 1500), 2200},
		"refs":       {bench.Expand("val x0 = ref 0 «val x# = ref (!x% + 1) »val r = !x100 + !x7", 100), 107},
		"every case": {variants + bench.Expand("fun f None = 0 «| f (C# (n, _)) = n * # »val r = f (C1 (5, [])) + f (C40 (2, [])) + f None", 40), 85},
		"some cases": {variants + bench.Expand("fun f v = 1000 + (case v of «C# (1, _) => # | C# (_, x :: _) => x | »_ => 100) ", 9) +
			"val r = f (C3 (1, [])) + f (C9 (2, [20])) + f (C9 (2, [])) + f (C10 (1, [])) + f None", 5323},
		"closures":   {bench.Expand("fun id f = f «val f# = id (fn x => x + #) »val r = 0«+ f# 0»", 100), 5050},
		"divisors":   {bench.Expand("«val x# = ~# val y# = if x# < 0 then 1 else 0 »val r = x100 div x7 + x100 mod x7 + x100 div x1 + x100 mod x1", 100), 112},
		"parameters": {bench.Expand("fun f (n«, x#») = if n > 0 then g (n«, [x#]») else x30 and g (n«, x#») = f (n - 1«, hd x# + 1») val r = f (3«, #»)", 30), 33},
		// Each of these gives the sum of the squares up to 150 only if no two variables are confused.
		"long-lived values": {bench.Expand("«val x# = [#] val y# = # »val r = 0« + hd x# * y#»", 150), 1136275},
		"globals":           {bench.Expand("fun f0 () = 0 «val x# = ref # fun f# () = f% () + # * !x# »val r = f$ ()", 150), 1136275},
		"nested captures":   {bench.Expand("fun bind (x, k) = k x val r = «bind ([#], fn x# => »0« + # * hd x#»«)»", 150), 1136275},
		"curried":           {bench.Expand("fun f« x#» = 0« + # * hd x#» val g = f val r = g« [#]»", 150), 1136275},
		"equality":          {variants + "val r = if C7 (1, [2]) = C7 (1, [2]) andalso C7 (1, []) <> C8 (1, []) andalso None = None then 1 else 0", 1},
	} {
		if _, o := run(t, test.text, interp.Options{}); o.Faults != nil || o.Result != test.want {
			t.Errorf("%s: got %+v, want %d", name, o, test.want)
		}
	}
}

func TestOperatorsOfOtherLanguagesAreTranslated(t *testing.T) {
	if _, o := run(t, "val x = 1 == 2", interp.Options{}); len(o.Faults) != 1 || o.Faults[0].Fix != "did you mean =?" {
		t.Errorf("got %v", o.Faults)
	}
}

func TestLimits(t *testing.T) {
	doubling := "fun f0 x = (x, x)\n"
	for i := range 8 {
		doubling += fmt.Sprintf("fun f%d x = f%d (f%d x)\n", i+1, i, i)
	}
	for name, text := range map[string]string{
		"brackets": "val x = " + strings.Repeat("(", 100_000),
		"fn":       "val x = " + strings.Repeat("fn x => ", 100_000),
		"length":   strings.Repeat(" ", 1<<20+1),
		"frames":   bench.Expand("val t = (0«, if true then [#] else [], #»)", 2000) + " val r = 0",
		"chain":    "val x = 1" + strings.Repeat("+1", 100_000),
		"types":    doubling,
		"copies":   bench.Expand("fun f0 x = 1 «fun f# x = f% (ref x) + f% [x] »val r = f$ 1", 14),
	} {
		if _, o := run(t, text, interp.Options{}); len(o.Faults) != 1 || o.Faults[0].Code != diag.MLTooLarge {
			t.Errorf("%s: got %v", name, o.Faults)
		}
	}
}

// Whatever the text, the compiler either blames it or emits what the checker accepts.
func FuzzCompile(f *testing.F) {
	for _, text := range programs(f) {
		if len(text) < 400 {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, faults, _ := Compile(t.Context(), source(text)); faults != nil && faults[0].Code != diag.NotText && !strings.HasPrefix(faults[0].Code.ID, "E85") {
			t.Error(rendered(source(text), faults))
		}
	})
}
