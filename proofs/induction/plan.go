package induction

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file has the kernel check a derivation that a match has found.

// An emission applies a derivation's lemmas, the innermost first, and writes
// the plan for what remains.
type emission struct {
	*match
	made  map[*goal]logic.Line      // the calls that lemmas have given
	moved map[logic.Line]logic.Line // the lines that lemmas have given back
	kept  map[logic.Line]int        // how many of the waiting lemmas keep each line
}

// emit applies the lemmas within a goal, and returns the plan that then proves it.
// It fails if no order of them leaves each one the cells that it keeps.
func (m *match) emit(root *goal) (plan logic.Plan, ok bool) {
	m.settle()
	e := emission{m, map[*goal]logic.Line{}, map[logic.Line]logic.Line{}, map[logic.Line]int{}}
	var waiting []*goal
	root.walk(func(g *goal) bool {
		if g.lemma != nil {
			waiting = append(waiting, g)
			e.countKept(g, 1)
		}
		return true
	})
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, e.ready)
		if i < 0 {
			return nil, false
		}
		e.countKept(waiting[i], -1)
		e.made[waiting[i]] = e.apply(waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
	return e.write(nil, root), true
}

// walk visits g and, if visit says so, its parts.
func (g *goal) walk(visit func(*goal) bool) {
	if visit(g) {
		for _, part := range g.parts {
			part.walk(visit)
		}
	}
}

// ready reports whether a lemma has all that it needs, and uses up no line that
// another keeps.
func (e emission) ready(g *goal) bool {
	ready := true
	g.walk(func(part *goal) bool {
		e.c.Spend(1)
		ready = ready && (part == g || part.lemma == nil || e.made[part] != 0)
		if part.move != nil && !part.kept {
			ready = ready && !slices.ContainsFunc(part.move.Lines, func(l logic.Line) bool { return e.kept[l] > 0 })
		}
		return ready
	})
	return ready
}

func (e emission) countKept(g *goal, change int) {
	for _, part := range g.parts {
		if part.kept {
			e.kept[part.move.Lines[0]] += change
		}
	}
}

// apply applies a goal's lemma, and returns the line that it gives.
func (e emission) apply(g *goal) logic.Line {
	var plan logic.Plan
	for _, part := range g.parts {
		plan = e.write(plan, part)
	}
	l, kept := e.Apply(g.lemma, e.witnesses(g.move), plan, nil)
	for i, part := range g.parts[len(g.parts)-len(kept):] {
		e.moved[part.move.Lines[0]] = kept[i]
	}
	return l
}

func (e emission) witnesses(move *logic.Move) (args []formulae.Arg) {
	for _, arg := range move.Witnesses {
		args = append(args, e.resolveArg(arg))
	}
	return args
}

// write appends the moves for a goal to a plan.
func (e emission) write(plan logic.Plan, g *goal) logic.Plan {
	if g.lemma != nil {
		return append(plan, logic.Move{Rule: logic.Hypothesis, Lines: []logic.Line{e.made[g]}})
	}
	if g.move != nil {
		move := logic.Move{Rule: g.move.Rule, Arm: g.move.Arm, Witnesses: e.witnesses(g.move)}
		for _, l := range g.move.Lines {
			if moved, ok := e.moved[l]; ok {
				l = moved
			}
			if move.Lines = append(move.Lines, l); IsInductive(g.f) && e.c.Formula(l).Def != g.f.Def {
				e.on(derivation.Unfold, l)
				e.host.Do(derivation.Step{Rule: derivation.Project, Line: l, N: logic.WholeCall}, nil)
			}
		}
		plan = append(plan, move)
	}
	for _, part := range g.parts {
		plan = e.write(plan, part)
	}
	return plan
}
