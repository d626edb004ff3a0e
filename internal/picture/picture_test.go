package picture

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/minikam"
)

func draw(t *testing.T, text string) View {
	f, err := syntax.ParseFormula(minikam.Set.Dialect, text)
	if err != nil {
		t.Fatal(err)
	}
	return Artist{Dialect: minikam.Set.Dialect}.Draw(f)
}

func TestText(t *testing.T) {
	got := draw(t, "r.a[int] * sp[S(stack.l)] * acc1[S(r.a)] * r[dead] * stack[more< :: l[S(r.a)]] * stack.(l+1)[_] * stack.(l+3)[bool]").Picture.Text()
	want := `
  ╭───● acc1 [ r.a     ]
  │ ╭─● sp   [ stack.l ]
  │ │   ╭─ stack ──────────╮
  │ │   │      ┊ more<   ┊ │
  │ ╰───▶ l    │ r.a     │●───╮
  │     │ l+1  │ junk    │ │  │
  │     │      └─────────┘ │  │
  │     │      ┌─────────┐ │  │
  │     │ l+3  │ bool    │ │  │
  │     │      └─────────┘ │  │
  │     ╰──────────────────╯  │
  │     ╭─ region r: dead ─╮  │
  │     │      ┌─────────┐ │  │
  ╰─────▶ a    │ int ░░░░│◀───╯
        │      └─────────┘ │
        ╰──────────────────╯
`
	if diff := cmp.Diff(want[1:], got); diff != "" {
		t.Errorf("got:\n%s\n%s", got, diff)
	}
}

// Only what is known to be adjacent may be joined by ::.
func TestFormula(t *testing.T) {
	for text, want := range map[string]string{
		"emp":                                 "emp",
		"(a+1)[bool] * a[int]":                "a[int] :: (a+1)[bool]",
		"a[int] * b[int] * (a+2)[int]":        "a[int] * (a+2)[int] * b[int]",
		"r.a[int] * s.(a+1)[int]":             "r.a[int] * s.(a+1)[int]",
		"acc2[_] * acc1[_]":                   "acc1[_] * acc2[_]",
		"r[a[int] :: more>]":                  "r[a[int] :: more>]",
		"(a[int] * b[int]) :: c[int]":         "a[int] * b[int] * c[int]",
		"c[int] * (a[int] | b[int])":          "c[int] * (a[int] | b[int])",
		"more<(a) * junk(a, 2) * (a+2)[char]": "more<(a) :: junk(a, 2) :: (a+2)[char]",
	} {
		if got := draw(t, text).Formula(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestArrows(t *testing.T) {
	for place, want := range map[string]string{
		"a": "int × 3", "a+2": "int × 3", "a+3": "bool", "a+4": "not owned", "a+5": "", "a-1": "", "b-7": "more<", "c": "",
	} {
		p, got := draw(t, "acc1[S("+place+")] * array(a, 3, int) * (a+3)[bool] * more<(b)").Picture, ""
		for cell := range p.Cells() {
			if cell.ID == p.Registers[0].Target {
				got = cell.Value
			}
		}
		if got != want {
			t.Errorf("%s is drawn at %q, want %q", place, got, want)
		}
	}
}

func TestABigPictureKeepsWhatIsPointedAt(t *testing.T) {
	parts := []*formulae.Formula{}
	a := formulae.NewAtom("a").Term()
	for i := range int64(1000) {
		parts = append(parts, formulae.In(a.Plus(i), formulae.Single(formulae.Number(i))))
	}
	parts = append(parts, formulae.In(minikam.Set.Dialect.Registers[0].Term(), formulae.Single(a.Plus(700))))
	text := Artist{Dialect: minikam.Set.Dialect}.Draw(formulae.Star(parts...)).Picture.Text()
	if lines := strings.Count(text, "\n"); lines > maxPieces || !strings.Contains(text, "▶ a+700") || !strings.Contains(text, "975 more parts") {
		t.Errorf("%d lines:\n%s", lines, text)
	}
}

func TestWideLettersLineUp(t *testing.T) {
	lines := strings.Split(strings.TrimSuffix(draw(t, "領域.場所[int] * 領域.b[int]").Picture.Text(), "\n"), "\n")
	for _, line := range lines {
		if Width(line) != Width(lines[0]) || Width("領域") != 4 {
			t.Fatal(strings.Join(lines, "\n"))
		}
	}
}
