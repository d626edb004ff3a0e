package native_test

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/link"
	"github.com/talcheck/tal/talcheck/native"
)

func checked(t *testing.T, text string) *talcheck.Program {
	t.Helper()
	p, diagnostics := talcheck.Read(t.Context(), diag.NewSource(t.Name(), []byte(text)))
	if p != nil {
		diagnostics, _ = p.Check(t.Context(), talcheck.Options{})
	}
	if diag.Status(diagnostics) != diag.Accepted {
		t.Fatalf("%v in\n%s", diagnostics, text)
	}
	return p
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path string, data []byte) string {
	if err := os.WriteFile(path, data, 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// build returns the path of what it built.
func build(t *testing.T, p *machine.Program, kind native.Kind) string {
	data, err := native.Build(t.Context(), p, kind)
	if errors.Is(err, native.ErrNoCompiler) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return write(t, filepath.Join(t.TempDir(), "built.o"), data)
}

// withC returns the path of an executable, made of p and some C that has p's header.
func withC(t *testing.T, p *machine.Program, c string) string {
	object := build(t, p, native.Object)
	header, err := native.Header(p)
	if err != nil {
		t.Fatal(err)
	}
	source := write(t, object+".c", append(header, c...))
	if messages, err := exec.Command("cc", "-Wall", "-Werror", "-Wl,--fatal-warnings", "-o", object+".exe", source, object).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, messages)
	}
	return object + ".exe"
}

func execute(t *testing.T, path string, args ...string) (status int, output string) {
	command := exec.Command(path, args...)
	data, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), string(data)
}

// Every x86 program with a result goes into one executable, whose argument picks one.
func TestResults(t *testing.T) {
	resultMark, pageMark := regexp.MustCompile(`RESULT (-?\d+)`), regexp.MustCompile(`(?m)^; --- .*\n`)
	var programs []*talcheck.Program
	var results []int64
	var declarations, table string
	for _, pattern := range []string{"testdata/cases/x86/*/*.tal", "testdata/programs/*.tal", "examples/*.tal"} {
		paths, _ := filepath.Glob("../../" + pattern)
		for _, path := range paths {
			pages := pageMark.Split(read(t, path), -1)
			for i, text := range pages {
				if i > 0 {
					text = pages[0] + text
				}
				mark := resultMark.FindStringSubmatch(text)
				if mark == nil || i == 0 && len(pages) > 1 || !strings.Contains(text, "machine x86") || strings.Contains(text, "; ERROR") {
					continue
				}
				p, name := checked(t, text), fmt.Sprint("program", len(programs))
				for block := range p.Blocks {
					if b := &p.Blocks[block]; b.Defined() {
						b.Linkage = machine.Private
					}
				}
				entry := &p.Blocks[p.Main]
				entry.Name, entry.Linkage, entry.Contract, p.Main = name, machine.Exported, nil, -1
				result, _ := strconv.ParseInt(mark[1], 10, 64)
				programs, results = append(programs, p), append(results, result)
				declarations, table = declarations+"int64_t "+name+"(void);\n", table+name+","
			}
		}
	}
	linked, faults := talcheck.Link(programs, link.Options{})
	if linked == nil || len(programs) < 30 {
		t.Fatal(len(programs), "programs", faults)
	}
	executable := withC(t, linked.Code, "#include <stdio.h>\n#include <stdlib.h>\n"+declarations+
		"int64_t (*programs[])(void) = {"+table+"};\n"+
		`int main(int n, char **args) { int64_t result = programs[atoi(args[1])](); printf("=%ld", result); return result; }`)
	for i, want := range results {
		if status, output := execute(t, executable, strconv.Itoa(i)); status != int(uint8(want)) || !strings.HasSuffix(output, fmt.Sprint("=", want)) {
			t.Errorf("got status %d and %q, want %d from\n%s", status, output, want, programs[i].Source.Text)
		}
	}
}

func TestCallFromC(t *testing.T) {
	p := checked(t, read(t, "../../examples/modules/vector.tal"))
	header, _ := native.Header(p.Program)
	if want := "\nint64_t sum(const int64_t *, int64_t);\n"; !strings.Contains(string(header), want) {
		t.Errorf("the header lacks %q:\n%s", want, header)
	}
	if status, _ := execute(t, withC(t, p.Program, "int main(void) { const int64_t a[] = {30, 10, 2}; return sum(a, 3); }")); status != 42 {
		t.Errorf("got %d, want 42", status)
	}
}

