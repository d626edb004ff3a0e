// Package explain shows how a program is typed: for each instruction, the rule,
// the formula before and after, and a picture.
package explain

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/internal/picture"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/infer"
)

// Options choose what to explain.
type Options struct {
	Check talcheck.Options
	// Lines, if there are any, are the only ones to explain.
	Lines []int
	// Steps replaces talcheck.DefaultTraceSteps, the most that are explained.
	Steps int
	// Annotated is as in talcheck.TraceOptions.
	Annotated *talcheck.Program
}

// An Explanation is a program's steps, in the order of the source. A faulty
// block goes up to its fault.
type Explanation struct {
	Steps       []Step            `json:"steps"`
	Truncated   bool              `json:"truncated"`
	Diagnostics []diag.Diagnostic `json:"-"`
}

// A Step is one line, as typed on one path.
type Step struct {
	Line  int    `json:"line"`
	Text  string `json:"text"`
	Path  int    `json:"path"`  // from 1
	Paths int    `json:"paths"` // the steps that the line has
	Rule  string `json:"rule"`

	Before picture.View  `json:"before"`
	After  *picture.View `json:"after,omitempty"` // nil where the path ends
	// Fault is set if the line has no type. Needed is what it lacked, if a formula can say that.
	Fault  *diag.Record  `json:"fault,omitempty"`
	Needed *picture.View `json:"needed,omitempty"`
}

// Shown returns the view after the step, or else the one before.
func (s Step) Shown() picture.View {
	if s.After != nil {
		return *s.After
	}
	return s.Before
}

// Source reads a program and explains it. The error is the context's.
func Source(ctx context.Context, source *diag.Source, options Options) (*Explanation, error) {
	program, diagnostics := talcheck.Read(ctx, source)
	if program == nil {
		return &Explanation{Diagnostics: diagnostics}, ctx.Err()
	}
	e, err := Program(ctx, program, options)
	if err == nil {
		e.Diagnostics = append(diagnostics, e.Diagnostics...)
	}
	return e, err
}

// Program checks a program and explains it. The error is the context's.
func Program(ctx context.Context, program *talcheck.Program, options Options) (*Explanation, error) {
	trace, err := program.Trace(ctx, talcheck.TraceOptions{Options: options.Check, Lines: options.Lines, Steps: options.Steps, Annotated: options.Annotated})
	if err != nil {
		return nil, err
	}
	e := &Explanation{Steps: make([]Step, len(trace.Steps)), Truncated: trace.Truncated, Diagnostics: trace.Diagnostics}
	paths := map[formulae.Pos]int{}
	for i, s := range trace.Steps {
		paths[s.Pos]++
		e.Steps[i] = draw(trace.Program, s)
		e.Steps[i].Path, e.Steps[i].Rule = paths[s.Pos], rule(program, trace.Program, s)
	}
	for i, s := range trace.Steps {
		e.Steps[i].Paths = paths[s.Pos]
	}
	return e, nil
}

func draw(program *talcheck.Program, s *talcheck.Step) Step {
	step := Step{Line: program.Source.Line(s.Pos), Text: Listing(program.Source, s.Pos)}
	if s.Instruction == nil {
		step.Text = picture.Shorten(program.Blocks[s.Block].Name, maxListing) + ":"
	}
	switch a := artist(program, s.From); {
	case s.After != nil:
		before, after := a.Compare(s.Before, s.After)
		step.Before, step.After = before, &after
	case s.Needed != nil:
		step.Before, step.Needed = a.Draw(s.Before), new(picture.Artist{Dialect: a.Dialect, Quiet: picture.IsBlankRegister}.Draw(s.Needed))
		for cell := range step.Needed.Picture.Cells() {
			if cell.Kind == picture.Junk || cell.Kind == picture.Run && strings.HasPrefix(cell.Value, "junk ×") {
				cell.Value = "anything" + strings.TrimPrefix(cell.Value, "junk")
			}
		}
	default:
		step.Before = a.Draw(s.Before)
	}
	if s.Fault != nil {
		step.Fault = &diag.Records(program.Source, []diag.Diagnostic{*s.Fault})[0]
	}
	return step
}

const maxListing = 60 // columns

// Listing returns the instruction at a position, without its comment.
func Listing(source *diag.Source, pos formulae.Pos) string {
	text := source.Text[min(max(int(pos)-1, 0), len(source.Text)):]
	text = text[:min(len(text), 8*maxListing)]
	for _, end := range []string{"\n", ";", "//"} {
		text, _, _ = strings.Cut(text, end)
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return picture.Shorten(strings.Join(words, " "), maxListing)
}

// artist returns one that hides what only the calling convention puts in a formula.
func artist(program *talcheck.Program, block int) picture.Artist {
	a := picture.Artist{Dialect: program.Set.Dialect}
	if program.Set.Convention == nil {
		return a
	}
	owner := &program.Blocks[block]
	if !owner.Proc {
		owner = infer.Owner(program.Program, block)
	}
	inProc := owner != nil && owner.Proc
	isConventional := func(v *formulae.Var, i int) bool { // the proc's i'th variable, renamed if the author took its name
		scope := infer.Scope(owner)
		return v == scope[i] || v != nil && v.Name == scope[i].Name+"_2" &&
			slices.ContainsFunc(scope[i+1:], func(u *formulae.Var) bool { return u.Name == scope[i].Name })
	}
	a.Quiet = func(f *formulae.Formula, place formulae.Term) bool {
		switch head := place.Head(); {
		case f.Op == formulae.OpAny:
			return picture.IsBlankRegister(f, place)
		case !inProc:
			return false
		case f.Op == formulae.OpVariable:
			return head != nil && f.Term.Head().Name == "saved_"+head.Name || isConventional(f.Term.Head(), 1)
		}
		return f.Op == formulae.OpAligned && isConventional(f.Body().Term.Head(), 0)
	}
	return a
}
