package model

import (
	"cmp"
	"context"
	"maps"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// Coverage says how much of a program's behaviour was tried.
type Coverage struct {
	Runs     int
	Steps    int64
	CutOff   int   // runs that reached a limit
	Jumps    Tally // memories compared with an annotation
	Formulae Tally // memories compared with the checker's formula
}

// A Report is what running a program showed.
type Report struct {
	Coverage
	// Fault is the smallest stuck run, or else the smallest with a memory that
	// an annotation or the checker rules out, or else a false lemma. It is nil if
	// there was none.
	Fault *diag.Diagnostic
	// Accepted says that the checker accepts the program.
	Accepted bool
	// Reached is the number of instructions that some run began.
	Reached int
	// Unstarted lists the annotated labels for which no memory was found.
	Unstarted []string
}

// Program runs p from the initial layout and from memories of each annotation.
// It needs no check first, and gives the same report every time. The error is
// the context's.
func Program(ctx context.Context, p *talcheck.Program, options Options) (Report, error) {
	annotated, diagnostics, err := p.Annotate(ctx, talcheck.Options{})
	if err != nil {
		return Report{}, err
	}
	report := Report{Accepted: diag.Status(diagnostics) == diag.Accepted}
	if report.Accepted {
		p = annotated // so that what was inferred is tested too
	}
	var theorems []*logic.Theorem
	for i := 0; report.Accepted && i < len(p.Lemmas); i++ {
		if theorem := prove(p.Set.Dialect, p.Lemmas[i].Sequent, theorems); theorem != nil {
			theorems = append(theorems, theorem)
		}
	}
	var labels []int
	for block, b := range p.Blocks {
		if b.Type != nil && b.HasCode() {
			labels = append(labels, block)
		}
	}
	// A long program shares out what a page of code gets.
	depth := options.depth()
	each := limits{runs: depth * min(max(1200/max(len(labels), 1), 16), 240), steps: int64(depth) * 2000, jumps: 2 * depth}
	each.runs = cmp.Or(options.Runs, each.runs)
	each.samples = min(depth*max(2400/max(p.Instructions(), 1), 8), each.runs/4+1)

	statics := interp.Constants(p.Program)
	explorers := make([]*explorer, 1+len(labels)) // the first is for the initial layout
	err = options.each(ctx, len(explorers), func(i int) bool {
		e := newExplorer(p.Program, statics, each, report.Accepted)
		if explorers[i] = e; i > 0 {
			if e.explore(ctx, labels[i-1]); report.Accepted {
				e.confirm(labels[i-1], theorems)
			}
		} else if p.Main >= 0 {
			e.steps, e.jumps = int64(depth)*5_000_000, depth*100
			e.try(ctx, start{block: p.Main, initial: true}, false)
		}
		e.samples = nil
		return true
	})
	if err != nil {
		return Report{}, err
	}
	for i, block := range labels {
		if explorers[1+i].Runs == 0 {
			report.Unstarted = append(report.Unstarted, p.Blocks[block].Name)
		}
	}
	report.gather(p, explorers)
	for i := 0; report.Fault == nil && i < len(p.Lemmas) && ctx.Err() == nil; i++ {
		lemma := &p.Lemmas[i]
		if state, found := semantics.Refute(p.Set.Dialect, lemma.Sequent, semantics.Bounds{Tries: 500 * depth, Steps: 20_000}); found {
			report.Fault = &diag.Diagnostic{Pos: lemma.Pos, Code: diag.FalseLemma, Message: "lemma " + lemma.Name + " is false",
				Related: []diag.Related{{Message: "this memory satisfies only its left side:\n" + indent(state.String())}}}
		}
	}
	return report, ctx.Err()
}

// gather adds up what the explorers covered, and draws the first of their findings.
func (r *Report) gather(p *talcheck.Program, explorers []*explorer) {
	var first *finding
	reached := map[formulae.Pos]bool{}
	for _, e := range explorers {
		r.Runs, r.Steps, r.CutOff = r.Runs+e.Runs, r.Steps+e.Steps, r.CutOff+e.CutOff
		r.Jumps.add(e.Jumps)
		r.Formulae.add(e.Formulae)
		maps.Copy(reached, e.reached)
		if e.found != nil && (first == nil || e.found.before(first)) {
			first = e.found
		}
	}
	for _, b := range p.Blocks {
		for _, in := range b.Code {
			if in.Opcode != machine.OpHint && reached[in.Pos] {
				r.Reached++
			}
		}
	}
	if first == nil {
		return
	}
	fault := first.diagnose(p)
	if main := explorers[0].found; main != nil && main != first && main.kind == stuck {
		fault.Related = append(fault.Related, diag.Related{Pos: main.pos, Message: "the run from the initial layout is stuck too, here"})
	}
	r.Fault = &fault
}
