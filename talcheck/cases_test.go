package talcheck_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A sample is a program whose comments say what is due: "ERROR" on the line of
// its first error, "ERROR-FROM" on the earliest line that will do, "error E201"
// or "warning W201" for the line and the code, and "RESULT n" for its run.
type sample struct{ name, text string }

var (
	errorMark  = regexp.MustCompile(`; (?:ERROR(-FROM)?\b|(?:error|warning) ([EW]\d+))`)
	resultMark = regexp.MustCompile(`RESULT (-?\d+)`)
	pageMark   = regexp.MustCompile(`(?m)^; --- (.*)\n`)
)

// samples returns the programs in the files that match the patterns. A file
// may hold several, each after a line "; --- name".
func samples(t testing.TB, patterns ...string) (all []sample) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			name := strings.TrimPrefix(filepath.ToSlash(path), "../")
			pages, titles := pageMark.Split(string(data), -1), pageMark.FindAllStringSubmatch(string(data), -1)
			if len(titles) == 0 {
				all = append(all, sample{name, pages[0]})
			}
			for i, title := range titles { // what precedes the first title starts each program
				all = append(all, sample{name + "/" + title[1], pages[0] + pages[i+1]})
			}
		}
	}
	return all
}

// check reads and checks a sample.
func (s sample) check(t testing.TB) (*diag.Source, *talcheck.Program, []diag.Diagnostic) {
	source := diag.NewSource(s.name, []byte(s.text))
	program, diagnostics := talcheck.Read(t.Context(), source)
	if program != nil {
		more, err := program.Check(t.Context(), talcheck.Options{})
		if err != nil {
			t.Fatal(err)
		}
		diagnostics = append(diagnostics, more...)
	}
	return source, program, diagnostics
}

func render(source *diag.Source, diagnostics []diag.Diagnostic) string {
	var out strings.Builder
	_ = diag.Render(&out, source, diagnostics) // a Builder does not fail
	return out.String()
}

func (s sample) test(t *testing.T) {
	var from, to int
	var code string
	for i, line := range strings.Split(s.text, "\n") {
		if mark := errorMark.FindStringSubmatch(line); mark != nil && to == 0 {
			if from == 0 {
				from = i + 1
			}
			if mark[1] == "" {
				to, code = i+1, mark[2]
			}
		}
	}
	source, program, diagnostics := s.check(t)
	if strings.HasPrefix(code, "E4") || code == diag.NotProvided.ID {
		_, diagnostics, _ = program.Run(t.Context(), interp.Options{Steps: 10_000_000})
	}
	if to == 0 && len(diagnostics) > 0 {
		t.Fatalf("want no diagnostic, got:\n%s", render(source, diagnostics))
	}
	if to > 0 {
		if code == "" {
			diagnostics = slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Warning })
		}
		if len(diagnostics) == 0 {
			t.Fatalf("accepted, but line %d is faulty", to)
		}
		first := diagnostics[0]
		line := source.Line(first.Pos)
		if first.Pos != 0 && (line < from || line > to) || code != "" && first.Code.ID != code || code == "" && diag.Status(diagnostics) != diag.Rejected {
			t.Fatalf("want error %s on lines %d to %d, got:\n%s", code, from, to, render(source, diagnostics))
		}
	}
	if mark := resultMark.FindStringSubmatch(s.text); mark != nil {
		got, diagnostics, _ := program.Run(t.Context(), interp.Options{})
		if len(diagnostics) > 0 || strconv.FormatInt(got, 10) != mark[1] {
			t.Fatalf("the run gave %d, want %s\n%s", got, mark[1], render(source, diagnostics))
		}
	}
}

// programs are all the files whose comments say what is due.
var programs = []string{"../testdata/cases/*/core/*.tal", "../testdata/cases/minikam/data/*.tal", "../testdata/cases/x86/infer/*.tal", "../testdata/programs/*.tal", "../examples/*.tal", "../examples/modules/*.tal"}

func TestPrograms(t *testing.T) {
	for _, s := range samples(t, programs...) {
		t.Run(s.name, s.test)
	}
}
