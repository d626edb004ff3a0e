package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func talml(t *testing.T, args ...string) (status int, output string) {
	var out strings.Builder
	status = run(t.Context(), args, strings.NewReader("val x = 6 * 7"), &out, &out)
	return status, out.String()
}

func TestCommandsInTheManual(t *testing.T) {
	t.Chdir("../..")
	page, err := os.ReadFile("docs/ml.md")
	examples := regexp.MustCompile("(?s)\\$ talml ([^\n]*)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("no examples:", err)
	}
	for _, example := range examples {
		_, got := talml(t, strings.Fields(example[1])...)
		if diff := cmp.Diff(example[2], got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestStatusAndOutput(t *testing.T) {
	for _, test := range []struct {
		flags, text string
		status      int
		output      string
	}{
		{"", "val x = ~3", 0, "-3\n"},
		{"", "\xef\xbb\xbfval x =\r\n 3\r\n", 0, "3\n"},
		{"-S", "val x = 1 div 0", 0, "machine minikam\n"},
		{"", "val x = 1 div 0", 1, "a.sml:1:11: error[E856]: division by zero"},
		{"", "val x = hd []", 1, "error[E856]: no pattern matches in hd"},
		{"-S", "val x =\n  not 1", 1, "a.sml:2:7: error[E854]"},
		{"", "", 1, "has no val"},
		{"", "val x = ", 2, "error[E851]: unexpected end of file"},
		{"--steps 100", "fun f x = f x val x = f 0", 3, "step limit"},
		{"", "\xff\xfe1\x002\x00", 0, "12\n"},
		{"", "\x7fELF\x00", 2, "is not text"},
		{"", "infix 10 x", 2, "one digit"},
		{"--version", "", 0, "talml "},
		{"-o a.tal", "1", 2, "-o needs -S"},
		{"--steps 0", "val x = 1", 2, "must be positive"},
	} {
		path := filepath.Join(t.TempDir(), "a.sml")
		if err := os.WriteFile(path, []byte(test.text), 0o666); err != nil {
			t.Fatal(err)
		}
		if status, output := talml(t, append(strings.Fields(test.flags), path)...); status != test.status || !strings.Contains(output, test.output) {
			t.Errorf("%s %q: status %d\n%s", test.flags, test.text, status, output)
		}
	}
}

func TestStandardInputAndOutputFile(t *testing.T) {
	if status, output := talml(t, "-"); status != 0 || output != "42\n" {
		t.Errorf("status %d\n%s", status, output)
	}
	path := filepath.Join(t.TempDir(), "a.tal")
	talml(t, "-S", "-o", path, "-")
	if status, output := talml(t, "-S", "-o", path, path); status != 2 || !strings.Contains(output, "would overwrite") {
		t.Errorf("status %d\n%s", status, output)
	}
	if text, err := os.ReadFile(path); !strings.HasPrefix(string(text), "machine minikam") {
		t.Errorf("wrote %q, %v", text, err)
	}
}
