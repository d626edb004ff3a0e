// Package talvet proves Go's amd64 assembly memory safe.
//
// Each function becomes a program for talcheck, whose precondition comes from
// the Go declaration. The checker and its inference do all the proving.
package talvet

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
)

// A Package is a type-checked Go package.
type Package struct {
	Dir        string
	Fset       *token.FileSet
	Files      []*ast.File
	Types      *types.Package
	OtherFiles []string // among which is its assembly
}

// assembly returns the names of the package's .s files.
func (p *Package) assembly() []string {
	return slices.DeleteFunc(slices.Clone(p.OtherFiles), func(name string) bool { return filepath.Ext(name) != ".s" })
}

// Options tune a check.
type Options struct {
	// Requires has conditions beside those in comments, by "import/path.Function".
	Requires map[string][]string
	// BuildFlags are the go command's beside those in GOFLAGS, each as -name=value.
	BuildFlags []string
	// Quick leaves out the search for faulty arguments and for conditions.
	Quick bool
}

// A Verdict is the outcome for one function. Only Proved is a pass.
type Verdict uint8

const (
	Unsupported Verdict = iota
	NotProved
	Proved
)

func (v Verdict) String() string { return [...]string{"unsupported", "not proved", "proved"}[v] }

// A Report is about one assembly function, one .tal file, or one GLOBL that is unsupported.
type Report struct {
	Name         string
	Position     listing.Position
	Instructions int
	Verdict      Verdict
	Findings     []Finding // none if it is proved
	// Requires is a condition under which the function was then proved, or "".
	// Its comment would go at Declaration.
	Requires    string
	Declaration token.Pos
}

// A Finding is a reason why a function is not proved.
type Finding struct {
	listing.Position
	Code    diag.Code
	Message string
	Witness string // real arguments that go out of bounds here, or ""
	// Related is another line that matters, and Note says how.
	Related listing.Position
	Note    string
}

// Witnessed reports whether real arguments make the function go out of bounds.
func (r *Report) Witnessed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Witness != "" })
}

// Rank puts first the reports with a witness, then the others that are not proved.
func Rank(reports []Report) {
	rank := func(r Report) int {
		if r.Witnessed() {
			return 0
		}
		return [...]int{NotProved: 1, Unsupported: 2, Proved: 3}[r.Verdict]
	}
	slices.SortStableFunc(reports, func(a, b Report) int { return rank(a) - rank(b) })
}

// Text returns a finding of the report, without its position.
func (r *Report) Text(f Finding) string {
	text := fmt.Sprintf("%s: %s [%s]: %s", r.Name, r.Verdict, f.Code, f.Message)
	if f.Witness != "" {
		text += "; " + f.Witness
	}
	if r.Requires != "" {
		text += "; it is proved with " + directive + " " + r.Requires
	}
	return text
}

const directive = "//tal:requires"

// Check reports on each assembly function, each unsupported GLOBL and each .tal file
// of a package, in the order of the source. The error is about the tools or the files.
func Check(ctx context.Context, pkg *Package, options Options) ([]Report, error) {
	typed, unread := checkTyped(ctx, pkg.Dir)
	if len(pkg.assembly()) == 0 {
		return typed, unread
	}
	p, err := assemble(ctx, pkg, options)
	if err != nil {
		return typed, errors.Join(unread, err)
	}
	functions := p.entries()
	reports := make([]Report, len(functions))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range functions {
		group.Go(func() error {
			reports[i] = p.check(ctx, f)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(reports, p.checkData(), typed), unread
}

func (p *assembled) check(ctx context.Context, f *listing.Function) Report {
	report := Report{Name: strings.TrimPrefix(f.Name, p.prefix+"."), Position: f.Position, Instructions: len(f.Code)}
	d := p.declarations[f.Symbol]
	var requires []string
	if d != nil {
		requires, report.Declaration = d.requires, d.pos
	}
	t, finding := p.prove(ctx, f, requires)
	switch {
	case finding == nil:
		report.Verdict = Proved
		return report
	case finding.Code != diag.Unsupported:
		report.Verdict = NotProved
	}
	report.Findings = []Finding{*finding}
	if report.Verdict == NotProved && t != nil && !p.options.Quick {
		report.Findings = t.withWitnesses(*finding, t.allTrials(ctx))
		report.Requires = t.suggest(ctx, requires)
	}
	return report
}
