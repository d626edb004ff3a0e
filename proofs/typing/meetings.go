package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A meeting is the annotation that a skim gave to a label without one: the context as
// it then was, and a type for each register that is aside. The code from there on has
// been typed under it, or is being. So any path whose formula entails it can end there.
type meeting struct {
	block    int
	previous int32 // the label's meeting before this one
	stamp    logic.Stamp
	height   int // of its facts, which are still the lowest of the context's
	aside    registerSet
	types    *registerTypes
	naturals registerSet // whose singleton stands for any word that is not negative
}

// forgetMeetings drops those that rest on facts above a height, when those have been undone.
func (t *Typist) forgetMeetings(height int) {
	for len(t.meetings) > 0 && t.meetings[len(t.meetings)-1].height > height {
		last := &t.meetings[len(t.meetings)-1]
		t.reached[last.block].met, t.meetings = last.previous, t.meetings[:len(t.meetings)-1]
	}
}

// meet ends a path at a label's meeting, or else goes on from a new one that includes it. The
// path may be there again, on another round of a loop, and may be looping back to its head.
func (t *Typist) meet(block int, again, looping bool) {
	t.writeBack()
	earlier := t.meetingAt(block)
	var unmet registerSet
	if earlier != nil {
		if unmet = t.unmetOf(earlier); unmet == 0 {
			t.Stop()
			return
		}
	} else if looping {
		panic(errNotSkimmed)
	}
	if again && !looping { // the head has widened what needs it, and named its counters anew
		earlier, unmet = nil, 0
	}
	m := meeting{block: block, previous: t.reached[block].met, stamp: t.Stamp(), height: t.Height(), aside: t.aside, types: t.unread.Keep(*t.types)}
	for aside := t.aside; aside != 0; aside &= aside - 1 {
		switch r := aside.first(); {
		case earlier == nil && t.registers[r] == 0:
		case earlier == nil && t.holdsConstant(r) && t.entry.indexed && t.holdsNatural(r), earlier != nil && (earlier.naturals &^ unmet).has(r):
			m.types[r], m.naturals = t.Arena().Leaf(formulae.OpSingle, t.Define(naturals, nil)), m.naturals|1<<r
		case earlier == nil && t.holdsConstant(r), unmet.has(r) && t.holds(r, formulae.Int):
			m.types[r] = formulae.Int
		case unmet.has(r) && looping: // it might change on every round
			panic(errNotSkimmed)
		case earlier == nil || unmet.has(r) || earlier.types[r].Op == formulae.OpSingle:
			m.types[r] = t.typeIn(r)
		default:
			m.types[r] = earlier.types[r]
		}
	}
	t.registers, t.types, t.flags = [maxRegisters]machine.Value{}, m.types, [3]machine.Flags{}
	t.reached[block].met, t.meetings = int32(len(t.meetings)), append(t.meetings, m)
}

// meetingAt returns a label's latest meeting, if that is about the present memory.
func (t *Typist) meetingAt(block int) *meeting {
	if i := int(t.reached[block].met); i < len(t.meetings) {
		if m := &t.meetings[i]; m.block == block && m.stamp == t.Stamp() && m.aside == t.aside {
			return m
		}
	}
	return nil
}

// unmetOf returns the registers that may lack the types that a meeting gives them.
func (t *Typist) unmetOf(m *meeting) (unmet registerSet) {
	for aside := t.aside; aside != 0; aside &= aside - 1 {
		switch r := aside.first(); {
		case t.registers[r] == 0 && t.types[r] == m.types[r]: // as most are
		case m.naturals.has(r) && !t.holdsNatural(r), !m.naturals.has(r) && !t.holds(r, m.types[r]):
			unmet |= 1 << r
		}
	}
	return unmet
}

func (t *Typist) holdsConstant(r machine.Register) bool {
	v := t.registers[r]
	return t.isInteger(v, machine.Word) && t.values[v].term.Base == nil
}

func (t *Typist) holdsNatural(r machine.Register) bool {
	typ := t.typeIn(r)
	return typ.Op == formulae.OpSingle && typ.Term.Head() == nil && t.Plainly(logic.Fact{Op: formulae.OpLessEqual, B: typ.Term})
}
