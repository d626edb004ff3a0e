// Package debug steps through a run of a program, forwards and backwards.
package debug

import (
	"context"
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/internal/explain"
	"github.com/talcheck/tal/internal/picture"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
)

// A Stepper runs a program from main, checked or not. A run always goes the same
// way, so it goes back by running again from the start.
type Stepper struct {
	// Breakpoints are the lines before which Continue stops.
	Breakpoints map[int]bool

	program *talcheck.Program
	machine *interp.Machine
	output  output
	// The memories of the last two pictures, and the step of the last.
	earlier, drawn *formulae.Formula
	drawnAt        int64
}

// A State says how far a run has got.
type State struct {
	Step int64 `json:"step"` // how many instructions have been begun
	// Line and Text are the next instruction's, or the last one's if the run is Done.
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Done   bool   `json:"done"`
	Status string `json:"status"`
	Output string `json:"output"` // the start of what the program has written
}

// maxMemory bounds a run's cells, all of which a picture or a question must read.
const maxMemory = 8 << 20

// New returns a stepper before the first instruction.
func New(program *talcheck.Program) *Stepper {
	s := &Stepper{Breakpoints: map[int]bool{}, program: program}
	s.restart()
	return s
}

func (s *Stepper) restart() {
	s.output = nil
	s.machine = interp.Start(s.program.Program, interp.Options{Memory: maxMemory, Stdout: &s.output, Stderr: &s.output})
	s.settle()
}

func (s *Stepper) steps() int64 { return s.machine.Outcome().Steps }

func (s *Stepper) running() bool { return s.machine.Outcome().Status == interp.Running }

// next returns the position of the next instruction, or 0 at the end of a block.
func (s *Stepper) next() formulae.Pos {
	block, index := s.machine.Position()
	if code := s.program.Blocks[block].Code; index < len(code) {
		return code[index].Pos
	}
	return 0
}

// settle moves over labels, up to an instruction.
func (s *Stepper) settle() {
	for s.running() && s.next() == 0 {
		s.machine.Step()
	}
}

// advance goes on up to a step, unless stop says so after an earlier one.
func (s *Stepper) advance(ctx context.Context, step int64, stop func() bool) {
	for n := 0; s.running() && s.steps() < step && (n%4096 != 0 || ctx.Err() == nil); n++ {
		s.machine.Step()
		if s.settle(); s.running() && stop() {
			return
		}
	}
}

// Seek goes forward or back to a step, or as near as the run gets.
func (s *Stepper) Seek(ctx context.Context, step int64) {
	if step < s.steps() {
		s.restart()
	}
	s.advance(ctx, step, func() bool { return false })
}

// Continue goes on to a breakpoint or the end, but for no more steps than a limit.
func (s *Stepper) Continue(ctx context.Context, limit int64) {
	s.advance(ctx, s.steps()+limit, func() bool {
		return len(s.Breakpoints) > 0 && s.Breakpoints[s.program.Source.Line(s.next())]
	})
}

// State returns how far the run has got.
func (s *Stepper) State() State {
	outcome := s.machine.Outcome()
	state := State{Step: outcome.Steps, Done: !s.running(), Status: outcome.Status.String(), Output: string(s.output)}
	pos := outcome.Pos
	if s.running() {
		pos = s.next()
	}
	if pos != 0 {
		state.Line, state.Text = s.program.Source.Line(pos), explain.Listing(s.program.Source, pos)
	}
	switch {
	case s.program.Main < 0:
		state.Status = "there is no main to run"
	case outcome.Status == interp.Halted:
		state.Status = fmt.Sprint("halted with ", outcome.Result)
	case outcome.Status == interp.OutOfMemory:
		state.Status = fmt.Sprintf("stopped: the debugger keeps at most %d MiB of cells", maxMemory>>20)
	case outcome.Status == interp.Left:
		state.Status += " for " + outcome.Label.Name
	case outcome.Reason != "":
		state.Status += fmt.Sprintf(": line %d %s", state.Line, outcome.Reason)
	}
	return state
}

// Picture draws the memory, and marks what has changed since the picture of another step.
func (s *Stepper) Picture() picture.Picture {
	dialect := s.program.Set.Dialect
	if s.drawn == nil || s.drawnAt != s.steps() {
		s.earlier, s.drawn, s.drawnAt = s.drawn, picture.Describe(dialect, s.machine.Memory()), s.steps()
	}
	artist := picture.ForMemories(dialect)
	if s.earlier == nil {
		return artist.Draw(s.drawn).Picture
	}
	_, now := artist.Compare(s.earlier, s.drawn)
	return now.Picture
}

const maxOutput = 1 << 16

// output keeps the start of what is written to it.
type output []byte

func (o *output) Write(text []byte) (int, error) {
	*o = append(*o, text[:min(len(text), maxOutput-len(*o))]...)
	return len(text), nil
}
