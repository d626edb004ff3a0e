package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
)

type certifyCommand struct {
	File   string `arg:"" help:"The program; - is standard input."`
	Output string `short:"o" required:"" placeholder:"CERT" help:"Where to write the certificate; - is standard output."`
}

func (*certifyCommand) Help() string {
	return examples("certify examples/sort.tal -o sort.cert")
}

func (c *certifyCommand) Run(s *session) error {
	if cli.SameFile(c.File, c.Output) {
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
	progress := cli.Working(s.stderr, "certifying")
	certificate, diagnostics, err := program.Certify(s.ctx, s.options)
	progress.Done()
	if !s.report(program.Source, diagnostics...) || err != nil {
		return err
	}
	if c.Output == "-" {
		_, err = s.stdout.Write(certificate)
	} else if err = cli.Replace(s.ctx, c.Output, certificate, 0o666); err == nil {
		s.summarize("%s: certified, %s in %s", c.File, diag.Count(len(certificate), "byte"), c.Output)
	}
	if err != nil {
		message := fmt.Sprint("cannot write the certificate: ", err)
		s.report(diag.NewSource(c.Output, nil), diag.Diagnostic{Code: diag.NotWritten, Message: message})
	}
	return nil
}

type verifyCommand struct {
	File        string `arg:"" help:"The program; - is standard input."`
	Certificate string `arg:"" name:"cert" help:"Its certificate; - is standard input."`
}

func (*verifyCommand) Help() string {
	return examples("certify examples/sort.tal -o sort.cert", "verify examples/sort.tal sort.cert")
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
	progress := cli.Working(s.stderr, "verifying")
	diagnostics, err := verify.Within(s.ctx, cmp.Or(s.options.Budget, verify.DefaultBudget), program.Program, certificate)
	progress.Done()
	source := program.Source
	if len(diagnostics) > 0 && diagnostics[0].Pos == 0 {
		source = diag.NewSource(c.Certificate, nil)
	}
	if s.report(source, diagnostics...) && err == nil {
		s.summarize("%s: verified, %s", c.File, extent(program))
	}
	return err
}
