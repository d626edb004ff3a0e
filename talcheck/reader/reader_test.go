package reader

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

func read(t *testing.T, text string) *machine.Program {
	t.Helper()
	src := diag.NewSource("test.tal", []byte(text))
	program, errs := Read(t.Context(), src)
	if program == nil {
		diag.Render(t.Output(), src, errs)
		t.FailNow()
	}
	return program
}

// outline shows each block's name, instructions and way out.
func outline(p *machine.Program) (lines []string) {
	for _, b := range p.Blocks {
		line := b.Name + ":"
		for _, in := range b.Code {
			if in.Opcode == machine.OpHint {
				line += fmt.Sprintf(" hint %d;", p.Hints[in.Immediate].Kind)
			} else {
				line += " " + p.Set.Format(&in, fmt.Sprint("#", in.Immediate)) + ";"
			}
		}
		if b.RunsOn {
			line += " ..."
		}
		lines = append(lines, line)
	}
	return lines
}

func TestLayout(t *testing.T) {
	const text = `// A comment first.
machine minikam ; and after
def one(x:N) = x[int] *
    ; between the lines
    top
def two(x:N)
    = exists y:N.
      one(x)
    | emp
main: immed1 .a
.a :
	jmp other   // tabs
other:
    forall x:N,   ; {
      y:N.
    { two(x) * (
      two(y)) } swap
lemma same:
    x:N || one(x)
    |- one(x)
.a: jmp .a
end: jmp end`
	want := []string{"main: immed1 #1; ...", ".a: jmp #2; ...", "other: swap; ...", ".a: jmp #3; ...", "end: jmp #4;"}
	for _, newline := range []string{"\n", "\r\n", "\r", " \t\n\n"} {
		p := read(t, strings.ReplaceAll(text, "\n", newline))
		if diff := cmp.Diff(want, outline(p)); diff != "" {
			t.Error(diff)
		}
		if len(p.Defs) != 2 || len(p.Lemmas) != 1 || p.Main != 0 || p.Blocks[0].Type != p.Set.Entry || p.Blocks[1].Type != nil {
			t.Errorf("with %q: got %+v", newline, p)
		}
	}
}

func TestSpacesOfAnyKind(t *testing.T) {
	const text = `machine x86
import lists , trees
export f , d
data d = int( 1 )
def c( x:N ) = exists y:N .
  x[ int ]
proc f forall p:N .
  requires { c( p ) }
  unfold c( p )
  mov rax , [ rdi + 8 ]
  jmp .x with i = 1
.x : forall i:I . { top }
  ud2
end
`
	want := outline(read(t, text))
	for _, space := range []string{"\t", "\u00a0", " \u2003"} {
		if diff := cmp.Diff(want, outline(read(t, strings.NewReplacer(" ", space, "\n", space+"\n").Replace(text)))); diff != "" {
			t.Errorf("with %q:\n%s", space, diff)
		}
	}
}

func TestProcs(t *testing.T) {
	p := read(t, `machine x86
before: nop
proc a forall l:N,
    f:T.
  ensures { l[f] * rbx[int] } requires
  { rdi[S(l)] * l[f] * rbp[int] }
.x: jmp .x
end
proc b forall p:N.
  call a
.x: jmp .x
end
after: ret`)
	want := []string{"before: nop;", "a: ...", ".x: jmp #2;", "b: call #1; ...", ".x: jmp #4;", "after: ret;"}
	if diff := cmp.Diff(want, outline(p)); diff != "" {
		t.Error(diff)
	}
	const saved = "f * r12[s] * r13[t] * r14[u] * r15[v]"
	spelled, err := syntax.ParseFormula(p.Set.Dialect, `code forall l:N, f:F, s, t, u, v:T, x:N, y:T. {
		rsp[S(l)] * [aligned(l+8, 16)] * `+saved+` * rdi[S(x)] * x[y] * rbp[int]
		* (more< :: l[code { rsp[S(l+8)] * (more< :: l[_]) * `+saved+` * x[y] * rbx[int] }]) }`)
	if err != nil || !p.Blocks[1].Type.Equal(spelled) || !p.Blocks[1].Proc {
		t.Errorf("got %v (%v)", p.Blocks[1].Type, err)
	}
}

