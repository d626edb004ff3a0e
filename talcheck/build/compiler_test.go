package build_test

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/x86"
)

// This is the compiler that docs/compilers.md grows.

var rax, rcx = x86.Reg(x86.RAX), x86.Reg(x86.RCX)

type compiler struct {
	*build.Builder
	primes, stray build.Label
	careless      bool
}

func (c *compiler) expression(e ast.Expr) {
	switch e := e.(type) {
	case *ast.BasicLit:
		n, _ := strconv.ParseInt(e.Value, 0, 64)
		c.Emit(x86.Mov.Of(rax, x86.Imm(n)))
	case *ast.BinaryExpr:
		c.expression(e.Y)
		c.Emit(x86.Push.Of(rax))
		c.expression(e.X)
		operation := map[token.Token]x86.Mnemonic{token.ADD: x86.Add, token.SUB: x86.Sub, token.MUL: x86.Imul}[e.Op]
		c.At(formulae.Pos(e.OpPos))
		c.Emit(x86.Pop.Of(rcx), operation.Of(rax, rcx))
	case *ast.IndexExpr:
		c.index(e)
	}
}

func (c *compiler) index(e *ast.IndexExpr) {
	c.expression(e.Index)
	c.At(formulae.Pos(e.Lbrack))
	if !c.careless {
		c.Emit(x86.Cmp.Of(rax, x86.Imm(4)), x86.IfAboveOrEqual.Jump().Of(x86.To(c.stray)))
	}
	c.Emit(x86.Lea.Of(rcx, x86.To(c.primes)), x86.Mov.Of(rax, x86.Indexed(x86.RCX, x86.RAX, 8, 0)))
}

func compile(source *diag.Source, tree ast.Expr, careless bool) (*talcheck.Program, []diag.Diagnostic) {
	c := compiler{build.New(x86.Set, source), build.NewLabel("primes"), build.NewLabel("stray"), careless}
	table := c.Data(c.primes, build.Values(formulae.Int, 2, 3, 5, 7))
	result := formulae.In(x86.Set.Dialect.Registers[x86.RAX].Term(), formulae.Int)

	c.Proc(build.NewLabel("main"), build.Signature{Requires: table.Initially(), Ensures: formulae.Star(result, formulae.Top)})
	c.expression(tree)
	c.Emit(x86.Ret.Of())

	c.Annotate(c.stray, nil, formulae.Top)
	c.Emit(x86.Ud2.Of())
	return c.Finish()
}

// A certifying compiler for sums, products and look-ups in a table.
func Example_compiler() {
	ctx := context.Background()
	source := diag.NewSource("input", []byte("10 * primes[primes[1]] + 1"))
	tree, _ := parser.ParseExpr(source.Text)
	for _, careless := range []bool{false, true} {
		program, _ := compile(source, tree, careless)
		certificate, faults, _ := program.Certify(ctx, talcheck.Options{})
		for _, fault := range diag.Records(source, faults) {
			fmt.Println("column", fault.Column, fault.Code)
		}
		if certificate != nil {
			result, _, _ := program.Run(ctx, interp.Options{})
			fmt.Println("certified, result", result)
		}
	}
	// Output:
	// certified, result 71
	// column 12 E207
}
