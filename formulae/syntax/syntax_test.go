package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
)

var toy = &formulae.Dialect{
	Name: "toy", Word: 8, Registers: formulae.NewRegisters("ra", "rb"),
	Atoms: []*formulae.Var{formulae.NewAtom("a"), formulae.NewAtom("heap")},
}

const variables = "x, y:N, p:P, i, o:I, t:T, f, g, h:F || "

func TestSpellingsAgree(t *testing.T) {
	for _, text := range []string{
		"f :: g * h & f | g -o h -o f |- ((((f :: g) * h) & f) | g) -o (h -o f)",
		"f * exists z:N. g | h |- f * (exists z:N. (g | h))",
		"∀ u, v:N. 1 ⊗ 0 ∘ more← ⊕ ⊤ ⊸ more→ ⊢ forall u:N, v:N. emp * false :: more< | top -o more>",
		"x[int, u32, u8, _] |- x[int] :: (x+8)[u32] :: (x+12)[u8] :: (x+13)[_]",
		"more< :: x[int, t] |- more< :: x[int] :: (x+8)[t]",
		"x.y[int, int] |- x[y[int, int]]",
		"[0 <= i < o] * f |- [0 <= i] * [i < o] * f",
		"[o > i >= 0] |- [i < o] * [0 ≤ i]",
		"(x-o)[S(i-o+1)] |- (x - o)[S(1 + -1*o + i)]",
		"f-o(g) |- f -o g",
		"S(2*(i+1)*-3) |- S(-0x6-6*i)",
		"RA[int] |- ra[int]",
		"code forall u:N. { u[int] } |- code { exists u:N. u[int] * ra[_] * rb[_] }",
		"[exists u:N. u[int] in f] |- [(exists u:N. u[int]) in f]",
		"exists top:N, heap:F. top[heap * top * S(heap)] |- exists u:N, v:F. u[v * top * S(heap)]",
		"f ; a comment (\n * // another\r\n g |- f * g",
	} {
		s, err := ParseSequent(toy, variables+text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if !s.Left.Equal(s.Right) {
			t.Errorf("%s: read as %s", text, s)
		}
	}
}

// In each text, » marks where the error is.
func TestErrors(t *testing.T) {
	for fault, texts := range map[Fault][]string{
		Malformed: {
			"x»[int", "x[int»)", "x[int]»]", "f * »|- g", "f »g", "»#", "S(»1x)", "[»i]", "[i < o »in f]",
			"exists »u. top", "exists u:N »top", "code »top", "[i »= o]",
		},
		UnknownName: {"x[»itn]", "»list(x)", "[»algned(x, 8)]"},
		WrongKind: {
			"»x", "x[»5]", "»i[int]", "x.»p[int]", "x.»i[int]", "S(»f)", "S(»x+y)", "S(i»*o)", "S(2»*x)", "S(i-»x)", "x»+1[int]",
			"[»x < y]", "[0 <= »p]", "x[int, »f]", "ra[»u32]", "ra[»u8 | int]", "ref(heap, »u8)", "ref(»p, int)",
			"array(x, »y, int)", "array(x, i, »y[int])", "junk(»0, 8)", "exists u:»Q. top", "S(i »| o)",
		},
		WrongArguments: {"»S", "»S(1, 2)", "»int(1)", "»f(x)", "»ref(heap)", "[aligned(x, »12)]", "[aligned(x, »8192)]", "[aligned(x, »i)]"},
		Duplicate:      {"exists u:N, »u:F. top"},
		ReservedName:   {"exists »int:T. top", "exists »nil:P. top", "exists »Ra:N. top", "exists »code:N. top"},
		TooLarge: {
			"S(»9223372036854775808)", "S(»9223372036854775807+1)", "S(4294967296»*4294967296*i)",
			"(x+9223372036854775807)[int, »int]", "S(»" + strings.Repeat("0", maxDigits+1) + ")",
		},
		TooDeep: {
			strings.Repeat("(", MaxDepth) + "»(", strings.Repeat("f -o ", MaxDepth) + "f »-o f",
			strings.Repeat("x.", MaxDepth) + "x».x[int]", strings.Repeat("(x.x[", MaxDepth/3) + "(»(",
		},
	} {
		for _, text := range texts {
			checkError(t, variables+text+" |- top", fault)
		}
	}
}

func TestFaultyDefinitions(t *testing.T) {
	for text, fault := range map[string]Fault{
		"def »d = d -o false":                        NotPositive,
		"def »d = (d -o false) -o false":             NotPositive,
		"def »d = [d in top]":                        NotPositive,
		"def »d = [top in d]":                        NotPositive,
		"def d = e * top  def »e = d -o top":         NotPositive,
		"def »d = not(d)  def not(f:F) = f -o false": NotPositive,
		"def »d = m(d)  def m(f:F) = n(f) | emp  def n(f:F) = m(f) | (f -o top)": NotPositive,
		"def d = emp  def »d = emp":             Duplicate,
		"def »array = emp":                      ReservedName,
		"def d = e(top)  def e(f:»Q) = f":       WrongKind,
		"def box(t:T) = a[t]  def d = box(»u8)": WrongKind,
		"def box(t:T) = a[t]  def d = box(»e)  def e = int | m  def m = e | a[int]": WrongKind,
		"def d(x:N) = »d": WrongArguments,
	} {
		checkError(t, text+" || top |- top", fault)
	}
}

func checkError(t *testing.T, marked string, fault Fault) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "»")
	_, err := ParseSequent(toy, before+after)
	if e, ok := errors.AsType[*Error](err); !ok || e.Fault != fault || int(e.Pos) != len(before)+1 {
		t.Errorf("%.100s: got %#v, want fault %d at %d", marked, err, fault, len(before)+1)
	}
}

