package lsp

import (
	"fmt"
	"strings"

	"github.com/talcheck/tal/talcheck/diag"
)

func (d *document) diagnostics() []diagnostic {
	all := []diagnostic{}
	for _, fault := range d.faults() {
		all = append(all, d.diagnostic(fault))
	}
	return all
}

func (d *document) diagnostic(fault diag.Diagnostic) diagnostic {
	record := diag.Records(d.Source, []diag.Diagnostic{fault})[0] // which shortens huge texts
	out := diagnostic{Range: d.extent(fault.Pos, fault.End), Severity: 1, Code: record.Code, Source: "talcheck", Message: record.Message}
	if fault.Severity == diag.Warning {
		out.Severity = 2
	}
	for _, part := range [][2]string{{"needed", record.Needed}, {"known", record.Known}, {"fix", record.Fix}} {
		if part[1] != "" {
			out.Message += "\n" + part[0] + ": " + strings.ReplaceAll(part[1], "\n", "\n  ")
		}
	}
	for i, r := range fault.Related {
		at := out.Range
		if r.Pos != 0 {
			at = d.extent(r.Pos, 0)
		}
		out.Related = append(out.Related, related{location{d.Name, at}, record.Related[i].Message})
	}
	return out
}

// codeActions offers the fixes for the faults on the lines of a range.
func (d *document) codeActions(p params) (any, error) {
	actions := []codeAction{}
	for _, fault := range d.faults() {
		if line := d.Line(fault.Pos) - 1; line < p.Range.Start.Line || line > p.Range.End.Line {
			continue
		}
		if title, edit := d.repair(fault); title != "" {
			action := codeAction{Title: title, Kind: "quickfix", Diagnostics: []diagnostic{d.diagnostic(fault)}}
			action.Edit.Changes = map[string][]textEdit{d.Name: {edit}}
			actions = append(actions, action)
		}
	}
	return actions, nil
}

// repair turns a fault's advice into an edit. The title is empty if it is only advice.
func (d *document) repair(fault diag.Diagnostic) (title string, edit textEdit) {
	var word string
	if _, err := fmt.Sscanf(fault.Fix, "did you mean %q?", &word); err == nil && fault.End > fault.Pos {
		return fmt.Sprintf("Change to %q", word), textEdit{d.span(fault.Pos, fault.End), word}
	}
	var excess int
	if _, err := fmt.Sscanf(fault.Fix, "add %d to the stack pointer before returning", &excess); err == nil {
		if program, _ := d.read(); program.Set.Convention != nil {
			instruction := fmt.Sprintf("add %s, %d", program.Set.Dialect.Registers[program.Set.StackPointer].Name, excess)
			return fmt.Sprintf("Insert %q", instruction), textEdit{d.span(fault.Pos, fault.Pos), instruction + "\n    "}
		}
	}
	return "", textEdit{}
}
