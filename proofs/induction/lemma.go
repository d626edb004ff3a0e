package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A Lemma is a sequent that is proved, or that may be. If it has a Head, it is
// a clause: the Needs give the Head, and the last Kept of them remain.
type Lemma struct {
	formulae.Sequent
	Needs []*formulae.Formula // the separate parts of Left
	Head  *formulae.Formula
	Kept  int

	cite   func() logic.Line // nil until it is proved
	tried  bool
	stated bool

	outside  []int    // the arguments of Head that the kept cells lie at
	variants []*Lemma // with constants for some of those
}

func newLemma(s formulae.Sequent) *Lemma {
	lemma := &Lemma{Sequent: s, Needs: conjuncts(s.Left)}
	gives := conjuncts(s.Right)
	kept := gives[1:]
	if IsInductive(gives[0]) && len(kept) < len(lemma.Needs) && slices.EqualFunc(kept, lemma.Needs[len(lemma.Needs)-len(kept):], (*formulae.Formula).Equal) &&
		!slices.ContainsFunc(kept, func(f *formulae.Formula) bool { return !newGoal(f, formulae.Root).f.IsType() }) {
		lemma.Head, lemma.Kept = gives[0], len(kept)
	}
	return lemma
}

func conjuncts(f *formulae.Formula) []*formulae.Formula {
	if f.Op == formulae.OpStar {
		return f.Parts
	}
	return []*formulae.Formula{f}
}

// lemmaOf returns the lemma that forall x. F -o G states.
func lemmaOf(claim *formulae.Formula) *Lemma {
	vars := claim.Vars
	if vars != nil {
		claim = claim.Body()
	}
	return newLemma(formulae.Sequent{Vars: vars, Left: claim.Parts[0], Right: claim.Parts[1]})
}

// claimOf returns forall x. F -o G, for all the variables of F and G.
func claimOf(left, right *formulae.Formula) *formulae.Formula {
	return formulae.Forall(variables(left, right), formulae.Wand(left, right)).Substitute(nil, nil)
}

func (l *Lemma) claim() *formulae.Formula {
	return formulae.Forall(l.Vars, formulae.Wand(l.Left, l.Right))
}

// State adds a theorem to Stated. Rule Cite knows it by its position there.
func (p *Prover) State(theorem *logic.Theorem) {
	lemma, step := newLemma(theorem.Sequent()), derivation.Step{Rule: derivation.Cite, N: len(p.Stated)}
	lemma.stated, lemma.tried, lemma.cite = true, true, func() logic.Line { return p.host.Do(step, nil) }
	p.Stated = append(p.Stated, lemma)
}

// Concludes reports whether a lemma is a clause for a definition, and is not known to fail.
func (l *Lemma) Concludes(def *formulae.Def) bool {
	return l.Head != nil && l.Head.Def == def && (!l.tried || l.cite != nil)
}

// The limits of the search for one lemma: its steps, and the lemmas that wait for it.
const lemmaSteps, maxNesting = 300_000, 3

// Holds reports whether a lemma is proved. It searches only the first time, and
// meanwhile the lemma does not hold.
func (p *Prover) Holds(lemma *Lemma) bool { return p.establish(lemma, lemmaSteps) }

func (p *Prover) establish(lemma *Lemma, steps int) bool {
	if !lemma.tried && p.nesting < maxNesting {
		lemma.tried = true
		lemma.cite = p.induct(lemma.claim(), steps)
	}
	return lemma.cite != nil
}

// induct proves a claim by induction on its first call, and returns how to cite it.
func (p *Prover) induct(claim *formulae.Formula, steps int) (cite func() logic.Line) {
	p.nesting++
	defer func() { p.nesting-- }()
	p.within(steps, func() bool {
		cite = p.host.Induct(claim, func() {
			hypothesis := lemmaOf(p.c.Statements()[0].Formula)
			hypothesis.cite = func() logic.Line { return p.host.Do(derivation.Step{Rule: derivation.Induct}, nil) }
			p.newSearch(hypothesis).start()
		})
		return true
	})
	return cite
}

