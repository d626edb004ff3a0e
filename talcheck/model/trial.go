package model

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/talcheck/diag"
)

// A trial applies the real kernel's rules to one judgment in every way. Whatever
// the kernel allows must leave it saying something true of each memory of the
// hypothesis.
type trial struct {
	logic.Memory
	*instance
	counts
	model    semantics.Model
	prover   *proofs.Prover // for premises that are judgments of their own
	theorems []*logic.Theorem
	states   []semantics.State

	goal     *formulae.Formula // of the jump that is under way, or nil
	glancing bool
	path     []string         // the names of the steps so far
	judged   map[string]Tally // by what the kernel says
	fault    *diag.Diagnostic
}

// fuel bounds one step with its premises.
const fuel = 5000

func (in *instance) try(_ context.Context, c counts) *diag.Diagnostic {
	t := &trial{Memory: logic.NewMemory(in.dialect), instance: in, counts: c, judged: map[string]Tally{}}
	t.prover = proofs.New(t.Context)
	t.model = semantics.Model{Dialect: in.dialect, Constants: in.constants, Bounds: semantics.Bounds{Steps: 20_000, Tries: 60 * in.depth}}
	for _, states := range []func(func(semantics.State, semantics.Verdict) bool){
		t.model.Enumerate(in.vars, in.left), t.model.Sample(in.vars, in.left, rand.New(rand.NewPCG(1, 1))),
	} {
		for state, verdict := range states {
			if verdict == semantics.Yes || in.topic.plausible {
				t.states = append(t.states, state)
			}
		}
	}
	for _, claim := range in.claims {
		wand := claim.Body()
		t.theorems = append(t.theorems, prove(in.dialect, formulae.Sequent{Vars: claim.Vars, Left: wand.Parts[0], Right: wand.Parts[1]}, nil))
	}
	t.Fuel = fuel
	t.Enter(in.left, in.vars)
	t.explore(in.length)
	if t.fault == nil {
		t.rename()
	}
	return t.fault
}

// explore tries every step, and up to length steps in a row. Opening is free.
func (t *trial) explore(length int) {
	before := t.saying()
	for r := derivation.Open; r.Valid(); r++ {
		entry, known := rules[r]
		if !known || r != derivation.Open && (length == 0 || t.topic.rules != nil && !slices.Contains(t.topic.rules, r)) {
			continue
		}
		steps := slices.DeleteFunc(t.expand(variants(r), entry.choices), func(s derivation.Step) bool {
			// Opening again would only repeat facts.
			return r == derivation.Open && (logic.IsRun(t.Formula(s.Line)) || len(t.path) > 0 && t.path[len(t.path)-1] == entry.name)
		})
		for _, step := range steps {
			t.attempt(step, entry.choices, before, length)
		}
		for i := 0; entry.choices&everyGoal != 0 && !t.glancing && i < len(t.goals); i++ {
			mark := t.Mark()
			t.goal = t.goals[i]
			t.Jump(t.goal, func() {
				for _, step := range steps {
					t.attempt(step, entry.choices, before, 0)
				}
			})
			t.goal = nil
			t.Undo(mark)
		}
	}
	if t.topic.glances && !t.glancing && length == t.length {
		t.glancing = true
		t.Glance(func() { t.explore(length) })
		t.glancing = false
	}
}

// attempt tries a step, with every plan if it takes one. Plans grow a move at a
// time, for as long as the kernel asks for more.
func (t *trial) attempt(step derivation.Step, of choices, before string, length int) {
	var next []logic.Move
	var grow func()
	grow = func() {
		refusal := t.apply(&step, before, length)
		if of&aPlan == 0 || refusal == nil || refusal.Reason != "the plan ends early" || len(step.Plan) == longestPlan {
			return
		}
		if next == nil {
			next = t.moves()
		}
		for _, move := range next {
			step.Plan = append(step.Plan, move)
			grow()
			step.Plan = step.Plan[:len(step.Plan)-1]
		}
	}
	grow()
}

const longestPlan = 5

func (t *trial) moves() (all []logic.Move) {
	for r := logic.Rule(0); r.Valid(); r++ {
		if t.topic.moves == nil || slices.Contains(t.topic.moves, r) {
			for _, s := range t.expand([]derivation.Step{{}}, moves[r].choices) {
				all = append(all, logic.Move{Rule: r, Arm: s.N, Lines: s.Lines, Witnesses: s.Witnesses})
			}
		}
	}
	return all
}

