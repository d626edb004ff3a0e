package main

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/link"
)

type runCommand struct {
	Files     []string `arg:"" name:"file" help:"The files of one program; - is standard input."`
	Unchecked bool     `help:"Run without checking, to see where and why a rejected program gets stuck."`
	Steps     int64    `help:"Stop after this many instructions." default:"${steps}" placeholder:"N"`
	Memory    int64    `help:"Stop when the program's cells take this many MiB." default:"${memory}" placeholder:"MIB"`
}

var runDefaults = kong.Vars{"steps": fmt.Sprint(interp.DefaultSteps), "memory": fmt.Sprint(interp.DefaultMemory >> 20)}

func (*runCommand) Help() string {
	return examples("run examples/factorial.tal", "run --unchecked examples/faulty/dangling.tal")
}

func (c *runCommand) Run(s *session) error {
	if c.Steps <= 0 || c.Memory <= 0 || c.Memory >= 1<<40 {
		return errors.New("--steps and --memory must be positive, and --memory less than 2^40")
	}
	program, err := s.link(c.Files, link.Options{Unchecked: c.Unchecked})
	if program == nil {
		return err
	}
	result, faults, err := program.Run(s.ctx, interp.Options{Steps: c.Steps, Memory: c.Memory << 20, Stdout: s.stdout, Stderr: s.stderr})
	if s.stdout.midLine {
		fmt.Fprintln(s.stdout)
	}
	if s.reportFaults(faults); faults == nil && err == nil {
		s.flush()
		fmt.Fprintln(s.stdout, result)
	}
	return err
}
