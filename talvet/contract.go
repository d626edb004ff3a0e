package talvet

import (
	"fmt"
	"go/types"
	"math"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/x86"
)

const (
	word        = 8
	nullPage    = 4096    // Go turns a fault below this address into a panic
	largestSize = 1 << 48 // of any Go object on amd64
	maxDepth    = 3       // of pointers that are followed from an argument
	maxObjects  = 48      // after which only arguments are followed
)

var sizes = types.SizesFor("gc", "amd64")

// A contract is what a Go declaration gives a function.
type contract struct {
	home     *types.Package // of the function
	vars     []*formulae.Var
	stack    *object // from SP after the prologue
	objects  []*object
	named    map[string]bool // the leaves so far, whose names tell cases and conditions apart
	cells    []cell
	runs     []run
	facts    []*formulae.Formula
	integers []*integer // that the caller chooses
	results  []result   // that hold pointers
	argsSize int64      // in bytes, results included
	callerBP formulae.Term
	noEscape bool // whether the declaration promises that no argument is returned
	assumptions
}

// An object is one block of memory.
type object struct {
	name             string // in Go
	kind             objectKind
	base             *formulae.Var
	size             formulae.Term // in bytes
	length, capacity *integer      // in elements, or nil
	element, align   int64
	writable, plain  bool // plain memory has no pointers
	bools            []boolRun
}

type objectKind uint8

const (
	ofSlice objectKind = iota
	ofString
	ofPointer
	ofStatic
	ofStack
)

// An integer is an argument or a length. Its variable is named as in Go.
type integer struct {
	*formulae.Var
	values   logic.Range
	unsigned bool    // and as wide as a word, so negative values stand for great ones
	of       *object // that it measures, or nil
}

// A cell is a word, or less, whose value is followed.
type cell struct {
	at       formulae.Term
	typ      *formulae.Formula
	constant bool // part of a header in the heap, which no one may change
}

// A run is bytes whose values are not followed.
type run struct {
	of       *object
	offset   int64
	size     formulae.Term
	writable bool
}

// A result is where a pointer, a slice or a string is returned.
type result struct {
	name   string
	offset int64 // from SP
	typ    types.Type
}

// A leaf is a part of a value that is no struct.
type leaf struct {
	name   string
	typ    types.Type
	offset int64
	// capacious says that an argument's capacity matters, if it is a slice.
	capacious bool
	path      []*types.Var // of fields that lead to it
}

// leaves takes a value apart. Arrays stay whole, unless they are short and hold pointers.
func leaves(name string, t types.Type, offset int64, path ...*types.Var) (all []leaf) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		fields := slices.Collect(t.Fields())
		for i, at := range sizes.Offsetsof(fields) {
			all = append(all, leaves(name+"."+fields[i].Name(), fields[i].Type(), offset+at, append(slices.Clip(path), fields[i])...)...)
		}
		return all
	case *types.Array:
		if t.Len() <= 4 && hasPointers(t) {
			for i := range t.Len() {
				all = append(all, leaves(fmt.Sprintf("%s[%d]", name, i), t.Elem(), offset+i*sizes.Sizeof(t.Elem()), path...)...)
			}
			return all
		}
	}
	return []leaf{{name: name, typ: t.Underlying(), offset: offset, path: path}}
}

func (c *contract) isSealed(l leaf) bool { return hasSealed(c.home, l.typ, l.path...) }

func roundUp(n, k int64) int64 { return (n + k - 1) / k * k }

// layOut places parameters or results as ABI0 does, and returns the offset after them.
func layOut(tuple *types.Tuple, unnamed string, offset int64) (all []leaf, end int64) {
	for i := range tuple.Len() {
		v := tuple.At(i)
		name := v.Name()
		if name == "" || name == "_" {
			if name = unnamed; i > 0 {
				name = fmt.Sprint(unnamed, i)
			}
		}
		offset = roundUp(offset, sizes.Alignof(v.Type()))
		all, offset = append(all, leaves(name, v.Type(), offset)...), offset+sizes.Sizeof(v.Type())
	}
	return all, roundUp(offset, word)
}

