// Package library holds the modules that a program may import. Each is a file
// of definitions and lemmas for one machine, and is checked like any other.
package library

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed */*.tal
var files embed.FS

// Module returns the text of a machine's module.
func Module(machine, name string) (text string, ok bool) {
	data, err := files.ReadFile(machine + "/" + name + ".tal")
	return string(data), err == nil
}

// Modules returns the names of a machine's modules, in order.
func Modules(machine string) (names []string) {
	paths, _ := fs.Glob(files, machine+"/*.tal") // the pattern is well formed
	for _, file := range paths {
		names = append(names, strings.TrimSuffix(path.Base(file), ".tal"))
	}
	return names
}
