package typing

import (
	"errors"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/semantics/machine"
)

// Many jumps are made with the memory that their block started with. Whether that
// fits the target is then a question about two annotations, and is asked once.

// A leap is a jump from one annotation to another, with nothing done in
// between but to put other integers in some registers, its counters.
type leap struct {
	to       *annotation
	counters registerSet
	fits     bool // provided that some facts hold
	provided []logic.Fact
}

// maxLeaps bounds how many an annotation remembers, and leapSteps what each may take.
const maxLeaps, leapSteps = 64, 1 << 14

// standIns are the counters' integers in a leap, of which nothing is known. They are indexed by register.
var standIns = func() (vars [maxRegisters]*formulae.Var) {
	for r := range vars {
		vars[r] = formulae.NewVar("counter", formulae.KindInteger)
		vars[r].Index = int32(r)
	}
	return vars
}()

// fitsUnchanged reports whether the machine plainly fits a target by a leap.
func (t *Typist) fitsUnchanged(to *annotation) bool {
	counters, ok := t.countersFor(to)
	if !ok {
		return false
	}
	for others := to.registers &^ to.open &^ to.blank; others != 0; others &= others - 1 {
		if !t.holds(others.first(), to.types[others.first()]) {
			return false
		}
	}
	jump := t.leapTo(to, counters)
	counted := func(v *formulae.Var) (arg formulae.Arg, replaced bool) {
		if r := formulae.IndexOf(standIns[:], v); r >= 0 {
			arg.Term, replaced = t.termIn(machine.Register(r))
		}
		return arg, replaced
	}
	for _, f := range jump.provided {
		if !t.Plainly(logic.Fact{A: f.A.Apply(counted), Op: f.Op, B: f.B.Apply(counted)}) {
			return false
		}
	}
	return jump.fits
}

// countersFor reports whether a jump is a leap. It looks at the registers on which the target's witnesses depend.
func (t *Typist) countersFor(to *annotation) (counters registerSet, ok bool) {
	from := t.entry
	if t.Stamp() != t.entered || from.start == nil || t.aside != t.allRegisters() || from.aside != t.aside || to.registers != t.aside || t.advice != nil {
		return 0, false
	}
	for open := to.open; open != 0; open &= open - 1 {
		r := open.first()
		if t.registers[r] == 0 && t.types[r] == from.opened[r] {
			continue
		}
		switch term, exact := t.termIn(r); {
		case exact && from.opened[r].Op == formulae.OpSingle && from.opened[r].Term == term:
		case exact && term.Head() == nil:
			counters |= 1 << r
		default:
			return 0, false
		}
	}
	return counters, true
}

// termIn returns the word in a register that is aside, if that is known with no need of proof.
func (t *Typist) termIn(r machine.Register) (term formulae.Term, exact bool) {
	if t.registers[r] == 0 {
		return t.types[r].Term, t.types[r].Op == formulae.OpSingle
	}
	v := &t.values[t.registers[r]]
	return v.term, v.exact && v.junk == 0
}

// leapTo returns a leap from the block's own annotation.
func (t *Typist) leapTo(to *annotation, counters registerSet) *leap {
	from := t.entry
	for i := range from.leaps {
		if known := &from.leaps[i]; known.to == to && known.counters == counters {
			return known
		}
	}
	from.leaps = append(from.leaps[:len(from.leaps)%maxLeaps], leap{to: to, counters: counters})
	jump := &from.leaps[len(from.leaps)-1]
	t.tryLeap(jump)
	return jump
}

// tryLeap works in a context of its own, without the solver. So a block's steps
// and its certificate do not depend on which other blocks came before it.
func (t *Typist) tryLeap(jump *leap) {
	defer func() {
		r := recover()
		if err, _ := r.(error); errors.Is(err, logic.ErrFuel) {
			t.leaping = logic.Memory{} // it was left in the middle of a rule
		} else if r != nil {
			panic(r)
		}
	}()
	if t.leaping.Context == nil {
		t.leaping = logic.NewMemory(t.Dialect)
		t.leaping.Solver = func([]linear.Constraint) *linear.Refutation { return nil }
	}
	t.cells = t.cells[:0]
	for open := jump.to.open; open != 0; open &= open - 1 {
		r := open.first()
		cell := logic.Cell{Have: t.entry.opened[r], Want: jump.to.types[r]}
		if jump.counters.has(r) {
			cell.Have = formulae.Single(standIns[r].Term())
		}
		t.cells = append(t.cells, cell)
	}
	t.leaping.Fuel = leapSteps
	t.leaping.Restart(t.entry.start)
	t.leaping.Arena().Recycle()
	jump.provided, jump.fits = t.leaping.FitsProvided(t.pattern(&jump.to.outline), t.cells)
}
