package main

import (
	"encoding/json"

	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/link"
	"github.com/talcheck/tal/talcheck/native"
)

type stackCommand struct {
	Files []string `arg:"" name:"file" help:"The files of one program; - is standard input."`
}

func (*stackCommand) Help() string {
	return examples("stack examples/exchange.tal")
}

func (c *stackCommand) Run(s *session) error {
	program, err := s.link(c.Files, link.Options{Partial: true})
	if program == nil {
		return err
	}
	uses := native.StackUses(program.Code)
	if s.json {
		s.flush()
		return json.NewEncoder(s.stdout).Encode(uses)
	}
	for _, use := range uses {
		if use.Unbounded != "" {
			s.summarize("%s: unbounded, because of %s", use.Proc, use.Unbounded)
		} else {
			s.summarize("%s: %s", use.Proc, diag.Count(int(use.Bytes), "byte"))
		}
	}
	if len(uses) == 0 {
		s.summarize("there are no procs")
	}
	return nil
}
