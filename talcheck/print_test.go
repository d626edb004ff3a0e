package talcheck_test

import (
	"testing"

	"github.com/talcheck/tal/talcheck/diag"
)

func TestPrintedProgramsKeepTheirVerdicts(t *testing.T) {
	for _, s := range samples(t, "../examples/*.tal", "../examples/*/*.tal", "../testdata/programs/*.tal") {
		_, program, want := s.check(t)
		if program == nil {
			continue
		}
		printed := sample{s.name, program.String()}
		source, again, got := printed.check(t)
		if again == nil || diag.Status(got) != diag.Status(want) || again.Instructions() != program.Instructions() {
			t.Errorf("%s had status %d, but printed as\n%s\n%s", s.name, diag.Status(want), printed.text, render(source, got))
		}
	}
}
