package x86

import (
	"fmt"
	"slices"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/semantics/machine/machinetest"
)

// The processor judges integers. These are about junk, pointers and labels,
// which it cannot tell from them. Every register but rsp starts as junk.
func TestJunkPointersAndLabels(t *testing.T) {
	for _, test := range [][2]string{
		{"xor eax, eax; ret", "0"},
		{"sub rax, rax; ret", "0"},
		{"xor rax, rcx; ret", "stuck at 2"},
		{"xor al, al; ret", "stuck at 2"},
		{"xor ah, al; movzx eax, ah; ret", "stuck at 3"},
		{"mov ah, 5; movzx eax, ah; ret", "5"},
		{"mov cl, 1; cmp cl, 2; sbb rax, rax; ret", "-1"},
		{"sbb rax, rax; ret", "stuck at 2"},
		{"mov cl, 1; cmp cl, 2; setl al; movzx eax, al; ret", "1"},
		{"mov cx, 7; lea ax, [rcx+rcx*2]; movzx eax, ax; ret", "21"},
		{"push rcx; mov dword ptr [rsp], 3; pop rax; mov eax, eax; ret", "3"},
		{"push rcx; mov dword ptr [rsp], 3; pop rax; ret", "stuck at 4"},

		{"push 4; mov rcx, rsp; push rcx; pop rdx; xchg rdx, rsi; mov rax, [rsi]; pop rcx; ret", "4"},
		{"push 4; mov ecx, esp; mov rax, [rcx]", "stuck at 3"},
		{"push 4; lea ecx, [rsp]; mov rax, [rcx]", "stuck at 3"},
		{"push 4; mov rax, [esp]", "stuck at 2"},
		{"push 4; mov rcx, rsp; xor edx, edx; mov rax, [rdx+rcx]; pop rcx; ret", "4"},
		{"push 4; mov rcx, rsp; mov rax, [rcx*2]", "stuck at 3"},
		{"push 4; mov rcx, rsp; or rcx, rcx; shl rcx, 0; cmovne rdx, rcx; mov rax, [rdx]; pop rcx; ret", "4"},
		{"mov eax, 1; test rsp, rsp; jnz L; ud2; L: ret", "1"},
		{"mov eax, 1; test esp, esp; jnz L; ud2; L: ret", "stuck at 3"},
		{"lea rax, [rsp+24]; sub rax, rsp; ret", "24"},
		{"push rbp; mov rbp, rsp; and rsp, -32; mov rax, rsp; and rax, 31; leave; ret", "0"},
		{"xor eax, eax; cmovne rax, [rax]", "stuck at 2"},
		{"push 4; pop rax; mov rax, [rsp-8]; ret", "stuck at 4"},

		{"call L; inc eax; ret; L: mov eax, 1; ret", "2"},
		{"push 9; call L; ret; L: mov rax, [rsp+8]; ret 8", "9"},
		{"lea rcx, [rip+L]; jmp rcx; L: mov eax, 1; ret", "1"},
		{"lea rcx, [rip+L]; mov ecx, ecx; jmp rcx; L: mov eax, 1; ret", "stuck at 3"},
		{"mov rcx, L; inc rcx; jmp rcx; L: mov eax, 1; ret", "stuck at 3"},
		{"push L; ret; L: mov eax, 1; ret", "1"},
		{"ud2", "aborted"},

		{"je L; L: ud2", "stuck at 1"},
		{"mov eax, 1; inc eax; jc L; L: ret", "stuck at 3"},
		{"mov eax, 1; imul eax, eax; jz L; L: ret", "stuck at 3"},
		{"xor eax, eax; xor ecx, ecx; shl eax, cl; jz L; L: ret", "stuck at 4"},
		{"xor eax, eax; mov cl, 1; rol eax, cl; jz L; L: ret", "0"},
		{"mov eax, 6; mov ecx, 2; div ecx", "stuck at 3"},
	} {
		outcome := interp.Run(t.Context(), machinetest.Program(t, Set, test[0]), interp.Options{})
		got := outcome.Status.String()
		switch outcome.Status {
		case interp.Halted:
			got = fmt.Sprint(outcome.Result)
		case interp.Stuck:
			got = fmt.Sprint("stuck at ", outcome.Steps)
		}
		if got != test[1] {
			t.Errorf("%s: got %s, want %s (%s)", test[0], got, test[1], outcome.Reason)
		}
	}
}

// A spy notes the operations that a machine computes.
type spy struct {
	machine.Machine
	ops []machine.Op
}

func (s *spy) Compute(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	s.ops = append(s.ops, op)
	return s.Machine.Compute(op, width, a, b)
}

// The checker learns from a branch only when its condition is one comparison.
func TestConditionsAreDirectComparisons(t *testing.T) {
	signed := []string{"e", "ne", "l", "le", "g", "ge"}
	all := slices.Concat(signed, []string{"b", "be", "a", "ae"})
	for producer, conditions := range map[string][]string{
		"cmp rax, rcx": all, "sub eax, 1": all, "test rax, rax": all, "and al, 1": all, "dec rcx": signed,
	} {
		for _, condition := range conditions {
			p := machinetest.Program(t, Set, producer+"; set"+condition+" dl")
			m, watched := interp.Start(p, interp.Options{}), spy{}
			m.Step()
			m.Do(func(primitives machine.Machine) {
				watched.Machine = primitives
				step(&watched, &p.Blocks[0].Code[1])
			})
			if len(watched.ops) != 1 || watched.ops[0] < machine.Equal {
				t.Errorf("%s; set%s computes %v", producer, condition, watched.ops)
			}
		}
	}
}
