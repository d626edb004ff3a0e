package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// How many memories are tried in search of a No, where trying cannot give a Yes.
const (
	wandTries = 200
	codeTries = 16
)

// decide judges a claim whose variables are all fixed.
func (s *search) decide(c claim) Verdict {
	switch c.Op {
	case formulae.OpWand:
		return s.entails(c.part(0), c.part(1), c.memory, wandTries, s.holds)
	case formulae.OpForall:
		return s.forall(c.goal, c.memory)
	case formulae.OpCode:
		v, _ := c.memory.Read(c.at, s.Dialect.Word)
		return s.within(s.Bounds.Steps/8, func() Verdict { return s.code(*v.Label, c.inside(Place{})) })
	case formulae.OpLends:
		if c.part(1).hasFactor(c.part(0)) {
			return Yes
		}
		loan := c.with(formulae.Star(c.Parts[0], formulae.Wand(c.Parts[0], c.Parts[1])))
		return s.within(s.Bounds.Steps/8, func() Verdict { return s.entails(c.part(1), loan, nil, codeTries, s.holds) })
	case formulae.OpReadable:
		return s.holds(c.with(formulae.Star(c.constants().Formula, formulae.Top)), s.Constants)
	}
	return verdict(c.arithmetic())
}

// constants returns the cells that [readable(l, n, τ)] speaks of.
func (g goal) constants() goal {
	return g.with(formulae.At(g.Term, formulae.Array(g.Parts[0].Term, g.Parts[1])))
}

// hasFactor reports whether g is h, or h beside other separate parts.
func (g goal) hasFactor(h goal) bool {
	if g.Op == formulae.OpVariable && g.meaning().closure != nil {
		return g.same(h) || g.meaning().closure.hasFactor(h)
	}
	return g.same(h) || g.sameCall(h) || g.Op == formulae.OpStar && slices.ContainsFunc(g.parts(), func(part goal) bool { return part.hasFactor(h) })
}

// sameCall reports whether g and h call one definition, with terms that denote the same.
func (g goal) sameCall(h goal) bool {
	same := g.Op == formulae.OpCall && g.Def == h.Def
	for i := 0; same && i < len(g.Parts); i++ {
		same = g.Parts[i].Op == formulae.OpTerm && g.env.locate(g.Parts[i].Term).Equal(h.env.locate(h.Parts[i].Term))
	}
	return same
}

// forall looks for meanings of g's variables under which its body fails.
func (s *search) forall(g goal, m Memory) Verdict {
	v, body := g.Vars[0], formulae.Forall(g.Vars[1:], g.Body())
	if !body.Mentions(func(u *formulae.Var) bool { return u == v }) {
		return s.holds(g.with(body), m)
	}
	meanings, complete := s.meanings(v.Kind, g, m)
	fails := some(meanings, complete, func(b binding) Verdict {
		b.variable, b.outer, b.fixed = v, g.env, true
		return Yes - s.holds(goal{body, &b, g.at, g.unfolded}, m)
	})
	return Yes - fails
}

// meanings returns guesses for a variable of g, and whether they stand for all.
func (s *search) meanings(kind formulae.Kind, g goal, m Memory) (meanings []binding, complete bool) {
	if kind.IsTerm() {
		places, complete := s.survey(g, m).candidates(kind)
		for _, p := range places {
			meanings = append(meanings, binding{place: p})
		}
		return meanings, complete
	}
	meanings = []binding{{}, {closure: greatest(kind)}}
	if kind == formulae.KindFormula {
		cell := Cell(s.Dialect, g.at.Child(Name{Atom: formulae.NewAtom("fresh")}), Junk)
		return append(meanings, binding{closure: &goal{Formula: formulae.Emp}},
			binding{views: []View{{m, g.at}}}, binding{views: []View{{cell, g.at}}}), false
	}
	for _, v := range s.survey(g, m).values() {
		meanings = append(meanings, binding{values: []Value{v}})
	}
	return meanings, false
}

// code decides whether a label has the type code { precondition }.
func (s *search) code(label Label, precondition goal) Verdict {
	if s.Code != nil {
		if v := s.Code(label, precondition.export()); v != Unknown {
			return v
		}
	}
	var annotation goal
	switch {
	case label.Annotation != nil:
		annotation = label.Annotation.goal()
	case label.Block != Outside && label.Resume == 0 && s.Program != nil && s.Program.Blocks[label.Block].Type != nil:
		annotation.Formula = s.Program.Blocks[label.Block].Type.Body()
	default:
		return Unknown
	}
	if precondition.same(annotation) || annotation.Op == formulae.OpChoice && slices.ContainsFunc(annotation.parts(), precondition.same) {
		return Yes
	}
	if s.depth == 0 {
		return Unknown
	}
	s.depth--
	defer func() { s.depth++ }()
	return s.entails(precondition, annotation, nil, codeTries, s.fits)
}

// maxSupposed ends a recursion through wands, each of which adds to the memory.
const maxSupposed = 16

// entails decides whether right holds of the frame joined with each memory of
// left that is disjoint from it.
func (s *search) entails(left, right goal, frame Memory, tries int, holds func(goal, Memory) Verdict) Verdict {
	if len(frame) == 0 && left.same(right) || absorbs(right.Formula) && s.holds(right, frame) == Yes {
		return Yes
	}
	if right.unfolded > maxSupposed {
		return Unknown
	}
	v, gen := Yes, s.generator(nil, left, right, frame)
	defer func() { s.Store = gen.earlier }()
	for c := range explore(-1) {
		if gen.partial || v == Unknown {
			if tries--; tries < 0 {
				return Unknown
			}
		}
		s.spendMany(len(frame) / 2)
		m, ok := gen.generate(c)
		if !ok {
			continue
		}
		conclusion := holds(right, Join(frame, m))
		if conclusion == Yes {
			continue
		}
		switch premise := s.holds(left, m); {
		case premise == Yes && conclusion == No:
			return No
		case premise != No, gen.loose && gen.outline().leftOrders:
			v = Unknown
		}
	}
	if gen.partial {
		return Unknown
	}
	return v
}

// absorbs reports whether f surely still holds when cells are added to a memory.
func absorbs(f *formulae.Formula) bool {
	switch f.Op {
	case formulae.OpStar:
		return slices.ContainsFunc(f.Parts, absorbs)
	case formulae.OpWith, formulae.OpChoice, formulae.OpIn, formulae.OpAt, formulae.OpExists, formulae.OpForall:
		return !slices.ContainsFunc(f.Parts, func(part *formulae.Formula) bool { return !absorbs(part) })
	case formulae.OpWand:
		return absorbs(f.Parts[1])
	}
	return f.Op == formulae.OpTop || f.Op == formulae.OpFalse
}
