// Talforth compiles Forth to x86-64, proves the code memory safe, and runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/compilers/forth"
	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/native"
)

type flags struct {
	File         string `arg:"" optional:"" help:"The Forth program; - is standard input. Without one, talforth reads lines and runs each."`
	Output       string `short:"o" placeholder:"EXE" help:"Write an executable, or with -S the assembly, and run nothing."`
	Assembly     bool   `short:"S" help:"Print the typed assembly, and run nothing."`
	TrapOverflow bool   `help:"Stop when single-cell arithmetic overflows."`
	cli.About
}

const description = `Compiles Forth to x86-64, proves the code memory safe, and runs it.

Examples:

  talforth examples/forth/queens.fs
  talforth examples/forth/queens.fs -o queens
  echo '6 7 * .' | talforth -

Exit status: 0 done, 1 refused or stopped, 2 unreadable input or wrong usage, 3 past a limit.`

// A command is one use of talforth.
type command struct {
	flags
	stdout, stderr io.Writer
	interpreting   bool
}

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &command{stdout: stdout, stderr: stderr}
	program := cli.Program{Name: "talforth", Description: description, Stdout: stdout, Stderr: stderr}
	return program.Run(&c.flags, args, func(*kong.Context) (int, error) {
		switch {
		case cli.SameFile(c.File, c.Output):
			return 0, fmt.Errorf("-o %s would overwrite the program", c.Output)
		case c.File != "":
			return c.file(ctx, stdin)
		case c.Assembly || c.Output != "":
			return 0, errors.New("-S and -o need a file")
		}
		return 0, c.repl(ctx, stdin)
	})
}

func (c *command) file(ctx context.Context, stdin io.Reader) (status int, err error) {
	text, unreadable := cli.Read(c.File, stdin)
	source := diag.NewSource(c.File, text)
	if unreadable != nil {
		return unreadable.Code.Status, diag.Render(c.stderr, source, []diag.Diagnostic{*unreadable})
	}
	progress := cli.Working(c.stderr, "compiling")
	program, diagnostics, err := forth.Compile(ctx, source, forth.Options{TrapOverflow: c.TrapOverflow})
	switch progress.Done(); {
	case program == nil:
		return diag.Status(diagnostics), errors.Join(err, diag.Render(c.stderr, source, diagnostics))
	case c.Assembly:
		return 0, cli.Write(ctx, c.Output, c.stdout, []byte(program.String()), 0o666)
	case c.Output == "":
		return c.execute(ctx, program, c.stdout)
	}
	executable, err := native.Build(ctx, program.Program, native.Executable)
	if err != nil {
		return 0, err
	}
	return 0, cli.Write(ctx, c.Output, c.stdout, executable, 0o777)
}

// statusInterrupted is what shells report after Ctrl-C.
const statusInterrupted = 130

// execute runs a program natively, or else says why not and interprets it.
func (c *command) execute(ctx context.Context, program *talcheck.Program, stdout io.Writer) (status int, err error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if !c.interpreting {
		status, err = forth.Run(ctx, program, stdout, c.stderr)
		if c.interpreting = errors.Is(err, native.ErrNoCompiler); c.interpreting {
			fmt.Fprintf(c.stderr, "talforth: interpreting, which is slow, since %v\n", err)
		}
	}
	if c.interpreting {
		status, err = forth.Interpret(ctx, program, stdout, c.stderr)
	}
	if ctx.Err() != nil {
		return statusInterrupted, nil
	}
	return status, err
}
