// Package bench generates what the speed command measures: safe x86 programs that
// look like a compiler's output, and programs that grow in one direction.
package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
)

// Options say which program to generate.
type Options struct {
	// Instructions is the least number of instructions.
	Instructions int
	Seed         uint64
	// Distinct spells every proc's annotation differently. The code stays the same.
	Distinct bool
	// Blocks imitates another compiler, which has no procs and no main. It annotates
	// every label, loops over arrays and lists, and makes few calls.
	Blocks bool
}

// A Size says how much was generated.
type Size struct{ Procs, Instructions int }

// Write generates one program, as typed assembly and as input for GNU as.
func Write(tal, assembly io.Writer, options Options) (Size, error) {
	g := &generator{
		random:   rand.New(rand.NewPCG(options.Seed, 0)),
		tal:      bufio.NewWriter(tal),
		assembly: bufio.NewWriter(assembly),
	}
	g.tal.WriteString("machine x86\n")
	g.assembly.WriteString(".intel_syntax noprefix\n.section .note.GNU-stack,\"\",@progbits\n.text\n.globl main\n")
	if options.Blocks {
		g.routines(options.Instructions)
	} else {
		g.procedures(options)
	}
	return Size{len(g.procs), g.instructions}, errors.Join(g.tal.Flush(), g.assembly.Flush())
}

type generator struct {
	random        *rand.Rand
	tal, assembly *bufio.Writer
	procs         []signature
	instructions  int
	labels        int
}

func procName(i int) string { return fmt.Sprint("f", i) }

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

// line writes a line that is the same in both renderings.
func (g *generator) line(text string) {
	for _, w := range [...]*bufio.Writer{g.tal, g.assembly} {
		w.WriteString(text)
		w.WriteByte('\n')
	}
}

func (g *generator) emit(format string, args ...any) {
	g.instructions++
	g.line(fmt.Sprintf("    "+format, args...))
}

func (g *generator) newLabel() string {
	g.labels++
	return fmt.Sprint(".L", g.labels)
}
