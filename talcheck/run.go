package talcheck

import (
	"context"
	"fmt"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/diag"
)

// Run interprets p from main, whether or not it has been checked. It returns
// the result, or else one diagnostic that says why there is none. The error is
// the context's.
func (p *Program) Run(ctx context.Context, limits interp.Options) (result int64, _ []diag.Diagnostic, _ error) {
	if p.Main < 0 {
		return 0, []diag.Diagnostic{{Code: diag.NothingToRun, Message: "there is no main to run", Fix: "add a label or a proc named main"}}, nil
	}
	return p.ExplainRun(ctx, interp.Run(ctx, p.Program, limits))
}

// ExplainRun is like [Program.Run], for a run of p that the caller has driven to its end.
func (p *Program) ExplainRun(ctx context.Context, outcome interp.Outcome) (result int64, _ []diag.Diagnostic, _ error) {
	d := diag.Diagnostic{Pos: outcome.Pos}
	switch line := p.line(outcome.Pos); outcome.Status {
	case interp.Halted:
		return outcome.Result, nil, nil
	case interp.Cancelled:
		return 0, nil, ctx.Err()
	case interp.Aborted:
		d.Code, d.Message = diag.RunAborted, fmt.Sprintf("aborted safely at step %d: line %d %s", outcome.Steps, line, outcome.Reason)
	case interp.Left:
		d.Code, d.Message = diag.NotProvided, fmt.Sprintf("line %d goes to %s, which is not in the program", line, outcome.Label.Name)
		d.Fix = "the interpreter provides only malloc, free and write; use talcheck build for other foreign functions"
	case interp.OutOfSteps:
		d.Code, d.Message = diag.RunPastLimit, fmt.Sprintf("stopped at the step limit, still running after %d steps", outcome.Steps)
		d.Fix = "raise the limit with --steps"
	case interp.OutOfMemory:
		d.Code, d.Message = diag.RunPastLimit, fmt.Sprintf("stopped at the memory limit, after %d steps", outcome.Steps)
		d.Fix = "raise the limit with --memory"
	default:
		d.Code, d.Message = diag.Stuck, fmt.Sprintf("stuck at step %d: line %d %s", outcome.Steps, line, outcome.Reason)
	}
	if outcome.Cause != 0 {
		d.Related = []diag.Related{{Pos: outcome.Cause, Message: outcome.CauseNote}}
	}
	return 0, []diag.Diagnostic{d}, nil
}
