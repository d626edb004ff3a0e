package certificate

import (
	"math"

	"github.com/talcheck/tal/formulae"
)

// The kernel assumes that trees are well formed, as the parser's are. This file
// reads each by its shape, and checks the sort of all that it puts in one.

func (d *Decoder) formula(s sort) (f *formulae.Formula) {
	d.descend()
	switch op := formulae.Op(d.below(quotation + 1)); op {
	case quotation:
		f = d.quotation()
	case formulae.OpVariable:
		v := d.variable()
		require(!v.Kind.IsTerm(), "a term stands for a formula")
		if f = d.context.Hole(); f == nil || f.Term.Head() != v { // the kernel knows the hole by its address
			f = formulae.Variable(v)
		}
	case formulae.OpCall:
		def := d.definition()
		d.spend(len(def.Params))
		f = &formulae.Formula{Op: op, Def: def, Parts: make([]*formulae.Formula, len(def.Params))}
		for i, param := range def.Params {
			f.Parts[i] = d.part(kindSorts[param.Kind])
		}
	default:
		require(int(op) < len(shapes) && shapes[op] != nil, "a formula has an unknown connective")
		f = d.shaped(op, shapes[op])
	}
	require(s.admitsFormula(f), "a formula stands where a type is due")
	d.depth--
	return f
}

func (d *Decoder) shaped(op formulae.Op, s *shape) *formulae.Formula {
	f, outer := &formulae.Formula{Op: op}, len(d.bound)
	if s.narrow {
		f.Width, f.Signed = uint8(d.below(5)), d.below(2) == 1
		require(f.Width != 0 && f.Width != 3 && d.program.Set.Dialect.Word == 8, "the machine has no cell of that width")
	}
	if s.binder {
		f.Vars = make([]*formulae.Var, d.count())
		require(len(f.Vars) > 0, "a binder has no variables")
		for i := range f.Vars {
			f.Vars[i] = d.newVariable()
			f.Vars[i].Index = int32(i)
		}
		d.bound = append(d.bound, f.Vars...)
	}
	if s.term != nothing {
		f.Term = d.term(s.term)
	}
	if s.many != nothing {
		f.Parts = make([]*formulae.Formula, d.count())
		require(len(f.Parts) > 0, "a connective has no parts")
		for i := range f.Parts {
			f.Parts[i] = d.formula(s.many)
		}
	}
	for _, part := range s.parts {
		f.Parts = append(f.Parts, d.part(part))
	}
	d.bound = d.bound[:outer]
	return f
}

func (d *Decoder) part(s sort) *formulae.Formula {
	if s < anyFormula {
		return formulae.Operand(d.term(s))
	}
	return d.formula(s)
}

// definition reads a definition of the program, or its earlier stage in the
// induction that is under way, which the induction hypothesis leads to.
func (d *Decoder) definition() *formulae.Def {
	n := d.below(2 * len(d.defs))
	if n%2 == 0 {
		return d.defs[n/2]
	}
	require(len(d.context.Statements()) > 0, "no induction is under way")
	met := map[*formulae.Def]bool{}
	for queue := []*formulae.Formula{d.context.Statements()[0].Formula}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		d.spend(1 + len(f.Parts))
		queue = append(queue, f.Parts...)
		if f.Op != formulae.OpCall || met[f.Def] {
			continue
		}
		met[f.Def] = true
		if number, staged := d.number(f.Def); staged && number == n/2 {
			return f.Def
		} else if staged {
			queue = append(queue, f.Def.Body)
		}
	}
	panic(malformed("the induction has no such definition"))
}

// quotation reads a part of the block's precondition that is under no binder.
func (d *Decoder) quotation() *formulae.Formula {
	f := d.quoted
	require(f != nil, "there is no annotation to quote")
	for range d.count() {
		require(f.Vars == nil, "a quotation enters a binder")
		f = f.Parts[d.below(len(f.Parts))]
	}
	require(f.Op != formulae.OpTerm, "a term stands for a formula")
	d.spend(size(f))
	return f
}

func size(f *formulae.Formula) int {
	n := 1
	for _, part := range f.Parts {
		n += size(part)
	}
	return n
}

func (d *Decoder) term(s sort) (t formulae.Term) {
	pieces := d.below(isRoot + 1)
	if pieces == isRoot {
		t = formulae.Root
	}
	if pieces&hasHead != 0 {
		head := d.variable()
		require(head.Kind == formulae.KindName || head.Kind == formulae.KindPlace, "a place starts with no name")
		t = head.Term()
	}
	if pieces&hasOffset != 0 {
		t.Offset = d.signed()
	}
	if pieces&hasSum != 0 {
		t.Base = d.sum(t.Head())
	}
	if pieces&hasParent != 0 {
		require(t.Kind() == formulae.KindName, "a path goes on with no name")
		d.descend()
		t = d.term(anyTerm).Child(t)
		d.depth--
	}
	require(s.admitsTerm(t), "a term has the wrong kind")
	return t
}

// sum reads multiples of distinct integer variables, and adds them to a head or nil.
func (d *Decoder) sum(head *formulae.Var) *formulae.Base {
	n := d.count()
	require(0 < n && n <= maxSum, "a sum is empty or too long")
	d.spend(n * n / 64)
	sum := make([]formulae.Monomial, n)
	for i := range sum {
		m := formulae.Monomial{Var: d.variable(), Factor: d.signed()}
		require(m.Var.Kind == formulae.KindInteger && m.Factor != 0, "a sum has a part that is no multiple of an integer")
		for _, earlier := range sum[:i] {
			require(earlier.Var != m.Var, "a sum repeats a variable")
		}
		sum[i] = m
	}
	if head == nil && n == 1 && sum[0].Factor == 1 {
		return sum[0].Var.Term().Base
	}
	return &formulae.Base{Head: head, Sum: sum}
}

func (d *Decoder) variable() *formulae.Var {
	code := d.below(math.MaxInt32)
	var vars []*formulae.Var
	switch code % origins {
	case fresh:
		v := d.context.Fresh(code / origins)
		require(v != nil, "a variable is not in scope")
		return v
	case given:
		vars = d.given
	case atom:
		vars = d.atoms
	case bound:
		vars = d.bound
	case stranger:
		if code/origins == len(d.strangers) {
			d.spend(4)
			d.strangers = append(d.strangers, d.newVariable())
		}
		vars = d.strangers
	case annotated:
		_, vars = precondition(&d.program.Blocks[d.below(len(d.program.Blocks))])
	case parameter:
		vars = d.defs[d.below(len(d.defs))].Params
	}
	require(code/origins < len(vars), "a variable is not in scope")
	return vars[code/origins]
}

func (d *Decoder) newVariable() *formulae.Var {
	return formulae.NewVar("x", formulae.Kind(d.below(len(kindSorts))))
}

func (d *Decoder) descend() {
	d.depth++
	d.spend(1)
	require(d.depth <= maxDepth, "a formula nests too deep")
}
