package typing

import (
	"github.com/talcheck/tal/formulae"
)

// A finite stack has no reserve. A program that has one assumes that signal
// handlers run elsewhere, so its safety rests on owning each cell that it
// touches, as with any memory. These rules keep junk below the pointer anyway.

// isFiniteStack reports whether the stack pointer may stand at top without a reserve.
func (t *Typist) isFiniteStack(top formulae.Term) bool {
	one := formulae.Number(1)
	return top.Head() != nil && t.Program.FiniteStacks && (t.owns(top.Plus(-1), one) || t.owns(top, one))
}

func (t *Typist) onFiniteStack() bool {
	top, ok := t.term(t.Register(t.Program.Set.StackPointer))
	return ok && t.isFiniteStack(top)
}

// moveOnFiniteStack reports whether the stack pointer may go to top, where no
// reserve ends. Within a stack, all that it passes must be owned, and becomes junk.
func (t *Typist) moveOnFiniteStack(top formulae.Term, wasGuarded bool) bool {
	old, known := t.term(t.Register(t.Program.Set.StackPointer))
	size, sameStack := top.Distance(old)
	if !known || !sameStack {
		return t.isFiniteStack(top)
	}
	if wasGuarded || !t.Program.FiniteStacks {
		return false
	}
	from := old
	if t.AtMost(size, formulae.Term{}) {
		from, size = top, size.Times(-1)
	}
	if t.Same(size, formulae.Term{}) {
		return true
	}
	l := t.Guide.Answer(Request{Kind: Write, Place: from, Size: size})
	if _, ok := t.covers(l, from, size); !ok || !t.Same(t.Size(t.Formula(l)), size) {
		t.fail(Fault{Kind: Overflow, Place: top})
	}
	t.Memory.Store(l, formulae.Junk(size))
	if from == old {
		t.note(Released, top, 0)
	}
	return true
}
