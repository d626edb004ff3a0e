package talcheck

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/talcheck/tal/formulae"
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
// Its formulae are for reading. They leave out old facts and the names of most
// integers, and call the type of a proc's return address "return".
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
	// Annotated, if set, is what Annotate returned for the program. It saves
	// checking again, and the trace then has no Diagnostics.
	Annotated *Program
}

// A trace has at most DefaultTraceSteps steps and maxTracePaths for one point,
// beside its faults. It also ends once its formulae have namesPerStep for each step allowed.
const (
	DefaultTraceSteps = 500
	maxTracePaths     = 4
	namesPerStep      = 1000
)

// Trace checks p, and then types it again to record each step. The error is the context's.
func (p *Program) Trace(ctx context.Context, options TraceOptions) (*Trace, error) {
	options.Budget, options.Steps = cmp.Or(options.Budget, DefaultBudget), cmp.Or(options.Steps, DefaultTraceSteps)
	annotated, diagnostics := options.Annotated, []diag.Diagnostic(nil)
	if annotated == nil {
		var err error
		if annotated, diagnostics, err = p.Annotate(ctx, options.Options); err != nil {
			return nil, err
		}
	}
	theorems, _ := p.proveLemmas(options.Options)
	t := &tracer{checker: newChecker(p, annotated, theorems, options.Options), wanted: options, paths: map[typing.Point]int{},
		trace: Trace{Program: annotated, Diagnostics: diagnostics}}
	t.typist.Visit, t.typist.Report = t.visit, t.report
	for _, unit := range infer.Units(p.Program) {
		for block, covered := unit.First, t.covers(unit); covered && block < unit.End && ctx.Err() == nil; block++ {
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
	wanted TraceOptions
	trace  Trace
	paths  map[typing.Point]int // how many steps each point has
	names  int                  // in all the formulae so far

	// The rest is about the block that is being traced.
	owner    *machine.Block    // whose variables it may use, or nil
	returns  *formulae.Formula // the type of its proc's return address, or nil
	path     map[[2]int]*Step  // by block and index
	last     *Step
	faulty   *Step
	integers map[*formulae.Var]*formulae.Var // see reading
}

// covers reports whether a unit may have a step that is wanted.
func (t *tracer) covers(u infer.Unit) bool {
	labelled := func(b machine.Block) bool { return t.wants(b.Pos) }
	return slices.ContainsFunc(t.Blocks[u.First:min(u.End+1, len(t.Blocks))], labelled) || // a unit may run into the next
		slices.ContainsFunc(t.Blocks[u.First:u.End], func(b machine.Block) bool {
			return len(b.Code) > 0 && slices.ContainsFunc(t.wanted.Lines, func(line int) bool {
				return t.line(b.Code[0].Pos) <= line && line <= t.line(b.Code[len(b.Code)-1].Pos)
			})
		})
}

func (t *tracer) wants(pos formulae.Pos) bool {
	return len(t.wanted.Lines) == 0 || slices.Contains(t.wanted.Lines, t.line(pos))
}

func (t *tracer) full() bool {
	return len(t.trace.Steps) >= t.wanted.Steps || t.names/namesPerStep >= t.wanted.Steps
}

func (t *tracer) traceBlock(block int) {
	if t.full() && len(t.wanted.Lines) == 0 && !t.faultAhead(block) {
		t.trace.Truncated = true
		return
	}
	first := len(t.trace.Steps)
	t.path, t.last, t.faulty, t.integers = map[[2]int]*Step{}, nil, nil, map[*formulae.Var]*formulae.Var{}
	if t.owner, t.returns = &t.Blocks[block], nil; !t.owner.Proc {
		t.owner = infer.Owner(t.written.Program, block)
	}
	if t.owner != nil && t.owner.Proc {
		t.returns = ReturnType(t.owner)
	}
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
	if fault.Kind == typing.Loop { // inference has found no annotation, which skimming may do without
		t.trace.Truncated = true
		return
	}
	if t.fault != nil && fault.At.Pos >= t.fault.Pos || t.last == nil {
		t.checker.report(fault)
		return
	}
	if t.faulty = t.last; t.last.Before == nil || fault.At.Index == typing.Arriving {
		t.faulty.Before, t.faulty.After = t.read().formula(), nil
	}
	fault = t.reenact(fault)
	r, e := t.read(), newExplainer(t.checker)
	if needed := r.needed(fault); needed != nil {
		t.faulty.Needed = needed.Apply(r.rename)
	}
	e.printer = r.printer
	t.fault = new(e.explain(fault))
	t.faulty.Fault = t.fault
}
