package model

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // as the command does: the search keeps little and allocates much
	debug.SetMemoryLimit(1 << 30)
	m.Run()
}

func check(t *testing.T, text string, options Options) Report {
	t.Helper()
	program, faults := talcheck.Read(t.Context(), diag.NewSource("test.tal", []byte(text)))
	if program == nil {
		t.Fatal(faults)
	}
	report, err := Program(t.Context(), program, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func render(text string, faults ...diag.Diagnostic) string {
	var out strings.Builder
	_ = diag.Render(&out, diag.NewSource("test.tal", []byte(text)), faults) // a Builder does not fail
	return out.String()
}

// wantFault checks the code of a report's fault. The empty code stands for none.
func wantFault(t *testing.T, text, code string, options Options) {
	t.Helper()
	switch report := check(t, text, options); {
	case report.Fault == nil && code != "":
		t.Errorf("want %s, got no fault", code)
	case report.Fault != nil && report.Fault.Code.ID != code:
		t.Errorf("want %q, got:\n%s", code, render(text, *report.Fault))
	}
}

// files calls test on the contents of each file that matches a pattern.
func files(t *testing.T, pattern string, test func(t *testing.T, name, text string)) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".tal")
		t.Run(name, func(t *testing.T) { test(t, name, string(text)) })
	}
}

func TestRules(t *testing.T) {
	if testing.Short() {
		t.Skip("takes ten seconds")
	}
	table, err := Rules(t.Context(), Options{})
	if err != nil || len(table.Faults) > 0 {
		t.Fatal(err, "\n", render("", table.Faults...))
	}
}

func TestARuleWithoutInstancesFails(t *testing.T) {
	table, err := Rules(t.Context(), Options{topic: "edges"})
	if text := render("", table.Faults...); err != nil || !strings.Contains(text, "E605]: rule grow was never") || strings.Contains(text, "rule conclude") {
		t.Fatal(err, "\n", text)
	}
}

func TestCases(t *testing.T) {
	// These are rejected, though no run of theirs is stuck.
	harmless := map[string]string{
		"bad_growing_loop": "E602", "bad_region_leak": "E602", "bad_same_cell_twice": "E602",
		"bad_callee_saved": "E602", "bad_dangling_frame": "E602", "bad_exchange_aliased": "E602",
		"bad_shared_covariant": "E602", "bad_shared_retype": "E602", "bad_lemma": "E220",
		"bad_caller_saved": "", // the callee keeps rcx, though it does not promise to
	}
	test := func(t *testing.T, name, text string) {
		if name == "bad_negative_recursion" { // it cannot be read
			return
		}
		code, listed := harmless[name]
		if !listed && strings.HasPrefix(name, "bad_") {
			code = "E601"
		}
		wantFault(t, text, code, Options{})
	}
	files(t, "../../testdata/cases/*/core/*.tal", test)
	files(t, "../../testdata/cases/*/data/*.tal", test)
}

func TestAcceptedProgramsHaveNoFault(t *testing.T) {
	title := regexp.MustCompile(`(?m)^; --- (.*)\n`)
	files(t, "../../testdata/programs/*.tal", func(t *testing.T, _, text string) {
		pages := title.Split(text, -1)
		if len(pages) == 1 {
			pages = []string{"", text}
		}
		for _, page := range pages[1:] {
			text := pages[0] + page
			program, _ := talcheck.Read(t.Context(), diag.NewSource("test.tal", []byte(text)))
			if program == nil {
				continue
			}
			if faults, _ := program.Check(t.Context(), talcheck.Options{}); diag.Status(faults) == diag.Accepted {
				wantFault(t, text, "", Options{Runs: 24})
			}
		}
	})
}

