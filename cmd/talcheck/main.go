// Talcheck proves typed assembly language memory safe, and runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

type commands struct {
	JSON    bool             `help:"Print diagnostics as JSON, on standard output."`
	Budget  int              `help:"Steps that the proof of one block may take." default:"${budget}" placeholder:"N"`
	Version kong.VersionFlag `help:"Print the version."`

	Check checkCommand `cmd:"" default:"withargs" help:"Check files. This is the default command."`
	Run   runCommand   `cmd:"" help:"Check a file, run it, and print its result."`
	Infer inferCommand `cmd:"" help:"Print a file with the annotations that were inferred for it."`
	proveCommands
	certificateCommands
	nativeCommands
	modelCommands
	teachingCommands
	editorCommands
}

const description = `Proves typed assembly language memory safe.

Examples:

  talcheck examples/factorial.tal
  talcheck run examples/exchange.tal
  talcheck run --unchecked examples/faulty/dangling.tal

Exit status: 0 yes, 1 no, 2 unreadable input or wrong usage, 3 undecided or past a limit.`

func (c *commands) Validate() error {
	if c.Budget <= 0 || c.Budget > 1<<30 {
		return errors.New("--budget must be between 1 and 2^30")
	}
	return nil
}

func main() {
	// The ballast is never touched, so it takes no memory. It spares a small heap
	// from being collected again and again.
	ballast := make([]byte, 48<<20)
	status := run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var cli commands
	exited := -1
	parser := kong.Must(&cli, kong.Name("talcheck"), kong.Description(description), kong.Writers(stdout, stderr),
		kong.Exit(func(status int) { exited = status }),
		kong.Vars{"budget": fmt.Sprint(talcheck.DefaultBudget), "version": version()}, runDefaults)
	command, err := parser.Parse(args)
	if exited >= 0 {
		return exited
	}
	s := &session{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr, json: cli.JSON, options: talcheck.Options{Budget: cli.Budget}}
	if err == nil {
		err = command.Run(s)
	}
	if err != nil {
		fmt.Fprintf(stderr, "talcheck: %v\nTry 'talcheck --help'.\n", err)
		return diag.Unreadable
	}
	s.flush()
	return diag.Status(s.diagnostics)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return "talcheck " + info.Main.Version
	}
	return "talcheck"
}
