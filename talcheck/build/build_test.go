package build_test

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/x86"
)

func in(set *machine.InstructionSet, r machine.Register, f *formulae.Formula) *formulae.Formula {
	return formulae.In(set.Dialect.Registers[r].Term(), f)
}

func TestMalformedProgramsAreErrors(t *testing.T) {
	n, a, f := formulae.NewVar("n", formulae.KindInteger), formulae.NewVar("a", formulae.KindName), formulae.NewVar("f", formulae.KindFormula)
	label, local := build.NewLabel("label"), build.NewLabel(".local")
	annotated := func(precondition *formulae.Formula) func(*build.Builder) {
		return func(b *build.Builder) { b.Annotate(label, []*formulae.Var{n, a, f}, precondition) }
	}
	emit := func(d machine.Draft) func(*build.Builder) { return func(b *build.Builder) { b.Emit(d) } }
	cyclic := &formulae.Formula{Op: formulae.OpStar}
	cyclic.Parts = []*formulae.Formula{cyclic, cyclic}
	huge := formulae.Emp
	for range 60 {
		huge = formulae.Star(huge, huge)
	}
	typed := &formulae.Def{Name: "typed", Params: []*formulae.Var{formulae.NewVar("t", formulae.KindType)}, Body: formulae.Emp}
	not := &formulae.Def{Name: "not", Params: []*formulae.Var{n, f}, Body: formulae.Wand(formulae.Variable(f), formulae.False)}
	liar := &formulae.Def{Name: "liar"}
	liar.Body = formulae.Call(not, formulae.Arg{}, formulae.Arg{Formula: formulae.Call(liar)})

	for i, c := range []struct {
		want  diag.Code
		build func(*build.Builder)
	}{
		{diag.UnknownInstruction, emit(machine.Draft{})},
		{diag.UnknownInstruction, emit(minikam.Halt())},
		{diag.BadOperands, emit(minikam.Select(-1))},
		{diag.BadOperands, emit(x86.Mnemonic("syscall").Of())},
		{diag.BadOperands, emit(x86.Condition(16).Set().Of(rax.Low(1)))},
		{diag.BadOperands, emit(x86.Mov.Of(rax))},
		{diag.BadOperands, emit(x86.Mov.Of(rax, rax, rax, rax))},
		{diag.BadOperands, emit(x86.Mov.Of(rax, x86.Operand{}))},
		{diag.BadOperands, emit(x86.Mov.Of(rax, rcx.Low(4)))},
		{diag.BadOperands, emit(x86.Inc.Of(rax.Low(3)))},
		{diag.BadOperands, emit(x86.Inc.Of(x86.Reg(16)))},
		{diag.BadOperands, emit(x86.Add.Of(rax, x86.Imm(1<<31)))},
		{diag.BadOperands, emit(x86.Add.Of(x86.Mem(x86.RAX, 0), x86.Mem(machine.NoRegister, 0)))},
		{diag.BadOperands, emit(x86.Inc.Of(x86.Mem(x86.RAX, 1<<31)))},
		{diag.BadOperands, emit(x86.Inc.Of(x86.Indexed(x86.RAX, x86.RSP, 1, 0)))},
		{diag.BadOperands, emit(x86.Inc.Of(x86.Indexed(x86.RAX, x86.RCX, 3, 0)))},
		{diag.UnknownLabel, emit(x86.Jmp.Of(x86.To(label)))},
		{diag.UnknownLabel, emit(x86.Jmp.Of(x86.To(nil)))},
		{diag.UnknownLabel, func(b *build.Builder) {
			b.Place(local)
			b.Proc(label, build.Signature{})
			b.Emit(x86.Jmp.Of(x86.To(local)))
		}},
		{diag.Duplicate, func(b *build.Builder) { b.Place(label); b.Place(label) }},
		{diag.Duplicate, func(b *build.Builder) { b.Place(build.NewLabel("main")) }},
		{diag.Misplaced, func(b *build.Builder) { b.At(99) }},
		{diag.Misplaced, func(b *build.Builder) { b.Proc(local, build.Signature{}) }},
		{diag.ReservedName, func(b *build.Builder) { b.Foreign(build.NewLabel("puts\n.byte 0"), build.Signature{}) }},
		{diag.WrongArguments, func(b *build.Builder) { b.Data(label, build.Values(formulae.Bool, 2)) }},
		{diag.WrongArguments, func(b *build.Builder) { b.Data(label) }},
		{diag.WrongKind, func(b *build.Builder) { b.Fold(formulae.Emp) }},
		{diag.UnknownName, func(b *build.Builder) { b.Assert(formulae.Variable(f)) }},
		{diag.UnknownName, func(b *build.Builder) {
			b.Annotate(label, nil, formulae.Top)
			b.EmitWith(x86.Jmp.Of(x86.To(label)), build.Witness{Var: n})
		}},

		{diag.WrongKind, annotated(nil)},
		{diag.WrongKind, annotated(formulae.Variable(n))},
		{diag.WrongKind, annotated(formulae.In(n.Term(), formulae.Int))},
		{diag.WrongKind, annotated(formulae.Junk(n.Term()))},
		{diag.WrongKind, annotated(formulae.In(a.Term(), formulae.Array(n.Term(), formulae.Variable(f))))},
		{diag.WrongKind, annotated(formulae.Compare(a.Term(), formulae.OpLess, n.Term()))},
		{diag.WrongKind, annotated(in(x86.Set, x86.RAX, formulae.Narrow(1, false)))},
		{diag.WrongKind, annotated(formulae.Call(typed, f.Arg()))},
		{diag.WrongKind, annotated(formulae.Single(new(formulae.Var).Term()))},
		{diag.WrongArguments, annotated(formulae.Call(typed))},
		{diag.WrongArguments, annotated(formulae.Aligned(a.Term(), 3))},
		{diag.UnknownName, annotated(in(minikam.Set, minikam.Acc1, formulae.Int))},
		{diag.UnknownName, annotated(formulae.Call(&formulae.Def{Body: formulae.Variable(f)}))},
		{diag.UnknownName, annotated(formulae.Call(&formulae.Def{}))},
		{diag.Duplicate, annotated(formulae.Exists([]*formulae.Var{n, n}, formulae.Emp))},
		{diag.NotPositive, annotated(formulae.Call(liar))},
		{diag.TooDeep, annotated(cyclic)},
		{diag.TooLarge, annotated(huge)},
	} {
		b := build.New(x86.Set, nil)
		b.Place(build.NewLabel("main"))
		c.build(b)
		if program, faults := b.Finish(); program != nil || faults[0].Code != c.want {
			t.Errorf("case %d: got %v, want %v", i, faults, c.want)
		}
	}
}

