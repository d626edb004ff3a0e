package talvet

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
)

// maxLargePointers bounds the cases of a function: each may be nil or not.
const maxLargePointers = 4

// prove returns nil if a function is safe under some conditions.
func (p *assembled) prove(ctx context.Context, f *listing.Function, requires []string) (t *translation, finding *Finding) {
	d := p.declarations[f.Symbol]
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			t, finding = nil, &Finding{Position: cmp.Or(r.at, f.Position), Code: diag.Unsupported, Message: r.what}
		case badCondition:
			at := p.Fset.Position(d.pos)
			t, finding = nil, &Finding{Position: listing.Position{File: at.Filename, Line: at.Line}, Code: diag.BadRequires, Message: "in " + directive + ", " + r.Error()}
		default:
			if err, _ := r.(error); !errors.Is(err, formulae.ErrOverflow) {
				panic(r)
			}
			t, finding = nil, &Finding{Position: f.Position, Code: diag.Unsupported, Message: "a constant that does not fit in 64 bits"}
		}
	}()
	switch {
	case p.architecture != "amd64":
		refuse(f.Position, "assembly for %s", p.architecture)
	case d == nil:
		refuse(f.Position, "a function with no Go declaration in this package")
	}
	a, err := assume(requires)
	if err != nil {
		panic(badCondition{err})
	}
	t = translate(p, f, a)
	if finding = t.runCases(ctx); finding != nil {
		return t, finding
	}
	// Where a small pointer is nil, each access through it panics, so that case
	// does no more than the one just proved. A large one needs cases of its own,
	// as does one from which a result may be made.
	var large []string
	for _, o := range t.objects {
		if o.kind == ofPointer && o.length == nil && (o.element > nullPage || len(t.results) > 0) && !a.notNil[o.name] {
			large = append(large, o.name)
		}
	}
	if len(large) > maxLargePointers {
		refuse(f.Position, "more than %d large pointers that may be nil", maxLargePointers)
	}
	for set := 1; set < 1<<len(large); set++ {
		a.null = map[string]bool{}
		for i, name := range large {
			if set>>i&1 != 0 {
				a.null[name] = true
			}
		}
		if finding = translate(p, f, a).runCases(ctx); finding != nil {
			finding.Message = "if " + strings.Join(slices.Sorted(maps.Keys(a.null)), " == nil && ") + " == nil, " + finding.Message
			break
		}
	}
	return t, finding
}

// maxResidues bounds the cases of one argument's alignment, and maxSkewed the arguments that have cases.
const maxResidues, maxSkewed = 32, 2

// runCases is run, but if an argument may be misaligned, it tries each alignment in turn.
func (t *translation) runCases(ctx context.Context) *Finding {
	finding, pos := t.run(ctx)
	o, modulus := t.skewed[pos], t.sites[pos].Alignment
	if o == nil || o.kind >= ofStatic || t.residues[o.name].modulus != 0 || len(t.residues) == maxSkewed || modulus/o.align > maxResidues {
		return finding
	}
	for value := int64(0); value < modulus; value += o.align {
		a := t.assumptions
		a.residues = map[string]residue{o.name: {value, modulus}}
		maps.Copy(a.residues, t.residues)
		if finding := translate(t.pkg, t.function, a).runCases(ctx); finding != nil {
			return finding
		}
	}
	return nil
}

// budget is the checker's steps for a function, beyond those for each instruction.
const budget = 1_000_000

// run has the checker check the translation, and returns its first fault.
func (t *translation) run(ctx context.Context) (*Finding, formulae.Pos) {
	program := &talcheck.Program{Program: t.Program, Source: &diag.Source{}}
	// No invariant can rule out what a run does, even one that gambles.
	witnessed := func(d diag.Diagnostic) bool {
		here := func(r trial) bool { return r.failed() && r.pos == d.Pos }
		return (d.Code == diag.OutOfBounds || d.Code == diag.OutsideFrame) && (slices.ContainsFunc(t.allTrials(ctx), here) || slices.ContainsFunc(t.allGambles(ctx), here))
	}
	diagnostics, err := program.Check(ctx, talcheck.Options{Budget: budget, Explain: t.explain, Real: witnessed})
	if err != nil {
		return &Finding{Position: t.function.Position, Code: diag.NotProved, Message: err.Error()}, 0
	}
	if len(diagnostics) == 0 {
		return nil, 0
	}
	d := diagnostics[0]
	if d.Code == diag.Unsatisfiable {
		panic(badCondition{errors.New("no arguments meet the conditions")})
	}
	s := t.sites[max(d.Pos, 1)]
	finding := &Finding{Position: s.Position, Code: d.Code, Message: d.Message}
	if s.duty != nil && s.duty.register != machine.NoRegister {
		if changed := t.firstChange(s.duty.register); changed != 0 && t.sites[changed].Position != s.Position {
			finding.Position, finding.Related, finding.Note = t.sites[changed].Position, s.Position, "it should be restored by here"
		}
	}
	return finding, d.Pos
}
