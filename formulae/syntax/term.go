package syntax

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
)

var kindNames = [...]string{
	formulae.KindName: "a name", formulae.KindPlace: "a place", formulae.KindInteger: "an integer",
	formulae.KindType: "a type", formulae.KindFormula: "a formula",
}

// term resolves a sum of products.
func (r *resolver) term(e *expression) (sum formulae.Term) {
	first, rest, subtracted := e.First, e.Rest, false
	for {
		end := slices.IndexFunc(rest, func(l *link) bool { return l.Operator.Value == "+" || l.Operator.Value == "-" })
		if end < 0 {
			return r.add(e.start(), sum, r.product(first, rest, subtracted))
		}
		sum = r.add(e.start(), sum, r.product(first, rest[:end], subtracted))
		first, rest, subtracted = rest[end].Operand, rest[end+1:], rest[end].Operator.Value == "-"
	}
}

func (r *resolver) product(first *operand, rest []*link, subtracted bool) formulae.Term {
	if subtracted && len(rest) > 0 { // a sign does not pass through a division
		return r.multiply(first.start(), formulae.Number(-1), r.product(first, rest, false))
	}
	product := r.factor(first, subtracted)
	for _, l := range rest {
		r.notes.note(l.Operator, Arithmetic, nil, nil)
		switch l.Operator.Value {
		case "*":
			product = r.multiply(l.Operator, product, r.factor(l.Operand, false))
		case "/", "div":
			product = r.divide(l.Operator, product, r.factor(l.Operand, false)).Term()
		case "%", "mod":
			product = r.divide(l.Operator, product, r.factor(l.Operand, false)).remainder()
		default:
			panic(errorAt(l.Operator, WrongKind, "%s joins formulae, but a term is needed here", Quote(l.Operator.Value)))
		}
	}
	return product
}

// termOfKind resolves a term that may stand for a variable of the kind.
func (r *resolver) termOfKind(e *expression, kind formulae.Kind) formulae.Term {
	t := r.term(e)
	r.need(e.start(), t, kind)
	return t
}

func (r *resolver) need(at token, t formulae.Term, kind formulae.Kind) {
	if (formulae.Arg{Term: t}).HasKind(kind) {
		return
	}
	err := errorAt(at, WrongKind, "%s is %s, but %s is needed here", Quote(t.String()), kindNames[t.Kind()], kindNames[kind])
	if r.open && t.Kind() == formulae.KindName && t.Head().Constant {
		err.Message += "; an undeclared name is an atom"
	}
	panic(err)
}

// address resolves a term at which there can be cells.
func (r *resolver) address(e *expression) formulae.Term { return needAddress(e.start(), r.term(e)) }

func needAddress(at token, t formulae.Term) formulae.Term {
	if t.Kind() == formulae.KindInteger {
		panic(errorAt(at, WrongKind, "%s is an integer, but a name or a place is needed here", Quote(t.String())))
	}
	return t
}

func (r *resolver) add(at token, t, u formulae.Term) formulae.Term {
	if u.Kind() != formulae.KindInteger {
		t, u = u, t
	}
	r.at = at
	r.need(at, u, formulae.KindInteger)
	if t = t.Add(u); len(t.Sum()) > MaxMonomials {
		panic(errorAt(at, TooLarge, "a sum has more than %d variables", MaxMonomials))
	}
	return t
}

func (r *resolver) multiply(at token, t, u formulae.Term) formulae.Term {
	r.at = at
	r.need(at, t, formulae.KindInteger)
	r.need(at, u, formulae.KindInteger)
	if _, ok := t.Constant(); !ok {
		t, u = u, t
	}
	k, ok := t.Constant()
	if !ok {
		panic(errorAt(at, WrongKind, "terms are linear: one side of a product must be a constant"))
	}
	return u.Times(k)
}

func (r *resolver) factor(o *operand, subtracted bool) formulae.Term {
	at, negative := o.start(), subtracted != o.Negated
	if o.Contents != nil {
		panic(errorAt(at, WrongKind, "this is a formula, but a term is needed here"))
	}
	if at.Type == number && len(o.Path) == 1 {
		return r.number(at, negative)
	}
	t := r.path(o.Path)
	if negative {
		return r.multiply(at, formulae.Number(-1), t)
	}
	return t
}

// number takes the sign too, because the least integer has no opposite.
func (r *resolver) number(t token, negative bool) formulae.Term {
	digits, base := strings.ToLower(t.Value), 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if negative {
		digits = "-" + digits
	}
	n, err := strconv.ParseInt(digits, base, 64)
	if errors.Is(err, strconv.ErrRange) {
		r.at = t
		panic(formulae.ErrOverflow)
	} else if err != nil {
		panic(errorAt(t, Malformed, "%s is not a number", Quote(t.Value)))
	}
	return formulae.Number(n)
}

func (r *resolver) path(steps []*atom) formulae.Term {
	t := r.step(steps[0])
	for _, a := range steps[1:] {
		needAddress(steps[0].start(), t)
		name := r.step(a)
		r.need(a.start(), name, formulae.KindName)
		t = t.Child(name)
	}
	return t
}

func (r *resolver) step(a *atom) formulae.Term {
	at := a.start()
	switch {
	case at.Type == number:
		return r.number(at, false)
	case a.Other != nil && a.Other.Group != nil:
		return r.term(a.Other.Group)
	case a.Other != nil || a.Called:
		panic(errorAt(at, WrongKind, "this is a formula, but a term is needed here"))
	}
	name, scope := at.Value, r.Scope
	if t, ok := scope.term(name); ok {
		r.notes.note(at, TermName, t.Head(), nil)
		return t
	}
	isVariable := r.variable(name, false) != nil
	if r.open && !isVariable && !formulae.Reserved(name, formulae.KindName) && !isReserve(name) {
		r.atoms[name] = formulae.NewAtom(name)
		return r.atoms[name].Term()
	}
	if _, isConstant := constants[name]; isVariable || isConstant || r.defs[name] != nil {
		panic(errorAt(at, WrongKind, "%s is a type or a formula, but a term is needed here", Quote(name)))
	}
	panic(unknown(at, "%s is not declared", func() []string { return scope.candidates(true) }))
}
