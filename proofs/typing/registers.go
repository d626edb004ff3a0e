package typing

import (
	"math/bits"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// The machine's memory is that of the context and, separate from it, the
// registers that have been set aside. Most are, so that neither the kernel nor
// the guide spends time on them. One comes back when a proof is about it.

const maxRegisters = 16

type (
	registerSet   uint32
	registerTypes [maxRegisters]*formulae.Formula
)

func (s registerSet) has(r machine.Register) bool { return s>>r&1 != 0 }

func (s registerSet) first() machine.Register {
	return machine.Register(bits.TrailingZeros32(uint32(s)))
}

func (t *Typist) allRegisters() registerSet { return 1<<len(t.Dialect.Registers) - 1 }

func (t *Typist) Register(r machine.Register) machine.Value {
	if t.read = r; t.registers[r] == 0 {
		t.registers[r] = t.firstRead(r)
	}
	return t.registers[r]
}

func (t *Typist) firstRead(r machine.Register) machine.Value {
	place := t.Dialect.Registers[r].Term()
	if t.aside.has(r) && t.isNamed(r) && t.refOrNull(t.types[r]) == nil {
		t.bringBack(1 << r)
	}
	if !t.aside.has(r) {
		return t.fetch(place, machine.Word)
	}
	if t.types[r].Op == formulae.OpSingle && !t.types[r].Term.IsPlace() {
		t.Bound(t.types[r])
	}
	return t.loaded(t.types[r], place)
}

// isNamed reports whether a register that is aside has yet to be read, and its type
// is a definition. The guide may have to take that apart.
func (t *Typist) isNamed(r machine.Register) bool {
	return t.registers[r] == 0 && t.types[r].Op == formulae.OpCall
}

func (t *Typist) SetRegister(r machine.Register, v machine.Value) {
	if r == t.Program.Set.StackPointer && t.flat() {
		t.moveStack(v)
	}
	t.registers[r] = v
	t.written |= 1 << r &^ t.aside
	if t.values[v].cases {
		if t.refOrNull(t.values[v].typ) == nil {
			t.hold(r, v)
		}
	} else if typ := t.values[v].typ; typ != nil && !t.values[v].vague && !t.values[v].exact && hasCases(Reveal(t.Context, typ)) {
		t.reopen(r, typ)
	}
}

func hasCases(typ *formulae.Formula) bool {
	return typ.Op == formulae.OpChoice || typ.Op == formulae.OpExists
}

// reopen hands a register back to the context, which can take its type apart.
func (t *Typist) reopen(r machine.Register, typ *formulae.Formula) {
	if !t.aside.has(r) {
		t.Lose(t.home(r))
	}
	t.registers[r], t.aside, t.written = 0, t.aside&^(1<<r), t.written&^(1<<r)
	t.open(t.Gain(typ, t.Dialect.Registers[r].Term()))
}

// Flush makes the context describe the whole machine as it is now.
func (t *Typist) Flush() {
	t.bringBack(t.aside)
	t.writeBack()
}

// Inspect calls look while the context has a line for each register, and then puts it back.
func (t *Typist) Inspect(look func()) {
	mark, aside := t.Mark(), t.aside
	t.bringBack(aside)
	look()
	t.Undo(mark)
	t.aside = aside
}

// writeBack brings the context up to date on the registers that it has.
func (t *Typist) writeBack() {
	for ; t.written != 0; t.written &= t.written - 1 {
		r := t.written.first()
		t.Memory.Store(t.home(r), t.typeOf(t.registers[r]))
	}
}

// bringBack gives each of some registers that are aside a line, and returns the last.
func (t *Typist) bringBack(registers registerSet) (l logic.Line) {
	for t.aside &^= registers; registers != 0; registers &= registers - 1 {
		r := registers.first()
		l = t.Gain(t.typeIn(r), t.Dialect.Registers[r].Term())
	}
	return l
}

// setAside takes from a context that has just been opened the registers that definitions have brought in.
func (t *Typist) setAside() {
	others := t.allRegisters() &^ t.aside
	if others != 0 {
		t.types = t.unread.Keep(*t.types)
	}
	for ; others != 0; others &= others - 1 {
		r := others.first()
		if l := t.RunAt(t.Dialect.Registers[r].Term()); l != 0 && t.Formula(l).IsType() && !isCompound(t.Formula(l)) {
			t.types[r], t.aside = t.Formula(l), t.aside|1<<r
			t.Lose(l)
		}
	}
}

// boundRegisters learns that the integers which name the registers that are aside are words.
func (t *Typist) boundRegisters() {
	for aside := t.aside; aside != 0; aside &= aside - 1 {
		if typ := t.types[aside.first()]; typ.Op == formulae.OpSingle && typ.Term.Head() == nil {
			t.Bound(typ)
		}
	}
}

// typeIn returns the type of a register that is aside.
func (t *Typist) typeIn(r machine.Register) *formulae.Formula {
	if t.registers[r] == 0 {
		return t.types[r]
	}
	return t.typeOf(t.registers[r])
}

// home returns the line that is exactly a register.
func (t *Typist) home(r machine.Register) logic.Line {
	if t.aside.has(r) {
		return t.bringBack(1 << r)
	}
	place, size := t.Dialect.Registers[r].Term(), formulae.Number(t.Dialect.Word)
	l := t.Guide.Answer(Request{Kind: Write, Place: place, Size: size})
	if _, ok := t.covers(l, place, size); !ok || t.Size(t.Formula(l)) != size {
		t.fail(Fault{Kind: NotOwned, Place: place, Size: size.Offset, Writing: true})
	}
	return l
}
