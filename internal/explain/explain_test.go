package explain

import (
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/internal/picture"
	"github.com/talcheck/tal/talcheck/diag"
)

func explain(t testing.TB, text string, options Options) *Explanation {
	e, err := Source(t.Context(), diag.NewSource("test.tal", []byte(text)), options)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// elements returns the names of the elements of a well-formed document.
func elements(t *testing.T, svg string) (names []string) {
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			slices.Sort(names)
			return slices.Compact(names)
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok {
			names = append(names, start.Name.Local)
		}
	}
}

func TestEveryCaseAndExample(t *testing.T) {
	files := 0
	visit := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tal" {
			return err
		}
		files++
		t.Run(strings.TrimPrefix(path, "../../"), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			source := diag.NewSource(path, data)
			e, err := Source(t.Context(), source, Options{})
			if err != nil {
				t.Fatal(err)
			}
			checkExplanation(t, source, e)
		})
		return nil
	}
	for _, folder := range []string{"../../testdata/cases", "../../examples"} {
		if err := filepath.WalkDir(folder, visit); err != nil || files == 0 {
			t.Fatal(folder, err)
		}
	}
}

func checkExplanation(t *testing.T, source *diag.Source, e *Explanation) {
	status := diag.Status(e.Diagnostics)
	if len(e.Steps) == 0 && status == diag.Accepted && !strings.Contains(source.Text, "lemma ") {
		t.Fatal("no steps")
	}
	drawn := slices.IndexFunc(e.Steps, func(s Step) bool { return s.Fault != nil })
	found := slices.IndexFunc(e.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
	if status == diag.Accepted && drawn >= 0 {
		t.Errorf("accepted, but has the fault %v", e.Steps[drawn].Fault)
	}
	if status == diag.Rejected && len(e.Steps) > 0 && e.Diagnostics[found].Code != diag.FalseLemma {
		want := diag.Records(source, e.Diagnostics)[found]
		if drawn < 0 || e.Steps[drawn].Line != want.Line || e.Steps[drawn].Fault.Code != want.Code {
			t.Errorf("the first faulty step is number %d, and not %v", drawn, want)
		}
	}
	for _, s := range e.Steps {
		view := s.Shown()
		svg := view.Picture.SVG()
		for _, part := range view.Parts {
			for _, id := range part.Cells {
				if strings.Count(svg, `data-id="`+id+`"`) != 1 {
					t.Errorf("line %d: %s describes %s, which is not drawn once", s.Line, part.Text, id)
				}
			}
		}
		for cell := range view.Picture.Cells() {
			if cell.Kind != picture.Outside && !slices.ContainsFunc(view.Parts, func(p picture.Part) bool { return slices.Contains(p.Cells, cell.ID) }) {
				t.Errorf("line %d: no part describes %v", s.Line, cell)
			}
		}
		if text := s.String(); s.Rule == "" || s.Text == "" || strings.Contains(text, "%!") {
			t.Errorf("badly told:\n%s", text)
		}
	}
	elements(t, SVG(e.Steps[:min(len(e.Steps), 8)]))
}

// summary gives each step a line, with what has changed in it.
func summary(e *Explanation) (lines []string) {
	for _, s := range e.Steps {
		line := fmt.Sprint(s.Line, " ", s.Text)
		for _, part := range s.Shown().Parts {
			if part.Changed {
				line += " +" + strings.Trim(part.Text, "()")
			}
		}
		if s.Needed != nil {
			line += " needs " + s.Needed.Formula()
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSteps(t *testing.T) {
	for name, c := range map[string]struct {
		program string
		options Options
		want    []string
	}{
		"both arms, in the order of the source": {
			"machine minikam\nf: forall n:I. { acc1[S(n)] }\n bz zero\n immed1 1\n halt\nzero:\n immed2 2\n halt\n", Options{},
			[]string{"3 bz zero +[n != 0]", "4 immed1 1 +acc1[S(1)]", "5 halt", "7 immed2 2 +acc2[S(2)]", "8 halt"}},
		"up to the fault, and on in the next block": {
			"machine minikam\nf: { emp }\n immed1 1\n add\n halt\ng: { acc1[int] }\n halt\n", Options{},
			[]string{"3 immed1 1 +acc1[S(1)]", "4 add needs acc2[int]", "7 halt"}},
		"running into a label": {
			"machine minikam\nf: { emp }\n immed1 2\ng: { acc1[bool] }\n halt\n", Options{},
			[]string{"3 immed1 2 +acc1[S(2)]", "4 g: needs acc1[bool]", "5 halt"}},
		"regions keep their names": {
			"machine minikam\nf: { emp }\n letRgnInf\n letRgnInf\n endRgnInf\n endRgnInf\n", Options{Lines: []int{4, 6}},
			[]string{"4 letRgnInf +acc1[S(r_2)] +region(r_2", "6 endRgnInf needs region(r_2)"}},
		"a saved register shows when it changes": {
			"machine x86\nproc f\n push rbx\n xor ebx, ebx\n pop rbx\n ret\nend\n", Options{Lines: []int{4, 5}},
			[]string{"4 xor ebx, ebx +rbx[S(0)]", "5 pop rbx +rbx[saved_rbx] +rsp[S(l)]"}},
		"the fault comes however few steps are allowed": {
			"machine minikam\nf: { acc1[int] }\n halt\ng: { emp }\n swap\n swap\n halt\n", Options{Steps: 1},
			[]string{"3 halt", "7 halt needs acc1[int]"}},
	} {
		if diff := cmp.Diff(c.want, summary(explain(t, c.program, c.options))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestTheConventionIsHidden(t *testing.T) {
	got := explain(t, "machine x86\nproc f forall l:N.\n requires { rdi[S(l)] }\n ret\nend\n", Options{}).Steps[0].Before.Formula()
	if want := "rsp[S(l_2)] * rdi[S(l)] * (more< :: l_2[return])"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOutputIsBounded(t *testing.T) {
	var branches strings.Builder
	for i := range 200 {
		fmt.Fprintf(&branches, " selectStack 0\n bz next%d\n immed2 %[1]d\nnext%[1]d:\n", i)
	}
	for name, program := range map[string]string{
		"long":     "main:\n immed1 1\n" + strings.Repeat(" push\n", 3000) + " halt\n",
		"wide":     "f: forall l:N. { acc1[int] * stack.l[" + strings.Repeat("int, ", 3000) + "int] }\n" + strings.Repeat(" swap\n", 1000) + " halt\n",
		"branches": "f: forall l:N. { sp[S(stack.l)] * stack.l[int] }\n" + branches.String() + " halt\n",
	} {
		e, size := explain(t, "machine minikam\n"+program, Options{Steps: 100}), 0
		for _, s := range e.Steps {
			size += len(s.String())
		}
		if diag.Status(e.Diagnostics) != diag.Accepted || !e.Truncated || len(e.Steps) > 100 || size > 100*8000 {
			t.Errorf("%s: %d steps in %d bytes; truncated: %v; %v", name, len(e.Steps), size, e.Truncated, e.Diagnostics)
		}
	}
}

func TestHugeOffsets(t *testing.T) {
	e := explain(t, "machine x86\nf: forall p:N. { rax[S(p-9223372036854775807)] * (p+9223372036854775790)[int] }\n ud2\n", Options{})
	if len(e.Steps) != 1 || !strings.Contains(e.Steps[0].String(), "p+9223372036854775790") {
		t.Errorf("got %v, %v", e.Steps, e.Diagnostics)
	}
}

func TestNamesStayText(t *testing.T) {
	steps := explain(t, "machine x86\nf: forall größe':N. { rax[S(größe')] * größe'[int] }\n mov cl, '<'\n mov cl, '&' ; <script>\n ud2\n", Options{}).Steps
	steps[0].Before.Picture.Registers[0].Value, steps[0].After = "</text><script>\x00", nil
	svg := SVG(steps)
	if diff := cmp.Diff([]string{"circle", "g", "path", "rect", "svg", "text"}, elements(t, svg)); diff != "" || !strings.Contains(svg, "größe&#39;") {
		t.Error(diff, svg)
	}
}

// BenchmarkPage is what an editor does at a keystroke: check a page, and draw one line.
func BenchmarkPage(b *testing.B) {
	page, err := os.ReadFile("../../examples/regions.tal")
	if err != nil {
		b.Fatal(err)
	}
	line := explain(b, string(page), Options{}).Steps[20].Line
	for name, options := range map[string]Options{"one line": {Lines: []int{line}}, "every line": {}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				explain(b, string(page), options).Steps[0].Shown().Picture.SVG()
			}
		})
	}
}

// A target's place takes its witness from a register, which may hold an integer.
func TestAPlaceThatIsANumberIsDrawn(t *testing.T) {
	e := explain(t, `machine x86
		f: forall p:P. { rax[S(p)] * array(p, 2, int) }
			mov rax, [rax]
			jmp f`, Options{})
	if diag.Status(e.Diagnostics) != diag.Rejected {
		t.Errorf("got %v", e.Diagnostics)
	}
}
