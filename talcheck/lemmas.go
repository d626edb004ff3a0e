package talcheck

import (
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/talcheck/diag"
)

// proveLemmas proves each lemma from those before it.
func (p *Program) proveLemmas(options Options) (theorems []*logic.Theorem, diagnostics []diag.Diagnostic) {
	for i, lemma := range p.Lemmas {
		var theorem *logic.Theorem
		fault := withinLimits(func() {
			theorem = logic.Prove(p.Set.Dialect, lemma.Sequent, func(c *logic.Context) {
				c.Fuel = options.Budget
				prover := proofs.New(c)
				prover.Theorems, prover.Recording = theorems, options.record != nil
				if prover.Prove() && options.record != nil {
					options.record(i, c, prover.Steps)
				}
			})
		})
		if theorem != nil {
			theorems = append(theorems, theorem)
			continue
		}
		if fault == nil {
			fault = &diag.Diagnostic{Code: diag.NotProved, Message: "lemma " + lemma.Name + " was neither proved nor refuted"}
		}
		fault.Pos = lemma.Pos
		diagnostics = append(diagnostics, *fault)
	}
	return theorems, diagnostics
}
