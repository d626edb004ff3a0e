// Package talcheck checks and runs typed assembly language.
//
// It has no global state, and a Program may be used from several goroutines.
package talcheck

import (
	"context"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

// A Program is code with the text that its positions refer to.
type Program struct {
	*machine.Program
	Source *diag.Source
}

// Read parses a program. It returns nil if any diagnostic is an error.
func Read(ctx context.Context, source *diag.Source) (*Program, []diag.Diagnostic) {
	code, diagnostics := reader.Read(ctx, source)
	if code == nil {
		return nil, diagnostics
	}
	return &Program{code, source}, diagnostics
}

// Instructions returns the number of instructions, without hints.
func (p *Program) Instructions() int {
	count := -len(p.Hints)
	for i := range p.Blocks {
		count += len(p.Blocks[i].Code)
	}
	return count
}

func (p *Program) line(pos formulae.Pos) int { return p.Source.Line(pos) }
