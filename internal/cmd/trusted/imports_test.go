package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// rows are the layers of the module, the lowest first.
var rows = [][]string{
	{"formulae", "examples"},
	{"logic", "semantics"},
	{"proofs", "minikam", "x86"},
	{"talcheck"},
	{"talvet", "compilers", "internal"},
	{"cmd"},
}

// A package imports only from its own folder, and from rows below its own.
func TestImportOrder(t *testing.T) {
	output, err := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	place := func(path string) (folder string, row int) {
		folder, _, _ = strings.Cut(strings.TrimPrefix(path, module), "/")
		return folder, slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, folder) })
	}
	checked := 0
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		folder, row := place(paths[0])
		for _, imported := range paths[1:] {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			checked++
			if otherFolder, otherRow := place(imported); otherFolder != folder && (otherRow < 0 || otherRow >= row) {
				t.Errorf("%s imports %s, which is in no row below it", paths[0], imported)
			}
		}
	}
	if checked == 0 {
		t.Error("no import was checked")
	}
}
