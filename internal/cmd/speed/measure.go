package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"text/tabwriter"
	"time"
)

// A contender is a command and what its runs have cost.
type contender struct {
	name      string
	command   []string
	wall, cpu []time.Duration
	peak      int64 // bytes; 0 where the system does not say
}

// measure runs the command once. It must succeed.
func (c *contender) measure() error {
	command := exec.Command(c.command[0], c.command[1:]...)
	start := time.Now()
	output, err := command.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		return fmt.Errorf("%s did not accept the program: %w\n%.2000s", c.name, err, output)
	}
	state := command.ProcessState
	c.wall, c.cpu = append(c.wall, wall), append(c.cpu, state.UserTime()+state.SystemTime())
	c.peak = max(c.peak, peakMemory(state))
	return nil
}

// times returns the best and the median of the wall time, then of the CPU time.
func (c *contender) times() (seconds []float64) {
	for _, runs := range [][]time.Duration{c.wall, c.cpu} {
		sorted, n := slices.Sorted(slices.Values(runs)), len(runs)
		seconds = append(seconds, sorted[0].Seconds(), (sorted[(n-1)/2]+sorted[n/2]).Seconds()/2)
	}
	return seconds
}

// A ratio is a row that compares the times of two contenders.
type ratio struct{ ours, peer *contender }

func report(w io.Writer, contenders []*contender, ratios ...ratio) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\tbest wall\tmedian wall\tbest CPU\tmedian CPU\tpeak memory\t\n")
	for _, c := range contenders {
		fmt.Fprintf(table, "%s\t", c.name)
		for _, seconds := range c.times() {
			fmt.Fprintf(table, "%.3f s\t", seconds)
		}
		if c.peak == 0 {
			fmt.Fprint(table, "unknown\t\n")
		} else {
			fmt.Fprintf(table, "%.0f MB\t\n", float64(c.peak)/1e6)
		}
	}
	for _, r := range ratios {
		fmt.Fprintf(table, "%s / %s\t", r.ours.name, r.peer.name)
		for i, seconds := range r.ours.times() {
			fmt.Fprintf(table, "%.2f\t", seconds/r.peer.times()[i])
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

func reportSizes(w io.Writer, certificatePath, sourcePath string) error {
	certificate, err := os.Stat(certificatePath)
	if err != nil {
		return err
	}
	source, err := os.Stat(sourcePath)
	if err != nil {
		return err
	}
	ours, peer := float64(certificate.Size()), float64(source.Size())
	_, err = fmt.Fprintf(w, "certificate / source: %.1f MB / %.1f MB = %.2f\n", ours/1e6, peer/1e6, ours/peer)
	return err
}
