package diag_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/talcheck/tal/talcheck/diag"
)

// terminal returns the two ends of a new pseudo-terminal.
func terminal(t *testing.T) (screen, tty *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("there are no pseudo-terminals: ", err)
	}
	t.Cleanup(func() { screen.Close() })
	n, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		tty, err = os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Skip("there are no pseudo-terminals: ", err)
	}
	t.Cleanup(func() { tty.Close() })
	return screen, tty
}

func TestColourOnlyOnATerminal(t *testing.T) {
	const plain, coloured = "f:1:1: error[E102]: bad", "f:1:1: \x1b[1;31merror[E102]\x1b[0m: \x1b[1mbad\x1b[0m"
	screen, tty := terminal(t)
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	for _, c := range []struct {
		r, w                *os.File
		noColor, term, want string
	}{{screen, tty, "", "xterm", coloured}, {screen, tty, "1", "xterm", plain}, {screen, tty, "", "dumb", plain}, {r, w, "", "xterm", plain}} {
		t.Setenv("NO_COLOR", c.noColor)
		t.Setenv("TERM", c.term)
		if err := diag.Render(c.w, diag.NewSource("f", nil), []diag.Diagnostic{{Code: diag.Syntax, Message: "bad"}}); err != nil {
			t.Fatal(err)
		}
		if got, _ := bufio.NewReader(c.r).ReadString('\n'); strings.TrimSpace(got) != c.want {
			t.Errorf("on %s with NO_COLOR=%s TERM=%s: got %q", c.w.Name(), c.noColor, c.term, got)
		}
	}
}
