package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// This file follows the paths of a block, one point after another.

// A Point is a place in a program: an instruction, the end of a block, or
// with Index Arriving, its label.
type Point struct {
	Block, Index int
	Pos          formulae.Pos // what to blame: the instruction, or the jump that arrives
}

// Arriving is the Index of a point at which a label is being jumped to.
const Arriving = -1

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
	for first := len(t.values); !t.Closed(); {
		if t.reachPoint(at, first); t.Visit != nil && !t.Visit(at) {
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

// A reach says how many instructions of a block have been typed, since which start.
type reach struct {
	start, instructions int32
	followed            int32 // where the path first followed its label, if it has
	met                 int32 // its latest meeting, if it has one
}

// reachPoint pays for a step, out of the allowance if it is the first at its point.
// It frees what storage it can; other paths need the values before first.
func (t *Typist) reachPoint(at Point, first int) {
	if t.at = at; t.runs == 1 { // no other path waits to go back
		t.Commit()
	}
	if first = max(first, int(t.lastMarked)+1); len(t.values)-first >= manyValues {
		t.sweep(first)
	}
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
	t.branch.pending, t.nullTest.result = false, 0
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
