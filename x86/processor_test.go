package x86

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
)

var trialsPerForm = flag.Int("trials", 40, "how many times the processor runs each form")

// A prelude runs before each form, to set the flags.
var preludes = []string{"cmp r14, r15", "add r14b, r15b", "and r14d, r15d", "sub r14w, r15w"}

// TestProcessorAgrees runs every form on the processor and in the interpreter,
// and compares registers, memory, all sixteen conditions and how the step ends.
func TestProcessorAgrees(t *testing.T) {
	needTools(t, "cc")
	forms := Forms()
	j := newJudge(t, buildHarness(t, preludes, forms))
	var experiments []experiment
	var trials []trial
	for i, text := range forms {
		in, n := j.parse(text), *trialsPerForm
		if strings.Contains(text, "div") {
			n *= 25 // few triples of operands are near the edge of a fault
		}
		for range n {
			e := experiment{form: i, in: in, prelude: j.random.IntN(len(preludes)), seed: j.random.Uint64()}
			experiments, trials = append(experiments, e), append(trials, j.trial(e))
		}
	}
	failed, endings := map[int]bool{}, map[ending]int{}
	for i, result := range j.run(t, trials) {
		e := experiments[i]
		endings[result.Ending]++
		if err := j.compare(e, result); err != nil && !failed[e.form] {
			failed[e.form] = true
			t.Errorf("%s; %s: %v\nbefore: %x", preludes[e.prelude], forms[e.form], err, trials[i])
		}
	}
	if len(endings) != 4 {
		t.Error("some way of ending was never seen")
	}
	t.Logf("%d forms, %d trials: %v", len(forms), len(trials), endings)
}

// An experiment is a form, and what decides the state in which it starts.
type experiment struct {
	form, prelude int
	in            *machine.Instruction
	seed          uint64
}

type judge struct {
	harness
	t        *testing.T
	random   *rand.Rand
	arena    semantics.Place
	blank    *interp.Machine
	preludes []*machine.Instruction
	setcc    [16]*machine.Instruction
}

const blockL = 1

func newJudge(t *testing.T, h harness) *judge {
	j := &judge{harness: h, t: t, random: rand.New(rand.NewPCG(1, 1)), arena: semantics.Path(formulae.NewAtom("arena"))}
	program := &machine.Program{Set: Set, Blocks: []machine.Block{{Name: "main"}, blockL: {Name: "L"}}}
	j.blank = interp.StartAt(program, 0, semantics.JunkRun(j.arena, 8*int64(len(trial{}.Memory))), interp.Options{})
	for _, text := range preludes {
		j.preludes = append(j.preludes, j.parse(text))
	}
	for code, names := range conditionNames {
		j.setcc[code] = j.parse("set" + names[0] + " r13b")
	}
	return j
}

func (j *judge) parse(text string) *machine.Instruction {
	in := new(machine.Instruction)
	if label, err := parse(text, in); err != nil {
		j.t.Fatalf("%s: %s", text, err.Message)
	} else if label != "" {
		in.Immediate = blockL
	}
	return in
}

// start returns the registers and then the words of memory. They hold integers,
// but for what the instruction needs to be an address.
func (j *judge) start(e experiment) (values [24]semantics.Value) {
	random := rand.New(rand.NewPCG(e.seed, 0))
	for i := range values {
		values[i] = semantics.Integer(edgeOrRandom(random, e.in.Operands[random.IntN(2)].Width))
	}
	switch definitions[e.in.Opcode].name {
	case "jmp", "call", "ret":
		target := semantics.Code(semantics.Label{Name: "L", Block: blockL})
		for i := range values {
			if i <= int(RCX) || i >= 16 {
				values[i] = target
			}
		}
	case "lea":
		values[RSP] = semantics.Pointer(j.arena)
		return values
	}
	values[RBX], values[RBP] = semantics.Pointer(j.arena.Plus(24)), semantics.Pointer(j.arena.Plus(40))
	values[RSP], values[RSI] = semantics.Pointer(j.arena.Plus(32)), semantics.Integer(random.Int64N(3))
	return values
}

// edgeOrRandom favours integers whose low bytes are at an edge of their range.
func edgeOrRandom(random *rand.Rand, width machine.Width) int64 {
	if width == 0 {
		width = 1 << random.IntN(4)
	}
	noise, sign := int64(random.Uint64()), int64(1)<<(bitsIn(width)-1)
	n := [...]int64{0, 0, -1, -1, 1, sign, sign - 1, sign + noise%3, noise % 70, noise, noise, noise >> random.IntN(64)}[random.IntN(12)]
	if random.IntN(2) == 0 {
		n ^= int64(random.Uint64()) << bitsIn(width)
	}
	return n
}

func (j *judge) trial(e experiment) trial {
	tr := trial{Prelude: j.address("prelude", e.prelude), Form: j.address("form", e.form)}
	for i, v := range j.start(e) {
		*tr.word(i) = j.bits(e, v)
	}
	return tr
}

