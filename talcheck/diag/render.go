package diag

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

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
// It uses colour only if w is a terminal and NO_COLOR is empty.
func Render(w io.Writer, src *Source, diagnostics []Diagnostic) error {
	if len(diagnostics) == 0 {
		return nil
	}
	file, isFile := w.(*os.File)
	out := page{coloured: isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
	for _, d := range diagnostics {
		line, column := src.Position(d.Pos)
		colour := red
		if d.Severity == Warning {
			colour = yellow
		}
		fmt.Fprintf(&out, "%s:%d:%d: %s: %s\n", printable(src.Name), line, column,
			out.paint(colour, fmt.Sprintf("%s[%s]", d.Severity, d.Code)), out.paint(bold, harmless(elide(d.Message))))
		if d.Pos != 0 {
			out.excerpt(src, d.Pos, d.End, colour)
		}
		out.note("needed", d.Needed)
		out.note("known", d.Known)
		for _, related := range d.Related {
			out.note("note", related.Message)
			if related.Pos != 0 {
				out.excerpt(src, related.Pos, 0, cyan)
			}
		}
		out.note("fix", d.Fix)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// A page collects the text for a terminal.
type page struct {
	strings.Builder
	coloured bool
}

// The terminal's codes for styles.
const (
	bold   = "1"
	red    = "1;31"
	yellow = "1;33"
	cyan   = "36"
)

func (out *page) paint(style, text string) string {
	if !out.coloured {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (out *page) note(label, text string) {
	label += ":"
	for line := range strings.Lines(elide(text)) {
		fmt.Fprintf(out, "  %s %s\n", out.paint(cyan, fmt.Sprintf("%-7s", label)), harmless(strings.TrimSuffix(line, "\n")))
		label = ""
	}
}

// excerpt writes the source line of pos, with a caret under the text up to end.
func (out *page) excerpt(src *Source, pos, end formulae.Pos, colour string) {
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
		out.paint(colour, strings.Repeat("^", max(utf8.RuneCountInString(harmless(marked)), 1))))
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
