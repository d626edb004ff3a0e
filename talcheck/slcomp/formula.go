package slcomp

import (
	"slices"
	"strconv"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// A meaning is a translated formula. A pure one holds of any heap or of none,
// whereas its facts hold of the empty memory alone.
type meaning struct {
	*formulae.Formula
	pure     bool
	negation *formulae.Formula // of a pure formula without quantifiers
}

func (m meaning) not() meaning { return meaning{m.negation, true, m.Formula} }

// spatial returns the formula that holds of the same heaps.
func (m meaning) spatial() *formulae.Formula {
	if m.pure {
		return star(m.Formula, formulae.Top)
	}
	return m.Formula
}

// star is a flat formulae.Star.
func star(parts ...*formulae.Formula) *formulae.Formula {
	var flat []*formulae.Formula
	for _, part := range parts {
		if part.Op == formulae.OpStar || part.Op == formulae.OpEmp {
			flat = append(flat, part.Parts...)
		} else {
			flat = append(flat, part)
		}
	}
	return formulae.Star(flat...)
}

func conjunction(parts []meaning) meaning {
	var facts, heaps, negations []*formulae.Formula
	for _, part := range parts {
		if negations = append(negations, part.negation); part.pure {
			facts = append(facts, part.Formula)
		} else {
			heaps = append(heaps, part.Formula)
		}
	}
	switch {
	case heaps != nil:
		return meaning{Formula: star(append(facts, formulae.With(heaps...))...)}
	case slices.Contains(negations, nil):
		return meaning{Formula: star(facts...), pure: true}
	}
	return meaning{star(facts...), true, formulae.Choice(negations...)}
}

func disjunction(parts []meaning) meaning {
	pure := !slices.ContainsFunc(parts, func(m meaning) bool { return !m.pure })
	var arms, negations []*formulae.Formula
	for _, part := range parts {
		if negations = append(negations, part.negation); pure {
			arms = append(arms, part.Formula)
		} else {
			arms = append(arms, part.spatial())
		}
	}
	if slices.Contains(negations, nil) {
		return meaning{Formula: formulae.Choice(arms...), pure: pure}
	}
	return meaning{formulae.Choice(arms...), true, star(negations...)}
}

func (p *problem) formulae(list []expr) (parts []meaning) {
	for _, e := range list {
		parts = append(parts, p.formula(e))
	}
	return parts
}

func (p *problem) formula(e expr) meaning {
	switch name, args := e.call(); name {
	case "true":
		return conjunction(nil)
	case "false":
		return disjunction(nil)
	case "and":
		return conjunction(p.formulae(args))
	case "or":
		return disjunction(p.formulae(args))
	case "not":
		m := p.formula(e.items(2)[1])
		if m.negation == nil {
			e.fail(diag.UnsupportedProblem, "only a whole assertion may negate a heap or a quantifier")
		}
		return m.not()
	case "exists":
		bound, vars := p.binder(e.items(3)[1])
		m := p.within(bound, args[1])
		return meaning{Formula: formulae.Exists(vars, m.Formula), pure: m.pure}
	case "sep":
		var parts []*formulae.Formula
		for _, m := range p.formulae(args) {
			parts = append(parts, m.spatial())
		}
		return meaning{Formula: star(parts...)}
	case "_", "as":
		if len(args) == 0 || args[0].symbol != "emp" {
			e.fail(diag.UnsupportedProblem, "the only indexed formula that is supported is emp")
		}
		return meaning{Formula: formulae.Emp}
	case "pto":
		return meaning{Formula: p.pointsTo(e.items(3)[1], args[1])}
	case "=", "distinct", "<", "<=", ">", ">=":
		return p.comparison(e, name, args)
	default:
		return meaning{Formula: p.callOf(e, name, args)}
	}
}

// pointsTo returns [x != nil] * x.f1[S(v1)] * x.f2[S(v2)] ..., so two records
// are either the same or apart.
func (p *problem) pointsTo(location, value expr) *formulae.Formula {
	at, s := p.term(location)
	if s.record == nil {
		location.fail(diag.MalformedProblem, "no heap is declared for sort %s", s.name)
	}
	values := []expr{value}
	if constructor := s.record.constructor; constructor != "" {
		if name, _ := value.call(); name != constructor {
			value.fail(diag.UnsupportedProblem, "a cell must be written with its constructor, %s", constructor)
		}
		values = value.items(1 + len(s.record.fields))[1:]
	}
	parts := []*formulae.Formula{formulae.Compare(at, formulae.OpNotEqual, nilAtom.Term())}
	for i, field := range s.record.fields {
		v := p.termOf(values[i], s.record.sorts[i])
		if s.record.sorts[i] == integer {
			v = numberAtom.Term().Add(v)
		}
		parts = append(parts, formulae.In(at.Child(field.Term()), formulae.Single(v)))
	}
	return formulae.Star(parts...)
}

func (p *problem) callOf(e expr, name string, args []expr) *formulae.Formula {
	f, known := p.predicates[name]
	switch {
	case !known && name == "emp" && !e.isList:
		return formulae.Emp
	case !known || p.variables[name] != nil:
		e.fail(diag.UnsupportedProblem, "%q is neither a defined predicate nor a supported connective", name)
	case len(args) != len(f.sorts):
		e.fail(diag.MalformedProblem, "%s takes %d arguments", name, len(f.sorts))
	}
	terms := make([]formulae.Arg, len(args))
	for i, arg := range args {
		terms[i].Term = p.termOf(arg, f.sorts[i])
	}
	p.recurs = p.recurs || slices.Contains(p.defining, f.Def)
	return formulae.Call(f.Def, terms...)
}

const (
	maxFacts    = 200_000 // in a problem; distinct makes one of each pair of its terms
	maxSummands = 1000    // variables in one term
)

func (p *problem) comparison(e expr, name string, args []expr) meaning {
	if len(args) < 2 {
		e.fail(diag.MalformedProblem, "%s needs two terms", name)
	}
	s := integer
	if name == "=" || name == "distinct" {
		_, s = p.term(args[0])
	}
	var terms []formulae.Term
	var facts []meaning
	fact := func(a formulae.Term, op formulae.Op, b formulae.Term, not formulae.Op) {
		if p.facts++; p.facts > maxFacts {
			e.fail(diag.UnsupportedProblem, "the problem compares more than %d pairs of terms", maxFacts)
		}
		facts = append(facts, meaning{formulae.Compare(a, op, b), true, formulae.Compare(b, not, a)})
	}
	for i, arg := range args {
		terms = append(terms, p.termOf(arg, s))
		switch a, b := terms[max(i-1, 0)], terms[i]; {
		case i == 0:
		case name == "distinct":
			for _, a := range terms[:i] {
				fact(a, formulae.OpNotEqual, b, formulae.OpEqual)
			}
		case name == "=":
			fact(a, formulae.OpEqual, b, formulae.OpNotEqual)
		case name == "<":
			fact(a, formulae.OpLess, b, formulae.OpLessEqual)
		case name == "<=":
			fact(a, formulae.OpLessEqual, b, formulae.OpLess)
		case name == ">":
			fact(b, formulae.OpLess, a, formulae.OpLessEqual)
		default:
			fact(b, formulae.OpLessEqual, a, formulae.OpLess)
		}
	}
	return conjunction(facts)
}

func (p *problem) termOf(e expr, want *sort) formulae.Term {
	t, s := p.term(e)
	if s != want {
		e.fail(diag.MalformedProblem, "this term has sort %s, where %s is due", s.name, want.name)
	}
	return t
}

func (p *problem) term(e expr) (formulae.Term, *sort) {
	name, args := e.call()
	if scopes := p.variables[name]; scopes != nil && !e.isList {
		v := scopes[len(scopes)-1]
		return v.Term(), v.sort
	}
	if n, err := strconv.ParseInt(name, 10, 64); err == nil && !e.isList {
		return formulae.Number(n), integer
	}
	if name == "as" && len(args) == 2 && args[0].symbol == "nil" && p.sort(args[1]) != integer {
		return nilAtom.Term(), p.sort(args[1])
	}
	if len(args) == 0 || name != "+" && name != "-" && name != "*" {
		e.fail(diag.UnsupportedProblem, "%q is neither a declared constant nor a supported term", name)
	}
	t := p.termOf(args[0], integer)
	if name == "-" && len(args) == 1 {
		return t.Times(-1), integer
	}
	for _, arg := range args[1:] {
		switch u := p.termOf(arg, integer); {
		case name == "+":
			t = t.Add(u)
		case name == "-":
			t = t.Sub(u)
		case u.Base == nil:
			t = t.Times(u.Offset)
		case t.Base == nil:
			t = u.Times(t.Offset)
		default:
			e.fail(diag.UnsupportedProblem, "a product of variables is not linear")
		}
		if len(t.Sum()) > maxSummands {
			e.fail(diag.UnsupportedProblem, "this term has more than %d variables", maxSummands)
		}
	}
	return t, integer
}
