package ml

import (
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/diag"
)

var seeds = flag.Int("seeds", 150, "how many random programs to try")

func TestRandomProgramsAgreeWithTheReference(t *testing.T) {
	finished := 0
	for seed := range *seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 8))}
		e := g.exp(integer, 6, nil)
		text := "datatype 'a tree = Leaf | Bud | Node of 'a tree * 'a * 'a tree\nval result = " + e.text
		want, stop := evaluate(e)
		if stop == outOfFuel {
			continue
		}
		_, got := run(t, text, interp.Options{})
		if stop == "" && got.Faults == nil && got.Result == want {
			finished++
		} else if stop == "" || got.Faults == nil || got.Faults[0].Code != diag.MLStopped || !strings.HasPrefix(got.Faults[0].Message, string(stop)) {
			t.Fatalf("seed %d: got %d, want %d %s\n%s\n%s", seed, got.Result, want, stop, rendered(source(text), got.Faults), text)
		}
	}
	if finished < *seeds/2 {
		t.Errorf("only %d of %d programs ran to a result", finished, *seeds)
	}
}

// The reference evaluator shares nothing with the compiler: the generator makes
// each expression as text and as a Go function at once.
type (
	expression struct {
		text string
		eval func(*binding) any
	}
	binding struct {
		name  string
		value any
		outer *binding
	}
	// Values are also int64, bool and *any. A list or a tree is nil, "Bud" or an object.
	object   [3]any
	function func(any) any
	stop     string
)

const outOfFuel stop = "out of fuel"

func evaluate(e expression) (result int64, why stop) {
	defer func() {
		if r := recover(); r != nil {
			why = r.(stop)
		}
	}()
	return e.eval(nil).(int64), ""
}

func (b *binding) with(name string, value any) *binding { return &binding{name, value, b} }

func (b *binding) lookUp(name string) any {
	if b.name == name {
		return b.value
	}
	return b.outer.lookUp(name)
}

// A shape is a type. Go's == on values is Standard ML's, where that has one.
type shape struct {
	con  string
	a, b any // shapes
}

var integer, boolean = shape{con: "int"}, shape{con: "bool"}

func (s shape) first() shape  { return s.a.(shape) }
func (s shape) second() shape { return s.b.(shape) }
func (s shape) hasEquality() bool {
	return s.con == "ref" || s.con != "->" && (s.a == nil || s.first().hasEquality()) && (s.b == nil || s.second().hasEquality())
}

type variable struct {
	name  string
	shape shape
}

type generator struct {
	*rand.Rand
	names, calls int
}

func (g *generator) shape(depth int) shape {
	con := []string{"int", "int", "bool", "list", "tree", "ref", "*", "->", "->"}[g.IntN(min(9, 3+depth*9))]
	s := shape{con: con}
	if con != "int" && con != "bool" {
		s.a = g.shape(depth - 1)
	}
	if con == "*" || con == "->" {
		s.b = g.shape(depth - 1)
	}
	return s
}

func (g *generator) declare(scope []variable, s shape) (string, []variable) {
	g.names++
	name := fmt.Sprint("v", g.names)
	return name, append(slices.Clip(scope), variable{name, s})
}

func (g *generator) spend() {
	if g.calls++; g.calls > 5000 {
		panic(outOfFuel)
	}
}

func (e expression) String() string { return e.text }

func form(eval func(*binding) any, format string, parts ...any) expression {
	return expression{"(" + fmt.Sprintf(format, parts...) + ")", eval}
}

// strict is a form that evaluates all its parts, in order.
func strict(combine func(v ...any) any, format string, parts ...expression) expression {
	var texts []any
	for _, part := range parts {
		texts = append(texts, part)
	}
	return form(func(b *binding) any {
		var values []any
		for _, part := range parts {
			values = append(values, part.eval(b))
		}
		return combine(values...)
	}, format, texts...)
}

func literal(value any, text string) expression {
	return expression{text, func(*binding) any { return value }}
}