// word numbers the registers and then the words of memory.
func (tr *trial) word(i int) *uint64 {
	if i < 16 {
		return &tr.Registers[i]
	}
	return &tr.Memory[i-16]
}

// bits returns the processor's form of a value.
func (j *judge) bits(e experiment, v semantics.Value) uint64 {
	switch {
	case v.Kind == semantics.IsPlace:
		return arenaAddress + uint64(v.Place.Offset)
	case v.Kind == semantics.IsLabel && v.Label.Block == blockL:
		return j.symbols["L"]
	case v.Kind == semantics.IsLabel:
		return j.address("next", e.form)
	}
	return uint64(v.Integer)
}

func (j *judge) interpret(e experiment) (*interp.Machine, ending) {
	m := j.blank.Clone()
	for i, v := range j.start(e) {
		if i < 16 {
			m.SetRegister(machine.Register(i), v)
		} else {
			m.Store(j.arena.Plus(8*int64(i-16)), machine.Word, v)
		}
	}
	m.Execute(j.preludes[e.prelude])
	status := m.Execute(e.in).Status
	switch block, _ := m.Position(); {
	case status == interp.Aborted:
		return m, aborted
	case status != interp.Running:
		return m, faulted
	case block == blockL:
		return m, jumped
	}
	return m, wentOn
}

func (j *judge) compare(e experiment, want trial) error {
	m, end := j.interpret(e)
	if end != want.Ending {
		return fmt.Errorf("the processor %v, but the interpreter %v: %s", want.Ending, end, m.Outcome().Reason)
	} else if end >= aborted {
		return nil
	}
	lenient := computesOnAddress(e.in)
	for i := range 24 {
		var got semantics.Value
		if i < 16 {
			got = m.Register(machine.Register(i))
		} else {
			got, _ = m.Load(j.arena.Plus(8*int64(i-16)), machine.Word)
		}
		bits := *want.word(i)
		if got.Kind == semantics.IsJunk && lenient {
			bits = uint64(semantics.Bytes(int64(bits), got.Known).Integer)
		}
		if j.bits(e, got) != bits || got.Kind == semantics.IsJunk && !lenient {
			return fmt.Errorf("word %d is %v, want %#x", i, got, *want.word(i))
		}
	}
	if name := definitions[e.in.Opcode].name; lenient || name == "call" || name == "ret" {
		return nil
	}
	for code, setcc := range j.setcc {
		m.Execute(setcc)
		got, expected := m.Register(R13), conditionOn(want.Flags, undefinedFlags(e.in), code)
		if got = semantics.Bytes(got.Integer, got.Known&1); !got.Equal(expected) {
			return fmt.Errorf("condition %s is %v, want %v", conditionNames[code][0], got, expected)
		}
	}
	return nil
}

// computesOnAddress reports whether a pointer is an operand. Then junk may come
// out, and the flags depend on where memory lies.
func computesOnAddress(in *machine.Instruction) bool {
	return definitions[in.Opcode].name == "lea" && (in.Base == RSP || in.Operands[1].Kind == machine.Label) ||
		slices.ContainsFunc(in.Operands[:], func(o machine.Operand) bool {
			return o.Kind == machine.InRegister && (o.Register == RSP || o.Register == RBX)
		})
}

// The flags' bits in the processor.
const cf, pf, zf, sf, of = 1 << 0, 1 << 2, 1 << 6, 1 << 7, 1 << 11

// undefinedFlags returns the flags that an instruction must leave as junk.
func undefinedFlags(in *machine.Instruction) (flags uint64) {
	name, bits := definitions[in.Opcode].name, bitsIn(in.Operands[0].Width)
	byCL, count := in.Operands[1].Kind == machine.InRegister, in.Immediate%max(bits, 32)
	switch name {
	case "mul", "imul":
		return sf | zf | pf
	case "div", "idiv":
		return cf | of | sf | zf | pf
	case "shl", "sal", "shr", "sar", "rol", "ror":
		if byCL && name[0] == 's' {
			flags |= sf | zf | pf
		}
		if byCL || count > 1 {
			flags |= of
		}
		if byCL || count >= bits && name[0] == 's' && name != "sar" {
			flags |= cf
		}
	}
	return flags
}

// conditionOn returns the byte that setcc writes.
func conditionOn(flags, undefined uint64, code int) semantics.Value {
	read := [...]uint64{of, cf, zf, cf | zf, sf, pf, sf | of, sf | of | zf}[code/2]
	if read&undefined != 0 {
		return semantics.Junk
	}
	holds := flags&read != 0
	if read&(sf|of) == sf|of {
		holds = (flags&sf != 0) != (flags&of != 0) || flags&read&zf != 0
	}
	if holds == (code%2 == 0) {
		return semantics.Bytes(1, 1)
	}
	return semantics.Bytes(0, 1)
}
