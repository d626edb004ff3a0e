// Package typing runs instructions on a formula: it is the machine whose
// memory is a context of the kernel. An instruction's one definition, run here,
// is its typing rule.
//
// The package is trusted, and makes no choices. Whenever it needs a hypothesis
// or a proof it asks a [Guide], which can only apply the kernel's rules, and
// then looks for itself at what the guide names.
package typing

import (
	"sync"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A Guide searches for proofs, or replays them.
type Guide interface {
	// Answer applies rules to the context, and names a line or none.
	Answer(Request) logic.Line
}

// A Request is something that a Typist needs.
type Request struct {
	Kind  RequestKind
	Keep  bool // lose nothing of what is known
	Place formulae.Term
	Size  formulae.Term
	Line  logic.Line
	Hint  *machine.Hint
	Fault *Fault
}

// A RequestKind says what a guide is asked for.
type RequestKind uint8

const (
	Open    RequestKind = iota // take Line apart
	Read                       // a run that covers Place, and if possible Size places from there
	Write                      // one run of Size places at Place, or an array around them
	Reserve                    // more<(Place)
	Region                     // region(Place)
	Sharpen                    // any line, if splitting cases would say more of Place
	Prove                      // close the judgment, with the witnesses of Hint if it is set
	Follow                     // any line, if Hint could be followed
	Rescue                     // a choice whose cases may avoid Fault; or close the judgment
	Cell                       // one cell with a type, at Place
	Repay                      // give back what was borrowed; or the debt that cannot be
	Pay                        // pay for the contract of a call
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

	state
	values      []value
	operations  []Operation // storage for definitions
	events      []Event
	unread      []registerTypes // storage for state.types
	contract    logic.Contract  // of the call that is being typed
	annotations map[*formulae.Formula]*annotation
	entry       *annotation // of the block
	passing     outline     // storage
	followed    []int       // the labels without annotation on this path
	at, next    Point
	branch      branch
	before      struct { // the point that is being typed
		mark     logic.Mark
		snapshot snapshot
	}
	hasStack func() bool
	runs     int              // how many paths are under way
	starts   int32            // how many blocks have been
	reached  []reach          // by block
	read     machine.Register // the last one, for messages
}

// A reach says how many instructions of a block have been typed, since which start.
type reach struct{ start, instructions int32 }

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

// A Point is a place in a program: an instruction, the end of a block, or
// with Index Arriving, its label.
type Point struct {
	Block, Index int
	Pos          formulae.Pos // what to blame: the instruction, or the jump that arrives
}

// Arriving is the Index of a point at which a label is being jumped to.
const Arriving = -1

// New returns a Typist that still needs a Guide, a Report, Fuel and a Solver.
func New(program *machine.Program) *Typist { return NewAnnotated(program, program) }

// NewAnnotated is New for a copy of a program to which others are adding
// annotations. Those must speak of a stack only if the written ones do.
func NewAnnotated(written, program *machine.Program) *Typist {
	return &Typist{Memory: logic.NewMemory(program.Set.Dialect), Program: program, reached: make([]reach, len(program.Blocks)), annotations: map[*formulae.Formula]*annotation{},
		hasStack: sync.OnceValue(func() bool { return speaksOfStack(written) })}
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
	t.values, t.events, t.followed, t.at = append(t.values[:0], value{}), t.events[:0], t.followed[:0], at
	t.operations, t.unread, t.runs, t.starts = t.operations[:0], t.unread[:0], 0, t.starts+1
	t.entry = t.annotation(code)
	t.state = state{since: Event{Kind: Annotated, Pos: label}, aside: t.entry.registers, types: &t.entry.types}
	t.open(t.Enter(t.entry.rest, t.entry.free))
	t.run(at)
	return t.Closed()
}

// restart forgets all but the registers of an outline, and returns the rest of it.
func (t *Typist) restart(o *outline, why EventKind) *formulae.Formula {
	t.state = state{since: Event{Kind: why, Pos: t.at.Pos}, aside: o.registers, types: keep(&t.unread, o.types)}
	return o.rest
}

// keep returns a copy of an item in storage. Full storage is left to those that point into it.
func keep[T any](storage *[]T, item T) *T {
	if len(*storage) == cap(*storage) {
		*storage = make([]T, 0, min(2*cap(*storage)+8, 1024))
	}
	*storage = append(*storage, item)
	return &(*storage)[len(*storage)-1]
}

// resume goes on from a precondition, which describes the whole machine.
func (t *Typist) resume(precondition *formulae.Formula, why EventKind) {
	for precondition.Op == formulae.OpExists {
		precondition = t.Unpack(precondition)
	}
	t.open(t.Resume(t.restart(t.outline(precondition), why)))
}

func (t *Typist) open(l logic.Line) { t.Guide.Answer(Request{Kind: Open, Line: l}) }

// At returns the point that is being typed.
func (t *Typist) At() Point { return t.at }

func (t *Typist) point(block, index int) Point {
	b := &t.Program.Blocks[block]
	switch {
	case index < len(b.Code):
		return Point{block, index, b.Code[index].Pos}
	case b.RunsOn:
		return Point{block + 1, Arriving, t.Program.Blocks[block+1].Pos}
	case index > 0:
		return Point{block, index, b.Code[index-1].Pos}
	}
	return Point{block, index, b.Pos}
}

// A snapshot is what a Typist needs, beside the context's mark, to go back.
type snapshot struct {
	state
	values, events, followed int32
}

func (t *Typist) save(s *snapshot) {
	s.state = t.state
	s.values, s.events, s.followed = int32(len(t.values)), int32(len(t.events)), int32(len(t.followed))
}

func (t *Typist) restore(s *snapshot) {
	t.state, t.values, t.events, t.followed = s.state, t.values[:s.values], t.events[:s.events], t.followed[:s.followed]
}

// run types every path from a point on. The judgment ends closed if all are safe.
func (t *Typist) run(at Point) {
	t.runs++
	defer func() { t.runs-- }()
	for !t.Closed() {
		if t.runs == 1 { // no other path waits to go back
			t.Commit()
		}
		t.earn(at)
		if t.at = at; t.Visit != nil && !t.Visit(at) {
			return
		}
		fault := t.try()
		if fault != nil && t.aside != 0 && fault.Kind != Undetermined { // a proof may need a register that it does not ask for
			t.bringBack(t.aside)
			fault = t.try()
		}
		if fault != nil {
			t.rescue(at, fault)
			return
		}
		if at = t.next; t.branch.pending && !t.take(t.branch, at) {
			return
		}
	}
}

// earn pays for a step, out of the allowance if it is the first at its point.
func (t *Typist) earn(at Point) {
	if r := &t.reached[at.Block]; at.Index >= 0 && (r.start != t.starts || int(r.instructions) <= at.Index) {
		r.start, r.instructions = t.starts, int32(at.Index+1)
		t.Fuel += t.Allowance
	}
	t.Spend(1)
}

// try types one point, and takes back all that it did if that has a fault.
func (t *Typist) try() (fault *Fault) {
	typed := false
	t.Save(&t.before.mark)
	t.save(&t.before.snapshot)
	defer func() {
		if typed {
			return
		}
		if r := recover(); r != nil {
			if fault, _ = r.(*Fault); fault == nil {
				panic(r)
			}
			t.Undo(t.before.mark)
			t.restore(&t.before.snapshot)
		}
	}()
	t.step()
	typed = true
	return nil
}

// step types one point, and sets next.
func (t *Typist) step() {
	t.branch.pending = false
	code := t.Program.Blocks[t.at.Block].Code
	switch {
	case t.at.Index == Arriving:
		t.arrive(t.at.Block)
		return
	case t.at.Index == len(code):
		t.fail(Fault{Kind: FallsOff})
	case !t.settled:
		t.settle()
	}
	t.next = t.point(t.at.Block, t.at.Index+1)
	if in := &code[t.at.Index]; in.Opcode == machine.OpHint {
		t.hint(&t.Program.Hints[in.Immediate])
	} else {
		if t.at.Index == 0 || code[t.at.Index-1].Opcode != machine.OpHint {
			t.advice = nil // a compiler's instructions may share a position
		}
		t.Program.Set.Step(t, in)
	}
}

// rescue tries a point again in each case of a choice, or reports its fault.
func (t *Typist) rescue(at Point, fault *Fault) {
	if t.inNullPage(fault) {
		t.Stop()
		return
	}
	for aside := t.aside; aside != 0; aside &= aside - 1 {
		if r := aside.first(); t.isNamed(r) {
			t.bringBack(1 << r)
		}
	}
	choice := t.Guide.Answer(Request{Kind: Rescue, Fault: fault})
	if t.Closed() {
		return
	}
	if choice == 0 {
		t.bringBack(t.aside)
		t.Report(fault)
		return
	}
	t.settled = false
	var saved snapshot
	t.save(&saved)
	t.Cases(choice, func() {
		t.open(choice)
		defer t.refine(choice)()
		t.run(at)
		t.restore(&saved)
	})
}
