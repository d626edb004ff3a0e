// Package defines is safe unless it is built with -asmflags=-D=WIDE.
package defines

func Clear(p *uint32)
