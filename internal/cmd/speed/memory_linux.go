package main

import (
	"os"
	"syscall"
)

// peakMemory returns the most memory that a process held, in bytes.
func peakMemory(state *os.ProcessState) int64 {
	return 1024 * int64(state.SysUsage().(*syscall.Rusage).Maxrss)
}