func TestHeaderLeavesOutWhatCCannotCall(t *testing.T) {
	p := checked(t, "machine x86\nproc double\n ret\nend\nproc f requires { r10[int] }\n ret\nend\n"+
		"proc g ensures { rbx[_] }\n ret\nend\nproc h forall p:N. requires { rdx[S(p)] * p[u32] } ensures { rax[S(p)] * p[_] * top }\n ud2\nend")
	header, _ := native.Header(p.Program)
	got := regexp.MustCompile(`(?m)^[^/#].*;$`).FindAllString(strings.ReplaceAll(string(header), "\n\n", "\n"), -1)
	if diff := cmp.Diff([]string{"void *h(int64_t, int64_t, uint32_t *);"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestStops(t *testing.T) {
	const killed = -1
	const deeper = "\ndeeper: forall l:N. { rsp[S(l)] * (more< :: l[int]) * top }\n push 0\n jmp deeper"
	for _, c := range []struct {
		name, text, says string
		status           int
	}{
		{"ud2", "main:\n ud2", "ud2", native.StatusAborted},
		{"the first stack", "main:\n push 0\n jmp deeper" + deeper, "guard page", native.StatusGuardPage},
		{"a static stack", "data before = junk(65536)\ndata s = more<(4096) :: int(0)\nmain:\n mov rbx, rsp\n lea rsp, [rip+s]\n" +
			strings.Repeat(" sub rsp, 2040\n push 0\n", 3) + " ud2", "guard page", native.StatusGuardPage},
		{"a static heap", "data h = int(0) :: more>(8)\ndata after = junk(65536)\nmain:\n lea rax, [rip+h]\n mov byte ptr [rax+4096], 1\n ud2", "guard page", native.StatusGuardPage},
		{"a fault elsewhere", "foreign proc labs requires { rdi[S(0)] } ensures { exists q:N. rax[S(q)] * q[int] }\n" +
			"proc main\n ensures { rax[int] * top }\n push 0\n xor edi, edi\n call labs\n mov rax, [rax]\n ud2\nend", "", killed},
		{"a proc named like libc's", "proc __libc_start_main\n ud2\nend\nproc main ensures { rax[int] }\n mov eax, 259\n ret\nend", "", 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			status, output := execute(t, build(t, checked(t, "machine x86\n"+c.text).Program, native.Executable))
			if status != c.status || !strings.Contains(output, c.says) {
				t.Errorf("got %d and %q, want %d and %q", status, output, c.status, c.says)
			}
		})
	}
}

func TestNothingIsBothWritableAndExecutable(t *testing.T) {
	file, err := elf.Open(build(t, checked(t, read(t, "../../examples/coroutines.tal")).Program, native.Executable))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_GNU_STACK }) {
		t.Error("nothing says that the stack is not executable")
	}
	for _, segment := range file.Progs {
		if segment.Flags&elf.PF_W != 0 && segment.Flags&elf.PF_X != 0 {
			t.Errorf("%v is %v", segment.Type, segment.Flags)
		}
	}
}

func TestStackUses(t *testing.T) {
	p := checked(t, `machine x86
foreign proc outside
extern proc small stack { 40 }
proc leaf
	push rbp
	mov rbp, rsp
	sub rsp, 20
	and rsp, -16
	leave
	ret
end
proc caller requires { rdi[int] }
	test rdi, rdi
	jz leaf
	sub rsp, 24
	call leaf
	add rsp, 24
	ret
end
proc spin
	jmp spin
end
proc imports
	push rax
	call small
	pop rax
	ret
end
proc recurs
	push rax
	call recurs
	ud2
end
proc above
	jmp recurs
end
proc leaves
	jmp outside
end
proc indirect requires { rdi[code { top }] }
	call rdi
end
proc declared requires { rdi[code { top }] } stack { 24 }
	call rdi
end
proc grows
	push 0
	jmp deeper
end
deeper: forall l:N. { rsp[S(l)] * (more< :: l[int]) * top }
	push 0
	jmp deeper`)
	want := []native.StackUse{
		{Proc: "leaf", Bytes: 40}, {Proc: "caller", Bytes: 72}, {Proc: "spin"}, {Proc: "imports", Bytes: 56},
		{Proc: "recurs", Unbounded: "recursion through recurs"},
		{Proc: "above", Unbounded: "recursion through recurs"},
		{Proc: "leaves", Unbounded: "a call of outside, which is outside the program"},
		{Proc: "indirect", Unbounded: "an indirect call or jump"},
		{Proc: "declared", Bytes: 24},
		{Proc: "grows", Unbounded: "a loop that pushes, at deeper"},
	}
	if diff := cmp.Diff(want, native.StackUses(p.Program)); diff != "" {
		t.Error(diff)
	}
}
