package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// An outline is a precondition "exists x. REGISTERS * REST", taken apart.
type outline struct {
	whole *formulae.Formula
	rest  *formulae.Formula // whole, without the registers
	cells registerTypes     // reg[τ], for each of them
	types registerTypes
	// registers are those whose types have nothing to take apart. Some are
	// blank, which is to hold anything, and some mention x.
	registers, blank, open registerSet
}

// outline takes a precondition apart. The arena may be nil.
func (o *outline) of(precondition *formulae.Formula, arena *formulae.Arena) *outline {
	*o = outline{whole: precondition, rest: precondition}
	body := precondition
	if body.Op == formulae.OpExists {
		body = body.Body()
	}
	if body.Op != formulae.OpStar {
		return o
	}
	rest := arena.Like(body)
	for _, part := range body.Parts {
		r, typ, ok := registerCell(part)
		if !ok || o.registers.has(r) || typ.Op < formulae.OpVariable {
			rest.Parts = append(rest.Parts, part)
			continue
		}
		o.cells[r], o.types[r], o.registers = part, typ, o.registers|1<<r
		if typ.Op == formulae.OpAny {
			o.blank |= 1 << r
		} else if body != precondition && typ.Mentions(o.binds) {
			o.open |= 1 << r
		}
	}
	o.rest = o.around(rest, arena)
	return o
}

func (o *outline) binds(v *formulae.Var) bool { return formulae.IndexOf(o.whole.Vars, v) >= 0 }

// around returns "exists x. star".
func (o *outline) around(star *formulae.Formula, arena *formulae.Arena) *formulae.Formula {
	if o.whole.Op != formulae.OpExists {
		return star
	}
	binder := arena.Like(o.whole)
	binder.Parts = append(binder.Parts, star)
	return binder
}

// registerCell reports whether a formula is reg[τ], and if so returns both.
func registerCell(f *formulae.Formula) (r machine.Register, typ *formulae.Formula, ok bool) {
	if f.Op != formulae.OpIn || f.Term.Base.Head.Register == 0 || f.Term != f.Term.Base.Head.Term() {
		return 0, nil, false
	}
	return machine.Register(f.Term.Base.Head.Register - 1), f.Body(), f.Body().IsType()
}

// unmet returns what is left to prove of a precondition, without the registers
// that plainly have the types it asks for. The context gains the others. If the
// stack's reserve plainly is one of the parts, that is left out too, and reserved is set.
func (t *Typist) unmet(o *outline) (rest *formulae.Formula, reserved bool) {
	if t.writeBack(); t.aside == 0 || o.registers == 0 {
		t.bringBack(t.aside)
		return o.whole, false
	}
	body, others := o.whole, o.rest
	if body.Op == formulae.OpExists {
		body, others = body.Body(), others.Body()
	}
	rest, met := t.Arena().Like(body), t.aside&o.blank
	for asked := o.registers &^ met; asked != 0; asked &= asked - 1 {
		if r := asked.first(); (t.aside &^ o.open).has(r) && t.Subtype(t.typeIn(r), o.types[r]) {
			met |= 1 << r
		} else {
			rest.Parts = append(rest.Parts, o.cells[r])
		}
	}
	for _, part := range others.Parts {
		if slot, typ, ok := stackTop(part); ok && typ.Op == formulae.OpAny && !reserved && !slot.Mentions(o.binds) && t.reserves(slot) {
			reserved = true
		} else {
			rest.Parts = append(rest.Parts, part)
		}
	}
	t.bringBack(t.aside &^ met)
	return o.around(rest, t.Arena()), reserved
}

// An annotation is what is worked out once about a label's code type.
type annotation struct {
	outline
	free []*formulae.Var
	// These are made when first needed.
	renamed *outline // for a jump from a block that has the same variables
	back    *outline // of the code type at the top of its stack
	callee  *callee
	called  bool
}

// maxAnnotations bounds how many a typist remembers.
const maxAnnotations = 1 << 12

func (t *Typist) annotation(code *formulae.Formula) *annotation {
	a := t.annotations[code]
	if a != nil {
		return a
	}
	if len(t.annotations) == maxAnnotations {
		clear(t.annotations)
	}
	a = new(annotation)
	a.of(code.Body(), nil)
	var seen map[*formulae.Var]bool
	code.Mentions(func(v *formulae.Var) bool {
		if !v.Constant && !seen[v] {
			if seen == nil {
				seen = map[*formulae.Var]bool{}
			}
			seen[v], a.free = true, append(a.free, v)
		}
		return false
	})
	t.annotations[code] = a
	return a
}

// target returns the outline to prove at a jump to a label's code type.
func (t *Typist) target(code *formulae.Formula) *outline {
	a := t.annotation(code)
	if a != t.entry || a.whole.Op != formulae.OpExists || t.advice != nil {
		return &a.outline
	}
	if a.renamed == nil {
		a.renamed = new(outline).of(a.whole.Substitute(nil, nil), nil)
	}
	return a.renamed
}

// outline takes apart a precondition that is no label's. It is good until the next.
func (t *Typist) outline(precondition *formulae.Formula) *outline {
	a := t.entry
	if a.back == nil && a.registers != 0 {
		a.back = new(outline)
		others := a.rest
		if others.Op == formulae.OpExists {
			others = others.Body()
		}
		if i := slices.IndexFunc(others.Parts, holdsCode); i >= 0 {
			_, code, _ := stackTop(others.Parts[i])
			a.back.of(code.Body(), nil)
		}
	}
	if a.back != nil && a.back.whole == precondition {
		return a.back
	}
	return t.passing.of(precondition, t.Arena())
}