func (g *generator) exp(s shape, depth int, scope []variable) expression {
	if depth <= 0 || g.IntN(depth*depth+2) == 0 {
		for _, i := range g.Perm(len(scope)) {
			if v := scope[i]; v.shape == s {
				return expression{v.name, func(b *binding) any { return b.lookUp(v.name) }}
			}
		}
	}
	if depth <= 0 || g.IntN(4) == 0 {
		return g.introduce(s, depth-1, scope)
	}
	other := g.shape(2)
	if len(scope) > 0 && g.IntN(3) > 0 {
		other = scope[g.IntN(len(scope))].shape
	}
	if g.IntN(2) == 0 {
		return g.eliminate(other, s, depth-1, scope)
	}
	return g.control(other, s, depth-1, scope)
}

func (g *generator) introduce(s shape, depth int, scope []variable) expression {
	sub := func(s shape) expression { return g.exp(s, depth, scope) }
	switch leaf := depth < 0 && g.IntN(2-depth) > 0; s.con {
	case "int":
		if n := g.Int64N(40) - 9; depth < 0 {
			return literal(n, strings.Replace(fmt.Sprint(n), "-", "~", 1))
		}
		op := []string{"+", "+", "-", "-", "*", "div", "mod"}[g.IntN(7)]
		return strict(func(v ...any) any { return arithmetic(op, v[0].(int64), v[1].(int64)) }, "%s "+op+" %s", sub(s), sub(s))
	case "bool":
		if truth := g.IntN(2) == 0; depth < 0 {
			return literal(truth, fmt.Sprint(truth))
		}
		if compared := g.shape(2); compared.hasEquality() {
			return strict(func(v ...any) any { return v[0] == v[1] }, "%s = %s", sub(compared), sub(compared))
		}
		return strict(func(v ...any) any { return v[0].(int64) <= v[1].(int64) }, "%s <= %s", sub(integer), sub(integer))
	case "list":
		if leaf {
			return literal(nil, "[]")
		}
		return strict(func(v ...any) any { return object{v[0], v[1]} }, "%s :: %s", sub(s.first()), sub(s))
	case "tree":
		if leaf {
			return []expression{literal(nil, "Leaf"), literal("Bud", "Bud")}[g.IntN(2)]
		}
		return strict(func(v ...any) any { return object(v) }, "Node (%s, %s, %s)", sub(s), sub(s.first()), sub(s))
	case "ref":
		return strict(func(v ...any) any { return &v[0] }, "ref %s", sub(s.first()))
	case "*":
		return strict(func(v ...any) any { return object{v[0], v[1]} }, "%s, %s", sub(s.first()), sub(s.second()))
	}
	x, inner := g.declare(scope, s.first())
	body := g.exp(s.second(), depth+1, inner)
	return form(func(b *binding) any {
		return function(func(arg any) any { g.spend(); return body.eval(b.with(x, arg)) })
	}, "fn %s => %s", x, body)
}

func arithmetic(op string, a, b int64) int64 {
	switch {
	case op == "+":
		return a + b
	case op == "-":
		return a - b
	case op == "*":
		return a * b
	case b == 0:
		panic(stop("division by zero"))
	}
	ratio := big.NewRat(a, b)
	floor := new(big.Int).Div(ratio.Num(), ratio.Denom()).Int64()
	if op == "div" {
		return floor
	}
	return a - floor*b
}

