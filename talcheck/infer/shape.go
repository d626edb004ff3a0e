package infer

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
)

// normalize removes from the typist's formula what differs between paths and
// does not matter: popped cells, dead regions, and cuts at computed places.
func (in *Inferrer) normalize(scope []*formulae.Var) {
	t := in.typist
	if set := t.Program.Set; set.Regions != nil {
		for _, l := range t.Lines() {
			if sp := t.Formula(l); t.Place(l) == set.Dialect.Registers[set.StackPointer].Term() && sp.Op == formulae.OpSingle {
				in.prover.Answer(typing.Request{Kind: typing.Reserve, Place: t.Normal(sp.Term)})
				break
			}
		}
	}
	clear(in.filled)
	computed := func(v *formulae.Var) bool { return v.Kind == formulae.KindInteger && !slices.Contains(scope, v) }
	in.lines = append(in.lines[:0], t.Lines()...)
	slices.Sort(in.lines)
	for _, l := range in.lines {
		switch {
		case !t.Has(l):
		case t.Formula(l).Op == formulae.OpDead && t.Program.Set.Regions != nil:
			in.dropRegion(l)
		case logic.IsRun(t.Formula(l)) && !t.Place(l).Mentions(computed) && t.Formula(l).Term.Mentions(computed):
			in.rejoin(l, computed)
		}
	}
}

func (in *Inferrer) dropRegion(status logic.Line) {
	t := in.typist
	region := t.Place(status)
	for _, l := range slices.Clone(t.Lines()) {
		if l == status || t.Under(l, region) {
			t.Lose(l)
		}
	}
}

// rejoin makes one run of those from l on, up to a place that is not computed.
// If the result is junk, it notes how many integer bytes that started with.
func (in *Inferrer) rejoin(l logic.Line, computed func(*formulae.Var) bool) {
	t := in.typist
	start, end, _ := t.Bounds(l)
	lines := []logic.Line{l}
	for end.Mentions(computed) {
		next := in.runAt(end, lines)
		if next == 0 {
			return
		}
		lines = append(lines, next)
		_, end, _ = t.Bounds(next)
	}
	size, ok := end.Distance(start)
	if !ok || len(lines) == 1 {
		return
	}
	junk := slices.IndexFunc(lines, func(l logic.Line) bool { return !t.IsInteger(logic.Element(t.Formula(l))) })
	var filled formulae.Term
	if junk > 0 {
		filled, _ = t.Place(lines[junk]).Distance(start)
	}
	if junk < 0 || t.Formula(lines[junk]).Op != formulae.OpJunk {
		in.prover.Run(start, size)
		return
	}
	for _, l := range lines {
		t.Lose(l)
	}
	in.filled[t.Gain(formulae.Junk(size), start)] = filled
}

// runAt returns a run that starts at a place, other than those seen, or 0.
func (in *Inferrer) runAt(place formulae.Term, seen []logic.Line) (found logic.Line) {
	t := in.typist
	for _, l := range t.Lines() {
		if f := t.Formula(l); t.Place(l).Equal(place) && logic.IsRun(f) && !logic.IsReserve(f) && !slices.Contains(seen, l) &&
			(found == 0 || t.IsInteger(logic.Element(f))) {
			found = l
		}
	}
	return found
}

