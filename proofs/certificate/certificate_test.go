package certificate

import (
	"compress/flate"
	"errors"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
)

// A fixture is a program, and a context that has entered its second block.
type fixture struct {
	*machine.Program
	logic.Memory
	l, q, i, other, fresh formulae.Term
	quotable              *formulae.Formula
}

func newFixture() *fixture {
	l, q, i := formulae.NewVar("l", formulae.KindName), formulae.NewVar("q", formulae.KindPlace), formulae.NewVar("i", formulae.KindInteger)
	other, hidden := formulae.NewVar("other", formulae.KindName), formulae.NewVar("hidden", formulae.KindName)
	dialect := &formulae.Dialect{Word: 8, Registers: formulae.NewRegisters("rax"), Atoms: []*formulae.Var{formulae.NewAtom("heap")}}
	def := &formulae.Def{Params: []*formulae.Var{formulae.NewVar("n", formulae.KindName), formulae.NewVar("t", formulae.KindType)}, Body: formulae.Emp, Kind: formulae.KindFormula}
	quotable := formulae.Exists([]*formulae.Var{hidden}, formulae.In(hidden.Term(), formulae.Int))
	entered := formulae.Exists([]*formulae.Var{l, q, i}, formulae.Star(quotable, formulae.Compare(i.Term(), formulae.OpLess, formulae.Number(1))))
	x := &fixture{Memory: logic.NewMemory(dialect), l: l.Term(), q: q.Term(), i: i.Term(), other: other.Term(), quotable: quotable}
	x.Program = &machine.Program{Set: &machine.InstructionSet{Dialect: dialect}, Defs: []*formulae.Def{def}, Blocks: []machine.Block{
		{Type: formulae.Code(formulae.Exists([]*formulae.Var{other}, formulae.Emp))}, {Type: formulae.Code(entered)},
	}}
	x.Fuel = 1 << 30
	x.Enter(entered, nil)
	x.fresh = x.NewVar("fresh", formulae.KindInteger).Term()
	return x
}

func (x *fixture) encode(step derivation.Step) []byte {
	w := NewWriter(x.Program, x.Program)
	w.Record(2, x.Context, []derivation.Step{step})
	return w.units[2]
}

func (x *fixture) decode(record []byte) (step *derivation.Step, err error) {
	defer func() { err, _ = recover().(error) }()
	d := NewDecoder(x.Program)
	d.Start(record, x.Context, &x.Blocks[1])
	step = d.Step()
	d.Finish()
	return step, nil
}

func TestTheFormatCoversEveryFieldAndConnective(t *testing.T) {
	for typ, fields := range map[reflect.Type]int{
		reflect.TypeFor[derivation.Step](): 10, reflect.TypeFor[logic.Move](): 4, reflect.TypeFor[linear.Step](): 6,
		reflect.TypeFor[formulae.Formula](): 8, reflect.TypeFor[machine.Instruction](): 9,
	} {
		if typ.NumField() != fields {
			t.Errorf("%v has changed, and the format or the digest must follow", typ)
		}
	}
	for op, shape := range shapes {
		if op := formulae.Op(op); shape == nil && op != formulae.OpVariable && op != formulae.OpCall {
			t.Errorf("connective %d has no shape", op)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	x := newFixture()
	path := x.q.Plus(-3).Child(x.l.AddTimes(8, x.i).Sub(x.fresh)).Child(x.Dialect.Atoms[0].Term())
	witnesses := []formulae.Arg{
		{Term: path}, {}, {Term: x.other}, {Term: x.Defs[0].Params[0].Term()}, {Term: x.Dialect.Registers[0].Term()},
		{Formula: x.quotable}, {Formula: formulae.Call(x.Defs[0], formulae.Arg{Term: x.l}, formulae.Arg{Formula: formulae.Int})},
		{Formula: formulae.At(formulae.Root, formulae.Emp)},
	}
	for op, s := range shapes {
		if s != nil {
			witnesses = append(witnesses, formulae.Arg{Formula: x.example(formulae.Op(op), s)})
		}
	}
	step := derivation.Step{
		Rule: derivation.Axiom, Line: 300, Lines: []logic.Line{1, 70_000}, N: -2, Term: formulae.Root, Witnesses: witnesses,
		Fact:    logic.Fact{A: x.l, Op: formulae.OpAligned, B: formulae.Number(16)},
		Formula: formulae.Forall(x.Given(), formulae.Star(x.Blocks[1].Type.Body().Body(), formulae.Single(path))),
		Plan:    logic.Plan{{}, {Rule: logic.Recall, Arm: 3, Lines: []logic.Line{2}, Witnesses: witnesses[:2]}},
		Evidence: &linear.Refutation{Steps: []linear.Step{
			{Rule: linear.Separate, Fact: 2},
			{Rule: linear.Split, Constant: big.NewInt(0), Terms: []linear.Term{{Var: 3, Factor: big.NewInt(-1)}}},
			{Divisor: big.NewInt(2), Sum: []linear.Multiple{{Fact: 1, Factor: new(big.Int).Lsh(big.NewInt(-3), 200)}}},
		}},
	}
	got, err := x.decode(x.encode(step))
	if err != nil {
		t.Fatal(err)
	}
	sameFormula := func(f, g *formulae.Formula) bool { return f == g || f != nil && g != nil && f.Equal(g) }
	if !cmp.Equal(step, *got, cmp.Comparer(sameFormula), cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 })) {
		t.Errorf("got %+v\nwant %+v", *got, step)
	}
	if got.Witnesses[5].Formula != x.quotable {
		t.Error("a part of the annotation is not shared")
	}
}

