package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTableCountsRightAndWrongAnswers(t *testing.T) {
	directory := t.TempDir()
	for name, text := range map[string]string{
		"right.smt2":   "(set-info :status unsat) (assert false) (check-sat)",
		"wrong.smt2":   "(set-info :status unsat) (check-sat)",
		"unknown.smt2": "(set-info :status sat) (push 1) (check-sat)",
	} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	err := table(&out, io.Discard, []string{directory}, time.Hour)
	if err == nil || !strings.Contains(err.Error(), "wrong.smt2") || !strings.Contains(out.String(), "| 3 | 1 (33%) | 1 |") {
		t.Errorf("got %v, and:\n%s", err, &out)
	}
}
