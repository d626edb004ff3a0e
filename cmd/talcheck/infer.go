package main

import "io"

type inferCommand struct {
	File string `arg:"" help:"The program; - is standard input."`
}

func (c *inferCommand) Run(s *session) error {
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	annotated, diagnostics, err := program.Annotate(s.ctx, s.options)
	if err != nil {
		return err
	}
	s.report(program.Source, diagnostics...)
	_, err = io.WriteString(s.stdout, program.WithAnnotations(annotated))
	return err
}
