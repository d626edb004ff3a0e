package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/semantics/machine"
)

// Many jumps are made with the memory that their block started with. Whether that
// fits the target is then a question about two annotations, and is asked once.

// A leap is a jump from one annotation to another, with nothing done in between.
type leap struct{ from, to *annotation }

// maxLeaps bounds how many a typist remembers, and leapSteps what each may take.
const maxLeaps, leapSteps = 1 << 16, 1 << 20

// fitsUnchanged closes the judgment if the memory and the registers on which a target's
// witnesses depend are as the block found them, and then fitted it.
func (t *Typist) fitsUnchanged(to *annotation) bool {
	from := t.entry
	if t.Stamp() != t.entered || from.start == nil || t.aside != t.allRegisters() || from.aside != t.aside || to.registers != t.aside || t.advice != nil {
		return false
	}
	for open := to.open; open != 0; open &= open - 1 {
		if r := open.first(); !t.stillHas(r, from.opened[r]) {
			return false
		}
	}
	fits, known := t.leaps[leap{from, to}]
	if !known {
		if len(t.leaps) == maxLeaps {
			clear(t.leaps)
		}
		fits = t.tryLeap(from, to)
		t.leaps[leap{from, to}] = fits
	}
	for others := to.registers &^ to.open &^ to.blank; fits && others != 0; others &= others - 1 {
		fits = t.holds(others.first(), to.types[others.first()])
	}
	if fits {
		t.Stop()
	}
	return fits
}

// tryLeap works in a context of its own, without the solver. So a block's steps
// and its certificate do not depend on which other blocks came before it.
func (t *Typist) tryLeap(from, to *annotation) bool {
	defer func() {
		if r := recover(); r == logic.ErrFuel || r == logic.ErrNesting {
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
	for open := to.open; open != 0; open &= open - 1 {
		t.cells = append(t.cells, logic.Cell{Have: from.opened[open.first()], Want: to.types[open.first()]})
	}
	t.leaping.Fuel = leapSteps
	t.leaping.Restart(from.start)
	t.leaping.Arena().Recycle()
	return t.leaping.Fits(t.pattern(&to.outline), t.cells)
}

// stillHas reports whether a register that is aside has a type, with no need of proof.
func (t *Typist) stillHas(r machine.Register, typ *formulae.Formula) bool {
	if t.registers[r] == 0 {
		return t.types[r] == typ
	}
	v := &t.values[t.registers[r]]
	return typ.Op == formulae.OpSingle && v.exact && v.junk == 0 && v.term == typ.Term
}
