// Speed prints the table of docs/speed.md: each figure beside its peer and its
// target. It fails unless every target is met.
//
//	go run ./internal/cmd/speed
//	go run ./internal/cmd/speed -only 'shape/stack' -keep stacks
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// A lab is where comparisons are made.
type lab struct {
	only     *regexp.Regexp
	runs     int
	scale    float64
	patience time.Duration
	folder   string
	talcheck string
	out      io.Writer
}

func main() {
	l := &lab{only: regexp.MustCompile(""), out: os.Stdout}
	flag.TextVar(l.only, "only", regexp.MustCompile(""), "make only the comparisons whose names match this `regexp`")
	flag.IntVar(&l.runs, "runs", 3, "runs of each program, of which the best counts; with 0, only write the inputs")
	flag.Float64Var(&l.scale, "scale", 1, "multiply the sizes of programs by this `factor`")
	flag.DurationVar(&l.patience, "timeout", 30*time.Second, "stop a run after this long")
	flag.StringVar(&l.talcheck, "talcheck", "", "the `binary` to time (default: build it)")
	flag.StringVar(&l.folder, "keep", "", "write the inputs in this `folder`, and keep them")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := l.run(); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func (l *lab) run() (err error) {
	if l.folder == "" {
		if l.folder, err = os.MkdirTemp("", "speed"); err != nil {
			return err
		}
		defer os.RemoveAll(l.folder)
	} else if err := os.MkdirAll(l.folder, 0o777); err != nil {
		return err
	}
	if l.talcheck != "" {
		if l.talcheck, err = filepath.Abs(l.talcheck); err != nil {
			return err
		}
	} else if l.runs > 0 {
		if l.talcheck, err = l.compile("cmd/talcheck"); err != nil {
			return err
		}
	}
	return l.tabulate(comparisons())
}
