package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/internal/explain"
	"github.com/talcheck/tal/talcheck/diag"
)

type explainCommand struct {
	File  string `arg:"" help:"The program; - is standard input."`
	SVG   bool   `name:"svg" help:"Print one SVG image in place of text."`
	Line  []int  `help:"Explain only these lines." placeholder:"N"`
	Steps int    `help:"Explain at most this many steps." default:"500" placeholder:"N"`
}

func (*explainCommand) Help() string {
	return examples("explain examples/factorial.tal", "explain --svg --steps 5 examples/regions.tal")
}

func (c *explainCommand) Run(s *session) error {
	if c.Steps <= 0 {
		return errors.New("--steps must be positive")
	}
	if c.SVG && s.json {
		return errors.New("--svg and --json cannot be used together")
	}
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	progress := cli.Working(s.stderr, "explaining")
	e, err := explain.Program(s.ctx, program, explain.Options{Check: s.options, Lines: c.Line, Steps: c.Steps})
	progress.Done()
	if err != nil {
		return err
	}
	if fault := slices.IndexFunc(e.Steps, func(s explain.Step) bool { return s.Fault != nil }); fault >= 0 && c.Line == nil {
		e.Steps = e.Steps[:fault+1]
	}
	out := bufio.NewWriter(s.stdout)
	switch {
	case s.json:
		s.diagnostics = append(s.diagnostics, e.Diagnostics...)
		return json.NewEncoder(s.stdout).Encode(struct {
			*explain.Explanation
			Diagnostics []diag.Record `json:"diagnostics"`
		}{e, diag.Records(program.Source, e.Diagnostics)})
	case c.SVG:
		fmt.Fprint(out, explain.SVG(e.Steps))
	default:
		for i, step := range e.Steps {
			if i > 0 {
				fmt.Fprintln(out)
			}
			fmt.Fprint(out, step)
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	for _, line := range c.Line {
		if !slices.ContainsFunc(e.Steps, func(s explain.Step) bool { return s.Line == line }) {
			fmt.Fprintf(s.stderr, "talcheck: line %d has no instruction that the checker reaches\n", line)
		}
	}
	if program.Instructions() == 0 {
		fmt.Fprintln(s.stderr, "talcheck: the file has no instructions; talcheck prove shows how a lemma is derived")
	}
	if e.Truncated {
		fmt.Fprintln(s.stderr, "talcheck: some steps or paths are left out; choose with --line, or raise --steps")
	}
	s.report(program.Source, e.Diagnostics...)
	return nil
}
