package talvet

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// callee returns the target of the current instruction: its code, if that uses no
// frame and so can be checked in line, and its declaration. Each may be nil.
func (t *translation) callee() (*listing.Function, *declaration) {
	symbol, ok := t.current.Callee()
	if !ok {
		t.unsupported(", whose target is not known")
	}
	if symbol.File == "" && choosesABI.MatchString(t.pkg.Types.Path()) {
		t.unsupported(", whose ABI the assembler's listing does not show")
	}
	f := t.pkg.functions[symbol]
	if f != nil && (usesFrame(f) || f.File == "" && f.ABIInternal != t.function.ABIInternal) {
		f = nil
	}
	return f, t.pkg.declarations[symbol]
}

// usesFrame reports whether a function needs more of the stack than a place to save BP.
func usesFrame(f *listing.Function) bool {
	inFrame := func(o listing.Operand) bool { return o.Text == "SP" || o.Base == "SP" && o.Value < f.Frame }
	return pushed(f) > 0 || (f.Frame > 0 || f.SavesBP) && (!f.NoSplit || slices.ContainsFunc(f.Code, func(in listing.Instruction) bool {
		return in.Mnemonic == "CALL" || in.Mnemonic == "JMP" && in.Leaves || slices.ContainsFunc(in.Operands, inFrame)
	}))
}

// inline calls a function, from depth bytes below the frame. Its return address and
// its frame are not given to it. If it saves BP, the caller's is forgotten.
func (t *translation) inline(f *listing.Function, depth int64) {
	back, size := t.newLabel(), f.ArgumentsStart()
	move := func(by int64) {
		if t.emit(t.intel(fmt.Sprintf("lea rsp, [rsp+%d]", by)), site{}); f.SavesBP {
			t.emit(t.extension.Forget(1<<x86.RBP), site{})
		}
		if f.Frame > 0 {
			t.emit(t.extension.SpoilFlags(), site{})
		}
	}
	move(-size)
	t.body(f, depth+size, func() {
		t.assertSP(depth + size)
		move(size)
		t.goTo(back)
	})
	t.place(back)
}

func (t *translation) call(depth int64) {
	f, d := t.callee()
	if hasPushes(t.function) {
		t.unsupported(", in a function that pushes")
	}
	if t.assertSP(depth); f != nil {
		t.inline(f, depth)
		return
	}
	if t.current.Operands[0].Symbol == (listing.Symbol{Name: "runtime.memmove"}) && t.function.SavesBP && t.function.Frame >= 3*word && depth == 0 && !t.function.ABIInternal {
		t.memmove()
		return
	}
	if d == nil || d.requires != nil || t.function.ABIInternal || !t.function.SavesBP {
		t.unsupported(", a call of unknown code")
	}
	if slices.ContainsFunc(t.cells, func(c cell) bool { return c.constant }) {
		t.unsupported(", a call that may change the pointers and lengths behind an argument")
	}
	if depth > 0 || t.function.SetsSP {
		t.unsupported(", a call from a helper or a function that sets SP, which the collector cannot follow")
	}
	t.assertArgumentsMapped()
	if t.function.Frame > 0 && !t.function.NoLocalPointers {
		t.assert(formulae.False, duty{diag.BadResult, "the collector has no map of the frame during this call; add NO_LOCAL_POINTERS", machine.NoRegister})
	}
	params, size := layOut(d.signature.Params(), "arg", 0)
	if slices.ContainsFunc(params, func(l leaf) bool { return hasPointers(l.typ) || t.isSealed(l) }) {
		t.unsupported(", a call that passes pointers, or another package's private fields")
	}
	results, size := layOut(d.signature.Results(), "", size)
	// The runtime moves only the pointers that a declaration tells it of.
	var stale []int64
	declared, _ := layOut(t.signature.Params(), "", t.function.ArgumentsStart())
	for _, cell := range t.cells {
		isPointer := func(l leaf) bool { return l.offset == cell.at.Offset && hasPointers(l.typ) }
		if cell.at.Head() == t.stack.base && cell.typ.IsType() && !slices.ContainsFunc(declared, isPointer) {
			stale = append(stale, cell.at.Offset)
		}
	}
	if slices.ContainsFunc(declared, t.isOpaquePointer) {
		t.unsupported(", a call during which the collector reads an argument that talvet does not follow")
	}
	for _, cell := range t.cells {
		if cell.at.Head() == t.stack.base && cell.typ.Op == formulae.OpSingle && cell.typ.Term.Kind() != formulae.KindInteger {
			t.assert(formulae.Star(formulae.In(cell.at, cell.typ), formulae.Top),
				duty{diag.BadResult, "a pointer argument may have changed, and the collector reads it during this call", machine.NoRegister})
		}
	}
	if size > t.function.Frame {
		t.assert(formulae.False, duty{diag.OutsideFrame, "the frame is too small for the callee's arguments and results", machine.NoRegister})
	}
	t.callsOut = true
	t.assert(formulae.Star(t.atEntry(x86.RBP), formulae.Top),
		duty{diag.NotRestored, "BP may not point at the frame during a call, and Go's tracer and profilers follow it", x86.RBP})
	t.assertBools("argument", params)
	t.emit(t.extension.Call(size, stale), site{})
	t.assumeBools(results)
}

