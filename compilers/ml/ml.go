// Package ml compiles Standard ML to typed Mini-KAM, with region inference.
//
// The compiler is not trusted: what it emits is safe because the checker says so.
package ml

import (
	"context"
	_ "embed"
	"sync"

	"github.com/talcheck/tal/compilers/ml/codegen"
	"github.com/talcheck/tal/compilers/ml/lower"
	"github.com/talcheck/tal/compilers/ml/regions"
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/compilers/ml/typed"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
)

//go:embed prelude.sml
var preludeText string

var prelude = sync.OnceValue(func() *syntax.Program { return syntax.Parse(preludeText) })

// A Program is checked assembly, whose positions refer to the Standard ML source.
type Program struct {
	*talcheck.Program
	messages map[string]string // of each label that aborts
}

// Compile compiles and checks a source. It returns nil if there is a fault, or
// the context's error.
func Compile(ctx context.Context, source *diag.Source) (*Program, []diag.Diagnostic, error) {
	p, faults := translate(source)
	if p == nil {
		return nil, faults, nil
	}
	faults, err := p.Check(ctx, talcheck.Options{})
	if err != nil || diag.Status(faults) != diag.Accepted {
		return nil, faults, err
	}
	return p, nil, nil
}

func translate(source *diag.Source) (*Program, []diag.Diagnostic) {
	if binary := source.NotText(); binary != nil {
		return nil, binary
	}
	p, b := &Program{}, build.New(minikam.Set, source)
	faults := syntax.Catch(func() {
		funcs := lower.Program(typed.Check(prelude(), syntax.Parse(source.Text)))
		regions.Infer(funcs)
		p.messages = codegen.Generate(b, funcs[0])
	})
	if faults == nil {
		p.Program, faults = b.Finish()
	}
	if p.Program == nil {
		return nil, faults
	}
	return p, nil
}

// An Outcome is how a run ended.
type Outcome struct {
	// Result is the value of the last val, unless there are Faults.
	Result int64
	Faults []diag.Diagnostic
	Steps  int64
	interp.Usage
}

// Run interprets the program. The error is the context's.
func (p *Program) Run(ctx context.Context, limits interp.Options) (o Outcome, err error) {
	m := interp.Start(p.Program.Program, limits)
	end := m.Run(ctx)
	o.Steps, o.Usage = end.Steps, m.Usage()
	if end.Status == interp.Aborted {
		block, _ := m.Position()
		o.Faults = []diag.Diagnostic{{Pos: end.Pos, Code: diag.MLStopped, Message: p.messages[p.Blocks[block].Name]}}
		return o, nil
	}
	o.Result, o.Faults, err = p.ExplainRun(ctx, end)
	return o, err
}
