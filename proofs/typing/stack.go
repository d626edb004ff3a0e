package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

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

// plainStack returns the reserve that settle would find, if it is written with just the stack pointer's term.
func (t *Typist) plainStack() logic.Line {
	if sp := t.Program.Set.StackPointer; t.flat() && sp != machine.NoRegister && t.aside.has(sp) {
		if top, exact := t.termIn(sp); exact && top.IsPlace() {
			if l := t.ReserveAt(top); t.isStack(l, top) {
				return l
			}
		}
	}
	return 0
}

func (t *Typist) findStack(top formulae.Term) bool {
	t.stack = t.reserveUnder(top)
	return t.stack != 0
}

// reserveUnder returns the line more<(top), or 0.
func (t *Typist) reserveUnder(top formulae.Term) logic.Line {
	l := t.stack
	if !t.isStack(l, top) {
		l = t.ReserveAt(top)
	}
	if !t.isStack(l, top) {
		if l = t.Guide.Answer(Request{Kind: Reserve, Place: top}); !t.isStack(l, top) {
			return 0
		}
	}
	return l
}

func (t *Typist) isStack(l logic.Line, top formulae.Term) bool {
	return t.Has(l) && t.Formula(l).Op == formulae.OpBelow && t.Same(t.Place(l), top)
}

// moveStack moves the reserve's edge to a new stack pointer.
func (t *Typist) moveStack(v machine.Value) {
	top, ok := t.term(v)
	if ok && t.Has(t.stack) && t.slide(top) {
		return
	}
	if guarded := t.stack != 0; !ok || top.Head() == nil || !t.findStack(top) && !t.moveOnFiniteStack(top, guarded) {
		t.fail(Fault{Kind: NoStack, Value: t.Describe(v), Place: top})
	}
}

// slide moves that edge as far as there is no choice in how, and reports whether it is at top.
func (t *Typist) slide(top formulae.Term) bool {
	reserve, edge := t.Peek(t.stack)
	if edge = t.Normal(edge); reserve.Op != formulae.OpBelow || !top.SameBase(edge) {
		return false
	}
	gain, _ := edge.Distance(top)
	if gain.Offset > 0 && t.Yields(t.stack, gain) {
		t.Grow(t.stack, gain)
		return true
	}
	if gain.Offset < 0 {
		t.note(Released, top, 0)
	}
	for edge.Offset < top.Offset {
		_, next, _ := t.Links(t.stack)
		if !t.Has(next) {
			if next = t.RunAt(edge); next == 0 {
				break
			}
		}
		start, end, _ := t.Bounds(next)
		if start != edge || end.Base != edge.Base || end.Offset > top.Offset {
			break
		}
		t.Shrink(t.stack, next)
		edge = end
	}
	return edge.Offset == top.Offset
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

// A writtenStack is a formula more< :: l[τ0, τ1, ...] :: tail, alone or in one container.
type writtenStack struct {
	top, end formulae.Term       // l, and the place after the last cell
	cells    []*formulae.Formula // their types, of which there is at least one
	back     *formulae.Formula   // F, if τ0 is code { F }
	tail     *formulae.Var       // which may be missing
}

// stackOf takes such a formula apart, or reports that f has another shape.
func stackOf(f *formulae.Formula, word int64) (s writtenStack, ok bool) {
	container := formulae.Root
	if f.Op == formulae.OpIn {
		container, f = f.Term, f.Body()
	}
	if f.Op != formulae.OpAdjacent {
		return s, false
	}
	members := formulae.Members(formulae.OpAdjacent, f)
	if len(members) < 2 || members[0].Op != formulae.OpMoreDown || members[1].Op != formulae.OpIn {
		return s, false
	}
	if last := members[len(members)-1]; last.Op == formulae.OpVariable && !last.IsType() {
		s.tail, members = last.Term.Head(), members[:len(members)-1]
	}
	s.top = container.Child(members[1].Term)
	s.end = s.top
	for _, cell := range members[1:] {
		if cell.Op != formulae.OpIn || !cell.Body().IsType() || !container.Child(cell.Term).Equal(s.end) {
			return s, false
		}
		s.cells, s.end = append(s.cells, cell.Body()), s.end.Plus(word)
	}
	s.back = preconditionOf(s.cells[0])
	return s, true
}

// withoutTail returns the formula of a stack whose tail is emp.
func (s writtenStack) withoutTail(word int64) *formulae.Formula {
	members := []*formulae.Formula{formulae.MoreDown}
	for i, cell := range s.cells {
		members = append(members, formulae.In(s.top.Last().Plus(int64(i)*word), cell))
	}
	return formulae.In(s.top.Parent(), formulae.Adjacent(members...))
}

// preconditionOf returns the F of code { F }, which may have a name if it is small, or nil.
func preconditionOf(typ *formulae.Formula) *formulae.Formula {
	if budget := 1 << 10; typ.Op == formulae.OpCall {
		typ = (*formulae.Arena)(nil).UnfoldWithin(typ, &budget)
	}
	if typ == nil || typ.Op != formulae.OpCode {
		return nil
	}
	return typ.Body()
}
