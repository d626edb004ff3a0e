package talcheck

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/infer"
)

// A Trace is the checker's formula at each point of a program.
type Trace struct {
	// Program has the annotations that were inferred, and Diagnostics are Check's.
	Program     *Program
	Diagnostics []diag.Diagnostic
	// Steps are in the order of the source. A faulty block goes up to its fault.
	Steps []*Step
	// Truncated says that a limit left steps out.
	Truncated bool
}

// A Step is an instruction, or an arrival at a label, as typed on one path.
// Its formulae are for reading: they leave out what no later line is likely to need.
type Step struct {
	Pos formulae.Pos
	// Block holds the Instruction. If that is nil, control runs into Block's label.
	Block       int
	Instruction *machine.Instruction
	// From is the annotated block at which the path starts.
	From   int
	Before *formulae.Formula
	// After is nil where the path ends. A branch has it for the arm that goes on.
	After *formulae.Formula
	// Split says that the point is typed again, in each case of a choice.
	Split bool
	// Fault is set if the point has no type. Needed is what it lacked, if a formula can say that.
	Fault  *diag.Diagnostic
	Needed *formulae.Formula
}

// TraceOptions choose the steps of a trace.
type TraceOptions struct {
	Options
	// Lines, if there are any, are the only ones to trace.
	Lines []int
	// Steps replaces DefaultTraceSteps.
	Steps int
}

// A trace has at most DefaultTraceSteps steps and maxTracePaths for one point,
// beside its faults. Its formulae have about hypothesesPerStep parts on average, at most.
const (
	DefaultTraceSteps = 500
	maxTracePaths     = 4
	hypothesesPerStep = 200
)

