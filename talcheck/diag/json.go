package diag

import (
	"encoding/json"
	"io"
)

// A Record is a diagnostic that needs no source to be understood.
type Record struct {
	File      string          `json:"file"`
	Line      int             `json:"line"`
	Column    int             `json:"column"`
	EndLine   int             `json:"endLine,omitempty"`
	EndColumn int             `json:"endColumn,omitempty"`
	Code      string          `json:"code"`
	Severity  string          `json:"severity"`
	Message   string          `json:"message"`
	Needed    string          `json:"needed,omitempty"`
	Known     string          `json:"known,omitempty"`
	Related   []RelatedRecord `json:"related,omitempty"`
	Fix       string          `json:"fix,omitempty"`
}

// A RelatedRecord is a related position in the file of its Record.
type RelatedRecord struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// Records returns the diagnostics with lines and columns. It is never nil.
func Records(src *Source, diagnostics []Diagnostic) []Record {
	records := make([]Record, len(diagnostics))
	for i, d := range diagnostics {
		r := Record{
			File: src.Name, Code: d.Code.ID, Severity: d.Severity.String(),
			Message: elide(d.Message), Needed: elide(d.Needed), Known: elide(d.Known), Fix: elide(d.Fix),
		}
		r.Line, r.Column = src.Position(d.Pos)
		if d.End != 0 {
			r.EndLine, r.EndColumn = src.Position(d.End)
		}
		for _, related := range d.Related {
			line, column := src.Position(related.Pos)
			r.Related = append(r.Related, RelatedRecord{line, column, elide(related.Message)})
		}
		records[i] = r
	}
	return records
}

// RenderJSON writes the records of the diagnostics as one array on one line.
func RenderJSON(w io.Writer, src *Source, diagnostics []Diagnostic) error {
	return json.NewEncoder(w).Encode(Records(src, diagnostics))
}
