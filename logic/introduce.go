package logic

import "github.com/talcheck/tal/formulae"

// A Plan holds the choices that a derivation by introduction rules makes, in
// the order in which the goal is written. The rules for *, ::, n[F], emp and
// plain facts have none to make.
type Plan []Move

// A Move picks the rule for one part of the goal.
type Move struct {
	Rule      Rule
	Arm       int
	Lines     []Line
	Witnesses []formulae.Arg
}

// A Rule is a way to prove a part of the goal.
type Rule uint8

const (
	Hypothesis Rule = iota // Lines[0] is the goal, or a cell of a subtype of it
	Pieces                 // Lines are neighbouring runs that make up the goal
	Witness                // ∃I, with Witnesses
	Choose                 // |I, with Arm
	Fold                   // the body of a definition proves its call
	Absorb                 // ⊤I, with Lines
	Premises               // &I, -oI, ∀I, a loan or a cut: Lines are the Δ of new judgments
	Subsume                // Lines[0] is a cell of a more general code type
	Recall                 // statement Arm of Θ
	rules
)

// Valid reports whether r is one of the rules above.
func (r Rule) Valid() bool { return r < rules }

// Conclude proves the goal with all of Δ. For each new judgment that a move
// makes, it calls prove.
func (c *Context) Conclude(plan Plan, prove func()) {
	require(c.goal != nil && !c.glancing, "there is no goal to conclude")
	in := c.introduction(plan, prove)
	in.introduce(c.goal, c.at, nil)
	require(len(c.Lines()) == 0, "a hypothesis is left over")
	c.closed, c.used = true, c.used[:in.first]
}

// Introduce replaces the lines that the plan uses up by one that says f @ p.
//
//	Δ' ⊢ F @ p      Δ(F @ p) ⊢ H
//	────────────────────────────
//	         Δ(Δ') ⊢ H
func (c *Context) Introduce(f *formulae.Formula, p formulae.Term, plan Plan, prove func()) Line {
	in := c.introduction(plan, prove)
	in.measured = true
	return in.replace(in.introduce(c.weigh(f), p, nil), f, p)
}

// An introduction is a derivation by introduction rules that is under way.
// The lines that it has used are retired, and listed in used[first:].
type introduction struct {
	*Context
	plan     Plan
	prove    func()
	first    int
	measured bool // whether an enclosing rule asks where memories lie
}

func (c *Context) introduction(plan Plan, prove func()) introduction {
	return introduction{Context: c, plan: plan, prove: prove, first: len(c.used)}
}

// introduce proves f @ p, and returns the extent of the lines that it used. The
// witnesses of b are put in only where f is looked at, which spares most copying.
func (in *introduction) introduce(f *formulae.Formula, p formulae.Term, b *formulae.Binding) extent {
	in.nest()
	f, p, b = in.reduce(f, p, b)
	e := in.byRule(f, p, b)
	in.nesting--
	return e
}

// reduce applies the rules that leave one goal to prove, for as long as there are any.
func (in *introduction) reduce(f *formulae.Formula, p formulae.Term, b *formulae.Binding) (*formulae.Formula, formulae.Term, *formulae.Binding) {
	for {
		switch in.Spend(1); {
		case f.Op == formulae.OpIn: // Δ ⊢ F @ p.n  ⟹  Δ ⊢ n[F] @ p
			f, p = f.Body(), p.Child(bound(f.Term, b))
		case f.Op == formulae.OpAt: // Δ ⊢ F @ q  ⟹  Δ ⊢ q[F] @ p
			f, p = f.Body(), bound(f.Term, b)
		case f.Op == formulae.OpVariable && b != nil:
			f, b = in.bind(f, b), nil
		case f.Op == formulae.OpCall && len(in.plan) > 0 && in.plan[0].Rule == Fold: // Δ ⊢ F  ⟹  Δ ⊢ name(args), if that is F
			in.next()
			f, b = in.Body(in.bind(f, b)), nil
		case f.Op == formulae.OpStar && len(f.Parts) > 0 && !in.measured: // see star
			last := len(f.Parts) - 1
			in.star(f.Parts[:last], p, b)
			f = f.Parts[last]
		default:
			return f, p, b
		}
	}
}