func TestNothingIsAProgram(t *testing.T) {
	if program, _ := build.New(x86.Set, nil).Finish(); program.String() != "machine x86\n" {
		t.Error(program)
	}
}

// verdicts checks a program, certifies it, and does both again to its text.
func verdicts(t *testing.T, b *build.Builder, want int) {
	program, faults := b.Finish()
	for range 2 {
		if program == nil {
			t.Error(faults)
			return
		}
		if _, faults, _ = program.Certify(t.Context(), talcheck.Options{}); diag.Status(faults) != want {
			t.Errorf("%v\n%v", program, faults)
		}
		program, faults = talcheck.Read(t.Context(), diag.NewSource("printed", []byte(program.String())))
	}
}

// The builders share their variables, definitions and labels, and use awkward names.
func TestSharedValuesInParallel(t *testing.T) {
	n, l, rest := formulae.NewVar("rax", formulae.KindInteger), formulae.NewVar("l", formulae.KindName), formulae.NewVar("f", formulae.KindFormula)
	cells := &formulae.Def{Name: "array", Params: []*formulae.Var{n, l}, Body: formulae.In(l.Term(), formulae.Array(n.Term(), formulae.Int))}
	owned := formulae.Call(cells, n.Arg(), l.Arg())
	arguments := formulae.Star(in(x86.Set, x86.RDI, formulae.Single(l.Term())), in(x86.Set, x86.RSI, formulae.Single(n.Term())), owned)
	clear, loop, done := build.NewLabel("eax"), build.NewLabel(".a b"), build.NewLabel(".a b")

	var group sync.WaitGroup
	for condition, want := range map[x86.Condition]int{x86.IfGreaterOrEqual: diag.Accepted, x86.IfGreater: diag.Rejected} {
		group.Go(func() {
			b := build.New(x86.Set, nil)
			b.Const(build.NewLabel("f"), build.Bytes([]byte("\"\n")))
			b.Lemma("", formulae.Sequent{Vars: []*formulae.Var{rest, l, n}, Left: formulae.Star(formulae.Variable(rest), owned), Right: formulae.Star(owned, formulae.Variable(rest))})
			b.Proc(clear, build.Signature{Vars: []*formulae.Var{l, n}, Requires: arguments, Ensures: owned})
			b.Unfold(owned)
			b.Emit(x86.Mov.Of(rax, x86.Imm(0)))
			b.Place(loop)
			b.Emit(x86.Cmp.Of(rax, x86.Reg(x86.RSI)), condition.Jump().Of(x86.To(done)),
				x86.Mov.Of(x86.Indexed(x86.RDI, x86.RAX, 8, 0), x86.Imm(0)), x86.Inc.Of(rax), x86.Jmp.Of(x86.To(loop)))
			b.Place(done)
			b.Fold(owned)
			b.Emit(x86.Ret.Of())
			verdicts(t, b, want)
		})
	}
	group.Wait()
}

