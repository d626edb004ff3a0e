package talvet

import (
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func checkAll(t *testing.T, dir string, options Options) (packages []*Package, reports []Report) {
	t.Setenv("GOARCH", "amd64")
	packages, err := Load(t.Context(), dir, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range packages {
		more, err := Check(t.Context(), p, options)
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, more...)
	}
	return packages, reports
}

const cases = "../testdata/cases/goasm"

func TestCases(t *testing.T) { checkMarks(t, cases) }

// Each idiom has a comment that says how to break it, and is then reported at the right line.
func TestBrokenIdioms(t *testing.T) {
	names, err := filepath.Glob(cases + "/idioms/*")
	if err != nil {
		t.Fatal(err)
	}
	files, bug := map[string]string{}, regexp.MustCompile(`.*// BUG: (.*)`)
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		functions := strings.SplitAfter(string(text), "\nTEXT")
		for i, f := range functions {
			if strings.Contains(f, "// HERE") {
				functions[i] = strings.Replace(bug.ReplaceAllString(f, "$1"), "// HERE", "// FAULT", 1)
			} else {
				functions[i] = bug.ReplaceAllString(f, "$1 // FAULT")
			}
		}
		files[filepath.Base(name)] = strings.Join(functions, "")
	}
	for _, r := range checkMarks(t, module(t, files)) {
		if r.Verdict != NotProved {
			t.Errorf("%s is %s", r.Name, r.Verdict)
		}
	}
}

// checkMarks checks that exactly the marked lines are reported, with the code that a mark names.
func checkMarks(t *testing.T, dir string) []Report {
	packages, reports := checkAll(t, dir, Options{})
	mark := regexp.MustCompile(`// FAULT ?(\w*)`)
	marked := map[string]string{}
	for _, p := range packages {
		for _, file := range p.OtherFiles {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for i, line := range strings.Split(string(text), "\n") {
				if m := mark.FindStringSubmatch(line); m != nil {
					marked[fmt.Sprint(file, ":", i+1)] = m[1]
				}
			}
		}
	}
	if len(marked) == 0 {
		t.Fatal("no line is marked")
	}
	for _, r := range reports {
		if strings.HasSuffix(r.Name, "OK") && r.Verdict != Proved || (r.Verdict == Proved) != (len(r.Findings) == 0) {
			t.Errorf("%s is %s: %v", r.Name, r.Verdict, r.Findings)
		}
		for _, f := range r.Findings {
			at := fmt.Sprint(f.File, ":", f.Line)
			if code, ok := marked[at]; !ok || code != "" && code != f.Code.ID {
				t.Errorf("%s: %s", at, r.Text(f))
			}
			delete(marked, at)
		}
	}
	for at := range marked {
		t.Errorf("%s is not reported", at)
	}
	return reports
}

// Go reads len(p) as the array's length, so talvet must not read it as a count of arrays.
func TestLenOfPointerToArrayIsRefused(t *testing.T) {
	_, reports := checkAll(t, module(t, map[string]string{
		"x.go":      "package m\n\n//tal:requires 0 <= i && i < len(p)\nfunc F(p *[16]byte, i int)\n",
		"x_amd64.s": "TEXT ·F(SB), 4, $0-16\n\tMOVQ p+0(FP), AX\n\tMOVQ i+8(FP), CX\n\tMOVQ $0, (AX)(CX*8)\n\tRET\n",
	}), Options{Quick: true})
	if len(reports) != 1 || len(reports[0].Findings) != 1 || reports[0].Findings[0].Code.ID != "E810" {
		t.Errorf("got %v, want E810", reports)
	}
}

func TestArgumentHidesConstant(t *testing.T) {
	_, reports := checkAll(t, module(t, map[string]string{
		"x.go":      "package m\n\nconst n = 8\n\n//tal:requires len(b) >= n\nfunc F(b []byte, n float64)\n",
		"x_amd64.s": "TEXT ·F" + loadWord,
	}), Options{Quick: true})
	if len(reports) != 1 || len(reports[0].Findings) != 1 || reports[0].Findings[0].Code.ID != "E810" {
		t.Errorf("got %v, want E810", reports)
	}
}

// The tables that the assembler adds for Windows are not the package's data.
func TestWindows(t *testing.T) {
	t.Setenv("GOOS", "windows")
	if _, reports := checkAll(t, cases+"/frame_ok", Options{}); len(reports) != 1 || reports[0].Verdict != Proved {
		t.Errorf("got %v, want one proof", reports)
	}
}

