package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	for _, tool := range []string{"gforth-fast", "cc"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	var table strings.Builder
	if err := compare(&table, []string{"../../../examples/forth/queens.fs"}, 1); err != nil || !strings.Contains(table.String(), "| queens.fs |") {
		t.Error(err, table.String())
	}
}
