package build_test

import (
	"context"
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/x86"
)

// A Mini-KAM program with a definition, a forward reference and a witness.
func Example() {
	acc1 := minikam.Set.Dialect.Registers[minikam.Acc1].Term()
	rest := formulae.NewVar("rest", formulae.KindFormula)
	n := formulae.NewVar("n", formulae.KindInteger)
	holds := &formulae.Def{Name: "holds", Params: []*formulae.Var{n}, Body: formulae.In(acc1, formulae.Single(n.Term()))}

	b := build.New(minikam.Set, nil)
	done := build.NewLabel("done")
	b.Place(build.NewLabel("main"))
	b.Emit(minikam.Immed1(6), minikam.Immed2(7), minikam.Mul())
	b.EmitWith(minikam.Jmp(done), build.Witness{Var: n, Arg: formulae.Arg{Term: formulae.Number(42)}})
	b.Annotate(done, []*formulae.Var{n, rest}, formulae.Star(formulae.Call(holds, n.Arg()), formulae.Variable(rest)))
	b.Emit(minikam.Halt())
	program, _ := b.Finish()

	faults, _ := program.Check(context.Background(), talcheck.Options{})
	result, _, _ := program.Run(context.Background(), interp.Options{})
	fmt.Print(program)
	fmt.Println(len(faults), "faults, result", result)
	// Output:
	// machine minikam
	// def holds(n:I) = acc1[S(n)]
	//
	// main:
	//     immed1 6
	//     immed2 7
	//     mul
	//     jmp done with n = 42
	//
	// done: forall n:I, rest:F. { holds(n) * rest }
	//     halt
	// 0 faults, result 42
}

// A fault is reported in the front end's own file.
func ExampleBuilder_At() {
	source := diag.NewSource("third.src", []byte("table = [10, 20]\nreturn table[2]\n"))
	b := build.New(x86.Set, source)
	table := build.NewLabel("table")
	data := b.Data(table, build.Values(formulae.Int, 10, 20))
	rax := x86.Set.Dialect.Registers[x86.RAX].Term()

	b.At(18)
	b.Proc(build.NewLabel("main"), build.Signature{Requires: data.Initially(), Ensures: formulae.Star(formulae.In(rax, formulae.Int), formulae.Top)})
	b.At(25)
	b.Emit(x86.Lea.Of(x86.Reg(x86.RCX), x86.To(table)), x86.Mov.Of(x86.Reg(x86.RAX), x86.Mem(x86.RCX, 16)), x86.Ret.Of())
	program, _ := b.Finish()

	faults, _ := program.Check(context.Background(), talcheck.Options{})
	for _, r := range diag.Records(source, faults) {
		fmt.Println(r.File, r.Line, r.Column, r.Code)
	}
	// Output: third.src 2 8 E207
}
