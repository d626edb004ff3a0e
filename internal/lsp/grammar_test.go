package lsp

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/x86"
)

// scopeAt returns the scope that the TextMate grammar gives to the start of the
// last occurrence of a word in a line: the earliest match wins, then the first rule.
func scopeAt(rules []grammarRule, line, word string) string {
	at := strings.LastIndex(line, word)
	for done := 0; ; {
		var rule grammarRule
		var best []int
		for _, r := range rules {
			for _, match := range r.pattern.FindAllStringSubmatchIndex(line, -1) {
				if match[0] >= done && (best == nil || match[0] < best[0]) {
					rule, best = r, match
				}
			}
		}
		if best == nil || best[0] > at {
			return ""
		}
		if done = best[1]; done > at {
			for i := 2; i < len(best); i += 2 {
				if best[i] <= at && at < best[i+1] {
					return rule.Captures[strconv.Itoa(i/2)].Name
				}
			}
			return rule.Name
		}
	}
}

type grammarRule struct {
	Name, Match string
	Captures    map[string]struct{ Name string }
	pattern     *regexp.Regexp
}

// The grammar keeps to the patterns that Go and Oniguruma read alike.
func TestTextMateGrammar(t *testing.T) {
	var grammar struct{ Patterns []grammarRule }
	data, err := os.ReadFile("../../editors/vscode/tal.tmLanguage.json")
	if err != nil || json.Unmarshal(data, &grammar) != nil {
		t.Fatal("cannot read the grammar: ", err)
	}
	for i, r := range grammar.Patterns {
		grammar.Patterns[i].pattern = regexp.MustCompile(r.Match)
	}
	cases := [][3]string{
		{"ret ; jmp", "jmp", "comment"}, {`const s = u8("a;b")`, "b", "string"}, {`const s = u8("a") // b`, "b", "comment"},
		{".loop:", ".loop", "entity"}, {"foreign proc free", "free", "entity"}, {"foreign g: { top }", "foreign", "keyword"},
		{"f: ∀l:N. { l[int] ⊸ more< }", "∀", "keyword"}, {"f: ∀l:N. { l[int] ⊸ more< }", "<", "support.type"},
		{"  l:N, k:I. {", "l", ""}, {"  l:N, k:I. {", "I", "storage"}, {"  stack { 8 }", "stack", "keyword"}, {"{ stack[_] }", "stack", ""},
		{"jmp .end", "end", ""}, {"mov R8D, 0x1F", "R8D", "variable"}, {"mov R8D, 0x1F", "1F", "constant"},
	}
	for _, form := range append(minikam.Forms(), x86.Forms()...) {
		mnemonic, _, _ := strings.Cut(form, " ")
		cases = append(cases, [3]string{mnemonic, mnemonic, "support.function"})
	}
	for _, r := range slices.Concat(minikam.Set.Dialect.Registers, x86.Set.Dialect.Registers) {
		cases = append(cases, [3]string{r.Name, r.Name, "variable"})
	}
	seen := map[[3]string]bool{}
	for _, c := range cases {
		if !seen[c] {
			if got := scopeAt(grammar.Patterns, c[0], c[1]); !strings.HasPrefix(got, c[2]) || c[2] == "" && got != "" {
				t.Errorf("in %q, %s has the scope %q, want %q", c[0], c[1], got, c[2])
			}
		}
		seen[c] = true
	}
}
