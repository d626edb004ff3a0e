package talcheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// This file puts terms, values and the relevant part of a context into words.

// What a diagnostic shows at most.
const maxLines, maxPhrase, maxFormula = 6, 60, 400

func (e *explainer) term(t formulae.Term) string { return e.printer.Term(e.typist.Normal(t)) }

func (e *explainer) formula(f *formulae.Formula) string {
	return shorten(e.printer.Formula(f), maxFormula)
}

func (e *explainer) fact(f logic.Fact) string {
	if f.Op == formulae.OpAligned {
		return e.formula(formulae.Aligned(e.typist.Normal(f.A), f.B.Offset))
	}
	return e.formula(formulae.Compare(e.typist.Normal(f.A), f.Op, e.typist.Normal(f.B)))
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
		return v.Kind == formulae.KindInteger && !slices.Contains(e.typist.Given(), v)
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
	shared := func(v *formulae.Var) bool {
		is := func(u *formulae.Var) bool { return u == v }
		return !v.Constant && (wanted.A.Mentions(is) || wanted.B.Mentions(is))
	}
	var parts []string
	for _, f := range slices.Backward(e.typist.Facts()) {
		obvious := f.Op == formulae.OpAt || max(f.A.Offset, f.B.Offset) >= 1<<56 || f.A.Offset <= -1<<56 // bounds of any word or run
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
