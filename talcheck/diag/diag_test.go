package diag

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/formulae"
)

func render(src *Source, d Diagnostic) string {
	var out strings.Builder
	Render(&out, src, []Diagnostic{d})
	return out.String()
}

var (
	sample      = NewSource("a.tal", []byte("first\r\n\té second ; why\r\n"))
	sampleFault = Diagnostic{
		Pos: 12, End: 18, Code: Syntax, Message: "it is wrong", Needed: "a[int]", Known: "a[_]\nb[_]",
		Related: []Related{{1, "it began here"}}, Fix: "mend it",
	}
)

func TestRender(t *testing.T) {
	const want = `a.tal:2:4: error[E102]: it is wrong
    2 |     é second ; why
      |       ^^^^^^
  needed: a[int]
  known:  a[_]
          b[_]
  note:   it began here
    1 | first
      | ^
  fix:    mend it
`
	if diff := cmp.Diff(want, render(sample, sampleFault)); diff != "" {
		t.Error(diff)
	}
}

func TestRenderJSON(t *testing.T) {
	const want = `[{"file":"a.tal","line":2,"column":4,"endLine":2,"endColumn":10,"code":"E102","severity":"error",` +
		`"message":"it is wrong","needed":"a[int]","known":"a[_]\nb[_]",` +
		`"related":[{"line":1,"column":1,"message":"it began here"}],"fix":"mend it"}]` + "\n"
	var out strings.Builder
	RenderJSON(&out, sample, []Diagnostic{sampleFault})
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	hostile := "\x1b[2J\u202e\u009b\nb.tal:1:1: error[E101]: " + strings.Repeat("é", 1<<16)
	src := NewSource("a\x1b.tal", []byte(hostile))
	for _, pos := range []formulae.Pos{0, 1, 12, 1 << 16, 1 << 30} {
		got := render(src, Diagnostic{Pos: pos, End: 1 << 20, Code: Syntax, Message: hostile, Known: hostile})
		if len(got) > 1000 || strings.ContainsAny(got, "\x1b\u202e\u009b") || strings.Count(got, ": error[") != 1 {
			t.Errorf("at %d: %.1000q", pos, got)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, data := range []string{"é\nb", "é\rb", "\xef\xbb\xbfé\nb", "\xff\xfe\xe9\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if got := NewSource("a", []byte(data)).Text; got != "é\nb" {
			t.Errorf("%q was read as %q", data, got)
		}
	}
}

func TestStatus(t *testing.T) {
	for want, diagnostics := range [][]Diagnostic{
		Accepted:   {{Code: Syntax, Severity: Warning}},
		Rejected:   {{Code: TooLarge}, {Code: NotPositive}, {Code: TooLarge}},
		Unreadable: {{Code: NotPositive}, {Code: Syntax}, {Code: TooLarge}},
		Undecided:  {{}},
	} {
		if got := Status(diagnostics); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestNearMiss(t *testing.T) {
	candidates := []string{"selectStack", "store", "pop", "mov", "lt", "x"}
	for word, want := range map[string]string{
		"selectstak": "selectStack", "mvo": "mov", "mop": "mov", "X": "x", "y": "", "share": "", "elsewhere": "",
	} {
		if got := NearMiss(word, candidates); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
