package model

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// A rule is a step of a derivation, and the fields in which it has a choice.
// Every combination of choices is tried, whether or not it should apply.
type rule struct {
	name    string
	choices choices
}

// choices is a set of a step's fields, and of how the step is tried.
type choices uint16

const (
	aLine      choices = 1 << iota
	otherLine          // Lines is one line
	someLines          // Lines is any subset
	inOrder            // Lines is any list
	aNumber            // a side, a statement, a theorem or a divisor
	aTerm              // an integer
	aFact              // a comparison
	aFormula           // at the root
	aClaim             // Formula is forall x. F -o G
	aContract          // Formula is a goal, whose body is both taken and given back
	witnesses          // for one variable
	aPlan              // any list of moves
	everyGoal          // the step is also tried at a jump to each goal
	refutation         // it applies only to a judgment without memories
)

var rules = map[derivation.Rule]rule{
	derivation.Open:       {"open", aLine},
	derivation.Unfold:     {"unfold", aLine},
	derivation.Project:    {"& elimination", aLine | aNumber},
	derivation.Specialize: {"forall elimination", aLine | witnesses},
	derivation.Apply:      {"-o elimination", aLine | aPlan},
	derivation.Cases:      {"| elimination", aLine | everyGoal},
	derivation.Borrow:     {"borrow", aLine | aNumber},
	derivation.Introduce:  {"cut", aFormula | aPlan},
	derivation.Conclude:   {"conclude", aPlan | everyGoal},
	derivation.Suppose:    {"suppose", aFact | everyGoal},
	derivation.Absurd:     {"absurd", refutation},
	derivation.Cite:       {"cite", aNumber},
	derivation.Name:       {"name", aLine},
	derivation.Measure:    {"measure", aLine},
	derivation.Split:      {"split", aLine | aTerm},
	derivation.Vanish:     {"vanish", aLine},
	derivation.Grow:       {"grow", aLine | aTerm},
	derivation.Shrink:     {"shrink", aLine | otherLine},
	derivation.Neighbours: {"neighbours", aLine},
	derivation.Separate:   {"separate", aLine | otherLine},
	derivation.Consult:    {"consult", aNumber},
	derivation.Discard:    {"discard", aLine | aNumber | someLines | everyGoal},
	derivation.Axiom:      {"axiom", aLine},
	derivation.Divide:     {"divide", aTerm | aNumber},
	derivation.Induct:     {"induction", aClaim},
	derivation.Pay:        {"pay", aContract | aPlan},
}

// moves are the rules of a plan.
var moves = map[logic.Rule]rule{
	logic.Hypothesis: {"hypothesis", otherLine},
	logic.Pieces:     {"pieces", inOrder},
	logic.Witness:    {"witness", witnesses},
	logic.Choose:     {"choose", aNumber},
	logic.Fold:       {"fold", 0},
	logic.Absorb:     {"absorb", someLines},
	logic.Premises:   {"premises", someLines},
	logic.Subsume:    {"subsume", otherLine},
	logic.Recall:     {"recall", aNumber},
}

var connectives = map[formulae.Op]string{
	formulae.OpEmp: "emp", formulae.OpTop: "top", formulae.OpFalse: "false",
	formulae.OpStar: "*", formulae.OpAdjacent: "::", formulae.OpWith: "&", formulae.OpChoice: "|", formulae.OpWand: "-o",
	formulae.OpForall: "forall", formulae.OpExists: "exists", formulae.OpIn: "n[F]", formulae.OpAt: "q[F]",
	formulae.OpVariable: "variable", formulae.OpCall: "definition",
	formulae.OpMoreDown: "more<", formulae.OpMoreUp: "more>", formulae.OpBelow: "more<(l)", formulae.OpAbove: "more>(l)",
	formulae.OpJunk: "junk", formulae.OpArray: "array", formulae.OpNarrow: "u8 to i32", formulae.OpNarrowIs: "u8(e) to i32(e)",
	formulae.OpAny: "_", formulae.OpInt: "int", formulae.OpChar: "char", formulae.OpBool: "bool", formulae.OpSingle: "S(e)",
	formulae.OpLive: "live", formulae.OpDead: "dead", formulae.OpCode: "code", formulae.OpRef: "ref",
	formulae.OpEqual: "[==]", formulae.OpNotEqual: "[!=]", formulae.OpLess: "[<]", formulae.OpLessEqual: "[<=]",
	formulae.OpAligned: "[aligned]", formulae.OpReadable: "[readable]", formulae.OpLends: "[G in F]",
}

// The groups of rows.
const (
	ruleGroup       = "rule"
	moveGroup       = "introduction"
	connectiveGroup = "connective"
	renaming        = "renaming"
)

