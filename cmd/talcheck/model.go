package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/model"
)

type modelCommand struct {
	File  string `arg:"" optional:"" help:"The program, checked or not; - is standard input."`
	Depth int    `help:"Scale every bound by this factor." default:"1" placeholder:"N"`
}

func (*modelCommand) Help() string {
	return examples("model examples/faulty/dangling.tal")
}

func (c *modelCommand) Run(s *session) error {
	if c.Depth < 1 || c.Depth > 1000 {
		return errors.New("--depth must be from 1 to 1000")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // the search keeps little and allocates much
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 30))
	s.records = []diag.Record{}
	if c.File != "" {
		return c.program(s)
	}
	progress := cli.Working(s.stderr, "searching")
	table, err := model.Rules(s.ctx, model.Options{Depth: c.Depth, Progress: progress.Set})
	progress.Done()
	if err != nil {
		return err
	}
	const layout = "%-13s %-19s %9v %10v %10v %8v"
	for i, row := range table.Rows {
		if i == 0 {
			s.summarize(layout, "", "", "applied", "refused", "memories", "inexact")
		}
		s.summarize(layout, row.Group, row.Name, row.Applied, row.Refused, row.Exact+row.Inexact, row.Inexact)
	}
	if s.report(diag.NewSource("talcheck model", nil), table.Faults...) {
		s.summarize("no counterexample within the bounds of depth %d", c.Depth)
	}
	return nil
}

func (c *modelCommand) program(s *session) error {
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	progress := cli.Working(s.stderr, "searching")
	r, err := model.Program(s.ctx, program, model.Options{Depth: c.Depth, Progress: progress.Set})
	progress.Done()
	if err != nil {
		return err
	}
	if r.Fault != nil {
		s.report(program.Source, *r.Fault)
		s.summarize("%s: %s", c.File, r.Fault.Code.Title)
		return nil
	}
	s.summarize("%s: no fault in %s, which reached %d of %s", c.File, diag.Count(r.Runs, "run"), r.Reached, diag.Count(program.Instructions(), "instruction"))
	s.summarize("  annotations: %s", tally(r.Jumps))
	if r.Accepted {
		s.summarize("  the checker's formulae: %s", tally(r.Formulae))
	} else {
		s.summarize("  the checker does not accept the program: a fault may lie past the bounds")
	}
	if r.CutOff > 0 {
		s.summarize("  cut off at the step limit: %s", diag.Count(r.CutOff, "run"))
	}
	if len(r.Unstarted) > 0 {
		s.summarize("  no memory found for: %s", strings.Join(r.Unstarted, ", "))
	}
	return nil
}

func tally(t model.Tally) string {
	return fmt.Sprintf("confirmed on %d of %d memories, %d inexact", t.Exact, t.Exact+t.Inexact, t.Inexact)
}
