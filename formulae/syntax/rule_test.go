package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A rule that took one shape for another would change what a program says.
func TestRecallAgreesWithParticiple(t *testing.T) {
	t.Run("operand", agrees[operand]("- x . ( ) . 1 [ ]", "x ( ) . [ ] [ ]", "code forall x : N . { }", "exists x , y : N ."))
	t.Run("codeType", agrees[codeType]("forall x , y : N . forall z : I . { }"))
	t.Run("signature", agrees[signature]("forall x : N . requires { } stack { } ensures { }"))
	t.Run("definition", agrees[definition]("def d ( ) = x"))
	t.Run("declaration", agrees[declaration]("x , y : N , z : I ||"))
	t.Run("lemma", agrees[lemma]("lemma m : x"))
	t.Run("witness", agrees[witness]("x = 1"))
	t.Run("form", agrees[form]("x ( )"))
	t.Run("datum", agrees[datum]("- 1", "x", `"a"`))
	t.Run("sharing", agrees[sharing]("ra [ ]"))
}

// agrees reads variations of some texts, with one rule that learns from them all.
func agrees[P any](seeds ...string) func(*testing.T) {
	words := strings.Split("x,y,1,\"\",*,-,<,.,:,=,||,|-,(),[],{},\n(),\n[],forall,exists,code,in,def,lemma,requires,ensures,stack", ",")
	words = append(words, ",", "")
	return func(t *testing.T) {
		random, r, recalled := rand.New(rand.NewPCG(1, 2)), new(rule[P]), 0
		for range 1500 {
			parts := append(strings.Fields(seeds[random.IntN(len(seeds))]), "")
			for range random.IntN(3) {
				parts[random.IntN(len(parts))] = words[random.IntN(len(words))]
			}
			text := strings.Join(parts, " ")
			new(resolver).try(func() {
				c := new(parser).scan(Text{Pos: 1, Body: text})
				if tree, length := r.recall(c.rest); tree != nil {
					recalled++
					var fresh *P
					var due int
					new(resolver).try(func() { fresh, due = r.parse(c.rest) })
					if diff := cmp.Diff(fresh, tree); diff != "" || length != due {
						t.Fatalf("%q: recalled %d tokens for %d\n%s", text, length, due, diff)
					}
				}
				r.read(&c)
			})
		}
		if recalled < 300 {
			t.Errorf("only %d texts were recalled", recalled)
		}
	}
}

func TestOneShapeHasManyMeanings(t *testing.T) {
	for _, text := range []string{
		"a[int] * heap[S(a+1)]", "heap[char] * a[S(a+2)]", "a[int] :: heap[S(a-1)]", "a[int] & heap[u8(3)]", "a[_] | heap[S(heap+1)]",
	} {
		if f, err := ParseFormula(toy, text); err != nil || f.String() != text {
			t.Errorf("%s: got %v, %v", text, f, err)
		}
	}
}

func TestRuleForgets(t *testing.T) {
	var r rule[declaration]
	for n := range 200 {
		text := fmt.Sprint(strings.Repeat("x:N, ", n), strings.Repeat("y, ", 200-n), "z:I")
		c := new(parser).scan(Text{Pos: 1, Body: text})
		if got := len(r.whole(&c).tree.Variables); got != 201 || r.size > 2*maxShapes {
			t.Fatalf("read %d variables, and keeps %d shapes", got, r.size)
		}
	}
}
