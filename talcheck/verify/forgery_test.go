package verify_test

import (
	"bytes"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/certificate"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
)

// mutate returns the parts with a small change to one record.
func mutate(random *rand.Rand, parts [][][]byte) [][][]byte {
	parts = slices.Clone(parts)
	for {
		i := random.IntN(len(parts))
		if len(parts[i]) == 0 {
			continue
		}
		parts[i] = slices.Clone(parts[i])
		j := random.IntN(len(parts[i]))
		record := bytes.Clone(parts[i][j])
		if len(record) == 0 {
			continue
		}
		at, from := random.IntN(len(record)), random.IntN(len(record))
		switch random.IntN(6) {
		case 0:
			record = record[:at]
		case 1:
			record = slices.Delete(record, at, min(at+1+random.IntN(4), len(record)))
		case 2:
			record = slices.Insert(record, at, record[from:min(from+1+random.IntN(8), len(record))]...)
		case 3:
			record[at] ^= 1 << random.IntN(8)
		default:
			record[at] = byte(random.IntN(40))
		}
		parts[i][j] = record
		return parts
	}
}

// unsafeTwin returns p without one of its lines, if the checker rejects that.
func unsafeTwin(t *testing.T, random *rand.Rand, p *talcheck.Program) *talcheck.Program {
	lines := strings.SplitAfter(p.Source.Text, "\n")
	i := random.IntN(len(lines))
	twin, _ := talcheck.Read(t.Context(), diag.NewSource(p.Source.Name, []byte(strings.Join(slices.Delete(lines, i, i+1), ""))))
	if twin == nil {
		return nil
	}
	if diagnostics, _ := twin.Check(t.Context(), talcheck.Options{Budget: 100_000}); diag.Status(diagnostics) != diag.Rejected {
		return nil
	}
	return twin
}

func TestMutantsAndTwins(t *testing.T) {
	random, programs := rand.New(rand.NewPCG(1, 2)), samples(t)
	random.Shuffle(len(programs), func(i, j int) { programs[i], programs[j] = programs[j], programs[i] })
	var mutants, refused, twins int
	for _, p := range programs {
		data, _, _ := p.Certify(t.Context(), talcheck.Options{})
		if data == nil || len(p.Blocks) == 0 {
			continue
		}
		parts := unpack(t, data)
		for range 25 { // a mutant may still be a proof, and need only be survived
			if mutants++; refusal(t, p, forge(p, mutate(random, parts))).Message != "" {
				refused++
			}
		}
		for range 5 {
			twin := unsafeTwin(t, random, p)
			if twin == nil {
				continue
			}
			twins++
			for _, forgery := range [][][][]byte{parts, mutate(random, parts), mutate(random, parts), mutate(random, parts)} {
				if refusal(t, twin, forge(twin, forgery)).Code != diag.BadProof {
					t.Errorf("a forgery passes for:\n%s", twin.Source.Text)
				}
			}
		}
		if mutants >= 1500 {
			break
		}
	}
	if refused < mutants/2 || twins < 15 {
		t.Errorf("%d of %d mutants were refused, and %d twins were tried", refused, mutants, twins)
	}
}

// bySteps returns a certificate for a program of one block, which is not skimmed.
func bySteps(p *talcheck.Program, steps ...[]derivation.Step) []byte {
	w := certificate.NewWriter(p.Program, p.Program)
	w.Record(1, logic.NewMemory(p.Set.Dialect).Context, append([]derivation.Step{{Rule: derivation.End}}, slices.Concat(steps...)...))
	return w.Bytes()
}

