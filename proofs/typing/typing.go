// Package typing runs instructions on a formula: it is the machine whose
// memory is a context of the kernel. An instruction's one definition, run here,
// is its typing rule.
//
// The package is trusted, and makes no choices. Whenever it needs a hypothesis
// or a proof it asks a [Guide], which can only apply the kernel's rules, and
// then looks for itself at what the guide names.
package typing

import (
	"slices"
	"sync"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/pool"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A Typist checks the blocks of a program, one at a time.
type Typist struct {
	logic.Memory
	Program *machine.Program
	Guide   Guide
	// Report hears of each fault, while the context is as the instruction found it.
	Report func(*Fault)
	// Visit, if set, is told of each point before it is typed. If it returns
	// false, the path counts as not proved and is left.
	Visit func(Point) bool
	// Allowance is the Fuel that each instruction adds when a block first reaches it.
	Allowance int

	// The present path.
	state
	values   []value
	events   []Event
	followed []int // the labels without annotation on it
	at, next Point
	branch   branch
	nullTest nullTest
	read     machine.Register // the last one, for messages
	before   struct {         // the point that is being typed
		mark     logic.Mark
		snapshot snapshot
	}

	// The present block.
	entry      *annotation
	entered    logic.Stamp   // of the memory that it started with
	lastMarked machine.Value // no cell is marked with a later value
	runs       int           // how many of its paths are under way
	skimming   bool
	meetings   []meeting

	// The whole program.
	annotations map[*formulae.Formula]*annotation
	leaping     logic.Memory // in which leaps are tried
	starts      int32        // how many blocks have been started
	reached     []reach      // by block
	hasStack    func() bool

	// Storage.
	operations pool.Pool[Operation]
	unread     pool.Pool[registerTypes]
	passing    outline
	contract   logic.Contract
	cells      []logic.Cell
}

// state is what a Typist knows beside its context.
type state struct {
	registers [maxRegisters]machine.Value // 0 for one that has been neither read nor written
	aside     registerSet                 // those that have no line in the context
	types     *registerTypes              // what the annotation said of those
	written   registerSet                 // the others that the context is out of date on
	flags     [3]machine.Flags
	settled   bool          // whether the stack has been looked for
	stack     logic.Line    // the reserve below the stack pointer, if it is known
	advice    *machine.Hint // witnesses for the jump at advised
	advised   formulae.Pos
	since     Event // where the formula was last taken from an annotation
}

// New returns a Typist that still needs a Guide, a Report, Fuel and a Solver.
func New(program *machine.Program) *Typist { return NewAnnotated(program, program) }

// NewAnnotated is New for a copy of a program to which others are adding
// annotations. Those must speak of a stack only if the written ones do.
func NewAnnotated(written, program *machine.Program) *Typist {
	return &Typist{
		Memory:      logic.NewMemory(program.Set.Dialect),
		Program:     program,
		annotations: map[*formulae.Formula]*annotation{},
		reached:     make([]reach, len(program.Blocks)),
		hasStack:    sync.OnceValue(func() bool { return speaksOfStack(written) }),
	}
}

// Block reports whether an annotated block is safe from every memory of its annotation.
func (t *Typist) Block(block int) bool {
	b := &t.Program.Blocks[block]
	return t.start(b.Type, t.point(block, 0), b.Pos)
}

// Main reports whether the machine's initial layout may jump to main.
func (t *Typist) Main() bool {
	pos := t.Program.Blocks[t.Program.Main].Pos
	return t.start(t.Program.Entry(), Point{t.Program.Main, Arriving, pos}, pos)
}

func (t *Typist) start(code *formulae.Formula, at Point, label formulae.Pos) bool {
	t.enter(code, at, label)
	t.run(at)
	return t.Closed()
}

// enter starts afresh from the precondition of a code type.
func (t *Typist) enter(code *formulae.Formula, at Point, label formulae.Pos) {
	t.values, t.events, t.followed, t.meetings, t.at = append(t.values[:0], value{}), t.events[:0], t.followed[:0], t.meetings[:0], at
	t.operations.Reset()
	t.unread.Reset()
	t.runs, t.starts = 0, t.starts+1
	t.entry, t.lastMarked = t.annotation(code), 0
	a := t.entry
	if t.state = (state{since: Event{Kind: Annotated, Pos: label}}); a.start != nil {
		t.Restart(a.start)
	} else {
		t.aside, t.types = a.registers, &a.types
		a.start = t.Record(func() {
			t.open(t.Enter(a.rest, a.free))
			t.setAside()
			t.boundRegisters()
		})
		a.aside, a.opened, a.stack = t.aside, *t.types, t.plainStack()
		a.indexed = len(t.Statements()) > 0 || slices.ContainsFunc(t.Lines(), func(l logic.Line) bool { return t.Formula(l).Op == formulae.OpArray })
	}
	t.aside, t.types, t.entered = a.aside, &a.opened, t.Stamp()
	t.stack, t.settled = a.stack, a.stack != 0
}

// restart forgets all but the registers of a precondition, and returns the rest of it.
func (t *Typist) restart(precondition *formulae.Formula, why EventKind) *formulae.Formula {
	for precondition.Op == formulae.OpExists {
		precondition = t.Unpack(precondition)
	}
	o := t.outline(precondition)
	t.state = state{since: Event{Kind: why, Pos: t.at.Pos}, aside: o.registers, types: t.unread.Keep(o.types)}
	return o.rest
}

// resume goes on from a precondition, which describes the whole machine.
func (t *Typist) resume(precondition *formulae.Formula, why EventKind) {
	t.open(t.Resume(t.restart(precondition, why)))
	t.setAside()
}