// Apply uses a lemma that holds, with a plan for its left side. It returns the
// line for its Head, if it has one, and those for the cells that it keeps.
func (p *Prover) Apply(lemma *Lemma, args []formulae.Arg, plan logic.Plan, prove func()) (head logic.Line, kept []logic.Line) {
	l := lemma.cite()
	if len(args) > 0 {
		p.host.Do(derivation.Step{Rule: derivation.Specialize, Line: l, Witnesses: args}, nil)
	}
	l = p.host.Do(derivation.Step{Rule: derivation.Apply, Line: l, Plan: plan}, prove)
	first := p.c.NextLine()
	if p.on(derivation.Open, l); lemma.Kept == 0 {
		return l, nil
	}
	for i := range logic.Line(lemma.Kept) {
		kept = append(kept, first+1+i)
	}
	return first, kept
}

// byInduction proves the judgment as a lemma of its own, by induction on one of
// its calls, with so many steps for each try.
func (p *Prover) byInduction(steps int) bool {
	s := p.newSearch(nil)
	s.openAll()
	induct := func() bool {
		return slices.ContainsFunc(p.lines(IsInductive), func(l logic.Line) bool { return p.c.Place(l).IsRoot() && s.inductOn(l, steps) })
	}
	directly := func() bool { return p.within(steps, func() bool { return s.prove(0) }) }
	return s.eachCase(func() bool {
		// A first node beside the call makes for a different hypothesis.
		return induct() || directly() || slices.ContainsFunc(p.lines(IsInductive), func(l logic.Line) bool {
			return p.host.Try(func() bool { return s.split(l, func() bool { return directly() || induct() }) })
		})
	})
}

// inductOn tries the judgment as it is, and then more general forms: without the
// facts about a call's roots, without any, and with those roots apart from the
// other mentions of their variables. Such things seldom hold of the smaller call.
func (s *search) inductOn(l logic.Line, steps int) bool {
	goal, at := s.c.Goal()
	call, right := s.stated(l), placed(s.normal(goal), at)
	var rest []*formulae.Formula
	for _, other := range s.lines(anyFormula) {
		if other != l {
			rest = append(rest, s.stated(other))
		}
	}
	var roots []*formulae.Var
	for _, i := range s.Roots(call.Def) {
		roots = append(roots, anchor(call.Parts[i].Term))
	}
	facts := s.facts()
	others := slices.DeleteFunc(slices.Clone(facts), func(f *formulae.Formula) bool {
		return f.Mentions(func(v *formulae.Var) bool { return slices.Contains(roots, v) })
	})
	try := func(call, right *formulae.Formula, facts []*formulae.Formula) bool {
		lemma := lemmaOf(claimOf(formulae.Star(slices.Concat([]*formulae.Formula{call}, rest, facts)...), right))
		return s.establish(lemma, steps) && s.forward(lemma, nil, func() bool { return s.prove(0) })
	}
	if try(call, right, facts) || len(others) < len(facts) && try(call, right, others) || len(others) > 0 && try(call, right, nil) {
		return true
	}
	return slices.ContainsFunc(roots, func(root *formulae.Var) bool {
		if root == nil || !IsInductive(right) {
			return false
		}
		apart := formulae.NewVar(root.Name, root.Kind)
		return try(s.reroot(call, root, apart), s.reroot(right, root, apart), others)
	})
}

// reroot returns a call with one variable for another, in its roots alone.
func (p *Prover) reroot(call *formulae.Formula, from, to *formulae.Var) *formulae.Formula {
	changed := *call
	changed.Parts = slices.Clone(call.Parts)
	for _, i := range p.Roots(call.Def) {
		changed.Parts[i] = call.Parts[i].Substitute([]*formulae.Var{from}, []formulae.Arg{to.Arg()})
	}
	return &changed
}

// facts returns the comparisons that the context knows.
func (p *Prover) facts() (facts []*formulae.Formula) {
	for _, f := range p.c.Facts() {
		if formulae.OpEqual <= f.Op && f.Op <= formulae.OpLessEqual {
			if fact := p.normal(formulae.Compare(f.A, f.Op, f.B)); !slices.ContainsFunc(facts, fact.Equal) {
				facts = append(facts, fact)
			}
		}
	}
	return facts
}

