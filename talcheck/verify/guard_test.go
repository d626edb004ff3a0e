package verify_test

import (
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/certificate"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A forger is a guide that follows a script, and writes down its steps.
type forger struct {
	*logic.Context
	script func(*forger, typing.Request) logic.Line
	steps  []derivation.Step
}

// byScript returns a certificate for a program of one block, as far as the kernel lets the script go.
func byScript(p *talcheck.Program, script func(*forger, typing.Request) logic.Line) []byte {
	typist := typing.New(p.Program)
	f := &forger{Context: typist.Context, script: script, steps: []derivation.Step{{Rule: derivation.End}}}
	typist.Guide, typist.Report, typist.Fuel = f, func(*typing.Fault) {}, 1_000_000
	typist.Solver = func([]linear.Constraint) *linear.Refutation {
		f.steps = append(f.steps, derivation.Step{Rule: derivation.Evidence})
		return nil
	}
	func() {
		defer func() { _ = recover() }() // the verifier must refuse the same step
		typist.Block(0)
	}()
	w := certificate.NewWriter(p.Program, p.Program)
	w.Record(1, f.Context, f.steps)
	return w.Bytes()
}

func (f *forger) Answer(r typing.Request) logic.Line {
	l := f.script(f, r)
	f.steps = append(f.steps, derivation.Step{Rule: derivation.End, Line: l})
	return l
}

// do applies a step, whose premises are proved by prove.
func (f *forger) do(s derivation.Step, prove func()) logic.Line {
	f.steps = append(f.steps, s)
	return s.Apply(f.Context, nil, func() {
		prove()
		f.steps = append(f.steps, derivation.Step{Rule: derivation.End})
	})
}

func (f *forger) on(rule derivation.Rule, l logic.Line) {
	f.do(derivation.Step{Rule: rule, Line: l}, nil)
}

// cut replaces some lines by a goal, which prove closes as a judgment of its own.
func (f *forger) cut(goal *formulae.Formula, lines []logic.Line, prove func()) logic.Line {
	// One move must take the whole goal, so it stands under a conjunction.
	l := f.do(derivation.Step{Rule: derivation.Introduce, Formula: &formulae.Formula{Op: formulae.OpWith, Parts: []*formulae.Formula{goal}},
		Term: formulae.Root, Plan: logic.Plan{{Rule: logic.Premises, Lines: lines}}}, prove)
	f.on(derivation.Project, l)
	return l
}

// conclude gives each part of the goal one of the lines.
func (f *forger) conclude(lines ...logic.Line) {
	var plan logic.Plan
	for _, l := range lines {
		plan = append(plan, logic.Move{Rule: logic.Hypothesis, Lines: []logic.Line{l}})
	}
	f.do(derivation.Step{Rule: derivation.Conclude, Plan: plan}, nil)
}

// premise applies the introduction rule of a goal forall or -o.
func (f *forger) premise(l logic.Line, prove func()) {
	f.do(derivation.Step{Rule: derivation.Conclude, Plan: logic.Plan{{Rule: logic.Premises, Lines: []logic.Line{l}}}}, prove)
}

// A reserve may grow beside a written cell. One that is only supposed, under a
// wand that is then cancelled, has never been written.
func TestSupposedCellsAreNotWritten(t *testing.T) {
	p := read(t, `machine x86
		f: forall l:N. { rsp[S(l)] * (more< :: l[int]) }
			sub rsp, 4096
			sub rsp, 4096
			sub rsp, 4096
			push 0
			ud2`)
	page := formulae.Number(machine.PageSize)
	data := byScript(p, func(f *forger, r typing.Request) logic.Line {
		if r.Kind != typing.Reserve {
			return 0
		}
		size := page
		if r.Place.Offset%machine.PageSize != 0 {
			size = formulae.Number(8)
		}
		edge := r.Place.Add(size)
		reserve, unwritten := f.ReserveAt(edge), f.RunAt(edge)
		grown := formulae.Star(formulae.At(r.Place, formulae.Below), formulae.At(r.Place, formulae.Junk(size)))
		cell := formulae.At(edge, formulae.Int)
		supposed := formulae.Forall([]*formulae.Var{formulae.NewVar("z", formulae.KindName)}, formulae.Wand(cell, formulae.Star(cell, grown)))
		wand := f.cut(supposed, []logic.Line{reserve}, func() {
			f.premise(reserve, func() {
				f.premise(reserve, func() {
					written := f.NextLine() - 1
					f.on(derivation.Open, written)
					f.on(derivation.Open, reserve)
					f.conclude(written, reserve, f.do(derivation.Step{Rule: derivation.Grow, Line: reserve, Term: size}, nil))
				})
			})
		})
		f.do(derivation.Step{Rule: derivation.Axiom, N: derivation.Cancel, Line: wand}, nil)
		both := formulae.Star(grown, formulae.At(edge, f.Formula(unwritten)))
		f.on(derivation.Open, f.cut(both, []logic.Line{wand, unwritten}, func() {
			f.do(derivation.Step{Rule: derivation.Cases, Line: wand}, func() {
				first := f.NextLine()
				if f.on(derivation.Open, wand); logic.IsReserve(f.Formula(first)) {
					f.conclude(first, first+1, unwritten)
				} else {
					f.do(derivation.Step{Rule: derivation.Separate, Line: first, Lines: []logic.Line{unwritten}}, nil)
				}
			})
		}))
		return f.ReserveAt(r.Place)
	})
	if d := refusal(t, p, data); d.Code != diag.BadProof || p.Source.Line(d.Pos) != 4 {
		t.Errorf("the stack steps over its guard page: %v", d)
	}
}
