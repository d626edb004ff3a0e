// Package interp runs programs: it gives the primitives of [machine.Machine]
// their meaning on a concrete memory, for any instruction set.
package interp

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
)

// The limits that hold where Options gives none.
const (
	DefaultSteps   = 100_000_000
	DefaultMemory  = 512 << 20
	DefaultReserve = 8 << 20
)

// Options limit a run. A zero field asks for the default.
type Options struct {
	// Steps is the number of instructions after which a run stops.
	Steps int64
	// Memory is roughly how many bytes the interpreter may use for the cells
	// that a program writes and the objects that it allocates.
	Memory int64
	// Reserve is the number of places in a reserve before its guard page, in a
	// dialect that has one. Any negative number leaves none.
	Reserve int64
	// Constants are cells beside the memory, which may be read and not written.
	Constants semantics.Memory
	// Stdout and Stderr get what the foreign function write writes, unless nil.
	Stdout, Stderr io.Writer
}

// A Status says whether and how a run has ended.
type Status uint8

const (
	Running     Status = iota
	Halted             // with a Result
	Aborted            // safely: by an instruction, or at a guard page
	Stuck              // which a checked program never is
	Left               // by a jump to a Label that is outside the program and has an annotation
	OutOfSteps         // see Options.Steps
	OutOfMemory        // see Options.Memory
	Cancelled          // by the context
)

func (s Status) String() string {
	return [...]string{"running", "halted", "aborted", "stuck", "left the program", "out of steps", "out of memory", "cancelled"}[s]
}

// An Outcome says how far a run has got.
type Outcome struct {
	Status Status
	Result int64
	Label  *semantics.Label
	Steps  int64 // instructions begun
	// Pos is the last instruction begun. Reason says what it did to be stuck or
	// to abort, as in "reads r1.a1, but region r1 was ended".
	Pos    formulae.Pos
	Reason string
	// Cause is the earlier instruction that made it so, or 0, and CauseNote
	// says what that did, as in "region r1 was ended here".
	Cause     formulae.Pos
	CauseNote string
}

// A Machine is a program part of the way through a run.
type Machine struct {
	program *machine.Program
	set     *machine.InstructionSet
	options Options
	flat    bool
	statics map[int]word // the addresses of static data, by block
	library map[string]function
	stack   word // the place that holds the stack, unless memory is flat

	block, index int // of the next instruction
	code         []machine.Instruction
	outcome      Outcome

	registers []word
	flags     [3]flags // by group
	values    []word   // what the handles of the current instruction stand for
	outside   []semantics.Label
	store
}

// Run runs a program from its initial layout.
func Run(ctx context.Context, program *machine.Program, options Options) Outcome {
	return Start(program, options).Run(ctx)
}

// Start returns a machine at main, in the initial layout. If there is no main,
// it is stuck.
func Start(program *machine.Program, options Options) *Machine {
	m := StartAt(program, program.Main, InitialLayout(program.Set), options)
	m.installStatics(false)
	m.library = library
	return m
}

// StartAt returns a machine at the start of a block. Registers that the memory
// lacks hold junk, and so does the reserve of each region.
func StartAt(program *machine.Program, block int, memory semantics.Memory, options Options) *Machine {
	m := &Machine{
		program: program,
		set:     program.Set,
		options: Options{
			Steps:   cmp.Or(options.Steps, DefaultSteps),
			Memory:  cmp.Or(options.Memory, DefaultMemory),
			Reserve: max(0, cmp.Or(options.Reserve, DefaultReserve)),

			Constants: options.Constants, Stdout: options.Stdout, Stderr: options.Stderr,
		},
		flat:      program.Set.Regions == nil,
		statics:   map[int]word{},
		registers: make([]word, len(program.Set.Dialect.Registers)),
		values:    make([]word, 1, 32),
	}
	m.install(semantics.Join(memory, options.Constants))
	m.installStatics(true)
	if block < 0 || block >= len(program.Blocks) {
		m.outcome = Outcome{Status: Stuck, Reason: "has no main to start from"}
	} else {
		m.enter(block, 0)
	}
	return m
}

