package generate_test

import (
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/generate"
)

const seeds = 300

func TestProperties(t *testing.T) {
	for _, p := range generate.Properties() {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			var accepted, stuck, undecided int
			for seed := range uint64(seeds) {
				program := p.Program(seed)
				trial := generate.Try(t.Context(), program)
				if !p.Holds(trial) {
					t.Fatalf("seed %d:\n%s", seed, p.Counterexample(t.Context(), program))
				}
				switch {
				case trial.Status == diag.Accepted:
					accepted++
				case trial.Status == diag.Undecided:
					undecided++
				case trial.Run.Status == interp.Stuck:
					stuck++
				}
			}
			if undecided > seeds/100 {
				t.Errorf("%d of %d programs are undecided", undecided, seeds)
			}
			// A property would say nothing if all its programs were safe, or none.
			if wellTyped := p.Name == "minikam" || p.Name == "x86"; accepted < seeds/10 || !wellTyped && stuck < seeds/10 {
				t.Errorf("of %d programs, only %d are accepted and %d get stuck", seeds, accepted, stuck)
			}
		})
	}
}

func TestSeedsRepeat(t *testing.T) {
	for _, p := range generate.Properties() {
		if first := p.Program(1); first != p.Program(1) || first == p.Program(2) {
			t.Errorf("%s: a seed does not determine its own program", p.Name)
		}
	}
}

func TestGeneratorsUseEveryConstruct(t *testing.T) {
	for _, test := range []struct {
		generator func(uint64) string
		wanted    []string
	}{
		{generate.MiniKAM, []string{"endRgnInf", " select ", " store ", "call acc1", "jmp acc1", "jmp loop", "bz join", "code forall", "code { exists", "live"}},
		{generate.X86, []string{"call rax", "call main", "jnz .", "idiv", " div", "cmov", "set", "movsxd", "xchg", "sbb", "byte ptr [rbx", "[i16]"}},
	} {
		var all strings.Builder
		for seed := range uint64(100) {
			all.WriteString(test.generator(seed))
		}
		for _, text := range test.wanted {
			if !strings.Contains(all.String(), text) {
				t.Errorf("no program contains %q", text)
			}
		}
	}
}

func TestManyStraightLinesGetStuckLate(t *testing.T) {
	late := 0
	for seed := range uint64(seeds) {
		if run := generate.Try(t.Context(), generate.StraightLine(seed)).Run; run.Status == interp.Stuck && run.Steps >= 20 {
			late++
		}
	}
	if late < seeds/10 {
		t.Errorf("only %d of %d programs get stuck after 20 steps or more", late, seeds)
	}
}

func TestMutateChangesCodeAndAnnotations(t *testing.T) {
	const annotation, code = "f: { acc1[int] * top }\n", "    push\n    selectStack 1\n    halt\n"
	const program = "machine minikam\n" + annotation + code
	var annotations, instructions int
	for seed := range uint64(100) {
		switch mutant := generate.Mutate(program, seed); {
		case mutant == program:
			t.Errorf("seed %d changes nothing", seed)
		case strings.Contains(mutant, annotation):
			instructions++
		case strings.Contains(mutant, code):
			annotations++
		}
	}
	if annotations < 10 || instructions < 10 {
		t.Errorf("%d mutants differ in the annotation, and %d in the code", annotations, instructions)
	}
}

func TestShrinkDropsLinesAndParts(t *testing.T) {
	program := "machine minikam\n" + strings.Repeat("    push\n", 50) + "f: { acc1[int] * (top * emp) * acc2[_] }\n    pop\n    halt\n"
	got := generate.Shrink(program, func(p string) bool { return strings.Contains(p, "top") && strings.Contains(p, "halt") })
	if want := "f: { (top * emp) }\n    halt\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCounterexampleIsShrunk(t *testing.T) {
	neverStuck := generate.Property{Holds: func(trial generate.Trial) bool { return trial.Run.Status != interp.Stuck }}
	program := strings.Replace(generate.MiniKAM(1), "main:\n", "main:\n    push\n    swap\n    add\n", 1)
	if got := neverStuck.Counterexample(t.Context(), program); strings.Count(got, "\n    ") != 1 {
		t.Errorf("got:\n%s", got)
	}
}
