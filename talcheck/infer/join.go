package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
)

// A joiner pairs the entries of a sketch with the typist's lines, using them up.
type joiner struct {
	*Inferrer
	old    *sketch
	names  map[*formulae.Var]formulae.Arg // what the sketch's names and rigid integers are here
	paired []*formulae.Var                // in the order in which they were
	lossy  bool                           // whether a value that is no junk may become junk
	shape  shape
	values map[int]formulae.Term // by entry, for those that keep their rows
}

// join returns the sketch that includes old and the typist's formula: old itself
// if that does, and nil if their memories differ too much.
func (in *Inferrer) join(old *sketch, scope []*formulae.Var, backward, lossy bool) *sketch {
	j := joiner{Inferrer: in, old: old, names: map[*formulae.Var]formulae.Arg{}, lossy: lossy, shape: old.shape, values: map[int]formulae.Term{}}
	in.entries = append(in.entries[:0], old.entries...)
	j.shape.entries = in.entries
	j.recognize()
	if !j.pairAll() || len(in.typist.Lines()) > 0 {
		return nil
	}
	j.shape.statements = slices.DeleteFunc(slices.Clone(old.statements), func(s logic.Statement) bool {
		same := func(known logic.Statement) bool {
			return s.Formula == known.Formula && j.matches(s.Formula, known.Formula)
		}
		alike := func(known logic.Statement) bool { return j.matches(s.Formula, known.Formula) }
		return !slices.ContainsFunc(in.typist.Statements(), same) && !slices.ContainsFunc(in.typist.Statements(), alike)
	})
	before, state := in.sketchView(old, scope), in.stateView(scope)
	before.rows, state.rows = make([]formulae.Term, 0, len(old.rows)), make([]formulae.Term, 0, len(old.rows))
	for i, v := range old.rigid {
		before.rows, state.rows = append(before.rows, old.rows[i]), append(state.rows, j.names[v].Term)
		delete(j.names, v)
	}
	for i := range j.shape.entries {
		e := &j.shape.entries[i]
		if value, ok := j.values[i]; ok {
			before.rows, state.rows, e.row = append(before.rows, old.rows[e.row]), append(state.rows, value), len(state.rows)
		}
	}
	state.names = j.names
	joined := in.generalize(j.shape, old, scope, backward, before, linearize(state))
	if !joined.equal(old) {
		joined.entries, joined.backward = slices.Clone(joined.entries), old.backward
		return joined
	}
	old.looped = joined.looped
	return old
}

// recognize pairs each name with itself, or with its origin, if that owns memory here.
func (j *joiner) recognize() {
	if j.old.names == nil {
		return
	}
	t, present := j.typist, map[*formulae.Var]bool{}
	note := func(v *formulae.Var) bool {
		present[v] = true
		return false
	}
	for _, l := range t.Lines() {
		if t.Place(l).Mentions(note); !logic.IsRun(t.Formula(l)) {
			t.Formula(l).Mentions(note)
		}
	}
	for i, v := range j.old.names {
		if present[v] {
			j.names[v] = v.Arg()
		} else if present[j.old.origins[i]] {
			j.names[v] = j.old.origins[i].Arg()
		}
	}
}

func (j *joiner) isOpen(v *formulae.Var) bool {
	_, known := j.names[v]
	return !known && (slices.Contains(j.old.names, v) || slices.Contains(j.old.rigid, v))
}

func (j *joiner) lookup(v *formulae.Var) (formulae.Arg, bool) {
	arg, ok := j.names[v]
	return arg, ok
}

// pairAll pairs every entry. It guesses a name only when no cell points to it.
func (j *joiner) pairAll() bool {
	pending := make([]int, len(j.old.entries))
	for i := range pending {
		pending[i] = i
	}
	for guess := false; len(pending) > 0; {
		before, ok := len(pending), true
		pending = slices.DeleteFunc(pending, func(i int) bool {
			e := j.old.entries[i]
			open := e.Place.Mentions(j.isOpen) || !e.Formula.IsType() && !e.filled && e.Formula.Mentions(j.isOpen)
			if open && !guess {
				return false
			}
			guess = guess && !open
			ok = ok && j.pair(i, open)
			return true
		})
		if guess = len(pending) == before; !ok {
			return false
		}
	}
	return true
}