func (in *introduction) byRule(f *formulae.Formula, p formulae.Term, b *formulae.Binding) extent {
	switch {
	case f.Op == formulae.OpEmp: // ⊢ emp
		return extent{}
	case f.Op == formulae.OpStar:
		return in.star(f.Parts, p, b)
	case f.Op == formulae.OpAdjacent:
		return in.adjacent(f.Parts, p, b)
	case formulae.OpEqual <= f.Op && f.Op <= formulae.OpAligned: // Θ ⊨ P  ⟹  ⊢ [P]
		fact := FactOf(f)
		require(in.Entails(Fact{bound(fact.A, b), fact.Op, bound(fact.B, b)}), "a fact is not known")
		return extent{}
	}
	move := in.next()
	if move.Rule == Hypothesis {
		return in.hypothesis(f, p, b, only(move.Lines))
	}
	switch f = in.bind(f, b); move.Rule {
	case Pieces:
		return in.pieces(f, p, move.Lines)
	case Witness: // Δ ⊢ F[a/x]  ⟹  Δ ⊢ exists x. F
		require(f.Op == formulae.OpExists, "∃I: not an existential")
		binding := witnesses(f, move.Witnesses)
		return in.introduce(f.Body(), p, &binding)
	case Choose: // Δ ⊢ F  ⟹  Δ ⊢ F | G
		require(f.Op == formulae.OpChoice && 0 <= move.Arm && move.Arm < len(f.Parts), "|I: no such arm")
		return in.introduce(f.Parts[move.Arm], p, nil)
	case Absorb: // Δ ⊢ top
		require(f.Op == formulae.OpTop, "⊤I: not top")
		return in.takeAll(move.Lines)
	case Premises:
		return in.premises(f, p, move.Lines)
	case Subsume:
		return in.subsume(f, p, only(move.Lines))
	}
	require(move.Rule != Fold, "Fold: not a definition")
	require(move.Rule == Recall && in.Recalls(move.Arm, f, p), "a statement is not known")
	return extent{}
}

func (in *introduction) next() *Move {
	require(len(in.plan) > 0, "the plan ends early")
	move := &in.plan[0]
	in.plan = in.plan[1:]
	return move
}

func only(lines []Line) Line {
	require(len(lines) == 1, "the rule takes one line")
	return lines[0]
}

// star introduces separation.
//
//	Δ ⊢ F @ p      Δ' ⊢ G @ p
//	─────────────────────────
//	   Δ, Δ' ⊢ F * G @ p
func (in *introduction) star(parts []*formulae.Formula, p formulae.Term, b *formulae.Binding) (all extent) {
	for _, part := range parts {
		if next := in.introduce(part, p, b); in.measured {
			all = in.beside(all, next)
		}
	}
	return all
}

// adjacent introduces adjacency.
//
//	Δ ⊢ F @ p      Δ' ⊢ G @ p
//	─────────────────────────
//	   Δ; Δ' ⊢ F :: G @ p
func (in *introduction) adjacent(parts []*formulae.Formula, p formulae.Term, b *formulae.Binding) (all extent) {
	outer := in.measured
	if !outer && in.Dialect.Consecutive(parts) { // their places say it all
		return in.star(parts, p, b)
	}
	in.measured = true
	for _, part := range parts {
		var ok bool
		all, ok = in.adjoin(all, in.introduce(part, p, b))
		require(ok, "::I: the parts are not known to be adjacent")
	}
	in.measured = outer
	return all
}

