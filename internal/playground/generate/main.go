// Generate rebuilds what is stale in site/generated. With -check it only says
// whether anything is. It runs in the folder of package playground.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// A product is files that are built together.
type product struct {
	name    string
	sources func() ([]string, error)
	build   func(scratch string) (files map[string][]byte, err error)
}

func main() {
	log.SetFlags(0)
	checkOnly := flag.Bool("check", false, "build nothing, and fail if anything is stale")
	flag.Parse()
	for _, p := range []product{{"codemirror", editorSources, buildEditor}, {"checker", checkerSources, buildChecker}} {
		if err := p.refresh(*checkOnly); err != nil {
			log.Fatalf("the playground's %s: %v", p.name, err)
		}
	}
}

func (p product) refresh(checkOnly bool) error {
	folder, sumName := filepath.Join("site", "generated"), p.name+".sum"
	sum, err := p.sum()
	if err != nil {
		return err
	}
	if built, _ := os.ReadFile(filepath.Join(folder, sumName)); bytes.Equal(built, sum) {
		return nil
	}
	if checkOnly {
		return fmt.Errorf("%s is stale; run go generate ./internal/playground", sumName)
	}
	scratch, err := os.MkdirTemp("", "playground")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	files, err := p.build(scratch)
	if err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, sumName), sum, 0o666)
}

// sum returns a digest of the product's sources.
func (p product) sum() ([]byte, error) {
	names, err := p.sources()
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(hash, "%s %d\n%s", filepath.Base(name), len(data), data)
	}
	return fmt.Appendf(nil, "%x\n", hash.Sum(nil)), nil
}

// run returns the output of a command, for which Go's target is the browser.
func run(folder, name string, args ...string) ([]byte, error) {
	command := exec.Command(name, args...)
	command.Dir, command.Env, command.Stderr = folder, append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	return command.Output()
}

// appendLicence adds the licence of the code in a folder to a text.
func appendLicence(text []byte, name, folder string) ([]byte, error) {
	for _, file := range []string{"LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"} {
		if licence, err := os.ReadFile(filepath.Join(folder, file)); err == nil {
			return fmt.Appendf(text, "== %s ==\n\n%s\n\n", name, bytes.TrimSpace(licence)), nil
		}
	}
	return nil, fmt.Errorf("%s has no licence", name)
}
