package main

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestReport(t *testing.T) {
	const s = time.Second
	ours := &contender{name: "talcheck", wall: []time.Duration{9 * s, s, 2 * s}, cpu: []time.Duration{2 * s, 4 * s}, peak: 150e6}
	peer := &contender{name: "as", wall: []time.Duration{4 * s}, cpu: []time.Duration{2 * s}}
	var table strings.Builder
	if err := report(&table, []*contender{ours, peer}, ratio{ours, peer}); err != nil {
		t.Fatal(err)
	}
	want := `best wall median wall best CPU median CPU peak memory
		talcheck 1.000 s 2.000 s 2.000 s 3.000 s 150 MB
		as 4.000 s 4.000 s 2.000 s 2.000 s unknown
		talcheck / as 0.25 0.50 1.00 1.50`
	if diff := cmp.Diff(strings.Fields(want), strings.Fields(table.String())); diff != "" {
		t.Error(diff)
	}
}

func TestRejectionIsAFailure(t *testing.T) {
	rejecting, err := exec.LookPath("false")
	if err != nil {
		t.Skip(err)
	}
	if err := (config{runs: 1, talcheck: rejecting}).run(); err == nil || !strings.Contains(err.Error(), "talcheck did not accept") {
		t.Errorf("got %v", err)
	}
}
