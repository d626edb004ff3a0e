package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A callee is a code type in which f, tail and each saved register's type variable
// occur only where they are shown:
//
//	forall f, tail, s, x. { rsp[S(l)] * f * SAVED(s) * A
//	    * (more< :: l[code forall y. { f * SAVED(s) * B }, ARGUMENTS] :: tail) }
//
// The tail may be missing, or end a stack in B too, and the stack may lie under a
// constant atom. Take it to be emp. Whatever f and s are, they come back, so a call
// need only trade the rest, and its cost does not depend on what else the caller owns.
//
// In a proc, B has rsp[S(l+8)] * (more< :: l[_]), and nothing else speaks of l but
// perhaps [aligned(l+8, 16)]. Such a stack is plain, and is left out of the trade too.
type callee struct {
	takes        outline           // exists x. A, and what a stack that is not plain needs
	gives        *formulae.Formula // exists y. B, without its blank registers
	stack        writtenStack
	plain        bool
	alignment    int64
	saved, blank registerSet
	generic      bool // whether x has types, for which the first that fits may be too narrow
}

// calleeOf takes a precondition apart, or returns nil if it has another shape.
func calleeOf(set *machine.InstructionSet, precondition *formulae.Formula) *callee {
	target := &callee{alignment: 1}
	s := target.sides(set, precondition)
	if s == nil {
		return nil
	}
	target.plain = target.hideStack(set, s)
	frame := slices.IndexFunc(s.vars, func(v *formulae.Var) bool { return v.Kind == formulae.KindFormula })
	if frame < 0 {
		return nil
	}
	f := s.vars[frame]
	s.takes = slices.DeleteFunc(s.takes, func(part *formulae.Formula) bool {
		r, typ, inRegister := registerCell(part)
		switch {
		case inRegister && r != set.StackPointer && !target.saved.has(r) && s.hideKept(part, typ):
			target.saved |= 1 << r
		case part.Term.Head() == f && s.hideKept(part, part):
		default:
			return false
		}
		return true
	})
	if s.has(formulae.KindFormula) {
		return nil
	}
	if slices.ContainsFunc(s.gives, func(part *formulae.Formula) bool {
		r, _, ok := registerCell(part)
		return ok && (r == set.StackPointer && target.plain || target.saved.has(r))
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

// sides finds the stack of a precondition and the continuation on it. It returns
// what else they say, or nil.
func (c *callee) sides(set *machine.InstructionSet, precondition *formulae.Formula) *sides {
	body, word := underBinder(precondition), set.Dialect.Word
	if body == precondition || body.Op != formulae.OpStar {
		return nil
	}
	for i, part := range body.Parts {
		stack, ok := stackOf(part, word)
		if !ok || stack.back == nil || !stack.top.Parent().IsAtom() || !slices.ContainsFunc(body.Parts, stackPointer(set, stack.top).Equal) {
			continue
		}
		s := &sides{vars: slices.Clone(precondition.Vars), takes: slices.Delete(slices.Clone(body.Parts), i, i+1), gives: formulae.Factors(underBinder(stack.back))}
		if stack.back.Op == formulae.OpExists {
			s.results = stack.back.Vars
		}
		for k, argument := range stack.cells[1:] {
			s.takes = append(s.takes, formulae.In(stack.top.Plus(int64(k+1)*word), argument))
		}
		c.stack = stack
		if s.count(); s.hideTail(stack, word) {
			return s
		}
	}
	return nil
}

func stackPointer(set *machine.InstructionSet, top formulae.Term) *formulae.Formula {
	return formulae.In(set.Dialect.Registers[set.StackPointer].Term(), formulae.Single(top))
}

// hideStack takes away l and the parts that mention it, and reports whether the stack is plain.
func (c *callee) hideStack(set *machine.InstructionSet, s *sides) bool {
	top, rest := c.stack.top, sides{slices.Clone(s.vars), s.results, slices.Clone(s.takes), slices.Clone(s.gives), s.uses}
	l, above := top.Head(), top.Plus(set.Dialect.Word)
	alignment, uses := int64(1), 3 // in the three parts that it must have
	if convention := set.Convention; convention != nil && remove(&rest.takes, formulae.Aligned(above, convention.Alignment)) {
		alignment, uses = convention.Alignment, uses+1
	}
	plain := top.Last() == l.Term() && rest.hide(l, uses) &&
		remove(&rest.takes, stackPointer(set, top)) && remove(&rest.gives, stackPointer(set, above)) &&
		remove(&rest.gives, formulae.In(top.Parent(), formulae.Adjacent(formulae.MoreDown, formulae.In(l.Term(), formulae.Any))))
	if plain {
		*s, c.alignment = rest, alignment
	}
	return plain
}

// sides are what is left of a precondition and of its continuation, as the parts
// that every proc has are taken away.
type sides struct {
	vars, results []*formulae.Var // x and y
	takes, gives  []*formulae.Formula
	uses          map[*formulae.Var]int // in both, before any is taken away
}

func (s *sides) count() {
	s.uses = map[*formulae.Var]int{}
	for _, part := range slices.Concat(s.takes, s.gives) {
		part.Mentions(func(v *formulae.Var) bool { s.uses[v]++; return false })
	}
}

// hideTail makes a stack's tail emp. It reports whether that, if there is one, only comes back where it was.
func (s *sides) hideTail(stack writtenStack, word int64) bool {
	if stack.tail == nil {
		return true
	}
	i := slices.IndexFunc(s.gives, func(part *formulae.Formula) bool {
		back, ok := stackOf(part, word)
		return ok && back.tail == stack.tail && back.end.Equal(stack.end)
	})
	if i < 0 || !s.hide(stack.tail, 1) {
		return false
	}
	back, _ := stackOf(s.gives[i], word)
	s.gives[i] = back.withoutTail(word)
	return true
}

func (s *sides) has(k formulae.Kind) bool {
	return slices.ContainsFunc(s.vars, func(v *formulae.Var) bool { return v.Kind == k })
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
		return &formulae.Formula{Op: formulae.OpStar, Parts: parts}
	}
	requires = &formulae.Formula{Op: formulae.OpExists, Vars: fresh, Parts: []*formulae.Formula{star(s.takes).Substitute(s.vars, args)}}
	return requires, formulae.Exists(s.results, star(s.gives)).Substitute(s.vars, args)
}
