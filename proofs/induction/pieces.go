package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// piecewise proves a goal part by part, where the parts and their hypotheses
// share no variable. That adds their cases up, and does not multiply them.
func (s *search) piecewise() bool {
	goal, at := s.c.Goal()
	parts := []*formulae.Formula{s.normal(goal)}
	for i := 0; i < len(parts); {
		if parts[i].Op == formulae.OpStar {
			parts = slices.Replace(parts, i, i+1, parts[i].Parts...)
		} else {
			i++
		}
	}
	type piece struct {
		vars  []*formulae.Var
		goals []*formulae.Formula
		lines []logic.Line
	}
	var pieces []piece
	add := func(next piece) {
		s.c.Spend(len(pieces))
		pieces = slices.DeleteFunc(pieces, func(old piece) bool {
			shares := slices.ContainsFunc(old.vars, func(v *formulae.Var) bool { return slices.Contains(next.vars, v) })
			if shares {
				next = piece{append(old.vars, next.vars...), append(old.goals, next.goals...), append(old.lines, next.lines...)}
			}
			return shares
		})
		pieces = append(pieces, next)
	}
	for _, f := range parts {
		add(piece{vars: variables(f), goals: []*formulae.Formula{f}})
	}
	for _, l := range s.lines(anyFormula) {
		add(piece{vars: variables(s.stated(l)), lines: []logic.Line{l}})
	}
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.lines == nil })
	return len(pieces) > 1 && s.host.Try(func() bool {
		for _, piece := range pieces {
			l := s.cut(formulae.Star(piece.goals...), at, piece.lines, func() { s.prove(1) })
			s.on(derivation.Open, l)
		}
		return s.prove(1)
	})
}

// cut replaces some lines by f @ at, which prove has to derive from them.
func (p *Prover) cut(f *formulae.Formula, at formulae.Term, lines []logic.Line, prove func()) logic.Line {
	f = formulae.Exists([]*formulae.Var{formulae.NewVar("unused", formulae.KindInteger)}, f) // so that the plan takes it whole
	return p.host.Do(derivation.Step{Rule: derivation.Introduce, Formula: f, Term: at, Plan: logic.Plan{{Rule: logic.Premises, Lines: lines}}}, prove)
}
