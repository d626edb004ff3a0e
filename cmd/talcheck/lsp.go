package main

import (
	"github.com/talcheck/tal/internal/lsp"
	"github.com/talcheck/tal/talcheck/diag"
)

type editorCommands struct {
	Fmt        fmtCommand        `cmd:"" help:"Print files in the standard layout."`
	LSP        lspCommand        `cmd:"" name:"lsp" help:"Serve an editor, on standard input and output."`
	Completion completionCommand `cmd:"" help:"Print a script that completes commands in a shell."`
}

type lspCommand struct {
	Stdio bool `hidden:"" help:"Changes nothing; some editors pass it."`
}

func (*lspCommand) Run(s *session) error {
	if !lsp.Serve(s.ctx, s.stdin, s.stdout, s.options) {
		// The protocol asks for status 1 when no shutdown came first.
		s.diagnostics = append(s.diagnostics, diag.Diagnostic{Code: diag.Code{Status: 1}})
	}
	return nil
}
