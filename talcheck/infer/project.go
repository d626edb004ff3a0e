package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A projection removes a view's own variables from what is known of them, and so
// finds bounds on a sketch's parameters, as j < n follows from j < i < n.
type projection struct {
	*view
	copies          map[*formulae.Var]formulae.Term // of the view's variables, which a sketch may reuse
	hidden          []*formulae.Var                 // the variables to remove
	zeros, naturals []formulae.Term
}

const maxProjected = 64 // for each variable

// project returns bounds on parameters that hold in a view. If there is a next
// round of a loop, they hold after any number of rounds that take the same steps.
func (v *view) project(params []*formulae.Var, next *view) (bounds []bound) {
	p := projection{view: v, copies: map[*formulae.Var]formulae.Term{}}
	var rounds formulae.Term
	if next != nil {
		rounds = p.hide()
		p.naturals = append(p.naturals, rounds)
	}
	for _, k := range params {
		value, step := v.names[k].Term, formulae.Term{}
		if next != nil {
			step = next.names[k].Term.Sub(value)
		}
		if step.Base == nil && brief(step.Offset) && isSmall(value) {
			p.zeros = append(p.zeros, p.copy(value).AddTimes(step.Offset, rounds).Sub(k.Term()))
		}
	}
	for _, b := range v.stated() {
		if isSmall(b.form) && modest(b.floor) && b.form.Mentions(v.isOwn) {
			natural := p.copy(b.form).Plus(-b.floor)
			p.naturals = append(p.naturals, natural)
		}
	}
	for len(p.zeros) > 0 {
		zero := p.zeros[0]
		p.zeros = p.zeros[1:]
		p.solve(zero)
	}
	for _, u := range p.hidden {
		p.eliminate(u)
	}
	for _, t := range p.naturals {
		if t.Base != nil {
			bounds = append(bounds, atLeast(t, 0))
		}
	}
	return bounds
}

func (p *projection) hide() formulae.Term {
	p.hidden = append(p.hidden, formulae.NewVar("", formulae.KindInteger))
	return p.hidden[len(p.hidden)-1].Term()
}

// copy returns a term over hidden variables, whose ranges it notes.
func (p *projection) copy(t formulae.Term) formulae.Term {
	return t.Apply(func(u *formulae.Var) (formulae.Arg, bool) {
		if _, known := p.copies[u]; !known && p.isOwn(u) {
			p.copies[u] = p.hide()
			eachBound(p.copies[u], p.Range(u.Term()), func(b bound) {
				if brief(b.floor) {
					p.naturals = append(p.naturals, b.form.Plus(-b.floor))
				}
			})
		}
		copied, ok := p.copies[u]
		return formulae.Arg{Term: copied}, ok
	})
}

// solve uses an equation to remove the hidden variable that has the least factor in it.
func (p *projection) solve(zero formulae.Term) {
	var u *formulae.Var
	var least int64
	for _, m := range zero.Sum() {
		if slices.Contains(p.hidden, m.Var) && (u == nil || m.Factor*m.Factor < least*least) {
			u, least = m.Var, m.Factor
		}
	}
	if least < 0 {
		zero, least = zero.Times(-1), -least
	}
	for _, terms := range [...][]formulae.Term{p.zeros, p.naturals} {
		for i, t := range terms {
			if k := factorOf(t, u); k != 0 {
				terms[i] = t.Times(least).AddTimes(-k, zero)
			}
		}
	}
}

// eliminate adds up each pair of bounds on a variable from opposite sides, while they are few.
func (p *projection) eliminate(u *formulae.Var) {
	var below, above []formulae.Term
	p.naturals = slices.DeleteFunc(p.naturals, func(t formulae.Term) bool {
		k := factorOf(t, u)
		if k > 0 && isSmall(t) {
			below = append(below, t)
		} else if k < 0 && isSmall(t) {
			above = append(above, t)
		}
		return k != 0
	})
	room := maxProjected
	for _, a := range below {
		for _, b := range above {
			if sum := a.Times(-factorOf(b, u)).AddTimes(factorOf(a, u), b); sum.Base != nil && room > 0 && len(sum.Sum()) <= longestBound {
				rounded := atLeast(sum, 0)
				sum = rounded.form.Plus(-rounded.floor)
				if i := slices.IndexFunc(p.naturals, sum.SameBase); i >= 0 {
					p.naturals[i].Offset = min(p.naturals[i].Offset, sum.Offset)
				} else {
					p.naturals, room = append(p.naturals, sum), room-1
				}
			}
		}
	}
}

// longestBound is the most variables that a derived bound may relate.
const longestBound = 5

func factorOf(t formulae.Term, v *formulae.Var) int64 {
	for _, m := range t.Sum() {
		if m.Var == v {
			return m.Factor
		}
	}
	return 0
}
