// Package figure draws derivations as trees of judgments, in text and in LaTeX.
// It replays recorded steps through the kernel, and shows what each one does.
package figure

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/derivation"
)

// A Tree is a judgment, the rule that proves it, and that rule's premises. A
// tree that was cut short has no Rule, and the Judgment "…".
type Tree struct {
	Judgment string  `json:"judgment"`
	Rule     string  `json:"rule,omitempty"`
	Premises []*Tree `json:"premises,omitempty"`
}

// A figure is cut short after maxJudgments, or once maxText bytes have been
// spelled, and each formula or bunch after maxPhrase characters.
const maxJudgments, maxText, maxPhrase = 400, 1 << 20, 600

const ellipsis = "…"

// Of returns the derivation that a replay makes of its context's judgment.
func Of(replay *derivation.Replay) *Tree {
	d := &drawing{Replay: replay, c: replay.Context, shown: map[freshKey]*formulae.Var{}, texts: map[*formulae.Formula]string{}}
	d.printer = formulae.Printer{Dialect: d.c.Dialect, Unicode: true}
	return d.judgment()
}

type drawing struct {
	*derivation.Replay
	c               *logic.Context
	printer         formulae.Printer
	shown           map[freshKey]*formulae.Var
	texts           map[*formulae.Formula]string
	judgments, text int
}

func (d *drawing) full() bool { return d.judgments > maxJudgments || d.text > maxText }

// judgment draws the steps up to an End. Each leaves a judgment for the next to prove.
func (d *drawing) judgment() *Tree {
	root := d.present()
	last := root
	for step := d.Next(); step.Rule != derivation.End; step = d.Next() {
		last = d.step(last, step)
	}
	return root
}

// step applies a step to the judgment of a tree, and returns the tree that remains.
func (d *drawing) step(tree *Tree, step *derivation.Step) *Tree {
	if tree.Judgment == ellipsis || d.c.Closed() {
		step.Apply(d.c, d.Theorems, func() { d.Run() })
		return tree
	}
	rule, in := d.name(step), introduction{drawing: d, plan: step.Plan}
	d.aside(func() {
		switch step.Rule {
		case derivation.Open:
			tree = d.eliminations(tree, step.Line)
		case derivation.Conclude:
			in.draw(tree, d.goal())
		case derivation.Introduce:
			tree.Premises = []*Tree{in.premise(logic.Statement{Formula: step.Formula, Place: step.Term})}
		case derivation.Apply:
			tree.Premises = []*Tree{in.premise(logic.Statement{Formula: d.c.Formula(step.Line).Parts[0], Place: d.c.Place(step.Line)})}
		}
	})
	step.Apply(d.c, d.Theorems, func() {
		if premise := d.judgment(); len(in.holes) > 0 {
			*in.holes[0], in.holes = *premise, in.holes[1:]
		} else if len(step.Plan) == 0 {
			tree.Premises = append(tree.Premises, premise)
		}
	})
	if tree.Rule != "" || tree.Judgment == ellipsis {
		return tree
	}
	return d.follow(tree, rule)
}

// follow says that a rule has made the present judgment of a tree's. A rule
// that changes nothing to be seen is left out.
func (d *drawing) follow(tree *Tree, rule string) *Tree {
	if d.c.Closed() {
		tree.Rule = rule
		return tree
	}
	next := d.present()
	if next.Judgment == tree.Judgment && tree.Premises == nil {
		d.judgments--
		return tree
	}
	tree.Rule, tree.Premises = rule, append(tree.Premises, next)
	return next
}

// aside runs rules and takes them back, without using up recorded evidence.
func (d *drawing) aside(rules func()) {
	mark, solver := d.c.Mark(), d.c.Solver
	d.c.Solver = func([]linear.Constraint) *linear.Refutation { return nil }
	rules()
	d.c.Undo(mark)
	d.c.Solver = solver
}

// eliminations draws one by one the rules that an Open step applies together.
func (d *drawing) eliminations(tree *Tree, root logic.Line) *Tree {
	first := d.c.NextLine()
	for _, reserves := range []bool{false, true} {
		for l := root; l < d.c.NextLine(); l = max(l+1, first) {
			for d.c.Has(l) && !d.c.Closed() && tree.Judgment != ellipsis {
				f := d.c.Formula(l)
				if f.Op == formulae.OpCall && !derivation.StaysFolded(d.c.Dialect, f) {
					d.c.Unfold(l)
				} else if (f.Op == formulae.OpMoreDown || f.Op == formulae.OpMoreUp) != reserves || !d.c.Eliminate(l) {
					break
				}
				tree = d.follow(tree, connective(f)+"E")
			}
		}
	}
	return tree
}

func (d *drawing) name(step *derivation.Step) string {
	if step.Rule == derivation.Axiom {
		return derivation.AxiomName(step.N)
	}
	if name, ok := stepNames[step.Rule]; ok {
		return name
	}
	return "rule"
}

var stepNames = map[derivation.Rule]string{
	derivation.Open: "normalise", derivation.Unfold: "defE", derivation.Project: "&E", derivation.Specialize: "∀E",
	derivation.Apply: "⊸E", derivation.Cases: "⊕E", derivation.Borrow: "borrow", derivation.Introduce: "cut",
	derivation.Divide: "divide", derivation.Suppose: "suppose", derivation.Absurd: "arithmetic", derivation.Cite: "lemma", derivation.Name: "name",
	derivation.Measure: "measure", derivation.Split: "split", derivation.Vanish: "vanish", derivation.Grow: "grow",
	derivation.Shrink: "shrink", derivation.Neighbours: "neighbours", derivation.Separate: "separate",
	derivation.Consult: "consult", derivation.Discard: "discard", derivation.Induct: "induction",
}

func connective(f *formulae.Formula) string {
	if f.IsFact() {
		return "fact"
	}
	return connectives[f.Op]
}

var connectives = map[formulae.Op]string{
	formulae.OpEmp: "emp", formulae.OpTop: "⊤", formulae.OpFalse: "false", formulae.OpStar: "⊗", formulae.OpAdjacent: "∘",
	formulae.OpWith: "&", formulae.OpChoice: "⊕", formulae.OpWand: "⊸", formulae.OpForall: "∀", formulae.OpExists: "∃",
	formulae.OpIn: "[]", formulae.OpAt: "[]", formulae.OpCall: "def", formulae.OpMoreDown: "more", formulae.OpMoreUp: "more",
}
