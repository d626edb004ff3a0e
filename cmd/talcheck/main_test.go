package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/internal/bench"
)

func command(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

const (
	safe   = "machine minikam\nmain:\n\timmed1 7 ; café\n\thalt\n"
	unsafe = "machine minikam\nf: { emp }\n    add\n    add\ng: { emp }\n    halt\n"
)

func TestStatusAndMessage(t *testing.T) {
	for _, c := range []struct {
		args, stdin    string
		status         int
		stdout, stderr string // what each starts with
	}{
		{"-", safe, 0, "-: ok, 2 instructions in 1 block\n", ""},
		{"run -", safe, 0, "7\n", ""},
		{"-", unsafe, 1, "-: rejected, 2 errors\n", "-:3:5: error[E201]: "},
		{"run -", "machine minikam\nmain:\n halt\n", 1, "", "-:3:2: error[E201]: "},
		{"run --unchecked -", "machine minikam\nmain:\n halt\n", 1, "", "-:3:2: error[E401]: "},
		{"run --steps 5 -", "machine minikam\nmain:\n jmp main\n", 3, "", "-:3:2: error[E403]: "},
		{"--budget 1 -", "machine minikam\nf: { " + strings.Repeat("top * ", 500) + "emp }\n halt\n", 3, "-: undecided", "-:3:2: error[E302]: "},
		{"-", "", 2, "", "-:1:1: error[E101]: "},
		{"-", "machine minikam\nmain:\n  hlt\n", 2, "", "-:3:3: error[E108]: "},
		{"-", "machine minikam\nf: { " + strings.Repeat("(", 1_000_000), 2, "", "-:2:"},
		{"no/such.tal", "", 2, "", "no/such.tal:1:1: error[E100]: "},
		{"", "", 2, "", "talcheck: "},
		{"--nonsense -", safe, 2, "", "talcheck: "},
		{"--budget=-1 -", safe, 2, "", "talcheck: "},
		{"prove --smt2 -", "(check-sat)", 1, "sat\n", ""},
		{"chek", "", 2, "", "chek:1:1: error[E100]: cannot read the file: no such file or directory\n  fix:    if you meant a command"},
		{"--version", "", 0, "talcheck ", ""},
		{"--help", "", 0, "Usage: ", ""},
	} {
		status, stdout, stderr := command(t, c.stdin, strings.Fields(c.args)...)
		starts := func(got, want string) bool { return strings.HasPrefix(got, want) && (want != "" || got == "") }
		if status != c.status || !starts(stdout, c.stdout) || !starts(stderr, c.stderr) {
			t.Errorf("talcheck %s < %.40q: got %d, %.200q, %.200q; want %d, %q, %q", c.args, c.stdin, status, stdout, stderr, c.status, c.stdout, c.stderr)
		}
	}
}

func TestJSON(t *testing.T) {
	type record struct {
		Line, Column int
		Code         string
	}
	for text, want := range map[string][]record{safe: {}, unsafe: {{3, 5, "E201"}, {6, 5, "E201"}}} {
		_, stdout, stderr := command(t, text, "--json", "-")
		var got []record
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || stderr != "" {
			t.Fatal(err, stderr)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestLostOutputIsAFailure(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	for _, args := range []string{"-", "--json -", "run -", "infer -", "fmt -", "explain -", "certify - -o -"} {
		if status := run(t.Context(), strings.Fields(args), strings.NewReader(safe), closed, io.Discard); status != 2 {
			t.Errorf("talcheck %s: status %d", args, status)
		}
	}
}

func TestOutputDoesNotDependOnScheduling(t *testing.T) {
	var text strings.Builder
	if _, err := bench.Write(&text, io.Discard, bench.Options{Instructions: 20_000}); err != nil {
		t.Fatal(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	certificate := filepath.Join(t.TempDir(), "certificate")
	for _, c := range []struct {
		args, old, new string
		status         int
	}{
		{"certify - -o " + certificate, "", "", 0},
		{"verify - " + certificate, "", "", 0},
		{"infer -", "", "", 0},
		{"-", "pop rbx", "nop", 1},
		{"-", "pop rbx", "plop", 2},
		{"--json -", "u8]", "u9]", 2},
	} {
		outputs := map[string]bool{}
		for _, threads := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(threads)
			status, stdout, stderr := command(t, strings.ReplaceAll(text.String(), c.old, c.new), strings.Fields(c.args)...)
			written, _ := os.ReadFile(certificate)
			if outputs[stdout+stderr+string(written)] = true; status != c.status || len(outputs) > 1 {
				t.Errorf("talcheck %s, with %q for %q, on %d threads: status %d, and %d outputs", c.args, c.new, c.old, threads, status, len(outputs))
			}
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for _, clean := range []string{safe, unsafe} {
		var wide []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + clean)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		wantStatus, wantOut, wantErr := command(t, clean, "-")
		for _, saved := range []string{strings.ReplaceAll(clean, "\n", "\r\n"), "\uFEFF" + clean, string(wide), strings.TrimSpace(clean)} {
			if status, stdout, stderr := command(t, saved, "-"); status != wantStatus || stdout != wantOut || stderr != wantErr {
				t.Errorf("%q gives %d, %q, %q", saved, status, stdout, stderr)
			}
		}
	}
}

// Each console block of the manual holds commands and their output, in which a
// line "..." stands for any lines.
func TestCommandsInTheManual(t *testing.T) {
	root := inCopyOfRepository(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	block := regexp.MustCompile("(?s)```console\n(.*?)```")
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range block.FindAllStringSubmatch(string(text), -1) {
			for _, example := range regexp.MustCompile(`(?m)^\$ `).Split(match[1], -1)[1:] {
				line, want, _ := strings.Cut(example, "\n")
				args := words(strings.Replace(line, "go run ./cmd/talcheck", "talcheck", 1))
				var got strings.Builder
				run(t.Context(), args[1:], strings.NewReader(""), &got, &got)
				if strings.Contains(got.String(), "error[E705]") {
					t.Logf("skipped, for want of a C compiler: %s", line)
					continue
				}
				pattern := strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(?:.*\n)*`)
				if args[0] != "talcheck" || !regexp.MustCompile(`\A`+pattern+`\z`).MatchString(got.String()) {
					t.Errorf("%s: $ %s\ngot:\n%s\nwant:\n%s", filepath.Base(page), line, got.String(), want)
				}
			}
		}
	}
}

func TestExamplesInTheHelp(t *testing.T) {
	inCopyOfRepository(t)
	_, help, _ := command(t, "", "--help")
	names := regexp.MustCompile(`(?m)^  ([a-z]+) .*\[flags\]$`).FindAllStringSubmatch(help, -1)
	if len(names) != len(commands(nil))+1 {
		t.Fatalf("the help lists %d commands:\n%s", len(names), help)
	}
	for _, name := range names {
		_, more, _ := command(t, "", name[1], "--help")
		if help += more; !strings.Contains(more, "Examples:") && name[1] != "lsp" {
			t.Errorf("%s has no example", name[1])
		}
	}
	for _, line := range regexp.MustCompile(`(?m)^ +talcheck (.*)`).FindAllStringSubmatch(help, -1) {
		status, _, stderr := command(t, "", words(line[1])...)
		if faulty := strings.Contains(line[1], "faulty"); (status == 0) == faulty && !strings.Contains(stderr, "error[E705]") || status == 2 && faulty {
			t.Errorf("talcheck %s: status %d\n%s", line[1], status, stderr)
		}
	}
}

// inCopyOfRepository moves to a folder where commands may write, and returns the real root.
func inCopyOfRepository(t *testing.T) (root string) {
	root, _ = filepath.Abs("../..")
	t.Chdir(t.TempDir())
	for _, folder := range []string{"examples", "testdata"} {
		if err := os.CopyFS(folder, os.DirFS(filepath.Join(root, folder))); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// words splits a command line, in which single quotes keep spaces.
func words(line string) []string {
	args := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1)
	for i, arg := range args {
		args[i] = strings.Trim(arg, "'")
	}
	return args
}