// kernelRows has a row for all that the kernel declares. So one that the tables
// above lack is never exercised, and fails the run.
func kernelRows() (rows []Row) {
	add := func(group, name string, number any, refutes bool) {
		if name == "" {
			name = fmt.Sprintf("number %d", number)
		}
		rows = append(rows, Row{Group: group, Name: name, refutes: refutes})
	}
	for r := derivation.Open; r.Valid(); r++ {
		for _, step := range variants(r) {
			add(ruleGroup, nameOf(&step), r, rules[r].choices&refutation != 0)
		}
	}
	for r := logic.Rule(0); r.Valid(); r++ {
		add(moveGroup, moves[r].name, r, false)
	}
	for op := range formulae.OpTerm {
		add(connectiveGroup, connectives[op], op, false)
	}
	return slices.Compact(rows) // the variants of an axiom share its name
}

// byPattern names the rules that the kernel can also apply with no plan. Their steps here have N = 1.
var byPattern = map[derivation.Rule]string{derivation.Conclude: "match", derivation.Pay: "trade"}

func isByPattern(step *derivation.Step) bool { return step.N == 1 && byPattern[step.Rule] != "" }

// variants returns a step for each axiom, or for each way to apply another rule.
func variants(r derivation.Rule) (steps []derivation.Step) {
	if byPattern[r] != "" {
		return []derivation.Step{{Rule: r}, {Rule: r, N: 1}}
	}
	if r != derivation.Axiom {
		return []derivation.Step{{Rule: r}}
	}
	for n := range derivation.Axioms {
		steps = append(steps, derivation.Step{Rule: r, N: n})
	}
	return steps
}

func nameOf(step *derivation.Step) string {
	if step.Rule == derivation.Axiom {
		return derivation.AxiomName(step.N)
	}
	if isByPattern(step) {
		return byPattern[step.Rule]
	}
	return rules[step.Rule].name
}

// expand returns the steps with every combination of choices, but for plans.
func (t *trial) expand(steps []derivation.Step, of choices) []derivation.Step {
	type step = derivation.Step
	lines := slices.Sorted(slices.Values(t.Lines()))
	vary(&steps, of&aLine, lines, func(s *step, l logic.Line) { s.Line = l })
	vary(&steps, of&otherLine, lines, func(s *step, l logic.Line) { s.Lines = []logic.Line{l} })
	if of&(someLines|inOrder) != 0 {
		vary(&steps, of, lists(lines, 3, of&inOrder != 0), func(s *step, lines []logic.Line) { s.Lines = lines })
	}
	vary(&steps, of&aNumber, []int{0, 1, 2}, func(s *step, n int) { s.N = n })
	vary(&steps, of&aTerm, t.integers, func(s *step, n formulae.Term) { s.Term = n })
	vary(&steps, of&aFact, t.facts, func(s *step, f logic.Fact) { s.Fact = f })
	vary(&steps, of&aFormula, t.cuts, func(s *step, f *formulae.Formula) { s.Formula, s.Term = f, formulae.Root })
	vary(&steps, of&aClaim, t.claims, func(s *step, f *formulae.Formula) { s.Formula = f })
	vary(&steps, of&aContract, t.goals, func(s *step, f *formulae.Formula) { s.Formula = f })
	if of&witnesses != 0 {
		args := slices.Clone(t.witnesses)
		for i := 0; t.Fresh(i) != nil; i++ {
			args = append(args, t.Fresh(i).Arg())
		}
		vary(&steps, of, args, func(s *step, a formulae.Arg) { s.Witnesses = []formulae.Arg{a} })
	}
	return steps
}

// vary replaces each step by one for each value, if any choice is wanted.
func vary[T any](steps *[]derivation.Step, wanted choices, values []T, set func(*derivation.Step, T)) {
	if wanted == 0 {
		return
	}
	varied := make([]derivation.Step, 0, len(*steps)*len(values))
	for _, step := range *steps {
		for _, v := range values {
			varied = append(varied, step)
			set(&varied[len(varied)-1], v)
		}
	}
	*steps = varied
}

// lists returns the lists of at most n different items: in every order, or in the given one.
func lists[T any](items []T, n int, everyOrder bool) [][]T {
	all := [][]T{nil}
	for i := 0; i < len(items) && n > 0; i++ {
		others := items[i+1:]
		if everyOrder {
			others = slices.Concat(items[:i], others)
		}
		for _, rest := range lists(others, n-1, everyOrder) {
			all = append(all, append([]T{items[i]}, rest...))
		}
	}
	return all
}
