package minikam

import (
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/semantics/machine/machinetest"
)

// spellings pairs what people write with what Format writes.
var spellings = [][2]string{
	{"IMMED1(7)", "immed1 7"},
	{"immed1 ( -7 )", "immed1 -7"},
	{"immed2\t0x1F", "immed2 31"},
	{"immed2 -0x10", "immed2 -16"},
	{"immed1 010", "immed1 10"},
	{"immed1 0xFFFFFFFFFFFFFFFF", "immed1 -1"},
	{"immed1 -9223372036854775808", "immed1 -9223372036854775808"},
	{"immed1 nil", "immed1 0"},
	{"immed1 Größe_1'$", "immed1 Größe_1'$"},
	{"selectstack(0)", "selectStack 0"},
	{"LETRGNINF", "letRgnInf"},
	{"swap()", "swap"},
	{"jmp ACC1", "jmp acc1"},
	{"bz(.done)", "bz .done"},
	{"call add", "call add"},
}

func TestSpellings(t *testing.T) {
	for _, pair := range spellings {
		if got := machinetest.RoundTrip(t, Set, pair[0]); got != pair[1] {
			t.Errorf("%q is read as %q, want %q", pair[0], got, pair[1])
		}
	}
}

func TestFormsRoundTrip(t *testing.T) {
	for _, text := range Forms() {
		if got := machinetest.RoundTrip(t, Set, text); got != text {
			t.Errorf("%q is written %q", text, got)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	// A ^ marks where the error is.
	for _, test := range [][2]string{
		{"^(", "expected an instruction"},
		{"^psuh", `unknown instruction "psuh"`},
		{"push ^1", "push takes no operand"},
		{"immed1^", "immed1 takes an integer, nil or a label"},
		{"immed1 ^acc1", "immed1 takes"},
		{"immed1 ^1 2", "immed1 takes"},
		{"immed1^(1", "immed1 takes"},
		{"immed1 ^9223372036854775808", "does not fit in 64 bits"},
		{"select(^-1)", "not negative"},
		{"alloc ^0xFFFFFFFFFFFFFFFF", "not negative"},
		{"store ^L", "not negative"},
		{"jmp ^acc2", "jmp takes a label or acc1"},
		{"jmp ^3", "jmp takes a label or acc1"},
		{"bz ^acc1", "bz takes a label"},
	} {
		text, offset := strings.Replace(test[0], "^", "", 1), strings.Index(test[0], "^")
		_, err := parse(text, new(machine.Instruction))
		if err == nil || err.Offset != offset || !strings.Contains(err.Message, test[1]) {
			t.Errorf("%q gives %+v, want %q at %d", text, err, test[1], offset)
		}
	}
}

func TestUnknownMnemonicHasCandidates(t *testing.T) {
	_, err := parse("psuh", new(machine.Instruction))
	if !err.UnknownMnemonic || err.Word != "psuh" || !slices.Contains(err.Candidates, "push") {
		t.Errorf("got %+v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, pair := range spellings {
		f.Add(pair[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text, new(machine.Instruction)); err == nil {
			machinetest.RoundTrip(t, Set, text)
		} else if err.Offset < 0 || err.Offset > len(text) || err.Message == "" {
			t.Errorf("%q gives %+v", text, err)
		}
	})
}