// sketch returns the strongest sketch of the typist's formula.
func (in *Inferrer) sketch(scope []*formulae.Var) *sketch {
	t := in.typist
	s := shape{entries: make([]entry, 0, len(t.Lines()))}
	state := in.stateView(scope)
	rename := func(v *formulae.Var) (formulae.Arg, bool) {
		if slices.Contains(scope, v) {
			return formulae.Arg{}, false
		}
		i := slices.Index(s.origins, v)
		if i < 0 {
			i, s.origins, s.names = len(s.origins), append(s.origins, v), append(s.names, formulae.NewVar(v.Name, v.Kind))
			state.names[s.names[i]] = v.Arg()
		}
		return s.names[i].Arg(), true
	}
	var values, counts []formulae.Term
	var filled []*formulae.Var
	for _, l := range in.inOrder() {
		f, e := t.Formula(l), entry{row: -1}
		prev, _, _ := t.Links(l)
		e.linked = t.Has(prev) && (!logic.IsRun(f) || !logic.IsRun(t.Formula(prev)))
		if isExact(f) && len(values) < maxRows {
			value := t.Normal(f.Term)
			e.row, values, f = len(values), append(values, value.Displacement()), withTerm(f, value.Sub(value.Displacement()))
		}
		e.Formula, e.Place = in.renamed(f, rename, scope), t.Place(l).Apply(rename)
		if in.effort.thorough && f.Op == formulae.OpJunk && t.Dialect.Word > 1 && !e.linked {
			count := formulae.NewVar("filled", formulae.KindInteger)
			filled, counts = append(filled, count), append(counts, in.filled[l])
			s.entries = append(s.entries, entry{Statement: logic.Statement{Formula: formulae.Array(count.Term(), byteCell), Place: e.Place}, row: -1, filled: true})
			e.Formula, e.Place = formulae.Junk(e.Formula.Term.Sub(count.Term())), e.Place.Add(count.Term())
		}
		s.entries = append(s.entries, e)
	}
	for _, known := range t.Statements() {
		s.statements = append(s.statements, logic.Statement{Formula: in.renamed(known.Formula, rename, scope), Place: known.Place.Apply(rename)})
	}
	// The integers among the new names are rigid, and get the first rows.
	for i := len(s.names) - 1; i >= 0; i-- {
		if v := s.names[i]; v.Kind == formulae.KindInteger {
			s.rigid, state.rows = append(s.rigid, v), append(state.rows, s.origins[i].Term())
			s.names, s.origins = slices.Delete(s.names, i, i+1), slices.Delete(s.origins, i, i+1)
			delete(state.names, v)
		}
	}
	s.rigid, state.rows = append(s.rigid, filled...), append(state.rows, counts...)
	for i := range s.entries {
		if s.entries[i].row >= 0 {
			s.entries[i].row += len(s.rigid)
		}
	}
	state.rows = append(state.rows, values...)
	return in.generalize(s, nil, scope, false, linearize(state))
}

var byteCell = formulae.Narrow(1, false)

// maxRows bounds the cells whose values are related to one another.
const maxRows = 256

// renamed returns f in normal form and under rename. It keeps f itself if it
// can, which makes later comparisons quick.
func (in *Inferrer) renamed(f *formulae.Formula, rename formulae.Substitution, scope []*formulae.Var) *formulae.Formula {
	t := in.typist
	if !f.Mentions(func(v *formulae.Var) bool { return !v.Constant && !slices.Contains(scope, v) }) {
		return f
	}
	return f.Apply(func(v *formulae.Var) (formulae.Arg, bool) {
		if v.Kind <= formulae.KindPlace {
			return formulae.Arg{Term: t.Normal(v.Term()).Apply(rename)}, true
		}
		return rename(v)
	})
}

func isExact(cell *formulae.Formula) bool {
	return cell.Op == formulae.OpSingle || cell.Op == formulae.OpNarrowIs
}

func withTerm(cell *formulae.Formula, t formulae.Term) *formulae.Formula {
	return &formulae.Formula{Op: cell.Op, Width: cell.Width, Signed: cell.Signed, Term: t}
}

// inOrder returns the typist's lines: registers first, and linked lines together.
func (in *Inferrer) inOrder() (lines []logic.Line) {
	t := in.typist
	register := func(l logic.Line) int {
		if place := t.Place(l); derivation.IsRegister(place) {
			return int(place.Head().Register)
		}
		return 1 << 8
	}
	in.lines = append(in.lines[:0], t.Lines()...)
	slices.SortFunc(in.lines, func(a, b logic.Line) int { return cmp.Or(cmp.Compare(register(a), register(b)), cmp.Compare(a, b)) })
	lines = make([]logic.Line, 0, len(in.lines))
	seen := map[logic.Line]bool{}
	for _, l := range in.lines {
		if prev, next, _ := t.Links(l); prev == 0 && next == 0 {
			lines = append(lines, l)
			continue
		}
		for steps := 0; !seen[l] && steps < len(t.Lines()); steps++ {
			prev, _, _ := t.Links(l)
			if !t.Has(prev) {
				break
			}
			l = prev
		}
		for ; t.Has(l) && !seen[l]; _, l, _ = t.Links(l) {
			seen[l], lines = true, append(lines, l)
		}
	}
	return lines
}
