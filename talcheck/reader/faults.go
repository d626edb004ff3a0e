package reader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/talcheck/diag"
)

// MaxErrors is the most errors that are reported for one file.
const MaxErrors = 50

// A fault is a diagnostic whose near miss is sought only if it is reported.
type fault struct {
	diag.Diagnostic
	word       string
	candidates func() []string
}

// faults collects, in order of position, enough to tell that there are too many.
type faults []*fault

func (list *faults) full() bool { return len(*list) > MaxErrors }

func (list *faults) keep(f *fault) *fault {
	if !list.full() {
		*list = append(*list, f)
	}
	return f
}

func (list *faults) add(code diag.Code, at span, format string, args ...any) *fault {
	f := &fault{Diagnostic: diag.Diagnostic{Code: code, Message: fmt.Sprintf(format, args...)}}
	if at != (span{}) {
		f.Pos, f.End = at.pos(), formulae.Pos(at.end+1)
	}
	return list.keep(f)
}

// addSyntax adds an error that was found in a like text, shift bytes earlier.
func (list *faults) addSyntax(err error, shift formulae.Pos) {
	if e, ok := errors.AsType[*syntax.Error](err); ok && e.Fault != syntax.Echo {
		list.keep(fromSyntax(e, shift))
	}
}

var syntaxCodes = [...]diag.Code{
	syntax.Malformed: diag.Syntax, syntax.UnknownName: diag.UnknownName, syntax.WrongKind: diag.WrongKind,
	syntax.WrongArguments: diag.WrongArguments, syntax.Duplicate: diag.Duplicate,
	syntax.ReservedName: diag.ReservedName, syntax.NotPositive: diag.NotPositive,
	syntax.TooDeep: diag.TooDeep, syntax.TooLarge: diag.TooLarge, syntax.Echo: diag.Syntax,
}

func fromSyntax(e *syntax.Error, shift formulae.Pos) *fault {
	f := &fault{diag.Diagnostic{Pos: e.Pos + shift, Code: syntaxCodes[e.Fault], Message: e.Message}, e.Word, e.Candidates}
	if e.End != 0 {
		f.End = e.End + shift
	}
	if e.Earlier != 0 {
		f.cite(e.Earlier + shift)
	}
	return f
}

// Diagnose returns an error of package syntax as a diagnostic, with its near miss.
func Diagnose(err error) diag.Diagnostic {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return fromSyntax(e, 0).diagnostic()
	}
	return diag.Diagnostic{Code: diag.Syntax, Message: err.Error()}
}

func (f *fault) suggest(word string, candidates []string) {
	f.word, f.candidates = word, func() []string { return candidates }
}

func (f *fault) cite(earlier formulae.Pos) {
	f.Related = []diag.Related{{Pos: earlier, Message: "the first declaration is here"}}
}

func (f *fault) diagnostic() diag.Diagnostic {
	d := f.Diagnostic
	if f.candidates != nil {
		if miss := diag.NearMiss(f.word, f.candidates()); miss != "" {
			d.Fix = fmt.Sprintf("did you mean %q?", miss)
		}
	}
	return d
}

// diagnose returns the first faults by position.
func diagnose(all faults) (diagnostics []diag.Diagnostic) {
	slices.SortStableFunc(all, func(a, b *fault) int { return cmp.Compare(a.Pos, b.Pos) })
	for i, f := range all {
		if i == MaxErrors {
			return append(diagnostics, diag.Diagnostic{
				Pos: f.Pos, Severity: diag.Warning, Code: diag.TooLarge,
				Message: fmt.Sprintf("there are more than %d errors; those from here on are not shown", MaxErrors),
			})
		}
		diagnostics = append(diagnostics, f.diagnostic())
	}
	return diagnostics
}
