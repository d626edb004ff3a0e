package main

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/link"
)

type linkCommand struct {
	Files []string `arg:"" name:"file" help:"The files of one program."`
}

func (*linkCommand) Help() string {
	return examples("link examples/modules/main.tal examples/modules/vector.tal")
}

func (c *linkCommand) Run(s *session) error {
	s.records = []diag.Record{}
	program, err := s.link(c.Files, link.Options{})
	if program != nil {
		s.summarize("%s: linked%s", strings.Join(c.Files, ", "), assuming(program.Code))
	}
	return err
}

// link reads, checks and joins files, or reports why they make no program.
func (s *session) link(files []string, options link.Options) (*talcheck.Linked, error) {
	var programs []*talcheck.Program
	for _, name := range files {
		program := s.read(name)
		if program != nil && !options.Unchecked {
			if safe, err := s.check(program); err != nil {
				return nil, err
			} else if !safe {
				program = nil
			}
		}
		programs = append(programs, program)
	}
	if slices.Contains(programs, nil) {
		return nil, nil
	}
	options.Budget = s.options.Budget
	linked, faults := talcheck.Link(programs, options)
	s.reportFaults(faults)
	return linked, nil
}

func (s *session) reportFaults(faults []link.Fault) {
	for _, f := range faults {
		s.report(f.Source, f.Diagnostic)
	}
}

// assuming ends a summary with what the program's safety takes on trust.
func assuming(p *machine.Program) string {
	if assumptions := p.Assumptions(); assumptions != nil {
		return "; assumes " + strings.Join(assumptions, "; ")
	}
	return ""
}

// extent says how much code a program has, and what it assumes.
func extent(p *talcheck.Program) string {
	blocks := 0
	for i := range p.Blocks {
		if p.Blocks[i].HasCode() {
			blocks++
		}
	}
	return diag.Count(p.Instructions(), "instruction") + " in " + diag.Count(blocks, "block") + assuming(p.Program)
}