func (c *contract) declare(name string, kind formulae.Kind) *formulae.Var {
	v := formulae.NewVar(name, kind)
	v.Index, c.vars = int32(len(c.vars)), append(c.vars, v)
	return v
}

func (c *contract) atMost(a, b formulae.Term) {
	c.facts = append(c.facts, formulae.Compare(a, formulae.OpLessEqual, b))
}

func (c *contract) newInteger(name string, values logic.Range) *integer {
	n := &integer{Var: c.declare(name, formulae.KindInteger), values: values}
	if c.integers = append(c.integers, n); values != logic.Words {
		c.atMost(formulae.Number(values.Min), n.Term())
		c.atMost(n.Term(), formulae.Number(values.Max))
	}
	return n
}

func (c *contract) newObject(name string, kind objectKind, element types.Type) *object {
	o := &object{name: name, kind: kind, base: c.declare(name, formulae.KindName),
		element: sizes.Sizeof(element), align: sizes.Alignof(element), plain: !hasPointers(element)}
	o.size, o.writable = formulae.Number(o.element), o.plain && !hasSealed(c.home, element) && kind != ofString
	if c.objects = append(c.objects, o); o.align > 1 {
		c.facts = append(c.facts, formulae.Aligned(o.base.Term(), o.align))
	}
	return o
}

// measure returns len or cap of an object.
func (c *contract) measure(function string, o *object) *integer {
	most := int64(math.MaxInt64)
	if o.element > 0 {
		most = largestSize / o.element
	}
	n := c.newInteger(function+"("+o.name+")", logic.Range{Max: most, Bounded: true})
	n.of = o
	return n
}

// newSequence returns an object of any number of elements.
func (c *contract) newSequence(name string, kind objectKind, element types.Type) *object {
	o := c.newObject(name, kind, element)
	o.length = c.measure("len", o)
	o.size = o.length.Term().Times(o.element)
	o.addBools(element, 0, o.size)
	c.runs = append(c.runs, run{o, 0, o.size, o.writable})
	return o
}

// words returns the types of the cells of a leaf, and adds what they point to.
// It returns nil if the value is not followed.
func (c *contract) words(l leaf, depth int) []*formulae.Formula {
	exactly := func(v *formulae.Var) *formulae.Formula { return formulae.Single(v.Term()) }
	for c.named[l.name] { // as blank names are
		l.name += "'"
	}
	c.named[l.name] = true
	if c.isSealed(l) || depth > 0 && (depth >= maxDepth || len(c.objects) >= maxObjects) {
		return nil
	}
	switch t := l.typ.(type) {
	case *types.Slice:
		o := c.newSequence(l.name, ofSlice, t.Elem())
		if depth == 0 && !l.capacious {
			return []*formulae.Formula{exactly(o.base), exactly(o.length.Var)}
		}
		o.capacity = c.measure("cap", o)
		c.atMost(o.length.Term(), o.capacity.Term())
		return []*formulae.Formula{exactly(o.base), exactly(o.length.Var), exactly(o.capacity.Var)}
	case *types.Pointer:
		switch {
		case c.null[l.name]:
			return []*formulae.Formula{formulae.Single(formulae.Term{})}
		case c.measured["len("+l.name+")"]:
			if _, isArray := t.Elem().Underlying().(*types.Array); isArray {
				panic(badCondition{fmt.Errorf("len(%s) is a constant in Go, so write the number", l.name)})
			}
			return []*formulae.Formula{exactly(c.newSequence(l.name, ofPointer, t.Elem()).base)}
		}
		o := c.newObject(l.name, ofPointer, t.Elem())
		c.fill(o, t.Elem(), depth+1)
		return []*formulae.Formula{exactly(o.base)}
	case *types.Basic:
		switch width := uint8(sizes.Sizeof(t)); {
		case isString(t):
			o := c.newSequence(l.name, ofString, types.Typ[types.Byte])
			return []*formulae.Formula{exactly(o.base), exactly(o.length.Var)}
		case t.Kind() == types.UnsafePointer && c.measured["len("+l.name+")"]:
			return []*formulae.Formula{exactly(c.newSequence(l.name, ofPointer, types.Typ[types.Byte]).base)}
		case depth > 0 || t.Info()&(types.IsInteger|types.IsBoolean) == 0:
		case width == word:
			n := c.newInteger(l.name, logic.Words)
			n.unsigned = t.Info()&types.IsUnsigned != 0
			return []*formulae.Formula{exactly(n.Var)}
		default:
			signed := t.Info()&(types.IsUnsigned|types.IsBoolean) == 0
			values := logic.Bytes(width, signed)
			if hasBools(t) {
				values.Max = 1
			}
			return []*formulae.Formula{{Op: formulae.OpNarrowIs, Width: width, Signed: signed, Term: c.newInteger(l.name, values).Term()}}
		}
	}
	return nil
}

