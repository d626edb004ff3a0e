// Talcheck proves typed assembly language memory safe, and runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

const description = `Proves typed assembly language memory safe.

Examples:

  talcheck examples/factorial.tal
  talcheck run examples/exchange.tal
  talcheck run --unchecked examples/faulty/dangling.tal

Exit status: 0 yes, 1 no, 2 unreadable input or wrong usage, 3 undecided or past a limit.`

type flags struct {
	JSON    bool            `help:"Print diagnostics as JSON, on standard output."`
	Budget  int             `help:"Steps that the proof of one block may take." default:"${budget}" placeholder:"N"`
	Version cli.VersionFlag `help:"Print the version."`

	Check checkCommand `cmd:"" default:"withargs" help:"Check files. This is the default command."`
}

func (f *flags) Validate() error {
	if f.Budget <= 0 || f.Budget > 1<<30 {
		return errors.New("--budget must be between 1 and 2^30")
	}
	return nil
}

// commands returns those that a command line may need, beside check. Kong takes
// longer to learn them all than a small file takes to check.
func commands(args []string) (needed []kong.Option) {
	all := len(args) == 0 || slices.ContainsFunc(args, func(arg string) bool { return arg == "--help" || arg == "-h" || arg == "completion" })
	add := func(name string, command any, help string) {
		if all || slices.Contains(args, name) {
			needed = append(needed, kong.DynamicCommand(name, help, "", command))
		}
	}
	add("run", &runCommand{}, "Check a file, run it, and print its result.")
	add("infer", &inferCommand{}, "Print a file with the annotations that were inferred for it.")
	add("prove", &proveCommand{}, "Prove or refute a sequent.")
	add("certify", &certifyCommand{}, "Check a file, and write a certificate of its safety.")
	add("verify", &verifyCommand{}, "Check a file by its certificate, without search.")
	add("build", &buildCommand{}, "Check files, and make an executable or an object with cc.")
	add("link", &linkCommand{}, "Check files, and that each import follows from its export.")
	add("stack", &stackCommand{}, "Check files, and print the most stack that each proc uses.")
	add("model", &modelCommand{}, "Model-check the rules; or run a file from memories of its annotations, to find a stuck run.")
	add("explain", &explainCommand{}, "Print the rule, the formula and a picture of memory at each instruction.")
	add("debug", &debugCommand{}, "Step through a run, forwards and backwards.")
	add("playground", &playgroundCommand{}, "Serve a web page that checks, explains and runs programs.")
	add("fmt", &fmtCommand{}, "Print files in the standard layout.")
	add("lsp", &lspCommand{}, "Serve an editor, on standard input and output.")
	add("completion", &completionCommand{}, "Print a script that completes commands in a shell.")
	return needed
}

// examples lays out command lines as the end of a command's help.
func examples(lines ...string) string {
	text := "Examples:\n"
	for _, line := range lines {
		text += "\n  talcheck " + line
	}
	return text
}

func main() {
	tuneRuntime()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var f flags
	act := func(command func(*session) error) (int, error) {
		s := &session{ctx: ctx, stdin: stdin, stdout: &output{w: stdout}, stderr: stderr, json: f.JSON, options: talcheck.Options{Budget: f.Budget}}
		if err := command(s); err != nil {
			return 0, err
		}
		s.flush()
		return diag.Status(s.diagnostics), s.stdout.err
	}
	program, options := cli.Program{Name: "talcheck", Description: description, Stdout: stdout, Stderr: stderr}, commands(args)
	if options == nil && !slices.ContainsFunc(args, func(arg string) bool { return arg == "check" || strings.HasPrefix(arg, "-") }) {
		f.Check.Files = args // which need no parser
		return program.Status(act(f.Check.Run))
	}
	return program.Run(&f, args, func(parsed *kong.Context) (int, error) {
		return act(func(s *session) error { return parsed.Run(s) })
	}, append(options, kong.Vars{"budget": fmt.Sprint(talcheck.DefaultBudget)}, runDefaults)...)
}