// Position returns the block that m is in, and the index there of the next
// instruction. At the end of a block the index is past the last one.
func (m *Machine) Position() (block, index int) { return m.block, m.index }

// Outcome returns how far m has got.
func (m *Machine) Outcome() Outcome { return m.outcome }

// Run goes on until the run ends.
func (m *Machine) Run(ctx context.Context) Outcome {
	for m.outcome.Status == Running {
		if ctx.Err() != nil {
			m.outcome.Status = Cancelled
		}
		m.advance(1 << 14)
	}
	return m.outcome
}

// Step runs one instruction. At the end of a block it only moves on to the
// next, so that a caller sees every label that control passes.
func (m *Machine) Step() Outcome {
	m.advance(1)
	return m.outcome
}

func (m *Machine) advance(steps int) {
	defer m.recoverStop()
	for ; steps > 0 && m.outcome.Status == Running; steps-- {
		switch {
		case m.index == len(m.code):
			m.runOn()
		case m.outcome.Steps >= m.options.Steps:
			m.outcome.Status = OutOfSteps
		default:
			m.index++
			m.execute(&m.code[m.index-1])
		}
	}
}

// Execute runs an instruction that need not be in the program.
func (m *Machine) Execute(in *machine.Instruction) Outcome {
	return m.Do(func(machine.Machine) { m.execute(in) })
}

// Do lets f use the primitives, to set or read flags for instance.
func (m *Machine) Do(f func(machine.Machine)) (outcome Outcome) {
	defer func() { outcome = m.outcome }()
	defer m.recoverStop()
	m.values = m.values[:1]
	f((*primitives)(m))
	return
}

func (m *Machine) execute(in *machine.Instruction) {
	m.outcome.Steps++
	m.outcome.Pos = in.Pos
	if in.Opcode != machine.OpHint {
		m.values = m.values[:1]
		m.set.Step((*primitives)(m), in)
	}
	if m.flat && m.set.StackPointer != machine.NoRegister {
		m.clobberBelow(m.registers[m.set.StackPointer])
	}
	if m.used > m.options.Memory && m.outcome.Status == Running {
		m.outcome.Status = OutOfMemory
	}
}

func (m *Machine) enter(block, index int) {
	b := &m.program.Blocks[block]
	m.block, m.index, m.code = block, index, b.Code
	if m.flat && (b.Type != nil || index > 0) {
		m.flags = [3]flags{}
	}
}

func (m *Machine) runOn() {
	b := &m.program.Blocks[m.block]
	if !b.Defined() {
		m.callOutside(b)
		return
	}
	if b.RunsOn && m.block+1 < len(m.program.Blocks) {
		m.enter(m.block+1, 0)
		return
	}
	if m.outcome.Pos = b.Pos; len(b.Code) > 0 {
		m.outcome.Pos = b.Code[len(b.Code)-1].Pos
	}
	m.stop(Stuck, "runs off the end of %s", b.Name)
}

// stopped is the panic of a primitive that cannot go on.
type stopped struct{}

func (m *Machine) stop(status Status, format string, args ...any) {
	m.outcome.Status, m.outcome.Reason = status, fmt.Sprintf(format, args...)
	panic(stopped{})
}

func (m *Machine) recoverStop() {
	if r := recover(); r != nil && r != (stopped{}) {
		panic(r)
	}
}

// misuse stops the machine because w is not what the instruction needs.
func (m *Machine) misuse(w word, width machine.Width, needed string) {
	found := m.value(w).String()
	switch {
	case w.kind == isPlace:
		found = "the place " + m.place(w).String()
	case w.kind == isBytes && w.known&lowBytes(width) == 0:
		found = "junk"
	case w.kind == isBytes && !w.isInteger(width):
		found += ", which is partly junk"
	case w.kind == isBytes:
		found = "the integer " + m.value(w.extract(0, width, true, 0)).String()
	}
	if w.kind == isBytes && !w.isInteger(width) && w.ref != 0 && formulae.Pos(w.ref) != m.outcome.Pos {
		m.outcome.Cause, m.outcome.CauseNote = formulae.Pos(w.ref), "the junk comes from here"
	}
	m.stop(Stuck, "needs %s, but has %s", needed, found)
}
