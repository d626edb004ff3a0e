package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const checkerPackage = "github.com/talcheck/tal/cmd/internal/engine/wasm"

// listPackages returns the lines that a template gives for the packages of the checker.
func listPackages(template string) ([]string, error) {
	out, err := run(".", "go", "list", "-deps", "-f", template, checkerPackage)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), err
}

func checkerSources() ([]string, error) {
	const file = "{{$.Dir}}/{{.}}\n"
	return listPackages("{{if .Module}}{{range .GoFiles}}" + file + "{{end}}{{range .EmbedFiles}}" + file + "{{end}}{{end}}")
}

func buildChecker(scratch string) (map[string][]byte, error) {
	target := filepath.Join(scratch, "checker.wasm")
	if _, err := run(".", "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", target, checkerPackage); err != nil {
		return nil, err
	}
	out, err := run(".", "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	root := strings.TrimSpace(string(out))
	module, moduleErr := compress(target)
	glue, glueErr := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	licences, licenceErr := checkerLicences(root)
	files := map[string][]byte{"checker.wasm.gzip": module, "wasm_exec.js": glue, "checker-licences.txt": licences}
	return files, errors.Join(moduleErr, glueErr, licenceErr)
}

func compress(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, err = writer.Write(data)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

func checkerLicences(goRoot string) ([]byte, error) {
	modules, err := listPackages("{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}")
	if err != nil {
		return nil, err
	}
	slices.Sort(modules)
	var text []byte
	for _, module := range append(slices.Compact(modules), "Go "+goRoot) {
		name, folder, _ := strings.Cut(module, " ")
		if text, err = appendLicence(text, name, folder); err != nil {
			return nil, err
		}
	}
	return text, nil
}
