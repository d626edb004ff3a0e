package talvet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// assumptions are what a check takes for granted beyond the declaration.
type assumptions struct {
	conditions []ast.Expr
	measured   map[string]bool // such as len(p), which makes a sequence of a pointer
	notNil     map[string]bool
	null       map[string]bool // pointers that are nil in this case
	residues   map[string]residue
}

// A residue is what is left of an address in this case, when divided by a modulus.
type residue struct{ value, modulus int64 }

// assume reads the texts of //tal:requires comments.
func assume(texts []string) (assumptions, error) {
	a := assumptions{measured: map[string]bool{}, notNil: map[string]bool{}}
	for _, text := range texts {
		condition, err := parser.ParseExpr(text)
		if err != nil {
			return a, fmt.Errorf("%q is not a Go expression", text)
		}
		a.add(condition)
	}
	return a, nil
}

func (a *assumptions) add(condition ast.Expr) {
	switch e, _ := ast.Unparen(condition).(*ast.BinaryExpr); {
	case e != nil && e.Op == token.LAND:
		a.add(e.X)
		a.add(e.Y)
	case e != nil && e.Op == token.NEQ && types.ExprString(e.Y) == "nil":
		a.notNil[types.ExprString(e.X)] = true
	default:
		a.conditions = append(a.conditions, condition)
		for n := range ast.Preorder(condition) {
			if call, ok := n.(*ast.CallExpr); ok {
				a.measured[types.ExprString(call)] = true
			}
		}
	}
}

// A requirement is conditions as a formula.
type requirement struct {
	*contract
	pkg       *types.Package
	holds     *formulae.Formula
	quotients []quotient
	bounds    []*formulae.Formula // on quotients and unsigned arguments
}

// A quotient is a variable for a term divided by a constant.
type quotient struct {
	*formulae.Var
	dividend formulae.Term
	divisor  int64
}

// A badCondition is the panic of a condition that cannot be understood.
type badCondition struct{ error }

func reject(e ast.Expr, why string) {
	panic(badCondition{fmt.Errorf("%s %s", types.ExprString(e), why)})
}

// require reads conditions over a contract's integers.
func (c *contract) require(pkg *types.Package, conditions []ast.Expr) *requirement {
	r := &requirement{contract: c, pkg: pkg}
	for _, name := range slices.Sorted(maps.Keys(c.notNil)) {
		if !c.named[name] && len(c.null) == 0 { // a nil pointer has no fields
			panic(badCondition{fmt.Errorf("%s is no argument", name)})
		}
	}
	var parts []*formulae.Formula
	for _, e := range conditions {
		parts = append(parts, r.condition(e))
	}
	r.holds = formulae.Star(append(parts, r.bounds...)...)
	return r
}

func (r *requirement) condition(e ast.Expr) *formulae.Formula {
	if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		switch b.Op {
		case token.LAND:
			return formulae.Star(r.condition(b.X), r.condition(b.Y))
		case token.LOR:
			return formulae.Choice(r.condition(b.X), r.condition(b.Y))
		case token.EQL:
			return formulae.Compare(r.term(b.X), formulae.OpEqual, r.term(b.Y))
		case token.NEQ:
			return formulae.Compare(r.term(b.X), formulae.OpNotEqual, r.term(b.Y))
		case token.LSS:
			return formulae.Compare(r.term(b.X), formulae.OpLess, r.term(b.Y))
		case token.LEQ:
			return formulae.Compare(r.term(b.X), formulae.OpLessEqual, r.term(b.Y))
		case token.GTR:
			return formulae.Compare(r.term(b.Y), formulae.OpLess, r.term(b.X))
		case token.GEQ:
			return formulae.Compare(r.term(b.Y), formulae.OpLessEqual, r.term(b.X))
		}
	}
	reject(e, "is not a comparison")
	return nil
}

