package main

import (
	"io"

	"github.com/talcheck/tal/internal/cli"
)

type inferCommand struct {
	File string `arg:"" help:"The program; - is standard input."`
}

func (*inferCommand) Help() string {
	return examples("infer examples/sort.tal")
}

func (c *inferCommand) Run(s *session) error {
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	progress := cli.Working(s.stderr, "inferring")
	annotated, diagnostics, err := program.Annotate(s.ctx, s.options)
	progress.Done()
	if err != nil {
		return err
	}
	s.report(program.Source, diagnostics...)
	_, err = io.WriteString(s.stdout, program.WithAnnotations(annotated))
	return err
}
