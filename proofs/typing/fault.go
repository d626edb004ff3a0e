package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A Fault is the reason why a point has no type. Its kind says which of the
// other fields are set.
type Fault struct {
	Kind    FaultKind
	At      Point
	Value   Description
	Place   formulae.Term
	Size    int64
	Writing bool
	Type    *formulae.Formula
	Fact    logic.Fact
	Block   int // the label that is jumped to, or -1
	Hint    *machine.Hint
}

// A FaultKind is what went wrong.
type FaultKind uint8

const (
	NoInteger    FaultKind = iota // Value
	NoAddress                     // Value
	NoCode                        // Value
	NoCondition                   // Value
	NoRegion                      // Value
	NotLive                       // the region that is Place, or that Size places at Place are in
	NotOwned                      // Size places at Place
	WrongElement                  // Value, written at Place in an array of Type
	NoStack                       // the stack pointer would be Value
	Overflow                      // a finite stack does not reach to Place
	BelowStack                    // Place, written while the stack is not described
	BadDivision                   // Fact is not known
	Mismatch                      // the precondition of Block, of Value or of Hint does not hold
	BadHint                       // Hint
	FallsOff
	Loop         // through Block, which has no annotation
	Undetermined // which of several cases holds at Place
	WrongField   // Value, written in a shared cell of Type; if Writing, over Size places of it
	PastFields   // Size places, at the offset Place from a pointer of Type
	SharedStack  // Place
	NotShareable // Place is not owned
	WrongShare   // Place holds Value, and is to be shared as Type
	NotReturned  // the debt Type, seen from Place
)

func (t *Typist) fail(fault Fault) {
	fault.At = t.at
	panic(&fault)
}

// A Description says what is known of a value, and where it came from.
type Description struct {
	Type     *formulae.Formula
	Register *formulae.Var // a register that holds it, or nil
	Origin   formulae.Pos  // the instruction that made or loaded it
	Junk     uint8         // a bit for each byte that is junk
	Cause    Cause         // why it is junk, if it is
	Source   formulae.Term // the place that it was loaded from, or 0
}

// A Cause is where junk came from.
type Cause uint8

const (
	Loaded      Cause = iota // from Source
	Undefined                // an instruction made it
	Truncated                // from part of a place, a label or a value of unknown type
	Computed                 // by arithmetic on one of those
	Unannotated              // from a label that has no type
)

// Describe returns what is known of a value.
func (t *Typist) Describe(handle machine.Value) Description {
	v := &t.values[handle]
	d := Description{Type: t.typeOf(handle), Junk: v.junk, Origin: v.origin, Cause: v.cause, Source: v.source}
	if from := v.source.Head(); from != nil && from.Register != 0 && t.since.Kind == Returned && v.origin < t.since.Pos {
		d.Source = null // a call has since kept the value, but not that register
	}
	for r, register := range t.Dialect.Registers {
		if t.registers[r] == handle && (d.Register == nil || t.read == machine.Register(r)) {
			d.Register = register
		}
	}
	return d
}

// An Event is something that an earlier line did to the formula.
type Event struct {
	Kind  EventKind
	Pos   formulae.Pos
	Place formulae.Term
	Size  int64
}

// An EventKind is what happened.
type EventKind uint8

const (
	Annotated EventKind = iota // the formula was taken from an annotation
	Returned                   // or from the continuation of a call
	Stored                     // Size places at Place were written
	Erased                     // or left holding junk
	Released                   // the stack pointer rose to Place
	Allocated                  // Size cells at Place
	Created                    // the region Place
	Ended                      // the region Place
	Shared                     // Size places at Place
)

// Events returns what has happened to memory on this path, the oldest first.
func (t *Typist) Events() []Event { return t.events }

// Since returns the event that last replaced the whole formula.
func (t *Typist) Since() Event { return t.since }

// Origin describes the value in a register, if this path has touched it.
func (t *Typist) Origin(r machine.Register) (d Description, ok bool) {
	if t.registers[r] == 0 {
		return d, false
	}
	return t.Describe(t.registers[r]), true
}

func (t *Typist) note(kind EventKind, place formulae.Term, size int64) {
	if !t.skimming {
		t.events = append(logic.Roomy(t.events), Event{kind, t.at.Pos, place, size})
	}
}
