package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A callee is a code type of the shape that procs have, in which l, f and each
// saved register's type variable occur only where they are shown:
//
//	forall l, f, s, x. { rsp[S(l)] * [aligned(l+8, 16)] * f * SAVED(s) * A
//	    * (more< :: l[code { rsp[S(l+8)] * (more< :: l[_]) * f * SAVED(s) * B }]) }
//
// The alignment may be missing, and the stack may lie under a constant atom.
// Whatever f and s are, they come back. So a call need only trade A for B, and
// its cost does not depend on how much else the caller owns.
type callee struct {
	takes        outline           // exists x. A
	gives        *formulae.Formula // B, without its blank registers
	stack        formulae.Term     // the place that l is under
	alignment    int64
	saved, blank registerSet
	generic      bool // whether x has types, for which the first that fits may be too narrow
}

// calleeOf takes a precondition apart, or returns nil if it has another shape.
func calleeOf(set *machine.InstructionSet, precondition *formulae.Formula) *callee {
	body := underBinder(precondition)
	i := slices.IndexFunc(body.Parts, func(part *formulae.Formula) bool { return returnOf(part) != nil })
	if body == precondition || body.Op != formulae.OpStar || i < 0 {
		return nil
	}
	s := &sides{vars: slices.Clone(precondition.Vars), takes: slices.Delete(slices.Clone(body.Parts), i, i+1), gives: formulae.Factors(returnOf(body.Parts[i]))}
	slot, _, _ := stackTop(body.Parts[i])
	target := &callee{stack: slot.Parent()}
	s.count()
	if target.alignment = s.hideStack(set, slot); target.alignment == 0 {
		return nil
	}
	frames := 0
	s.takes = slices.DeleteFunc(s.takes, func(part *formulae.Formula) bool {
		r, typ, inRegister := registerCell(part)
		switch {
		case inRegister && r != set.StackPointer && !target.saved.has(r) && s.hideKept(part, typ):
			target.saved |= 1 << r
		case !part.IsType() && s.hideKept(part, part):
			frames++
		default:
			return false
		}
		return true
	})
	if frames != 1 || s.has(formulae.KindFormula) {
		return nil
	}
	if slices.ContainsFunc(s.gives, func(part *formulae.Formula) bool {
		r, _, ok := registerCell(part)
		return ok && (r == set.StackPointer || target.saved.has(r))
	}) {
		return nil // it gives a register twice, and so never returns
	}
	s.gives = slices.DeleteFunc(s.gives, func(part *formulae.Formula) bool {
		r, typ, blank := registerCell(part)
		if blank = blank && typ.Op == formulae.OpAny; blank {
			target.blank |= 1 << r
		}
		return blank
	})
	requires, ensures := s.contract()
	target.takes.of(requires, nil)
	target.gives, target.generic = ensures, s.has(formulae.KindType)
	return target
}

// returnOf returns the A * B of more< :: slot[code { A * B }], whose code type may have a name, or nil.
func returnOf(f *formulae.Formula) *formulae.Formula {
	_, typ, ok := stackTop(f)
	if budget := 1 << 10; ok && typ.Op == formulae.OpCall {
		typ = (*formulae.Arena)(nil).UnfoldWithin(typ, &budget)
	}
	if typ == nil || typ.Op != formulae.OpCode || typ.Body().Op != formulae.OpStar {
		return nil
	}
	return typ.Body()
}

// sides are what is left of a precondition and of its continuation, as the parts
// that every proc has are taken away.
type sides struct {
	vars         []*formulae.Var
	takes, gives []*formulae.Formula
	uses         map[*formulae.Var]int // in both, before any is taken away
}

func (s *sides) count() {
	s.uses = map[*formulae.Var]int{}
	for _, part := range slices.Concat(s.takes, s.gives) {
		part.Mentions(func(v *formulae.Var) bool { s.uses[v]++; return false })
	}
}

func (s *sides) has(k formulae.Kind) bool {
	return slices.ContainsFunc(s.vars, func(v *formulae.Var) bool { return v.Kind == k })
}

// hideStack takes away l and the parts that mention it. It returns the alignment that they ask for, or 0 if it fails.
func (s *sides) hideStack(set *machine.InstructionSet, slot formulae.Term) (alignment int64) {
	l, stack := slot.Head(), slot.Parent()
	above, pointer := slot.Plus(set.Dialect.Word), set.Dialect.Registers[set.StackPointer].Term()
	alignment, uses := 1, 3 // in the three parts that it must have
	if c := set.Convention; c != nil && remove(&s.takes, formulae.Aligned(above, c.Alignment)) {
		alignment, uses = c.Alignment, uses+1
	}
	if slot.Last() == l.Term() && stack.IsAtom() && s.hide(l, uses) &&
		remove(&s.takes, formulae.In(pointer, formulae.Single(slot))) &&
		remove(&s.gives, formulae.In(pointer, formulae.Single(above))) &&
		remove(&s.gives, formulae.In(stack, formulae.Adjacent(formulae.MoreDown, formulae.In(l.Term(), formulae.Any)))) {
		return alignment
	}
	return 0
}

// hideKept takes away a variable that only one part and its twin in the continuation mention, and that twin.
func (s *sides) hideKept(part, variable *formulae.Formula) bool {
	return variable.Op == formulae.OpVariable && slices.ContainsFunc(s.gives, part.Equal) &&
		s.hide(variable.Term.Head(), 2) && remove(&s.gives, part)
}

// hide takes away a bound variable, if it occurs just so many times.
func (s *sides) hide(v *formulae.Var, times int) bool {
	i := slices.Index(s.vars, v)
	if i >= 0 && s.uses[v] == times {
		s.vars = slices.Delete(s.vars, i, i+1)
		return true
	}
	return false
}

func remove(parts *[]*formulae.Formula, f *formulae.Formula) bool {
	i := slices.IndexFunc(*parts, f.Equal)
	if i >= 0 {
		*parts = slices.Delete(*parts, i, i+1)
	}
	return i >= 0
}

// contract returns both sides with new variables, which a recursive call cannot confuse with its own.
func (s *sides) contract() (requires, ensures *formulae.Formula) {
	fresh, args := make([]*formulae.Var, len(s.vars)), make([]formulae.Arg, len(s.vars))
	for i, v := range s.vars {
		fresh[i] = formulae.NewVar(v.Name, v.Kind)
		fresh[i].Index, args[i] = int32(i), fresh[i].Arg()
	}
	star := func(parts []*formulae.Formula) *formulae.Formula {
		return (&formulae.Formula{Op: formulae.OpStar, Parts: parts}).Substitute(s.vars, args)
	}
	return &formulae.Formula{Op: formulae.OpExists, Vars: fresh, Parts: []*formulae.Formula{star(s.takes)}}, star(s.gives)
}
