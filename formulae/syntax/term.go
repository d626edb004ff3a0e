package syntax

import (
	"errors"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
)

var kindNames = [...]string{
	formulae.KindName: "a name", formulae.KindPlace: "a place", formulae.KindInteger: "an integer",
	formulae.KindType: "a type", formulae.KindFormula: "a formula",
}

// term resolves a sum of products.
func (r *resolver) term(e expression) (sum formulae.Term) {
	if len(e) == 1 {
		return r.factor(&e[0], false)
	}
	for first, rest := e.split("+", "-"); first != nil; first, rest = rest.split("+", "-") {
		sign := first[0].operator
		sum = r.add(e.start(), sum, r.product(first, sign != nil && sign.class == minus))
	}
	return sum
}

func (r *resolver) product(e expression, subtracted bool) formulae.Term {
	if subtracted && len(e) > 1 { // a sign does not pass through a division
		return r.multiply(e.start(), formulae.Number(-1), r.product(e, false))
	}
	product := r.factor(&e[0], subtracted)
	for i := 1; i < len(e); i++ {
		o, operator := &e[i], e[i].operator
		r.notes.note(operator, Arithmetic, nil, nil)
		switch operator.value {
		case "*":
			product = r.multiply(operator, product, r.factor(o, false))
		case "/", "div":
			product = r.divide(operator, product, r.factor(o, false)).Term()
		case "%", "mod":
			product = r.divide(operator, product, r.factor(o, false)).remainder()
		default:
			panic(errorAt(operator, WrongKind, "%s joins formulae, but a term is needed here", Quote(operator.value)))
		}
	}
	return product
}

// termOfKind resolves a term that may stand for a variable of the kind.
func (r *resolver) termOfKind(e expression, kind formulae.Kind) formulae.Term {
	t := r.term(e)
	r.need(e.start(), t, kind)
	return t
}

func (r *resolver) need(at *token, t formulae.Term, kind formulae.Kind) {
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
func (r *resolver) address(e expression) formulae.Term { return needAddress(e.start(), r.term(e)) }

func needAddress(at *token, t formulae.Term) formulae.Term {
	if t.Kind() == formulae.KindInteger {
		panic(errorAt(at, WrongKind, "%s is an integer, but a name or a place is needed here", Quote(t.String())))
	}
	return t
}

func (r *resolver) add(at *token, t, u formulae.Term) formulae.Term {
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

func (r *resolver) multiply(at *token, t, u formulae.Term) formulae.Term {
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

func (r *resolver) factor(o *link, subtracted bool) formulae.Term {
	at, negative := o.start(), subtracted != o.tree.Negated
	if o.tree.Path == nil || o.at(&o.tree.Contents) != nil {
		panic(errorAt(at, WrongKind, "this is a formula, but a term is needed here"))
	}
	if at.class == number && len(o.tree.Path) == 1 {
		return r.number(at, negative)
	}
	t := r.path(o)
	if negative {
		return r.multiply(at, formulae.Number(-1), t)
	}
	return t
}

// number takes the sign too, because the least integer has no opposite.
func (r *resolver) number(t *token, negative bool) formulae.Term {
	digits, base := strings.ToLower(t.value), 10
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
		panic(errorAt(t, Malformed, "%s is not a number", Quote(t.value)))
	}
	return formulae.Number(n)
}

func (r *resolver) path(o *link) formulae.Term {
	t := r.step(o.atom(0))
	for i := 1; i < len(o.tree.Path); i++ {
		needAddress(o.start(), t)
		a := o.atom(i)
		name := r.step(a)
		r.need(a.token, name, formulae.KindName)
		t = t.Child(name)
	}
	return t
}

func (r *resolver) step(a atom) formulae.Term {
	at := a.token
	switch {
	case at.class == number:
		return r.number(at, false)
	case at.isGroup():
		return r.term(r.within(at))
	case at.isFact() || a.call != nil:
		panic(errorAt(at, WrongKind, "this is a formula, but a term is needed here"))
	}
	name, scope := at.value, r.Scope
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
