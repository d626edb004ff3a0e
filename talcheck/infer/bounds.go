package infer

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A bound says that a linear form is at least a floor.
type bound struct {
	form  formulae.Term // with no constant, and no common factor
	floor int64
	// lesser are the floors that it may be weakened to, the greatest first. So weakening ends.
	lesser  []int64
	written *formulae.Formula // in the latest annotation, for the next to reuse
}

// atLeast returns the bound t ≥ floor.
func atLeast(t formulae.Term, floor int64) bound {
	common := formulae.CommonFactor(t.Sum())
	return bound{form: formulae.Term{Base: t.Base}.DividedBy(common), floor: -floorDivide(t.Plus(-floor).Offset, common)}
}

// fact returns the bound as people write it, with no negative factor.
func (b bound) fact() logic.Fact {
	f := logic.Fact{Op: formulae.OpLessEqual}
	for _, m := range b.form.Sum() {
		if m.Factor > 0 {
			f.B = f.B.AddTimes(m.Factor, m.Var.Term())
		} else {
			f.A = f.A.AddTimes(-m.Factor, m.Var.Term())
		}
	}
	if b.floor > 0 || f.A.Base == nil {
		f.A = f.A.Plus(b.floor)
	} else {
		f.B = f.B.Sub(formulae.Number(b.floor))
	}
	return f
}

// inequalities appends the bounds that a comparison of integers gives, or for a
// disequality, those of which one holds.
func inequalities(bounds []bound, f logic.Fact) []bound {
	if f.Op > formulae.OpLessEqual || f.Op < formulae.OpEqual || !roomy(f.A.Offset) || !roomy(f.B.Offset) {
		return bounds
	}
	gap, ok := f.B.Distance(f.A)
	switch {
	case !ok || gap.Base == nil:
		return bounds
	case f.Op == formulae.OpLess:
		return append(bounds, atLeast(gap, 1))
	case f.Op == formulae.OpLessEqual:
		return append(bounds, atLeast(gap, 0))
	case f.Op == formulae.OpEqual:
		return append(bounds, atLeast(gap, 0), atLeast(gap.Times(-1), 0))
	}
	return append(bounds, atLeast(gap, 1), atLeast(gap.Times(-1), 1))
}

// roomy reports whether a constant is further from overflow than the bounds of words are.
func roomy(n int64) bool { return -1<<61 < n && n < 1<<61 }

// generalize returns the sketch with a shape that includes each view. The first
// view is that of old, unless old is nil.
func (in *Inferrer) generalize(shape shape, old *sketch, scope []*formulae.Var, backward bool, views ...*view) *sketch {
	s := &sketch{shape: shape}
	l := span(views, scope, func(pivot int) *formulae.Var { return s.paramFor(pivot, old, views[0]) })
	s.rows, s.params = l.rows, l.params
	in.typist.Spend(4*len(s.entries) + len(s.rows)*len(s.params))
	for _, v := range views {
		v.adopt(&l)
	}
	// The first round of a loop shows its steps, even if it adds no direction to the lattice.
	s.looped = backward || old != nil && old.looped
	if old != nil && old.looped == s.looped && slices.Equal(old.params, s.params) && slices.EqualFunc(s.rows, views[0].rows, formulae.Term.Equal) {
		s.bounds, s.facts, views = append(in.candidates[:0], old.bounds...), slices.Clone(old.facts), views[1:]
	} else {
		if old != nil {
			in.assume(old, views[0])
		}
		s.bounds = in.candidates[:0]
		in.propose(s, views, backward)
	}
	for _, v := range slices.Backward(views) {
		s.keep(v)
	}
	in.candidates, s.bounds = s.bounds, slices.Clone(s.bounds)
	s.simplify()
	return s
}

// paramFor returns the parameter whose pivot is a row: the old one, if the row
// had one that still is in no other use, and else one named after its cell.
func (s *sketch) paramFor(pivot int, old *sketch, before *view) *formulae.Var {
	if old != nil {
		for _, m := range before.rows[pivot].Sum() {
			is := func(v *formulae.Var) bool { return v == m.Var }
			if slices.Contains(old.params, m.Var) && !slices.Contains(s.params, m.Var) &&
				!slices.ContainsFunc(before.rows[:pivot], func(row formulae.Term) bool { return row.Mentions(is) }) {
				s.params = append(s.params, m.Var)
				return m.Var
			}
		}
	}
	return formulae.NewVar("k", formulae.KindInteger)
}

