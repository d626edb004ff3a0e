package main

import (
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestTable(t *testing.T) {
	var table strings.Builder
	l := &lab{only: regexp.MustCompile("^[abc]"), out: &table}
	giving := func(err error, rows ...row) func(*lab) ([]row, error) {
		return func(*lab) ([]row, error) { return rows, err }
	}
	err := l.tabulate([]comparison{
		{"a", giving(nil, faster(1, 2, 2), faster(1, 1.9, 2), beside[seconds]("CPU", 0.003, 0.001))},
		{"b", giving(nil, within[seconds]("time", 15, 1, 14), under[megabytes]("memory", 150, 150), under[megabytes]("unknown", 0, 150))},
		{"c", giving(errors.New("no peer"))},
		{"d", giving(errors.New("not asked for"))},
	})
	want := `talcheck beside ratio target
		a speed 1.00 s 2.00 s 2.00 ≥ 2 holds
		  speed 1.00 s 1.90 s 1.90 ≥ 2 MISSED
		  CPU 3.0 ms 1.0 ms 3.00
		b time 15.00 s 1.00 s 15.00 ≤ 14 MISSED
		  memory 150 MB ≤ 150 MB holds
		  unknown 0 MB ≤ 150 MB MISSED
		c NOT MEASURED: no peer`
	if diff := cmp.Diff(strings.Fields(want), strings.Fields(table.String())); diff != "" || err == nil || !strings.HasSuffix(err.Error(), ": 4") {
		t.Error(err, diff)
	}
}

func TestRejectionIsNoMeasurement(t *testing.T) {
	rejecting, err := exec.LookPath("false")
	if err != nil {
		t.Skip(err)
	}
	var table strings.Builder
	l := &lab{only: regexp.MustCompile("shape/stack$"), runs: 1, scale: 0.001, patience: time.Minute, talcheck: rejecting, out: &table}
	if err := l.run(); err == nil || !strings.Contains(table.String(), "NOT MEASURED: exit status 1") {
		t.Errorf("got %v and\n%s", err, &table)
	}
}
