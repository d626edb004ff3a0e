package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/model"
)

type modelCommands struct {
	Model modelCommand `cmd:"" help:"Model-check the rules; or run a file from memories of its annotations, to find a stuck run."`
}

type modelCommand struct {
	File  string `arg:"" optional:"" help:"The program, checked or not; - is standard input."`
	Depth int    `help:"Scale every bound by this factor." default:"1" placeholder:"N"`
}

func (c *modelCommand) Run(s *session) error {
	if c.Depth < 1 || c.Depth > 1000 {
		return errors.New("--depth must be from 1 to 1000")
	}
	s.records = []diag.Record{}
	options := model.Options{Depth: c.Depth}
	return c.program(s, options)
}

func (c *modelCommand) program(s *session, options model.Options) error {
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	r, err := model.Program(s.ctx, program, options)
	if err != nil {
		return err
	}
	if r.Fault != nil {
		s.report(program.Source, *r.Fault)
		s.summarize("%s: %s", c.File, r.Fault.Code.Title)
		return nil
	}
	s.summarize("%s: no fault in %s, which reached %d of %s", c.File, count(r.Runs, "run"), r.Reached, count(program.Instructions(), "instruction"))
	s.summarize("  annotations: %s", tally(r.Jumps))
	if r.Accepted {
		s.summarize("  the checker's formulae: %s", tally(r.Formulae))
	} else {
		s.summarize("  the checker does not accept the program: a fault may lie past the bounds")
	}
	if r.CutOff > 0 {
		s.summarize("  cut off at the step limit: %s", count(r.CutOff, "run"))
	}
	if len(r.Unstarted) > 0 {
		s.summarize("  no memory found for: %s", strings.Join(r.Unstarted, ", "))
	}
	return nil
}

func tally(t model.Tally) string {
	return fmt.Sprintf("confirmed on %d of %d memories, %d inexact", t.Exact, t.Exact+t.Inexact, t.Inexact)
}
