// Library hands a program to the builder as a compiler would, and checks it. It
// prints the seconds that checking took, and then those of building. The file,
// which must come from package bench, stands in for the compiler's own data.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	model := must(talcheck.Read(context.Background(), diag.NewSource(os.Args[1], text)))
	var program *talcheck.Program
	building := timed(func() { program = must(rebuild(model.Program)) })
	var faults []diag.Diagnostic
	checking := timed(func() { faults, _ = program.Check(context.Background(), talcheck.Options{}) })
	must(program, faults)
	fmt.Println(checking, building)
}

func must(program *talcheck.Program, faults []diag.Diagnostic) *talcheck.Program {
	if len(faults) > 0 {
		log.Fatal(faults[0].Message)
	}
	return program
}

func timed(work func()) (seconds float64) {
	runtime.GC() // of what came before
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func rebuild(model *machine.Program) (*talcheck.Program, []diag.Diagnostic) {
	b := build.New(model.Set, nil)
	labels := make([]build.Label, len(model.Blocks))
	for i := range labels {
		labels[i] = build.NewLabel(model.Blocks[i].Name)
	}
	for i, block := range model.Blocks {
		if block.Type == nil {
			b.Place(labels[i])
		} else if vars, precondition := split(block.Type.Body()); !block.Proc {
			b.Annotate(labels[i], vars, precondition)
		} else {
			own := vars[hiddenVars:]
			b.Proc(labels[i], build.Signature{Vars: own, Requires: block.Contract.Requires, Ensures: block.Contract.Ensures})
		}
		for _, in := range block.Code {
			draft := machine.Draft{Set: model.Set, Instruction: in}
			if in.HasLabel() {
				draft.Target = labels[in.Immediate]
			}
			b.Emit(draft)
		}
	}
	return b.Finish()
}

// hiddenVars is how many variables a proc has before its own: l, f and six saved registers.
const hiddenVars = 8

func split(precondition *formulae.Formula) ([]*formulae.Var, *formulae.Formula) {
	if precondition.Op != formulae.OpExists {
		return nil, precondition
	}
	return precondition.Vars, precondition.Body()
}
