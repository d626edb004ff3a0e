package engine

import (
	"context"
	"slices"

	"github.com/talcheck/tal/internal/debug"
	"github.com/talcheck/tal/internal/explain"
	"github.com/talcheck/tal/internal/picture"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A Step is one line as typed on one path.
type Step struct {
	Line    int      `json:"line"`
	Text    string   `json:"text"`
	Rule    string   `json:"rule"`
	Faulty  bool     `json:"faulty"`
	Figures []Figure `json:"figures"`
}

// A Figure is a formula with its picture, whose data-id attributes the parts refer to.
type Figure struct {
	Title string         `json:"title"`
	Parts []picture.Part `json:"parts"`
	SVG   string         `json:"svg"`
}

func newFigure(title string, view picture.View) Figure {
	return Figure{Title: title, Parts: view.Parts, SVG: view.Picture.SVG()}
}

// A checked program has its verdict, and the annotations that were inferred.
type checked struct {
	program, annotated *talcheck.Program
	verdict            Reply
}

func (c *checked) explain(ctx context.Context, lines ...int) (*explain.Explanation, error) {
	return explain.Program(ctx, c.program, explain.Options{Lines: lines, Annotated: c.annotated})
}

// check judges a program, and explains the instruction at or after a line. Where
// typing does not get that far, it explains the fault that stopped it.
func (e *Engine) check(ctx context.Context, source *diag.Source, line int) (Reply, error) {
	if e.checked == nil {
		program, diagnostics := talcheck.Read(ctx, source)
		if program == nil {
			return judge(source, diagnostics), nil
		}
		annotated, more, err := program.Annotate(ctx, talcheck.Options{})
		if err != nil {
			return Reply{}, err
		}
		e.checked = &checked{program, annotated, judge(source, append(diagnostics, more...))}
		e.checked.verdict.assume(program)
	}
	reply := e.checked.verdict
	explanation, err := e.checked.explain(ctx, line, instructionNear(e.checked.program, line))
	if fault := faultBefore(reply.Diagnostics, line); err == nil && len(explanation.Steps) == 0 && fault > 0 {
		explanation, err = e.checked.explain(ctx, fault)
	}
	if err != nil {
		return Reply{}, err
	}
	for _, s := range explanation.Steps {
		if s.Line == explanation.Steps[0].Line {
			reply.Steps = append(reply.Steps, newStep(s))
		}
	}
	return reply, nil
}

func newStep(s explain.Step) Step {
	step := Step{Line: s.Line, Text: s.Text, Rule: s.Rule, Faulty: s.Fault != nil, Figures: []Figure{newFigure("Before", s.Before)}}
	if s.After != nil {
		step.Figures = append(step.Figures, newFigure("After", *s.After))
	}
	if s.Needed != nil {
		step.Figures = append(step.Figures, newFigure("Needed", *s.Needed))
	}
	return step
}

// instructionNear returns the line of the first instruction from a line on, or else of the last.
func instructionNear(program *talcheck.Program, line int) (near int) {
	for _, block := range program.Blocks {
		for i := range block.Code {
			if near = program.Source.Line(block.Code[i].Pos); near >= line {
				return near
			}
		}
	}
	return near
}

// faultBefore returns the line of the last error up to a line, or 0.
func faultBefore(records []diag.Record, line int) int {
	for _, r := range slices.Backward(records) {
		if r.Line <= line && r.Severity == diag.Error.String() {
			return r.Line
		}
	}
	return 0
}

// A Machine is a point in a run.
type Machine struct {
	debug.State
	SVG string `json:"svg"`
}

// step runs a program, whether or not it is safe.
func (e *Engine) step(ctx context.Context, source *diag.Source, r Request) Reply {
	if e.stepper == nil {
		program, diagnostics := talcheck.Read(ctx, source)
		if program == nil {
			return judge(source, diagnostics)
		}
		e.stepper = debug.New(program)
	}
	e.stepper.Breakpoints = nil
	if r.Line > 0 {
		e.stepper.Breakpoints = map[int]bool{r.Line: true}
	}
	e.stepper.Seek(ctx, r.From)
	e.stepper.Continue(ctx, r.Steps)
	return Reply{Machine: &Machine{State: e.stepper.State(), SVG: e.stepper.Picture().SVG()}}
}
