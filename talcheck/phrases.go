package talcheck

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/infer"
)

// This file puts terms, values and the relevant part of a context into words.

// What a diagnostic shows at most.
const maxLines, maxPhrase, maxFormula, maxAliases = 6, 60, 400, 32

func (e *explainer) term(t formulae.Term) string { return e.spell(e.printer.Term(e.readable(t))) }

func (e *explainer) formula(f *formulae.Formula) string {
	return shorten(e.spell(e.printer.Formula(f.Apply(e.alias))), maxFormula)
}

func (e *explainer) readable(t formulae.Term) formulae.Term { return e.typist.Normal(t).Apply(e.alias) }

// alias calls an integer that the source does not name after the register that
// holds it, or after how it was computed. It shows arithmetic as if it did not wrap.
func (e *explainer) alias(v *formulae.Var) (formulae.Arg, bool) {
	if v.Kind != formulae.KindInteger || !e.anonymous(v.Term()) {
		return formulae.Arg{}, false
	}
	if _, known := e.aliases[v]; !known {
		if e.aliases[v] = v.Term(); len(e.aliases) < maxAliases {
			e.aliases[v] = e.newAlias(v)
		}
	}
	return formulae.Arg{Term: e.aliases[v]}, true
}

func (e *explainer) newAlias(v *formulae.Var) formulae.Term {
	named := func(spelling string) formulae.Term { // the printer only spells names that a program could use
		placeholder := formulae.NewVar(fmt.Sprintf("ǂ%dǂ", len(e.spellings)), formulae.KindInteger).Term()
		e.spellings = append(e.spellings, e.printer.Term(placeholder), brief(spelling))
		return placeholder
	}
	for r, register := range e.Set.Dialect.Registers {
		if held, ok := e.held(machine.Register(r)); ok && held.Equal(v.Term()) {
			return named(register.Name)
		}
	}
	content, wraps := typing.Unwrapped(e.typist.Context, v)
	switch o, _ := e.typist.Definition(v).(*typing.Operation); {
	case !wraps:
		return named("?")
	case o.Kind == typing.Unsigned:
		return named("unsigned(" + e.term(content) + ")")
	case o.Bits < 64:
		return named(fmt.Sprintf("low%d(%s)", o.Bits, e.term(content)))
	}
	return content.Apply(e.alias)
}

func (e *explainer) spell(text string) string {
	return strings.NewReplacer(e.spellings...).Replace(text)
}

// held returns the term that a register holds.
func (e *explainer) held(r machine.Register) (formulae.Term, bool) {
	if v, touched := e.typist.Origin(r); touched {
		return v.Type.Term, v.Type.Op == formulae.OpSingle
	}
	for _, l := range e.typist.Lines() {
		if f := e.typist.Formula(l); e.typist.Place(l) == e.Set.Dialect.Registers[r].Term() {
			return f.Term, f.Op == formulae.OpSingle
		}
	}
	return formulae.Term{}, false
}

// described is value, and says which bytes are junk if only some are.
func (e *explainer) described(v typing.Description) string {
	if v.Junk == 0 || v.Junk == 0xFF {
		return e.value(v.Type)
	}
	first, last := bits.TrailingZeros8(v.Junk), bits.Len8(v.Junk)-1
	if bits.OnesCount8(v.Junk) != last-first+1 {
		return "a value that is partly junk"
	}
	if first == last {
		return fmt.Sprintf("junk in byte %d", first)
	}
	return fmt.Sprintf("junk in bytes %d to %d", first, last)
}

func (e *explainer) fact(f logic.Fact) string {
	if f.Op == formulae.OpAligned {
		return e.formula(formulae.Aligned(e.typist.Normal(f.A), f.B.Offset))
	}
	return e.formula(formulae.Compare(e.readable(f.A), f.Op, e.readable(f.B)))
}

// located returns f @ place as a formula.
func (e *explainer) located(f *formulae.Formula, place formulae.Term) string {
	if f.IsFact() || f.Op == formulae.OpFalse {
		return e.formula(f)
	}
	return e.formula(formulae.In(place, f))
}

// anonymous reports whether a term mentions an integer that only the checker has named.
func (e *explainer) anonymous(t formulae.Term) bool {
	return t.Mentions(func(v *formulae.Var) bool {
		return v.Kind == formulae.KindInteger && (v.Fresh || e.isInferred(e.block) && slices.Contains(e.typist.Given(), v) &&
			!slices.Contains(infer.Scope(infer.Owner(e.written.Program, e.block)), v))
	})
}

