package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func talforth(t *testing.T, input string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = run(t.Context(), args, strings.NewReader(input), &out, &errs)
	return out.String(), errs.String(), status
}

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "program.fs")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func needCompiler(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("there is no cc for Linux on x86-64")
	}
}

// expect runs a program whose comment says what it prints, or what its error is.
func expect(t *testing.T, text string) {
	mark := regexp.MustCompile(`\\ (prints|error) (.*)`).FindStringSubmatch(text)
	stdout, stderr, status := talforth(t, "", saved(t, text))
	if mark[1] == "prints" && (strings.TrimSpace(stdout) != mark[2] || status != 0) || mark[1] == "error" && (!strings.Contains(stderr, mark[2]) || status == 0) {
		t.Errorf("%s\nstatus %d: %s%s", text, status, stdout, stderr)
	}
}

func TestExamples(t *testing.T) {
	needCompiler(t)
	paths, _ := filepath.Glob("../../examples/forth/*.fs")
	if paths == nil {
		t.Fatal("there are no examples")
	}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		expect(t, string(text))
	}
}

func TestManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/forth.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```forth\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		expect(t, block[1])
	}
	shown := regexp.MustCompile("(?s)```text\n(proc rot.*?)```").FindStringSubmatch(string(page))[1]
	if assembly, _, _ := talforth(t, "", "-S", saved(t, "1 2 3 rot")); !strings.Contains(assembly, shown) {
		t.Error(assembly)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{"\ufeff\\ a\r\n7 .\r\n", "\\ a\r7\u00a0.", "\xff\xfe7\x00 \x00.\x00", "#!/usr/bin/env talforth\n7 . bye notes"} {
		if stdout, stderr, _ := talforth(t, "", saved(t, text)); stdout != "7 " {
			t.Errorf("%q: %s%s", text, stdout, stderr)
		}
	}
}

func TestBuilding(t *testing.T) {
	needCompiler(t)
	source := saved(t, "1 . 9223372036854775807 1+ .")
	executable := filepath.Join(t.TempDir(), "program")
	talforth(t, "", source, "--trap-overflow", "-o", executable)
	if output, err := exec.Command(executable).CombinedOutput(); err == nil || string(output) != "1 stopped: arithmetic overflow\n" {
		t.Errorf("%v: %s", err, output)
	}
	if _, stderr, status := talforth(t, "", source, "-o", source); status != 2 || !strings.Contains(stderr, "overwrite") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestWithoutCompiler(t *testing.T) {
	t.Setenv("PATH", "")
	source := saved(t, "6 7 * . 0 @")
	if stdout, stderr, status := talforth(t, "", source); stdout != "42 " || status != 1 || !strings.Contains(stderr, "interpreting") || !strings.Contains(stderr, "invalid memory") {
		t.Errorf("status %d: %s%s", status, stdout, stderr)
	}
	if _, stderr, status := talforth(t, "", source, "-o", source+".exe"); status != 2 || !strings.Contains(stderr, "C compiler") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestREPL(t *testing.T) {
	stdout, stderr, _ := talforth(t, "variable v 3 v ! 1 .\n: sq\ndup * ;\n5\ndrop drop\n9 v ! 0 @\nsq . v ?\nbye\n2 .\n")
	if want := "1  ok\n ok\n ok\n25 3  ok\n"; stdout != want || !strings.Contains(stderr, "F201") || !strings.Contains(stderr, "invalid memory") {
		t.Errorf("%q\n%s", stdout, stderr)
	}
}

func TestStandardInputAndLinks(t *testing.T) {
	target := saved(t, "old")
	link := target + ".link"
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if _, stderr, status := talforth(t, "\xff\xfe1\x00", "-S", "-o", link, "-"); status != 0 {
		t.Fatal(stderr)
	}
	if text, err := os.ReadFile(target); !strings.HasPrefix(string(text), "machine x86") {
		t.Errorf("the link's target has %q, %v", text, err)
	}
}
