package x86

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
)

// An extended is an instruction of an Extension, whose memory operand is at r12, rsi or rdi.
type extended struct {
	text string // in Go's assembly language
	args []Argument
	in   machine.Instruction
	Access
}

// extendedForms returns an instruction for each form of the table, and the string instructions.
func extendedForms(x *Extension) (all []extended) {
	seen := map[string]bool{}
	add := func(name string, operands []string) {
		e := extended{text: name}
		for _, o := range operands {
			if o = strings.TrimSuffix(o, "!"); o[0] == '*' {
				continue
			}
			a, text := exampleOf(o, len(e.args))
			if strings.HasPrefix(o, "bm") {
				e.text, name = strings.Replace(e.text, name, name+".BCST", 1), name+".BCST"
			}
			e.args, e.text = append(e.args, a), e.text+" "+text+","
		}
		var ok bool
		if e.in, e.Access, ok = x.Instruction(name, e.args); ok && !seen[e.text] {
			e.in.Base, seen[e.text], e.text = R12, true, strings.TrimSuffix(e.text, ",")
			all = append(all, e)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(forms())) {
		for _, form := range forms()[name] {
			add(name, strings.Fields(form))
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(stringSteps)) {
		for _, suffix := range "BWLQ" {
			add(stem+string(suffix), nil)
			down := all[len(all)-1]
			down.text, down.in.Condition = "STD; "+down.text+"; CLD", 1
			all = append(all, down)
		}
	}
	return all
}

func exampleOf(operand string, position int) (Argument, string) {
	switch class := Class(strings.TrimRight(strings.TrimPrefix(operand, "b"), "0123456789")); class {
	case General:
		return Argument{Class: class, Register: R8 + machine.Register(position)}, fmt.Sprint("R", 8+position)
	case "cl":
		return Argument{Class: General, Register: RCX}, "CX"
	case Constant:
		return Argument{Class: class, Value: 3}, "$3"
	case Memory:
		return Argument{Class: class}, "(R12)"
	case Mask, XMM, YMM, ZMM:
		return Argument{Class: class}, fmt.Sprint(strings.ToUpper(operand[:1]), 1+position)
	}
	return Argument{Class: "other"}, ""
}

// encode returns the .byte directive that Go's assembler gives for each form, or "" if it refuses one.
func encode(t *testing.T, forms []extended) []string {
	dir, refused := t.TempDir(), map[int]bool{}
	for {
		var source strings.Builder
		for i, e := range forms {
			if refused[i] {
				e.text = "NOP"
			}
			fmt.Fprintf(&source, "TEXT f%d(SB), 4, $0; %s\n", i, e.text)
		}
		if err := os.WriteFile(filepath.Join(dir, "f.s"), []byte(source.String()), 0o666); err != nil {
			t.Fatal(err)
		}
		asm := exec.Command("go", "tool", "asm", "-S", "-e", "-p", "p", "f.s")
		asm.Dir = dir
		output, err := asm.CombinedOutput()
		if err == nil {
			directives := make([]string, len(forms))
			for _, m := range regexp.MustCompile(`f\.s:(\d+)\).*\n\t0x0000((?: [0-9a-f]{2})+)  `).FindAllStringSubmatch(string(output), -1) {
				line, _ := strconv.Atoi(m[1])
				directives[line-1] = ".byte " + strings.ReplaceAll(m[2], " ", ",0x")[1:]
			}
			return directives
		}
		before := len(refused)
		for _, m := range regexp.MustCompile(`(?m)^[^\t].*f\.s:(\d+)`).FindAllStringSubmatch(string(output), -1) {
			line, _ := strconv.Atoi(m[1])
			refused[line-1] = true
		}
		if len(refused) == before {
			t.Fatalf("%v\n%.2000s", err, output)
		}
	}
}

// TestProcessorAgreesWithExtension runs each instruction at both ends of a page that
// lies between unmapped ones, and off its alignment. It must fault just when the
// interpreter is stuck, and change only what the interpreter does or makes junk of.
func TestProcessorAgreesWithExtension(t *testing.T) {
	needTools(t, "cc")
	var x Extension
	forms := extendedForms(&x)
	directives := encode(t, forms)
	j := newJudge(t, buildHarness(t, preludes, directives))
	var which []int
	var trials []trial
	for i, e := range forms {
		offsets := []int64{0, 1, 8, 16, pageSize - e.Size, pageSize - e.Size + max(e.Alignment, 1), -max(e.Alignment, 1)}
		if e.Size == 0 {
			offsets = offsets[:2]
		}
		if n := len(e.args); n > 0 && e.args[n-1].Class == General {
			offsets = append(offsets, make([]int64, *trialsPerForm)...)
		}
		for _, offset := range offsets {
			if directives[i] != "" {
				which, trials = append(which, i), append(trials, j.extendedTrial(i, offset))
			}
		}
	}
	failed, ran, endings := map[int]bool{}, map[int]bool{}, map[ending]int{}
	for i, result := range j.run(t, trials) {
		e := &forms[which[i]]
		// The processor may lack the instruction, and xgetbv traps on most arguments.
		if result.Ending == aborted || e.text == "XGETBV" || failed[which[i]] {
			continue
		}
		ran[which[i]] = true
		endings[result.Ending]++
		if err := j.compareExtended(&x, e, trials[i], result); err != nil {
			failed[which[i]] = true
			t.Errorf("%s: %v\nbefore: %x", e.text, err, trials[i])
		}
	}
	if len(ran) < 1000 || endings[faulted] < 1000 {
		t.Error("too little was compared")
	}
	t.Logf("%d of %d forms ran: %v", len(ran), len(forms), endings)
}

const pageSize = machine.PageSize

var addressRegisters = []machine.Register{R12, RSI, RDI}

func (j *judge) extendedTrial(form int, offset int64) trial {
	tr := trial{Prelude: j.address("prelude", 0), Form: j.address("form", form)}
	for i := range 24 {
		*tr.word(i) = uint64(edgeOrRandom(j.random, 0))
	}
	for _, r := range addressRegisters {
		tr.Registers[r] = uint64(arenaAddress + offset)
	}
	return tr
}

// A guesser is an interpreter whose junk is integers from a list.
type guesser struct {
	machine.Machine
	guesses []int64
	random  *rand.Rand
}

func (g guesser) Junk() machine.Value { return g.Integer(g.guesses[g.random.IntN(len(g.guesses))]) }

// execute runs an instruction from a trial's state, with guesses for junk if there are any.
func (j *judge) execute(x *Extension, e *extended, before trial, guesses ...int64) (m *interp.Machine, stuck bool) {
	set := x.Set()
	if step := set.Step; guesses != nil {
		set.Step = func(primitives machine.Machine, in *machine.Instruction) {
			step(knower{guesser{primitives, guesses, j.random}, m}, in)
		}
	}
	m = interp.StartAt(&machine.Program{Set: set, Blocks: []machine.Block{{}}}, 0, semantics.JunkRun(j.arena, pageSize), interp.Options{})
	for r, bits := range before.Registers {
		m.SetRegister(machine.Register(r), semantics.Integer(int64(bits)))
	}
	for _, r := range addressRegisters {
		m.SetRegister(r, semantics.Pointer(j.arena.Plus(int64(before.Registers[r]-arenaAddress))))
	}
	for i, bits := range before.Memory {
		m.Store(j.arena.Plus(8*int64(i)), machine.Word, semantics.Integer(int64(bits)))
	}
	m.Execute(j.preludes[0])
	return m, m.Execute(&e.in).Status != interp.Running
}

func (j *judge) compareExtended(x *Extension, e *extended, before, after trial) error {
	m, stuck := j.execute(x, e, before)
	lenient := e.Masked || strings.HasPrefix(e.text, "SHA") // some processors do not insist on its alignment
	if stuck != (after.Ending == faulted) && !(stuck && lenient) {
		return fmt.Errorf("the processor %v, but the interpreter is %v %s", after.Ending, m.Outcome().Status, m.Outcome().Reason)
	} else if stuck {
		return nil
	}
	agrees := func(v semantics.Value, bits uint64) bool {
		return v.Kind == semantics.IsJunk && v.Equal(semantics.Bytes(int64(bits), v.Known)) || v.Kind != semantics.IsJunk && j.bits(experiment{}, v) == bits
	}
	for i := range 24 {
		var got semantics.Value
		if i < 16 {
			got = m.Register(machine.Register(i))
		} else {
			got, _ = m.Load(j.arena.Plus(8*int64(i-16)), machine.Word)
		}
		if !agrees(got, *after.word(i)) {
			return fmt.Errorf("word %d is %v, want %#x", i, got, *after.word(i))
		}
	}
	if n := len(e.args); n > 0 && e.args[n-1].Class == General && m.Register(e.args[n-1].Register).Kind == semantics.IsJunk {
		if err := j.possible(x, e, before, after.Registers[e.args[n-1].Register]); err != nil {
			return err
		}
	}
	for code, setcc := range j.setcc {
		m.Execute(setcc)
		got := m.Register(R13)
		if want := conditionOn(after.Flags, 0, code); got.Known&1 != 0 && byte(got.Integer) != byte(want.Integer) {
			return fmt.Errorf("condition %s is %v, want %v", conditionNames[code][0], got, want)
		}
	}
	return nil
}

// possible checks that some choice of junk gives the processor's result, since the
// checker takes a result made from junk to have bounds.
func (j *judge) possible(x *Extension, e *extended, before trial, result uint64) error {
	if e.Size > 0 && before.Registers[R12] != arenaAddress { // the trial does not say what memory holds there
		return nil
	}
	want := int64(result)
	for try := range 400 {
		m, _ := j.execute(x, e, before, []int64{want, want - 1, 0, 1}[:min(1+try, 4)]...)
		if m.Register(e.args[len(e.args)-1].Register).Equal(semantics.Integer(want)) {
			return nil
		}
	}
	return fmt.Errorf("the result cannot be %#x", result)
}

// A knower is a guesser that tells an untyped machine what a checker might.
type knower struct {
	guesser
	m *interp.Machine
}

func (k knower) Bits(v machine.Value) machine.Value {
	if k.m.Value(v).Kind == semantics.IsJunk {
		return k.Junk()
	}
	return v
}

func (k knower) Address(v machine.Value) machine.Value {
	if place := k.m.Value(v); place.Kind == semantics.IsPlace {
		return k.Integer(arenaAddress + place.Place.Offset)
	}
	return v
}

func (knower) Distance(_, _ machine.Value) (machine.Value, bool) { return 0, false }

func (k knower) Limits(v machine.Value) (least, most int64) {
	n := k.m.Value(v).Integer
	if k.random.IntN(2) == 0 {
		return min(n, k.random.Int64N(2)-1), max(n, 0)
	}
	return n, n
}

// What an untyped machine computes in a roundabout way is what the operation gives.
func TestRestatedResultsAreTheSame(t *testing.T) {
	random, arena := rand.New(rand.NewPCG(1, 1)), semantics.Path(formulae.NewAtom("arena"))
	set := *Set
	m := interp.StartAt(&machine.Program{Set: &set, Blocks: []machine.Block{{}}}, 0, semantics.JunkRun(arena, 8), interp.Options{})
	m.SetRegister(RAX, semantics.Pointer(arena))
	set.Step = func(primitives machine.Machine, _ *machine.Instruction) {
		k := knower{guesser{primitives, []int64{int64(random.Uint64())}, random}, m}
		u, width := &untyped{k, k}, machine.Width(1<<random.IntN(4))
		op := [...]machine.Op{machine.And, machine.ShiftRight, machine.MulHighUnsigned}[random.IntN(3)]
		a, b := edgeOrRandom(random, width), edgeOrRandom(random, width)
		if op == machine.ShiftRight {
			b &= 63
		} else if random.IntN(2) == 0 {
			b = (1<<random.IntN(64) - 1) << random.IntN(12)
		}
		if got, want := m.Value(u.Compute(op, width, k.Integer(a), k.Integer(b))), op.Apply(width, a, b); !got.Equal(semantics.Integer(want)) {
			t.Fatalf("operation %d on %d bytes of %#x and %#x gives %v, want %#x", op, width, a, b, got, want)
		}
		either := u.Compute(machine.Or, width, k.Offset(k.Register(RAX), a), k.Offset(k.Register(RAX), b))
		if got := m.Value(either); got.Integer&31 != (a|b)&31 {
			t.Fatalf("or of the addresses at %#x and %#x gives %v", a, b, got)
		}
	}
	for range 20_000 {
		if outcome := m.Execute(&machine.Instruction{Opcode: opExtended}); outcome.Status != interp.Running {
			t.Fatal(outcome.Reason)
		}
	}
}
