package forth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/native"
)

// StatusStopped is the exit status of a program that stops with a message.
const StatusStopped = 1

// Run builds a compiled program, runs it, and returns its exit status. Where
// nothing can be built, the error is [native.ErrNoCompiler].
func Run(ctx context.Context, program *talcheck.Program, stdout, stderr io.Writer) (status int, err error) {
	executable, err := native.Build(ctx, program.Program, native.Executable)
	if err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "talforth")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "program")
	if err := os.WriteFile(path, executable, 0o700); err != nil {
		return 0, err
	}
	command := exec.CommandContext(ctx, path)
	command.Stdout, command.Stderr = stdout, stderr
	err = command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// EndsInBye reports whether a compiled program can succeed only by way of BYE.
func EndsInBye(program *talcheck.Program) bool {
	return program.Blocks[program.Main+1].Contract.Ensures == formulae.False
}

// Interpret is like Run, on any system and far more slowly.
func Interpret(ctx context.Context, program *talcheck.Program, stdout, stderr io.Writer) (status int, err error) {
	limits := interp.Options{Steps: math.MaxInt64, Memory: 4 << 30, Reserve: 2 * stackSize, Stdout: stdout, Stderr: stderr}
	switch outcome := interp.Run(ctx, program.Program, limits); {
	case outcome.Status == interp.Halted, outcome.Status == interp.Left && outcome.Label.Name == byeFunction:
		return 0, nil
	case outcome.Status == interp.Left:
		return StatusStopped, nil
	case outcome.Status == interp.Cancelled:
		return 0, ctx.Err()
	default:
		return 0, fmt.Errorf("the interpreter gave up after %d steps: %s", outcome.Steps, outcome.Reason)
	}
}