// assertArgumentsMapped is for where the stack may move. The runtime then
// updates the pointer arguments only if TEXT says that there are arguments.
func (t *translation) assertArgumentsMapped() {
	params, _ := layOut(t.signature.Params(), "", 0)
	if t.function.Args < word && slices.ContainsFunc(params, func(l leaf) bool { return hasPointers(l.typ) }) {
		t.assert(formulae.False, duty{diag.BadResult, "the stack may move here, and the pointer arguments would not follow; give TEXT the size of the arguments", machine.NoRegister})
	}
}

// isOpaquePointer reports whether an argument holds pointers but gives a function no memory.
func (c *contract) isOpaquePointer(l leaf) bool {
	switch l.typ.(type) {
	case *types.Pointer, *types.Slice:
		return c.isSealed(l)
	}
	return hasPointers(l.typ) && (!isString(l.typ) || c.isSealed(l))
}

// memmove touches what runtime.memmove does, which never moves the stack.
func (t *translation) memmove() {
	for _, text := range []string{"mov rdi, [rsp]", "mov rsi, [rsp+8]", "mov rcx, [rsp+16]"} {
		t.emit(t.intel(text), site{})
	}
	if len(t.null) > 0 {
		t.unsupported(", which may start at the far end of a nil pointer")
	}
	t.current = &listing.Instruction{Position: t.current.Position, Prefix: "REP", Mnemonic: "MOVSB"}
	t.repeat()
	t.emit(t.extension.Call(3*word, nil), site{})
	t.current.Mnemonic = "runtime·memmove"
}

// sameShape reports whether values of two types are laid out alike, as is all that they point to.
func (c *contract) sameShape(a, b types.Type) bool {
	p, isPointer := a.Underlying().(*types.Pointer)
	if q, both := b.Underlying().(*types.Pointer); isPointer && both {
		a, b = p.Elem(), q.Elem()
	}
	return types.Identical(a.Underlying(), b.Underlying()) ||
		takesAnyBytes(c.home, a) && takesAnyBytes(c.home, b) && sizes.Sizeof(a) == sizes.Sizeof(b) && sizes.Alignof(a) == sizes.Alignof(b)
}

func (c *contract) sameFrame(a, b *types.Signature) bool {
	same := func(a, b *types.Tuple) bool {
		return slices.EqualFunc(slices.Collect(a.Variables()), slices.Collect(b.Variables()), func(x, y *types.Var) bool { return c.sameShape(x.Type(), y.Type()) })
	}
	return same(a.Params(), b.Params()) && same(a.Results(), b.Results())
}

// tailCall follows a jump to another function. One in Go must get the same arguments.
func (t *translation) tailCall(depth int64, ret func()) {
	f, d := t.callee()
	switch framed := t.function.Frame > 0 || t.function.SavesBP; {
	case f != nil && f.Frame == 0 && !f.SavesBP && (!framed || depth > 0):
		t.assertSP(depth)
		t.body(f, depth, ret)
	case d != nil && d.inGo && depth == 0 && !t.function.ABIInternal && t.sameFrame(d.signature, t.signature):
		t.restore()
		unchanged := []*formulae.Formula{formulae.Top}
		params, _ := layOut(t.signature.Params(), "arg", t.function.ArgumentsStart())
		for _, l := range params {
			before := len(unchanged)
			for _, cell := range t.cells {
				if skipped := cell.at.Offset - l.offset; hasPointers(l.typ) && cell.at.Head() == t.stack.base && 0 <= skipped && skipped < sizes.Sizeof(l.typ) {
					unchanged = append(unchanged, formulae.In(cell.at, cell.typ))
				}
			}
			if t.isSealed(l) || hasPointers(l.typ) && (len(unchanged) == before || t.noEscape) { // Go may keep it
				t.unsupported(", which passes on " + l.name)
			}
		}
		t.assert(formulae.Star(unchanged...), duty{diag.BadResult, "the pointers and lengths that this jump passes on may have changed", machine.NoRegister})
		t.assertBools("argument", params)
		t.stop()
	default:
		t.unsupported(", a jump to unknown code")
	}
}
