package minikam

import (
	"fmt"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine/machinetest"
)

func TestInstructions(t *testing.T) {
	for _, test := range [][2]string{
		{"immed1 7; immed2 2; add; halt", "9"},
		{"immed1 7; immed2 2; sub; halt", "5"},
		{"immed1 7; immed2 2; swap; sub; halt", "-5"},
		{"immed1 7; immed2 -2; mul; halt", "-14"},
		{"immed1 -1; immed2 0; lt; halt", "1"},
		{"immed1 0; immed2 0; lt; halt", "0"},
		{"immed1 nil; immed2 0; eq; halt", "1"},
		{"immed1 0x7FFFFFFFFFFFFFFF; immed2 1; add; halt", "-9223372036854775808"},
		{"immed1 7; immed2 2; div; halt", "3"},
		{"immed1 -7; immed2 2; div; halt", "-4"},
		{"immed1 7; immed2 -2; div; halt", "-4"},
		{"immed1 -7; immed2 -2; div; halt", "3"},
		{"immed1 6; immed2 -2; div; halt", "-3"},
		{"immed1 -7; immed2 2; mod; halt", "1"},
		{"immed1 7; immed2 -2; mod; halt", "-1"},
		{"immed1 7; immed2 0; mod; halt", "stuck at 3"},
		{"immed1 -9223372036854775808; immed2 -1; div; halt", "stuck at 3"},
		{"stackAddr 0; swap; stackAddr 0; same; halt", "1"},
		{"stackAddr 0; swap; stackAddr 1; same; halt", "0"},
		{"stackAddr 0; immed2 0; same; halt", "0"},
		{"immed1 0; same", "stuck at 2"},
		{"immed1 1; add", "stuck at 2"},
		{"immed2 1; stackAddr 0; add", "stuck at 3"},
		{"immed1 L; immed2 L; eq; L: halt", "stuck at 3"},
		{"halt", "stuck at 1"},
		{"stackAddr 0; halt", "stuck at 2"},

		{"immed1 1; push; immed1 2; push; selectStack 1; halt", "1"},
		{"push; push; immed1 3; storeStack 1; pop; pop; halt", "3"},
		{"immed1 4; push; push; stackAddr 0; select 1; halt", "4"},
		{"push; stackAddr 0; swap; immed1 5; store 0; pop; halt", "5"},
		{"immed1 1; push; stackAddr 0; swap; pop; swap; select 0; halt", "stuck at 8"},
		{"pop", "stuck at 1"},
		{"push; selectStack 1", "stuck at 2"},
		{"push; storeStack 1", "stuck at 2"},
		{"immed1 0; select 0", "stuck at 2"},

		{"letRgnInf; alloc 2; swap; immed1 6; store 1; swap; select 1; halt", "6"},
		{"letRgnInf; alloc 1; select 0; halt", "stuck at 4"},
		{"letRgnInf; push; alloc 1; swap; pop; alloc 1; store 1", "stuck at 7"},
		{"letRgnInf; alloc 0; select 0", "stuck at 3"},
		{"letRgnInf; select 0", "stuck at 2"},
		{"letRgnInf; push; alloc 1; swap; pop; endRgnInf; store 0", "stuck at 7"},
		{"letRgnInf; endRgnInf; endRgnInf", "stuck at 3"},
		{"letRgnInf; endRgnInf; alloc 1", "stuck at 3"},
		{"letRgnInf; alloc 1; endRgnInf", "stuck at 3"},

		{"immed1 0; bz L; immed1 1; halt; L: immed1 2; halt", "2"},
		{"immed1 3; bz L; immed1 1; halt; L: immed1 2; halt", "1"},
		{"letRgnInf; bz L; immed1 1; halt; L: immed1 2; halt", "1"},
		{"bz L; L: halt", "stuck at 1"},
		{"immed1 L; bz L; L: halt", "stuck at 2"},
		{"jmp L; halt; L: immed1 2; halt", "2"},
		{"immed1 L; jmp acc1; halt; L: immed1 2; halt", "2"},
		{"immed1 1; jmp acc1", "stuck at 2"},
		{"call L; add; halt; L: immed1 2; immed2 3; ret", "5"},
		{"immed1 L; call acc1; halt; L: immed1 2; ret", "2"},
		{"immed1 1; push; ret", "stuck at 3"},
	} {
		outcome := interp.Run(t.Context(), machinetest.Program(t, Set, test[0]), interp.Options{})
		got := fmt.Sprint(outcome.Status, " at ", outcome.Steps)
		if outcome.Status == interp.Halted {
			got = fmt.Sprint(outcome.Result)
		}
		if got != test[1] {
			t.Errorf("%s: got %s, want %s (%s)", test[0], got, test[1], outcome.Reason)
		}
	}
}

// A long run reuses the memory of ended regions, but not what is still pointed at.
func TestDanglingPointerOutlivesSweeps(t *testing.T) {
	p := machinetest.Program(t, Set, "letRgnInf; push; alloc 1; swap; pop; endRgnInf; swap; push; immed1 100000; push"+
		"; L: letRgnInf; endRgnInf; pop; immed2 1; sub; push; immed2 0; eq; bz L; selectStack 1; select 0")
	end := interp.Run(t.Context(), p, interp.Options{Memory: 20 << 20})
	if end.Status != interp.Stuck || !strings.Contains(end.Reason, "reads r1.a1, but region r1 was ended") {
		t.Errorf("%v: %s", end.Status, end.Reason)
	}
}
