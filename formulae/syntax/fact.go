package syntax

import "github.com/talcheck/tal/formulae"

// maxAlignment is the size of a page.
const maxAlignment = 4096

func isAlignment(k int64) bool { return 1 <= k && k <= maxAlignment && k&(k-1) == 0 }

// fact resolves what stands between brackets.
func (r *resolver) fact(sides []expression, relations []*token) *formulae.Formula {
	if len(relations) == 0 {
		return r.predicate(sides[0])
	}
	if len(relations) == 1 && relations[0].class == inKeyword {
		return &formulae.Formula{Op: formulae.OpLends, Parts: r.formulae(sides)}
	}
	return r.withQuotients(func() []*formulae.Formula { return r.comparisons(sides, relations) })
}

func (r *resolver) comparisons(sides []expression, relations []*token) []*formulae.Formula {
	facts := make([]*formulae.Formula, len(relations))
	at, left := sides[0].start(), r.term(sides[0])
	for i, relation := range relations {
		if relation.class == inKeyword {
			panic(errorAt(relation, Malformed, `"in" cannot be part of a chain`))
		}
		right := r.term(sides[i+1])
		a, b, op := left, right, formulae.OpLess
		switch relation.value {
		case "==":
			op = formulae.OpEqual
		case "!=":
			op = formulae.OpNotEqual
		case "<=":
			op = formulae.OpLessEqual
		case ">":
			a, b = b, a
		case ">=":
			a, b, op = b, a, formulae.OpLessEqual
		}
		if op == formulae.OpLess || op == formulae.OpLessEqual {
			r.need(at, left, formulae.KindInteger)
			r.need(sides[i+1].start(), right, formulae.KindInteger)
		}
		facts[i] = formulae.Compare(a, op, b)
		at, left = sides[i+1].start(), right
	}
	return facts
}

func (r *resolver) predicate(e expression) *formulae.Formula {
	if len(e) > 1 || !e[0].isAtom() || e[0].atom(0).call == nil {
		panic(errorAt(e.start(), Malformed, `a fact is a comparison, "G in F", aligned(l, k) or readable(l, n, type)`))
	}
	a := e[0].atom(0)
	switch a.value {
	case "aligned":
		args := r.arguments(a, 2)
		place := r.term(args[0])
		k, ok := r.term(args[1]).Constant()
		if !ok || !isAlignment(k) {
			panic(errorAt(args[1].start(), WrongArguments, "an alignment is a constant power of two, at most %d", maxAlignment))
		}
		return formulae.Aligned(place, k)
	case "readable":
		args := r.arguments(a, 3)
		return &formulae.Formula{Op: formulae.OpReadable, Term: r.address(args[0]), Parts: []*formulae.Formula{
			formulae.Operand(r.termOfKind(args[1], formulae.KindInteger)), r.cell(args[2]),
		}}
	}
	panic(unknown(a.token, "%s is not a fact", func() []string { return []string{"aligned", "readable"} }))
}