// example returns a formula of a shape.
func (x *fixture) example(op formulae.Op, s *shape) *formulae.Formula {
	terms := map[sort]formulae.Term{anyTerm: x.q, anyPlace: x.q, name: x.l, integer: x.i.Plus(1), alignment: formulae.Number(8)}
	f, parts := &formulae.Formula{Op: op, Term: terms[s.term]}, s.parts
	if s.narrow {
		f.Width, f.Signed = 2, true
	}
	if s.many != nothing {
		parts = []sort{s.many, s.many}
	}
	for _, part := range parts {
		if term, ok := terms[part]; ok {
			f.Parts = append(f.Parts, formulae.Operand(term))
		} else {
			f.Parts = append(f.Parts, formulae.Bool)
		}
	}
	if s.binder {
		f.Vars = []*formulae.Var{formulae.NewVar("t", formulae.KindType)}
		f.Parts[0] = formulae.Variable(f.Vars[0])
	}
	return f
}

func TestStrangersKeepTheirIdentity(t *testing.T) {
	x := newFixture()
	a, b := formulae.NewVar("a", formulae.KindPlace).Arg(), formulae.NewVar("b", formulae.KindPlace).Arg()
	step, err := x.decode(x.encode(derivation.Step{Witnesses: []formulae.Arg{a, b, a}}))
	if err != nil {
		t.Fatal(err)
	}
	w := step.Witnesses
	if v := w[0].Term.Head(); v == w[1].Term.Head() || v != w[2].Term.Head() || v.Kind != formulae.KindPlace || v.Constant {
		t.Errorf("got %v", w)
	}
}

func TestStagesOfAnInduction(t *testing.T) {
	x := newFixture()
	even, odd := &formulae.Def{Kind: formulae.KindFormula, Recursive: true}, &formulae.Def{Kind: formulae.KindFormula, Recursive: true}
	even.Body, odd.Body = formulae.Choice(formulae.Emp, formulae.Call(odd)), formulae.Call(even)
	x.Defs = append(x.Defs, even, odd)
	var record []byte
	x.Induct(formulae.Wand(formulae.Call(even), formulae.Top), func() {
		earlier := x.Formula(x.Lines()[0]).Parts[1]
		record = x.encode(derivation.Step{Formula: formulae.Star(earlier, formulae.Call(odd))})
		if step, err := x.decode(record); err != nil || earlier.Def == odd || step.Formula.Parts[0].Def != earlier.Def || step.Formula.Parts[1].Def != odd {
			t.Errorf("got %v, %v", step, err)
		}
	})
	if _, err := x.decode(record); err == nil || !strings.Contains(err.Error(), "no induction") {
		t.Errorf("after the induction: got %v", err)
	}
}