func TestHintsShareVariables(t *testing.T) {
	p := read(t, `machine x86
def cell(x:N) = x[int]
proc a forall f:N.
  unfold cell(f)
  assert { rsp[S(l)] * l[return] * rbx[saved_rbx] }
  jmp .x with i = 1,
    g = cell(l)
.x: forall i:I, g:F. { g * cell(f) }
  fold cell(f+i)
  call a with f = l
end`)
	if diff := cmp.Diff([]string{"a: hint 2; hint 0; hint 3; jmp #1; ...", ".x: hint 1; hint 3; call #0;"}, outline(p)); diff != "" {
		t.Fatal(diff)
	}
	outer, inner := binder(p.Blocks[0].Type), binder(p.Blocks[1].Type)
	l, f := outer[0], outer[len(outer)-1]
	mentions := func(in *formulae.Formula, v *formulae.Var) bool {
		return in.Mentions(func(u *formulae.Var) bool { return u == v })
	}
	for name, holds := range map[string]bool{
		"unfold":     mentions(p.Hints[0].Formula, f),
		"assert":     mentions(p.Hints[1].Formula, l) && len(p.Hints[1].Formula.Parts) == 17,
		"jmp with":   p.Hints[2].Witnesses[1].Var == inner[1] && mentions(p.Hints[2].Witnesses[1].Arg.Formula, l),
		"annotation": mentions(p.Blocks[1].Type, f),
		"fold":       mentions(p.Hints[3].Formula, f) && mentions(p.Hints[3].Formula, inner[0]),
		"call with":  p.Hints[4].Witnesses[0].Var == f && p.Hints[4].Witnesses[0].Arg.Term.Head() == l,
		"indexes":    int(f.Index) == len(outer)-1,
	} {
		if !holds {
			t.Errorf("%s has the wrong variables", name)
		}
	}
}

func TestRestatedDefinition(t *testing.T) {
	p := read(t, "machine minikam\ndef region(s:N) = exists b:N. s[live * next[S(s.b)] * (b[_] :: more>)]\nf: forall r:N. { region(r) }")
	if len(p.Defs) != 0 || p.Blocks[0].Type.Body().Body().Parts[0].Def != p.Set.Regions.Region {
		t.Error("region is not the machine's own")
	}
}

func TestLargeTable(t *testing.T) {
	const n = 1 << 20
	values := read(t, "machine x86\nconst d = int("+strings.Repeat("7,", n)+"-0x10)").Blocks[0].Data.Pieces[0].Values
	if len(values) != n+1 || values[0] != 7 || values[n] != -16 {
		t.Errorf("got %d values", len(values))
	}
}

func TestManyChunks(t *testing.T) {
	const procs = 3000
	p := read(t, manyProcs(procs, 2))
	for i := range procs {
		first, last := p.Blocks[2*i], p.Blocks[2*i+1]
		jump, call := first.Code[23], first.Code[24]
		if len(last.Code) != 4 || jump.Immediate != int64(2*i+1) || call.Immediate != int64(i/2*2) || first.Type != p.Blocks[i%2*2].Type {
			t.Fatalf("proc %d is wrong", i)
		}
	}
}

