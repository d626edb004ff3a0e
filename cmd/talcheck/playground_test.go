package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPlaygroundExportsAndOverwritesNothing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "course", "playground")
	if status, _, stderr := command(t, "", "playground", "--export", folder); status != 0 {
		t.Fatal(stderr)
	}
	for _, name := range []string{"index.html", "generated/checker.wasm.gzip", "generated/codemirror-licences.txt"} {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			t.Error(err)
		}
	}
	if status, _, stderr := command(t, "", "playground", "--export", folder); status != 2 || !strings.Contains(stderr, "not empty") {
		t.Errorf("a second export: status %d, %s", status, stderr)
	}
}
