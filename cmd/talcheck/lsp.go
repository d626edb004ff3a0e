package main

import (
	"github.com/talcheck/tal/internal/lsp"
	"github.com/talcheck/tal/talcheck/diag"
)

type lspCommand struct {
	Stdio bool `hidden:"" help:"Changes nothing; some editors pass it."`
}

func (*lspCommand) Run(s *session) error {
	if !lsp.Serve(s.ctx, s.stdin, s.stdout.w, s.options) {
		// The protocol asks for status 1 when no shutdown came first.
		s.diagnostics = append(s.diagnostics, diag.Diagnostic{Code: diag.Code{Status: 1}})
	}
	return nil
}