// keep drops the floors and facts that do not hold in a view.
func (s *sketch) keep(v *view) {
	kept := s.bounds[:0]
	for _, b := range s.bounds {
		unlessHuge(func() {
			if b.weaken(v) {
				kept = append(kept, b)
			}
		})
	}
	s.bounds = kept
	s.facts = slices.DeleteFunc(s.facts, func(f logic.Fact) bool { return !v.holds(f) })
}

// weaken lowers a bound to its greatest floor that holds in a view, and reports whether one does.
func (b *bound) weaken(v *view) bool {
	value := v.value(b.form)
	if len(b.lesser) == 0 {
		return v.reaches(value, b.floor)
	}
	if !v.reaches(value, b.lesser[len(b.lesser)-1]) {
		return false
	}
	for len(b.lesser) > 0 && !v.reaches(value, b.floor) {
		b.floor, b.lesser, b.written = b.lesser[0], b.lesser[1:], nil
	}
	return true
}

// offer adds a bound, with no lesser floors, to those that are to be tried.
func (s *sketch) offer(b bound) {
	if b.form.Base == nil {
		return
	}
	for i := range s.bounds {
		if known := &s.bounds[i]; known.form.SameBase(b.form) {
			known.allow(b.floor)
			return
		}
	}
	if len(s.bounds) < maxBounds {
		s.bounds = append(s.bounds, b)
	}
}

// allow gives a bound one more floor.
func (b *bound) allow(floor int64) {
	if floor == b.floor {
		return
	}
	b.floor, floor = max(b.floor, floor), min(b.floor, floor)
	if at, found := slices.BinarySearchFunc(b.lesser, floor, func(a, b int64) int { return cmp.Compare(b, a) }); !found {
		b.lesser = slices.Insert(slices.Grow(b.lesser, 3), at, floor)
	}
}

const maxBounds = 500

// propose gives a sketch the bounds and facts that may hold in every view.
func (in *Inferrer) propose(s *sketch, views []*view, backward bool) {
	exported := in.exported[:len(views)]
	for i, v := range views {
		exported[i] = exported[i][:0]
		if len(s.params) > 1 {
			reversed := slices.Clone(s.params)
			slices.Reverse(reversed)
			v.invert(reversed)
			unlessHuge(func() { exported[i] = s.export(exported[i], v) })
		}
		v.invert(s.params)
		unlessHuge(func() { exported[i] = s.export(exported[i], v) })
		if in.relate && v.hasLocals() {
			unlessHuge(func() { exported[i] = append(exported[i], v.project(s.params, nil)...) })
		}
		if backward && i == 0 && len(s.params) > 1 {
			unlessHuge(func() { exported[i] = append(exported[i], v.project(s.params, views[1])...) })
		}
		for _, b := range exported[i] {
			if s.offer(b); len(b.form.Sum()) > 1 {
				s.offer(bound{form: b.form, floor: b.floor - 1})
			}
		}
		for _, k := range s.params {
			// What a loop has reached so far is no bound on what it will reach.
			if value := v.value(k.Term()); !backward || i == 0 || value.Base != nil {
				eachBound(k.Term(), v.Range(value), s.offer)
			}
			if value, ok := v.export(v.value(k.Term())); ok && value.Base != nil && isModest(value) {
				s.offer(atLeast(value.Sub(k.Term()), 0))
				s.offer(atLeast(k.Term().Sub(value), 0))
			}
		}
	}
	if len(views) == 2 {
		unlessHuge(func() { s.interpolate(views, exported) })
	}
	if in.relate {
		unlessHuge(func() { in.offerTemplates(s, views[0].scope) })
	}
}

// unlessHuge gives up on guesses whose constants pass 64 bits.
func unlessHuge(guess func()) {
	defer func() {
		if r := recover(); r != nil && r != formulae.ErrOverflow {
			panic(r)
		}
	}()
	guess()
}

