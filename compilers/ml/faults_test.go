package ml

import (
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/compilers/ml/codegen"
	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/lower"
	"github.com/talcheck/tal/compilers/ml/regions"
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/compilers/ml/typed"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
)

const victim = `
datatype t = Leaf | Number of int | Pair of t * t
fun sum Leaf = 0 | sum (Number n) = n | sum (Pair (a, b)) = sum a + sum b
fun adder xs = let val n = ref 2 in fn t => sum t + hd xs div !n end
fun total n = let val xs = [n, 2] in foldl (fn (t, a) => a + adder xs t) 0 [Pair (Leaf, Number n)] + 1 end
val result = total 4`

func rejects(t *testing.T, p *talcheck.Program) bool {
	t.Helper()
	faults, err := p.Check(t.Context(), talcheck.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return diag.Status(faults) != diag.Accepted
}

// Each fault is one that the code generator might have: it gets one kind of
// instruction wrong, everywhere.
func TestFaultyCodeIsRejected(t *testing.T) {
	good, _ := run(t, victim, interp.Options{})
	for _, fault := range []struct {
		name     string
		in, into machine.Draft
	}{
		{"objects are too small", minikam.Alloc(2), minikam.Alloc(1)},
		{"a field is never written", minikam.Store(1), minikam.Store(0)},
		{"the wrong field is read", minikam.Select(1), minikam.Select(2)},
		{"the wrong slot is read", minikam.SelectStack(1), minikam.SelectStack(0)},
		{"a tag is taken for another", minikam.Immed2(1), minikam.Immed2(0)},
		{"regions are never ended", minikam.EndRgnInf(), minikam.Immed1(0)},
		{"the stack is not popped", minikam.Pop(), minikam.SelectStack(0)},
		{"a closure is never returned from", minikam.CallAcc1(), minikam.JmpAcc1()},
		{"a divisor is not tested for -1", minikam.Add(), minikam.Mul()},
	} {
		bad := *good.Program.Program
		bad.Blocks = slices.Clone(bad.Blocks)
		for i := range bad.Blocks {
			code := slices.Clone(bad.Blocks[i].Code)
			for j, in := range code {
				if in.Pos = 0; in == fault.in.Instruction {
					code[j] = fault.into.Instruction
				}
			}
			bad.Blocks[i].Code = code
		}
		if !rejects(t, &talcheck.Program{Program: &bad, Source: good.Source}) {
			t.Errorf("accepted, although %s", fault.name)
		}
	}
}

// Leaving out any one instruction gives a program that is rejected, or that is still safe.
func TestNoOmissionGetsStuck(t *testing.T) {
	good, _ := run(t, victim, interp.Options{})
	lines, tried, rejected := strings.Split(good.String(), "\n"), 0, 0
	for i := 0; i < len(lines); i += 3 {
		text := strings.Join(slices.Delete(slices.Clone(lines), i, i+1), "\n")
		p, _ := talcheck.Read(t.Context(), diag.NewSource("", []byte(text)))
		if p == nil || !strings.HasPrefix(lines[i], " ") {
			continue
		}
		if tried++; rejects(t, p) {
			rejected++
		} else if end := interp.Run(t.Context(), p.Program, interp.Options{Steps: 1e5}); end.Status == interp.Stuck {
			t.Errorf("without line %d, the program is accepted but %s", i+1, end.Reason)
		}
	}
	if rejected < tried*3/4 || tried < 100 {
		t.Errorf("%d of %d omissions were rejected", rejected, tried)
	}
}

// Region inference is not trusted either.
func TestFaultyRegionsAreRejected(t *testing.T) {
	for name, plant := range map[string]func(*ir.Func){
		"a region ends before its last read": func(f *ir.Func) {
			f.Body.Walk(func(e *ir.Exp) {
				if f.Name == "f" && e.Local != nil && e.Op == ir.Match {
					e.Args[0].Local, e.Local = e.Local, nil
				}
			})
		},
		"a read is missing from an effect": func(f *ir.Func) {
			for _, r := range f.Formals {
				r.Live = r.Allocated
			}
		},
	} {
		s := source("fun f n = let val xs = [n] in hd xs + 1 end val x = f 1")
		funcs := lower.Program(typed.Check(prelude(), syntax.Parse(s.Text)))
		regions.Infer(funcs)
		for _, f := range funcs {
			plant(f)
		}
		b := build.New(minikam.Set, s)
		codegen.Generate(b, funcs[0])
		if p, _ := b.Finish(); p != nil && !rejects(t, p) {
			t.Errorf("accepted, although %s", name)
		}
	}
}
