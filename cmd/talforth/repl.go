package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/talcheck/tal/compilers/forth"
	"github.com/talcheck/tal/talcheck/diag"
)

// repl runs each line after all that succeeded before it, and shows what is
// new in the output. A line that fails leaves no trace.
func (c *command) repl(ctx context.Context, stdin io.Reader) error {
	read := c.lineReader(stdin)
	var accepted, pending string
	var unfinished func() error
	shown := 0
	for {
		line, err := read(pending != "")
		if errors.Is(err, io.EOF) && pending != "" {
			return unfinished()
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		pending += line + "\n"
		source := diag.NewSource("input", []byte(accepted+pending))
		program, diagnostics, err := forth.Compile(ctx, source, forth.Options{TrapOverflow: c.TrapOverflow})
		report := func() error { return errors.Join(err, diag.Render(c.stderr, source, diagnostics)) }
		if len(diagnostics) > 0 && diagnostics[0].Code == forth.Unfinished {
			unfinished = report
			continue
		}
		if pending = ""; program == nil {
			if err := report(); err != nil {
				return err
			}
			continue
		}
		output := &tail{Writer: c.stdout, skip: shown}
		switch status, err := c.execute(ctx, program, output); {
		case err != nil:
			return err
		case status == 0 && forth.EndsInBye(program):
			return nil
		case status == 0:
			accepted, shown = source.Text, output.written
			fmt.Fprintln(c.stdout, " ok")
		}
	}
}

// lineReader returns what reads a line, with editing and history on a terminal.
func (c *command) lineReader(stdin io.Reader) func(continued bool) (string, error) {
	file, isFile := stdin.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		lines := bufio.NewReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)))
		return func(bool) (string, error) {
			line, err := lines.ReadString('\n')
			if line != "" {
				err = nil
			}
			return strings.TrimSuffix(line, "\n"), err
		}
	}
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{file, c.stdout}, "")
	return func(continued bool) (string, error) {
		fd := int(file.Fd())
		cooked, err := term.MakeRaw(fd)
		if err != nil {
			return "", err
		}
		defer term.Restore(fd, cooked)
		if width, height, err := term.GetSize(fd); err == nil && width > 0 {
			editor.SetSize(width, height)
		}
		editor.SetPrompt(map[bool]string{false: "> ", true: "| "}[continued])
		return editor.ReadLine()
	}
}

// A tail passes on all but the first bytes that it is given.
type tail struct {
	io.Writer
	skip, written int
}

func (t *tail) Write(p []byte) (int, error) {
	old := min(len(p), max(0, t.skip-t.written))
	t.written += len(p)
	n, err := t.Writer.Write(p[old:])
	return old + n, err
}
