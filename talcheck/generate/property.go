package generate

import (
	"context"
	"fmt"
	"strings"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A Trial is what the checker and the interpreter made of a program.
type Trial struct {
	Status   int             // the checker's, as in [diag.Status]
	Error    diag.Diagnostic // its first error
	Line     int             // and the line of that
	Run      interp.Outcome  // of main, unless the program is unreadable or has none
	LastLine int             // the last that the run reached
	Panic    any
}

// trialSteps is far more than a generated program takes. A mutant may not end.
const trialSteps = 20_000

// Try checks a program, and runs it whatever the verdict.
func Try(ctx context.Context, text string) (t Trial) {
	defer func() { t.Panic = recover() }()
	source := diag.NewSource("generated.tal", []byte(text))
	program, diagnostics := talcheck.Read(ctx, source)
	if program != nil {
		diagnostics, _ = program.Check(ctx, talcheck.Options{}) // the caller has the context's error
	}
	t.Status = diag.Status(diagnostics)
	for _, d := range diagnostics {
		if d.Severity == diag.Error {
			t.Error, t.Line = d, source.Line(d.Pos)
			break
		}
	}
	if program != nil && program.Main >= 0 {
		t.Run = interp.Run(ctx, program.Program, interp.Options{Steps: trialSteps})
		t.LastLine = source.Line(t.Run.Pos)
	}
	return t
}

func (t Trial) String() string {
	var report strings.Builder
	fmt.Fprintf(&report, "checker: status %d", t.Status)
	if t.Status != diag.Accepted {
		fmt.Fprintf(&report, ", %s on line %d: %s", t.Error.Code, t.Line, t.Error.Message)
	}
	fmt.Fprintf(&report, "\nrun: %s on line %d %s", t.Run.Status, t.LastLine, t.Run.Reason)
	if t.Panic != nil {
		fmt.Fprintf(&report, "\npanic: %v", t.Panic)
	}
	return report.String()
}

// A Property is something that is true of the trial of every program of a kind.
type Property struct {
	Name    string
	Program func(seed uint64) string
	Holds   func(Trial) bool
	// typable says that the generator vouches for its programs, but not for parts of them.
	typable bool
}

// Properties returns what the generators test.
func Properties() []Property {
	return []Property{
		{"minikam", MiniKAM, wellTyped, true},
		{"x86", X86, wellTyped, true},
		{"minikam-mutants", mutants(MiniKAM), sound, false},
		{"x86-mutants", mutants(X86), sound, false},
		{"straight-line", StraightLine, exact, false},
		{"branches", Branches, sound, false},
	}
}

// mutants makes one to three changes to each program of a generator.
func mutants(generator func(uint64) string) func(uint64) string {
	return func(seed uint64) string {
		program, d := generator(seed), newDice(^seed)
		for range pick(d, 1, 1, 2, 3) {
			program = Mutate(program, d.Uint64())
		}
		return program
	}
}

// sound says that nothing panics, and that what is accepted does not get stuck.
func sound(t Trial) bool {
	return t.Panic == nil && (t.Status != diag.Accepted || t.Run.Status != interp.Stuck)
}

// wellTyped says that a program is accepted, and halts.
func wellTyped(t Trial) bool {
	return t.Panic == nil && t.Status == diag.Accepted && t.Run.Status == interp.Halted
}

// exact says that a program is rejected just where it gets stuck, and else accepted.
func exact(t Trial) bool {
	return wellTyped(t) || t.Panic == nil && t.Status == diag.Rejected && t.Run.Status == interp.Stuck && t.Line == t.LastLine
}

// Counterexample shrinks a program of which p does not hold, and describes it.
// The smaller program has the same verdict and error code, and its run ends alike.
// A well-typed program that is refused stays whole, since a part need not be well typed.
func (p Property) Counterexample(ctx context.Context, program string) string {
	first := Try(ctx, program)
	if p.typable && sound(first) {
		return fmt.Sprintf("%s\n%s", first, program)
	}
	program = Shrink(program, func(smaller string) bool {
		t := Try(ctx, smaller)
		return !p.Holds(t) && t.Error.Code == first.Error.Code && t.Run.Status == first.Run.Status && (t.Panic == nil) == (first.Panic == nil)
	})
	return fmt.Sprintf("%s\n%s", Try(ctx, program), program)
}
