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
// Whatever f and s are, they come back. So a call need only trade A for B, and
// its cost does not depend on how much else the caller owns.
type callee struct {
	takes        outline           // exists x. A
	gives        *formulae.Formula // B, without its blank registers
	saved, blank registerSet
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
	slot := t.Guide.Answer(Request{Kind: Cell, Place: top})
	if !t.Has(slot) || t.Formula(slot) != t.Hole() || !t.Same(t.Place(slot), top) || !t.isStack(t.stack, top) || !t.aligned(above, set.Convention.Alignment) {
		return false
	}
	t.Lose(slot)
	t.Lose(t.stack)
	before, lent := t.state, target.saved|1<<set.StackPointer
	t.aside, t.stack = t.aside&^lent, 0
	t.contract.Requires, _ = t.unmet(&target.takes)
	t.contract.Ensures = target.gives
	ensures := t.Call(&t.contract, func() { t.Guide.Answer(Request{Kind: Pay}) })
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

// calleeOf takes a precondition apart, or returns nil if it has another shape.
func calleeOf(set *machine.InstructionSet, precondition *formulae.Formula) *callee {
	if precondition.Op != formulae.OpExists || precondition.Body().Op != formulae.OpStar {
		return nil
	}
	takes := slices.Clone(precondition.Body().Parts)
	i := slices.IndexFunc(takes, holdsCode)
	if i < 0 {
		return nil
	}
	l, back, _ := stackTop(takes[i])
	takes, gives := slices.Delete(takes, i, i+1), slices.Clone(back.Body().Parts)
	remove := func(parts *[]*formulae.Formula, f *formulae.Formula) bool {
		i := slices.IndexFunc(*parts, f.Equal)
		if i >= 0 {
			*parts = slices.Delete(*parts, i, i+1)
		}
		return i >= 0
	}
	uses := map[*formulae.Var]int{}
	precondition.Body().Mentions(func(v *formulae.Var) bool { uses[v]++; return false })
	vars := slices.Clone(precondition.Vars)
	hide := func(v *formulae.Var, times int) bool {
		i := slices.Index(vars, v)
		if i >= 0 && uses[v] == times {
			vars = slices.Delete(vars, i, i+1)
			return true
		}
		return false
	}

	above, pointer := l.Plus(set.Dialect.Word), set.Dialect.Registers[set.StackPointer].Term()
	if l != l.Head().Term() || !hide(l.Head(), 5) ||
		!remove(&takes, formulae.In(pointer, formulae.Single(l))) || !remove(&takes, formulae.Aligned(above, set.Convention.Alignment)) ||
		!remove(&gives, formulae.In(pointer, formulae.Single(above))) || !remove(&gives, formulae.Adjacent(formulae.MoreDown, formulae.In(l, formulae.Any))) {
		return nil
	}
	var saved registerSet
	frames := 0
	takes = slices.DeleteFunc(takes, func(part *formulae.Formula) bool {
		r, variable, inRegister := registerCell(part)
		if !inRegister {
			variable = part
		}
		if variable.Op != formulae.OpVariable || variable.IsType() != inRegister || inRegister && (saved.has(r) || r == set.StackPointer) ||
			!slices.ContainsFunc(gives, part.Equal) || !hide(variable.Term.Head(), 2) {
			return false
		}
		if inRegister {
			saved |= 1 << r
		} else {
			frames++
		}
		return remove(&gives, part)
	})
	if frames != 1 || slices.ContainsFunc(vars, func(v *formulae.Var) bool { return v.Kind == formulae.KindFormula }) {
		return nil
	}
	var blank registerSet
	gives = slices.DeleteFunc(gives, func(part *formulae.Formula) bool {
		r, typ, ok := registerCell(part)
		if ok = ok && typ.Op == formulae.OpAny; ok {
			blank |= 1 << r
		}
		return ok
	})
	// New variables, so that a recursive call does not confuse them with its own.
	fresh, args := make([]*formulae.Var, len(vars)), make([]formulae.Arg, len(vars))
	for i, v := range vars {
		fresh[i] = formulae.NewVar(v.Name, v.Kind)
		fresh[i].Index, args[i] = int32(i), fresh[i].Arg()
	}
	star := func(parts []*formulae.Formula) *formulae.Formula {
		return (&formulae.Formula{Op: formulae.OpStar, Parts: parts}).Substitute(vars, args)
	}
	target := &callee{gives: star(gives), saved: saved, blank: blank}
	target.takes.of(&formulae.Formula{Op: formulae.OpExists, Vars: fresh, Parts: []*formulae.Formula{star(takes)}}, nil)
	return target
}
