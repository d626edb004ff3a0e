package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A session is one invocation: its streams, its options and its verdict so far.
type session struct {
	ctx     context.Context
	stdin   io.Reader
	stdout  *output
	stderr  io.Writer
	json    bool
	options talcheck.Options

	diagnostics []diag.Diagnostic
	records     []diag.Record
}

// An output notes its first failure, and whether it has left a line open.
type output struct {
	w       io.Writer
	err     error
	midLine bool
}

func (o *output) Write(text []byte) (int, error) {
	if len(text) > 0 {
		o.midLine = text[len(text)-1] != '\n'
	}
	n, err := o.w.Write(text)
	o.err = cmp.Or(o.err, err)
	return n, err
}

// report shows diagnostics, and reports whether none is an error.
func (s *session) report(source *diag.Source, diagnostics ...diag.Diagnostic) bool {
	s.diagnostics = append(s.diagnostics, diagnostics...)
	if s.json {
		s.records = append(s.records, diag.Records(source, diagnostics)...)
	} else {
		_ = diag.Render(s.stderr, source, diagnostics) // the status still tells
	}
	return diag.Status(diagnostics) == diag.Accepted
}

// summarize prints a line for people, which JSON leaves out.
func (s *session) summarize(format string, args ...any) {
	if !s.json {
		fmt.Fprintf(s.stdout, format+"\n", args...)
	}
}

// flush prints the JSON records so far, as one array.
func (s *session) flush() {
	if s.json && s.records != nil {
		_ = json.NewEncoder(s.stdout).Encode(s.records) // the output notes it
	}
	s.records = nil
}

// load returns the contents of a file, or of standard input for "-".
func (s *session) load(name string) (data []byte, ok bool) {
	data, fault := cli.Read(name, s.stdin)
	noteText(len(data))
	if fault != nil && name != "-" && !strings.ContainsAny(name, `./\`) {
		fault.Fix = "if you meant a command, see talcheck --help"
	}
	return data, fault == nil || s.report(diag.NewSource(name, nil), *fault)
}

// read returns the program in a file, or reports why there is none.
func (s *session) read(name string) *talcheck.Program {
	data, ok := s.load(name)
	if !ok {
		return nil
	}
	source := diag.NewSource(name, data)
	progress := cli.Working(s.stderr, "reading")
	program, diagnostics := talcheck.Read(s.ctx, source)
	progress.Done()
	s.report(source, diagnostics...)
	return program
}

// check reports a program's faults, and whether it has none.
func (s *session) check(program *talcheck.Program) (safe bool, err error) {
	progress := cli.Working(s.stderr, "checking")
	diagnostics, err := program.Check(s.ctx, s.options)
	progress.Done()
	return s.report(program.Source, diagnostics...) && err == nil, err
}
