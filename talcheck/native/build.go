package native

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/talcheck/tal/semantics/machine"
)

// ErrNoCompiler says that this system cannot assemble and link a program.
var ErrNoCompiler = errors.New("building needs a C compiler for Linux on x86-64, called cc and on the PATH")

// Build returns the contents of an executable or an object, as the system's cc makes it.
func Build(ctx context.Context, p *machine.Program, kind Kind) ([]byte, error) {
	assembly, err := Assembly(p, kind)
	if err != nil {
		return nil, err
	}
	cc, err := exec.LookPath("cc")
	if err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil, ErrNoCompiler
	}
	dir, err := os.MkdirTemp("", "talcheck")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	output, mode := filepath.Join(dir, "program"), "-c"
	if kind == Executable {
		mode = "-Wl,-z,noexecstack,-z,relro,-z,now"
	}
	// A warning would mean that the assembler changed something that was checked.
	command := exec.CommandContext(ctx, cc, mode, "-Wa,--fatal-warnings", "-o", output, "-x", "assembler", "-")
	command.Stdin = bytes.NewReader(assembly)
	if messages, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("cc failed (%w): %s", err, bytes.TrimSpace(messages))
	}
	return os.ReadFile(output)
}
