// Talml compiles Standard ML to typed Mini-KAM, checks it, and runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/compilers/ml"
	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/diag"
)

const description = `Compiles Standard ML to typed Mini-KAM, checks it, and runs it.

Examples:

  talml examples/ml/life.sml
  talml -S -o life.tal examples/ml/life.sml
  echo 'val x = 6 * 7' | talml -

Exit status: 0 done, 1 refused or stopped, 2 unreadable input or wrong usage, 3 past a limit.`

type flags struct {
	File     string `arg:"" help:"A Standard ML program, whose last val is an integer; - is standard input."`
	Assembly bool   `short:"S" xor:"mode" help:"Print the typed assembly, and do not run it."`
	Output   string `short:"o" placeholder:"FILE" help:"With -S, write the assembly to a file."`
	Stats    bool   `xor:"mode" help:"Before the result, print the regions made and the peak of cells."`
	Steps    int64  `help:"Stop after this many instructions." default:"${steps}" placeholder:"N"`
	Memory   int64  `help:"Stop when the program's cells take this many MiB." default:"${memory}" placeholder:"MIB"`
	cli.About
}

func (f *flags) Validate() error {
	switch {
	case f.Steps <= 0 || f.Memory <= 0 || f.Memory >= 1<<40:
		return errors.New("--steps and --memory must be positive, and --memory less than 2^40")
	case f.Output != "" && !f.Assembly:
		return errors.New("-o needs -S")
	case cli.SameFile(f.File, f.Output):
		return fmt.Errorf("-o %s would overwrite the program", f.Output)
	}
	return nil
}

// A command is one use of talml.
type command struct {
	flags
	stdout, stderr io.Writer
}

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := command{stdout: stdout, stderr: stderr}
	program := cli.Program{Name: "talml", Description: description, Stdout: stdout, Stderr: stderr}
	return program.Run(&c.flags, args, func(*kong.Context) (int, error) {
		data, unreadable := cli.Read(c.File, stdin)
		source := diag.NewSource(c.File, data)
		if unreadable != nil {
			return c.report(source, *unreadable)
		}
		return c.compile(ctx, source)
	}, kong.Vars{"steps": fmt.Sprint(interp.DefaultSteps), "memory": fmt.Sprint(interp.DefaultMemory >> 20)})
}

func (c *command) report(source *diag.Source, faults ...diag.Diagnostic) (status int, err error) {
	return diag.Status(faults), diag.Render(c.stderr, source, faults)
}

func (c *command) compile(ctx context.Context, source *diag.Source) (status int, err error) {
	progress := cli.Working(c.stderr, "compiling")
	program, faults, err := ml.Compile(ctx, source)
	switch progress.Done(); {
	case err != nil:
	case program == nil:
		return c.report(source, faults...)
	case !c.Assembly:
		return c.execute(ctx, program)
	default:
		err = cli.Write(ctx, c.Output, c.stdout, []byte(program.String()), 0o666)
	}
	return 0, err
}

func (c *command) execute(ctx context.Context, program *ml.Program) (status int, err error) {
	progress := cli.Working(c.stderr, "running")
	outcome, err := program.Run(ctx, interp.Options{Steps: c.Steps, Memory: c.Memory << 20})
	if progress.Done(); err != nil {
		return 0, err
	}
	if c.Stats {
		fmt.Fprintf(c.stdout, "steps: %d\nregions made: %d\ncells allocated: %d\npeak cells: %d\n",
			outcome.Steps, outcome.Regions, outcome.Cells, outcome.PeakCells)
	}
	if outcome.Faults != nil {
		return c.report(program.Source, outcome.Faults...)
	}
	_, err = fmt.Fprintln(c.stdout, outcome.Result)
	return 0, err
}
