package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const seven = "machine x86\nproc main ensures { rax[int] }\n mov eax, 7\n ret\nend\n"

// oldOutput returns the path of a file that holds "old".
func oldOutput(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "-out; put")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBuildOfTwoFiles(t *testing.T) {
	output := oldOutput(t)
	status, _, stderr := command(t, "", "build", "../../examples/modules/vector.tal", "../../examples/modules/main.tal", "-o", output)
	if strings.Contains(stderr, "E705") {
		t.Skip(stderr)
	}
	built := exec.Command(output)
	if err := built.Run(); status != 0 || built.ProcessState.ExitCode() != 111 {
		t.Errorf("got %d, %q and %v; want a program that exits with 111", status, stderr, err)
	}
}

func TestFailedBuildKeepsTheOldOutput(t *testing.T) {
	for _, c := range []struct {
		name, text, code string
		status           int
	}{
		{"unsafe", strings.Replace(seven, "mov eax, 7", "nop", 1), "E213", 1},
		{"Mini-KAM", safe, "E704", 2},
		{"no main", "machine x86\nproc f\n ret\nend", "E404", 2},
		{"an import", seven + "extern proc f", "E701", 1},
		{"no cc", seven, "E705", 2},
		{"a function that libc lacks", seven + "foreign proc no_such_function", "E706", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.code == "E705" {
				t.Setenv("PATH", t.TempDir())
			}
			output := oldOutput(t)
			status, _, stderr := command(t, c.text, "build", "-", "-o", output)
			if c.code == "E706" && strings.Contains(stderr, "E705") {
				t.Skip(stderr)
			}
			if kept, _ := os.ReadFile(output); status != c.status || !strings.Contains(stderr, c.code) || string(kept) != "old" {
				t.Errorf("got %d, %q and a file of %d bytes; want %d and %s", status, stderr, len(kept), c.status, c.code)
			}
		})
	}
}

func TestBuildSparesItsInput(t *testing.T) {
	path := oldOutput(t)
	if status, _, stderr := command(t, "", "build", path, "-S", "-o", path); status != 2 || !strings.Contains(stderr, "overwrite") {
		t.Errorf("got %d and %q", status, stderr)
	}
}

func TestAssumptionsAreListed(t *testing.T) {
	const want = "; assumes foreign f; that signal handlers have their own stack\n"
	text, certificate := seven+"foreign proc f\nproc g stack { 8 }\n ret\nend", oldOutput(t)
	command(t, text, "certify", "-", "-o", certificate)
	for _, args := range [][]string{{"-"}, {"link", "-"}, {"verify", "-", certificate}, {"build", "-", "-S", "-o", oldOutput(t)}} {
		if status, stdout, stderr := command(t, text, args...); status != 0 || !strings.HasSuffix(stdout, want) {
			t.Errorf("%v: got %d, %q and %q", args, status, stdout, stderr)
		}
	}
}