func define(t *testing.T, dialect *formulae.Dialect, lines ...string) []*formulae.Def {
	t.Helper()
	var texts []Text
	for _, line := range lines {
		texts = append(texts, Text{Pos: 1, Body: line})
	}
	defs, errs := NewScope(dialect).Define(texts)
	if len(errs) > 0 {
		t.Fatal(errs[0])
	}
	return defs
}

func TestKindsAndRecursion(t *testing.T) {
	var got []string
	for _, def := range define(t, toy,
		"def user() = a[list]",
		"def list = S(0) | ref(heap, int, list)",
		"def even(p:P) = [p == nil] | odd(p)",
		"def odd(p:P) = top -o even(p)",
		"def k = code { a[k] -o false }",
		"def behind(f:F) = a[code { f }]",
		"def guarded = behind(guarded) -o false",
		"def left = right -o false",
		"def right = a[code { left }]",
	) {
		got = append(got, fmt.Sprint(def.Name, ":", def.Kind, " ", def.Recursive))
	}
	want := []string{
		"user:F false", "list:T true", "even:F true", "odd:F true", "k:T true",
		"behind:F false", "guarded:F true", "left:F true", "right:F true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestLongChainOfLaterDefinitions(t *testing.T) {
	const n = 5000
	lines := []string{"def k = code { d0 }", fmt.Sprintf("def d%d = rb[int]", n)}
	for i := range n {
		lines = append(lines, fmt.Sprintf("def d%d = d%d", i, i+1))
	}
	defs := define(t, toy, lines...)
	if got := defs[0].Body.Body().String(); got != "d0 * ra[_]" || defs[2].Kind != formulae.KindFormula {
		t.Errorf("got %s, where d0 has kind %v", got, defs[2].Kind)
	}
}

func TestNarrowCellsNeedBytes(t *testing.T) {
	if _, err := ParseFormula(formulae.Plain, "a[u8]"); err == nil {
		t.Error("u8 was accepted")
	}
}

func TestDefinitionEndsBeforeALeadingBracket(t *testing.T) {
	s, err := ParseSequent(formulae.Plain, "def d = emp\ndef e = d\n(a+1)[e] |- [a == a]")
	if err != nil || s.String() != "(a+1)[e] |- [a == a]" {
		t.Errorf("got %v, %v", s, err)
	}
}

func FuzzFormula(f *testing.F) {
	f.Add("exists p:P, i:I. p.a[int, u8(i)] * [0 <= i < 0x10] | array(a+8*i, 2, code { ra[_] })")
	f.Add("(∀ f:F. f ⊸ [f in more<(l)]) & more→ :: junk(l, 8) * [aligned(l, 8)] * r[ref(r, S(nil))]")
	f.Fuzz(func(t *testing.T, text string) {
		formula, err := ParseFormula(toy, text)
		if err != nil {
			if pos := int(err.(*Error).Pos); pos < 1 || pos > len(text)+1 {
				t.Fatalf("%v is at %d", err, pos)
			}
			return
		}
		printed := (&formulae.Printer{Dialect: toy}).Formula(formula)
		back, err := ParseFormula(toy, printed)
		if err != nil {
			t.Fatalf("%s: %v", printed, err)
		}
		// Each reading makes its own atoms.
		if !back.EqualBy(formula, func(_, _ formulae.Term) bool { return true }) {
			t.Fatalf("%s came back as %s", printed, back)
		}
	})
}

func FuzzSequent(f *testing.F) {
	f.Add("def l(p:P, f:F) = [p == nil] * f | exists q:P. p[S(q)] * l(q, f)\ndef k = code { l(a, ra[k]) }\np:P || l(p, 1) |- a[k]")
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := ParseSequent(toy, text); err == nil && !strings.Contains(s.String(), "|-") {
			t.Fatalf("printed as %s", s)
		}
	})
}
