package bench

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

func generate(t *testing.T, options Options) (tal, assembly string, size Size) {
	t.Helper()
	var typed, plain strings.Builder
	size, err := Write(&typed, &plain, options)
	if err != nil {
		t.Fatal(err)
	}
	return typed.String(), plain.String(), size
}

var (
	instructionLine = regexp.MustCompile(`(?m)^    .*`)
	clauseLine      = regexp.MustCompile(`(?m)^  (requires|ensures) .*`)
)

func countDistinct(lines []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(lines))))
}

func TestShape(t *testing.T) {
	tal, assembly, size := generate(t, Options{Instructions: 20_000, Seed: 1})
	code := instructionLine.FindAllString(tal, -1)
	if len(code) != size.Instructions || size.Instructions < 20_000 || size.Instructions > 20_200 {
		t.Errorf("%d instructions, counted as %d", len(code), size.Instructions)
	}
	if !slices.Equal(code, instructionLine.FindAllString(assembly, -1)) {
		t.Error("the renderings hold different code")
	}
	if mean := size.Instructions / size.Procs; mean < 27 || mean > 30 {
		t.Errorf("%d instructions a proc", mean)
	}
	if n := countDistinct(clauseLine.FindAllString(tal, -1)); n < 24 || n > 60 {
		t.Errorf("%d wordings", n)
	}

	distinct, same, _ := generate(t, Options{Instructions: 20_000, Seed: 1, Distinct: true})
	if clauses := clauseLine.FindAllString(distinct, -1); countDistinct(clauses) != 2*size.Procs-1 {
		t.Errorf("%d distinct clauses in %d procs", countDistinct(clauses), size.Procs)
	}
	if same != assembly {
		t.Error("the same seed gave other code")
	}
}

// interpret returns the result of a generated program, which must not get stuck.
func interpret(t *testing.T, tal string) int64 {
	t.Helper()
	program, faults := reader.Read(t.Context(), diag.NewSource("bench.tal", []byte(tal)))
	if len(faults) > 0 {
		t.Fatal(faults[0])
	}
	outcome := interp.Run(t.Context(), program, interp.Options{})
	if outcome.Status != interp.Halted {
		t.Fatalf("%v: %s\n%s", outcome.Status, outcome.Reason, tal)
	}
	return outcome.Result
}

func TestProgramsRun(t *testing.T) {
	for seed := range uint64(300) {
		tal, _, _ := generate(t, Options{Instructions: int(seed), Seed: seed, Distinct: seed%2 == 0})
		interpret(t, tal)
	}
}

func TestRenderingsGiveOneResult(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("no amd64 Linux toolchain on this machine")
	}
	for seed := range uint64(5) {
		tal, assembly, _ := generate(t, Options{Instructions: 2000, Seed: seed})
		executable := filepath.Join(t.TempDir(), "bench")
		cc := exec.Command("cc", "-o", executable, "-x", "assembler", "-")
		cc.Stdin = strings.NewReader(assembly)
		if output, err := cc.CombinedOutput(); err != nil {
			t.Fatalf("cc: %v\n%s", err, output)
		}
		native := exec.Command(executable)
		err := native.Run()
		if want := int(uint8(interpret(t, tal))); native.ProcessState.ExitCode() != want {
			t.Errorf("seed %d ends with %v, want status %d", seed, err, want)
		}
	}
}

func TestWriteReportsErrors(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	if _, err := Write(io.Discard, closed, Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func mustBeSafe(t *testing.T, name, tal string) {
	t.Helper()
	program, faults := talcheck.Read(t.Context(), diag.NewSource(name, []byte(tal)))
	if program != nil {
		faults, _ = program.Check(t.Context(), talcheck.Options{})
	}
	if len(faults) > 0 {
		t.Errorf("%s: %s", name, faults[0].Message)
	}
}

func TestProgramsAreSafe(t *testing.T) {
	for name, options := range map[string]Options{"calls": {}, "distinct": {Distinct: true}, "blocks": {Blocks: true}} {
		options.Instructions = 5000
		tal, _, _ := generate(t, options)
		mustBeSafe(t, name, tal)
	}
	for _, shape := range Shapes() {
		var tal strings.Builder
		if err := shape.Write(&tal, 100); err != nil {
			t.Fatal(err)
		}
		mustBeSafe(t, shape.Name, tal.String())
	}
}

func TestWasm(t *testing.T) {
	if _, err := exec.LookPath("wasm-validate"); err != nil {
		t.Skip(err)
	}
	for _, spoilt := range []bool{true, false} {
		var module bytes.Buffer
		if err := WriteWasm(&module, 5000, spoilt); err != nil {
			t.Fatal(err)
		}
		name := filepath.Join(t.TempDir(), "bench.wasm")
		if err := os.WriteFile(name, module.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		if output, err := exec.Command("wasm-validate", name).CombinedOutput(); (err != nil) != spoilt {
			t.Errorf("spoilt is %v, and wasm-validate says %v: %s", spoilt, err, output)
		}
		listing, _ := exec.Command("wasm-objdump", "-d", name).Output()
		if n := len(regexp.MustCompile(`\| +[a-z]`).FindAll(listing, -1)) - bytes.Count(listing, []byte("| local[")); n < 5000 || n > 5100 {
			t.Errorf("%d instructions", n)
		}
	}
}
