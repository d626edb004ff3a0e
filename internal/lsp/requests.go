package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/internal/explain"
	"github.com/talcheck/tal/internal/format"
	"github.com/talcheck/tal/talcheck/diag"
)

// maxPaths is the most paths to a line that a hover shows.
const maxPaths = 4

// hover shows the rule, the formula and the picture at a line.
func (d *document) hover(p params) (any, error) {
	program, _ := d.read()
	annotated, _ := d.check()
	if annotated == nil || d.ctx.Err() != nil {
		return nil, nil
	}
	e, err := explain.Program(d.ctx, program, explain.Options{Check: d.options, Lines: []int{p.Position.Line + 1}, Annotated: annotated})
	if err != nil || len(e.Steps) == 0 {
		return nil, err
	}
	var steps []string
	for _, step := range e.Steps[:min(len(e.Steps), maxPaths)] {
		steps = append(steps, step.String())
	}
	return hover{markup{"markdown", "```text\n" + strings.Join(steps, "\n") + "```"}}, nil
}

// definition finds where a label, a definition, a variable or static data is declared.
func (d *document) definition(p params) (any, error) {
	at := d.pos(p.Position)
	for _, s := range d.outline() {
		for _, t := range append(slices.Clip(s.Tokens), s.Operand) {
			if t.Declared != 0 && t.Pos <= at && at <= t.End {
				end := t.Declared // what a module declares is found at its import
				if strings.HasPrefix(d.Text[end-1:], t.Value) {
					end += formulae.Pos(len(t.Value))
				}
				return location{d.Name, d.span(t.Declared, end)}, nil
			}
		}
	}
	return nil, nil
}

func (d *document) formatting(params) (any, error) {
	text, faults := format.Source(d.ctx, d.Source, format.AsWritten)
	if len(faults) > 0 {
		fault := diag.Records(d.Source, faults[:1])[0]
		return nil, fmt.Errorf("cannot format: line %d: %s", fault.Line, fault.Message)
	}
	if strings.Contains(d.Text, "\r\n") { // the editor chooses how lines end
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if text == d.Text {
		return []textEdit{}, nil
	}
	return []textEdit{{d.span(1, formulae.Pos(len(d.Text)+1)), text}}, nil
}
