// Package machinetest helps to test an instruction set.
package machinetest

import (
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/machine"
)

// Program reads instructions joined by ";". A lone "L:" starts the second block.
func Program(t testing.TB, set *machine.InstructionSet, source string) *machine.Program {
	t.Helper()
	p := &machine.Program{Set: set}
	for block := range strings.SplitSeq(source, "; L:") {
		var code []machine.Instruction
		for text := range strings.SplitSeq(block, ";") {
			var in machine.Instruction
			if label, err := set.Parse(strings.TrimSpace(text), &in); err != nil {
				t.Fatalf("%s: %s", text, err.Message)
			} else if label != "" {
				in.Immediate = 1
			}
			code = append(code, in)
		}
		p.Blocks = append(p.Blocks, machine.Block{Code: code, RunsOn: len(p.Blocks) == 0})
	}
	return p
}

// RoundTrip returns the formatted instruction, having checked that it reads back the same.
func RoundTrip(t testing.TB, set *machine.InstructionSet, text string) string {
	t.Helper()
	var in, again machine.Instruction
	label, err := set.Parse(text, &in)
	if err != nil {
		t.Fatalf("%q: %s", text, err.Message)
	}
	formatted := set.Format(&in, label)
	if labelAgain, err := set.Parse(formatted, &again); err != nil || labelAgain != label || again != in {
		t.Fatalf("%q is written %q, which reads back as %+v with label %q and error %v", text, formatted, again, labelAgain, err)
	}
	return formatted
}
