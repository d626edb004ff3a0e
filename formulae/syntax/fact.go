package syntax

import "github.com/talcheck/tal/formulae"

// maxAlignment is the size of a page.
const maxAlignment = 4096

func isAlignment(k int64) bool { return 1 <= k && k <= maxAlignment && k&(k-1) == 0 }

// fact resolves what stands between brackets.
func (r *resolver) fact(first *expression, rest []*comparison) *formulae.Formula {
	if len(rest) == 0 {
		return r.predicate(first)
	}
	if len(rest) == 1 && rest[0].Relation.Value == "in" {
		return &formulae.Formula{Op: formulae.OpLends, Parts: r.formulae([]*expression{first, rest[0].Right})}
	}
	return r.withQuotients(func() []*formulae.Formula { return r.comparisons(first, rest) })
}

func (r *resolver) comparisons(first *expression, rest []*comparison) []*formulae.Formula {
	facts := make([]*formulae.Formula, len(rest))
	at, left := first.start(), r.term(first)
	for i, c := range rest {
		if c.Relation.Value == "in" {
			panic(errorAt(c.Relation, Malformed, `"in" cannot be part of a chain`))
		}
		right := r.term(c.Right)
		a, b, op := left, right, formulae.OpLess
		switch c.Relation.Value {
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
			r.need(c.Right.start(), right, formulae.KindInteger)
		}
		facts[i] = formulae.Compare(a, op, b)
		facts[i].Pos = pos(at)
		at, left = c.Right.start(), right
	}
	return facts
}

func (r *resolver) predicate(e *expression) *formulae.Formula {
	a := e.First.only()
	if a == nil || !a.Called || len(e.Rest) > 0 {
		panic(errorAt(e.start(), Malformed, `a fact is a comparison, "G in F", aligned(l, k) or readable(l, n, type)`))
	}
	switch a.Start.Value {
	case "aligned":
		args := arguments(a, 2)
		place := r.term(args[0])
		k, ok := r.term(args[1]).Constant()
		if !ok || !isAlignment(k) {
			panic(errorAt(args[1].start(), WrongArguments, "an alignment is a constant power of two, at most %d", maxAlignment))
		}
		return formulae.Aligned(place, k)
	case "readable":
		args := arguments(a, 3)
		return &formulae.Formula{Op: formulae.OpReadable, Term: r.address(args[0]), Parts: []*formulae.Formula{
			formulae.Operand(r.termOfKind(args[1], formulae.KindInteger)), r.cell(args[2]),
		}}
	}
	panic(unknown(a.Start, "%s is not a fact", func() []string { return []string{"aligned", "readable"} }))
}
