package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/talcheck/tal/internal/debug"
	"github.com/talcheck/tal/talcheck/diag"
)

type debugCommand struct {
	File string   `arg:"" help:"The program. It need not be accepted."`
	Do   []string `short:"x" sep:"none" help:"Obey this command, and not standard input. May be repeated." placeholder:"COMMAND"`
}

func (*debugCommand) Help() string {
	return examples("debug examples/factorial.tal", "debug -x step -x continue examples/factorial.tal")
}

func (c *debugCommand) Run(s *session) error {
	if c.File == "-" && c.Do == nil {
		return errors.New("standard input cannot hold both the program and the commands; use --do")
	}
	program := s.read(c.File)
	if program == nil {
		return nil
	}
	if program.Main < 0 {
		s.report(program.Source, diag.Diagnostic{Code: diag.NothingToRun, Message: "there is no main to run", Fix: "use talcheck explain, or add a main"})
		return nil
	}
	console := debug.NewConsole(program, s.options, s.stdout)
	if file, ok := s.stdin.(*os.File); ok && c.Do == nil && term.IsTerminal(int(file.Fd())) {
		return s.converse(console, file)
	}
	script := s.stdin
	if c.Do != nil {
		script = strings.NewReader(strings.Join(c.Do, "\n"))
	}
	lines := bufio.NewScanner(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	for n := 1; lines.Scan(); n++ {
		if err := console.Do(s.ctx, lines.Text()); err != nil {
			return unlessEOF(fmt.Errorf("command %d: %w", n, err))
		}
	}
	return lines.Err()
}

// converse reads commands from a terminal, with editing and history. An empty line repeats the last.
func (s *session) converse(console *debug.Console, file *os.File) error {
	fmt.Fprintln(s.stdout, "Type help for the commands.")
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{file, s.stdout}, "(debug) ")
	for last := ""; ; {
		cooked, err := term.MakeRaw(int(file.Fd()))
		if err != nil {
			return err
		}
		line, err := editor.ReadLine()
		if err := errors.Join(err, term.Restore(int(file.Fd()), cooked)); err != nil {
			fmt.Fprintln(s.stdout)
			return unlessEOF(err)
		}
		if line != "" {
			last = line
		}
		if err := console.Do(s.ctx, last); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			fmt.Fprintln(s.stderr, err)
		}
	}
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
