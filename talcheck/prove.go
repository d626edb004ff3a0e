package talcheck

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/figure"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

// A Validity is what is known of a sequent.
type Validity string

const (
	Valid   Validity = "valid"   // the kernel has accepted a derivation
	Invalid Validity = "invalid" // a memory satisfies the left side and not the right
	Unknown Validity = "unknown"
)

// An Answer is a sequent's validity, with the evidence for it.
type Answer struct {
	Validity Validity
	// Theorem is set if the sequent is valid, and Counterexample if it is invalid.
	Theorem        *logic.Theorem
	Counterexample *semantics.State
	// Reason says what ran out, if the validity is unknown.
	Reason string

	dialect *formulae.Dialect
	steps   []derivation.Step
}

// ReadSequent parses any definitions and then a sequent. It reports at most one fault.
func ReadSequent(dialect *formulae.Dialect, source *diag.Source) (formulae.Sequent, []diag.Diagnostic) {
	sequent, err := syntax.ParseSequent(dialect, source.Text)
	if err != nil {
		return sequent, []diag.Diagnostic{reader.Diagnose(err)}
	}
	return sequent, nil
}

// Prove looks for a derivation of a sequent and for a memory that refutes it.
// The dialect is [formulae.Plain] or a machine's. The error is the context's.
func Prove(ctx context.Context, dialect *formulae.Dialect, sequent formulae.Sequent, options Options) (Answer, error) {
	answer, budget := Answer{Validity: Unknown, dialect: dialect}, cmp.Or(options.Budget, DefaultBudget)
	// Most sequents are easy one way or the other, so both searches start small.
	rounds := [...]struct {
		steps  int
		bounds semantics.Bounds
	}{
		{min(budget, 5_000), semantics.Bounds{Size: 4, Tries: 2_000, Cells: 1, Steps: 10_000}},
		{min(budget, 200_000), semantics.Bounds{Size: 6, Tries: 20_000}},
		{budget, semantics.Bounds{Size: 10, Tries: 50_000, Cells: 4, Steps: 300_000}},
	}
	limit := &diag.Diagnostic{Code: diag.OutOfBudget}
	for _, round := range rounds {
		if limit != nil && limit.Code == diag.OutOfBudget && ctx.Err() == nil {
			limit = withinLimits(func() { answer.derive(sequent, round.steps) })
		}
		if answer.Validity == Unknown && ctx.Err() == nil {
			withinLimits(func() { answer.refute(sequent, round.bounds) })
		}
		if answer.Validity != Unknown || ctx.Err() != nil {
			return answer, ctx.Err()
		}
	}
	switch {
	case limit == nil:
		answer.Reason = "the prover ran out of rules to try"
	case limit.Code == diag.OutOfBudget:
		answer.Reason = fmt.Sprintf("the prover ran out of its budget of %d steps", budget)
	default:
		answer.Reason = limit.Message
	}
	last := rounds[len(rounds)-1].bounds
	answer.Reason += fmt.Sprintf(", and no counter-memory was confirmed among at most %d of size up to %d", last.Tries, last.Size)
	return answer, nil
}

func (a *Answer) derive(sequent formulae.Sequent, budget int) {
	var prover *proofs.Prover
	a.Theorem = logic.Prove(a.dialect, sequent, func(c *logic.Context) {
		c.Fuel, prover = budget, proofs.New(c)
		prover.Recording = true
		prover.Prove()
	})
	if a.Theorem != nil {
		a.Validity, a.steps = Valid, prover.Steps
	}
}

func (a *Answer) refute(sequent formulae.Sequent, bounds semantics.Bounds) {
	if state, found := semantics.Refute(a.dialect, sequent, bounds); found {
		a.Validity, a.Counterexample = Invalid, &state
	}
}

// Derivation replays the proof of a valid sequent through the kernel, and returns
// it as a tree, which is cut short if it is huge. For other answers it returns nil.
func (a *Answer) Derivation() (tree *figure.Tree) {
	if a.Theorem == nil || logic.Prove(a.dialect, a.Theorem.Sequent(), func(c *logic.Context) {
		c.Fuel = math.MaxInt // the search has done all this within its budget
		tree = figure.Of(figure.Replaying(c, nil, a.steps))
	}) == nil {
		return nil
	}
	return tree
}
