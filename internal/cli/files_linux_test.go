package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/talcheck/diag"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// expect compares the working folder with a list of names, modes and contents.
func expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	must(t, filepath.Walk(".", func(name string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			data, _ := os.ReadFile(name)
			got = append(got, fmt.Sprintf("%s %v %s", name, info.Mode(), data))
		}
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReplaceKeepsModesAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("private", nil, 0o600), os.WriteFile("shared", nil, 0o666), os.Chmod("shared", 0o666), os.WriteFile("tool", nil, 0o640),
		os.Mkdir("in", 0o777), os.Symlink("../private", "in/link"), os.Symlink("later", "in/dangling"))
	defer syscall.Umask(syscall.Umask(0o027))
	for name, mode := range map[string]fs.FileMode{"in/link": 0o666, "in/dangling": 0o666, "shared": 0o666, "tool": 0o777, "new": 0o777} {
		must(t, Replace(t.Context(), name, []byte("text"), mode))
	}
	expect(t, "in/dangling Lrwxrwxrwx text", "in/later -rw-r----- text", "in/link Lrwxrwxrwx text",
		"new -rwxr-x--- text", "private -rw------- text", "shared -rw-rw-rw- text", "tool -rwxr-x--- text")
}

func TestFailureLeavesTheOldFileAndNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", []byte("old"), 0o600), os.WriteFile("locked", []byte("old"), 0o400), os.Symlink("loop", "loop"))
	fails := func(ctx context.Context, name, why string) {
		t.Helper()
		if err := Replace(ctx, name, make([]byte, 2<<20), 0o666); err == nil || err.Error() != why {
			t.Errorf("%s: got %v, want %s", name, err, why)
		}
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	fails(interrupted, "file", "context canceled")
	fails(t.Context(), "locked", "it is read-only")
	fails(t.Context(), "loop", "too many levels of symbolic links")
	fails(t.Context(), "no/folder", "no such file or directory")

	var limit syscall.Rlimit // stands in for a disk that fills up half way
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	fails(t.Context(), "file", "file too large")
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	expect(t, "file -rw------- old", "locked -r-------- old", "loop Lrwxrwxrwx ")
}

// The test runs itself as a process that replaces a file again and again, until a signal ends it.
func TestSignalsLeaveAWholeFile(t *testing.T) {
	text := strings.Repeat("whole", 100_000)
	for os.Getenv("REPLACE_FOREVER") != "" {
		must(t, Replace(t.Context(), "file", []byte(text), 0o600))
		fmt.Print(".")
	}
	self, err := os.Executable()
	must(t, err)
	t.Chdir(t.TempDir())
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		child := exec.Command(self, "-test.run", t.Name(), "-test.timeout", "1m")
		child.Env = append(os.Environ(), "REPLACE_FOREVER=1")
		dots, err := child.StdoutPipe()
		must(t, err, child.Start())
		_, err = io.ReadFull(dots, make([]byte, 3))
		time.Sleep(time.Millisecond) // to be inside the next write
		must(t, err, child.Process.Signal(signal))
		_ = child.Wait()
		status := child.ProcessState.Sys().(syscall.WaitStatus)
		data, _ := os.ReadFile("file")
		files, _ := os.ReadDir(".")
		if status.Signal() != signal && status.ExitStatus() != 128+int(signal) || string(data) != text || len(files) > 1 && signal != syscall.SIGKILL {
			t.Errorf("%v: %v, leaving %d bytes and %v", signal, child.ProcessState, len(data), files)
		}
	}
}

func TestPipesAreUsedAndNotReplaced(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	written := make(chan error)
	go func() { written <- Replace(t.Context(), pipe, []byte("text"), 0o666) }()
	data, fault := Read(pipe, nil)
	must(t, <-written)
	if info, err := os.Stat(pipe); string(data) != "text" || fault != nil || err != nil || info.Mode().Type() != fs.ModeNamedPipe {
		t.Errorf("got %q, %v, %v", data, fault, err)
	}
}

func TestRead(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", []byte("stored"), 0o600), os.WriteFile("huge", nil, 0o600), os.Truncate("huge", diag.MaxSize+1))
	for name, want := range map[string]string{"file": "stored", "-": "typed"} {
		if data, fault := Read(name, strings.NewReader("typed")); string(data) != want || fault != nil {
			t.Errorf("%s: got %q, %v", name, data, fault)
		}
	}
	for name, want := range map[string]diag.Code{"huge": diag.TooLarge, "missing": diag.NotText, ".": diag.NotText} {
		if _, fault := Read(name, nil); fault == nil || fault.Code != want {
			t.Errorf("%s: got %v", name, fault)
		}
	}
}
