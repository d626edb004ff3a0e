// Forthspeed compares the CPU time of talforth and gforth-fast on Forth programs.
//
//	go run ./internal/cmd/forthspeed examples/forth/*.fs
package main

import (
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: forthspeed FILE.fs...")
	}
	const rounds = 5
	if err := compare(os.Stdout, os.Args[1:], rounds); err != nil {
		log.Fatal(err)
	}
}

// compare prints the least time of some rounds, in which the commands take turns.
func compare(w io.Writer, files []string, rounds int) error {
	dir, err := os.MkdirTemp("", "forthspeed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	talforth, executable := filepath.Join(dir, "talforth"), filepath.Join(dir, "program")
	if _, _, err := measure("go", "build", "-o", talforth, "github.com/talcheck/tal/cmd/talforth"); err != nil {
		return err
	}
	fmt.Fprint(w, "| Program | `gforth-fast` | Executable | Ratio | `talforth FILE` | Ratio |\n|---|---|---|---|---|---|\n")
	var logRatios [2]float64
	for _, file := range files {
		if _, _, err := measure(talforth, file, "-o", executable); err != nil {
			return err
		}
		var least [3]float64
		var outputs [3]string
		for round := range rounds {
			for i, command := range [][]string{{"gforth-fast", file, "-e", "bye"}, {executable}, {talforth, file}} {
				output, spent, err := measure(command[0], command[1:]...)
				if outputs[i] = output; err != nil {
					return err
				} else if output != outputs[0] {
					return fmt.Errorf("%s: gforth prints %q, but talforth %q", file, outputs[0], output)
				}
				if ms := spent.Seconds() * 1000; round == 0 || ms < least[i] {
					least[i] = ms
				}
			}
		}
		fmt.Fprintf(w, "| %s | %.0f ms |", filepath.Base(file), least[0])
		for i, ms := range least[1:] {
			fmt.Fprintf(w, " %.0f ms | %.1f |", ms, least[0]/ms)
			logRatios[i] += math.Log(least[0]/ms) / float64(len(files))
		}
		fmt.Fprintln(w)
	}
	_, err = fmt.Fprintf(w, "| geometric mean | | | %.1f | | %.1f |\n", math.Exp(logRatios[0]), math.Exp(logRatios[1]))
	return err
}

// measure returns a command's output, and the CPU time of it and its children.
func measure(name string, args ...string) (string, time.Duration, error) {
	command := exec.Command(name, args...)
	output, err := command.Output()
	if err != nil {
		return "", 0, fmt.Errorf("%v: %w", command, err)
	}
	return string(output), command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}
