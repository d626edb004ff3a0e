package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A callee is a code type of the shape that procs have, in which l, f and each
// saved register's type variable occur only where they are shown:
//
//	forall l, f, s, x. { rsp[S(l)] * [aligned(l+8, 16)] * f * SAVED(s) * A
//	    * (more< :: l[code { rsp[S(l+8)] * (more< :: l[_]) * f * SAVED(s) * B }]) }
//
// Whatever f and s are, they come back. So a call need only trade A for B, and
// its cost does not depend on how much else the caller owns.
type callee struct {
	takes        outline           // exists x. A
	gives        *formulae.Formula // B, without its blank registers
	saved, blank registerSet
	generic      bool // whether x has types, for which the first that fits may be too narrow
}

// callByContract types a call in that way, or reports that it does not apply.
func (t *Typist) callByContract(code *formulae.Formula) bool {
	set := t.Program.Set
	if code == nil || set.Convention == nil || t.stack == 0 || t.advice != nil || t.aside != 1<<len(t.Dialect.Registers)-1 {
		return false
	}
	a := t.annotation(code)
	if !a.called {
		a.callee, a.called = calleeOf(set, a.whole), true
	}
	target := a.callee
	if target == nil {
		return false
	}
	top := t.address(t.Register(set.StackPointer))
	above := top.Plus(t.Dialect.Word)
	slot := t.RunAt(top)
	if !t.Has(slot) || t.Formula(slot) != t.Hole() || !t.Same(t.Place(slot), top) || !t.isStack(t.stack, top) || !t.aligned(above, set.Convention.Alignment) {
		return false
	}
	t.Lose(slot)
	t.Lose(t.stack)
	before, lent := t.state, target.saved|1<<set.StackPointer
	t.aside, t.stack = t.aside&^lent, 0
	ensures := t.pay(target)
	if t.Closed() {
		return true
	}
	if ensures == nil {
		t.fail(Fault{Kind: Mismatch}) // the call is then tried as any jump
	}

	ensures = t.restart(t.passing.of(ensures, t.Arena()), Returned)
	for others := target.blank | target.saved; others != 0; others &= others - 1 {
		if r := others.first(); target.saved.has(r) {
			t.registers[r], t.types[r] = before.registers[r], before.types[r]
		} else {
			t.types[r] = formulae.Any
		}
	}
	t.registers[set.StackPointer], t.aside = t.exactly(above), t.aside|target.blank|lent
	t.stack, t.settled = t.Gain(formulae.Below, above), true
	t.open(t.Gain(ensures, formulae.Root))
	return true
}

// pay gives up what a callee takes, and returns what it gives, or nil.
func (t *Typist) pay(target *callee) *formulae.Formula {
	if !target.generic && target.takes.registers&^t.aside == 0 && t.offer(&target.takes) {
		if ensures := t.Trade(t.pattern(&target.takes), t.cells, target.gives); ensures != nil {
			return ensures
		}
	}
	t.contract = logic.Contract{Requires: t.unmet(&target.takes), Ensures: target.gives}
	return t.Call(&t.contract, func() { t.Guide.Answer(Request{Kind: Pay}) })
}

// calleeOf takes a precondition apart, or returns nil if it has another shape.
func calleeOf(set *machine.InstructionSet, precondition *formulae.Formula) *callee {
	body := underBinder(precondition)
	i := slices.IndexFunc(body.Parts, holdsCode)
	if body == precondition || body.Op != formulae.OpStar || i < 0 {
		return nil
	}
	l, back, _ := stackTop(body.Parts[i])
	s := &sides{vars: slices.Clone(precondition.Vars), uses: map[*formulae.Var]int{},
		takes: slices.Delete(slices.Clone(body.Parts), i, i+1), gives: slices.Clone(back.Body().Parts)}
	body.Mentions(func(v *formulae.Var) bool { s.uses[v]++; return false })
	if !s.hideStack(set, l) {
		return nil
	}
	target := &callee{}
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
	if frames != 1 || slices.ContainsFunc(s.vars, func(v *formulae.Var) bool { return v.Kind == formulae.KindFormula }) {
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
	target.gives = ensures
	target.generic = slices.ContainsFunc(s.vars, func(v *formulae.Var) bool { return v.Kind == formulae.KindType })
	return target
}

// sides are what is left of a precondition and of its continuation, as the parts
// that every proc has are taken away.
type sides struct {
	vars         []*formulae.Var
	uses         map[*formulae.Var]int // in the whole precondition
	takes, gives []*formulae.Formula
}

// hideStack takes away l and the parts that mention it.
func (s *sides) hideStack(set *machine.InstructionSet, l formulae.Term) bool {
	const uses = 5 // in the four parts below, and in the one that holds the continuation
	above, pointer := l.Plus(set.Dialect.Word), set.Dialect.Registers[set.StackPointer].Term()
	return l == l.Head().Term() && s.hide(l.Head(), uses) &&
		remove(&s.takes, formulae.In(pointer, formulae.Single(l))) &&
		remove(&s.takes, formulae.Aligned(above, set.Convention.Alignment)) &&
		remove(&s.gives, formulae.In(pointer, formulae.Single(above))) &&
		remove(&s.gives, formulae.Adjacent(formulae.MoreDown, formulae.In(l, formulae.Any)))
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
