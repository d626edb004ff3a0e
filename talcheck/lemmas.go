package talcheck

import (
	"strings"

	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/induction"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// proveLemmas proves each lemma from those before it.
func (p *Program) proveLemmas(options Options) (theorems []*logic.Theorem, diagnostics []diag.Diagnostic) {
	library := new(induction.Library)
	for i, lemma := range p.Lemmas {
		var theorem *logic.Theorem
		limit := withinLimits(func() {
			theorem = logic.Prove(p.Set.Dialect, lemma.Sequent, func(c *logic.Context) {
				c.Fuel = options.Budget
				prover := proofs.New(c)
				prover.Theorems, prover.Recording = theorems, options.record != nil
				if prover.Share(library); prover.Prove() && options.record != nil {
					options.record(i, c, prover.Steps)
				}
			})
		})
		if theorem != nil {
			theorems = append(theorems, theorem)
		} else {
			diagnostics = append(diagnostics, p.judgeLemma(lemma, limit))
		}
	}
	return theorems, diagnostics
}

// judgeLemma describes a lemma without a proof, whose search a limit may have ended.
func (p *Program) judgeLemma(lemma machine.Lemma, limit *diag.Diagnostic) diag.Diagnostic {
	var counterexample semantics.State
	var found bool
	withinLimits(func() {
		counterexample, found = semantics.Refute(p.Set.Dialect, lemma.Sequent, semantics.Bounds{Size: 8})
	})
	if found {
		return diag.Diagnostic{
			Pos: lemma.Pos, Code: diag.FalseLemma,
			Message: "lemma " + lemma.Name + " is false: this memory satisfies its left side and not its right",
			Known:   strings.TrimSpace(counterexample.String()),
		}
	}
	fault := diag.Diagnostic{
		Pos: lemma.Pos, Code: diag.NotProved, Message: "lemma " + lemma.Name + " was neither proved nor refuted",
		Fix: "state the steps that lead to it as lemmas before it, or make it general enough for induction",
	}
	if limit != nil {
		fault.Message += ": " + limit.Message
	}
	return fault
}