// eliminate makes an s by taking apart a value of some shape.
func (g *generator) eliminate(from, s shape, depth int, scope []variable) expression {
	subject := g.exp(from, depth-1, scope)
	var fields []shape
	var pattern string
	switch from.con {
	case "list":
		fields, pattern = []shape{from.first(), from}, "%s :: %s"
	case "tree":
		fields, pattern = []shape{from, from.first(), from}, "Node (%s, %s, %s)"
	case "*":
		fields, pattern = []shape{from.first(), from.second()}, "(%s, %s)"
	case "ref":
		subject = strict(func(v ...any) any { return object{*v[0].(*any)} }, "! %s", subject)
		fields, pattern = []shape{from.first()}, "%s"
	case "->":
		subject = strict(func(v ...any) any { return object{v[0].(function)(v[1])} }, "%s %s", subject, g.exp(from.first(), depth-1, scope))
		fields, pattern = []shape{from.second()}, "%s"
	default:
		condition, yes, no := g.exp(boolean, depth, scope), g.exp(s, depth, scope), g.exp(s, depth, scope)
		return form(func(b *binding) any {
			if condition.eval(b).(bool) {
				return yes.eval(b)
			}
			return no.eval(b)
		}, "if %s then %s else %s", condition, yes, no)
	}
	names, inner := make([]any, len(fields)), scope
	for i, field := range fields {
		names[i], inner = g.declare(inner, field)
	}
	body, otherwise := g.exp(s, depth, inner), expression{"", func(*binding) any { panic(stop("no pattern matches")) }}
	if g.IntN(20) > 0 {
		otherwise = g.exp(s, depth-2, scope)
		otherwise.text = " | _ => " + otherwise.text
	}
	return form(func(b *binding) any {
		parts, ok := subject.eval(b).(object)
		if !ok {
			return otherwise.eval(b)
		}
		for i, name := range names {
			b = b.with(name.(string), parts[i])
		}
		return body.eval(b)
	}, "case %s of %s => %s%s", subject, fmt.Sprintf(pattern, names...), body, otherwise)
}

// control makes an s by binding, assigning, folding or recurring over another shape.
func (g *generator) control(other, s shape, depth int, scope []variable) expression {
	sub := func(s shape) expression { return g.exp(s, depth-1, scope) }
	switch g.IntN(6) {
	case 0:
		if other.con != "ref" {
			other = shape{con: "ref", a: other}
		}
		assign := strict(func(v ...any) any { *v[0].(*any) = v[1]; return nil }, "%s := %s", sub(other), sub(other.first()))
		return strict(func(v ...any) any { return v[1] }, "%s; %s", assign, sub(s))
	case 1:
		return strict(func(v ...any) any {
			for list := v[2]; list != nil; list = list.(object)[1] {
				v[1] = v[0].(function)(object{list.(object)[0], v[1]})
			}
			return v[1]
		}, "foldl %s %s %s", sub(shape{"->", shape{"*", other, s}, s}), sub(s), sub(shape{con: "list", a: other}))
	case 2:
		return g.recursion(other, s, depth, scope)
	}
	x, inner := g.declare(scope, other)
	bound, body := sub(other), g.exp(s, depth, inner)
	return form(func(b *binding) any { return body.eval(b.with(x, bound.eval(b))) }, "let val %s = %s in %s end", x, bound, body)
}

// recursion makes a function that calls itself three times, by tail calls or not.
func (g *generator) recursion(param, s shape, depth int, scope []variable) expression {
	x, inner := g.declare(scope, param)
	y, after := g.declare(inner, s)
	start, base, next := g.exp(param, depth-1, scope), g.exp(s, depth-1, inner), g.exp(param, depth-1, inner)
	step, rest := form(nil, "loop (n - 1, %s)", next), expression{eval: func(b *binding) any { return b.value }}
	if g.IntN(2) == 0 {
		rest = g.exp(s, depth-1, after)
		step = form(nil, "let val %s = %s in %s end", y, step, rest)
	}
	var loop func(b *binding, n int, arg any) any
	loop = func(b *binding, n int, arg any) any {
		g.spend()
		if b = b.with(x, arg); n == 0 {
			return base.eval(b)
		}
		return rest.eval(b.with(y, loop(b, n-1, next.eval(b))))
	}
	return form(func(b *binding) any { return loop(b, 3, start.eval(b)) },
		"let fun loop (0, %s) = %s | loop (n, %s) = %s in loop (3, %s) end", x, base, x, step, start)
}
