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

func (r *resolver) formula(e expression) *formulae.Formula { return r.connect(e, 0) }

func (r *resolver) formulae(list []expression) []*formulae.Formula {
	resolved := make([]*formulae.Formula, len(list))
	for i, e := range list {
		resolved[i] = r.formula(e)
	}
	return resolved
}

// split returns what comes before the first operator that is one of two, and the rest.
func (e expression) split(operator, other string) (before, rest expression) {
	for i := 1; i < len(e); i++ {
		if value := e[i].operator.value; value == operator || value == other {
			return e[:i], e[i:]
		}
	}
	return e, nil
}

// connect resolves operands joined by connectives[level:].
func (r *resolver) connect(e expression, level int) *formulae.Formula {
	if len(e) == 1 {
		return r.operand(&e[0])
	}
	if level == len(connectives) {
		operator := e[1].operator
		panic(errorAt(operator, WrongKind, "%s joins terms, but a formula is needed here; a cell is written (l+1)[int]", Quote(operator.value)))
	}
	connective := connectives[level]
	first, rest := e.split(connective.symbol, "")
	if rest == nil {
		return r.connect(e, level+1)
	}
	f := &formulae.Formula{Op: connective.op}
	if f.Op == formulae.OpWand {
		f.Parts = []*formulae.Formula{r.connect(first, level+1), r.connect(rest, level)}
		return f
	}
	f.Parts = make([]*formulae.Formula, 0, min(len(e), 16))
	for ; first != nil; first, rest = rest.split(connective.symbol, "") {
		// l[a, b] and [a < b < c] stand for their parts, without parentheses.
		part := r.connect(first, level+1)
		if o := &first[0]; part.Op == f.Op && (!o.isAtom() || o.start().isFact()) {
			f.Parts = append(f.Parts, part.Parts...)
		} else {
			f.Parts = append(f.Parts, part)
		}
	}
	return f
}

func (r *resolver) operand(o *link) *formulae.Formula {
	switch at, contents := o.start(), o.at(&o.tree.Contents); {
	case contents != nil && !o.tree.Negated:
		return r.container(needAddress(at, r.path(o)), r.list(contents))
	case at.class == forallKeyword:
		return formulae.Forall(r.bound(o.tokens, o.tree.Binder.Variables, o.body))
	case at.class == existsKeyword:
		return formulae.Exists(r.bound(o.tokens, o.tree.Binder.Variables, o.body))
	case at.class == codeKeyword:
		return r.code(piece[codeType]{o.tree.Code, o.tokens})
	case !o.isAtom():
	case at.isWord():
		return r.named(o.atom(0))
	case at.isGroup():
		return r.formula(r.within(at))
	case at.isFact():
		return r.fact(r.comparands(at))
	case at.value == "0":
		return formulae.False
	case at.value == "1":
		return formulae.Emp
	}
	panic(errorAt(o.start(), WrongKind, "this is a term, but a formula is needed here; the type of exactly e is S(e)"))
}

// bound resolves body in the scope of some new variables.
func (r *resolver) bound(tokens []token, declared []*variable, body expression) ([]*formulae.Var, *formulae.Formula) {
	outer := r.Scope
	vars := r.bind(tokens, declared)
	f := r.formula(body)
	r.Scope = outer
	return vars, f
}

func (r *resolver) code(p piece[codeType]) *formulae.Formula {
	body := r.within(p.at(&p.tree.Body))
	f := formulae.Code(formulae.Exists(r.bound(p.tokens, p.tree.Variables, body)))
	f.Pos = p.tokens[0].pos
	r.postpone(fillRegisters, f, body.start())
	return f
}

// container resolves place[F], or the neighbouring cells place[a, b, ...].
func (r *resolver) container(place formulae.Term, contents []expression) *formulae.Formula {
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
	}
	return formulae.In(enclosing, formulae.Adjacent(cells...))
}

func (r *resolver) checkRegister(at *token, place formulae.Term, content *formulae.Formula) {
	if place.Kind() == formulae.KindName && place.Head().Register != 0 && MayBeNarrow(content) {
		panic(errorAt(at, WrongKind, "a register holds a whole word, not a narrow cell; use int or char"))
	}
}

// MayBeNarrow reports whether f may describe a narrow cell, which no register is.
func MayBeNarrow(f *formulae.Formula) bool {
	switch f.Op {
	case formulae.OpChoice, formulae.OpWith, formulae.OpStar, formulae.OpExists, formulae.OpForall:
		return slices.ContainsFunc(f.Parts, MayBeNarrow)
	}
	return f.Width != 0
}

// cell resolves a type or a narrow cell.
func (r *resolver) cell(e expression) *formulae.Formula {
	f := r.formula(e)
	r.postpone(needCell, f, e.start())
	return f
}

// argument resolves what a variable of the kind is to stand for.
func (r *resolver) argument(e expression, kind formulae.Kind) formulae.Arg {
	if kind.IsTerm() {
		return formulae.Arg{Term: r.termOfKind(e, kind)}
	}
	f := r.formula(e)
	if kind == formulae.KindType {
		r.postpone(needType, f, e.start())
	}
	return formulae.Arg{Formula: f}
}
