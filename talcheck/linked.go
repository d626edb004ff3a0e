package talcheck

import (
	"cmp"
	"context"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/link"
)

// Linked is a program of one or more files. Package native builds its Code.
type Linked struct{ *link.Program }

// Link joins programs, if each import follows from its export. The whole is safe
// if each part has been checked.
func Link(programs []*Program, options link.Options) (*Linked, []link.Fault) {
	var files []link.File
	for _, p := range programs {
		files = append(files, link.File(*p))
	}
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	linked, faults := link.Link(files, options)
	if linked == nil {
		return nil, faults
	}
	return &Linked{linked}, nil
}

// Run is like [Program.Run], and says which file a fault is in.
func (l *Linked) Run(ctx context.Context, limits interp.Options) (result int64, faults []link.Fault, err error) {
	outcome := interp.Run(ctx, l.Code, limits)
	file, pos := l.Locate(outcome.Pos)
	causeFile, cause := l.Locate(outcome.Cause)
	if outcome.Pos, outcome.Cause = pos, cause; causeFile != file {
		outcome.Cause = 0
	}
	result, diagnostics, err := (*Program)(&file).ExplainRun(ctx, outcome)
	if l.Code.Main < 0 {
		result, diagnostics, err = (*Program)(&file).Run(ctx, limits)
	}
	for _, d := range diagnostics {
		faults = append(faults, link.Fault{Source: file.Source, Diagnostic: d})
	}
	return result, faults, err
}
