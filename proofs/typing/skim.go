package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// Most integers never become part of an address, a bound or a singleton. Skimming
// leaves each int vague: it gets no name, so nothing is computed of it and a test of
// it teaches nothing, until it is compared with what may be a bound. Paths then differ
// so little that they merge (meetings.go). To forget is sound, and any fault ends a skim.

// Skim is like Block and quicker, but proves less and reports no fault. It visits only the first point.
func (t *Typist) Skim(block int) (safe bool) {
	defer func() {
		t.skimming = false
		if r := recover(); r != nil {
			if _, isFault := r.(*Fault); !isFault {
				panic(r)
			}
		}
	}()
	b, at := &t.Program.Blocks[block], t.point(block, 0)
	t.enter(b.Type, at, b.Pos)
	if t.skimming = true; t.Closed() || t.Visit == nil || t.Visit(at) {
		t.skim(at)
	}
	return t.Closed()
}

// errNotSkimmed is the fault of a block that only skimming cannot type.
var errNotSkimmed = new(Fault)

// skim is run, without a way back from a fault.
func (t *Typist) skim(at Point) {
	t.runs++
	for first := len(t.values); !t.Closed(); at = t.next {
		t.reachPoint(at, first)
		if t.step(); t.branch.pending {
			t.skimArm(t.branch)
		}
	}
	t.runs--
}

// skimArm is take. An arm that skips ahead does without what the test says, so that the other can merge with it.
func (t *Typist) skimArm(b branch) {
	code := t.Program.Blocks[b.target.Block].Type
	blind := b.vague || b.target.Block > t.at.Block && code == nil && (b.taken.A.Base != nil || b.taken.B.Base != nil)
	fits := code != nil && t.fitsUnchanged(t.annotation(code)) // whatever the test says
	if !fits {
		t.followArm(b, blind)
	}
	if b.vague {
		t.learnNull(b.test, false)
		return
	}
	if fits || blind {
		t.Assume(b.taken.Not())
	}
	t.learnSigned(b.taken.Not())
}

// followArm skims the arm in which a branch is taken. Unless it is blind, that leaves the case in which it is not.
func (t *Typist) followArm(b branch, blind bool) {
	var saved snapshot
	t.save(&saved)
	next, height := t.next, t.Height()
	arm := func() {
		if t.learnNull(b.test, true); !blind {
			t.learnSigned(b.taken)
		}
		t.skim(b.target)
	}
	if blind && !t.Fork(arm) || !blind && !t.Suppose(b.taken, arm) {
		panic(errNotSkimmed)
	}
	t.restore(&saved)
	t.forgetMeetings(height)
	t.next = next
}

// vague returns a new integer without a name, some of whose bytes may be junk.
func (t *Typist) vague(junk uint8) machine.Value {
	v, handle := t.blank()
	v.vague, v.typ, v.junk = true, formulae.Int, junk
	return handle
}

// isInteger reports whether the low bytes of a value plainly are those of an integer.
func (t *Typist) isInteger(handle machine.Value, width machine.Width) bool {
	v := &t.values[handle]
	return (v.vague || v.exact && v.term.Head() == nil) && v.junk&bytesOf(width) == 0
}

// isVague is isInteger for one that has no name.
func (t *Typist) isVague(handle machine.Value, width machine.Width) bool {
	return t.values[handle].vague && t.values[handle].junk&bytesOf(width) == 0
}

// holdsVague reports whether the integers of a cell get no name.
func (t *Typist) holdsVague(cell *formulae.Formula) bool {
	return t.skimming && (cell.Op == formulae.OpInt || cell.Op == formulae.OpNarrow)
}

// computeVaguely is Compute for two integers, of which one at least is vague.
func (t *Typist) computeVaguely(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	isBound := func(v *value) bool {
		return v.term.Base != nil || !v.vague && t.entry.indexed && (op == machine.Below || op == machine.BelowEqual)
	}
	switch {
	case !op.IsComparison():
	case isBound(&t.values[a]) && t.isVague(b, machine.Word):
		return t.Compute(op, width, a, t.name(b))
	case isBound(&t.values[b]) && t.isVague(a, machine.Word):
		return t.Compute(op, width, t.name(a), b)
	}
	return t.vague(0)
}

// name gives a name to a vague integer, in each register and flag that holds it.
func (t *Typist) name(vague machine.Value) machine.Value {
	named := t.exactly(t.unknown(machine.Word))
	t.replace(vague, named)
	return named
}