// eachBound visits the bounds that say that a term lies in a range.
func eachBound(t formulae.Term, r logic.Range, visit func(bound)) {
	if r.Bounded && roomy(r.Min) {
		visit(atLeast(t, r.Min))
	}
	if r.Bounded && roomy(r.Max) {
		visit(atLeast(t.Times(-1), -r.Max))
	}
}

// export appends a view's bounds in the sketch's variables, and offers its other facts.
func (s *sketch) export(bounds []bound, v *view) []bound {
	add := func(known []bound) {
		for _, b := range known {
			if form, ok := v.export(b.form); ok {
				bounds = append(bounds, atLeast(form, b.floor))
			}
		}
	}
	add(v.stated())
	for _, f := range v.facts {
		if f.Op != formulae.OpNotEqual && f.Op != formulae.OpAligned {
			continue
		}
		add(inequalities(make([]bound, 0, 2), f))
		a, aOK := v.export(f.A)
		b, bOK := v.export(f.B)
		if aOK && bOK {
			s.offerFact(logic.Fact{A: a, Op: f.Op, B: b})
		}
		if f.Op == formulae.OpAligned && f.A.Head() != nil {
			s.offerAlignments(v, f)
		}
	}
	for _, modulus := range v.moduli {
		for _, row := range s.rows {
			if row.Base != nil && !logic.Divides(modulus, row) {
				s.offerFact(logic.Fact{A: row, Op: formulae.OpAligned, B: formulae.Number(modulus)})
			}
		}
	}
	return bounds
}

// offerAlignments guesses that the pointers along a name are as aligned as a fact makes some
// place there. If that is more than words need, it guesses the same of each indexed address.
func (s *sketch) offerAlignments(v *view, known logic.Fact) {
	const vector, widest = 16, 64
	offer := func(place formulae.Term, modulus int64) {
		s.offerFact(logic.Fact{A: place, Op: formulae.OpAligned, B: formulae.Number(modulus)})
	}
	for _, e := range s.entries {
		if name, _ := v.export(known.A.Head().Term()); e.row < 0 || e.Formula.Term.Head() != name.Head() {
			continue
		}
		pointer := e.Formula.Term.Add(s.rows[e.row])
		if s.rows[e.row].Base != nil {
			offer(pointer, known.B.Offset)
		}
		for modulus := int64(vector); v.thorough && known.A.Sum() != nil && modulus <= min(known.B.Offset, widest); modulus *= 2 {
			offer(pointer, modulus)
			for _, index := range s.entries {
				if index.row >= 0 && index.Formula.Term.Base == nil && s.rows[index.row].Base != nil && derivation.IsRegister(index.Place) && derivation.IsRegister(e.Place) {
					for scale := int64(1); scale <= 8; scale *= 2 {
						offer(pointer.AddTimes(scale, s.rows[index.row]), modulus)
					}
				}
			}
		}
	}
}

func (s *sketch) offerFact(f logic.Fact) {
	if !slices.ContainsFunc(s.facts, func(g logic.Fact) bool { return f.Op == g.Op && f.A.Equal(g.A) && f.B.Equal(g.B) }) {
		s.facts = append(s.facts, f)
	}
}

// interpolate draws a line through two rounds of a loop. If n ≥ 16 where k is 0
// and n ≥ 32 where k is 1, it offers n ≥ 16 + 16*k.
func (s *sketch) interpolate(views []*view, exported [][]bound) {
	for _, k := range s.params {
		from, fromOK := views[0].export(views[0].value(k.Term()))
		to, toOK := views[1].export(views[1].value(k.Term()))
		if !fromOK || !toOK || !isModest(from) || !isModest(to) || !from.SameBase(to) || from.Mentions(func(v *formulae.Var) bool { return v == k }) {
			continue
		}
		step := to.Offset - from.Offset
		for _, a := range exported[0] {
			for _, b := range exported[1] {
				if rise := b.floor - a.floor; step != 0 && rise != 0 && brief(rise) && brief(step) && brief(a.floor) && a.form.Equal(b.form) {
					slope := max(step, -step)
					s.offer(atLeast(a.form.Times(slope).AddTimes(-rise*slope/step, k.Term().Sub(from)), a.floor*slope))
				}
			}
		}
	}
}

// brief reports whether a constant may be multiplied by a modest one.
func brief(n int64) bool { return -1<<22 < n && n < 1<<22 }
