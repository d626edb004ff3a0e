package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
)

type certificateCommands struct {
	Certify certifyCommand `cmd:"" help:"Check a file, and write a certificate of its safety."`
	Verify  verifyCommand  `cmd:"" help:"Check a file by its certificate, without search."`
}

type certifyCommand struct {
	File   string `arg:"" help:"The program; - is standard input."`
	Output string `short:"o" required:"" placeholder:"CERT" help:"Where to write the certificate; - is standard output."`
}

func (c *certifyCommand) Run(s *session) error {
	if sameFile(c.File, c.Output) {
		return errors.New("the certificate would overwrite the program")
	}
	if c.Output != "-" {
		s.records = []diag.Record{}
	} else if s.json {
		return errors.New("--json and -o - both need standard output")
	}
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	certificate, diagnostics, err := program.Certify(s.ctx, s.options)
	if !s.report(program.Source, diagnostics...) || err != nil {
		return err
	}
	if c.Output == "-" {
		_, err = s.stdout.Write(certificate)
	} else if err = replaceFile(c.Output, certificate); err == nil {
		s.summarize("%s: certified, %s in %s", c.File, diag.Count(len(certificate), "byte"), c.Output)
	}
	if err != nil {
		message := fmt.Sprint("cannot write the certificate: ", cmp.Or(errors.Unwrap(err), err))
		s.report(diag.NewSource(c.Output, nil), diag.Diagnostic{Code: diag.NotWritten, Message: message})
	}
	return nil
}

type verifyCommand struct {
	File        string `arg:"" help:"The program; - is standard input."`
	Certificate string `arg:"" name:"cert" help:"Its certificate; - is standard input."`
}

func (c *verifyCommand) Run(s *session) error {
	if c.File == "-" && c.Certificate == "-" {
		return errors.New("only one of the program and the certificate can be standard input")
	}
	s.records = []diag.Record{}
	program := s.read(c.File)
	certificate, ok := s.load(c.Certificate)
	if program == nil || !ok {
		return nil
	}
	diagnostics, err := verify.Within(s.ctx, cmp.Or(s.options.Budget, verify.DefaultBudget), program.Program, certificate)
	source := program.Source
	if len(diagnostics) > 0 && diagnostics[0].Pos == 0 {
		source = diag.NewSource(c.Certificate, nil)
	}
	if s.report(source, diagnostics...) && err == nil {
		s.summarize("%s: verified, %s", c.File, extent(program))
	}
	return err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// replaceFile writes a file whole or not at all. It follows a link, and writes
// straight to a device or a pipe, so that none of those is replaced.
func replaceFile(name string, data []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, data, 0o666)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	return maybe.WriteFile(name, data, 0o666)
}
