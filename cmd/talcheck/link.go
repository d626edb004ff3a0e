package main

import (
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
)

type nativeCommands struct {
	Build buildCommand `cmd:"" help:"Check files, and make an executable or an object with cc."`
}

type linking struct{ partial bool }

func (s *session) link(files []string, _ linking) (*talcheck.Program, error) {
	program := s.read(files[0])
	if program == nil || len(files) > 1 {
		return nil, nil
	}
	if safe, err := s.check(program); !safe {
		return nil, err
	}
	return program, nil
}

func assuming(*machine.Program) string { return "" }
