package link_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/link"
)

// outcome checks and links files, and returns the first fault, or main's result.
func outcome(t *testing.T, texts ...string) string {
	var programs []*talcheck.Program
	for i, text := range texts {
		p, diagnostics := talcheck.Read(t.Context(), diag.NewSource(fmt.Sprint("file", i), []byte("machine x86\n"+text)))
		if p != nil {
			diagnostics, _ = p.Check(t.Context(), talcheck.Options{})
		}
		if len(diagnostics) > 0 {
			t.Fatalf("file %d is faulty by itself: %v", i, diagnostics)
		}
		programs = append(programs, p)
	}
	linked, faults := talcheck.Link(programs, link.Options{})
	if linked != nil && linked.Code.Main < 0 {
		return "linked"
	}
	var result int64
	if linked != nil {
		result, faults, _ = linked.Run(t.Context(), interp.Options{})
	}
	if faults != nil {
		return fmt.Sprintf("%s %s:%d", faults[0].Code, faults[0].Source.Name, faults[0].Source.Line(faults[0].Pos))
	}
	return fmt.Sprint(result)
}

func TestLink(t *testing.T) {
	const (
		byteOf  = "proc f requires { rdi[int] } ensures { rax[char] }\n movzx eax, dil\n ret\nend"
		callF   = "\nproc main ensures { rax[int] }\n mov edi, 300\n jmp f\nend"
		list    = "def list(p:P) = [p == nil] | exists a:N, q:P. [p == a] * a[int, S(q)] * list(q)\n"
		onList  = "proc f forall p:P. requires { rdi[S(p)] * list(p) } ensures { list(p) }"
		counter = "export n, f\ndata n = int(5)\ndef state = n[int]\nproc f requires { state } ensures { state }\n lea rax, [rip+n]\n inc qword ptr [rax]\n ret\nend"
		useN    = "\nproc main requires { n[int] } ensures { rax[int] * top }\n push offset n\n call f\n pop rax\n mov rax, [rax]\n ret\nend"
		importF = "\nextern proc f requires { n[int] } ensures { n[int] }"
		refused = "E703 file1:2"
	)
	for _, c := range []struct{ name, exporter, importer, want string }{
		{"the same type", byteOf, "extern proc f requires { rdi[int] } ensures { rax[char] }" + callF, "44"},
		{"a weaker type", byteOf, "extern proc f requires { rdi[S(300)] * rsi[_] } ensures { rax[int] }" + callF, "44"},
		{"a frame", byteOf, "extern proc f forall p:N. requires { rdi[int] * p[int] } ensures { p[int] }", "linked"},
		{"a finite proc as a guarded one", "proc f stack { 64 }\n ret\nend", "extern proc f", "linked"},
		{"a label", "export f\nf: { rax[int] * top }\n ud2", "extern f: { rax[bool] * top }", "linked"},
		{"a recursive definition", list + onList + "\n ret\nend", list + "extern " + onList, "linked"},
		{"writable data", counter, "extern data n = array(1, int)" + importF + useN, "6"},
		{"part of a constant", "export k\nconst k = u8(1, 2, 3)", "extern const k = array(2, u8)", "linked"},
		{"a fault in the other file", "proc f ensures { rax[int] }\n\n\n ud2\nend", "extern proc f ensures { rax[int] }" + callF, "E402 file0:5"},

		{"too little is required", byteOf, "extern proc f ensures { rax[char] }", refused},
		{"too much is ensured", byteOf, "extern proc f requires { rdi[int] } ensures { rax[bool] }", refused},
		{"a foreign name that is exported", byteOf, "foreign proc f", refused},
		{"a guarded proc as a finite one", "proc f\n ret\nend", "extern proc f stack { 64 }", refused},
		{"too little stack", "proc f stack { 64 }\n ret\nend", "extern proc f stack { 56 }", refused},
		{"a register that is not saved", "proc f ensures { rbx[_] }\n ret\nend", "extern proc f", refused},
		{"definitions that differ", list + onList + "\n ret\nend", strings.Replace(list, "a[int", "a[_", 1) + "extern " + onList, "E703 file1:3"},
		{"definitions that differ further down", "def a = b\ndef b = rdi[int]\nproc f requires { a }\n ret\nend", "def a = b\ndef b = rdi[_]\nextern proc f requires { a }", "E703 file1:4"},
		{"private data of the same name", counter, "data n = int(0)" + importF + useN, "E703 file1:3"},
		{"more data than there is", counter, "extern data n = array(2, int)", refused},
		{"another initial value", counter, "extern data n = int(4)", refused},
		{"more of a constant than there is", "export k\nconst k = u8(1, 2, 3)", "extern const k = array(4, u8)", refused},
		{"writable data as a constant", counter, "extern const n = array(1, int)", refused},
		{"data as code", counter, "extern n: { false }", refused},
		{"code as data", byteOf, "extern const f = array(1, u8)", refused},
		{"no export", byteOf, "extern proc g", "E701 file1:2"},
		{"a private proc", "export g\n" + byteOf + "\nproc g\n ret\nend", "extern proc f requires { rdi[int] }", "E701 file1:2"},
		{"two exports", byteOf, byteOf, "E702 file1:2"},
		{"two mains", "main:\n ud2", "main:\n ud2", "E702 file1:2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := outcome(t, c.exporter, c.importer); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
