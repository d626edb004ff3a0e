package model

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/talcheck"
)

// confirm types a block again, and checks that each sampled memory satisfies
// one of the formulae that the checker has at its point. It reports whether the
// checker proved the block; if not, every sample counts as inexact.
func (e *explorer) confirm(block int, theorems []*logic.Theorem) (proved bool) {
	t := typing.New(e.program)
	prover := proofs.New(t.Context)
	prover.Theorems, t.Guide, t.Report, t.Fuel = theorems, prover, func(*typing.Fault) {}, talcheck.DefaultBudget
	visits := map[point]int{}
	t.Visit = func(p typing.Point) bool {
		at := point{p.Block, p.Index}
		visits[at]++
		open := slices.DeleteFunc(slices.Clone(e.samples[at]), func(s *sample) bool { return s.verdict == semantics.Yes })
		if len(open) > 0 && (visits[at] > maxVisits || !e.judge(*t, open)) {
			for _, s := range open {
				s.verdict = max(s.verdict, semantics.Unknown)
			}
		}
		return true
	}
	if !completes(func() { proved = t.Block(block) }) || !proved {
		for _, samples := range e.samples {
			e.Formulae.Inexact += len(samples)
		}
		return false
	}
	for _, at := range slices.SortedFunc(maps.Keys(e.samples), func(a, b point) int { return cmp.Or(a.block-b.block, a.index-b.index) }) {
		for _, s := range e.samples[at] {
			if !e.Formulae.count(s.verdict) {
				e.report(s.finding)
			}
		}
	}
	return true
}

// maxVisits bounds the paths to one point whose formulae are tried.
const maxVisits = 32

// judge compares samples with what a copy of the typist knows, and reports
// whether it could. The typist's context is left as it was.
func (e *explorer) judge(t typing.Typist, samples []*sample) bool {
	mark, fuel := t.Mark(), t.Fuel
	defer func() {
		t.Undo(mark)
		t.Fuel = fuel
	}()
	return completes(func() {
		t.Flush()
		shown := claimOf(t.Context, nil).formula()
		var words []word
		said := claimOf(t.Context, func(f *formulae.Formula) *formulae.Formula {
			if f.Op != formulae.OpSingle && f.Op != formulae.OpNarrowIs {
				return f
			}
			cell, term := *f, t.Normal(f.Term)
			if term.Sum() == nil {
				return f
			}
			w := word{formulae.NewVar("word", formulae.KindInteger), term.Displacement(), term.Head() != nil && t.Dialect.Word > 1}
			cell.Term, words = term.Sub(w.term).Add(w.Var.Term()), append(words, w)
			return &cell
		})
		spatial := formulae.Star(append(said.symbolic, said.bunch)...)
		vars := freeIn(spatial, samples[0].Valuation)
		for _, s := range samples {
			t.Fuel = fuel
			accept := func(witnesses semantics.Valuation) bool {
				maps.Copy(witnesses, s.Valuation)
				return said.placed(witnesses) && !refutes(t.Memory, reality{slices.Concat(vars, s.Vars), witnesses, words})
			}
			s.verdict = max(s.verdict, e.modelOf(s.State, s.store).FitsWith(s.memory, vars, semantics.Closure{Formula: spatial, Valuation: s.Valuation}, accept))
			s.formula = shown
		}
	})
}

// A word is the integer or the offset that a cell really holds, and the term
// that the checker has for it.
type word struct {
	*formulae.Var
	term  formulae.Term
	wraps bool // it is an address, so the term is exact only modulo 2^64
}

// reality is a definition that pins variables to the values that a run gave them.
type reality struct {
	vars   []*formulae.Var
	values semantics.Valuation
	words  []word
}

func (r reality) Constrain(s *logic.System, _ logic.Sum) {
	for _, v := range r.vars {
		if meaning, ok := r.values[v]; ok && v.Kind.IsTerm() {
			s.Equal(s.Of(v.Term()), logic.Constant(meaning.Term.Integer+meaning.Term.Place.Offset))
		}
	}
	for _, w := range r.words {
		held := s.Of(w.Term())
		if w.wraps {
			held = held.Plus(s.Unknown().Shifted(64))
		}
		s.Equal(held, s.Of(w.term))
	}
}

// refutes reports whether the facts, ranges and definitions of Θ rule out what
// really happened. Values that the memory no longer holds may be any that fit.
func refutes(m logic.Memory, r reality) bool {
	defer m.Undo(m.Mark())
	m.Assume(logic.Fact{Op: formulae.OpLessEqual, B: m.Define(logic.Range{}, r)})
	return m.Absurd()
}

// completes reports whether a proof ends without a refusal, a fault or a limit.
func completes(prove func()) (ok bool) {
	defer func() {
		switch r := recover().(type) {
		case nil, *logic.Error, *typing.Fault:
		case error:
			if !errors.Is(r, logic.ErrFuel) && !errors.Is(r, formulae.ErrOverflow) {
				panic(r)
			}
		default:
			panic(r)
		}
	}()
	prove()
	return true
}

// prove returns the theorem for a sequent, or nil if the prover finds no proof.
func prove(d *formulae.Dialect, sequent formulae.Sequent, theorems []*logic.Theorem) (theorem *logic.Theorem) {
	completes(func() {
		theorem = logic.Prove(d, sequent, func(c *logic.Context) {
			prover := proofs.New(c)
			c.Fuel, prover.Theorems = talcheck.DefaultBudget, theorems
			prover.Prove()
		})
	})
	return theorem
}
