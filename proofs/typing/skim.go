package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// Most integers never become part of an address, a bound or a singleton. Skimming
// types a block as if none did: it gives no name to an int, so it computes nothing
// of it and learns nothing from a test of it. Paths then differ so little that they
// merge where they meet. To forget is sound, and skimming ends at the first fault.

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

// skimArm is take.
func (t *Typist) skimArm(b branch) {
	var saved snapshot
	t.save(&saved)
	next, arm := t.next, func() { t.skim(b.target) }
	if b.blind && !t.Fork(arm) || !b.blind && !t.Suppose(b.taken, arm) {
		t.fail(Fault{Kind: FallsOff})
	}
	t.restore(&saved)
	t.next = next
}

// someInteger is the handle of every vague value that has no junk.
const someInteger machine.Value = 1

// errVague is the fault of asking which integer a vague one is.
var errVague = &Fault{Kind: NoInteger}

// vague returns an integer without a name, some of whose bytes may be junk.
func (t *Typist) vague(junk uint8) machine.Value {
	if junk == 0 {
		return someInteger
	}
	return t.new(value{vague: true, typ: formulae.Int, junk: junk, cause: Undefined})
}

// isInteger reports whether the bytes of v that are not junk are those of an integer.
func (v *value) isInteger() bool { return v.vague || v.exact && v.term.Head() == nil }

// isInteger reports whether the low bytes of a value plainly are those of an integer.
func (t *Typist) isInteger(v machine.Value, width machine.Width) bool {
	return v == someInteger || t.values[v].isInteger() && t.values[v].junk&bytesOf(width) == 0
}

// areVague reports whether the low bytes of two values are integers, and one is vague.
func (t *Typist) areVague(a, b machine.Value, width machine.Width) bool {
	return t.skimming && (t.values[a].vague || t.values[b].vague) && t.isInteger(a, width) && t.isInteger(b, width)
}

// holdsVague reports whether the integers of a cell get no name.
func (t *Typist) holdsVague(cell *formulae.Formula) bool {
	return t.skimming && (cell.Op == formulae.OpInt || cell.Op == formulae.OpNarrow)
}

// A meeting is the formula with which a path went on from a label that has no annotation.
type meeting struct {
	block int
	stamp logic.Stamp
	aside registerSet
	types *registerTypes
}

// meet gives a label the present formula as its annotation, without constants and
// flags. If that entails the one that an earlier path gave it, the path ends here.
func (t *Typist) meet(block int) {
	t.writeBack()
	i := &t.reached[block].met
	if int(*i) < len(t.meetings) && t.meetings[*i].block == block && t.entails(&t.meetings[*i]) {
		t.Stop()
		return
	}
	types := keep(&t.unread, *t.types)
	for r, v := range t.registers {
		switch {
		case v == 0 || !t.aside.has(machine.Register(r)):
		case t.isInteger(v, machine.Word) && t.values[v].term.Base == nil:
			types[r] = formulae.Int
		default:
			types[r] = t.typeOf(v)
		}
	}
	t.registers, t.types, t.flags = [maxRegisters]machine.Value{}, types, [3]machine.Flags{}
	*i, t.meetings = int32(len(t.meetings)), append(t.meetings, meeting{block, t.Stamp(), t.aside, types})
}

func (t *Typist) entails(m *meeting) bool {
	if m.stamp != t.Stamp() || m.aside != t.aside {
		return false
	}
	for aside := t.aside; aside != 0; aside &= aside - 1 {
		if r := aside.first(); !t.holds(r, m.types[r]) {
			return false
		}
	}
	return true
}
