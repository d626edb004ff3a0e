// Package cli is what the commands have in common: help, version and shell
// completion, reading and replacing files, and a sign of progress.
package cli

import (
	"fmt"
	"io"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/talcheck/diag"
)

// A Program is a command's name, help and streams.
type Program struct {
	Name, Description string
	Stdout, Stderr    io.Writer
}

// Run parses args into flags, a struct with kong's tags, and returns the exit status
// of act. An error, from either, is printed and counts as wrong usage.
func (p Program) Run(flags any, args []string, act func(*kong.Context) (status int, err error), options ...kong.Option) int {
	status := -1
	parsed, err := kong.Must(flags, append(options, kong.Name(p.Name), kong.Description(p.Description),
		kong.Writers(p.Stdout, p.Stderr), kong.Exit(func(s int) { status = s }))...).Parse(args)
	if status >= 0 {
		return status
	}
	if err == nil {
		status, err = act(parsed)
	}
	return p.Status(status, err)
}

// Status returns status, or else prints err and returns that of wrong usage.
func (p Program) Status(status int, err error) int {
	if err != nil {
		fmt.Fprintf(p.Stderr, "%s: %.4000v\nTry '%[1]s --help'.\n", p.Name, err)
		return diag.Unreadable
	}
	return status
}

// About adds --version and --completion to the flags that embed it.
type About struct {
	Version    VersionFlag    `help:"Print the version."`
	Completion completionFlag `help:"Print a script that completes flags in bash, zsh or fish." placeholder:"SHELL"`
}

// A VersionFlag prints the command's name and its module's version.
type VersionFlag bool

// BeforeReset is kong's hook, which runs before missing arguments are noticed.
func (VersionFlag) BeforeReset(app *kong.Kong) error {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	fmt.Fprintln(app.Stdout, app.Model.Name, version)
	app.Exit(0)
	return nil
}

type completionFlag string

func (completionFlag) BeforeReset(parsed *kong.Context, path *kong.Path) error {
	err := Complete(parsed, string(parsed.FlagValue(path.Flag).(completionFlag)))
	if err == nil {
		parsed.Exit(0)
	}
	return err
}
