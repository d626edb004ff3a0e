package talvet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// explain words a fault in Go's terms.
func (t *translation) explain(typist *typing.Typist, f *typing.Fault) diag.Diagnostic {
	s := t.sites[f.At.Pos]
	say := func(code diag.Code, format string, args ...any) diag.Diagnostic {
		return diag.Diagnostic{Pos: f.At.Pos, Code: code, Message: fmt.Sprintf(format, args...)}
	}
	switch o := t.objectAt(f.Place.Head()); {
	case s.duty != nil:
		return say(s.duty.code, "%s", s.duty.message)
	case f.Kind == typing.NotOwned && o != nil:
		code, message := t.explainAccess(typist, f, s, o)
		if s.Masked && code != diag.ReadOnly {
			return say(diag.Unsupported, "talvet does not follow masks, and with all bits set %s %s", s.Mnemonic, message)
		}
		return say(code, "%s %s", s.Mnemonic, message)
	case f.Kind == typing.WrongElement || f.Kind == typing.NotReturned:
		return say(diag.ReadOnly, "%s stores a pointer in memory that holds only integers", s.Mnemonic)
	case f.Kind == typing.NoAddress && len(t.null) > 0:
		return say(diag.NoPointer, "%s may reach %d bytes or more past nil, where a fault is not certain", s.Mnemonic, nullPage)
	case f.Kind == typing.NoAddress:
		return say(diag.NoPointer, "%s uses %s, which is not known to point into memory that the function was given", s.Mnemonic, addressText(s))
	case f.Kind == typing.BadDivision && !strings.Contains(s.Mnemonic, "DIV") && s.Alignment == 0:
		return say(diag.BadResult, "%s may store neither 0 nor 1 in a bool, and Go may index by a bool without a check", s.Mnemonic)
	case f.Kind == typing.BadDivision && s.Alignment > 0:
		if base := t.Blocks[f.At.Block].Code[f.At.Index].Base; base < x86.FirstStatic {
			if d, ok := typist.Origin(base); ok {
				t.skewed[f.At.Pos] = t.objectAt(d.Type.Term.Head())
			}
		}
		return say(diag.Misaligned, "%s needs %s to be aligned to %d bytes, which is not known", s.Mnemonic, addressText(s), s.Alignment)
	case f.Kind == typing.BadDivision:
		return say(diag.MayTrap, "%s may divide by zero, or overflow", s.Mnemonic)
	case f.Kind == typing.NoInteger && strings.Contains(s.Mnemonic, "DIV"):
		return say(diag.MayTrap, "%s may overflow: DX, AX or the divisor may be unset, or hold an address", s.Mnemonic)
	case f.Kind == typing.FallsOff:
		return say(diag.MayTrap, "control runs off the end of the function")
	}
	return say(diag.NotProved, "no invariant was found for the code at %s", s.Mnemonic)
}

func addressText(s site) string {
	if i := slices.IndexFunc(s.Operands, func(o listing.Operand) bool { return o.Kind == listing.Memory || o.Kind == listing.Target }); i >= 0 {
		return s.Operands[i].Text
	}
	if strings.HasPrefix(s.Mnemonic, "PUSH") || strings.HasPrefix(s.Mnemonic, "POP") {
		return "(SP)"
	}
	return "(SI) or (DI)"
}

