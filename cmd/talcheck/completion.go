package main

import (
	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/internal/cli"
)

type completionCommand struct {
	Shell string `arg:"" help:"bash, zsh or fish."`
}

func (*completionCommand) Help() string {
	return examples("completion bash")
}

func (c *completionCommand) Run(parsed *kong.Context) error { return cli.Complete(parsed, c.Shell) }
