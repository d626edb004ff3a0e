package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A finding is a run that went wrong after some steps.
type finding struct {
	kind
	start
	steps   int64
	pos     formulae.Pos
	outcome interp.Outcome    // of a stuck run
	formula *formulae.Formula // that the memory should have satisfied
	what    string            // that formula is
}

// A kind is what went wrong. The first is the one most worth reporting.
type kind uint8

const (
	stuck     kind = iota
	misfit         // with an annotation
	falsehood      // of the checker's formula
)

// report keeps a finding if it comes before any that e has.
func (e *explorer) report(f finding) {
	if e.found == nil || f.before(e.found) {
		e.found = &f
	}
}

// before orders findings by kind, then by the length of the run, then by the
// size of its first memory.
func (f *finding) before(g *finding) bool {
	return cmp.Or(cmp.Compare(f.kind, g.kind), cmp.Compare(f.steps, g.steps), cmp.Compare(len(f.Memory), len(g.Memory))) < 0
}

// diagnose makes the run again, to draw it.
func (f *finding) diagnose(p *talcheck.Program) diag.Diagnostic {
	const shown = 12 // of the run's last lines
	steps := f.steps
	if f.kind == stuck && f.outcome.Pos == f.pos && !strings.HasPrefix(f.outcome.Reason, "runs off") {
		steps-- // the last instruction did not finish
	}
	r := begin(p.Program, f.start, 0)
	first := r.State
	var lines []string
	for outcome := r.cpu.Outcome(); outcome.Steps < steps && outcome.Status == interp.Running; {
		before := outcome.Steps
		if outcome = r.step(); outcome.Steps > max(before, steps-shown) {
			lines = append(lines, strconv.Itoa(p.Source.Line(outcome.Pos)))
		}
	}
	if steps > shown {
		lines = slices.Insert(lines, 0, "...")
	}

	label := &p.Blocks[f.block]
	origin := "a memory that the annotation of " + label.Name + " allows"
	if f.initial {
		origin = "the initial layout"
	}
	if f.reserve != 0 {
		origin += fmt.Sprintf(", with %d bytes of reserve before the guard page", max(f.reserve, 0))
	}
	first.Memory = drawn(first.Memory)
	first.Vars = slices.DeleteFunc(slices.Clone(first.Vars), func(v *formulae.Var) bool { return !telling(v, first.Valuation[v]) })
	d := diag.Diagnostic{Pos: f.pos, Related: []diag.Related{{Message: "the run starts from " + origin + ":\n" + indent(first.String())}}}
	if steps > 0 {
		d.Related = append(d.Related, diag.Related{Message: "after line " + strings.Join(lines, ", ") + " the memory is:\n" + indent(drawn(r.cpu.Memory()).String())})
	}
	if f.formula != nil {
		d.Needed = f.formula.String()
	}
	switch f.kind {
	case stuck:
		d.Code, d.Message = diag.StuckRun, fmt.Sprintf("a run from %s is stuck at step %d: line %d %s", label.Name, f.steps, p.Source.Line(f.pos), f.outcome.Reason)
		if f.outcome.Cause != 0 {
			d.Related = append(d.Related, diag.Related{Pos: f.outcome.Cause, Message: f.outcome.CauseNote})
		}
	case misfit:
		d.Code, d.Message = diag.Misfit, fmt.Sprintf("a run from %s gets here with a memory that %s does not allow", label.Name, f.what)
		d.Fix = "no run went wrong in itself, so the fault may lie in the annotation"
	case falsehood:
		d.Code, d.Message = diag.FalseFormula, fmt.Sprintf("a run from %s gets here with a memory that the checker had ruled out", label.Name)
		d.Fix = "this is a fault in talcheck: please report it, with this program"
	}
	return d
}

// drawn leaves out the registers that hold only junk.
func drawn(m semantics.Memory) semantics.Memory {
	return slices.DeleteFunc(slices.Clone(m), func(s semantics.Span) bool { return s.Start.Atom.Register != 0 && s.Value.Equal(semantics.Junk) })
}

// telling reports whether a variable's meaning is more than a drawing shows anyway.
func telling(v *formulae.Var, m semantics.Meaning) bool {
	if v.Kind.IsTerm() {
		return m.Term.Kind != semantics.IsPlace || m.Term.Place.String() != v.Name
	}
	return v.Kind == formulae.KindFormula && slices.ContainsFunc(m.Views, func(view semantics.View) bool { return len(view.Memory) > 0 })
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ")
}