// pair finds the line for an entry, and weakens the entry to include it.
func (j *joiner) pair(i int, open bool) bool {
	t, e := j.typist, &j.shape.entries[i]
	var l logic.Line
	if e.filled {
		return !open && j.pairFilled(e, &j.shape.entries[i+1])
	}
	if held := t.RunAt(e.Place); derivation.IsRegister(e.Place) && e.Formula.IsType() && held != 0 && t.Formula(held).IsType() {
		l = held
	}
	if l == 0 && logic.IsRun(e.Formula) && !open {
		place := t.Normal(e.Place.Apply(j.lookup))
		if e.Formula.Op == formulae.OpBelow {
			l = j.prover.Answer(typing.Request{Kind: typing.Reserve, Keep: true, Place: place})
		} else if e.Formula.Op != formulae.OpAbove {
			l = j.prover.Run(place, t.Size(e.Formula).Apply(j.lookup))
		}
	}
	if l == 0 {
		k := slices.IndexFunc(t.Lines(), func(l logic.Line) bool {
			return j.try(func() bool {
				return j.matchesTerm(e.Place, t.Place(l)) && (e.Formula.IsType() && t.Formula(l).IsType() || j.matches(e.Formula, t.Formula(l)))
			})
		})
		if k < 0 {
			return e.Formula.Op == formulae.OpJunk && t.Same(e.Formula.Term.Apply(j.lookup), formulae.Term{})
		}
		l = t.Lines()[k]
	}
	ok := !logic.IsRun(e.Formula) || logic.IsReserve(e.Formula) || j.weaken(i, l)
	t.Lose(l)
	return ok
}

// pairFilled takes the integers with which a run of junk now starts.
func (j *joiner) pairFilled(filled, rest *entry) bool {
	t := j.typist
	start, whole := t.Normal(filled.Place.Apply(j.lookup)), rest.Formula.Term.Add(filled.Formula.Term).Apply(j.lookup)
	var count formulae.Term
	for !whole.Mentions(j.isOpen) {
		l := j.runAt(start.Add(count), nil)
		if noted, ok := j.filled[l]; ok {
			count = count.Add(noted)
			t.Gain(formulae.Junk(t.Formula(l).Term.Sub(noted)), start.Add(count))
			t.Lose(l)
			break
		}
		if l == 0 || !t.IsInteger(logic.Element(t.Formula(l))) || !t.AtMost(count.Add(t.Size(t.Formula(l))), whole) {
			break
		}
		count = count.Add(t.Size(t.Formula(l)))
		t.Lose(l)
	}
	j.bind(filled.Formula.Term.Sum()[0].Var, formulae.Arg{Term: count})
	return true
}

// weaken makes an entry for a finite run include a line of the same size.
func (j *joiner) weaken(i int, l logic.Line) bool {
	t, e := j.typist, &j.shape.entries[i]
	if e.row >= 0 && logic.RangeOf(t.Formula(l)).Bounded {
		t.Name(l)
	}
	old, have := e.Formula, t.Formula(l)
	if e.row >= 0 && have.Op == old.Op && have.Width == old.Width && have.Signed == old.Signed {
		value := t.Normal(have.Term)
		if j.try(func() bool { return j.matchesTerm(old.Term, value.Sub(value.Displacement())) }) {
			j.values[i] = value.Displacement()
			return true
		}
	}
	if e.row < 0 && j.try(func() bool {
		want, has := logic.Element(old), logic.Element(have)
		return want == has || j.matches(want, has) || !want.Mentions(j.isOpen) && t.Recasts(has, want.Apply(j.lookup))
	}) {
		return true
	}
	e.row = -1
	switch has := logic.Element(have); {
	case t.IsInteger(logic.Element(old)) && t.IsInteger(has):
		if e.Formula = anyInteger(logic.Element(old)); old.Op == formulae.OpArray {
			e.Formula = formulae.Array(old.Term, e.Formula)
		}
		return true
	case has.Op == formulae.OpAny || has.Op == formulae.OpJunk:
	case j.isLabel(old) && j.isLabel(have):
		e.Formula = formulae.Choice(old, have)
		return true
	case !j.lossy:
		return false
	}
	if e.Formula = formulae.Junk(t.Size(old)); old.IsType() {
		e.Formula = formulae.Any
	}
	return true
}

