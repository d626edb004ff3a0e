package logic_test

import (
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/logic"
)

// inducts reports whether some rules prove a sequent's premise of induction.
func inducts(t *testing.T, text string, rules func(c *logic.Context)) (proved bool) {
	t.Helper()
	s, err := syntax.ParseSequent(formulae.Plain, text)
	if err != nil {
		t.Fatal(err)
	}
	logic.Prove(formulae.Plain, s, func(c *logic.Context) {
		c.Fuel = 10_000
		proved = c.Induct(formulae.Forall(s.Vars, formulae.Wand(s.Left, s.Right)), func() { rules(c) }) != nil
		if c.Closed() || len(c.Lines()) != 1 || len(c.Statements()) != 0 {
			t.Error("the premise has changed the judgment around it")
		}
	})
	return proved
}

// byHypothesis derives false from the hypothesis of an induction and a plan for its call.
func byHypothesis(c *logic.Context, plan ...logic.Move) {
	hypothesis := c.Introduce(c.Statements()[0].Formula, formulae.Root, logic.Plan{{Rule: logic.Recall}}, nil)
	c.Eliminate(c.Apply(hypothesis, plan, nil))
}

func using(l logic.Line) logic.Move {
	return logic.Move{Rule: logic.Hypothesis, Lines: []logic.Line{l}}
}

func TestInductionNeedsASmallerCall(t *testing.T) {
	fold := logic.Move{Rule: logic.Fold}
	tests := []struct {
		name, body string
		rules      func(c *logic.Context)
		proved     bool
	}{
		{"a call in the body is smaller", "d() * emp", func(c *logic.Context) {
			c.Eliminate(1)
			byHypothesis(c, using(2))
		}, true},
		{"the body is not", "emp | d()", func(c *logic.Context) { byHypothesis(c, using(1)) }, false},
		{"nor does it fold into a stage", "emp | d()", func(c *logic.Context) { byHypothesis(c, fold, using(1)) }, false},
		{"nor does the whole call", "emp | d()", func(c *logic.Context) {
			c.Cases(1, func() {
				if c.Formula(1).Op == formulae.OpEmp {
					c.Eliminate(1)
					byHypothesis(c, fold, logic.Move{Rule: logic.Choose})
				} else {
					byHypothesis(c, using(1))
				}
			})
		}, false},
		{"a call under & is not smaller", "d() & top", func(c *logic.Context) {
			c.Project(1, 0)
			byHypothesis(c, using(1))
		}, false},
		{"a stage that is made whole is not", "d() * emp", func(c *logic.Context) {
			c.Eliminate(1)
			c.Unfold(2)
			c.Project(2, logic.WholeCall)
			byHypothesis(c, using(2))
		}, false},
		{"a call in an argument is not", "e(d())\ndef e(f:F) = f * emp", func(c *logic.Context) {
			c.Unfold(1)
			c.Project(1, logic.SmallerBody)
			c.Eliminate(1)
			byHypothesis(c, using(2))
		}, false},
	}
	for _, test := range tests {
		if got := inducts(t, "def d() = "+test.body+"\nd() |- false", test.rules); got != test.proved {
			t.Errorf("%s: proved is %v", test.name, got)
		}
	}
}

// A stage unfolds to itself, so induction on it would show that it is empty.
func TestNoInductionOnAStage(t *testing.T) {
	inducts(t, "def d() = emp | d()\nd() |- false", func(c *logic.Context) {
		stage, proved := c.Statements()[0].Formula.Parts[0], false
		refusal := c.Try(func() {
			proved = c.Induct(formulae.Wand(stage, formulae.False), func() {
				c.Project(1, 2)
				byHypothesis(c, using(1))
			}) != nil
		})
		if proved || refusal == nil {
			t.Error("a stage is taken to be smaller than itself")
		}
	})
}

func TestAPremiseOfInductionKnowsNothing(t *testing.T) {
	s, err := syntax.ParseSequent(formulae.Plain, "x:N, y:N || [x == y] |- [x == y]")
	if err != nil {
		t.Fatal(err)
	}
	theorem := logic.Prove(formulae.Plain, s, func(c *logic.Context) {
		c.Fuel = 1000
		c.Eliminate(1)
		c.Induct(formulae.Wand(formulae.Emp, s.Right), func() {
			if c.Entails(logic.FactOf(s.Right)) {
				t.Error("a theorem may rest on a fact of the judgment around it")
			}
		})
		c.Conclude(nil, nil)
	})
	if theorem == nil {
		t.Error("the judgment has lost its fact")
	}
}
