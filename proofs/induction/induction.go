// Package induction proves entailments between formulae that are built of
// cells, facts and recursive definitions. It is the part of the prover that
// finds lemmas, and like the rest it can only apply the kernel's rules.
//
// A goal is derived backwards, with definitions and lemmas as its clauses
// (match.go). Where that fails, the search splits the cases of the call that
// is most to blame (search.go). Lemmas are guessed from small unfoldings of the
// definitions (conjecture.go), and proved by the same search, by induction.
package induction

import (
	"errors"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A Host applies rules to the context, and may record them.
type Host interface {
	// Do applies a step, and calls prove for each of its premises.
	Do(step derivation.Step, prove func()) logic.Line
	// Try keeps what attempt does only if it succeeds and every rule applies.
	Try(attempt func() bool) bool
	// Induct proves a claim by [logic.Context.Induct]. It returns a function
	// that cites the claim in any later judgment, or nil.
	Induct(claim *formulae.Formula, prove func()) (cite func() logic.Line)
}

// A Prover searches in one context, and remembers the lemmas that it has tried.
type Prover struct {
	// Stated are the lemmas that the user has given.
	Stated *Library

	c           *logic.Context
	host        Host
	conjectures map[pairing][]*Lemma
	exclusions  map[exclusion][]*Lemma
	roots       map[*formulae.Def][]int
	nesting     int // of the lemmas that are being guessed or proved
}

// New returns a prover for a context.
func New(c *logic.Context, host Host, stated *Library) *Prover {
	return &Prover{
		Stated: stated, c: c, host: host,
		conjectures: map[pairing][]*Lemma{}, exclusions: map[exclusion][]*Lemma{}, roots: map[*formulae.Def][]int{},
	}
}

// Prove closes the judgment if it can, within so many steps.
func (p *Prover) Prove(steps int) bool {
	s := p.newSearch(nil)
	return p.host.Try(func() bool {
		p.openAll()
		return p.within(steps/2, s.cases) || p.within(steps/2, func() bool {
			return s.eachCase(func() bool { return s.byInduction(steps/8) || s.cases() })
		})
	})
}

// within is Host.Try for an attempt that fails when it has taken so many steps.
func (p *Prover) within(steps int, attempt func() bool) bool {
	spare := max(p.c.Fuel-steps, 0)
	p.c.Fuel -= spare
	defer func() { p.c.Fuel += spare }()
	return p.host.Try(func() bool {
		defer func() {
			r := recover()
			if err, _ := r.(error); r != nil && (spare == 0 || !errors.Is(err, logic.ErrFuel)) {
				panic(r)
			}
		}()
		return attempt()
	})
}

// on applies a rule that takes only a line.
func (p *Prover) on(rule derivation.Rule, l logic.Line) {
	p.host.Do(derivation.Step{Rule: rule, Line: l}, nil)
}

// lines returns the hypotheses that wanted accepts, the oldest first.
func (p *Prover) lines(wanted func(*formulae.Formula) bool) (lines []logic.Line) {
	p.c.Spend(1 + len(p.c.Lines())/4)
	for _, l := range p.c.Lines() {
		if wanted(p.c.Formula(l)) {
			lines = append(lines, l)
		}
	}
	slices.Sort(lines)
	return lines
}

func anyFormula(*formulae.Formula) bool { return true }

// IsInductive reports whether f calls a recursive definition of a formula.
func IsInductive(f *formulae.Formula) bool {
	return f.Op == formulae.OpCall && f.Def.Recursive && !f.IsType()
}

func isChoice(f *formulae.Formula) bool { return f.Op == formulae.OpChoice && !f.IsType() }

// whole returns the definition that def is an earlier stage of, or else def.
func whole(def *formulae.Def) *formulae.Def {
	if def != nil && strings.HasSuffix(def.Name, logic.StageMark) {
		return def.Body.Parts[logic.WholeCall].Def
	}
	return def
}

// variables returns the free variables of some formulae, in the order of their mention.
func variables(all ...*formulae.Formula) (vars []*formulae.Var) {
	for _, f := range all {
		f.Mentions(func(v *formulae.Var) bool {
			if !v.Constant && !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
			return false
		})
	}
	return vars
}

// normal returns f with every solved variable replaced.
func (p *Prover) normal(f *formulae.Formula) *formulae.Formula {
	return f.Apply(func(v *formulae.Var) (formulae.Arg, bool) {
		t := p.c.Normal(v.Term())
		return formulae.Arg{Term: t}, t != v.Term() && v.Kind.IsTerm()
	})
}

// stated returns what a line says, as seen from the root.
func (p *Prover) stated(l logic.Line) *formulae.Formula {
	return placed(p.normal(p.c.Formula(l)), p.c.Place(l))
}

func placed(f *formulae.Formula, at formulae.Term) *formulae.Formula {
	if at.IsRoot() {
		return f
	}
	return formulae.At(at, f)
}