// fill describes what a pointer points at. Its pointers, and the lengths beside
// them, can only be read: Go's types keep plain memory from overlapping them.
// So can what is sealed.
func (c *contract) fill(o *object, t types.Type, depth int) {
	var from int64
	plainUpTo := func(end int64) {
		if from < end {
			c.runs = append(c.runs, run{o, from, formulae.Number(end - from), true})
		}
	}
	for _, l := range leaves(o.name, t, 0) {
		if o.addBools(l.typ, l.offset, formulae.Number(sizes.Sizeof(l.typ))); !hasPointers(l.typ) && !c.isSealed(l) {
			continue
		}
		plainUpTo(l.offset)
		if from = l.offset + sizes.Sizeof(l.typ); l.name == o.name {
			l.name = "*" + l.name
		}
		words := c.words(l, depth)
		for i, typ := range words {
			c.cells = append(c.cells, cell{o.base.Term().Plus(l.offset + int64(i)*word), typ, true})
		}
		if words == nil {
			c.runs = append(c.runs, run{o, l.offset, formulae.Number(from - l.offset), false})
		}
	}
	plainUpTo(o.element)
}

var byteCell = formulae.Narrow(1, false)

func register(r machine.Register) formulae.Term { return x86.Set.Dialect.Registers[r].Term() }

// formula returns the code type of the function's entry. Writable memory is
// lent, since arguments may overlap. The stack is the function's own.
func (c *contract) formula() *formulae.Formula {
	lender := formulae.Variable(c.declare("heap", formulae.KindFormula))
	parts := []*formulae.Formula{lender}
	readable := func(at, n formulae.Term, element *formulae.Formula) *formulae.Formula {
		return &formulae.Formula{Op: formulae.OpReadable, Term: at, Parts: []*formulae.Formula{formulae.Operand(n), element}}
	}
	for _, cell := range c.cells {
		if cell.constant {
			parts = append(parts, readable(cell.at, formulae.Number(1), cell.typ))
		} else {
			parts = append(parts, formulae.In(cell.at, cell.typ))
		}
	}
	for _, r := range c.runs {
		at := r.of.base.Term().Plus(r.offset)
		switch bytes := formulae.In(at, formulae.Array(r.size, byteCell)); {
		case r.of == c.stack:
			parts = append(parts, bytes)
		case r.writable:
			parts = append(parts, &formulae.Formula{Op: formulae.OpLends, Parts: []*formulae.Formula{bytes, lender}})
		default:
			parts = append(parts, readable(at, r.size, byteCell))
		}
	}
	return formulae.Code(x86.Set.Dialect.Precondition(formulae.Exists(c.vars, formulae.Star(append(parts, c.facts...)...))))
}

// mayBeNil reports whether an object has bytes that may not be there.
func (c *contract) mayBeNil(o *object) bool { return o.kind == ofPointer && !c.notNil[o.name] }

// objectAt returns the object that a place lies along, or nil.
func (c *contract) objectAt(base *formulae.Var) *object {
	if i := slices.IndexFunc(c.objects, func(o *object) bool { return o.base == base }); i >= 0 {
		return c.objects[i]
	}
	return nil
}