// module writes a package, and returns its directory.
func module(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	files["go.mod"] = "module m\n\ngo 1.26\n"
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func texts(reports []Report) (all []string) {
	for _, r := range reports {
		for _, f := range r.Findings {
			all = append(all, fmt.Sprintf("%s:%d: %s", filepath.Base(f.File), f.Line, r.Text(f)))
		}
	}
	return all
}

const loadWord = "(SB), 4, $0-24\n\tMOVQ b+0(FP), SI\n\tMOVQ (SI), AX\n\tRET\n"

func TestConditions(t *testing.T) {
	conditions := []string{"len(b) >= size", "len(b) >= 8 || len(b) > 100", "len(b)/8 > 0", "", "len(c) > 0", "len(b)*cap(b) > 0", "len(b) >", "len(b) < 0", "cap(b) >= 8", "q != nil"}
	declarations, code := "package m\nconst size = 8\n", ""
	for i, condition := range conditions {
		if condition != "" {
			condition = directive + " " + condition
		}
		declarations, code = declarations+fmt.Sprintf("%s\nfunc f%d(b []byte)\n", condition, i), code+fmt.Sprintf("TEXT ·f%d%s", i, loadWord)
	}
	side, err := ReadRequires("\uFEFF# conditions\r\nm.f3: len(b) > 7 # a word\r\n")
	if err != nil {
		t.Fatal(err)
	}
	_, reports := checkAll(t, module(t, map[string]string{"m.go": "\uFEFF" + strings.ReplaceAll(declarations, "\n", "\r\n"), "m.s": strings.ReplaceAll(code, "\n", "\r\n")}), Options{Requires: side, Quick: true})
	want := []string{
		"m.go:12: f4: not proved [E810]: in //tal:requires, len(c) is not an integer argument, the len or cap of an argument, or an integer constant",
		"m.go:14: f5: not proved [E810]: in //tal:requires, len(b) * cap(b) is not linear",
		`m.go:16: f6: not proved [E810]: in //tal:requires, "len(b) >" is not a Go expression`,
		"m.go:18: f7: not proved [E810]: in //tal:requires, no arguments meet the conditions",
		"m.s:35: f8: not proved [E801]: MOVQ reads 8 bytes that may end past b: cannot show 8 <= len(b)",
		"m.go:22: f9: not proved [E810]: in //tal:requires, q is no argument",
	}
	if diff := cmp.Diff(want, texts(reports)); diff != "" {
		t.Error(diff)
	}
}

func TestWitnessSuggestionAndTypedFiles(t *testing.T) {
	_, reports := checkAll(t, module(t, map[string]string{
		"m.go":       "package m\nfunc f(b []byte)\nfunc h(p, q *uint16)\n",
		"m.s":        "TEXT ·f" + loadWord + "TEXT ·g" + loadWord + "TEXT ·h" + loadWord,
		"bad.tal":    "machine x86\nproc f\n    mov rax, [rdi]\n    ret\nend\n",
		".#lock.tal": "an editor's",
		"ok.tal":     "machine x86\nproc f\n    ret\nend\n",
	}), Options{})
	got := texts(reports)
	want := []string{
		"m.s:3: f: not proved [E801]: MOVQ reads 8 bytes that may end past b: cannot show 8 <= len(b); " +
			"with len(b) = 0, line 3 reads 8 bytes past b; it is proved with //tal:requires len(b) >= 8",
		"m.s:5: g: unsupported [E809]: a function with no Go declaration in this package",
		"m.s:11: h: not proved [E801]: MOVQ reads 8 bytes at offset 0 of p, which has 2 bytes; line 11 reads 6 bytes past p; it is proved with //tal:requires len(p) >= 4",
	}
	if len(got) != 4 || !slices.Equal(got[:3], want) || !strings.HasPrefix(got[3], "bad.tal:3: bad.tal: not proved [E202]") {
		t.Errorf("got %q", got)
	}
}

// A jump into the assembly of another package is followed, unless tags may change it.
func TestOtherPackage(t *testing.T) {
	_, reports := checkAll(t, module(t, map[string]string{
		"m.go": "package m\nfunc wide(p *uint64)\nfunc narrow(p *uint32)\nfunc tagged(p *uint64)\n",
		"m.s": "TEXT ·wide(SB), 4, $0-8\n\tJMP m∕n·F(SB)\nTEXT ·narrow(SB), 4, $0-8\n\tJMP m∕n·F(SB)\n" +
			"TEXT ·tagged(SB), 4, $0-8\n\tJMP m∕n·G(SB)\n",
		"n/slow.s":       "//go:build !fast\n\nTEXT ·G" + loadWord,
		"only/a_test.go": "package only\n",
		"only/a.s":       "TEXT ·H" + loadWord,
		"n/n.go":         "package n\nfunc F(p *uint64)\nfunc G(p *uint64)\n",
		"n/load.s":       "TEXT ·F" + loadWord,
	}), Options{Quick: true})
	want := []string{
		"load.s:3: narrow: not proved [E801]: MOVQ reads 8 bytes at offset 0 of p, which has 4 bytes",
		"m.s:6: tagged: unsupported [E809]: JMP m/n.G(SB), a jump to unknown code",
		"a.s:1: H: unsupported [E809]: a function with no Go declaration in this package",
	}
	if diff := cmp.Diff(want, texts(reports)); diff != "" {
		t.Error(diff)
	}
}

// Build tags may change another package's go_asm.h, and its variables may hold pointers.
func TestDeclarationsOfOtherPackage(t *testing.T) {
	_, reports := checkAll(t, module(t, map[string]string{
		"m.go":   "package m\nfunc offset(p *[2]int)\nfunc store()\n",
		"m.s":    "TEXT ·offset(SB), 4, $0-8\n\tJMP m∕n·F(SB)\nTEXT ·store(SB), 4, $0\n\tJMP m∕v·F(SB)\n",
		"n/n.go": "//go:build !fast\n\npackage n\nconst at = 8\nfunc F(p *[2]int)\n",
		"n/n.s":  "#include \"go_asm.h\"\nTEXT ·F(SB), 4, $0-8\n\tMOVQ p+0(FP), AX\n\tMOVQ $0, const_at(AX)\n\tRET\n",
		"v/v.go": "package v\nvar p *int\nfunc F()\n",
		"v/v.s":  "GLOBL ·p(SB), 0, $8\nTEXT ·F(SB), 4, $0\n\tMOVQ $1, ·p(SB)\n\tRET\n",
	}), Options{Quick: true})
	want := map[string]Verdict{"offset": Unsupported, "store": NotProved}
	for _, r := range reports {
		if r.Verdict == want[r.Name] {
			delete(want, r.Name)
		}
	}
	if len(want) > 0 {
		t.Errorf("got %q, want %v", texts(reports), want)
	}
}

func TestABIInternal(t *testing.T) {
	const head = "<ABIInternal>(SB), 4, $0\n\t"
	packages, _ := checkAll(t, module(t, map[string]string{"m.s": "", "m.go": "package m\ntype last struct{ f float64; p *int }\n" +
		"func load(p *int)\nfunc compare()\nfunc jump(p *int)\nfunc spilt(a, b, c, d, e, f, g complex128, h float64, l last)\n"}), Options{})
	p := packages[0]
	p.OtherFiles = []string{filepath.Join(module(t, map[string]string{"m.s": "TEXT ·load" + head + "MOVQ (AX), AX; RET\n" +
		"TEXT ·compare" + head + "CMPPD X0, X15, $0; RET\nTEXT ·jump" + head + "JMP ·load(SB)\nTEXT ·spilt" + head + "MOVQ (AX), AX; RET\n"}), "m.s")}
	var err error
	if p.Types, err = new(types.Config).Check("reflect", p.Fset, p.Files, nil); err != nil { // one that may choose its ABI
		t.Fatal(err)
	}
	reports, err := Check(t.Context(), p, Options{Quick: true})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"m.s:4: compare: unsupported [E809]: CMPPD X0, X15, $0, since ABIInternal keeps X15 zero",
		"m.s:6: jump: unsupported [E809]: JMP reflect.load(SB), whose ABI the assembler's listing does not show",
		"m.s:7: spilt: unsupported [E809]: ABIInternal with arguments on the stack",
	}
	if diff := cmp.Diff(want, texts(reports)); diff != "" {
		t.Error(diff)
	}
}

