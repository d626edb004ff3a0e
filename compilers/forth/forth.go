// Package forth compiles Forth to x86-64 that the checker has proved safe.
//
// The parser makes threaded code, in which the text outside definitions is one
// more word. Stack effects are inferred from that code, so the generator can
// keep both stacks in registers and frames. Nothing here is trusted.
package forth

import (
	"context"
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// Options choose the meaning of a program.
type Options struct {
	// TrapOverflow stops a program whose single-cell arithmetic overflows.
	TrapOverflow bool
}

// The faults of Forth programs. docs/forth.md has an example of each.
var (
	UnknownWord = diag.Code{ID: "F101", Title: "unknown word", Status: diag.Unreadable}
	Misplaced   = diag.Code{ID: "F102", Title: "misplaced word", Status: diag.Unreadable}
	Unfinished  = diag.Code{ID: "F103", Title: "unfinished definition", Status: diag.Unreadable}
	Underflow   = diag.Code{ID: "F201", Title: "stack underflow", Status: diag.Rejected}
	Unbalanced  = diag.Code{ID: "F202", Title: "effect depends on data", Status: diag.Rejected}
	ReturnStack = diag.Code{ID: "F203", Title: "return stack is misused", Status: diag.Rejected}
	TooLarge    = diag.Code{ID: "F301", Title: "past a limit", Status: diag.Undecided}
)

// Compile returns a checked program, or else the diagnostics that say why there
// is none. The error is the context's.
func Compile(ctx context.Context, source *diag.Source, options Options) (*talcheck.Program, []diag.Diagnostic, error) {
	program, diagnostics := translate(source, options)
	if program == nil {
		return nil, diagnostics, nil
	}
	diagnostics, err := program.Check(ctx, talcheck.Options{})
	if err != nil || diag.Status(diagnostics) != diag.Accepted {
		return nil, diagnostics, err
	}
	return program, nil, nil
}

// translate returns a program that is not yet checked.
func translate(source *diag.Source, options Options) (program *talcheck.Program, diagnostics []diag.Diagnostic) {
	if binary := source.NotText(); binary != nil {
		return nil, binary
	}
	defer func() {
		failure := recover()
		if d, refused := failure.(*diag.Diagnostic); refused {
			diagnostics = []diag.Diagnostic{*d}
		} else if failure != nil {
			panic(failure)
		}
	}()
	return generate(parse(source.Text), source, options)
}

// fault returns what to panic with, to refuse a program.
func fault(code diag.Code, pos formulae.Pos, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{Code: code, Pos: pos, Message: fmt.Sprintf(format, args...)}
}