// Each line that has an error says so in a comment, with part of its rendering.
func TestErrors(t *testing.T) {
	for _, text := range []string{
		"main: ; E101 starts with",
		`machine x68 ; E101 mean "x86"`,
		`machine minikam
		pop ; E111
		pop
		stray: { top * (}) ; E102
		def bad = ( ; E102 never closed
		def user = bad * top
		def region(r:N) = emp ; E106 different
		def liar = liar -o false ; E112
		lemma m: |- bad
		lemma n: |- emp
		lemma n: |- emp ; E106 first declaration
		main: psuh ; E108 mean "push"
		jmp mian ; E110 mean "main"
		jmp .later ; E110 local
		select -1 ; E109
		f: { acc1[itn] } ; E103 mean "int"
		assert { whatever }
		.later:
		g: { acc1[itn] } ; E103 mean "int"
		h: { bad }
		main: ; E106 first declaration
		acc1: ; E107
		1: ; E102
		machine x86 ; E111
		proc p ; E111 no procs
		end`,
		`machine x86
		end ; E111
		proc a ; E111 no "end"
		  requires { rdi[int] ; E102 never closed
		  ret
		proc b forall p:N.
		  jmp b with q = 1 ; E103
		  jmp b with p = 1 ; E104
		  jmp .x with p = p ; E109 no annotation
		  jmp rax with p = p ; E109
		  jmp nowhere with p = p ; E110
		.x: fold p[int] ; E104
		  assert top ; E102
		  ensures { top } ; E111
		inner: { p[int] } ; E103
		end b ; E102
		  ret ; E111`,
	} {
		src := diag.NewSource("test.tal", []byte(text))
		_, errs := Read(t.Context(), src)
		for n, line := range strings.Split(text, "\n") {
			_, expected, faulty := strings.Cut(line, "; ")
			here := slices.DeleteFunc(slices.Clone(errs), func(d diag.Diagnostic) bool { return src.Line(d.Pos) != n+1 })
			code, part, _ := strings.Cut(expected, " ")
			if !faulty && len(here) == 0 {
				continue
			}
			var shown strings.Builder
			diag.RenderJSON(&shown, src, here)
			if len(here) != 1 || here[0].Code.ID != code || !strings.Contains(strings.ReplaceAll(shown.String(), `\"`, `"`), part) {
				t.Errorf("%s: got %s", line, &shown)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	const overflowing = "machine x86\ndef d(i:I) = rax[S(0x4000000000000000*i)] | emp\n"
	for _, c := range []struct {
		ctx   context.Context
		text  string
		code  diag.Code
		count int
	}{
		{t.Context(), "", diag.NoMachine, 1},
		{t.Context(), "machine x86\n\x00", diag.NotText, 1},
		{t.Context(), "machine x86\nf: {" + strings.Repeat("(", 1<<20), diag.TooDeep, 1},
		{t.Context(), "machine x86\nf:\n" + strings.Repeat("jmp g\nwhat\n", 1000), diag.UnknownLabel, MaxErrors + 1},
		{t.Context(), "machine x86\nf: {" + strings.Repeat("int|", syntax.MaxTokens/2) + "int}", diag.TooLarge, 1},
		{t.Context(), "machine x86\nproc f" + strings.Repeat(" stack {0}", 130_000) + "\nend", diag.TooLarge, 1},
		{t.Context(), "machine x86\nf: {top}\nmov rax, 1" + strings.Repeat(" x", 1<<20), diag.BadOperands, 1},
		{t.Context(), "machine x86\nconst d = u8(" + strings.Repeat(`"\`, 1<<20) + ")", diag.Syntax, 1},
		{t.Context(), "machine x86\nconst d = int(" + strings.Repeat("1", 1<<20) + ")", diag.TooLarge, 1},
		{t.Context(), overflowing + "proc f forall i:I. requires { d(2*i) }\nend", diag.TooLarge, 1},
		{t.Context(), overflowing + "f: forall i:I. { d(2*i) }", diag.TooLarge, 1},
		{stopped, "machine x86\nf: { top }", diag.TooLarge, 1},
	} {
		program, errs := Read(c.ctx, diag.NewSource("test.tal", []byte(c.text)))
		if program != nil || len(errs) != c.count || errs[0].Code != c.code || len(errs[0].Message) > 200 {
			t.Errorf("%.30q: got %v", c.text, errs)
		}
	}
}

func FuzzRead(f *testing.F) {
	cases, _ := filepath.Glob("../../testdata/cases/*/*/ok_*.tal")
	for _, name := range cases {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Add([]byte("machine x86\ndef c(x:N) = x[_]\nproc a\nfold c(l)\njmp .x with i = 1\n.x: forall i:I. { l[return] }\nassert { f }\nend"))
	f.Add([]byte("machine x86\nimport lists\nexport d\ndata d = more<(8) :: u8(\"a;\\x00\", -0) :: array(2, int)\nextern g: { d[_] }\nforeign proc h stack { 8 }"))
	f.Fuzz(func(t *testing.T, data []byte) {
		src := diag.NewSource("fuzz.tal", data)
		program, errs := Read(t.Context(), src)
		if (program == nil) == (diag.Status(errs) == diag.Accepted) {
			t.Fatalf("program %v with errors %v", program, errs)
		}
		if _, again := Outline(t.Context(), src); len(again) != len(errs) {
			t.Fatalf("the errors %v are outlined as %v", errs, again)
		}
		if program == nil {
			diag.Render(new(strings.Builder), src, errs)
			return
		}
		outline(program)
		for _, hint := range program.Hints {
			if hint.Formula == nil && hint.Witnesses == nil {
				t.Fatal("a hint is empty")
			}
		}
	})
}
