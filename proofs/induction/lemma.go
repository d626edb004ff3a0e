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
	Head  *formulae.Formula   // a call
	Place formulae.Term       // that Head is seen from
	Kept  int
	// Number is the theorem that rule Cite knows a stated lemma as.
	Number int

	cite   func() logic.Line // of one that is not stated, nil until it is proved
	room   int               // the most nesting that a search for its proof has had left
	stated bool

	outside  []int    // the arguments of Head that the kept cells lie at
	variants []*Lemma // with constants for some of those
}

func newLemma(s formulae.Sequent) *Lemma {
	lemma := &Lemma{Sequent: s, Needs: conjuncts(s.Left)}
	gives := conjuncts(s.Right)
	head, kept := newGoal(gives[0], formulae.Root), gives[1:]
	if IsInductive(head.f) && len(kept) < len(lemma.Needs) && slices.EqualFunc(kept, lemma.Needs[len(lemma.Needs)-len(kept):], (*formulae.Formula).Equal) &&
		!slices.ContainsFunc(kept, func(f *formulae.Formula) bool { return !newGoal(f, formulae.Root).f.IsType() }) {
		lemma.Head, lemma.Place, lemma.Kept = head.f, head.at, len(kept)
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

// concludes reports whether a lemma is a clause for a definition, seen from the
// root or not as a place is.
func (l *Lemma) concludes(def *formulae.Def, at formulae.Term) bool {
	return l.Head != nil && l.Head.Def == def && l.Place.IsRoot() == at.IsRoot()
}

func (l *Lemma) isProved() bool { return l.stated || l.cite != nil }

// The limits of the search for one lemma: its steps, and the lemmas that wait for it.
const lemmaSteps, maxNesting = 300_000, 3

// Holds reports whether a lemma is proved. It searches again only with more room
// for lemmas within this one, so a lemma does not hold during its own proof.
func (p *Prover) Holds(lemma *Lemma) bool { return p.establish(lemma, lemmaSteps, (*search).cases) }

// mayHold reports whether Holds is true, or has yet to search.
func (p *Prover) mayHold(lemma *Lemma) bool {
	return lemma.isProved() || lemma.room < maxNesting-p.nesting
}

// establish is Holds with a budget, and a way to prove each case of the
// induction on the lemma's first call.
func (p *Prover) establish(lemma *Lemma, steps int, prove func(*search) bool) bool {
	if !p.mayHold(lemma) || lemma.isProved() {
		return lemma.isProved()
	}
	lemma.room = maxNesting - p.nesting
	p.nesting++
	defer func() { p.nesting-- }()
	p.within(steps, func() bool {
		lemma.cite = p.host.Induct(lemma.claim(), func() {
			hypothesis := lemmaOf(p.c.Statements()[0].Formula)
			hypothesis.cite = func() logic.Line { return p.host.Do(derivation.Step{Rule: derivation.Induct}, nil) }
			s := p.newSearch(hypothesis)
			p.openAll()
			p.eachCase(func() bool { return prove(s) })
		})
		return true
	})
	return lemma.cite != nil
}

// Apply uses a lemma that holds, with a plan for its left side. It returns the
// line for its Head, if it has one, and those for the cells that it keeps.
func (p *Prover) Apply(lemma *Lemma, args []formulae.Arg, plan logic.Plan, prove func()) (head logic.Line, kept []logic.Line) {
	var l logic.Line
	if lemma.stated {
		l = p.host.Do(derivation.Step{Rule: derivation.Cite, N: lemma.Number}, nil)
	} else {
		l = lemma.cite()
	}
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
func (s *search) byInduction(steps int) bool {
	// A first node beside the call makes for a different hypothesis.
	return s.inductOnAny(steps) || slices.ContainsFunc(s.lines(IsInductive), func(l logic.Line) bool {
		return s.host.Try(func() bool { return s.split(l, func() bool { return s.somehow(steps) }) })
	})
}

// somehow proves the judgment by cases, or else by another induction.
func (s *search) somehow(steps int) bool { return s.within(steps, s.cases) || s.inductOnAny(steps) }

func (s *search) inductOnAny(steps int) bool {
	calls := s.lines(IsInductive)
	if slices.ContainsFunc(calls, func(l logic.Line) bool { return whole(s.c.Formula(l).Def) != s.c.Formula(l).Def }) {
		return false // a claim cannot speak of a stage
	}
	return slices.ContainsFunc(calls, func(l logic.Line) bool { return s.inductOn(l, steps) })
}

// inductOn tries the judgment as it is, and then more general forms: without the
// facts about a call's roots, without any, and with those roots apart from the
// other mentions of their variables. Such things seldom hold of the smaller call.
func (s *search) inductOn(l logic.Line, steps int) bool {
	goal, at := s.c.Goal()
	call, right := s.normal(s.c.Formula(l)), placed(s.normal(goal), at)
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
		lemma := lemmaOf(claimOf(formulae.Star(slices.Concat([]*formulae.Formula{placed(call, s.c.Place(l))}, rest, facts)...), right))
		return s.establish(lemma, steps, func(s *search) bool { return s.somehow(steps / 2) }) && s.forward(lemma, nil, s.cases)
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
