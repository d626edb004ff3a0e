package figure

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// An introduction draws the rules that a plan stands for.
type introduction struct {
	*drawing
	plan  logic.Plan
	used  []logic.Line
	holes []*Tree // for the judgments that the kernel will ask to have proved, in order
}

// premise returns the derivation of a goal from the lines that the plan gives it.
func (in *introduction) premise(goal logic.Statement) *Tree {
	tree, first := &Tree{Judgment: ellipsis}, len(in.used)
	if in.judgments++; !in.full() {
		in.draw(tree, goal)
		tree.Judgment = in.spell(in.used[first:], goal)
	} else {
		in.draw(&Tree{}, goal)
	}
	return tree
}

// draw gives a tree the rule that proves its goal, and that rule's premises.
func (in *introduction) draw(tree *Tree, goal logic.Statement) {
	f, place := goal.Formula, goal.Place
	var parts []*formulae.Formula
	tree.Rule = connective(f) + "I"
	switch {
	case f.Op == formulae.OpIn:
		parts, place = f.Parts, place.Child(f.Term)
	case f.Op == formulae.OpAt:
		parts, place = f.Parts, f.Term
	case f.Op == formulae.OpEmp || f.Op == formulae.OpStar || f.Op == formulae.OpAdjacent:
		parts = f.Parts
	case f.Op < formulae.OpEqual || f.Op > formulae.OpAligned:
		parts = in.move(tree, f)
	}
	for i, part := range parts {
		premise := in.premise(logic.Statement{Formula: part, Place: place})
		if i == 0 || tree.Premises[len(tree.Premises)-1].Judgment != ellipsis {
			tree.Premises = append(tree.Premises, premise)
		}
	}
}

// move draws the plan's next move, and returns the goals that it leaves to the plan.
func (in *introduction) move(tree *Tree, f *formulae.Formula) []*formulae.Formula {
	move := in.plan[0]
	in.plan, in.used = in.plan[1:], append(in.used, move.Lines...)
	judgments := 0
	switch move.Rule {
	case logic.Witness:
		return []*formulae.Formula{f.Instantiate(move.Witnesses)}
	case logic.Choose:
		return f.Parts[move.Arm : move.Arm+1]
	case logic.Fold:
		return []*formulae.Formula{f.Unfold()}
	case logic.Hypothesis:
		if have := in.c.Formula(move.Lines[0]); have.Equal(f) || !f.IsType() && have.Op == f.Op {
			tree.Rule = "hyp"
		} else if f.IsType() {
			tree.Rule = "subtype"
		}
	case logic.Pieces:
		tree.Rule = "pieces"
	case logic.Recall:
		tree.Rule = "factI"
	case logic.Subsume:
		tree.Rule, judgments = "code", 1
	case logic.Premises:
		if judgments = 1; f.Op == formulae.OpWith {
			judgments = len(f.Parts)
		} else if f.Op != formulae.OpWand && f.Op != formulae.OpForall && f.Op != formulae.OpLends {
			in.holes = append(in.holes, tree) // the premise is the conclusion
			return nil
		}
	}
	for range judgments {
		hole := &Tree{Judgment: ellipsis}
		tree.Premises, in.holes = append(tree.Premises, hole), append(in.holes, hole)
	}
	return nil
}
