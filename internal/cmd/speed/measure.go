package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A cost is what the fastest run of a command took, as a whole process.
type cost struct {
	wall, cpu seconds
	memory    megabytes
	output    []byte
}

// A command is a program with its arguments.
type command struct {
	words     []string
	maxStatus int  // the highest exit status that is an answer
	selfTimed bool // its output starts with the seconds that count
}

func succeeding(words ...string) command { return command{words: words} }

var errNoRuns = errors.New("no runs were asked for")

// race runs the commands in turn, again and again, so that all meet the same noise.
func (l *lab) race(runs int, commands ...command) ([]cost, error) {
	if runs <= 0 {
		return nil, errNoRuns
	}
	best := make([]cost, len(commands))
	for run := range runs {
		for i, command := range commands {
			c, err := l.measure(command)
			if err != nil {
				return nil, err
			}
			if run == 0 || c.wall < best[i].wall {
				best[i] = c
			}
		}
	}
	return best, nil
}

func (l *lab) measure(c command) (cost, error) {
	ctx, cancel := context.WithTimeout(context.Background(), l.patience)
	defer cancel()
	process := exec.CommandContext(ctx, c.words[0], c.words[1:]...)
	process.Dir = l.folder
	start := time.Now()
	output, err := process.CombinedOutput()
	wall, state := time.Since(start), process.ProcessState
	switch {
	case ctx.Err() != nil:
		return cost{}, fmt.Errorf("%s took more than %v", c.words[len(c.words)-1], l.patience)
	case state == nil:
		return cost{}, err
	case !state.Exited() || state.ExitCode() > c.maxStatus || bytes.Contains(output, []byte("\ngoroutine ")):
		first, _, _ := bytes.Cut(output, []byte("\n"))
		return cost{}, fmt.Errorf("%w: %.200s", err, first)
	}
	spent := cost{seconds(wall.Seconds()), seconds((state.UserTime() + state.SystemTime()).Seconds()), peakMemory(state), output}
	if c.selfTimed {
		_, err = fmt.Sscan(string(output), &spent.wall)
		return spent, err
	}
	return spent, nil
}

// write streams an input to its file. On Linux a child's peak memory starts from
// its parent's, so this process has to stay small.
func (l *lab) write(name string, generate func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(l.folder, name))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	return errors.Join(generate(w), w.Flush(), file.Close())
}

// compile builds the program in a folder of the repository, as go install would, and returns its path.
func (l *lab) compile(folder string) (string, error) {
	if l.runs <= 0 {
		return "", errNoRuns
	}
	binary, err := filepath.Abs(filepath.Join(l.folder, filepath.Base(folder)+".exe")) // a name that every system will run
	if err != nil {
		return "", err
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("finding the repository: %w", err)
	}
	if output, err := exec.Command("go", "build", "-C", filepath.Join(string(bytes.TrimSpace(root)), folder), "-o", binary).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", folder, err, output)
	}
	return binary, nil
}