func (r *requirement) term(e ast.Expr) formulae.Term {
	e = ast.Unparen(e)
	text := types.ExprString(e)
	if i := slices.IndexFunc(r.integers, func(n *integer) bool { return n.Name == text }); i >= 0 {
		n := r.integers[i]
		if n.unsigned {
			r.bounds = append(r.bounds, formulae.Compare(formulae.Term{}, formulae.OpLessEqual, n.Term()))
		}
		return n.Term()
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return r.term(e.X).Times(-1)
		}
	case *ast.BinaryExpr:
		return r.arithmetic(e, r.term(e.X), r.term(e.Y))
	case *ast.CallExpr:
		if name := types.ExprString(e.Fun); len(e.Args) == 1 && (name == "int" || name == "int64") {
			return r.term(e.Args[0])
		}
	default:
		if result, err := types.Eval(token.NewFileSet(), r.pkg, token.NoPos, text); err == nil && result.Value != nil && !r.named[text] { // an argument hides a constant
			if n, exact := constant.Int64Val(constant.ToInt(result.Value)); exact {
				return formulae.Number(n)
			}
		}
	}
	reject(e, "is not an integer argument, the len or cap of an argument, or an integer constant")
	return formulae.Term{}
}

func (r *requirement) arithmetic(e *ast.BinaryExpr, x, y formulae.Term) formulae.Term {
	switch k, constant := y.Constant(); {
	case e.Op == token.ADD:
		return x.Add(y)
	case e.Op == token.SUB:
		return x.Sub(y)
	case e.Op == token.MUL && x.Base == nil:
		return y.Times(x.Offset)
	case !constant:
	case e.Op == token.MUL:
		return x.Times(k)
	case e.Op == token.SHL && 0 <= k && k < 63:
		return x.Times(1 << k)
	case e.Op == token.QUO && k > 0:
		return r.divide(x, k)
	case e.Op == token.REM && k > 0:
		return x.AddTimes(-k, r.divide(x, k))
	}
	reject(e, "is not linear")
	return x
}

// divide rounds towards zero. Where x may be negative it allows either rounding, which assumes less.
func (r *requirement) divide(x formulae.Term, k int64) formulae.Term {
	if x.Base == nil {
		return formulae.Number(x.Offset / k)
	}
	q := r.declare(fmt.Sprintf("(%s)/%d", show(x), k), formulae.KindInteger)
	r.quotients = append(r.quotients, quotient{q, x, k})
	rest, least := x.AddTimes(-k, q.Term()), int64(0)
	if x.Offset < 0 || slices.ContainsFunc(x.Sum(), func(m formulae.Monomial) bool {
		return m.Factor < 0 || !slices.ContainsFunc(r.integers, func(n *integer) bool { return n.Var == m.Var && (n.unsigned || n.values.Min >= 0) })
	}) {
		least = 1 - k
	}
	r.bounds = append(r.bounds, formulae.Compare(formulae.Number(least), formulae.OpLessEqual, rest), formulae.Compare(rest, formulae.OpLess, formulae.Number(k)))
	return q.Term()
}

// A valuation gives small values to a contract's integers.
type valuation map[*formulae.Var]int64

func (v valuation) of(t formulae.Term) int64 {
	n := t.Offset
	for _, m := range t.Sum() {
		n += m.Factor * v[m.Var]
	}
	return n
}

// admits reports whether arguments meet the requirement.
func (r *requirement) admits(v valuation) bool {
	for _, q := range r.quotients {
		v[q.Var] = v.of(q.dividend) / q.divisor
	}
	return v.satisfies(r.holds)
}

func (v valuation) satisfies(f *formulae.Formula) bool {
	switch f.Op {
	case formulae.OpChoice:
		return slices.ContainsFunc(f.Parts, v.satisfies)
	case formulae.OpStar, formulae.OpEmp:
		return !slices.ContainsFunc(f.Parts, func(part *formulae.Formula) bool { return !v.satisfies(part) })
	}
	fact := logic.FactOf(f)
	a, b := v.of(fact.A), v.of(fact.B)
	return map[formulae.Op]bool{formulae.OpEqual: a == b, formulae.OpNotEqual: a != b, formulae.OpLess: a < b, formulae.OpLessEqual: a <= b}[f.Op]
}
