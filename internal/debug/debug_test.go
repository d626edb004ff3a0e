package debug

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

func read(t *testing.T, text string) *talcheck.Program {
	if strings.HasSuffix(text, ".tal") {
		data, err := os.ReadFile("../../examples/" + text)
		if err != nil {
			t.Fatal(err)
		}
		text = string(data)
	}
	program, diagnostics := talcheck.Read(t.Context(), diag.NewSource("test.tal", []byte(text)))
	if program == nil {
		t.Fatal(diagnostics)
	}
	return program
}

func TestGoingBackRestoresEveryState(t *testing.T) {
	for _, name := range []string{"tutorial/dangling.tal", "factorial.tal", "hello.tal"} {
		s := New(read(t, name))
		var states []State
		var memories []string
		for step := int64(0); len(states) == 0 || !states[len(states)-1].Done; step++ {
			s.Seek(t.Context(), step)
			states, memories = append(states, s.State()), append(memories, s.machine.Memory().String())
		}
		for step := len(states) - 1; step >= 0; step-- {
			if s.Seek(t.Context(), int64(step)); s.State() != states[step] || s.machine.Memory().String() != memories[step] || s.State().Step != int64(step) {
				t.Fatalf("%s, step %d: got %v, want %v", name, step, s.State(), states[step])
			}
		}
	}
}

func TestContinueComesBackFromALoop(t *testing.T) {
	s := New(read(t, "machine minikam\nmain:\n jmp main\n"))
	if s.Continue(t.Context(), 1000); s.State() != (State{Step: 1000, Line: 3, Text: "jmp main", Status: "running"}) {
		t.Error(s.State())
	}
}

func TestARunawayStackIsStopped(t *testing.T) {
	s := New(read(t, "machine minikam\nmain:\n immed1 1\n push\n jmp main\n"))
	if s.Continue(t.Context(), continueLimit); !s.State().Done || !strings.Contains(s.State().Status, "8 MiB") {
		t.Error(s.State())
	}
}

// Each pair is a command and its answer.
func TestCommands(t *testing.T) {
	const twoRegions = "machine minikam\ndef seven(p:P) = p[S(7)]\nmain:\n letRgnInf\n alloc 1\n swap\n letRgnInf\n alloc 1\n swap\n immed1 7\n store 0\nend:\n halt\n"
	for program, dialogue := range map[string][][2]string{
		twoRegions: {
			{"holds exists l:N. sp[S(stack.(l+1))] * stack[more< :: l[_]]", "yes, of the whole memory"},
			{"holds acc1[int]", "no"},
			{"back", "step 0, before line 4: letRgnInf"},
			{"break end", "break before line 13"},
			{"b 5", "break before line 5, 13"},
			{"c", "step 1, before line 5: alloc 1"},
			{"formula", "acc1[S(r)] * acc2[_] * sp[S(stack.(l+1))] * stack[more< :: l[_]] * region(r)"},
			{"clear 5", "break before line 13"},
			{"c", "step 8, before line 13: halt"},
			{"print [acc2]", "r2.a1 = 7"},
			{"print r1.a1", "r1.a1 = junk"},
			{"holds seven(r2.a1) * region(r2)", "yes, of a part of the memory"},
			{"holds seven(r1.a1)", "no"},
			{"holds r2.a1[int] * r2.a1[int]", "no"},
			{"print [acc1]", "error: acc1 holds 7, which is no place"},
			{"print r1.(a1+1)", "error: the memory has no cell at r1.(a1+1)"},
			{"print 7", "error: expected a place, such as a register, stack.(l-1) or [sp+1]"},
			{"print", "error: print needs a place"},
			{"step many", `error: "many" is no number of steps`},
			{"break 99", "error: there is no instruction from line 99 on"},
			{"contnue", `error: unknown command "contnue"; did you mean continue?`},
			{"step 100", "step 9, halted with 7"},
			{"back 2", "step 7, before line 11: store 0"},
		},
		"machine x86\nproc main\n ensures { rax[int] }\n push 300\n pop rax\n ret\nend\n": {
			{"s", "step 1, before line 5: pop rax"},
			{"p [rsp]", "l-16 = 300"},
			{"holds exists p:N. rsp[S(p)] * p[char]", "no"},
			{"holds exists p:N. rsp[S(p)] * p[u8(44), u8(1)]", "yes, of a part of the memory"},
			{"c", "step 3, halted with 300"},
		},
	} {
		var out strings.Builder
		c := NewConsole(read(t, program), talcheck.Options{}, &out)
		for _, exchange := range dialogue {
			out.Reset()
			if err := c.Do(t.Context(), exchange[0]); err != nil {
				out.WriteString("error: " + err.Error())
			}
			if diff := cmp.Diff(exchange[1], strings.TrimSpace(out.String())); diff != "" {
				t.Errorf("%s: %s", exchange[0], diff)
			}
		}
	}
}