// hypothesis proves F @ p from F @ p, a cell from one of a subtype, and a
// reserve from one whose edge is named.
func (in *introduction) hypothesis(f *formulae.Formula, p formulae.Term, b *formulae.Binding, l Line) extent {
	h := in.get(l)
	have, at := h.formula, in.Normal(h.place)
	if b != nil && f.Parts != nil && formulae.Substitution(b.Lookup).Gives(f, have) {
		f = have
	} else {
		f = in.bind(f, b)
	}
	switch {
	case f.Op == formulae.OpMoreDown && have.Op == formulae.OpBelow, f.Op == formulae.OpMoreUp && have.Op == formulae.OpAbove:
		require(at.IsPlace(), "the reserve's edge is not a name")
		at = at.Parent()
	case have == in.call.hole && f.Op == formulae.OpCode:
		require(in.call.continuation == nil && in.depth == in.call.depth, "a return address gets one type")
		in.call.continuation = f
	case have == f || f.Op == formulae.OpAny && have.IsType():
	case have.IsType() && f.IsType():
		require(in.Subtype(have, f), "a cell has the wrong type")
	default:
		require(in.equal(have, f), "the hypothesis is not the goal")
	}
	require(in.Same(at, p), "the hypothesis is at another place")
	return in.take(l)
}

// premises applies the introduction rule whose premises are judgments of their own.
//
//	Δ ⊢ F    Δ ⊢ G      Δ, F ⊢ G      Δ ⊢ F, for a new x      F ⊢ G * (G -o F)
//	──────────────     ──────────     ──────────────────      ────────────────
//	  Δ ⊢ F & G        Δ ⊢ F -o G      Δ ⊢ forall x. F           ⊢ [G in F]
//
// For any other goal, the premise is Δ ⊢ F itself.
func (in *introduction) premises(f *formulae.Formula, p formulae.Term, lines []Line) extent {
	all := in.takeAll(lines)
	switch f.Op {
	case formulae.OpWith:
		for _, side := range f.Parts {
			in.judge(lines, nil, side, p, false)
		}
	case formulae.OpWand:
		in.judge(lines, f.Parts[0], f.Parts[1], p, false)
	case formulae.OpForall:
		in.judge(lines, nil, in.open(f), p, false)
	case formulae.OpLends:
		require(len(lines) == 0, "a fact owns nothing")
		in.judge(nil, f.Parts[1], lent(f), p, false)
	default:
		in.judge(lines, nil, f, p, false)
	}
	return all
}

// subsume is the contravariance of code types.
//
//	        G ⊢ F
//	───────────────────────
//	code { F } ⊢ code { G }
func (in *introduction) subsume(f *formulae.Formula, p formulae.Term, l Line) extent {
	have, at := in.expect(l, formulae.OpCode, "Subsume: the cell holds no code")
	require(f.Op == formulae.OpCode && in.Same(at, p), "Subsume: the goal is no code at that place")
	in.compare(have, f, func() { in.judge(nil, f.Body(), have.Body(), formulae.Root, in.program) })
	return in.take(l)
}

// judge requires a proof of the judgment lines, assumption @ p ⊢ goal @ p.
func (in *introduction) judge(lines []Line, assumption, goal *formulae.Formula, p formulae.Term, jumping bool) {
	c := in.Context
	setUp := func() {
		c.base, c.goal, c.at, c.jumping = len(c.live), goal, p, jumping
		for _, l := range lines {
			c.revive(l)
		}
		if assumption != nil {
			c.add(assumption, p, 0)
		}
	}
	require(c.premise(setUp, in.prove), "a premise is not proved")
}

// Recalls reports whether statement i of Θ is f @ p, or a readable array that includes it.
func (c *Context) Recalls(i int, f *formulae.Formula, p formulae.Term) bool {
	if i < 0 || i >= len(c.stated) {
		return false
	}
	known := c.stated[i]
	if known.Formula.Op != formulae.OpReadable || f.Op != formulae.OpReadable {
		return c.equal(known.Formula, f) && c.Same(known.Place, p)
	}
	start, array := readable(known.Formula)
	want, part := readable(f)
	skipped, ok := c.Normal(want).Distance(c.Normal(start))
	return ok && Divides(c.Dialect.Width(array.Body()), skipped) && c.AtMost(formulae.Term{}, part.Term) &&
		c.equal(array.Body(), part.Body()) && c.inside(skipped, c.Size(part), c.Size(array))
}

// readable returns the cells that [readable(l, n, τ)] speaks of.
func readable(f *formulae.Formula) (start formulae.Term, array *formulae.Formula) {
	return f.Term, formulae.Array(f.Parts[0].Term, f.Parts[1])
}
