package model

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/x86"
)

// subjects returns the machines whose typing is tried.
func subjects() []subject { return []subject{minikamSubject(), x86Subject()} }

// crossed returns each piece of code in one list, followed by each in the next.
func crossed(lists ...[]string) []string {
	if len(lists) == 1 {
		return lists[0]
	}
	var all []string
	for _, first := range lists[0] {
		for _, rest := range crossed(lists[1:]...) {
			all = append(all, first+"; "+rest)
		}
	}
	return all
}

func oneOf(list string) []string { return strings.Split(list, "|") }

func minikamSubject() subject {
	const (
		stack = "sp[S(stack.l)] * stack[more< :: l[S(n)] :: k[S(r)] :: tail]"
		start = "start: forall l:N, k:N, n:I, r:N, tail:F, "
		stop  = "\n  swap\n  immed1 0\n  halt\n"
		plain = stop + "L:" + stop
	)
	forms := minikam.Forms()
	return subject{
		set: minikam.Set, forms: forms, endings: oneOf("swap; swap"),
		sequences: slices.Concat(
			crossed(forms, oneOf("pop|select 0|store 1|endRgnInf|bz L|add")),
			crossed(oneOf("endRgnInf|alloc 1|pop; pop; endRgnInf"), oneOf("swap|pop; pop"), oneOf("select 0|store 0|alloc 1|endRgnInf")),
		),
		settings: []setting{
			{"integers", 6, start + "i:I, j:I. { acc1[S(i)] * acc2[S(j)] * " + stack + " }" + plain},
			{"divisors", 6, start + "i:I, j:I. { acc1[S(i)] * acc2[S(j)] * ([0 < j] | [j < -1]) * " + stack + " }" + plain},
			{"objects", 3, start + "a:N, b:N. { acc1[S(r.a)] * acc2[S(r.b)] * region(r) * r[a[int, S(r)] * b[_, char]] * " + stack + " }" + plain},
			{"regions", 3, start + "a:N, s:N. { acc1[S(r)] * acc2[S(r.a)] * region(r) * region(s) * r.a[int] * " + stack + " }" + plain},
			{"dead regions", 3, start + "a:N, s:N. { acc1[S(s.a)] * acc2[S(s.a)] * s[dead] * s.a[int, int] * region(r) * " + stack + " }" + plain},
			{"aliases", 6, "start: forall a:N, b:N. { acc1[S(stack.b)] * acc2[S(stack.a)] * ((stack.a[int, int] * top) & (stack.b[int] * top)) }" + plain},
			{"shared cells", 3, start + "s:N. { acc1[ref(r, bool, ref(s, int))] * acc2[ref(r, char, S(0) | ref(r, int))] * region(r) * s[dead] * " + stack + " }" + plain},
			{"unions", 3, `def option(r:N) = S(0) | ref(r, S(1), int) | ref(r, S(2))
				start: forall l:N, r:N. { acc1[option(r)] * acc2[option(r)] * region(r) * sp[S(stack.l)] * stack[more< :: l[S(1) | S(2), option(r)]] }` + plain},
			{"loans", 3, start + `s:N, a:N, f:F. { acc1[S(s)] * acc2[S(r.a)] * f * [region(s) in f] * [region(r) * r.a[char, _] in f] * ` + stack + " }" + plain},
			{shareRow, 2, start + "a:N. { acc1[bool] * acc2[S(r.a)] * region(r) * r.a[char, bool] * " + stack + " }\n swap\n share acc2 [char, int]" + plain},
			{"unknowns", 4, start + "p:P, t:T. { acc1[S(p)] * acc2[t] * " + stack + " }" + plain},
			{"code", 2, `def back(l:N, tail:F) = code { acc1[int] * sp[S(stack.(l+1))] * stack[more< :: l[_] :: tail] }
				def callee() = code forall l:N, tail:F. { acc2[int] * sp[S(stack.l)] * stack[more< :: l[back(l, tail)] :: tail] }
				start: forall l:N. { acc1[callee()] * acc2[int] * sp[S(stack.l)] * stack[more< :: l[code { acc2[int] * top }, back(l+1, emp)]] }` + stop +
				`L: forall l:N, tail:F. { acc2[int] * sp[S(stack.l)] * stack[more< :: l[back(l, tail)] :: tail] }
				swap
				ret`},
			{"labels", 2, start + "t:T. { acc1[code { acc2[char] * top }] * acc2[bool] * " + stack + " }" + stop + "L: { acc2[char] * top }" + stop},
		},
	}
}