// isLabel reports whether a type is one of the program's code types, or a choice of them.
func (j *joiner) isLabel(f *formulae.Formula) bool {
	if f.Op == formulae.OpChoice {
		return len(f.Parts) == 2 && j.isLabel(f.Parts[0]) && j.isLabel(f.Parts[1])
	}
	return f.Op == formulae.OpCode && !f.Mentions(func(v *formulae.Var) bool { return !v.Constant })
}

// try keeps the names that match pairs only if it succeeds.
func (j *joiner) try(match func() bool) bool {
	before := len(j.paired)
	if match() {
		return true
	}
	for _, v := range j.paired[before:] {
		delete(j.names, v)
	}
	j.paired = j.paired[:before]
	return false
}

// matches reports whether a formula of the sketch is f, pairing names as it must.
func (j *joiner) matches(pattern, f *formulae.Formula) bool {
	if pattern == f && !pattern.Mentions(j.isOpen) && len(j.names) == 0 {
		return true
	}
	j.pairNames(pattern, f)
	return !pattern.Mentions(j.isOpen) && pattern.Apply(j.lookup).EqualBy(f, j.typist.Same)
}

func (j *joiner) pairNames(pattern, f *formulae.Formula) {
	if head := pattern.Term.Head(); pattern.Op == formulae.OpVariable && j.isOpen(head) {
		if arg := (formulae.Arg{Formula: f}); f.Op == formulae.OpVariable && arg.HasKind(head.Kind) {
			j.bind(head, arg)
		}
	} else if pattern.Op == f.Op && len(pattern.Parts) == len(f.Parts) {
		if pattern.Term.Mentions(j.isOpen) {
			j.matchesTerm(pattern.Term, j.typist.Normal(f.Term))
		}
		for i, part := range pattern.Parts {
			j.pairNames(part, f.Parts[i])
		}
	}
}

func (j *joiner) bind(v *formulae.Var, arg formulae.Arg) {
	j.names[v], j.paired = arg, append(j.paired, v)
}

func (j *joiner) matchesTerm(pattern, t formulae.Term) bool {
	head, sum := pattern.Head(), pattern.Sum()
	if !pattern.Parent().IsRoot() && !t.Parent().IsRoot() {
		return j.matchesTerm(pattern.Parent(), t.Parent()) && j.matchesTerm(pattern.Last(), t.Last())
	}
	switch {
	case head != nil && j.isOpen(head) && sum == nil && pattern.Parent().IsRoot() && (formulae.Arg{Term: t}).HasKind(head.Kind):
		j.bind(head, formulae.Arg{Term: t.Plus(-pattern.Offset)})
	case len(sum) == 1 && sum[0].Factor == 1 && j.isOpen(sum[0].Var) && (head == nil) == (t.Head() == nil):
		j.bind(sum[0].Var, formulae.Arg{Term: t.Displacement().Plus(-pattern.Offset)})
	}
	if pattern.Mentions(j.isOpen) {
		return false
	}
	pattern, t = j.typist.Normal(pattern.Apply(j.lookup)), j.typist.Normal(t)
	return pattern.Head() == t.Head() && j.typist.Same(pattern, t)
}
