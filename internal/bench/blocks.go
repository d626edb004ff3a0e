package bench

import (
	"fmt"
	"slices"
	"strings"
)

const blocksPrelude = `def list = S(0) | ref(heap, int, list)
def back(l:N, kept:F) = code { rsp[S(l+8)] * (more< :: l[_]) * rax[int] * kept }

trap: { top }
`

// A routine is a function with a convention of its own and an annotation on
// every label. It has a record in rdi, an array in rsi, the array's length in
// rdx and a list in rbx. It counts and walks in rcx.
type routine struct {
	proc
	element field
}

// routines emits routines until there are enough instructions.
func (g *generator) routines(instructions int) {
	g.tal.WriteString(blocksPrelude)
	g.assembly.WriteString("trap:\n")
	g.emit("ud2")
	latest := map[[2]int]string{} // by record and element
	for elements := []field{word, u32, u8}; g.instructions < instructions; {
		kind := [2]int{1 + g.random.IntN(len(records)-1), g.random.IntN(len(elements))}
		r := routine{proc{generator: g, signature: signature{record: kind[0]}, pointer: rdi}, elements[kind[1]]}
		r.free, r.integers = append([]register{rax}, scratch[4:]...), []register{rax}
		name := procName(len(g.procs))
		r.label(name, "", "")
		for range 2 + g.random.IntN(6) {
			pick(g, r.branch, r.branch, r.branch, r.index, r.loop, r.loop, r.walk)()
			r.straight()
		}
		if callee := latest[kind]; callee != "" && g.random.IntN(4) == 0 {
			g.emit("call %s", callee)
		}
		g.emit("ret")
		latest[kind], g.procs = name, append(g.procs, r.signature)
	}
}

// label places a label, whose annotation may have more variables and more to say.
func (r *routine) label(name, variables, more string) {
	var live []string
	for _, register := range r.integers {
		live = append(live, register[8]+"[int]")
	}
	slices.Sort(live)
	heap := fmt.Sprintf("p[%s] * array(a, n, %s) * f", cellsOf(records[r.record]), r.element.name)
	fmt.Fprintf(r.tal, "%s: forall l, p, a:N, n:I, f:F%s. { rdi[S(p)] * rsi[S(a)] * rdx[S(n)] * rbx[list] * %s%s\n", name, variables, strings.Join(live, " * "), more)
	fmt.Fprintf(r.tal, "  * %s * rsp[S(l)] * (more< :: l[back(l, %[1]s)]) }\n", heap)
	fmt.Fprintf(r.assembly, "%s:\n", name)
}

func (r *routine) newLabel() string { return r.generator.newLabel()[1:] }

func (r *routine) straight() {
	for range 1 + r.random.IntN(4) {
		pick(r.generator, r.compute, r.compute, r.useField, r.useField, r.choose)()
	}
}

// body emits code that may be skipped or repeated.
func (r *routine) body() {
	r.conditional = true
	r.straight()
	r.conditional = false
}

func (r *routine) branch() {
	condition, skip := r.compare(), r.newLabel()
	r.emit("j%s %s", condition, skip)
	r.body()
	r.label(skip, "", "")
}

func (r *routine) useElement() {
	r.conditional = true
	r.access(fmt.Sprintf("%s ptr [rsi+rcx*%d]", sizes[r.element.width], r.element.width), r.element)
	r.conditional = false
}

func (r *routine) index() {
	r.emit("mov rcx, %s", r.source()[8])
	r.emit("cmp rcx, rdx")
	r.emit("jae trap")
	r.useElement()
}

func (r *routine) loop() {
	head, exit := r.newLabel(), r.newLabel()
	r.emit("xor ecx, ecx")
	r.label(head, ", i:I", " * rcx[S(i)] * [0 <= i]")
	r.emit("cmp rcx, rdx")
	r.emit("jge %s", exit)
	r.useElement()
	r.body()
	r.emit("inc rcx")
	r.emit("jmp %s", head)
	r.label(exit, "", "")
}

func (r *routine) walk() {
	head, exit := r.newLabel(), r.newLabel()
	r.emit("mov rcx, rbx")
	r.label(head, "", " * rcx[list]")
	r.emit("test rcx, rcx")
	r.emit("jz %s", exit)
	r.emit("%s %s, [rcx]", r.operator(), r.source()[8])
	r.body()
	r.emit("mov rcx, [rcx+8]")
	r.emit("jmp %s", head)
	r.label(exit, "", "")
}
