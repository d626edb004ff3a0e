package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestCommand(t *testing.T) {
	tool := filepath.Join(t.TempDir(), "talvet.exe")
	if output, err := exec.Command("go", "build", "-o", tool, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	manual, err := os.ReadFile("../../docs/talvet.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile(`\$ (talvet .*)\n(.*\n)`).FindStringSubmatch(string(manual))
	for _, test := range []struct {
		command, want string
		status        int
	}{
		{example[1], example[2], 1},
		{"talvet ./sum_ok", "", 0},
		{"talvet -v ./sum_ok", "sum_ok/x_amd64.s:3: Sum: proved\n1 proved, 0 not proved, 0 unsupported\n", 0},
		{"talvet ./missing", "directory not found", 2},
		{"talvet -requires missing ./sum_ok", "missing: cannot read the file", 2},
		{"talvet --requires - ./sum_ok", "", 0},
		{"talvet --version", "talvet ", 0},
		{"go vet -vettool=talvet ./sum_ok", "", 0},
		{"go vet -vettool=talvet ./importer", "", 0},
		{"go vet -vettool=talvet ./align_bad", "[E805]", 1}, // which was only a dependency just now
		{"go vet -vettool=talvet -json=true ./importer", "{}", 0},
		{"go vet -vettool=talvet -json=true ./align_bad", "[E805]", 0},
		{"go vet -vettool=talvet ./sum_bad", "x_amd64.s:11:1: Sum: not proved [E801]", 1},
		{"go vet -vettool=talvet ./defines", "", 0},
		{"go vet -vettool=talvet -asmflags=-D=WIDE ./defines", "[E801]", 1},
		{"go vet -vettool=talvet --asmflags -D=WIDE ./defines", "[E801]", 1},
		{"go vet -vettool=talvet -asmflags=./...=-D=WIDE ./defines", "may not have the code", 1},
		{"go vet -vettool=talvet -fix -diff ./precond_bad", "+//tal:requires len(dst) >= len(src)\n", -1},
	} {
		args := strings.Fields(test.command)
		for i := range args {
			args[i] = strings.Replace(args[i], "talvet", tool, 1)
		}
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = "../../testdata/cases/goasm", append(os.Environ(), "GOARCH=amd64")
		cmd.Stdin = strings.NewReader("# no conditions\n")
		output, _ := cmd.CombinedOutput()
		got, status := string(output), cmd.ProcessState.ExitCode()
		if !strings.Contains(got, test.want) || test.want == "" && got != "" || test.status >= 0 && status != test.status {
			t.Errorf("%s exits with %d and prints\n%s\nwant %d and\n%s", test.command, status, got, test.status, test.want)
		}
	}
}
