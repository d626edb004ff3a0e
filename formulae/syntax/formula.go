package syntax

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// connectives lists the infix operators from loosest to tightest.
var connectives = [...]struct {
	symbol string
	op     formulae.Op
}{
	{"-o", formulae.OpWand}, {"|", formulae.OpChoice}, {"&", formulae.OpWith},
	{"*", formulae.OpStar}, {"::", formulae.OpAdjacent},
}

func (r *resolver) formula(e *expression) *formulae.Formula { return r.connect(e.First, e.Rest, 0) }

func (r *resolver) formulae(list []*expression) []*formulae.Formula {
	resolved := make([]*formulae.Formula, len(list))
	for i, e := range list {
		resolved[i] = r.formula(e)
	}
	return resolved
}

// connect resolves operands joined by connectives[level:].
func (r *resolver) connect(first *operand, rest []*link, level int) *formulae.Formula {
	if len(rest) == 0 {
		return r.operand(first)
	}
	if level == len(connectives) {
		operator := rest[0].Operator
		panic(errorAt(operator, WrongKind, "%s joins terms, but a formula is needed here; a cell is written (l+1)[int]", Quote(operator.Value)))
	}
	connective := connectives[level]
	isConnective := func(l *link) bool { return l.Operator.Value == connective.symbol }
	end := slices.IndexFunc(rest, isConnective)
	if end < 0 {
		return r.connect(first, rest, level+1)
	}
	f := &formulae.Formula{Op: connective.op, Pos: pos(first.start())}
	if f.Op == formulae.OpWand {
		f.Parts = []*formulae.Formula{r.connect(first, rest[:end], level+1), r.connect(rest[end].Operand, rest[end+1:], level)}
		return f
	}
	for {
		// l[a, b] and [a < b < c] stand for their parts, without parentheses.
		part := r.connect(first, rest[:end], level+1)
		if a := first.only(); part.Op == f.Op && (a == nil || a.Other != nil && a.Other.Fact != nil) {
			f.Parts = append(f.Parts, part.Parts...)
		} else {
			f.Parts = append(f.Parts, part)
		}
		if end == len(rest) {
			return f
		}
		first, rest = rest[end].Operand, rest[end+1:]
		if end = slices.IndexFunc(rest, isConnective); end < 0 {
			end = len(rest)
		}
	}
}

func (r *resolver) operand(o *operand) *formulae.Formula {
	at := o.start()
	var f *formulae.Formula
	switch a := o.only(); {
	case o.Contents != nil && !o.Negated:
		f = r.container(needAddress(at, r.path(o.Path)), o.Contents)
	case a == nil || at.Type == number && at.Value != "0" && at.Value != "1":
		panic(errorAt(at, WrongKind, "this is a term, but a formula is needed here; the type of exactly e is S(e)"))
	case a.Other == nil:
		f = r.named(a)
	case a.Other.Group != nil:
		return r.formula(a.Other.Group)
	case a.Other.Fact != nil:
		f = r.fact(a.Other.Fact, a.Other.Comparisons)
	case a.Other.Code != nil:
		f = r.code(a.Other.Code)
	case a.Other.Binder == "forall":
		f = formulae.Forall(r.bound(a.Other.Variables, a.Other.Body))
	case a.Other.Binder == "exists":
		f = formulae.Exists(r.bound(a.Other.Variables, a.Other.Body))
	case at.Value == "0":
		f = &formulae.Formula{Op: formulae.OpFalse}
	default:
		f = &formulae.Formula{Op: formulae.OpEmp}
	}
	f.Pos = pos(at)
	return f
}

// bound resolves body in the scope of some new variables.
func (r *resolver) bound(declared []*variable, body *expression) ([]*formulae.Var, *formulae.Formula) {
	outer := r.Scope
	vars := r.bind(declared)
	f := r.formula(body)
	r.Scope = outer
	return vars, f
}

func (r *resolver) code(tree *codeType) *formulae.Formula {
	f := formulae.Code(formulae.Exists(r.bound(tree.Variables, tree.Body)))
	r.later = append(r.later, func() {
		r.at = tree.Body.start()
		f.Parts[0] = r.filler.Precondition(f.Body())
	})
	return f
}

// container resolves place[F], or the neighbouring cells place[a, b, ...].
func (r *resolver) container(place formulae.Term, contents []*expression) *formulae.Formula {
	if len(contents) == 1 {
		f := r.formula(contents[0])
		r.checkRegister(contents[0].start(), place, f)
		return formulae.In(place, f)
	}
	enclosing, next := place.Parent(), place.Last()
	cells := make([]*formulae.Formula, len(contents))
	for i, e := range contents {
		if r.at = e.start(); i > 0 {
			next = next.Plus(r.dialect.Width(cells[i-1].Body()))
		}
		cell := r.cell(e)
		r.checkRegister(e.start(), place, cell)
		cells[i] = formulae.In(next, cell)
		cells[i].Pos = cell.Pos
	}
	return formulae.In(enclosing, formulae.Adjacent(cells...))
}

func (r *resolver) checkRegister(at token, place formulae.Term, content *formulae.Formula) {
	if place.Kind() == formulae.KindName && place.Head().Register != 0 && mayBeNarrow(content) {
		panic(errorAt(at, WrongKind, "a register holds a whole word, not a narrow cell; use int or char"))
	}
}

func mayBeNarrow(f *formulae.Formula) bool {
	switch f.Op {
	case formulae.OpChoice, formulae.OpWith, formulae.OpStar, formulae.OpExists, formulae.OpForall:
		return slices.ContainsFunc(f.Parts, mayBeNarrow)
	}
	return f.Width != 0
}

// cell resolves a type or a narrow cell.
func (r *resolver) cell(e *expression) *formulae.Formula {
	f := r.formula(e)
	r.later = append(r.later, func() {
		if !f.IsCell() {
			panic(errorAt(e.start(), WrongKind, "this is a formula, but the type of one cell is needed here"))
		}
	})
	return f
}

// argument resolves what a variable of the kind is to stand for.
func (r *resolver) argument(e *expression, kind formulae.Kind) formulae.Arg {
	if kind.IsTerm() {
		return formulae.Arg{Term: r.termOfKind(e, kind)}
	}
	f := r.formula(e)
	r.later = append(r.later, func() {
		switch {
		case kind == formulae.KindFormula || f.IsType():
		case f.Width != 0:
			panic(errorAt(e.start(), WrongKind, "%s is a narrow cell, but a type is needed here, and types are a word wide", Quote(f.String())))
		default:
			panic(errorAt(e.start(), WrongKind, "this is a formula, but a type is needed here"))
		}
	})
	return formulae.Arg{Formula: f}
}
