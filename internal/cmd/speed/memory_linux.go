package main

import (
	"os"
	"syscall"
)

// peakMemory returns the most memory that a process held.
func peakMemory(state *os.ProcessState) megabytes {
	return megabytes(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}
