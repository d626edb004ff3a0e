package forth

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/native"
)

func render(source *diag.Source, diagnostics []diag.Diagnostic) string {
	var out strings.Builder
	_ = diag.Render(&out, source, diagnostics) // a Builder does not fail
	return out.String()
}

func compile(t testing.TB, text string, options Options) *talcheck.Program {
	t.Helper()
	source := diag.NewSource("test.fs", []byte(text))
	program, diagnostics, err := Compile(t.Context(), source, options)
	if program == nil {
		t.Fatalf("%v\n%s", err, render(source, diagnostics))
	}
	return program
}

// output runs a program natively if it can, and returns what it wrote to both streams.
func output(t testing.TB, program *talcheck.Program) (text string, status int) {
	t.Helper()
	var out strings.Builder
	status, err := Run(t.Context(), program, &out, &out)
	if errors.Is(err, native.ErrNoCompiler) {
		status, err = Interpret(t.Context(), program, &out, &out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), status
}

func TestWords(t *testing.T) {
	table, err := os.ReadFile("testdata/words.txt")
	if err != nil {
		t.Fatal(err)
	}
	var text, want strings.Builder
	for line := range strings.Lines(string(table)) {
		if code, stack, ok := strings.Cut(line, " =>"); ok {
			cells := strings.Fields(stack)
			fmt.Fprintf(&text, "%s .s cr%s\n", code, strings.Repeat(" drop", len(cells)))
			fmt.Fprintf(&want, "<%d> %s\n", len(cells), strings.Join(append(cells, ""), " "))
		}
	}
	got, _ := output(t, compile(t, text.String(), Options{}))
	if diff := cmp.Diff(strings.Split(want.String(), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestOutput(t *testing.T) {
	program := compile(t, `
		-12 . -1 u. 5 3 .r 5 3 u.r -1. d. 255 hex . decimal variable v 7 v ! v ? cr
		: greet ." a; b" space s" c" type 2 spaces 33 emit .( early ) ; greet cr
		: money dup abs 0 <# # # [char] . hold #s rot sign #> type ; -1234 money
		: many 5000 0 do 120 emit loop ; many bye 1 .`, Options{})
	want := "-12 18446744073709551615   5  5-1 FF 7 \nearly a; b c  !\n-12.34" + strings.Repeat("x", 5000)
	if got, status := output(t, program); got != want || status != 0 {
		t.Errorf("natively: status %d, %q", status, got)
	}

	again, diagnostics := talcheck.Read(t.Context(), diag.NewSource("printed", []byte(program.String())))
	if again == nil {
		t.Fatal(diagnostics)
	}
	if _, diagnostics, _ = again.Certify(t.Context(), talcheck.Options{}); diagnostics != nil {
		t.Error(render(again.Source, diagnostics))
	}
	var got strings.Builder
	if status, err := Interpret(t.Context(), again, &got, &got); got.String() != want || status != 0 {
		t.Errorf("printed, read and interpreted: status %d, %v, %q", status, err, &got)
	}
}

func TestStops(t *testing.T) {
	for text, want := range map[string]string{
		`1 . 1 0 /`:                  "1 stopped: division by zero",
		`variable z 1 0 z @ um/mod`:  "division by zero",
		`0 1 1 um/mod`:               "out of range",
		`0 @`:                        "invalid memory address",
		`variable v -1 v ! 1 v @ c!`: "invalid memory address",
		`here unused + 7 - @`:        "invalid memory address",
		`: deep 1+ dup if recurse then 1+ ; 0 deep`: "stack overflow",
		`1000000000000000 allot`:                    "data space overflow",
		`unused 1+ allot`:                           "data space overflow",
		`' dup drop 1 5 execute`:                    "execution token",
		`: f abort" too big" ; 0 f 1 . 1 f`:         "1 stopped: too big",
		`variable n 16 n ! n @ base ! 10`:           "BASE",
		`base constant b 16 b ! 10`:                 "BASE",
		`9223372036854775807 1+`:                    "arithmetic overflow",
		`1 63 lshift abs`:                           "arithmetic overflow",
		`1 63 lshift -1 /`:                          "arithmetic overflow",
		`: f 70 0 do 2 * loop ; 1 f`:                "arithmetic overflow",
	} {
		if got, status := output(t, compile(t, text, Options{TrapOverflow: true})); !strings.Contains(got, want) || status != StatusStopped {
			t.Errorf("%s: status %d, %q; want %q", text, status, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`1 dupp`:                            `1:3: error[F101]`,
		`: f postpone if ;`:                 "does not have POSTPONE",
		`1 if`:                              "1:3: error[F102]",
		`: f then ;`:                        "THEN has no matching IF",
		`: f begin ;`:                       "1:5: error[F102]",
		`: f if create then ;`:              "cannot depend on a condition",
		`variable`:                          "a name must follow",
		`: f ." open`:                       "no closing",
		`: f 1`:                             "1:3: error[F103]",
		`1 +`:                               "1:3: error[F201]",
		`: f rot ; 1 2 f`:                   "1:15: error[F201]",
		`: f if dup then ;`:                 "( a b -- a ) one way and ( a b -- a a ) another",
		`: f 0 do i loop ;`:                 "error[F202]",
		`: f dup if 1- dup recurse then ;`:  "error[F202]",
		`: f if drop recurse 0 then ;`:      "error[F202]",
		`: f ?dup ;`:                        "error[F202]",
		`: f pick ;`:                        "error[F202]",
		`' dup ' drop xor 1 swap execute`:   "effect of EXECUTE",
		`: f r> ;`:                          "1:5: error[F203]",
		`: f >r ;`:                          "error[F203]",
		`: f 3 0 do exit loop ;`:            "error[F203]",
		`: f 3 0 do 1 >r i r> 2drop loop ;`: "error[F203]",
		": f " + strings.Repeat("380 roll dup if then ", 30_000) + ";": "too long for stacks as deep",
		"\x7fELF\x00": "is not text",
		strings.Repeat("1 ", 390) + strings.Repeat(".s ", 1000):      "code for the program is too large",
		": f execute ( --" + strings.Repeat(" a", maxCells) + " ) ;": "error[F301]",
		strings.Repeat("1 ", maxCells+1):                             "error[F301]",
	} {
		source := diag.NewSource("f", []byte(text))
		program, diagnostics, _ := Compile(t.Context(), source, Options{})
		if got := render(source, diagnostics); program != nil || !strings.Contains(got, want) {
			t.Errorf("%.80s: got %s, want %s", text, got, want)
		}
	}
}

func TestAnEffectMayFollowExecuteAfterAnySpace(t *testing.T) {
	compile(t, ": f execute\r\n\t\t        ( n -- n ) ;  ' drop drop  1 ' 1+ f", Options{})
}

func TestWordsRecurThroughTokens(t *testing.T) {
	long := strings.Repeat("1+ 1- ", maxTemplate)
	for text, want := range map[string]string{
		`defer odd?  : even? dup if 1- odd? else drop -1 then ;
		 :noname dup if 1- even? then ; is odd?  10 even? . 7 even? .`: "-1 0 ",
		`variable 'sum  ' 2drop drop  : next 1- 'sum @ execute ;
		 : sum dup if tuck + swap next else drop then ;  ' sum 'sum !  0 4 sum .`: "10 ",
		`defer a defer b  :noname dup if 1- b else drop then ; is a  :noname dup . a ; is b  3 a`: "2 1 0 ",
		`defer a defer b  : c ` + long + ` a ;
		 :noname dup if 1- b 1+ then ; is a  :noname dup if 1- c 2* else 1+ then ; is b  3 a . 4 c .`: "5 3 ",
	} {
		if got, _ := output(t, compile(t, text, Options{})); got != want {
			t.Errorf("%.80s: got %q, want %q", text, got, want)
		}
	}
}

func TestLongStraightCodeIsChecked(t *testing.T) {
	compile(t, ": f "+strings.Repeat("dup @ over / 3 * xor ", 300)+";", Options{TrapOverflow: true})
}

func TestStackWordsGetExactTypes(t *testing.T) {
	want := `proc rot forall a:I, b:I, c:I.
  requires { rdi[S(a)] * rsi[S(b)] * r8[S(c)] * forth * scratch }
  ensures  { rdi[S(b)] * rsi[S(c)] * r8[S(a)] * forth }`
	if got := compile(t, "1 2 3 ROT", Options{}).String(); !strings.Contains(got, want) {
		t.Error(got)
	}
}

// FuzzCompile checks that what the front end lets through, the checker accepts.
func FuzzCompile(f *testing.F) {
	f.Add(`: f 3 0 ?do i if leave then 2 +loop ; variable v ' f v ! v @ execute`)
	f.Add(`: k create , does> @ ; 1 k x : g begin ?dup while >r x r> / repeat ; 3 g`)
	f.Add(`: h case 1 of [ 2 ] literal endof 0 swap endcase dup if recurse exit then ; hex 1f h .s`)
	f.Fuzz(func(t *testing.T, text string) {
		source := diag.NewSource("f", []byte(text))
		if _, diagnostics, _ := Compile(t.Context(), source, Options{}); diagnostics != nil && diagnostics[0].Code != diag.NotText && diagnostics[0].Code.ID[0] != 'F' {
			t.Error(render(source, diagnostics))
		}
	})
}

// Most of these programs are refused. The rest must get past the checker.
func TestJumbledWords(t *testing.T) {
	vocabulary := strings.Split("1,0,-1,v,t,dup,drop,swap,over,+,<,0=,/,@,!,>r,r>,i,exit,recurse,leave,unloop,abort,execute,['] dup,['] 1+,"+
		"here,allot,create,does>,d,['] t is d,if # then,if # else # then,?dup if # then,begin # until,begin # again,begin # while # repeat,"+
		"do # loop,?do # +loop,case 1 of # endof # endcase,[ 3 ] literal", ",")
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 * *programs {
		text := "variable v defer d : t ; : t # ; : u # ; ' u is d 1 2 3 4 5 u t ' t v ! u t"
		for n := 0; strings.Contains(text, "#"); n++ {
			var words []string
			for range random.IntN(max(1, 5-n/2)) {
				words = append(words, vocabulary[random.IntN(len(vocabulary))])
			}
			text = strings.Replace(text, "#", strings.Join(words, " "), 1)
		}
		source := diag.NewSource("f", []byte(text))
		if _, diagnostics, _ := Compile(t.Context(), source, Options{}); diagnostics == nil {
			accepted++
		} else if diagnostics[0].Code.ID[0] != 'F' {
			t.Fatal(text, "\n", render(source, diagnostics))
		}
	}
	if accepted < *programs {
		t.Errorf("only %d programs were accepted", accepted)
	}
}
