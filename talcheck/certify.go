package talcheck

import (
	"cmp"
	"context"
	"slices"

	"github.com/talcheck/tal/proofs/certificate"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/infer"
	"github.com/talcheck/tal/talcheck/verify"
)

// Certify is like Check, and if p is safe also returns a certificate that
// [verify.Verify] accepts. The same program always gets the same certificate.
func (p *Program) Certify(ctx context.Context, options Options) ([]byte, []diag.Diagnostic, error) {
	annotated := p
	if slices.ContainsFunc(infer.Units(p.Program), func(u infer.Unit) bool { return infer.Needed(p.Program, u) }) {
		copied, diagnostics, err := p.check(ctx, options)
		if err != nil || diag.Status(diagnostics) != diag.Accepted {
			return nil, diagnostics, err
		}
		annotated = copied()
	}
	return p.certify(ctx, annotated, options)
}

// certify checks a copy of p in which more blocks may have annotations, and
// puts those in the certificate.
func (p *Program) certify(ctx context.Context, annotated *Program, options Options) ([]byte, []diag.Diagnostic, error) {
	writer := certificate.NewWriter(p.Program, annotated.Program)
	options.record = writer.Record
	diagnostics, err := annotated.Check(ctx, options)
	if err != nil || diag.Status(diagnostics) != diag.Accepted {
		return nil, diagnostics, err
	}
	// A proof may pass a limit of the format, which its maker should hear of first.
	data := writer.Bytes()
	refusals, err := verify.Within(ctx, cmp.Or(options.Budget, DefaultBudget), p.Program, data)
	for _, d := range refusals {
		diagnostics = append(diagnostics, diag.Diagnostic{Pos: d.Pos, Code: diag.NotCertified, Message: "the program is safe, but " + d.Message})
	}
	if err != nil || len(refusals) > 0 {
		return nil, diagnostics, err
	}
	return data, diagnostics, nil
}
