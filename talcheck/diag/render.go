package diag

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/talcheck/tal/formulae"
)

// How much is shown, in bytes.
const (
	maxWord    = 120  // of a stretch without spaces
	maxText    = 2000 // of a message or a note
	maxExcerpt = 80   // of a source line, on each side of the caret
)

// Render writes diagnostics for a terminal. Each starts with the line
// FILE:LINE:COL: error[CODE]: message, and all its other lines are indented.
func Render(w io.Writer, src *Source, diagnostics []Diagnostic) error {
	var out strings.Builder
	for _, d := range diagnostics {
		line, column := src.Position(d.Pos)
		fmt.Fprintf(&out, "%s:%d:%d: %s[%s]: %s\n",
			printable(src.Name), line, column, d.Severity, d.Code, harmless(elide(d.Message)))
		if d.Pos != 0 {
			excerpt(&out, src, d.Pos, d.End)
		}
		note(&out, "needed", d.Needed)
		note(&out, "known", d.Known)
		for _, related := range d.Related {
			note(&out, "note", related.Message)
			if related.Pos != 0 {
				excerpt(&out, src, related.Pos, 0)
			}
		}
		note(&out, "fix", d.Fix)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func note(out *strings.Builder, label, text string) {
	label += ":"
	for line := range strings.Lines(elide(text)) {
		fmt.Fprintf(out, "  %-7s %s\n", label, harmless(strings.TrimSuffix(line, "\n")))
		label = ""
	}
}

// excerpt writes the source line of pos, with a caret under the text up to end.
func excerpt(out *strings.Builder, src *Source, pos, end formulae.Pos) {
	line, before, after := src.split(pos)
	if len(before) > maxExcerpt {
		before = "..." + suffix(before, maxExcerpt)
	}
	if len(after) > maxExcerpt {
		after = prefix(after, maxExcerpt) + "..."
	}
	marked := after[:min(max(int(end-pos), 0), len(after))]
	fmt.Fprintf(out, " %4d | %s\n %4s | %s%s\n", line, harmless(before+after),
		strings.Repeat(" ", len(strconv.Itoa(line))),
		strings.Repeat(" ", utf8.RuneCountInString(harmless(before))),
		strings.Repeat("^", max(utf8.RuneCountInString(harmless(marked)), 1)))
}

// harmless returns text that can neither drive a terminal nor pass for the
// first line of a diagnostic.
func harmless(text string) string {
	text = strings.ReplaceAll(text, ": error[", ": error [")
	return printable(strings.ReplaceAll(text, ": warning[", ": warning ["))
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r):
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// elide shortens huge words and huge texts.
func elide(text string) string {
	var short strings.Builder
	for word := range strings.SplitAfterSeq(text, " ") {
		if short.Len() > maxText {
			return short.String() + "..."
		}
		if len(word) > maxWord {
			word = prefix(word, maxWord/3) + "..." + suffix(word, maxWord/6)
		}
		short.WriteString(word)
	}
	return short.String()
}

// prefix and suffix return the whole characters in n bytes at one end of text.
func prefix(text string, n int) string { return strings.ToValidUTF8(text[:n], "") }
func suffix(text string, n int) string { return strings.ToValidUTF8(text[len(text)-n:], "") }
