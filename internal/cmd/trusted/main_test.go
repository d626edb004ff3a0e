package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The page has a row for each package: its part, its folder, and then its files.
var (
	rowMark  = regexp.MustCompile("(?m)^\\|[^|]*\\| `([a-z0-9/]+)/` \\|(.*)$")
	fileMark = regexp.MustCompile("`(\\w+\\.go)`")
)

func TestThePageNamesEveryTrustedFile(t *testing.T) {
	page, err := os.ReadFile("../../../docs/certificates.md")
	if err != nil {
		t.Fatal(err)
	}
	var named []string
	for _, row := range rowMark.FindAllStringSubmatch(string(page), -1) {
		for _, name := range fileMark.FindAllStringSubmatch(row[2], -1) {
			named = append(named, row[1]+"/"+name[1])
		}
	}
	files, err := trustedFiles()
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, f := range files {
		if i := slices.Index(named, f.folder+"/"+f.name); i >= 0 {
			named = slices.Delete(named, i, i+1)
		} else {
			t.Errorf("docs/certificates.md does not name %s in the row of %s/", f.name, f.folder)
		}
	}
	if len(named) > 0 {
		t.Errorf("docs/certificates.md names files that are not trusted: %v", named)
	}
}

func TestReport(t *testing.T) {
	files := []file{
		measure("logic", "a.go", "// A comment.\npackage logic\n\n\t// Another.\nvar x int // and code\n"),
		measure("new", "b.go", "package new\n"),
		measure("logic/linear", "c.go", "package linear"),
	}
	var table strings.Builder
	if err := report(&table, files, true); err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range strings.Lines(table.String()) {
		if row := strings.Join(strings.Fields(line), " "); !strings.HasSuffix(row, " 0") {
			got = append(got, row)
		}
	}
	want := []string{"part files lines code", "kernel 2 6 3", "logic/a.go 1 5 2", "logic/linear/c.go 1 1 1", "new 1 1 1", "new/b.go 1 1 1", "total 3 7 4"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
