package main

import (
	"github.com/talcheck/tal/talcheck/diag"
)

type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Programs to check; - is standard input."`
}

func (*checkCommand) Help() string {
	return examples("examples/factorial.tal examples/sort.tal", "check --json examples/faulty/dangling.tal")
}

func (c *checkCommand) Run(s *session) error {
	s.records = []diag.Record{}
	for _, name := range c.Files {
		before := len(s.diagnostics)
		program := s.read(name)
		if program == nil {
			continue
		}
		safe, err := s.check(program)
		switch faults := s.diagnostics[before:]; {
		case err != nil:
			return err
		case safe:
			s.summarize("%s: ok, %s", name, extent(program))
		case diag.Status(faults) == diag.Undecided:
			s.summarize("%s: undecided, %s", name, diag.Count(errorsIn(faults), "error"))
		default:
			s.summarize("%s: rejected, %s", name, diag.Count(errorsIn(faults), "error"))
		}
	}
	return nil
}

func errorsIn(diagnostics []diag.Diagnostic) (n int) {
	for _, d := range diagnostics {
		if d.Severity == diag.Error {
			n++
		}
	}
	return n
}
