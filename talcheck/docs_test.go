package talcheck_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// readAll returns the text of each file that matches one of the patterns.
func readAll(t *testing.T, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[filepath.Base(path)] = string(data)
		}
	}
	if len(texts) == 0 {
		t.Fatalf("no file matches %v", patterns)
	}
	return texts
}

func manual(t *testing.T) map[string]string { return readAll(t, "../README.md", "../docs/*.md") }

func TestProgramsInTheManual(t *testing.T) {
	block := regexp.MustCompile("(?s)```tal\n(.*?)```")
	for page, text := range manual(t) {
		for _, at := range block.FindAllStringSubmatchIndex(text, -1) {
			name := fmt.Sprintf("%s:%d", page, 1+strings.Count(text[:at[0]], "\n"))
			t.Run(name, sample{name, text[at[2]:at[3]]}.test)
		}
	}
}

func TestEveryCodeIsDocumented(t *testing.T) {
	var all strings.Builder
	for _, text := range manual(t) {
		all.WriteString(text)
	}
	declared := map[string]bool{}
	for _, source := range readAll(t, "diag/codes*.go") {
		for _, code := range regexp.MustCompile(`Code\{"(\w+)", "([^"]+)"`).FindAllStringSubmatch(source, -1) {
			if declared[code[1]] {
				t.Errorf("%s is declared twice", code[1])
			}
			declared[code[1]] = true
			if heading := "## " + code[1] + ": " + code[2] + "\n"; !strings.Contains(all.String(), heading) {
				t.Errorf("the manual has no heading %q", heading)
			}
		}
	}
}

func TestLinksInTheManual(t *testing.T) {
	for page, text := range manual(t) {
		folder := "../docs"
		if page == "README.md" {
			folder = ".."
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|tal|go)|[\w./-]+/)(#[\w-]+)?\)`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(folder, link[1])); err != nil {
				t.Errorf("%s links to %s: %v", page, link[1], err)
			}
		}
	}
}