// apply tries one step, goes on from it if it says something new, and takes it back.
func (t *trial) apply(step *derivation.Step, before string, length int) (refusal *logic.Error) {
	if t.fault != nil {
		return nil
	}
	defer t.Undo(t.Mark())
	t.Fuel = fuel
	t.prover.Reset()
	row := t.row(ruleGroup, nameOf(step))
	var after string
	if !completes(func() { refusal = t.Try(func() { t.perform(step) }) }) || refusal != nil {
		after = before
	} else {
		t.Fuel, after = fuel, t.saying()
	}
	if after == before {
		row.Refused++
		if len(step.Plan) > 0 {
			t.row(moveGroup, moves[step.Plan[len(step.Plan)-1].Rule].name).Refused++
		}
		return refusal
	}

	t.path = append(t.path, describe(step))
	defer func() { t.path = t.path[:len(t.path)-1] }()
	key := fmt.Sprintf("%s %p %v", after, t.goal, t.glancing)
	tally, seen := t.judged[key]
	if !seen {
		tally = t.judge()
		t.judged[key] = tally
	}
	rows := []*Row{row}
	for _, move := range step.Plan {
		rows = append(rows, t.row(moveGroup, moves[move.Rule].name))
	}
	if step.Rule == derivation.Conclude {
		rows = t.connectivesOf(rows, t.goal)
	}
	for i, row := range rows {
		if !slices.Contains(rows[:i], row) {
			row.Applied++
			row.add(tally)
		}
	}
	if !seen && t.goal == nil && !t.Closed() {
		if step.Rule != derivation.Open {
			length--
		}
		t.explore(length)
	}
	return nil
}

func (t *trial) perform(step *derivation.Step) {
	apply := func() { step.Apply(t.Context, t.theorems, t.premise) }
	var pattern logic.Pattern
	switch f := step.Formula; {
	case step.Rule == derivation.Conclude && isByPattern(step):
		if t.goal != nil {
			pattern.Lay(t.goal, t.dialect, nil)
			t.Fits(&pattern, nil)
		}
	case step.Rule != derivation.Pay:
		apply()
	case f.Op != formulae.OpExists:
	case isByPattern(step):
		pattern.Lay(f, t.dialect, nil)
		if ensures := t.Trade(&pattern, nil, f.Body()); ensures != nil {
			t.Gain(ensures, formulae.Root)
		}
	default:
		t.Gain(t.Call(&logic.Contract{Requires: f, Ensures: f.Body()}, apply), formulae.Root)
	}
}

func (t *trial) premise() {
	if goal, _ := t.Goal(); goal != nil {
		t.prover.Prove()
	}
}

func (t *trial) connectivesOf(rows []*Row, f *formulae.Formula) []*Row {
	for _, part := range f.Parts {
		rows = t.connectivesOf(rows, part)
	}
	return append(rows, t.row(connectiveGroup, connectives[f.Op]))
}

// claim returns what the kernel now says. In a glance, hypotheses may overlap
// and may describe constants, so each need only hold of some part.
func (t *trial) claim() claim {
	if t.Closed() {
		return claim{bunch: formulae.False}
	}
	said := claimOf(t.Context, nil)
	if t.glancing {
		var sides []*formulae.Formula
		for _, l := range t.Lines() {
			sides = append(sides, formulae.Star(seenFrom(t.Place(l), t.Formula(l)), formulae.Top))
		}
		said.bunch = formulae.With(sides...)
	}
	return said
}

// saying returns a text that differs whenever the context does.
func (t *trial) saying() string {
	if t.Closed() {
		return "false"
	}
	said := claimOf(t.Context, nil)
	var ops []formulae.Op // since a[F] at the root and F at a are written alike
	for _, l := range t.Lines() {
		ops = append(ops, t.Formula(l).Op)
	}
	slices.Sort(ops)
	return fmt.Sprint(said.formula(), len(said.places), ops)
}

// judge asks whether each state satisfies what the kernel says, or else the
// goal of the jump: that is all that is left to prove of the others.
func (t *trial) judge() (tally Tally) {
	said := t.claim()
	f := said.formula()
	for _, state := range t.states {
		memory, closed := state.Memory, formulae.Exists(freeIn(f, state.Valuation), f)
		var verdict semantics.Verdict
		t.model.Store = state.Store
		switch {
		case t.goal != nil:
			verdict = t.model.Fits(memory, semantics.Closure{Formula: formulae.Choice(closed, t.goal), Valuation: state.Valuation})
		case !said.placed(state.Valuation):
		case t.glancing:
			memory = semantics.Join(memory, t.constants)
			fallthrough
		default:
			verdict = t.model.Satisfies(memory, closed, semantics.Place{}, state.Valuation)
		}
		if t.topic.plausible {
			verdict = min(verdict, semantics.Unknown)
		}
		if !tally.count(verdict) {
			if t.goal != nil && t.Closed() {
				f = t.goal
			}
			t.fault = &diag.Diagnostic{Code: diag.UnsoundRule, Known: t.left.String(), Needed: f.String(),
				Message: fmt.Sprintf("in the %s dialect, the kernel derives something false by %s", t.dialect.Name, strings.Join(t.path, ", then ")),
				Related: []diag.Related{{Message: "this memory has what is known, and not what the kernel derives:\n" + indent(state.String())}}}
			break
		}
	}
	return tally
}

func describe(step *derivation.Step) string {
	var plan []string
	for _, move := range step.Plan {
		plan = append(plan, moves[move.Rule].name)
	}
	if plan == nil {
		return nameOf(step)
	}
	return nameOf(step) + " (" + strings.Join(plan, ", ") + ")"
}