// Any text is a condition or is refused as one.
func FuzzCondition(f *testing.F) {
	p := assembleDir(f, cases+"/precond_bad")
	for _, seed := range []string{"len(dst) >= len(src)", "(cap(dst)+7)/8 > 1<<3 || len(src)%4 == 0", "dst != nil && -len(src) != 9223372036854775807*2", "len()", "x.y[1]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, condition string) {
		if _, finding := p.prove(t.Context(), p.Functions[0], []string{condition}); finding == nil && !strings.Contains(condition, "src") {
			t.Errorf("%q says nothing of src, yet suffices", condition)
		}
	})
}

func assembleDir(t testing.TB, dir string) *assembled {
	t.Setenv("GOARCH", "amd64")
	packages, err := Load(t.Context(), dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	p, err := assemble(t.Context(), packages[0], Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// A load that is too wide is shown first, though the checker stops earlier for want of a condition.
func TestWideLoadIsRankedFirst(t *testing.T) {
	_, reports := checkAll(t, module(t, map[string]string{
		"m.go": "package m\nfunc f(x, y []uint64, i int)\n",
		"m.s": "TEXT ·f(SB), 4, $0-56\nMOVQ x+0(FP), SI; MOVQ y+24(FP), DI; MOVQ i+48(FP), AX\n" +
			"MOVSD (SI)(AX*8), X0\nMOVUPS (DI)(AX*8), X1\nRET\n",
	}), Options{})
	if got := texts(reports); len(got) != 2 || !strings.Contains(got[0], "with len(x) = 1, len(y) = 1, i = 0, line 4 reads 8 bytes past y") {
		t.Errorf("got %q", got)
	}
}

// The code that is checked is the code that is built, or there is no verdict.
func TestBuildFlags(t *testing.T) {
	packages, _ := checkAll(t, module(t, map[string]string{
		"m.go":        "package m\nfunc f(p *[8]byte)\nfunc jump(p *uint64)\n",
		"m.s":         "#ifdef MORE\n#include \"more.h\"\n#endif\n#ifndef AT\n#define AT 0\n#endif\nTEXT ·f(SB), 4, $0-8\nMOVQ p+0(FP), AX; MOVB $0, AT(AX); RET\n",
		"jump.s":      "TEXT ·jump(SB), 4, $0-8\n\tJMP m∕n·F(SB)\n",
		"a b/more.h":  "#define AT 8\n",
		"n/n.go":      "package n\nfunc F(p *uint64)\n",
		"n/n_amd64.s": "TEXT ·F" + loadWord,
	}), Options{Quick: true})
	for _, test := range []struct{ environment, flag, want string }{
		{"", "-buildmode=pie", "f proved, jump proved"},
		{"", "-asmflags=-D AT=7 -trimpath=/x", "f proved, jump unsupported"},
		{"", "-asmflags=all=-D AT=8", "f not proved, jump unsupported"},
		{"", "-asmflags=m=-D MORE -I 'a b'", "f not proved, jump unsupported"},
		{"'--asmflags=-D AT=8'", "-mod=mod", "f not proved, jump unsupported"},
		{"-asmflags=-D=AT=8", "-asmflags=", "f proved, jump unsupported"},
		{"", "-asmflags=m/...=-D AT=8", "refused"},
		{"", "-asmflags=-dynlink", "refused"},
		{"", "-buildmode=plugin", "refused"},
		{"-linkshared", "-mod=mod", "refused"},
		{"-overlay=o.json", "-mod=mod", "refused"},
		{"", "-toolexec=wrapper", "refused"},
	} {
		t.Setenv("GOFLAGS", test.environment)
		p := packages[slices.IndexFunc(packages, func(p *Package) bool { return p.Types.Path() == "m" })]
		reports, err := Check(t.Context(), p, Options{BuildFlags: []string{test.flag}, Quick: true})
		var got []string
		for _, r := range reports {
			got = append(got, r.Name+" "+r.Verdict.String())
		}
		if slices.Sort(got); err != nil && strings.Contains(err.Error(), "may not have the code") {
			got = append(got, "refused")
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("GOFLAGS=%s and %s: got %q, %v, want %s", test.environment, test.flag, got, err, test.want)
		}
	}
}

// The linker calls a command's package main, and escapes a dot after the last slash of a path.
func TestLinkerNames(t *testing.T) {
	const store = "TEXT ·store(SB), 4, $0\nMOVQ $1, ·slot(SB); RET\nGLOBL ·slot(SB), 16, $8\n"
	const alias = "\nimport _ \"unsafe\"\n//go:linkname p %s.slot\nvar p *int\nfunc store()\n"
	_, reports := checkAll(t, module(t, map[string]string{
		"m.go":     "package main" + fmt.Sprintf(alias, "main") + "var n int\nfunc count()\nfunc main() {}\n",
		"m.s":      store + "TEXT main·count(SB), 4, $0\nINCQ main·n(SB); RET\n",
		"n.v2/n.s": store, "n.v2/n.go": "package n" + fmt.Sprintf(alias, "m/n%2ev2"),
	}), Options{Quick: true})
	var got []string
	for _, r := range reports {
		got = append(got, r.Name+" "+r.Verdict.String())
	}
	want := []string{"store not proved", "count proved", "slot unsupported", "store not proved", "slot unsupported"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
