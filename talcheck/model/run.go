package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
)

// A start is all that determines a run.
type start struct {
	semantics.State
	block   int
	initial bool  // the machine's initial layout stands for the state
	reserve int64 // see interp.Options
}

// A run is the interpreter, with a watch on the primitives that it is asked for.
type run struct {
	machine.Machine
	start
	cpu *interp.Machine

	called, jumped bool // by the last instruction
	compared       int  // how often
	// overflowed says that some integer has wrapped, and wrapped that an address
	// may have. Its offset is then right only modulo 2^64.
	overflowed, wrapped bool
	// tests are the first comparisons, from which to steer later runs.
	tests []test
	// reach is how far into a reserve the run has been, and leap is what that
	// was before the first access that went further by more than a guard page.
	reach, leap int64
	reserves    []semantics.Span
	guard       int64
}

// A test is a comparison, and how far its operands were from being equal.
type test struct {
	site
	gap int64
}

// A site is an instruction, and which of its comparisons.
type site struct {
	pos formulae.Pos
	nth int
}

const (
	maxTests  = 32
	maxMemory = 128 << 20 // of one run
)

func begin(program *machine.Program, s start, steps int64) *run {
	r := &run{start: s, guard: program.Set.Dialect.Guard}
	watched, set := *program, *program.Set
	watched.Set = &set
	set.Step = func(m machine.Machine, in *machine.Instruction) {
		r.Machine = m
		program.Set.Step(r, in)
	}
	if options := (interp.Options{Steps: steps, Memory: maxMemory, Reserve: s.reserve, Constants: s.Constants}); s.initial {
		r.cpu = interp.Start(&watched, options)
		r.Memory = r.cpu.Memory()
	} else {
		r.cpu = interp.StartAt(&watched, s.block, semantics.Join(s.Memory, s.Shared), options)
	}
	for _, span := range r.Memory {
		if r.guard != 0 && (span.Start.Offset == semantics.NoStart || span.End == semantics.NoEnd) {
			r.reserves = append(r.reserves, span)
		}
	}
	return r
}

func (r *run) step() interp.Outcome {
	r.called, r.jumped, r.compared = false, false, 0
	return r.cpu.Step()
}

func (r *run) ReturnAddress() machine.Value {
	r.called = true
	return r.Machine.ReturnAddress()
}

func (r *run) Jump(target machine.Value) {
	r.jumped = true
	r.Machine.Jump(target)
}

func (r *run) Compute(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	if op.IsComparison() {
		r.compare(width, a, b)
	}
	result := r.Machine.Compute(op, width, a, b)
	if width == machine.Word && r.guard != 0 && !r.wrapped {
		r.overflowed = r.overflowed || overflows(op, r.cpu.Offset(a), r.cpu.Offset(b))
		r.wrapped = r.overflowed && r.cpu.Value(result).Kind == semantics.IsPlace
	}
	return result
}

func (r *run) Offset(address machine.Value, n int64) machine.Value {
	r.wrapped = r.wrapped || overflows(machine.Add, r.cpu.Offset(address), n)
	return r.Machine.Offset(address, n)
}

// overflows reports whether the exact result of a linear operation may not fit in a word.
func overflows(op machine.Op, a, b int64) bool {
	const most = 1 << 62 // far enough from the edge to allow for rounding
	switch x, y := float64(a), float64(b); op {
	case machine.Add:
		return math.Abs(x+y) > most
	case machine.Sub:
		return math.Abs(x-y) > most
	case machine.Mul:
		return math.Abs(x*y) > most
	case machine.ShiftLeft:
		return math.Abs(math.Ldexp(x, int(b&63))) > most
	}
	return false
}

func (r *run) Divide(width machine.Width, signed bool, high, low, divisor machine.Value) (quotient, remainder machine.Value) {
	if r.compare(width, divisor, r.Integer(0)); signed {
		r.compare(width, divisor, r.Integer(-1))
		r.compare(width, low, r.Integer(1<<(8*width-1)))
	}
	return r.Machine.Divide(width, signed, high, low, divisor)
}

func (r *run) compare(width machine.Width, a, b machine.Value) {
	if r.compared++; len(r.tests) == maxTests || r.compared > 3 {
		return
	}
	t := test{site{r.cpu.Outcome().Pos, r.compared}, width.Signed(r.cpu.Bits(b) - r.cpu.Bits(a))}
	if !slices.ContainsFunc(r.tests, func(u test) bool { return u.site == t.site }) {
		r.tests = append(r.tests, t)
	}
}

func (r *run) Load(address machine.Value, width machine.Width) machine.Value {
	r.touch(address, width)
	return r.Machine.Load(address, width)
}

func (r *run) Store(address machine.Value, width machine.Width, v machine.Value) {
	r.touch(address, width)
	r.Machine.Store(address, width, v)
}

func (r *run) touch(address machine.Value, width machine.Width) {
	for _, reserve := range r.reserves {
		p := r.cpu.Value(address).Place
		if p.Atom != reserve.Start.Atom {
			continue
		}
		depth := reserve.End - p.Offset
		if reserve.End == semantics.NoEnd {
			depth = p.Offset + int64(width) - reserve.Start.Offset
		}
		if depth > r.reach+r.guard && r.leap == 0 {
			r.leap = cmp.Or(r.reach, noReserve)
		}
		r.reach = max(r.reach, depth)
	}
}

// noReserve puts the guard page right at a reserve's edge.
const noReserve = -1