func (t *translation) explainAccess(typist *typing.Typist, f *typing.Fault, s site, o *object) (diag.Code, string) {
	offset, size := f.Place.Displacement(), max(f.Size, s.Size)
	if size > f.Size { // the fault is about one word of a vector
		offset = t.startOf(typist, f).Displacement()
	}
	access := describeAccess(f.Writing, size)
	s.Size = size
	if o == t.stack {
		if offset.Base == nil && offset.Offset >= t.function.ArgumentsStart() {
			return diag.OutsideFrame, fmt.Sprintf("%s at %d(FP), but arguments and results take %s", access, offset.Offset-t.function.ArgumentsStart(), bytes(t.argsSize))
		}
		return diag.OutsideFrame, fmt.Sprintf("%s at %s, which may lie outside the frame of %s", access, addressText(s), bytes(t.function.Frame))
	}
	holds := func(a, b formulae.Term) bool { return typist.Entails(logic.Fact{A: a, Op: formulae.OpLessEqual, B: b}) }
	end := offset.Plus(size)
	unwrapped := end.Apply(func(v *formulae.Var) (formulae.Arg, bool) {
		content, wraps := typing.Unwrapped(typist.Context, v)
		return formulae.Arg{Term: content}, wraps
	})
	starts, ends := holds(formulae.Term{}, offset), holds(end, o.size)
	switch {
	case f.Writing && o.kind == ofString:
		return diag.ReadOnly, fmt.Sprintf("%s of the string %s", access, o.name)
	case f.Writing && o.kind == ofStatic && o.plain && !o.writable:
		return diag.ReadOnly, fmt.Sprintf("%s of %s, which is read-only", access, o.name)
	case f.Writing && o.length != nil && !o.writable:
		return diag.ReadOnly, fmt.Sprintf("%s of %s, whose elements hold pointers or another package's private fields, and so may only be read", access, o.name)
	case f.Writing && starts && ends:
		return diag.ReadOnly, fmt.Sprintf("%s of %s, over a pointer, the length beside one, or another package's private field", access, o.name)
	case starts && ends:
		return diag.NotProved, fmt.Sprintf("%s of %s, which may span its fields", access, o.name)
	case offset.Base == nil && o.size.Base == nil:
		return diag.OutOfBounds, fmt.Sprintf("%s at offset %d of %s, which has %s", access, offset.Offset, o.name, bytes(o.size.Offset))
	case !starts && (ends || holds(unwrapped, o.size) || t.names(offset)):
		return diag.OutOfBounds, fmt.Sprintf("%s that may start before %s: cannot show %s", access, o.name, t.bound(typist, s, o, formulae.Term{}, offset))
	}
	return diag.OutOfBounds, fmt.Sprintf("%s that may end past %s: cannot show %s", access, o.name, t.bound(typist, s, o, end, o.size))
}

// startOf returns the address of a faulty instruction's memory operand.
func (t *translation) startOf(typist *typing.Typist, f *typing.Fault) (start formulae.Term) {
	in, start := &t.Blocks[f.At.Block].Code[f.At.Index], f.Place
	first := &tracer{Machine: typist}
	defer func() {
		if recover(); first.accesses > 0 { // it fails again
			start = start.Plus(-word * int64(first.accesses-1))
		}
	}()
	t.Set.Step(first, in)
	return start
}

// names reports whether a term speaks only of arguments.
func (t *translation) names(term formulae.Term) bool {
	return !term.Mentions(func(v *formulae.Var) bool { return !slices.Contains(t.vars, v) })
}

// bound writes a <= b in elements if it can, and in terms of arguments, of
// registers, or else of the address itself.
func (t *translation) bound(typist *typing.Typist, s site, o *object, a, b formulae.Term) string {
	inRegisters := func(v *formulae.Var) (formulae.Arg, bool) {
		for r, name := range listing.General {
			if d, ok := typist.Origin(machine.Register(r)); ok && d.Type.Op == formulae.OpSingle && d.Type.Term.SameBase(v.Term()) && !slices.Contains(t.vars, v) {
				return formulae.Arg{Term: formulae.NewVar(name, formulae.KindInteger).Term().Plus(-d.Type.Term.Offset)}, true
			}
		}
		return formulae.Arg{}, false
	}
	inner := func(v *formulae.Var) bool {
		_, inRegister := inRegisters(v)
		return !inRegister && !slices.Contains(t.vars, v)
	}
	if where := ", where offset is that of " + addressText(s) + " in " + o.name; a.Mentions(inner) {
		return fmt.Sprintf("offset+%d <= %s%s", s.Size, show(b), where)
	} else if b.Mentions(inner) {
		return "0 <= offset" + where
	}
	a, b = a.Apply(inRegisters), b.Apply(inRegisters)
	if k := o.element; k > 0 && o.length != nil && logic.Divides(k, a) && logic.Divides(k, b) {
		a, b = a.DividedBy(k), b.DividedBy(k)
	}
	if a.Offset == 1 {
		return show(a.Plus(-1)) + " < " + show(b)
	}
	return show(a) + " <= " + show(b)
}

// show writes an integer term as Go would.
func show(t formulae.Term) string {
	var text strings.Builder
	for _, m := range t.Sum() {
		factor := cmp.Or(map[int64]string{1: "+", -1: "-"}[m.Factor], fmt.Sprintf("%+d*", m.Factor))
		text.WriteString(factor + m.Var.Name)
	}
	if t.Offset != 0 || t.Base == nil {
		fmt.Fprintf(&text, "%+d", t.Offset)
	}
	return strings.TrimPrefix(text.String(), "+")
}

func describeAccess(writing bool, size int64) string {
	if writing {
		return "writes " + bytes(size)
	}
	return "reads " + bytes(size)
}

func bytes(n int64) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}
