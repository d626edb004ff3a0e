package cli

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alecthomas/kong"
)

func TestRun(t *testing.T) {
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string // what each starts with
	}{
		{"file", 3, "", ""},
		{"bad", 2, "", "tool: no good\nTry 'tool --help'.\n"},
		{"", 2, "", `tool: expected "<file>"`},
		{"--help", 0, "Usage: tool <file>", ""},
		{"--version", 0, "tool ", ""},
		{"--completion bash", 0, "_tool() {", ""},
		{"--completion fish", 0, "complete -c tool -l help", ""},
		{"--completion csh", 2, "", "tool: the shell must be"},
	} {
		var flags struct {
			About
			File string `arg:""`
		}
		var stdout, stderr strings.Builder
		status := Program{"tool", "Does things.", &stdout, &stderr}.Run(&flags, strings.Fields(c.args), func(*kong.Context) (int, error) {
			if flags.File == "bad" {
				return 0, errors.New("no good")
			}
			return 3, nil
		})
		starts := func(got fmt.Stringer, want string) bool {
			return strings.HasPrefix(got.String(), want) && (want != "" || got.String() == "")
		}
		if status != c.status || !starts(&stdout, c.stdout) || !starts(&stderr, c.stderr) {
			t.Errorf("tool %s: got %d, %q, %q", c.args, status, &stdout, &stderr)
		}
	}
}

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var quick, slow, piped strings.Builder
		draw(&quick, "checking").Done()
		shown, hidden := draw(&slow, "checking"), Working(&piped, "checking")
		time.Sleep(1500 * time.Millisecond)
		shown.Set(1, 4)
		time.Sleep(time.Second)
		shown.Done()
		hidden.Done()
		if want := "checking, 1 s\rchecking, 2 s, 25%\r                  \r"; slow.String() != want || quick.Len()+piped.Len() > 0 {
			t.Errorf("got %q; for quick work %q; with no terminal %q", &slow, &quick, &piped)
		}
	})
}
