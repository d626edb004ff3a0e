package model

import (
	"context"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
)

// limits bound the runs from one label.
type limits struct {
	runs    int   // states to start from
	steps   int64 // instructions in a run
	jumps   int   // annotations that a run is checked against
	skipped int   // instructions at the start of a run whose formulae need no confirming
	samples int   // memories that are kept at each point, to confirm the checker's formula
}

// largest is the most spans in a memory that is compared with a formula.
const largest = 300

// An explorer runs a program from one label.
type explorer struct {
	program *machine.Program
	model   semantics.Model
	statics semantics.Memory // the program's constant data
	limits
	Coverage
	reached map[formulae.Pos]bool
	steered map[site]int        // how often each comparison has been steered from
	met     map[site]bool       // the comparisons that have had equal operands
	samples map[point][]*sample // nil unless the checker's formulae are to be confirmed
	found   *finding            // the first in their order
}

// A point is a typing.Point without its position.
type point struct{ block, index int }

// A sample is a memory that a run had at a point.
type sample struct {
	finding
	memory  semantics.Memory
	store   semantics.StoreTyping
	verdict semantics.Verdict
}

func newExplorer(program *machine.Program, statics semantics.Memory, l limits, accepted bool) *explorer {
	e := &explorer{program: program, statics: statics, limits: l, reached: map[formulae.Pos]bool{}, steered: map[site]int{}, met: map[site]bool{}}
	e.model = semantics.Model{Dialect: program.Set.Dialect, Program: program, Bounds: semantics.Bounds{Steps: 4000, Depth: 1}}
	// A return address has no annotation. It is judged by running on from it.
	e.model.Code = func(label semantics.Label, _ semantics.Closure) semantics.Verdict {
		if label.Resume > 0 || label.Block == semantics.Outside && label.Annotation == nil {
			return semantics.Yes
		}
		return semantics.Unknown
	}
	if accepted {
		e.samples = map[point][]*sample{}
	}
	return e
}

// modelOf returns the model with the constants of the program and of a state, and a store typing.
func (e *explorer) modelOf(s semantics.State, store semantics.StoreTyping) semantics.Model {
	model := e.model
	model.Store = store
	model.Constants = semantics.Join(s.Constants, e.statics.Without(s.Constants))
	return model
}

// try runs from a state, and again with the reserve that would make a leap miss
// the guard page. It reports whether the first run reached a new instruction,
// or was the first to find some operands equal.
func (e *explorer) try(ctx context.Context, s start, sampled bool) (r *run, novel bool) {
	before := len(e.reached) + len(e.met)
	if r = e.follow(ctx, s, sampled); r.leap != 0 {
		s.reserve = r.leap
		e.follow(ctx, s, false)
	}
	for _, t := range r.tests {
		if t.gap == 0 {
			e.met[t.site] = true
		}
	}
	return r, len(e.reached)+len(e.met) > before
}

// watchedSteps is how long a run is followed one instruction at a time.
const watchedSteps = 100_000

// follow makes one run, and checks its memory at the annotations that it meets.
func (e *explorer) follow(ctx context.Context, s start, sampled bool) *run {
	r := begin(e.program, s, e.steps)
	t := trail{explorer: e, run: r, valuation: s.Valuation, store: slices.Clip(s.Store), jumps: e.jumps, typed: sampled && e.samples != nil}
	if s.initial {
		t.arrive(s.block, e.program.Blocks[s.block].Pos)
	}
	outcome := r.cpu.Outcome()
	for moves := 0; outcome.Status == interp.Running && moves < watchedSteps; moves++ {
		outcome = t.step()
	}
	outcome = r.cpu.Run(ctx)
	e.Runs, e.Steps = e.Runs+1, e.Steps+outcome.Steps
	switch outcome.Status {
	case interp.Stuck:
		e.report(finding{kind: stuck, start: r.start, steps: outcome.Steps, pos: outcome.Pos, outcome: outcome})
	case interp.Left:
		if t.jumps++; outcome.Label.Annotation != nil {
			t.check(*outcome.Label.Annotation, outcome.Pos, "the code type of its target")
		}
	case interp.Halted, interp.Aborted:
		t.checkStore(outcome.Pos)
	case interp.OutOfSteps, interp.OutOfMemory:
		e.CutOff++
	}
	return r
}

// A trail is what is known of a run that is under way.
type trail struct {
	*explorer
	run       *run
	valuation semantics.Valuation // of the variables that local labels may mention
	jumps     int                 // the checks that are left
	store     semantics.StoreTyping
	// typed says that the run is on a path that the checker follows from the
	// first label. It leaves that path at a call, and is back when it reaches
	// resume with the stack pointer that it had.
	typed  bool
	resume point
	stack  semantics.Value
}

