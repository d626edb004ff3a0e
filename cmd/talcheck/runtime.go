package main

import (
	"runtime"
	"time"
)

// tuneRuntime suits Go's runtime to a process that checks some files and ends.
func tuneRuntime() {
	growStack(0)
	time.AfterFunc(10*time.Millisecond, holdBallast) // a short run is over by then
}

// growStack, given 0, only makes room for its frame. The stack would otherwise double
// several times under the parser, which takes a twentieth of a short run.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0
	}
	var frame [100 << 10]byte
	frame[i/2] = 1
	return frame[i]
}

// holdBallast spares a small heap from being collected again and again. The ballast
// is never touched, so it takes no memory.
func holdBallast() {
	defer runtime.KeepAlive(make([]byte, 48<<20))
	select {}
}
