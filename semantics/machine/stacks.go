package machine

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// DescribesFiniteStack reports whether some annotation has junk in place of a
// reserve below the stack pointer. Whoever makes a program sets FiniteStacks to
// this, before any annotation is inferred or taken from a certificate.
func (p *Program) DescribesFiniteStack() bool {
	if p.Set.Regions != nil || p.Set.StackPointer == NoRegister {
		return false
	}
	surveyed := map[*formulae.Formula]bool{}
	survey := stackSurvey{register: p.Set.Dialect.Registers[p.Set.StackPointer]}
	return slices.ContainsFunc(p.Hints, func(h Hint) bool { return h.Kind == Assert && survey.isFinite(h.Formula) }) ||
		slices.ContainsFunc(p.Blocks, func(b Block) bool {
			if b.Contract != nil {
				return b.Contract.Stack != nil
			}
			if b.Type == nil || surveyed[b.Type] {
				return false
			}
			surveyed[b.Type] = true
			return survey.isFinite(b.Type.Body())
		})
}

// A stackSurvey finds the names that one precondition says something about.
type stackSurvey struct {
	register                *formulae.Var
	pointers, junk, reserve []formulae.Term // where each points, starts or ends
	depth, unfolded         int             // calls that it is within, and parts of them that it has seen
}

const maxUnfolded = 4096

func (s *stackSurvey) isFinite(precondition *formulae.Formula) bool {
	defer func() { // the checker reports a huge constant, if it comes to use it
		if r := recover(); r != nil && r != formulae.ErrOverflow {
			panic(r)
		}
	}()
	s.depth = 0
	s.pointers, s.junk, s.reserve, s.unfolded = s.pointers[:0], s.junk[:0], s.reserve[:0], 0
	s.visit(precondition)
	return slices.ContainsFunc(s.pointers, func(top formulae.Term) bool {
		near := func(t formulae.Term) bool { return t.Head() == top.Head() }
		below := func(t formulae.Term) bool { return near(t) && (!t.SameBase(top) || t.Offset <= top.Offset) }
		return slices.ContainsFunc(s.junk, below) && !slices.ContainsFunc(s.reserve, near)
	})
}

func (s *stackSurvey) visit(f *formulae.Formula) {
	if s.depth > 0 {
		if s.unfolded++; s.unfolded > maxUnfolded {
			return
		}
	}
	switch f.Op {
	case formulae.OpIn, formulae.OpAt:
		switch body := f.Body(); {
		case f.Term.Head() == s.register && body.Op == formulae.OpSingle:
			s.pointers = append(s.pointers, body.Term)
		case body.Op == formulae.OpJunk:
			s.junk = append(s.junk, f.Term)
		case body.Op == formulae.OpBelow:
			s.reserve = append(s.reserve, f.Term)
		}
	case formulae.OpCall:
		if !f.Def.Recursive && !f.IsType() && s.unfolded < maxUnfolded {
			s.depth++
			s.visit(f.Unfold())
			s.depth--
		}
	case formulae.OpAdjacent:
		s.visitRun(f.Parts)
	case formulae.OpStar, formulae.OpWith, formulae.OpChoice, formulae.OpExists:
		for _, part := range f.Parts {
			s.visit(part)
		}
	}
}

// visitRun counts what starts a run as lying just below each later part.
func (s *stackSurvey) visitRun(parts []*formulae.Formula) {
	first := parts[0]
	if first.Op == formulae.OpIn {
		first = first.Body()
	}
	for _, part := range parts {
		s.visit(part)
		for part.Op == formulae.OpAdjacent {
			part = part.Parts[0]
		}
		switch {
		case part.Op != formulae.OpIn:
		case first.Op == formulae.OpJunk:
			s.junk = append(s.junk, part.Term)
		case first.Op == formulae.OpMoreDown || first.Op == formulae.OpBelow:
			s.reserve = append(s.reserve, part.Term)
		}
	}
}
