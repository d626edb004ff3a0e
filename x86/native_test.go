package x86

import (
	"bytes"
	"debug/elf"
	encoding "encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// arenaAddress is where a trial's memory lies. No 32-bit address reaches it.
const arenaAddress = 0x2000_0000_0000

// A trial is the processor's state before or after one instruction.
type trial struct {
	Registers     [16]uint64
	Prelude, Form uint64 // addresses of code
	Flags         uint64
	Ending        ending
	Memory        [8]uint64
}

type ending uint64

const (
	wentOn ending = iota
	jumped
	aborted
	faulted
)

func (e ending) String() string { return [...]string{"went on", "jumped", "aborted", "faulted"}[e] }

// A harness is an executable that runs trials. Its symbols are L, prelude_i,
// form_i, and next_i for what follows a form.
type harness struct {
	path    string
	symbols map[string]uint64
}

func buildHarness(t *testing.T, preludes, forms []string) harness {
	t.Helper()
	source, err := os.ReadFile("testdata/processor.s")
	if err != nil {
		t.Fatal(err)
	}
	source = fmt.Appendf(nil, ".set JUMPED, %d\n%s", jumped, source)
	for i, prelude := range preludes {
		source = fmt.Appendf(source, "prelude_%d: %s\njmp after_prelude\n", i, prelude)
	}
	for i, form := range forms {
		source = fmt.Appendf(source, "form_%d: %s\nnext_%[1]d: jmp after_form\n", i, form)
	}
	h := harness{filepath.Join(t.TempDir(), "processor"), map[string]uint64{}}
	macros := strings.Fields(fmt.Sprintf("-DARENA=%d -DABORTED=%d -DFAULTED=%d", uint64(arenaAddress), aborted, faulted))
	cc := exec.Command("cc", append(macros, "-no-pie", "-o", h.path, "testdata/processor.c", "-x", "assembler", "-")...)
	cc.Stdin = bytes.NewReader(source)
	if output, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("cc: %v\n%s", err, output)
	}
	file, err := elf.Open(h.path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range symbols {
		h.symbols[s.Name] = s.Value
	}
	return h
}

func (h harness) address(stem string, i int) uint64 { return h.symbols[fmt.Sprint(stem, "_", i)] }

// run returns the state that each trial leaves.
func (h harness) run(t *testing.T, trials []trial) []trial {
	t.Helper()
	input, err := encoding.Append(nil, encoding.LittleEndian, trials)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(h.path)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	results := make([]trial, len(trials))
	if _, err := encoding.Decode(output, encoding.LittleEndian, results); err != nil {
		t.Fatal(err)
	}
	return results
}
