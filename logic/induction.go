package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// Induct returns the theorem that a claim forall x. F -o H states, if prove
// closes the premise, and else nil. If F is P(a) * G or p[P(a)] * G for a
// recursive P, the premise is that of induction on the stages of P's least fixed point.
//
//	x, forall x. P'(a) * G -o H ‖ body'(a) * G ⊢ H
//	──────────────────────────────────────────────
//	              x ‖ P(a) * G ⊢ H
//
// P' is a new definition that stands for an earlier stage of P, and body' is P's
// body with earlier stages for its recursive calls. The hypothesis is statement
// 0 of Θ. For any other F, the premise is x ‖ F ⊢ H.
//
// While prove runs, c is that judgment and knows nothing else, so the theorem
// holds everywhere. Afterwards c is as it was, but for its Fuel.
func (c *Context) Induct(claim *formulae.Formula, prove func()) *Theorem {
	require(!c.glancing, "a glance cannot hold a proof")
	require(claim != nil, "Induct: there is no claim")
	var s formulae.Sequent
	if c.weigh(claim).Op == formulae.OpForall {
		s.Vars, claim = claim.Vars, claim.Body()
	}
	require(claim.Op == formulae.OpWand, "Induct: the claim is not an implication")
	s.Left, s.Right = claim.Parts[0], claim.Parts[1]

	outer := *c
	defer func() {
		outer.Fuel = c.Fuel
		*c = outer
	}()
	*c = *newContext(outer.Dialect)
	c.Fuel, c.Solver, c.nesting = outer.Fuel, outer.Solver, outer.nesting
	c.nest()

	parts := []*formulae.Formula{s.Left}
	if s.Left.Op == formulae.OpStar && len(s.Left.Parts) > 0 {
		parts = slices.Clone(s.Left.Parts)
	}
	call, at := parts[0], formulae.Root
	if call.Op == formulae.OpAt {
		call, at = call.Body(), call.Term
	}
	if isInductive(call) {
		call = (&stage{c, map[*formulae.Def]*formulae.Def{}}).mark(call)
		parts[0] = seenFrom(at, call)
		hypothesis := formulae.Forall(s.Vars, formulae.Wand(formulae.Star(slices.Clone(parts)...), s.Right))
		c.stated = append(c.stated, Statement{hypothesis, formulae.Root})
		parts[0] = seenFrom(at, c.Body(call).Parts[SmallerBody])
	}
	premise := c.open(&formulae.Formula{Op: formulae.OpForall, Vars: s.Vars, Parts: []*formulae.Formula{formulae.Wand(formulae.Star(parts...), s.Right)}})
	c.add(premise.Parts[0], formulae.Root, 0)
	c.goal, c.at = premise.Parts[1], formulae.Root
	if prove(); !c.closed || c.depth != 0 {
		return nil
	}
	return &Theorem{c.Dialect, s}
}

func seenFrom(p formulae.Term, f *formulae.Formula) *formulae.Formula {
	if p.IsRoot() {
		return f
	}
	return formulae.At(p, f)
}

// The body of an earlier stage P' is body' & P & P'. So it unfolds to calls that
// are still earlier, or to P, and nothing but P' itself folds into it.
const (
	SmallerBody = iota // the side that is body'
	WholeCall          // the side that is P
)

// StageMark ends the name of an earlier stage. No name that a user writes has it.
const StageMark = "′"

// A stage holds the definitions that stand for one stage of the fixed points.
type stage struct {
	*Context
	defs map[*formulae.Def]*formulae.Def
}

func isInductive(f *formulae.Formula) bool {
	return f.Op == formulae.OpCall && f.Def.Recursive && !f.IsType()
}

// mark puts the stage in place of recursive calls. It leaves alone those in
// types, arguments, facts, &, -o and forall, which are then no smaller.
func (s *stage) mark(f *formulae.Formula) *formulae.Formula {
	s.Spend(1)
	marked := *f
	switch f.Op {
	case formulae.OpStar, formulae.OpAdjacent, formulae.OpChoice, formulae.OpExists, formulae.OpIn, formulae.OpAt:
		marked.Parts = make([]*formulae.Formula, len(f.Parts))
		for i, part := range f.Parts {
			marked.Parts[i] = s.mark(part)
		}
	default:
		if isInductive(f) {
			marked.Def = s.earlier(f.Def)
		}
	}
	return &marked
}

func (s *stage) earlier(def *formulae.Def) *formulae.Def {
	if s.defs[def] == nil {
		earlier := &formulae.Def{Name: def.Name + StageMark, Params: def.Params, Kind: def.Kind, Recursive: true}
		s.defs[def] = earlier
		args := make([]formulae.Arg, len(def.Params))
		for i, param := range def.Params {
			args[i] = param.Arg()
		}
		earlier.Body = formulae.With(s.mark(def.Body), formulae.Call(def, args...), formulae.Call(earlier, args...))
	}
	return s.defs[def]
}

// compare calls prove with the statement that one code type is a subtype of
// another. Its premise is about memories one step later, where that holds by
// induction on the steps, so recursive code types compare in finitely many.
func (c *Context) compare(have, want *formulae.Formula, prove func()) {
	known := len(c.stated)
	c.stated = append(c.stated, Statement{formulae.Wand(have, want), formulae.Root})
	prove()
	c.stated, c.tables.count = c.stated[:known], min(c.tables.count, known)
}

// comparing reports whether two types are the code types of an enclosing compare, or their names.
func (c *Context) comparing(have, want *formulae.Formula) bool {
	code := func(f *formulae.Formula) *formulae.Formula {
		if f.Op == formulae.OpCall && f.Def.Body.Op == formulae.OpCode {
			return c.Body(f)
		}
		return f
	}
	return (have.Op == formulae.OpCall || want.Op == formulae.OpCall) && slices.ContainsFunc(c.stated, func(s Statement) bool {
		pair := s.Formula.Parts
		return s.Formula.Op == formulae.OpWand && pair[0].Op == formulae.OpCode && c.equal(pair[0], code(have)) && c.equal(pair[1], code(want))
	})
}
