package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/talcheck/tal/talcheck/diag"
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB", diag.MaxSize>>20)

// Read returns the contents of a file, or of stdin for "-", or else says why not.
func Read(name string, stdin io.Reader) ([]byte, *diag.Diagnostic) {
	data, err := read(name, stdin)
	if err == nil {
		return data, nil
	}
	code := diag.NotText
	if err == errTooLarge {
		code = diag.TooLarge
	}
	return nil, &diag.Diagnostic{Code: code, Message: "cannot read the file: " + cause(err).Error()}
}

func read(name string, stream io.Reader) ([]byte, error) {
	if name != "-" {
		if info, err := os.Stat(name); err == nil && info.Size() > diag.MaxSize {
			return nil, errTooLarge
		} else if err != nil || info.Mode().IsRegular() {
			return os.ReadFile(name)
		}
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stream = file
	}
	data, err := io.ReadAll(io.LimitReader(stream, diag.MaxSize+1))
	if len(data) > diag.MaxSize {
		return nil, errTooLarge
	}
	return data, err
}

// cause strips the operation and the path from an error of package os.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// SameFile reports whether two names lead to one existing file.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Write sends data to the file that -o names, or to stdout for "-" or no name.
func Write(ctx context.Context, name string, stdout io.Writer, data []byte, mode fs.FileMode) error {
	if name == "" || name == "-" {
		_, err := stdout.Write(data)
		return err
	}
	if err := Replace(ctx, name, data, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

// Replace writes a file whole or not at all, on Windows too. It follows links, and
// writes straight to a device or a pipe, so that none of those is replaced. A new
// file gets mode, less the umask. An old one keeps its own, but if mode is
// executable then whoever may read it may run it. The error names only the cause.
func Replace(ctx context.Context, name string, data []byte, mode fs.FileMode) error {
	old, err := os.Stat(name)
	switch {
	case err == nil && !old.Mode().IsRegular():
		return cause(os.WriteFile(name, data, mode))
	case err == nil && old.Mode()&0o222 == 0:
		return errors.New("it is read-only")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return cause(err)
	}
	defer postponeInterrupts()()
	folder, base := filepath.Split(followLinks(name))
	draft, err := os.OpenFile(folder+".draft-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, draftMode(old, mode))
	if err != nil {
		return cause(err)
	}
	if old != nil {
		err = draft.Chmod(draftMode(old, mode)) // in spite of the umask
	}
	if err == nil {
		_, err = draft.Write(data)
	}
	if err = cmp.Or(err, draft.Sync(), draft.Close(), ctx.Err()); err == nil {
		err = os.Rename(draft.Name(), folder+base)
	}
	if err != nil {
		os.Remove(draft.Name())
	}
	return cause(err)
}

// postponeInterrupts keeps a signal from ending the process, and so from leaving
// a draft behind, until resume is called.
func postponeInterrupts() (resume func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	return func() {
		if signal.Stop(signals); len(signals) > 0 {
			os.Exit(128 + int((<-signals).(syscall.Signal))) // as shells report it
		}
	}
}

func draftMode(old fs.FileInfo, mode fs.FileMode) fs.FileMode {
	if old == nil {
		return mode
	}
	return old.Mode().Perm() | old.Mode()&0o444>>2&mode
}

// followLinks returns the name at the end of a chain of links, which need not exist yet.
// It does not clean the path, since ".." after a linked folder is not its parent in the text.
func followLinks(name string) string {
	for {
		target, err := os.Readlink(name)
		if err != nil {
			return name
		}
		if folder, _ := filepath.Split(name); !filepath.IsAbs(target) {
			target = folder + target
		}
		name = target
	}
}
