package talvet

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
)

// checkTyped checks the .tal files of a directory.
func checkTyped(ctx context.Context, dir string) (reports []Report, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".tal" || entry.IsDir() || strings.ContainsAny(entry.Name()[:1], "._") { // as the go command has it
			continue
		}
		name := filepath.Join(dir, entry.Name())
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		source, report := diag.NewSource(name, data), Report{Name: entry.Name(), Position: listing.Position{File: name, Line: 1}, Verdict: Proved}
		program, diagnostics := talcheck.Read(ctx, source)
		if program != nil {
			report.Instructions = program.Instructions()
			if diagnostics, err = program.Check(ctx, talcheck.Options{}); err != nil {
				return nil, err
			}
		}
		for _, d := range diagnostics {
			if d.Severity == diag.Error {
				report.Verdict = NotProved
				report.Findings = append(report.Findings, Finding{Position: listing.Position{File: name, Line: source.Line(d.Pos)}, Code: d.Code, Message: d.Message})
			}
		}
		reports = append(reports, report)
	}
	return reports, ctx.Err()
}