func x86Subject() subject {
	const (
		start = "start: forall l:N, p:N, "
		// The endings write these registers.
		frame = " * rsp[S(l)] * rbp[S(l)] * (more< :: l[int, int, _]) * r8[S(0)] * r9[S(0)] }"
		stop  = "\n  nop\n  ud2\n"
		plain = stop + "L:" + stop
	)
	compare := oneOf("cmp rax, rcx|cmp eax, ecx|cmp al, cl|test rax, rax|add rax, rcx|sub eax, ecx|cmp rax, 64|cmp rbx, rax")
	var readers []string
	for _, form := range x86.Forms() {
		if strings.HasPrefix(form, "j") && strings.HasSuffix(form, " L") {
			readers = append(readers, form)
		}
	}
	return subject{
		set: x86.Set, forms: x86.Forms(), prelude: "cmp rdi, rdx",
		endings: oneOf("setb r8b; setz r9b|setl r8b; sets r9b|seto r8b; setbe r9b|setp r8b; setle r9b|setz r8b; setb r9b|setg r8b; seta r9b|sets r8b; seto r9b"),
		sequences: slices.Concat(
			crossed(compare, readers),
			crossed(compare[:3], oneOf("inc rdx|mov rax, rdx|shl rdx, cl|rol rdx, 1|imul rdx, rdx"), oneOf("jb L|jl L|jz L|cmovb rax, rbx")),
			crossed(oneOf("cqo|xor edx, edx|cdq"), oneOf("idiv rcx|div rcx|idiv ecx|div ecx")),
			crossed(oneOf("mov rcx, 7|mov rcx, -7|mov rcx, -1|or rcx, 1"), oneOf("cqo; idiv rcx|cdq; idiv ecx|xor edx, edx; div rcx|xor edx, edx; div ecx|cbw; idiv cl|movzx eax, al; div cl")),
			crossed(oneOf("mov [rbx+rsi*8], rax|mov [rbx+rsi], al|mov [rbx+9], ax|mov [rbx+4], rax|mov [rcx], rax"), oneOf("mov rdx, [rbx+8]|mov edx, [rbx]|mov rdx, [rax]")),
			crossed(oneOf("push rax; pop rcx|mov [rsp-8], rax|sub rsp, 8; mov [rsp], rax; add rsp, 8; sub rsp, 8"), oneOf("mov rdx, [rsp-8]|mov rdx, [rsp]")),
			crossed(oneOf("sub rsp, 4088|sub rsp, 4096|sub rsp, 4104|sub rsp, 3000; sub rsp, 3000"), oneOf("push rax|mov [rsp], al|mov rax, [rsp]")),
			crossed(oneOf("lea rax, [rbx+rcx]|lea rax, [rbx+8]|lea rax, [rbx+rsi*8]"), oneOf("cmp rax, rbx|test rax, rax|sub rax, rbx|and rax, -16|and rax, 7"), oneOf("jb L|jz L|jl L")),
			oneOf("push rax; call L|push rax; call L; mov r8d, 0; mov r9d, 0|push rax; call L; pop rcx; ret|mov dil, 0; mov rax, [rdi]|mov bl, 0; mov rax, [rbx]|mov eax, ebx; mov rax, [rax]|mov byte ptr [rsp+3], 0; ret"),
		),
		settings: []setting{
			{"integers", 4, start + "a:I, c:I, d:I, e:I, m:I. { rax[S(a)] * rcx[S(c)] * rdx[S(d)] * rdi[S(e)] * rsi[S(1)] * rbx[S(p)] * p[int, S(m), int]" + frame + plain},
			{"small integers", 1, start + `a:I, c:I. { rax[S(a)] * rcx[S(c)] * rdx[S(0)] * rdi[bool] * rsi[S(0)] * rbx[S(p)] * p[int, u8(c), i8, u16, i32, int]
				* [0 <= a <= 255] * [0 < c < 65]` + frame + plain},
			{"bounded integers", 1, start + `a:I, c:I, d:I, m:I. { rax[S(a)] * rcx[S(c)] * rdx[S(d)] * rdi[char] * rsi[S(1)] * rbx[S(p)] * p[int, S(m), int]
				* [-2147483648 <= a <= 2147483647] * [c != 0] * [c != -1] * [-128 <= c <= 127] * [0 <= d <= 4294967295] * [0 < m]` + frame + plain},
			{"arrays", 1, start + "i:I, n:I, t:T. { rax[char] * rcx[t] * rsi[S(i)] * rbx[S(p)] * array(p, n+2, char) * [0 <= i <= n]" + frame + plain},
			{"pointers", 1, start + "q:P. { rax[S(p+8)] * rcx[S(q)] * rdi[S(p)] * rdx[S(p+16)] * rsi[S(8)] * rbx[S(p)] * p[S(p), code { top }, _]" + frame + stop + "L: { top }" + stop},
			{"shared cells", 1, start + "t:T. { rax[char] * rcx[S(0) | ref(heap, t)] * rdi[int] * rdx[int] * rsi[S(1)] * rbx[ref(heap, int, char, S(0) | ref(heap, t))]" + frame + plain},
			{"calls", 1, `proc start requires { rdi[int] * rdx[int] }
				nop
				ud2
				end
				proc L ensures { rax[S(7)] }
				mov eax, 7
				ret
				end`},
		},
	}
}
