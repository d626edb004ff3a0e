package codegen

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/machine"
)

// exp leaves an expression's value in acc1. In tail position it returns it instead.
func (fr *frame) exp(e *ir.Exp, tail bool) {
	if outer := fr.pos; e.Pos != 0 {
		fr.pos = e.Pos
		defer func() { fr.pos = outer; fr.At(outer) }()
	}
	fr.At(fr.pos)
	depth := fr.depth()
	if e.Local != nil {
		fr.makeRegion(e.Local)
	}
	fr.evaluate(e, tail)
	if e.Local != nil {
		fr.read(depth)
		if fr.owned = fr.owned[:len(fr.owned)-1]; !tail {
			fr.Emit(minikam.Swap(), minikam.Pop(), minikam.EndRgnInf(), minikam.Swap())
		}
	}
	fr.forget(depth)
}

func (fr *frame) evaluate(e *ir.Exp, tail bool) {
	switch e.Op {
	case ir.If:
		fr.conditional(e, tail)
		return
	case ir.Match:
		fr.match(e, tail)
		return
	case ir.Stop:
		fr.Emit(minikam.Jmp(fr.stop(e.Pos, e.Message)))
		return
	case ir.Call:
		if tail && !fr.ownsAny(needs(e)) {
			fr.tailCall(e.Func, e.Actuals, slices.Concat(fr.slotsOf(e.Args), fr.handlesFor(e)))
			return
		}
		fr.call(e)
	case ir.Apply:
		if tail && !fr.ownsAny(e.Args[0].Regions) {
			fr.tailApply(e)
			return
		}
		fr.apply(e)
	case ir.Constant:
		fr.Emit(minikam.Immed1(e.Value))
	case ir.Variable:
		fr.load(fr.vars[e.Var])
	case ir.New:
		fr.construct(e)
	case ir.Select:
		fr.exp(e.Args[0], false)
		fr.Emit(minikam.Select(int(e.Value)))
	case ir.Closure:
		fr.makeClosure(e)
	case ir.Divide, ir.Modulo:
		fr.divide(e)
	default:
		fr.operate(e)
	}
	if tail {
		fr.leave()
	}
}

// operators act on a left operand in acc1 and a right one in acc2.
var operators = map[ir.Op][]machine.Draft{
	ir.Add:      {minikam.Add()},
	ir.Subtract: {minikam.Sub()},
	ir.Multiply: {minikam.Mul()},
	ir.Divide:   {minikam.Div()},
	ir.Modulo:   {minikam.Mod()},
	ir.Less:     {minikam.Lt()},
	ir.Greater:  {minikam.Swap(), minikam.Lt()},
	ir.Equal:    {minikam.Eq()},
	ir.Same:     {minikam.Same()},
	ir.Assign:   {minikam.Swap(), minikam.Store(0), minikam.Immed1(0)},
}

func (fr *frame) operate(e *ir.Exp) {
	switch left, right := e.Args[0], e.Args[1]; {
	case right.Op == ir.Constant:
		fr.exp(left, false)
		fr.Emit(minikam.Immed2(right.Value))
	case isAtom(left):
		fr.exp(right, false)
		fr.Emit(minikam.Swap())
		fr.exp(left, false)
	case isAtom(right):
		fr.exp(left, false)
		fr.Emit(minikam.Swap())
		fr.exp(right, false)
		fr.Emit(minikam.Swap())
	default:
		fr.pushValue(left)
		fr.exp(right, false)
		fr.Emit(minikam.Swap())
		fr.pop()
	}
	fr.Emit(operators[e.Op]...)
}

// divide tests the divisor where the checker can see it. The machine cannot
// divide the least integer by -1, so -1 is a case of its own.
func (fr *frame) divide(e *ir.Exp) {
	if divisor := e.Args[1]; divisor.Op == ir.Constant && divisor.Value > 0 {
		fr.operate(e)
		return
	}
	byMinusOne, join := fr.newLabel("minus"), fr.newLabel("join")
	dividend := fr.pushValue(e.Args[0])
	fr.pushValue(e.Args[1])
	fr.Emit(minikam.Bz(fr.stop(fr.pos, "division by zero")), minikam.Immed2(1), minikam.Add(), minikam.Bz(byMinusOne))
	operands := []machine.Draft{minikam.Pop(), minikam.Swap(), minikam.Pop()}
	fr.Emit(slices.Concat(operands, operators[e.Op])...)
	fr.Emit(minikam.Jmp(join))
	fr.place(byMinusOne, nil)
	fr.consume(dividend)
	if fr.Emit(operands...); e.Op == ir.Divide {
		fr.Emit(minikam.Mul())
	} else {
		fr.Emit(minikam.Immed1(0))
	}
	fr.place(join, formulae.Int)
}

// isAtom reports whether one instruction evaluates e, without touching acc2.
func isAtom(e *ir.Exp) bool { return e.Op == ir.Constant || e.Op == ir.Variable }

func (fr *frame) pushValue(e *ir.Exp) slot {
	fr.exp(e, false)
	return fr.push(fr.typeOf(e.Type, e.Regions))
}

// slotsOf evaluates expressions in turn, and pushes those that are not on the stack already.
func (fr *frame) slotsOf(exps []*ir.Exp) (slots []slot) {
	for _, e := range exps {
		if e.Op == ir.Variable {
			slots = append(slots, fr.vars[e.Var])
		} else {
			slots = append(slots, fr.pushValue(e))
		}
	}
	return slots
}

func (fr *frame) construct(e *ir.Exp) {
	depth := fr.depth()
	fields, cells := fr.slotsOf(e.Args), fr.generator.cells(e.Type, e.Value, fr.nameAll(e.Regions))
	if e.Type.Tagged() {
		fr.allocate(e.Regions[0], cells, depth, fields, minikam.Immed1(e.Value))
	} else {
		fr.allocate(e.Regions[0], cells, depth, fields)
	}
}

// allocate leaves in acc1 a shared object of the slots' contents, after any
// header's. It pops the slots from a depth on.
func (fr *frame) allocate(r *ir.Region, cells []*formulae.Formula, depth slot, fields []slot, header ...machine.Draft) {
	fr.load(fr.handles[r])
	fr.Emit(minikam.Alloc(len(cells)), minikam.Swap())
	for i, load := range header {
		fr.Emit(load, minikam.Store(i))
	}
	for j := range fields {
		i := len(fields) - 1 - j
		if len(fields) >= longRow { // then the checker is quick only if they come in order
			i = j
		}
		if s := fields[i]; s >= depth && s == fr.depth()-1 {
			fr.pop()
		} else {
			fr.load(s)
		}
		fr.Emit(minikam.Store(len(header) + i))
	}
	fr.Share(minikam.Acc2, cells...)
	fr.popTo(depth)
	fr.Emit(minikam.Swap())
}
