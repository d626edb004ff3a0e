package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFmt(t *testing.T) {
	const untidy, tidy = "machine  x86\nf:{top⊗emp*emp}\nret\n", "machine x86\nf: { top ⊗ emp * emp }\n    ret\n" // and rejected
	for _, c := range []struct {
		args, stdin string
		status      int
		stdout      string
	}{
		{"fmt -", untidy, 0, tidy},
		{"fmt --ascii -", untidy, 0, strings.Replace(tidy, "⊗", "*", 1)},
		{"fmt --unicode -", untidy, 0, strings.NewReplacer("*", "⊗", "top", "⊤").Replace(tidy)},
		{"fmt --unicode --ascii -", untidy, 2, ""},
		{"fmt -w -", untidy, 2, ""},
		{"fmt -", "machine x86\nf: {", 2, ""},
	} {
		if status, stdout, stderr := command(t, c.stdin, strings.Fields(c.args)...); status != c.status || stdout != c.stdout || (stderr == "") != (status == 0) {
			t.Errorf("talcheck %s: got %d, %q, %q", c.args, status, stdout, stderr)
		}
	}

	bad, good := filepath.Join(t.TempDir(), "bad.tal"), filepath.Join(t.TempDir(), "good.tal")
	if os.WriteFile(bad, []byte("machine  z80"), 0o600) != nil || os.WriteFile(good, []byte(untidy), 0o600) != nil {
		t.Fatal("cannot write the files")
	}
	before, _ := os.Stat(good)
	if status, stdout, _ := command(t, "", "fmt", "-w", bad, good); status != 2 || stdout != "" {
		t.Errorf("got %d, %q", status, stdout)
	}
	for name, want := range map[string]string{bad: "machine  z80", good: tidy} {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
	if after, _ := os.Stat(good); after.Mode() != before.Mode() {
		t.Errorf("the mode became %v", after.Mode())
	}
}

func TestLSPAnswersAllThatItWasSent(t *testing.T) {
	var input string
	for _, body := range []string{
		`{"id":1,"method":"initialize"}`,
		fmt.Sprintf(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"a","text":%q}}}`, unsafe),
		`{"id":2,"method":"shutdown"}`,
	} {
		input += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	for stdin, want := range map[string]int{input: 0, input[:len(input)-1]: 1} {
		if status, stdout, stderr := command(t, stdin, "lsp", "--stdio"); status != want || !strings.Contains(stdout, `"code":"E201"`) {
			t.Errorf("got %d, %q, %q; want status %d", status, stdout, stderr, want)
		}
	}
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir()) // where no file completes a word
	const inBash = `COMP_WORDS=(%s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _talcheck; echo "${COMPREPLY[@]}"`
	for shell, complete := range map[string]string{"bash": inBash, "fish": "complete -C '%s'"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			_, script, _ := command(t, "", "completion", shell)
			for typed, want := range map[string]string{"talcheck cer": "certify", "talcheck fmt --un": "--unicode", "talcheck run --js": "--json"} {
				got, err := exec.Command(shell, "-c", script+fmt.Sprintf(complete, typed)).CombinedOutput()
				if word, _, _ := strings.Cut(strings.TrimSpace(string(got)), "\t"); err != nil || word != want {
					t.Errorf("%s: got %q, %v", typed, got, err)
				}
			}
		})
	}
}