func TestForgedSteps(t *testing.T) {
	type steps = []derivation.Step
	const tooDeep = 110_000
	end := steps{{Rule: derivation.End}}
	stuck := read(t, "machine minikam\nf: forall i:I. { [0 < i] }\nhalt")
	either := formulae.Choice(formulae.Emp, formulae.Emp)

	t.Run("nested premises", func(t *testing.T) {
		suppose := steps{{Rule: derivation.Suppose, Fact: logic.Fact{Op: formulae.OpEqual}}}
		if d := refusal(t, stuck, bySteps(stuck, slices.Repeat(suppose, 20_000))); !strings.Contains(d.Message, "nest too deep") {
			t.Error(d)
		}
	})
	t.Run("costly evidence", func(t *testing.T) {
		huge, evidence := new(big.Int).Lsh(big.NewInt(1), 4000), &linear.Refutation{}
		for i := range 20_000 {
			evidence.Steps = append(evidence.Steps, linear.Step{Divisor: big.NewInt(1), Sum: []linear.Multiple{{Fact: i, Factor: huge}}})
		}
		absurd := steps{{Rule: derivation.Absurd}, {Rule: derivation.Evidence, Evidence: evidence}}
		if d := refusal(t, stuck, bySteps(stuck, absurd)); !strings.Contains(d.Message, "too large") {
			t.Error(d)
		}
	})
	t.Run("endless steps", func(t *testing.T) {
		diagnostics, _ := verify.Within(t.Context(), 100, stuck.Program, bySteps(stuck, slices.Repeat(steps{{Rule: derivation.Measure, Line: 3}}, 10_000)))
		if len(diagnostics) != 1 || !strings.Contains(diagnostics[0].Message, "budget") {
			t.Error(diagnostics)
		}
	})
	t.Run("nested cases", func(t *testing.T) {
		// Each round finds junk in acc1, and is rescued by a new choice. Lines 3 to 5 are the registers.
		var rounds steps
		for i := range logic.Line(tooDeep) {
			rounds = append(rounds,
				derivation.Step{Rule: derivation.Introduce, Formula: either, Term: formulae.Root, Plan: logic.Plan{{Rule: logic.Choose}}},
				derivation.Step{Rule: derivation.End, Line: i + 6})
		}
		if d := refusal(t, stuck, bySteps(stuck, rounds)); !strings.Contains(d.Message, "budget") {
			t.Error(d)
		}
	})
	t.Run("nested folds", func(t *testing.T) {
		p := read(t, "machine minikam\ndef d() = emp * d()\nf: { emp }\nhalt")
		fold := steps{{Rule: derivation.Introduce, Formula: formulae.Call(p.Defs[0]), Term: formulae.Root, Plan: slices.Repeat(logic.Plan{{Rule: logic.Fold}}, tooDeep)}}
		if d := refusal(t, p, bySteps(p, fold)); !strings.Contains(d.Message, "budget") {
			t.Error(d)
		}
	})
	t.Run("a red zone", func(t *testing.T) {
		p := read(t, `machine x86
			f: forall l, p:N. { rsp[S(l)] * (more< :: l[int]) * rdi[S(p)] * p[int] }
				mov rax, [rsp-8]
				mov [rsp-8], rdi
				mov rax, [rsp-8]
				mov qword ptr [rax], 0
				ud2`)
		// The first read is answered with a cell that the reserve, line 2, has yielded.
		grown := steps{{Rule: derivation.Grow, Line: 2, Term: formulae.Number(8)}, {Rule: derivation.End, Line: 5}}
		if d := refusal(t, p, bySteps(p, grown)); d.Code != diag.BadProof || p.Source.Line(d.Pos) != 5 {
			t.Errorf("what is stored below rsp is not forgotten: %v", d)
		}
	})
	t.Run("readable cells owned twice", func(t *testing.T) {
		p := read(t, "machine minikam\nf: forall p:N. { [readable(p, 1, int)] * acc1[_ & _] * acc2[_ & _] }\nswap\nhalt")
		// Lines 3 and 4 are acc1 and acc2. The second try at reading acc1 is a glance.
		twice := steps{{Rule: derivation.Consult}, {Rule: derivation.Consult}, {Rule: derivation.Separate, Line: 5, Lines: []logic.Line{6}}}
		registers := steps{{Rule: derivation.End, Line: 3}, {Rule: derivation.End, Line: 4}}
		if d := refusal(t, p, bySteps(p, end, twice, registers)); d.Code != diag.BadProof {
			t.Error("an unsafe program is verified")
		}
	})
}

