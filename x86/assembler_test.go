package x86

import (
	"bytes"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/semantics/machine/machinetest"
)

// needTools skips a test unless the programs are there to make amd64 ELF files.
func needTools(t *testing.T, programs ...string) {
	t.Helper()
	if runtime.GOARCH != "amd64" || runtime.GOOS != "linux" {
		t.Skip("no amd64 Linux toolchain on this machine")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("no amd64 toolchain: %v", err)
		}
	}
}

// assemble returns the bytes of each line, padded to 16. A warning is a failure.
func assemble(t *testing.T, lines []string) [][]byte {
	t.Helper()
	object := filepath.Join(t.TempDir(), "lines.o")
	as := exec.Command("as", "--fatal-warnings", "-o", object)
	as.Stdin = strings.NewReader(".intel_syntax noprefix; L: " + strings.Join(lines, " ; .balign 16, 0\n") + " ; .balign 16, 0\n")
	if output, err := as.CombinedOutput(); err != nil {
		for _, message := range strings.Split(string(output), "\n") {
			var n int
			if _, err := fmt.Sscanf(message, "{standard input}:%d:", &n); err == nil {
				t.Errorf("%s\n\t%s", lines[n-1], message)
			}
		}
		t.Fatalf("as: %v", err)
	}
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	code, err := file.Section(".text").Data()
	if err != nil || len(code) != 16*len(lines) {
		t.Fatalf("%d bytes for %d lines: %v", len(code), len(lines), err)
	}
	return slices.Collect(slices.Chunk(code, 16))
}

// What Parse accepts, GNU as accepts, and it encodes the formatted text alike.
func TestAssemblerAgrees(t *testing.T) {
	needTools(t, "as")
	written := slices.Concat(Forms(), randomInstructions(400_000))
	for _, pair := range spellings {
		written = append(written, pair[0])
	}
	formatted := make([]string, len(written))
	for i, text := range written {
		formatted[i] = machinetest.RoundTrip(t, Set, text)
	}
	want, got := assemble(t, written), assemble(t, formatted)
	for i := range written {
		if !bytes.Equal(got[i], want[i]) {
			t.Errorf("%q is % x, but is read as %q, which is % x", written[i], want[i], formatted[i], got[i])
		}
	}
	t.Logf("%d instructions", len(written))
}

// randomInstructions puts mnemonics and operands together blindly, and returns
// the attempts that Parse accepts.
func randomInstructions(attempts int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var names, registers, accepted []string
	for name, m := range mnemonics() {
		if m.condition == 0 || m.condition == 7 {
			names = append(names, name)
		}
	}
	for name := range registerOperands() {
		registers = append(registers, name)
	}
	integer := func() string {
		return pick("", "", "-") + pick("0", "1", "8", "127", "128", "129", "255", "256", "0x7fff", "0x8000", "0xffff", "65536",
			"0x7fffffff", "0x80000000", "0xffffffff", "0x100000000", "0xffffffff80000000", "0xffffffffffffffff")
	}
	term := func() string {
		r := pick(registerNames[4*(1+min(random.IntN(6), 1))]...)
		return pick(r, r, r+"*"+pick("1", "2", "8"), "4*"+r, integer())
	}
	operand := func() string {
		switch random.IntN(8) {
		case 0, 1:
			return integer()
		case 2, 3:
			return pick("", "byte ptr ", "word ptr ", "dword ptr ", "qword ptr ") + "[" + term() + pick("", "+"+term(), "+"+term()+"-"+term()) + "]"
		case 4:
			return pick("cl", "ah", "offset L", "[rip+L]")
		}
		return pick(registers...)
	}
	for range attempts {
		text := pick(names...)
		for i := range [...]int{1, 2, 2, 2, 3}[random.IntN(5)] {
			text += [...]string{" ", ", ", ", "}[i] + operand()
		}
		if _, err := parse(text, new(machine.Instruction)); err == nil {
			accepted = append(accepted, text)
		}
	}
	return accepted
}
