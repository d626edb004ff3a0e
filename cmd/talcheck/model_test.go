package main

import (
	"strings"
	"testing"
)

func TestModel(t *testing.T) {
	for _, c := range []struct {
		args, stdin string
		status      int
		output      string // part of what is printed
	}{
		{"model -", safe, 0, "which reached 2 of 2 instructions\n  annotations: confirmed on 1 of 1"},
		{"model -", "machine minikam\nf: { false }\n halt\n", 0, "no memory found for: f"},
		{"model -", unsafe, 1, "-:3:5: error[E601]: "},
		{"--json model -", unsafe, 1, `"E601"`},
		{"model -", "nonsense", 2, "error[E1"},
		{"model --depth 0 -", safe, 2, "--depth must be"},
	} {
		if status, stdout, stderr := command(t, c.stdin, strings.Fields(c.args)...); status != c.status || !strings.Contains(stdout+stderr, c.output) {
			t.Errorf("talcheck %s: got %d, %q; want %d, %q", c.args, status, stdout+stderr, c.status, c.output)
		}
	}
}
