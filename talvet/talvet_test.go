package talvet

import (
	"fmt"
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

// Exactly the marked lines are reported, with the code that the mark names.
func TestCases(t *testing.T) {
	packages, reports := checkAll(t, "../testdata/cases/goasm", Options{Quick: true})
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

// module writes a package, and returns its directory.
func module(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	files["go.mod"] = "module m\n\ngo 1.26\n"
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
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
	conditions := []string{"len(b) >= size", "len(b) >= 8 || len(b) > 100", "len(b)/8 > 0", "", "len(c) > 0", "len(b)*cap(b) > 0", "len(b) >", "len(b) < 0", "cap(b) >= 8"}
	declarations, code := "package m\nconst size = 8\n", ""
	for i, condition := range conditions {
		if condition != "" {
			condition = directive + " " + condition
		}
		declarations, code = declarations+fmt.Sprintf("%s\nfunc f%d(b []byte)\n", condition, i), code+fmt.Sprintf("TEXT ·f%d%s", i, loadWord)
	}
	side, err := ReadRequires("# conditions\r\nm.f3: len(b) > 7 # a word\r\n")
	if err != nil {
		t.Fatal(err)
	}
	_, reports := checkAll(t, module(t, map[string]string{"m.go": declarations, "m.s": code}), Options{Requires: side, Quick: true})
	want := []string{
		"m.go:12: f4: not proved [E810]: in //tal:requires, len(c) is not an integer argument, the len or cap of an argument, or an integer constant",
		"m.go:14: f5: not proved [E810]: in //tal:requires, len(b) * cap(b) is not linear",
		`m.go:16: f6: not proved [E810]: in //tal:requires, "len(b) >" is not a Go expression`,
		"m.go:18: f7: not proved [E810]: in //tal:requires, no arguments meet the conditions",
		"m.s:35: f8: not proved [E801]: MOVQ reads 8 bytes that may end past b: cannot show 8 <= len(b)",
	}
	if diff := cmp.Diff(want, texts(reports)); diff != "" {
		t.Error(diff)
	}
}

func TestWitnessSuggestionAndTypedFiles(t *testing.T) {
	_, reports := checkAll(t, module(t, map[string]string{
		"m.go":    "package m\nfunc f(b []byte)\n",
		"m.s":     "TEXT ·f" + loadWord + "TEXT ·g" + loadWord,
		"bad.tal": "machine x86\nproc f\n    mov rax, [rdi]\n    ret\nend\n",
		"ok.tal":  "machine x86\nproc f\n    ret\nend\n",
	}), Options{})
	got := texts(reports)
	want := []string{
		"m.s:3: f: not proved [E801]: MOVQ reads 8 bytes that may end past b: cannot show 8 <= len(b); " +
			"with len(b) = 0, line 3 reads 8 bytes past b; it is proved with //tal:requires len(b) >= 8",
		"m.s:5: g: unsupported [E809]: a function with no Go declaration in this package",
	}
	if len(got) != 3 || !slices.Equal(got[:2], want) || !strings.HasPrefix(got[2], "bad.tal:3: bad.tal: not proved [E202]") {
		t.Errorf("got %q", got)
	}
}
