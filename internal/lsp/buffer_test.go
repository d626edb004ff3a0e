package lsp

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// Changes sent by position leave the same lines as those made directly in the text.
func TestBufferFollowsChanges(t *testing.T) {
	random, lineEnd := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile("\r\n|\r|\n")
	text, b := "", newBuffer("")
	somewhere := func() (int, position) {
		runes := []rune(text)
		before := string(runes[:random.IntN(len(runes)+1)])
		if strings.HasPrefix(text[len(before):], "\n") {
			before = strings.TrimSuffix(before, "\r") // no position lies inside a line's end
		}
		lines := lineEnd.Split(before, -1)
		return len(before), position{len(lines) - 1, len(utf16.Encode([]rune(lines[len(lines)-1])))}
	}
	for range 3000 {
		var typed string
		for range random.IntN(8) {
			typed += []string{"a", "é", "𝔽", "\n", "\r", "\r\n"}[random.IntN(6)]
		}
		from, start := somewhere()
		to, end := somewhere()
		text, b = text[:min(from, to)]+typed+text[max(from, to):], b.apply(change{&span{start, end}, typed})
		if b.String() != text || !slices.Equal(b, newBuffer(text)) || len(b) != len(lineEnd.Split(text, -1)) {
			t.Fatalf("got %q, want %q", []string(b), text)
		}
	}
	if got := newBuffer("ab\ncd").apply(change{&span{position{-5, 99}, position{99, -5}}, "!"}); got.String() != "ab!" {
		t.Errorf("positions outside the text give %q", got)
	}
}