func TestSharing(t *testing.T) {
	for typ, want := range map[*formulae.Formula]int{formulae.Int: diag.Accepted, formulae.Bool: diag.Rejected} {
		b := build.New(minikam.Set, nil)
		b.Place(build.NewLabel("main"))
		b.Emit(minikam.LetRgnInf(), minikam.Alloc(1), minikam.Swap(), minikam.Immed1(7), minikam.Store(0), minikam.Swap())
		b.Share(minikam.Acc1, typ)
		b.Emit(minikam.Select(0))
		b.Assert(formulae.Star(in(minikam.Set, minikam.Acc1, formulae.Int), formulae.Top))
		b.Emit(minikam.Halt())
		verdicts(t, b, want)
	}
}

func TestCodeInTheGuideIsRun(t *testing.T) {
	guide, err := os.ReadFile("../../docs/compilers.md")
	if err != nil {
		t.Fatal(err)
	}
	var examples strings.Builder
	for _, name := range []string{"compiler_test.go", "example_test.go"} {
		text, _ := os.ReadFile(name)
		examples.Write(text)
	}
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		if !strings.Contains(squeeze(examples.String()), squeeze(block[1])) {
			t.Errorf("no example has\n%s", block[1])
		}
	}
}

// million builds procs of 100 instructions each.
func million() *talcheck.Program {
	b := build.New(x86.Set, nil)
	p := formulae.NewVar("p", formulae.KindName)
	record := formulae.In(p.Term(), formulae.Array(formulae.Number(24), formulae.Int))
	signature := build.Signature{Vars: []*formulae.Var{p}, Requires: formulae.Star(in(x86.Set, x86.RDI, formulae.Single(p.Term())), record), Ensures: record}
	for range 10_000 {
		b.Proc(build.NewLabel("step"), signature)
		for i := range int64(33) {
			field := x86.Mem(x86.RDI, 8*(i%24))
			b.Emit(x86.Mov.Of(rax, field), x86.Add.Of(rax, x86.Imm(i)), x86.Mov.Of(field, rax))
		}
		b.Emit(x86.Ret.Of())
	}
	program, _ := b.Finish()
	return program
}

func BenchmarkMillionInstructions(b *testing.B) {
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			million()
		}
	})
	b.Run("check", func(b *testing.B) {
		program := million()
		for b.Loop() {
			if faults, _ := program.Check(b.Context(), talcheck.Options{}); faults != nil {
				b.Fatal(faults[0])
			}
		}
	})
}
