package engine

import (
	"context"
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/internal/picture"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/proofs/figure"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/x86"
)

// A Proof is a derivation, or else a counter-memory with the values of the variables.
type Proof struct {
	Derivation *figure.Tree `json:"derivation,omitempty"`
	Memory     *Figure      `json:"memory,omitempty"`
	Text       string       `json:"text"` // as talcheck prove prints it
}

var dialects = map[string]*formulae.Dialect{"logic": formulae.Plain, "minikam": minikam.Set.Dialect, "x86": x86.Set.Dialect}

func prove(ctx context.Context, source *diag.Source, machine string) (Reply, error) {
	dialect := dialects[machine]
	if dialect == nil {
		return Reply{}, fmt.Errorf("unknown machine %q", machine)
	}
	sequent, faults := talcheck.ReadSequent(dialect, source)
	if diag.Status(faults) != diag.Accepted {
		return judge(source, faults), nil
	}
	answer, err := talcheck.Prove(ctx, dialect, sequent, talcheck.Options{})
	switch {
	case err != nil:
		return Reply{}, err
	case answer.Validity == talcheck.Valid:
		tree := answer.Derivation()
		return Reply{Verdict: "Valid", Proof: &Proof{Derivation: tree, Text: tree.String()}}, nil
	case answer.Validity == talcheck.Invalid:
		memory := newFigure("A memory of the left side, and not of the right", picture.OfMemory(dialect, answer.Counterexample.Memory))
		return Reply{Status: diag.Rejected, Verdict: "Invalid", Proof: &Proof{Memory: &memory, Text: answer.Counterexample.String()}}, nil
	}
	return Reply{Status: diag.Undecided, Verdict: "Unknown: " + answer.Reason}, nil
}
