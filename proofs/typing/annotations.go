package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// An annotation is what is worked out once about a label's code type.
type annotation struct {
	outline
	free []*formulae.Var // those of the proc or label that it belongs to
	// How its blocks start.
	start   *logic.Start
	aside   registerSet
	opened  registerTypes // of those
	stack   logic.Line    // the reserve below the stack pointer, if that needs no guide
	indexed bool          // whether it has an array, or may have one on loan
	// These are made when first needed.
	leaps   []leap
	renamed *outline          // for a jump from a block that has the same variables
	back    *outline          // of the code type at the top of its stack,
	backAs  *formulae.Formula // which is written so
	callee  *callee
	called  bool // whether callee has been looked for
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
	seen := map[*formulae.Var]bool{}
	code.Mentions(func(v *formulae.Var) bool {
		if !v.Constant && !seen[v] {
			seen[v], a.free = true, append(a.free, v)
		}
		return false
	})
	t.annotations[code] = a
	return a
}

// target returns the outline for the guide to prove at a jump to a label.
func (t *Typist) target(a *annotation) *outline {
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
	return t.passing.of(precondition, t.Arena())
}

// returnTo returns the outline of a type, if it is that of the block's return address, and else nil.
func (t *Typist) returnTo(typ *formulae.Formula) *outline {
	a := t.entry
	if a.back == nil && a.registers != 0 {
		a.back = new(outline)
		for _, part := range underBinder(a.rest).Parts {
			if stack, ok := stackOf(part, t.Dialect.Word); ok && stack.back != nil {
				a.back.of(stack.back, nil)
				a.backAs = stack.cells[0]
			}
		}
	}
	if typ == nil || typ != a.backAs {
		return nil
	}
	return a.back
}
