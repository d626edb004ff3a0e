// Speed times talcheck beside GNU as, and verifying beside checking, on the same
// generated code.
//
//	go run ./internal/cmd/speed
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/talcheck/tal/internal/bench"
)

type config struct {
	bench.Options
	runs           int
	talcheck, keep string
}

func main() {
	var c config
	flag.IntVar(&c.Instructions, "n", 1_000_000, "number of instructions")
	flag.Uint64Var(&c.Seed, "seed", 1, "seed of the generator")
	flag.BoolVar(&c.Distinct, "distinct", false, "spell no two annotations alike")
	flag.IntVar(&c.runs, "runs", 5, "runs of each program; with 0, only write the files")
	flag.StringVar(&c.talcheck, "talcheck", "", "the `binary` to time (default: build it)")
	flag.StringVar(&c.keep, "keep", "", "write bench.tal and bench.s in this `directory`, and keep them")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := c.run(); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func (c config) run() error {
	scratch, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if c.keep == "" {
		c.keep = scratch
	}
	tal, assembly := filepath.Join(c.keep, "bench.tal"), filepath.Join(c.keep, "bench.s")
	size, err := generate(tal, assembly, c.Options)
	if err != nil {
		return err
	}
	fmt.Printf("%d instructions in %d procs\n", size.Instructions, size.Procs)
	if c.runs <= 0 {
		return nil
	}
	if c.talcheck == "" {
		c.talcheck = filepath.Join(scratch, "talcheck.exe") // a name that every system will run
		if output, err := exec.Command("go", "build", "-o", c.talcheck, "github.com/talcheck/tal/cmd/talcheck").CombinedOutput(); err != nil {
			return fmt.Errorf("building talcheck: %w\n%s", err, output)
		}
	}
	checker := &contender{name: "talcheck", command: []string{c.talcheck, tal}}
	assembler := &contender{name: "as", command: []string{"as", "-o", filepath.Join(scratch, "bench.o"), assembly}}
	certificate := filepath.Join(scratch, "bench.cert")
	certifier := &contender{name: "certify", command: []string{c.talcheck, "certify", tal, "-o", certificate}}
	verifier := &contender{name: "verify", command: []string{c.talcheck, "verify", tal, certificate}}
	contenders := []*contender{checker, assembler, certifier, verifier}
	for range c.runs {
		for _, contender := range contenders {
			if err := contender.measure(); err != nil {
				return err
			}
		}
	}
	if err := report(os.Stdout, contenders, ratio{checker, assembler}, ratio{verifier, checker}); err != nil {
		return err
	}
	return reportSizes(os.Stdout, certificate, tal)
}

// generate streams to the files. On Linux a child's peak memory starts from its
// parent's, so this process has to stay small.
func generate(talPath, assemblyPath string, options bench.Options) (bench.Size, error) {
	if err := os.MkdirAll(filepath.Dir(talPath), 0o777); err != nil {
		return bench.Size{}, err
	}
	tal, err := os.Create(talPath)
	if err != nil {
		return bench.Size{}, err
	}
	assembly, err := os.Create(assemblyPath)
	if err != nil {
		return bench.Size{}, errors.Join(err, tal.Close())
	}
	size, err := bench.Write(tal, assembly, options)
	return size, errors.Join(err, tal.Close(), assembly.Close())
}