func TestFindsRareRuns(t *testing.T) {
	for name, text := range map[string]string{
		"a computed constant": `machine minikam
			f: { acc1[int] * top }
				immed2 1000
				add
				immed2 77777
				sub
				bz bad
				halt
			bad: jmp acc1`,
		"two tests in a row": `machine x86
			f: forall n:I. { rdi[S(n)] * rsi[int] }
				add rdi, 50
				cmp rdi, 9000
				jne fine
				cmp rsi, -4321
				jne fine
				jmp rax
			fine: ud2`,
		"wrap-around": `machine x86
			f: forall n:I. { rdi[S(n)] * [0 <= n] }
				add rdi, 1
				js bad
				ud2
			bad: jmp rax`,
		"one element too far": `machine x86
			proc get forall p:N, n:I, i:I. requires { rdi[S(p)] * rsi[S(i)] * array(p, n, int) * [0 <= i <= n] * [0 < n] } ensures { top }
				mov rax, [rdi+8*rsi]
				ret
			end`,
		"a leap over the guard page": `machine x86
			proc main ensures { rax[int] }
				push 1
				sub rsp, 8192
				push 2
				add rsp, 8208
				xor eax, eax
				ret
			end`,
		"a quotient that does not fit": `machine x86
			f: { rax[int] * rsi[int] }
				test esi, esi
				jz out
				cdq
				idiv esi
			out: ud2`,
		"a write to a constant": `machine x86
			f: forall p:N. { rdi[S(p)] * [readable(p, 2, int)] }
				mov rax, [rdi+8]
				mov [rdi], rax
				ud2`,
		"one region lent twice": `machine minikam
			f: forall r:N, s:N, f:F. { acc1[S(r)] * acc2[S(s)] * f * [region(r) in f] * [region(s) in f] }
				endRgnInf
				swap
				alloc 1
				immed1 0
				halt`,
		"a variable beside a conjunction": `machine minikam
			f: forall a:N, h:F. { acc1[S(stack.a)] * (h & (stack.a[int] * top)) }
				select 1
				halt`,
		"tight bounds": `machine minikam
			f: forall n:I, k:I, j:I. { acc1[S(j)] * [1 <= k] * [8*k <= n <= 9223372036854775807] * [k+j <= 0 <= n+8*j <= 7] * top }
				jmp acc1`,
		"past a wrong annotation": `machine minikam
			main: immed1 f
				jmp f
			f: { acc1[int] * top }
				halt`,
	} {
		t.Run(name, func(t *testing.T) { wantFault(t, text, "E601", Options{}) })
	}
}

func TestFindsWhatIsNotStuck(t *testing.T) {
	const callee = "machine minikam\nf: { acc1[code { acc2[S(0)] * top } %s code { acc2[S(1)] * top }] }\nimmed2 %d\njmp acc1"
	wantFault(t, fmt.Sprintf(callee, "&", 1), "", Options{})
	wantFault(t, fmt.Sprintf(callee, "&", 2), "E602", Options{})
	wantFault(t, fmt.Sprintf(callee, "|", 0), "E602", Options{})
	wantFault(t, "machine minikam\nmain: immed1 2\nassert { acc1[bool] * top }\nhalt", "E602", Options{})
	wantFault(t, "machine minikam\nlemma wrong: a:N || a[int] |- a[bool]", "E220", Options{})
}

func TestReportsItsLimits(t *testing.T) {
	report := check(t, `machine minikam
		spin: { top }
			jmp spin
		never: { false }
			pop
			halt`, Options{})
	if report.Fault != nil || report.CutOff != report.Runs || report.Reached != 1 || len(report.Unstarted) != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestRaisesNoFalseAlarm(t *testing.T) {
	for name, text := range map[string]string{
		"an offset that wraps": `machine x86
			f: forall p:N, i:I. { rdi[S(p+i)] * p[int] * [0 <= i] }
				add rdi, 1
				jmp f`,
		"an index that wraps": `machine x86
			f: forall p:N, i:I. { rdi[S(p)] * rsi[S(i)] * p[int] }
				lea rax, [rdi+8*rsi+8]
				jmp g
			g: forall p:N, i:I. { rdi[S(p)] * rsi[S(i)] * rax[S(p+8*i+8)] * top }
				ud2`,
		"a cell at nil in an arm": `machine minikam
			def list(p:P) = [p == nil] | exists q:P. p[S(q)] * list(q)
			f: { list(nil) }
				abort`,
		"a variable for a region": `machine minikam
			f: forall a:N, f:F. { acc1[S(a)] * (region(a) & f) }
				alloc 1
				immed1 0
				halt`,
	} {
		t.Run(name, func(t *testing.T) {
			if report := check(t, text, Options{}); report.Fault != nil || report.Jumps.Exact+report.Formulae.Exact == 0 {
				t.Errorf("got %+v, %+v", report, report.Fault)
			}
		})
	}
}
