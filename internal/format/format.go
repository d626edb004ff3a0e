// Package format lays out the text of a program.
//
// It sets indentation and spacing, aligns comments and may respell symbols. It
// neither joins nor splits lines, and keeps one blank line of each run.
package format

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

// A Spelling chooses between symbols such as * and ⊗.
type Spelling uint8

const (
	AsWritten Spelling = iota
	ASCII
	Unicode
)

// Source returns a program's formatted text, or else the errors of reading it.
func Source(ctx context.Context, src *diag.Source, spelling Spelling) (string, []diag.Diagnostic) {
	roles, diagnostics := reader.Roles(ctx, src)
	if len(diagnostics) > 0 {
		return "", diagnostics
	}
	p := printer{text: src.Text, spelling: spelling, code: make([]byte, 0, len(src.Text))}
	p.lines = make([]line, 1, min(strings.Count(src.Text, "\n")+2, len(src.Text)/8+1))
	for s := range reader.Statements(src, roles) {
		p.statement(s)
	}
	p.passTo(len(src.Text))
	text := p.String()

	// The result may replace the file, so it must be seen to be the same program.
	if text != src.Text && !sameStatements(src, &diag.Source{Text: text}) {
		return "", []diag.Diagnostic{{
			Code: diag.Syntax, Message: "the file would be read differently once formatted, so it was left alone",
			Fix: "join lines that break in an unusual place, such as between a variable and its kind",
		}}
	}
	return text, nil
}

func sameStatements(original, formatted *diag.Source) bool {
	next, stop := iter.Pull(reader.Statements(formatted, nil))
	defer stop()
	var head []byte
	for a := range reader.Statements(original, nil) {
		b, ok := next()
		if head = appendHead(head[:0], a.Head.Value); !ok || b.Faulty || a.Kind != b.Kind || string(head) != b.Head.Value ||
			!slices.EqualFunc(a.Tokens, b.Tokens, func(t, u syntax.Token) bool { return t.Value == u.Value }) {
			return false
		}
	}
	_, more := next()
	return !more
}

// appendHead appends the head of a statement with even spaces. Within an
// address, the author chooses between [rdi+8] and [rdi + 8].
func appendHead(out []byte, head string) []byte {
	last, spaced := '[', false // as after a bracket, no space comes first
	for i, r := range head {
		switch quoted := last == '\'' && !spaced && strings.HasPrefix(head[i+1:], "'"); {
		case quoted: // as in ','
			out, last = utf8.AppendRune(out, r), '['
		case unicode.IsSpace(r):
			spaced = true
		default:
			if last == ',' || spaced && last != '[' && r != ',' && r != ':' && r != ']' {
				out = append(out, ' ')
			}
			out, last, spaced = utf8.AppendRune(out, r), r, false
		}
	}
	return out
}
