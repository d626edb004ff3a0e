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
	"github.com/google/renameio/v2/maybe"

	"github.com/talcheck/tal/compilers/forth"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/native"
)

type flags struct {
	File         string `arg:"" optional:"" help:"The Forth program. Without one, talforth reads lines and runs each."`
	Output       string `short:"o" placeholder:"EXE" help:"Write an executable, or with -S the assembly, and run nothing."`
	Assembly     bool   `short:"S" help:"Print the typed assembly, and run nothing."`
	TrapOverflow bool   `help:"Stop when single-cell arithmetic overflows."`
}

const description = `Compiles Forth to x86-64, proves the code memory safe, and runs it.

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
	status := -1
	parser := kong.Must(&c.flags, kong.Name("talforth"), kong.Description(description), kong.Writers(stdout, stderr), kong.Exit(func(s int) { status = s }))
	_, err := parser.Parse(args)
	switch {
	case status >= 0:
		return status
	case err != nil:
	case c.File != "":
		status, err = c.file(ctx)
	case c.Assembly || c.Output != "":
		err = errors.New("-S and -o need a file")
	default:
		status, err = 0, c.repl(ctx, stdin)
	}
	if err != nil {
		fmt.Fprintln(stderr, "talforth:", err)
		return diag.Unreadable
	}
	return status
}

func (c *command) file(ctx context.Context) (status int, err error) {
	text, err := os.ReadFile(c.File)
	if err != nil {
		return 0, err
	}
	if isSameFile(c.File, c.Output) {
		return 0, fmt.Errorf("-o %s would overwrite the program", c.Output)
	}
	source := diag.NewSource(c.File, text)
	program, diagnostics, err := forth.Compile(ctx, source, forth.Options{TrapOverflow: c.TrapOverflow})
	switch {
	case program == nil:
		return diag.Status(diagnostics), errors.Join(err, diag.Render(c.stderr, source, diagnostics))
	case c.Assembly && c.Output == "":
		_, err = fmt.Fprint(c.stdout, program)
		return 0, err
	case c.Assembly:
		return 0, maybe.WriteFile(c.Output, []byte(program.String()), 0o666)
	case c.Output == "":
		return c.execute(ctx, program, c.stdout)
	}
	executable, err := native.Build(ctx, program.Program, native.Executable)
	if err != nil {
		return 0, err
	}
	return 0, maybe.WriteFile(c.Output, executable, 0o777)
}

func isSameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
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
