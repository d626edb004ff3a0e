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
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/diag"
)

type command struct {
	File     string `arg:"" help:"A Standard ML program, whose last val is an integer."`
	Assembly bool   `short:"S" xor:"mode" help:"Print the typed assembly, and do not run it."`
	Stats    bool   `xor:"mode" help:"Before the result, print the regions made and the peak of cells."`
	Steps    int64  `help:"Stop after this many instructions." default:"${steps}" placeholder:"N"`
	Memory   int64  `help:"Stop when the program's cells take this many MiB." default:"${memory}" placeholder:"MIB"`
}

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var c command
	exited := -1
	parser := kong.Must(&c, kong.Name("talml"), kong.Description("Compiles Standard ML to typed Mini-KAM, checks it, and runs it."),
		kong.Writers(stdout, stderr), kong.Exit(func(status int) { exited = status }),
		kong.Vars{"steps": fmt.Sprint(interp.DefaultSteps), "memory": fmt.Sprint(interp.DefaultMemory >> 20)})
	_, err := parser.Parse(args)
	if exited >= 0 {
		return exited
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(c.File)
	}
	var faults []diag.Diagnostic
	source := diag.NewSource(c.File, data)
	if err == nil {
		faults, err = c.run(ctx, source, stdout)
	}
	if err != nil {
		fmt.Fprintf(stderr, "talml: %v\nTry 'talml --help'.\n", err)
		return diag.Unreadable
	}
	diag.Render(stderr, source, faults)
	return diag.Status(faults)
}

func (c *command) Validate() error {
	if c.Steps <= 0 || c.Memory <= 0 || c.Memory >= 1<<40 {
		return errors.New("--steps and --memory must be positive, and --memory less than 2^40")
	}
	return nil
}

func (c *command) run(ctx context.Context, source *diag.Source, stdout io.Writer) ([]diag.Diagnostic, error) {
	program, faults, err := ml.Compile(ctx, source)
	if program == nil {
		return faults, err
	}
	if c.Assembly {
		_, err := fmt.Fprint(stdout, program)
		return nil, err
	}
	outcome, err := program.Run(ctx, interp.Options{Steps: c.Steps, Memory: c.Memory << 20})
	if c.Stats {
		fmt.Fprintf(stdout, "steps: %d\nregions made: %d\ncells allocated: %d\npeak cells: %d\n",
			outcome.Steps, outcome.Regions, outcome.Cells, outcome.PeakCells)
	}
	if err == nil && outcome.Faults == nil {
		_, err = fmt.Fprintln(stdout, outcome.Result)
	}
	return outcome.Faults, err
}