// Trace checks p, and then types it again to record each step. The error is the context's.
func (p *Program) Trace(ctx context.Context, options TraceOptions) (*Trace, error) {
	options.Budget, options.Steps = cmp.Or(options.Budget, DefaultBudget), cmp.Or(options.Steps, DefaultTraceSteps)
	annotated, diagnostics, err := p.Annotate(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	theorems, _ := p.proveLemmas(options.Options)
	t := &tracer{checker: newChecker(p, annotated, theorems, options.Options), wanted: options, paths: map[typing.Point]int{},
		trace: Trace{Program: annotated, Diagnostics: diagnostics}}
	t.typist.Visit, t.typist.Report = t.visit, t.report
	for _, unit := range infer.Units(p.Program) {
		for block := unit.First; block < unit.End && t.covers(unit) && ctx.Err() == nil; block++ {
			if b := &annotated.Blocks[block]; b.Type != nil && b.HasCode() {
				t.traceBlock(block)
			}
		}
	}
	slices.SortStableFunc(t.trace.Steps, func(a, b *Step) int { return cmp.Compare(a.Pos, b.Pos) })
	return &t.trace, ctx.Err()
}

// A tracer listens to a checker.
type tracer struct {
	*checker
	wanted     TraceOptions
	trace      Trace
	paths      map[typing.Point]int // how many steps each point has
	hypotheses int                  // in all the formulae so far

	// The rest is about the block that is being traced.
	path     map[[2]int]*Step // by block and index
	last     *Step
	faulty   *Step
	integers map[*formulae.Var]*formulae.Var // see reading
}

// covers reports whether a unit may have a step that is wanted.
func (t *tracer) covers(u infer.Unit) bool {
	return len(t.wanted.Lines) == 0 || slices.ContainsFunc(t.wanted.Lines, func(line int) bool {
		return line >= t.line(t.Blocks[u.First].Pos) && (u.End == len(t.Blocks) || line <= t.line(t.Blocks[u.End].Pos))
	})
}

func (t *tracer) wants(pos formulae.Pos) bool {
	return len(t.wanted.Lines) == 0 || slices.Contains(t.wanted.Lines, t.line(pos))
}

func (t *tracer) full() bool {
	return len(t.trace.Steps) >= t.wanted.Steps || t.hypotheses/hypothesesPerStep >= t.wanted.Steps
}

func (t *tracer) traceBlock(block int) {
	if t.full() && len(t.wanted.Lines) == 0 && !t.faultAhead(block) {
		t.trace.Truncated = true
		return
	}
	first := len(t.trace.Steps)
	t.path, t.last, t.faulty, t.integers = map[[2]int]*Step{}, nil, nil, map[*formulae.Var]*formulae.Var{}
	t.checkBlock(block)
	if t.faulty == nil {
		return
	}
	kept := slices.DeleteFunc(t.trace.Steps[first:], func(s *Step) bool { return s.Pos > t.faulty.Pos || s == t.faulty })
	if t.trace.Steps = t.trace.Steps[:first+len(kept)]; t.wants(t.faulty.Pos) {
		t.trace.Steps = append(t.trace.Steps, t.faulty)
	}
}

// faultAhead reports whether the program's first fault may be found from a block on.
func (t *tracer) faultAhead(block int) bool {
	i := slices.IndexFunc(t.trace.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
	return i >= 0 && t.trace.Diagnostics[i].Pos >= t.Blocks[block].Pos
}

// visit records the formula before a point, which is also the one after its predecessor.
func (t *tracer) visit(at typing.Point) bool {
	here, previous := [2]int{at.Block, at.Index}, [2]int{at.Block, at.Index - 1}
	arriving, b := at.Index == typing.Arriving, &t.Blocks[at.Block]
	delete(t.path, [2]int{at.Block, at.Index + 1})
	switch {
	case t.starting:
		t.last = &Step{Pos: at.Pos, Block: at.Block, From: t.block}
		return t.checker.visit(at)
	case arriving && at.Pos != b.Pos: // the jump's own step says it all
		return t.checker.visit(at)
	case arriving && at.Block > 0:
		previous = [2]int{at.Block - 1, len(t.Blocks[at.Block-1].Code) - 1}
	}
	now := sync.OnceValue(func() *formulae.Formula { return t.read().formula() })
	if s := t.path[previous]; s != nil && s.Before != nil && s.After == nil && s.Instruction != nil {
		s.After = now()
	}
	if goOn := t.checker.visit(at); !goOn || at.Index == len(b.Code) {
		return goOn
	}
	if s := t.path[here]; s != nil && !arriving {
		s.Split = s.After == nil && s == t.last
	}
	t.last = &Step{Pos: at.Pos, Block: at.Block, From: t.block}
	if t.path[here] = t.last; !arriving {
		t.last.Instruction = &b.Code[at.Index]
	}
	switch {
	case !t.wants(at.Pos) || arriving && b.Type == nil:
	case t.full() || t.paths[at] == maxTracePaths:
		t.trace.Truncated = true
	default:
		t.last.Before, t.trace.Steps = now(), append(t.trace.Steps, t.last)
		t.paths[at]++
	}
	return true
}

// report gives the latest step its fault, in the names that the step's formula uses.
func (t *tracer) report(fault *typing.Fault) {
	if t.fault != nil && fault.At.Pos >= t.fault.Pos || t.last == nil {
		t.checker.report(fault)
		return
	}
	if t.faulty = t.last; t.last.Before == nil || fault.At.Index == typing.Arriving {
		t.faulty.Before, t.faulty.After = t.read().formula(), nil
	}
	fault = t.reenact(fault)
	r, e := t.read(), newExplainer(t.checker)
	if needed := t.needed(fault); needed != nil {
		t.faulty.Needed = needed.Apply(r.rename)
	}
	e.printer = r.printer
	t.fault = new(e.explain(fault))
	t.faulty.Fault = t.fault
}

// needed returns what would have avoided a fault, or nil.
func (t *tracer) needed(f *typing.Fault) *formulae.Formula {
	switch why := t.prover.Mismatch; {
	case f.Kind == typing.Mismatch && why != nil && why.Need != nil && why.Kind != proofs.Leak:
		return located(why.Need, why.Place)
	case f.Kind == typing.NotLive && f.Size == 0:
		return formulae.Call(t.Set.Regions.Region, formulae.Arg{Term: f.Place})
	case f.Kind == typing.NotLive:
		return formulae.Star(formulae.Call(t.Set.Regions.Region, formulae.Arg{Term: f.Place.Parent()}), located(formulae.Any, f.Place))
	case f.Kind == typing.NotOwned && f.Size == t.Set.Dialect.Word:
		return located(formulae.Any, f.Place)
	case f.Kind == typing.NotOwned:
		return located(formulae.Junk(formulae.Number(f.Size)), f.Place)
	case f.Kind == typing.NoInteger && f.Value.Register != nil:
		return located(formulae.Int, f.Value.Register.Term())
	case f.Kind == typing.WrongElement:
		return located(f.Type, f.Place)
	case f.Kind == typing.BadDivision:
		return formulae.Compare(f.Fact.A, f.Fact.Op, f.Fact.B)
	}
	return nil
}
