package build

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/talcheck/diag"
)

// node imports one connective. The copy has only the fields that its Op gives a meaning.
func (m *importer) node(f *formulae.Formula) imported {
	g := imported{Formula: &formulae.Formula{Op: f.Op}, size: 1}
	add := func(part imported) {
		g.Parts, g.size = append(g.Parts, part.Formula), g.size+part.size
	}
	parts := func(kinds ...formulae.Kind) {
		need(len(f.Parts) == len(kinds), diag.WrongArguments, "a formula has the wrong number of parts or arguments")
		for i, kind := range kinds {
			add(m.argument(f.Parts[i], kind))
		}
	}
	several := func(least int, kind formulae.Kind) {
		parts(slices.Repeat([]formulae.Kind{kind}, max(least, len(f.Parts)))...)
	}
	term := func(kind formulae.Kind) {
		m.term(f.Term, kind)
		g.Term = f.Term
	}
	address := func(t formulae.Term) {
		need(t.Kind() != formulae.KindInteger, diag.WrongKind, "a name or a place is needed, but this is an integer")
	}
	endsInCell := func() {
		m.later = append(m.later, func() {
			need(g.Parts[len(g.Parts)-1].IsCell(), diag.WrongKind, "the type of one cell is needed, but this is a formula")
		})
	}
	const name, place, integer, typ, formula = formulae.KindName, formulae.KindPlace, formulae.KindInteger, formulae.KindType, formulae.KindFormula

	switch f.Op {
	case formulae.OpStar, formulae.OpAdjacent, formulae.OpWith, formulae.OpChoice:
		several(2, formula)
	case formulae.OpWand, formulae.OpLends:
		parts(formula, formula)
	case formulae.OpForall, formulae.OpExists:
		need(len(f.Vars) > 0, diag.WrongArguments, "a binder needs a variable")
		checkBinder(f.Vars)
		parts(formula)
		g.Vars = slices.Clone(f.Vars)
	case formulae.OpIn, formulae.OpAt:
		need(len(f.Parts) == 1, diag.WrongArguments, "a container has one part")
		term(place)
		address(f.Term)
		add(m.copy(f.Body(), true))
		need(f.Op == formulae.OpIn && f.Term.Kind() == name || f.Op == formulae.OpAt && f.Term.Head().Kind == place, diag.WrongKind, "make containers with formulae.In")
		need(f.Term.Head().Register == 0 || !syntax.MayBeNarrow(g.Body()), diag.WrongKind, "a register holds a whole word, not a narrow cell")
	case formulae.OpVariable:
		v := f.Term.Head()
		need(isMade(v) && !v.Kind.IsTerm() && !v.Constant, diag.WrongKind, "a variable of kind T or F is needed")
		g.Term = v.Term()
	case formulae.OpCall:
		g.Def = m.def(f.Def)
		kinds := make([]formulae.Kind, len(g.Def.Params))
		for i, param := range g.Def.Params {
			kinds[i] = param.Kind
		}
		parts(kinds...)
	case formulae.OpJunk:
		term(integer)
	case formulae.OpArray:
		term(integer)
		parts(formula)
		endsInCell()
	case formulae.OpNarrow, formulae.OpNarrowIs:
		need(m.dialect.Word == 8 && (f.Width == 1 || f.Width == 2 || f.Width == 4), diag.WrongKind, "a narrow cell has 1, 2 or 4 bytes, on a machine whose places are bytes")
		if g.Width, g.Signed = f.Width, f.Signed; f.Op == formulae.OpNarrowIs {
			term(integer)
		}
	case formulae.OpSingle:
		term(place)
	case formulae.OpCode:
		parts(formula)
		m.later = append(m.later, func() { g.Parts[0] = m.filler.Precondition(g.Body()) })
	case formulae.OpRef:
		term(name)
		several(1, typ)
	case formulae.OpEqual, formulae.OpNotEqual:
		parts(place, place)
	case formulae.OpLess, formulae.OpLessEqual:
		parts(integer, integer)
	case formulae.OpAligned:
		k, constant := f.Term.Constant()
		need(constant && 1 <= k && k <= 4096 && k&(k-1) == 0, diag.WrongArguments, "an alignment is a constant power of two, at most 4096")
		term(integer)
		parts(place)
		address(g.Body().Term)
	case formulae.OpReadable:
		term(place)
		address(f.Term)
		parts(integer, formula)
		endsInCell()
	default:
		g.Formula = constants[f.Op]
		need(g.Formula != nil, diag.WrongKind, "the builder does not know this connective")
	}
	return g
}

var constants = [...]*formulae.Formula{
	formulae.OpEmp: formulae.Emp, formulae.OpTop: formulae.Top, formulae.OpFalse: formulae.False,
	formulae.OpMoreDown: formulae.MoreDown, formulae.OpMoreUp: formulae.MoreUp, formulae.OpBelow: formulae.Below, formulae.OpAbove: formulae.Above,
	formulae.OpAny: formulae.Any, formulae.OpInt: formulae.Int, formulae.OpChar: formulae.Char, formulae.OpBool: formulae.Bool,
	formulae.OpLive: formulae.Live, formulae.OpDead: formulae.Dead, formulae.OpTerm: nil,
}
