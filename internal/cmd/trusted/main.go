// Trusted counts the lines of the trusted base: every file of this module that
// the reader of programs or the verifier imports.
//
//	go run ./internal/cmd/trusted [-files]
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

const module = "github.com/talcheck/tal/"

// A part is some packages that have one job.
type part struct {
	name     string
	packages []string
}

var parts = []part{
	{"kernel", []string{"logic", "logic/linear"}},
	{"typing", []string{"proofs/typing"}},
	{"instructions", []string{"semantics/machine", "minikam", "x86"}},
	{"formulae", []string{"formulae", "formulae/pool"}},
	{"reader and parser", []string{"talcheck/reader", "talcheck/library", "formulae/syntax", "formulae/graph"}},
	{"certificate format", []string{"proofs/certificate"}},
	{"verifier", []string{"talcheck/verify", "proofs/derivation"}},
	{"diagnostics", []string{"talcheck/diag"}},
}

// A file is trusted. Its code is the lines that are neither blank nor comments.
type file struct {
	folder, name string
	lines, code  int
}

func main() {
	each := flag.Bool("files", false, "count each file too")
	flag.Parse()
	files, err := trustedFiles()
	if err == nil {
		err = report(os.Stdout, files, *each)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "trusted:", err)
		os.Exit(1)
	}
}

func trustedFiles() (files []file, err error) {
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles", module+"talcheck/reader", module+"talcheck/verify")
	list.Stderr = os.Stderr
	output, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p struct {
			ImportPath, Dir string
			GoFiles         []string
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		folder, ours := strings.CutPrefix(p.ImportPath, module)
		if !ours {
			continue
		}
		for _, name := range p.GoFiles {
			text, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			files = append(files, measure(folder, name, string(text)))
		}
	}
	return files, nil
}

func measure(folder, name, text string) file {
	f := file{folder: folder, name: name}
	for line := range strings.Lines(text) {
		f.lines++
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			f.code++
		}
	}
	return f
}

// byPart groups files in the order of parts. A package of no part is one of its own.
func byPart(files []file) (names []string, groups map[string][]file) {
	groups = map[string][]file{}
	for _, p := range parts {
		names = append(names, p.name)
	}
	for _, f := range files {
		name := f.folder
		if i := slices.IndexFunc(parts, func(p part) bool { return slices.Contains(p.packages, f.folder) }); i >= 0 {
			name = parts[i].name
		} else if !slices.Contains(names, name) {
			names = append(names, name)
		}
		groups[name] = append(groups[name], f)
	}
	return names, groups
}

func report(w io.Writer, files []file, each bool) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, files ...file) {
		var lines, code int
		for _, f := range files {
			lines, code = lines+f.lines, code+f.code
		}
		fmt.Fprintf(table, "%s\t%5d\t%6d\t%6d\n", name, len(files), lines, code)
	}
	fmt.Fprint(table, "part\tfiles\t lines\t  code\n")
	names, groups := byPart(files)
	for _, name := range names {
		if row(name, groups[name]...); each {
			for _, f := range groups[name] {
				row("  "+f.folder+"/"+f.name, f)
			}
		}
	}
	row("total", files...)
	return table.Flush()
}
