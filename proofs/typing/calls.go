package typing

import (
	"cmp"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// calleeIn returns the [callee] that a value is, or nil. Only a label's is kept,
// so another is worth looking for only when the caller owns much.
func (t *Typist) calleeIn(v *value) *callee {
	const manyLines = 64
	switch {
	case v.typ == nil:
	case v.block > 0:
		a := t.annotation(v.typ)
		if !a.called {
			a.callee, a.called = calleeOf(t.Program.Set, a.whole), true
		}
		return a.callee
	case len(t.Lines()) > manyLines:
		if code := Reveal(t.Context, v.typ); code.Op == formulae.OpCode {
			return calleeOf(t.Program.Set, code.Body())
		}
	}
	return nil
}

// callByContract types a call of a [callee], or reports that the value is none.
func (t *Typist) callByContract(code *value) bool {
	set := t.Program.Set
	if t.Hole() == nil || set.StackPointer == machine.NoRegister || t.flat() && t.stack == 0 || t.advice != nil || t.aside != t.allRegisters() {
		return false
	}
	target := t.calleeIn(code)
	if target == nil {
		return false
	}
	top := t.address(t.Register(set.StackPointer))
	above := top.Plus(t.Dialect.Word)
	reserve, slot := t.reserveUnder(top), t.RunAt(top)
	if reserve == 0 || slot == 0 || t.Formula(slot) != t.Hole() || !top.IsPlace() || !top.Parent().Equal(target.stack.top.Parent()) ||
		!t.aligned(above, target.alignment) || target.stack.tail != nil && !t.detachable(slot, int64(len(target.stack.cells))*t.Dialect.Word) {
		return false
	}
	t.Lose(slot)
	t.Lose(reserve)
	before, lent := t.state, target.saved
	if target.plain {
		lent |= 1 << set.StackPointer
	}
	t.aside, t.stack = t.aside&^lent, 0
	ensures := t.pay(target)
	if t.Closed() {
		return true
	}
	if ensures == nil {
		t.fail(Fault{Kind: Mismatch}) // the call is then tried as any jump
	}

	ensures = t.restart(ensures, Returned)
	for others := target.blank | target.saved; others != 0; others &= others - 1 {
		if r := others.first(); target.saved.has(r) {
			t.registers[r], t.types[r] = before.registers[r], before.types[r]
		} else {
			t.types[r] = formulae.Any
		}
	}
	if t.aside |= target.blank | lent; target.plain {
		t.regainStack(above)
	}
	t.open(t.Gain(ensures, formulae.Root))
	t.setAside()
	return true
}

// detachable reports whether the runs of size places, from l on, have only neighbours
// whose places say that they are. Any other would forget it, if they were given away.
func (t *Typist) detachable(l logic.Line, size int64) bool {
	for size > 0 && l != 0 {
		_, next, group := t.Links(l)
		length, constant := t.Size(t.Formula(l)).Constant()
		if !constant || length <= 0 || group != 0 || next != 0 && !t.isPlaced(next) {
			return false
		}
		l, size = cmp.Or(next, t.RunAt(t.Place(l).Plus(length))), size-length
	}
	return true
}

func (t *Typist) isPlaced(l logic.Line) bool {
	if !t.Has(l) || logic.IsReserve(t.Formula(l)) {
		return false
	}
	_, _, solid := t.Bounds(l)
	return solid
}

// regainStack takes back a plain stack, from which the return address has been popped.
func (t *Typist) regainStack(top formulae.Term) {
	reserve := t.Gain(formulae.Below, top)
	if t.registers[t.Program.Set.StackPointer], t.settled = t.exactly(top), true; t.flat() {
		t.stack = reserve
	} else { // the slot stays a cell, as after a pop
		t.Memory.Store(t.Grow(reserve, formulae.Number(t.Dialect.Word)), formulae.Any)
	}
}

// pay gives up what a callee takes, and returns what it gives, or nil.
func (t *Typist) pay(target *callee) *formulae.Formula {
	if !target.generic && target.takes.registers&^t.aside == 0 && t.offer(&target.takes) {
		if ensures := t.Trade(t.pattern(&target.takes), t.cells, target.gives); ensures != nil {
			return ensures
		}
	}
	t.contract = logic.Contract{Requires: t.unmet(&target.takes), Ensures: target.gives}
	return t.Call(&t.contract, func() { t.Guide.Answer(Request{Kind: Pay}) })
}
