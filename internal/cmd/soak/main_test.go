package main

import (
	"io"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/generate"
)

func TestSoak(t *testing.T) {
	var out strings.Builder
	if !soak(t.Context(), &out, io.Discard, generate.Properties(), 0, 5) || !strings.Contains(out.String(), "straight-line") {
		t.Errorf("true properties gave:\n%s", &out)
	}
	accepted := func(trial generate.Trial) bool { return trial.Status == diag.Accepted }
	untrue := []generate.Property{{Name: "untrue", Program: generate.StraightLine, Holds: accepted}}
	if soak(t.Context(), &out, io.Discard, untrue, 0, 20) || !strings.Contains(out.String(), "untrue fails on seed") {
		t.Errorf("a false property gave:\n%s", &out)
	}
}