// plain forgets the name of such an integer in a cell.
func (e *explainer) plain(cell *formulae.Formula) *formulae.Formula {
	switch {
	case cell.Term.Head() != nil || !e.anonymous(cell.Term):
	case cell.Op == formulae.OpSingle:
		return formulae.Int
	case cell.Op == formulae.OpNarrowIs:
		return formulae.Narrow(cell.Width, cell.Signed)
	}
	return cell
}

// value says in words what a cell of a type holds.
func (e *explainer) value(cell *formulae.Formula) string {
	switch cell = e.plain(cell); cell.Op {
	case formulae.OpAny, formulae.OpJunk:
		return "junk"
	case formulae.OpInt:
		return "an integer"
	case formulae.OpCode:
		return "a code label"
	case formulae.OpNarrow, formulae.OpNarrowIs:
		return "a narrow integer"
	case formulae.OpVariable:
		if register, saved := strings.CutPrefix(cell.Term.Head().Name, "saved_"); saved {
			return "the caller's " + register
		}
		return "a value of unknown type " + e.formula(cell)
	case formulae.OpSingle:
		switch t := e.typist.Normal(cell.Term); {
		case t.Head() == nil:
			return "the integer " + e.term(t)
		case t.IsPlace():
			return "the place " + e.term(t)
		default:
			return e.term(t) + ", which may be a place or an integer"
		}
	}
	return "a value of type " + brief(e.formula(cell))
}

// about returns the hypotheses that speak of a place's last name, the nearest first.
func (e *explainer) about(place formulae.Term) string {
	var known []logic.Statement
	is := func(v *formulae.Var) bool { return v == place.Head() }
	for _, l := range e.typist.Lines() {
		f, at := e.typist.Formula(l), e.typist.Place(l)
		if at.Mentions(is) || !logic.IsRun(f) && f.Mentions(is) || !at.IsRoot() && at.Equal(place.Parent()) {
			known = append(known, logic.Statement{Formula: f, Place: at})
		}
	}
	distance := func(s logic.Statement) float64 {
		return max(float64(s.Place.Offset)-float64(place.Offset), float64(place.Offset)-float64(s.Place.Offset))
	}
	slices.SortStableFunc(known, func(a, b logic.Statement) int { return cmp.Compare(distance(a), distance(b)) })
	if known == nil {
		return "nothing about " + e.term(place)
	}
	return e.statements(known)
}

// statements lists the first few hypotheses, in the order of their places.
func (e *explainer) statements(known []logic.Statement) string {
	shown := slices.Clone(known[:min(len(known), maxLines)])
	slices.SortStableFunc(shown, func(a, b logic.Statement) int {
		return cmp.Or(cmp.Compare(a.Place.Offset, b.Place.Offset), cmp.Compare(a.Formula.Op, b.Formula.Op))
	})
	var parts []string
	for _, s := range shown {
		f := e.plain(s.Formula)
		if f.Op == formulae.OpCode && len(known) > 1 {
			parts = append(parts, strings.Replace(e.located(formulae.Any, s.Place), "[_]", "[code {...}]", 1))
			continue
		}
		parts = append(parts, e.located(f, s.Place))
	}
	if len(known) > maxLines {
		parts = append(parts, fmt.Sprintf("and %d more", len(known)-maxLines))
	}
	return lines(parts...)
}

// factsAbout returns the latest facts that share a variable with one.
func (e *explainer) factsAbout(wanted logic.Fact) string {
	var subjects []*formulae.Var
	var collect func(*formulae.Var) bool
	collect = func(v *formulae.Var) bool {
		if content, wraps := typing.Unwrapped(e.typist.Context, v); !v.Constant && !slices.Contains(subjects, v) && len(subjects) < maxAliases {
			if subjects = append(subjects, v); wraps {
				content.Mentions(collect)
			}
		}
		return false
	}
	wanted.A.Mentions(collect)
	wanted.B.Mentions(collect)
	shared := func(v *formulae.Var) bool {
		content, _ := typing.Unwrapped(e.typist.Context, v)
		return slices.Contains(subjects, v) || content.Mentions(func(u *formulae.Var) bool { return slices.Contains(subjects, u) })
	}
	var parts []string
	for _, f := range slices.Backward(e.typist.Facts()) {
		obvious := f.Op == formulae.OpAt || max(f.A.Offset, f.B.Offset) >= 1<<53 || f.A.Offset <= -1<<56 // bounds of any word or run
		if !obvious && len(parts) < maxLines && (e.typist.Normal(f.A).Mentions(shared) || e.typist.Normal(f.B).Mentions(shared)) {
			parts = append(parts, e.fact(f))
		}
	}
	slices.Reverse(parts)
	return lines(slices.Compact(parts)...)
}

// brief shortens a formula to stand within a sentence.
func brief(text string) string { return shorten(text, maxPhrase) }

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