func (t *trail) step() interp.Outcome {
	cpu := t.run.cpu
	block, index := cpu.Position()
	var in machine.Instruction
	var stack semantics.Value
	if code := t.program.Blocks[block].Code; index < len(code) {
		in = code[index]
		t.reached[in.Pos] = true
		if t.typed {
			t.sample(point{block, index}, in.Pos)
			stack = cpu.Register(t.program.Set.StackPointer)
		}
		if in.Opcode == machine.OpHint {
			t.hint(&t.program.Hints[in.Immediate], in.Pos)
		}
	}
	outcome := t.run.step()
	to, at := cpu.Position()
	switch {
	case outcome.Status != interp.Running:
	case t.run.called && t.typed:
		t.typed, t.resume, t.stack = false, point{block, index + 1}, stack
		fallthrough
	case at == 0:
		pos := in.Pos
		if pos == 0 {
			pos = t.program.Blocks[to].Pos
		}
		if t.typed && t.program.Blocks[to].Type != nil && (!t.run.jumped || in.Operands[0].Kind == machine.Label) {
			t.sample(point{to, typing.Arriving}, pos)
		}
		if at == 0 {
			t.arrive(to, pos)
		}
	case t.run.jumped:
		t.valuation = nil
		if t.typed = t.resume == (point{to, at}) && t.stack.Equal(cpu.Register(t.program.Set.StackPointer)); t.typed {
			t.resume = point{}
		}
	}
	return outcome
}

// hint checks an assertion, or takes note of cells that are shared.
func (t *trail) hint(h *machine.Hint, pos formulae.Pos) {
	switch {
	case h.Kind == machine.Assert:
		t.check(semantics.Closure{Formula: h.Formula, Valuation: t.valuation}, pos, "the assertion")
	case h.Kind == machine.Share:
		t.share(t.run.cpu.Register(machine.Register(h.Formula.Term.Head().Register-1)), h.Formula.Parts)
	}
}

// share extends the store typing.
func (t *trail) share(pointer semantics.Value, fields []*formulae.Formula) {
	if pointer.Kind != semantics.IsPlace || len(t.store) > largest {
		return
	}
	set, region := t.program.Set, pointer.Place.Parent()
	if set.Regions == nil {
		region = semantics.Path(set.Heap)
	}
	for i, field := range fields {
		place := pointer.Place.Plus(int64(i) * set.Dialect.Word)
		t.store = append(t.store, semantics.SharedCell{Place: place, Region: region, Type: semantics.Closure{Formula: field, Valuation: t.valuation}})
	}
}

// memory returns what formulae describe, unless it is too large to compare with one.
func (t *trail) memory() (m semantics.Memory, ok bool) {
	if len(t.store) > largest || t.run.cpu.Size() > 8*largest+len(t.statics) {
		return nil, false
	}
	if m = t.run.cpu.Memory(); len(m) > largest {
		return nil, false
	}
	return m.Without(t.store.Places(t.program.Set.Dialect)), true
}

// arrive checks the annotation of a label that control has reached.
func (t *trail) arrive(block int, pos formulae.Pos) {
	b := &t.program.Blocks[block]
	if b.Type == nil {
		return
	}
	if t.typed = false; t.run.jumped && t.run.called || t.valuation != nil && len(freeIn(b.Type, nil)) == 0 {
		t.valuation = nil // the variables are bound anew
	}
	t.check(semantics.Closure{Formula: b.Type.Body(), Valuation: t.valuation}, pos, "the annotation of "+b.Name)
}

// check reports a memory that surely does not fit a precondition.
func (t *trail) check(precondition semantics.Closure, pos formulae.Pos, what string) {
	if t.jumps--; t.jumps < 0 {
		return
	}
	verdict := semantics.Unknown
	if memory, ok := t.memory(); ok {
		closed := formulae.Exists(freeIn(precondition.Formula, precondition.Valuation), precondition.Formula)
		verdict = t.modelOf(t.run.State, t.store).Fits(memory, semantics.Closure{Formula: closed, Valuation: precondition.Valuation})
		t.checkStore(pos)
	} else {
		t.jumps = 0
	}
	if t.run.wrapped {
		verdict = max(verdict, semantics.Unknown)
	}
	if !t.Jumps.count(verdict) {
		t.jumps = 0
		f := t.here(misfit, pos)
		f.what, f.formula = what, precondition.Formula
		t.report(f)
	}
}

// checkStore reports a shared cell that surely does not have its type.
func (t *trail) checkStore(pos formulae.Pos) {
	if len(t.store) == 0 || len(t.store) > largest || t.run.wrapped {
		return
	}
	if cell, broken := t.modelOf(t.run.State, t.store).Broken(t.run.cpu.Memory()); broken {
		f := t.here(misfit, pos)
		f.what, f.formula = "the type of the shared cell "+cell.Place.String(), cell.Type.Formula
		t.report(f)
	}
}

func (t *trail) sample(at point, pos formulae.Pos) {
	if len(t.samples[at]) < t.limits.samples && (at.block != t.run.block || at.index >= t.skipped) {
		if memory, ok := t.memory(); ok {
			t.samples[at] = append(t.samples[at], &sample{finding: t.here(falsehood, pos), memory: memory, store: t.store})
			t.checkStore(pos)
		} else {
			t.typed = false
		}
	}
}

func (t *trail) here(k kind, pos formulae.Pos) finding {
	return finding{kind: k, start: t.run.start, steps: t.run.cpu.Outcome().Steps, pos: pos}
}
