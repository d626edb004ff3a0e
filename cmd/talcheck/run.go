package main

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/semantics/interp"
)

type runCommand struct {
	File      string `arg:"" help:"The program; - is standard input."`
	Unchecked bool   `help:"Run without checking, to see where and why a rejected program gets stuck."`
	Steps     int64  `help:"Stop after this many instructions." default:"${steps}" placeholder:"N"`
	Memory    int64  `help:"Stop when the program's cells take this many MiB." default:"${memory}" placeholder:"MIB"`
}

var runDefaults = kong.Vars{"steps": fmt.Sprint(interp.DefaultSteps), "memory": fmt.Sprint(interp.DefaultMemory >> 20)}

func (c *runCommand) Run(s *session) error {
	if c.Steps <= 0 || c.Memory <= 0 || c.Memory >= 1<<40 {
		return errors.New("--steps and --memory must be positive, and --memory less than 2^40")
	}
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	if !c.Unchecked {
		if safe, err := s.check(program); !safe {
			return err
		}
	}
	result, diagnostics, err := program.Run(s.ctx, interp.Options{Steps: c.Steps, Memory: c.Memory << 20})
	if s.report(program.Source, diagnostics...) && err == nil {
		s.flush()
		fmt.Fprintln(s.stdout, result)
	}
	return err
}
