package format_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/internal/format"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

func source(text string) *diag.Source { return diag.NewSource("test.tal", []byte(text)) }

func formatted(t testing.TB, text string, spelling format.Spelling) string {
	t.Helper()
	result, diagnostics := format.Source(t.Context(), source(text), spelling)
	if len(diagnostics) > 0 {
		t.Fatalf("%s in:\n%s", diagnostics[0].Message, text)
	}
	return result
}

var layouts = []struct {
	name       string
	spelling   format.Spelling
	text, want string
}{
	{"blocks and comments", format.AsWritten,
		"\n\n; about  \r\n machine   minikam\r\n\r\n\r\n  ; entry\r\n  main :\r\n\timmed1   1;one\r\n\t\t\t; and more\r\n ; then\r\npush // two\r\n  ; last\r\nx:halt\r\n\r\n",
		"; about\nmachine minikam\n\n; entry\nmain:\n    immed1 1            ;one\n                        ; and more\n    ; then\n    push                // two\n    ; last\nx: halt\n"},
	{"formulae", format.AsWritten, `machine x86
import lists,trees
def d( l : N,i,o:I )=( l + 8 * i )[ int ]*[-1<=i/2]
|exists k:I.[k==i - o div(2)]⊗l[S( - i)]
lemma  same :l:N||(l[int])|-l[_]
f:forall l:N.{rax[code{ ; inner
rdi[int]*(emp
*emp)
}]}
jmp g with x=1 + 2,y=[1<2]
g:forall x:I,y:F.{y}
share rax[int]
fold(d(heap,0,0))
mov  rax ,[ rdi + 8 ]
cmp al,','
cmp al,  ' '
`, `machine x86
import lists, trees
def d(l:N, i, o:I) = (l+8*i)[int] * [-1 <= i / 2]
    | exists k:I. [k == i - o div (2)] ⊗ l[S(-i)]
lemma same: l:N || (l[int]) |- l[_]
f: forall l:N. { rax[code {  ; inner
        rdi[int] * (emp
            * emp)
}] }
    jmp g with x = 1+2, y = [1 < 2]
g: forall x:I, y:F. { y }
    share rax [int]
    fold (d(heap, 0, 0))
    mov rax, [rdi + 8]
    cmp al, ','
    cmp al, ' '
`},
	{"procs and modules", format.Unicode, `machine x86
  export forall,f
const  s=u8( "a;  b",-0 )::int(-1);text
extern data  t=more<(8)::int(0)
foreign  g :{top}
extern   proc h ensures{rax[int]}
proc f forall top:N,stack:I.
requires{top[S(2*stack)]*[stack!=0]
*(more< ::top[_])*
top}
ensures{
top}
stack{16*stack}
ud2
  end
forall:{top}
`, `machine x86
export forall, f
const s = u8("a;  b", -0) :: int(-1)  ;text
extern data t = more<(8) :: int(0)
foreign g: { ⊤ }
extern proc h ensures { rax[int] }
proc f ∀top:N, stack:I.
  requires { top[S(2*stack)] ⊗ [stack ≠ 0]
           ⊗ (more← ∘ top[_]) ⊗
             ⊤ }
  ensures  {
        ⊤ }
  stack    { 16*stack }
    ud2
end
forall: { ⊤ }
`},
	{"ascii", format.ASCII,
		"machine minikam\nlemma a: i:I‖∀x:N.∃y:N.⊤⊸more←∘more→⊕[i≤2⊗i]⊢1 ; ⊗\n",
		"machine minikam\nlemma a: i:I || forall x:N. exists y:N. top -o more< :: more> | [i <= 2*i] |- 1  ; ⊗\n"},
}

func TestLayout(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, formatted(t, c.text, c.spelling)); diff != "" {
				t.Error(diff)
			}
			testText(t, c.text)
		})
	}
}

func TestRefusesToChangeTheProgram(t *testing.T) {
	// At the start of a line, "∀x:" would be a label.
	text, diagnostics := format.Source(t.Context(), source("machine x86\ndef d = (\nforall x:\nN. emp)\n"), format.Unicode)
	if text != "" || len(diagnostics) != 1 || !strings.Contains(diagnostics[0].Message, "left alone") {
		t.Errorf("got %q, %v", text, diagnostics)
	}
}

var comment = regexp.MustCompile(`(?m)(?:;|//).*`)

// comments returns the comments, and any string's tail that looks like one, without spaces.
func comments(text string) (all []string) {
	for _, c := range comment.FindAllString(source(text).Text, -1) {
		all = append(all, strings.Join(strings.Fields(c), ""))
	}
	return all
}

// testText tests what holds of any text, and returns it in both spellings if it is readable.
func testText(t *testing.T, text string) (results []string) {
	_, want := talcheck.Read(t.Context(), source(text))
	for _, spelling := range []format.Spelling{format.AsWritten, format.ASCII, format.Unicode} {
		once, diagnostics := format.Source(t.Context(), source(text), spelling)
		if diff := cmp.Diff(want, diagnostics); diff != "" {
			t.Fatalf("the errors are not the reader's:\n%s", diff)
		}
		if len(want) > 0 {
			return nil
		}
		if diff := cmp.Diff(once, formatted(t, once, spelling)); diff != "" {
			t.Fatalf("not idempotent:\n%s", diff)
		}
		if diff := cmp.Diff(comments(text), comments(once)); diff != "" {
			t.Fatalf("the comments changed:\n%s", diff)
		}
		results = append(results, once)
	}
	return results[1:]
}

func codes(t *testing.T, text string) (all []string) {
	program, diagnostics := talcheck.Read(t.Context(), source(text))
	if program != nil {
		diagnostics, _ = program.Check(t.Context(), talcheck.Options{Budget: 200_000})
	}
	for _, d := range diagnostics {
		all = append(all, d.Code.ID)
	}
	return all
}

func TestEveryProgram(t *testing.T) {
	title, count := regexp.MustCompile(`(?m)^; --- .*\n`), 0
	visit := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tal" {
			return err
		}
		data, err := os.ReadFile(path)
		pages := title.Split(string(data), -1)
		if len(pages) == 1 {
			pages = append(pages, "")
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			for _, page := range pages[1:] {
				text := pages[0] + page
				want := codes(t, text)
				for _, result := range testText(t, text) {
					if count++; result != text && !cmp.Equal(want, codes(t, result)) {
						t.Errorf("the verdict %v changed in:\n%s", want, result)
					}
				}
			}
		})
		return err
	}
	for _, root := range []string{"../../testdata", "../../examples"} {
		if err := filepath.WalkDir(root, visit); err != nil {
			t.Fatal(err)
		}
	}
	if t.Logf("%d results", count); count == 0 {
		t.Error("no program was formatted")
	}
}

func FuzzSource(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) { testText(t, text) })
}
