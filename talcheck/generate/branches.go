package generate

import (
	"fmt"
	"strings"
)

// A parameter is the type of a register, and how main gives it a value of that type.
type parameter struct {
	typ   string
	value func(dice) string
}

func given(values ...string) func(dice) string {
	return func(d dice) string { return pick(d, values...) }
}

var (
	anyInteger = given("0", "1", "2", "3", "4", "-1", "255", "256", "65536", "0x80000000", "0x100000000", "0x8000000000000000")
	parameters = []parameter{
		{"int", anyInteger}, {"int", anyInteger}, {"int", anyInteger},
		{"S(0)", given("0")}, {"S(3)", given("3")}, {"bool", given("0", "1")}, {"S(n)", given("4")},
		{"S(p)", given("rbx")}, {"maybe", given("0", "r12")}, {"S(1) | S(2)", given("1", "2")}, {"_", given("1", "rbx", "r11")},
	}
)

// Branches returns an x86 program that computes on values of every sort, tests them, and
// gets stuck in one arm. It is accepted only if the checker finds that the arm is never
// taken, so it shows up a value that the checker has got wrong.
func Branches(seed uint64) string {
	d := newDice(seed)
	b := brancher{dice: d, width: quad}
	var main, f listing
	types := []string{"rbx[S(p)]", "array(p, n, int)", "[4 <= n]"}
	for _, names := range registerNames[:rdi] {
		p := pick(d, parameters...)
		types = append(types, fmt.Sprintf("%s[%s]", names[quad], p.typ))
		main.emit("mov %s, %s", names[quad], p.value(d))
	}
	annotation := "forall p:N, n:I. { " + strings.Join(types, " * ") + " * top }"
	for range d.IntN(4) {
		f.emit("%s", b.computation())
	}
	for i := range 1 + d.IntN(2) {
		f.emit("%s\n    j%s %s", b.comparison(), b.condition(), pick(d, ".out", ".out", fmt.Sprintf(".on%d", i), "f"))
		if d.oneIn(2) {
			f.emit("%s", b.computation())
		}
		f.line(".on%d:", i)
	}
	f.emit("%s", pick(d, "jmp r11", "mov rdi, [rbx+8*"+b.register(quad)+"]", "mov rdi, ["+b.register(quad)+"]"))
	return fmt.Sprintf(`machine x86
def maybe = S(0) | ref(heap, int)
data cell = int(1)
data row = int(0, 1, 3, -1)
proc main requires { cell[int] * array(row, 4, int) } ensures { rax[int] }
    lea r12, [rip+cell]
    share r12 [int]
    lea rbx, [rip+row]
%s    jmp f with n = 4
end
f: %s
%s.out:
    ud2
`, main, annotation, f)
}

// A brancher writes instructions that tend to look at the latest result.
type brancher struct {
	dice
	latest int // the register that was written last,
	width      // and how much of it
}

func (b *brancher) register(w width) string { return registerNames[b.IntN(rdi)][w] }

func (b *brancher) destination(w width) string {
	b.latest, b.width = b.IntN(rdi), w
	return registerNames[b.latest][w]
}

func (b *brancher) anyWidth() width { return pick(b.dice, 0, 0, 1, 2, quad, quad) }

func (b *brancher) condition() string {
	return pick(b.dice, "e", "ne", "e", "ne", "b", "ae", "be", "a", "l", "ge", "le", "g", "s", "ns")
}

func (b *brancher) cell(w width) string { return fmt.Sprintf("%s ptr [rbx+%d]", w, 8*b.IntN(4)) }

func (b *brancher) source(w width) string {
	return pick(b.dice, b.register(w), b.register(w), pick(b.dice, "0", "0", "1", "3", "4", "-1"), b.cell(w))
}

func (b *brancher) comparison() string {
	w := pick(b.dice, b.width, b.width, b.anyWidth())
	r := pick(b.dice, registerNames[b.latest][w], registerNames[b.latest][w], b.register(w))
	return pick(b.dice, "test "+r+", "+r, "cmp "+r+", "+b.source(w))
}

func (b *brancher) computation() string {
	switch w, d := b.anyWidth(), b.dice; b.IntN(10) {
	case 0, 1:
		return fmt.Sprintf("mov %s, %s", b.destination(w), b.source(w))
	case 2:
		return fmt.Sprintf("%s %s", pick(d, "inc", "dec", "neg", "not"), b.destination(w))
	case 3:
		return fmt.Sprintf("%s %s, %d", pick(d, "shl", "shr", "sar"), b.destination(w), pick(d, 1, 2, 8, 31))
	case 4:
		return fmt.Sprintf("%s %s, %s", pick(d, "movzx", "movsx"), b.destination(pick(d, 2, quad)), b.register(pick[width](d, 0, 1)))
	case 5:
		return fmt.Sprintf("%s %s, %s", pick(d, "mov", "xchg"), b.cell(w), b.destination(w))
	case 6:
		return fmt.Sprintf("%s\n    set%s %s", b.comparison(), b.condition(), b.destination(0))
	case 7:
		return fmt.Sprintf("%s\n    cmov%s %s, %s", b.comparison(), b.condition(), b.destination(quad), b.register(quad))
	default:
		return fmt.Sprintf("%s %s, %s", pick(d, "add", "sub", "and", "or", "xor"), b.destination(w), b.source(w))
	}
}
