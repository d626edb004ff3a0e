package forth

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var programs = flag.Int("programs", 12, "random programs to compare with gforth")

// A phrase is some Forth with a fixed effect, and defined on all inputs.
type phrase struct {
	text    string
	in, out int
}

func phrases(in, out int, texts string) (all []phrase) {
	for text := range strings.SplitSeq(texts, ",") {
		all = append(all, phrase{text, in, out})
	}
	return all
}

type author struct {
	*rand.Rand
	strings.Builder
	vocabulary []phrase
}

func newAuthor(seed uint64) *author {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, group := range [][]phrase{
		phrases(0, 1, "v @,m 3 + c@"),
		phrases(1, 0, "drop,v !,v +!"),
		phrases(1, 1, "1+,1-,2*,2/,abs,negate,invert,0=,0<,0>,7 /,10 mod,8 mod,16 /,1 /,-3 /,1000000007 mod,5000000029 /,3 lshift,8 *,"+
			"31 and m + @,31 and m + c@,dup 1 and cells ops + @ execute ( a -- b ),?dup if 3 + else 9 then,?dup 0= if 5 then"),
		phrases(1, 2, "dup,s>d,13 /mod"),
		phrases(2, 0, "2drop,31 and m + !,31 and m + c!"),
		phrases(2, 1, "+,-,*,and,or,xor,=,<>,<,>,u<,u>,min,max,nip,63 and lshift,63 and rshift,2 or -2 and /,2 or -2 and mod"),
		phrases(2, 2, "swap,um*,m*,dnegate,dabs,d2/,>r 1+ r>,2 or -2 and /mod,0 swap 1 or um/mod,>r s>d r> 2 or -2 and sm/rem,>r s>d r> 2 or -2 and fm/mod"),
		phrases(2, 3, "over,tuck"), phrases(2, 4, "2dup"), phrases(3, 1, "within"), phrases(3, 3, "rot,-rot"),
		phrases(4, 1, "d<,d=,du<"), phrases(4, 2, "d+,d-,dmax"), phrases(4, 4, "2swap"), phrases(4, 6, "2over"), phrases(7, 7, "6 roll"), phrases(6, 7, "5 pick"),
	} {
		a.vocabulary = append(a.vocabulary, group...)
	}
	return a
}

func (a *author) say(words ...any) { fmt.Fprintln(a, words...) }

func (a *author) number() int64 {
	return []int64{0, 1, -1, a.Int64N(20) - 10, a.Int64N(1000), 1<<30 - a.Int64N(3), -1 << 31, 1<<63 - 1, -1 << 63, int64(a.Uint64())}[a.IntN(10)]
}

// code writes Forth that takes the stack from one depth to another.
func (a *author) code(depth, goal, nesting, loops int) {
	for range a.IntN(10) {
		switch p, choice := a.vocabulary[a.IntN(len(a.vocabulary))], a.IntN(24); {
		case choice < 4:
			a.say(a.number())
			depth++
		case choice < 6 && loops > 0:
			a.say([]string{"i", "j"}[a.IntN(min(loops, 2))])
			depth++
		case choice < 12 && nesting > 0 && depth > 0:
			depth = a.structure(depth, nesting-1, loops)
		case p.in <= depth:
			a.say(p.text)
			depth += p.out - p.in
		}
	}
	for ; depth < goal; depth++ {
		a.say(a.number())
	}
	for ; depth > goal; depth-- {
		a.say([]string{"v +!", "xor"}[min(depth-1, 1)])
	}
}

func (a *author) structure(depth, nesting, loops int) (after int) {
	body := func(before string, from, to, loops int, after string) {
		a.say(before)
		a.code(from, to, nesting, loops)
		a.say(after)
	}
	switch after = max(0, depth+a.IntN(4)-2); a.IntN(8) {
	case 0, 1:
		body([]string{"if", "0< if", "1 and if"}[a.IntN(3)], depth-1, after, loops, "else")
		body("", depth-1, after, loops, "then")
		return after
	case 2:
		body("dup 2 and if", depth, depth, loops, "then")
	case 3:
		body("dup 3 and 0 ?do", depth, depth, loops+1, "dup 7 and 0= if leave then loop")
	case 4:
		body([]string{"-2 3 do", "dup 3 and 5 do"}[a.IntN(2)], depth, depth, loops+1, "dup 1 and 2 - +loop")
	case 5:
		body("7 1 do", depth, depth, loops+1, "3 +loop")
	case 6:
		body("2 begin dup while 1- >r", depth, depth, 0, "r> repeat drop")
	default:
		body(">r", depth-1, after, 0, "r>")
		return after + 1
	}
	return depth
}

func (a *author) program() string {
	a.say("variable v 0 v ! create m 40 allot m 40 erase create ops ' negate , ' 2* ,")
	for i := range 6 {
		w := phrase{fmt.Sprint("w", i), a.IntN(10), a.IntN(10)}
		a.say(":", w.text)
		if w.in > 0 && a.IntN(3) == 0 {
			a.say("dup 4 and if")
			a.code(w.in, w.out, 1, 0)
			a.say("exit then")
		}
		a.code(w.in, w.out, a.IntN(4), 0)
		a.say(";")
		for range 3 {
			for range w.in {
				a.say(a.number(), []string{"", "v @ +"}[a.IntN(2)])
			}
			a.say(w.text, strings.Repeat(". ", w.out), "v ? cr")
		}
		a.vocabulary = append(a.vocabulary, w, w, w)
	}
	return a.String()
}

func TestRandomProgramsAgreeWithGforth(t *testing.T) {
	gforth, err := exec.LookPath("gforth")
	if err != nil {
		t.Skip("gforth is not installed")
	}
	path := filepath.Join(t.TempDir(), "random.fs")
	for seed := range uint64(*programs) {
		text := newAuthor(seed).program()
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		want, err := exec.CommandContext(t.Context(), gforth, path, "-e", "bye").Output()
		if err != nil {
			t.Fatalf("seed %d: gforth: %v", seed, err)
		}
		if got, _ := output(t, compile(t, text, Options{})); got != string(want) {
			t.Fatalf("seed %d:\n%s\n%s", seed, strings.ReplaceAll(text, "\n", " "), cmp.Diff(string(want), got))
		}
	}
}