// A call returns in both cases of a split, so what follows it may assume neither.
func TestSplitWithinACallIsForgotten(t *testing.T) {
	m := logic.NewMemory(formulae.Plain)
	m.Fuel, m.Solver = 1000, func([]linear.Constraint) *linear.Refutation { return nil }
	m.Eliminate(m.Enter(formulae.Emp, nil))
	slot, back := formulae.NewAtom("slot").Term(), formulae.Code(formulae.Emp)
	negative := logic.Fact{A: formulae.NewVar("i", formulae.KindInteger).Term(), Op: formulae.OpLess}
	by := func(l logic.Line) logic.Plan { return logic.Plan{{Rule: logic.Hypothesis, Lines: []logic.Line{l}}} }
	address := m.Gain(m.ReturnAddress(), slot)
	refused := m.Try(func() {
		m.Jump(formulae.At(slot, back), func() {
			typed := m.Introduce(back, slot, by(address), nil)
			m.Suppose(negative, func() { m.Conclude(by(typed), nil) })
			m.Conclude(by(typed), nil)
		})
		m.Resume(m.Continuation().Body())
	})
	if refused == nil && m.Entails(negative.Not()) {
		t.Error("after the call, an arbitrary integer is known not to be negative")
	}
}

// Once a judgment is closed, any premise holds. That must not reach past a call.
func TestProofAfterACallIsRefused(t *testing.T) {
	m := logic.NewMemory(formulae.Plain)
	m.Fuel, m.Solver = 1000, func([]linear.Constraint) *linear.Refutation { return nil }
	m.Eliminate(m.Enter(formulae.Emp, nil))
	slot, i := formulae.NewAtom("slot").Term(), formulae.NewVar("i", formulae.KindInteger).Term()
	negative := formulae.Compare(i, formulae.OpLess, formulae.Term{})
	address := m.Gain(m.ReturnAddress(), slot)
	refused := m.Try(func() {
		m.Jump(formulae.At(slot, formulae.Code(formulae.Emp)), func() {
			m.Conclude(logic.Plan{{Rule: logic.Hypothesis, Lines: []logic.Line{address}}}, nil)
			m.Eliminate(m.Introduce(formulae.Choice(negative, negative), formulae.Root, logic.Plan{{Rule: logic.Premises}}, func() {}))
		})
	})
	if refused == nil {
		t.Error("an arbitrary fact was introduced after the call was proved")
	}
}

// FuzzVerify offers records for a program that overwrites its return address,
// starting from those of its safe twin.
func FuzzVerify(f *testing.F) {
	const safe = `machine x86
proc get forall p:N, n:I, i:I.
  requires { rdi[S(p)] * rsi[S(i)] * array(p, n, int) * [0 <= i < n] }
  ensures  { rax[int] * array(p, n, int) }
    push rbx
    mov rax, [rdi+rsi*8]
    mov rbx, rax
    mov [rdi+rsi*8], rbx
    pop rbx
    ret
end`
	data, p := certify(f, read(f, safe)), read(f, strings.Replace(safe, "mov [rdi+rsi*8]", "mov [rsp+8]", 1))
	f.Add(data, []byte(nil), unpack(f, data)[2][1])
	f.Fuzz(func(t *testing.T, file, annotation, record []byte) {
		parts := [][][]byte{nil, nil, {nil, record}}
		if len(annotation) > 0 {
			parts[0] = [][]byte{annotation}
		}
		if refusal(t, p, file).Message == "" || refusal(t, p, forge(p, parts)).Message == "" {
			t.Fatal("an unsafe program is verified")
		}
	})
}