func TestIllFormedTreesAreRefused(t *testing.T) {
	x := newFixture()
	sum := func(monomials ...formulae.Monomial) *formulae.Formula {
		return formulae.Single(formulae.Term{Base: &formulae.Base{Sum: monomials}})
	}
	i, owner, deep := x.i.Sum()[0], formulae.In(x.l, formulae.Int), formulae.Emp
	for range maxDepth {
		deep = formulae.Code(deep)
	}
	stale := formulae.NewVar("stale", formulae.KindName)
	stale.Fresh, stale.Index = true, 7
	introduce := func(f *formulae.Formula) []byte { return x.encode(derivation.Step{Formula: f}) }
	raw := func(formula ...byte) []byte { return slices.Concat([]byte{0, 0x80, 1}, formula) }
	for _, test := range []struct {
		record []byte
		want   string
	}{
		{introduce(&formulae.Formula{Op: formulae.OpIn, Term: x.q, Parts: []*formulae.Formula{formulae.Int}}), "wrong kind"},
		{introduce(&formulae.Formula{Op: formulae.OpIn, Term: formulae.Root, Parts: []*formulae.Formula{formulae.Int}}), "wrong kind"},
		{introduce(formulae.Junk(x.l)), "wrong kind"},
		{introduce(formulae.Single(formulae.Root)), "wrong kind"},
		{introduce(formulae.Compare(x.l, formulae.OpLess, x.i)), "wrong kind"},
		{introduce(formulae.Aligned(x.l, 0)), "wrong kind"},
		{introduce(formulae.Aligned(x.l, 24)), "wrong kind"},
		{introduce(formulae.Call(x.Defs[0], formulae.Arg{Term: x.i}, formulae.Arg{Formula: formulae.Int})), "wrong kind"},
		{introduce(formulae.Call(x.Defs[0], formulae.Arg{Term: x.l}, formulae.Arg{Formula: owner})), "a type is due"},
		{introduce(formulae.Call(x.Defs[0], formulae.Arg{Term: x.l}, formulae.Arg{Formula: formulae.Narrow(1, false)})), "a type is due"},
		{introduce(formulae.Array(x.i, owner)), "a type is due"},
		{introduce(formulae.Narrow(3, false)), "width"},
		{introduce(formulae.Narrow(8, false)), "out of range"},
		{introduce(formulae.Variable(x.l.Head())), "a term stands for a formula"},
		{introduce(formulae.Single(x.l.Child(x.q))), "no name"},
		{introduce(formulae.Single(formulae.Term{Base: &formulae.Base{Head: i.Var}})), "no name"},
		{introduce(formulae.Single(stale.Term())), "not in scope"},
		{introduce(sum(i, i)), "repeats"},
		{introduce(sum(formulae.Monomial{Var: i.Var})), "no multiple"},
		{introduce(sum(formulae.Monomial{Var: x.l.Head(), Factor: 1})), "no multiple"},
		{introduce(&formulae.Formula{Op: formulae.OpChoice}), "no parts"},
		{introduce(deep), "too deep"},
		{raw(byte(formulae.OpExists), 0, 0), "no variables"},
		{raw(byte(formulae.OpTerm), 0), "unknown connective"},
		{raw(byte(formulae.OpSingle), hasHead, bound), "not in scope"},
		{raw(byte(formulae.OpStar), 0xFF, 0xFF, 0xFF, 0x7F), "out of range"},
		{raw(quotation, 2, 0, 0), "enters a binder"},
		{raw(quotation, 2, 1, 0), "a term stands for a formula"},
		{x.encode(derivation.Step{Witnesses: []formulae.Arg{{Term: formulae.Root}}}), "wrong kind"},
		{x.encode(derivation.Step{Fact: logic.Fact{A: x.l, Op: formulae.OpLessEqual}}), "wrong kind"},
		{[]byte{0, 0x80, 2, byte(formulae.OpTop)}, "no comparison"},
		{[]byte{100, 0}, "no rule"},
	} {
		if _, err := x.decode(test.record); !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40v: got %v, want %q", test.record, err, test.want)
		}
	}
}

func TestInflationIsBounded(t *testing.T) {
	// A block that is not final and ends on a byte can be repeated at will.
	var mebibyte strings.Builder
	deflater, _ := flate.NewWriter(&mebibyte, flate.BestSpeed)
	if _, err := deflater.Write(make([]byte, 1<<20)); err != nil || deflater.Flush() != nil {
		t.Fatal(err)
	}
	var in Inflater
	_, err := in.Records(Part{1, []byte(strings.Repeat(mebibyte.String(), 4096))})
	if !errors.Is(err, ErrMalformed) || in.buffer.Len() > maxPart+1 {
		t.Errorf("got %v after %d bytes", err, in.buffer.Len())
	}
}

// FuzzStep checks that whatever is read can be written, and read again.
func FuzzStep(f *testing.F) {
	x := newFixture()
	for op, s := range shapes {
		if s != nil {
			f.Add(x.encode(derivation.Step{Plan: logic.Plan{{Witnesses: []formulae.Arg{{Formula: x.example(formulae.Op(op), s)}}}}}))
		}
	}
	f.Fuzz(func(t *testing.T, record []byte) {
		x := newFixture()
		step, err := x.decode(record)
		if errors.Is(err, ErrMalformed) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		written := x.encode(*step)
		if step, err = x.decode(written); err != nil || !slices.Equal(x.encode(*step), written) {
			t.Fatalf("%v was not read back: %v", written, err)
		}
	})
}
