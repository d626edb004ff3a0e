package typing

import (
	"math/bits"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

func (t *Typist) Register(r machine.Register) machine.Value {
	if t.read = r; t.registers[r] == 0 {
		t.registers[r] = t.fetch(t.Dialect.Registers[r].Term(), machine.Word)
	}
	return t.registers[r]
}

func (t *Typist) SetRegister(r machine.Register, v machine.Value) {
	if r == t.Program.Set.StackPointer && t.flat() {
		t.moveStack(v)
	}
	t.registers[r] = v
	t.written |= 1 << r
	if t.values[v].cases {
		t.hold(r, v)
	} else if typ := t.values[v].typ; typ != nil && !t.values[v].exact && hasCases(Reveal(t.Context, typ)) {
		t.reopen(r, typ)
	}
}

func hasCases(typ *formulae.Formula) bool {
	return typ.Op == formulae.OpChoice || typ.Op == formulae.OpExists
}

// reopen hands a register back to the context, which can take its type apart.
func (t *Typist) reopen(r machine.Register, typ *formulae.Formula) {
	place := t.Dialect.Registers[r].Term()
	t.Lose(t.home(place))
	t.registers[r] = 0
	t.written &^= 1 << r
	t.Guide.Answer(Request{Kind: Open, Line: t.Gain(typ, place)})
}

// Flush brings the context up to date on every register.
func (t *Typist) Flush() {
	for ; t.written != 0; t.written &= t.written - 1 {
		r := bits.TrailingZeros32(t.written)
		t.Memory.Store(t.home(t.Dialect.Registers[r].Term()), t.typeOf(t.registers[r]))
	}
}

// home returns the line that is exactly a register.
func (t *Typist) home(place formulae.Term) logic.Line {
	size := formulae.Number(t.Dialect.Word)
	l := t.Guide.Answer(Request{Kind: Write, Place: place, Size: size})
	if _, ok := t.covers(l, place, size); !ok || t.Size(t.Formula(l)) != size {
		t.fail(Fault{Kind: NotOwned, Place: place, Size: size.Offset, Writing: true})
	}
	return l
}

// In flat memory a signal handler may write below the stack pointer at any
// time. So the formula keeps a reserve there, which holds only junk.

// settle looks for that reserve, when the formula has come from an annotation.
func (t *Typist) settle() {
	t.settled = true
	if !t.flat() || t.Program.Set.StackPointer == machine.NoRegister {
		return
	}
	t.stack = 0
	if top, ok := t.term(t.Register(t.Program.Set.StackPointer)); ok && top.Head() != nil {
		t.findStack(top)
	}
}

func (t *Typist) findStack(top formulae.Term) bool {
	if !t.isStack(t.stack, top) {
		if t.stack = t.Guide.Answer(Request{Kind: Reserve, Place: top}); !t.isStack(t.stack, top) {
			t.stack = 0
		}
	}
	return t.stack != 0
}

func (t *Typist) isStack(l logic.Line, top formulae.Term) bool {
	return t.Has(l) && t.Formula(l).Op == formulae.OpBelow && t.Same(t.Place(l), top)
}

// moveStack moves the reserve's edge to a new stack pointer.
func (t *Typist) moveStack(v machine.Value) {
	top, ok := t.term(v)
	if t.Has(t.stack) && top.SameBase(t.Place(t.stack)) && top.Offset > t.Place(t.stack).Offset {
		t.note(Released, top, 0)
	}
	if guarded := t.stack != 0; !ok || top.Head() == nil || !t.findStack(top) && !t.moveOnFiniteStack(top, guarded) {
		t.fail(Fault{Kind: NoStack, Value: t.describe(v), Place: top})
	}
}

// keepStack gives back to the reserve any cell that a store has taken from it. On
// a finite stack it forgets what was stored below the pointer.
func (t *Typist) keepStack(stored formulae.Term, width machine.Width) {
	if t.stack != 0 {
		t.moveStack(t.Register(t.Program.Set.StackPointer))
	} else if t.Program.FiniteStacks && t.belowStack(stored) {
		t.update(stored, width, t.Junk())
	}
}

// An annotation need not describe the stack, but a jump to it may then have
// taken cells from the reserve. Those hold junk, so any other cell is safe, and
// so are all in a program that never speaks of such a reserve.

func (t *Typist) requireAboveStack(place formulae.Term, width machine.Width) {
	if !t.hasStack() || t.onFiniteStack() {
		return
	}
	old := t.values[t.fetch(place, width)]
	if old.junk&bytesOf(width) != 0 || !old.exact && !t.ExcludesJunk(old.typ) {
		t.fail(Fault{Kind: BelowStack, Place: place, Size: t.size(width), Writing: true})
	}
}

func (t *Typist) belowStack(place formulae.Term) bool {
	if !t.flat() || t.Program.Set.StackPointer == machine.NoRegister {
		return false
	}
	top, ok := t.term(t.Register(t.Program.Set.StackPointer))
	return ok && top.SameBase(place) && place.Offset < top.Offset
}

// speaksOfStack reports whether more< occurs anywhere in a program, or may in
// another file that can exchange control with it.
func speaksOfStack(p *machine.Program) bool {
	var speaks func(*formulae.Formula) bool
	speaks = func(f *formulae.Formula) bool {
		return f != nil && (f.Op == formulae.OpMoreDown || f.Op == formulae.OpBelow || slices.ContainsFunc(f.Parts, speaks))
	}
	return p.Main >= 0 || slices.ContainsFunc(p.Blocks, func(b machine.Block) bool { return b.Linkage != machine.Private || speaks(b.Type) }) ||
		slices.ContainsFunc(p.Defs, func(def *formulae.Def) bool { return speaks(def.Body) })
}
