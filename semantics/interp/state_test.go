package interp_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
)

func TestBytesAgreeWithMemory(t *testing.T) {
	random, program := rand.New(rand.NewPCG(3, 4)), read(t, flat("ret"))
	base := semantics.Path(formulae.NewAtom("p")).Plus(-13)
	want := semantics.Join(interp.Start(program, interp.Options{}).Memory(), semantics.JunkRun(base, 32))
	m := interp.StartAt(program, 0, want, interp.Options{})
	for range 3000 {
		p, width := base.Plus(random.Int64N(25)), min(machine.Word, 1<<random.IntN(5))
		got, _ := m.Load(p, width)
		if due, _ := want.Read(p, int64(width)); !got.Equal(due) && (width > 1 || got.Kind != due.Kind || got.Kind != semantics.IsJunk) {
			t.Fatalf("read %v from %d bytes at %v of\n%v", got, width, p, want)
		}
		v := []semantics.Value{semantics.Bytes(random.Int64(), uint8(random.Uint32())), semantics.Integer(-random.Int64()), semantics.Pointer(p)}[random.IntN(3)]
		m.Store(p, width, v)
		cell := semantics.NarrowCell(p, int64(width), v)
		want = semantics.Join(want.Without(cell), cell)
		// Each form of the state must lead back to the same state.
		switch random.IntN(8) {
		case 0:
			m = interp.StartAt(program, 0, m.Memory(), interp.Options{})
		case 1:
			m = interp.StartAt(program, 0, want, interp.Options{})
		case 2:
			m, _ = m.Clone(), m.Store(p, width, semantics.Live)
		}
	}
}

func TestClonesRunApart(t *testing.T) {
	m := interp.Start(read(t, kam("letRgnInf / push / alloc 2 / swap / immed1 5 / store 1 / pop / endRgnInf / immed1 1 / halt")), interp.Options{})
	for range 6 {
		m.Step()
	}
	if got := m.Clone().Run(t.Context()); got.Status != interp.Halted {
		t.Errorf("the clone ends with %+v", got)
	}
	want := `acc1           5
acc2           &r1.a1
sp             &stack.l
r1             live
r1.a1          junk
r1.(a1+1)      5
r1.a2..        junk, endless
r1.next        &r1.a2
..stack.(l-1)  junk, endless
stack.l        &r1
`
	if got := m.Memory().String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// TestSamplesKeepTheirAnnotations joins the enumerator, the interpreter and
// satisfaction: from states of each annotation, a safe sample does not get
// stuck, and arrives only at labels whose annotations it may fit.
func TestSamplesKeepTheirAnnotations(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/cases/*/*/ok_*.tal")
	var verdicts [3]int
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(text), "ref(") {
			continue
		}
		program := read(t, string(text))
		model := semantics.Model{Dialect: program.Set.Dialect, Program: program, Bounds: semantics.Bounds{Tries: 25}}
		for block, b := range program.Blocks {
			if b.Type == nil {
				continue
			}
			states := 0
			try := func(state semantics.State, _ semantics.Verdict) bool {
				states++
				m := interp.StartAt(program, block, state.Memory, interp.Options{Steps: 30})
				if len(m.Memory().Without(state.Memory))+len(state.Memory.Without(m.Memory())) > 0 {
					t.Fatalf("%s: a machine started from\n%vhas\n%v", file, state, m.Memory())
				}
				for m.Outcome().Status == interp.Running {
					var due semantics.Closure
					outcome := m.Step()
					switch at, index := m.Position(); {
					case outcome.Status == interp.Stuck:
						t.Fatalf("%s: %s %s, from\n%v", file, lineAt(string(text), outcome.Pos), outcome.Reason, state)
					case outcome.Status == interp.Left:
						due = *outcome.Label.Annotation
					case index == 0 && program.Blocks[at].Type != nil:
						due.Formula = program.Blocks[at].Type.Body()
					default:
						continue
					}
					v := model.Fits(m.Memory(), due)
					if verdicts[v]++; v == semantics.No || v == semantics.Unknown && outcome.Status == interp.Left {
						t.Fatalf("%s: %v that %v fits\n%vfrom\n%v", file, v, due.Formula, m.Memory(), state)
					}
				}
				return true
			}
			model.Enumerate(nil, b.Type.Body())(try)
			model.Sample(nil, b.Type.Body(), rand.New(rand.NewPCG(5, 6)))(try)
			if states == 0 {
				t.Errorf("%s: %s has no states", file, b.Name)
			}
		}
	}
	if t.Logf("no, unknown, yes: %v", verdicts); verdicts[semantics.Yes] == 0 {
		t.Error("no annotation was confirmed")
	}
}

func TestZeroedDataCostsNothingUntilItIsWritten(t *testing.T) {
	program := read(t, flat("lea rax, [rip+big] / mov byte ptr [rax+5003], 7 / mov rcx, [rax+70001] / mov rax, [rax+5001] / add rax, rcx / ret")+
		"data big = u8(1) :: array(1000000000, u8) :: junk(100)\n")
	m := interp.Start(program, interp.Options{Memory: 1 << 16})
	if got := m.Run(t.Context()); got.Status != interp.Halted || got.Result != 7<<16 {
		t.Fatalf("got %+v", got)
	}
	again := interp.StartAt(program, program.Main, m.Memory(), interp.Options{})
	memory, big := again.Memory(), semantics.Path(program.Statics()[0].Atom)
	for offset, want := range map[int64]string{0: "1", 4999: "30064771072", 5052: "0", 123456789: "0", 999999993: "0", 999999994: "0x??00000000000000"} {
		if got, _ := memory.Read(big.Plus(offset), 8); got.String() != want {
			t.Errorf("at %d: got %v, want %s", offset, got, want)
		}
	}
}
