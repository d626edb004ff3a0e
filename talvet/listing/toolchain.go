package listing

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
)

// A Toolchain is the installed Go, and how it builds.
type Toolchain struct {
	GOROOT, GOTOOLDIR, GOOS, GOARCH, GOAMD64, GOFLAGS string
	// HasAsmflags reports whether some package is built with -asmflags.
	HasAsmflags bool
	macros      []string // -D and -I, for the assembler
}

// FindToolchain asks the go command how it builds the package at an import path.
// The flags, each -name=value, come after those of GOFLAGS. It is an error if they
// may lead to other code than [Toolchain.Assemble] reads.
func FindToolchain(ctx context.Context, path string, flags []string) (t Toolchain, err error) {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOTOOLDIR", "GOOS", "GOARCH", "GOAMD64", "GOFLAGS")
	output, err := cmd.Output()
	if err != nil {
		return t, fmt.Errorf("go env: %w", err)
	}
	if err = json.Unmarshal(output, &t); err != nil {
		return t, err
	}
	var asmflags string
	for _, word := range append(words(t.GOFLAGS), flags...) {
		name, value, valued := strings.Cut(strings.TrimLeft(word, "-"), "=")
		switch {
		case name == "asmflags": // the last that applies is the only one
			asmflags, t.HasAsmflags = strings.TrimSpace(value), true
		case name == "overlay" && value != "", name == "toolexec" && value != "",
			name == "linkshared" && (!valued || value != "false"), name == "buildmode" && (value == "shared" || value == "plugin"):
			return t, unread(word)
		}
	}
	t.macros, err = macrosOf(asmflags, path)
	return t, err
}

func unread(flag string) error {
	return fmt.Errorf("with %s, the build may not have the code that talvet would read", flag)
}

// macrosOf returns the -D and -I in a value of -asmflags. Any other flag must leave the code alone.
func macrosOf(asmflags, path string) (macros []string, err error) {
	list := asmflags
	if pattern, rest, _ := strings.Cut(asmflags, "="); pattern == "all" || pattern == path {
		list = rest
	}
	set := flag.NewFlagSet("asm", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	for _, name := range []string{"D", "I"} {
		set.Func(name, "", func(value string) error {
			macros = append(macros, "-"+name, value)
			return nil
		})
	}
	set.String("trimpath", "", "")
	set.String("spectre", "", "") // for indirect jumps, which are unsupported
	if set.Parse(words(list)) != nil || set.NArg() > 0 {
		return nil, unread("-asmflags=" + asmflags)
	}
	return macros, nil
}

var quotedWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// words splits a list as the go command does: quotes count only around a whole word.
func words(list string) (all []string) {
	for _, m := range quotedWord.FindAllStringSubmatch(list, -1) {
		all = append(all, m[1]+m[2]+m[3])
	}
	return all
}
