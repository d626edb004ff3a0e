package talcheck_test

import (
	"context"
	"fmt"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

func Example() {
	const text = `machine minikam
main:
    immed1 40
    immed2 2
    add
    halt
`
	ctx := context.Background()
	program, _ := talcheck.Read(ctx, diag.NewSource("sum.tal", []byte(text)))
	diagnostics, _ := program.Check(ctx, talcheck.Options{})
	result, _, _ := program.Run(ctx, interp.Options{})
	fmt.Println(diag.Status(diagnostics), result)
	// Output: 0 42
}

func ExampleProgram_Check() {
	const text = `machine minikam
main:
    letRgnInf
    push
    endRgnInf
    pop
    alloc 1
    halt
`
	ctx := context.Background()
	program, _ := talcheck.Read(ctx, diag.NewSource("late.tal", []byte(text)))
	diagnostics, _ := program.Check(ctx, talcheck.Options{})
	for _, d := range diagnostics {
		fmt.Println(d.Code, d.Message)
	}
	// Output: E206 line 7 needs region r, but it was ended on line 5
}
