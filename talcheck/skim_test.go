package talcheck_test

import (
	"strings"
	"testing"

	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/typing"
)

// A skim that fails changes no verdict, and only costs time. So nothing else would notice.
func TestCommonCodeIsSkimmed(t *testing.T) {
	programs := []sample{{"generated.tal", generated(t, 5000)}}
	for _, s := range samples(t, "../testdata/programs/skimming_x86.tal") {
		if !strings.Contains(s.text, "; ERROR") {
			programs = append(programs, s)
		}
	}
	for _, s := range programs {
		_, program, _ := s.check(t)
		typist := typing.New(program.Program)
		prover := proofs.New(typist.Context)
		typist.Guide = prover
		for i, block := range program.Blocks {
			prover.Reset()
			if typist.Fuel = 10_000; block.Type != nil && !typist.Skim(i) {
				t.Errorf("%s: %s is not skimmed", s.name, block.Name)
			}
		}
	}
}
