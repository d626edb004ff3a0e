// Package format lays out the text of a program.
//
// It sets indentation and spacing, aligns comments and may respell symbols. It
// neither joins nor splits lines, and keeps one blank line of each run.
package format

import (
	"context"
	"slices"
	"strings"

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
	statements, diagnostics := reader.Outline(ctx, src)
	if len(diagnostics) > 0 {
		return "", diagnostics
	}
	p := printer{text: src.Text, spelling: spelling, lines: []line{{}}}
	for _, s := range statements {
		p.statement(s)
	}
	p.passTo(len(src.Text))
	text := p.String()

	// The result may replace the file, so it must be seen to be the same program.
	if text != src.Text {
		again, diagnostics := reader.Outline(ctx, &diag.Source{Text: text})
		if len(diagnostics) > 0 || !slices.EqualFunc(statements, again, sameStatement) {
			return "", []diag.Diagnostic{{
				Code: diag.Syntax, Message: "the file would be read differently once formatted, so it was left alone",
				Fix: "join lines that break in an unusual place, such as between a variable and its kind",
			}}
		}
	}
	return text, nil
}

func sameStatement(a, b reader.Statement) bool {
	return a.Kind == b.Kind && head(a) == head(b) &&
		slices.EqualFunc(a.Tokens, b.Tokens, func(t, u syntax.Token) bool { return t.Value == u.Value })
}

var punctuation = strings.NewReplacer(" ,", ",", ", ", ",", " :", ":", "[ ", "[", " ]", "]")

// head returns the head of a statement with even spaces. Within an address,
// the author chooses between [rdi+8] and [rdi + 8].
func head(s reader.Statement) string {
	words := strings.Join(strings.Fields(s.Head.Value), " ")
	return strings.ReplaceAll(strings.ReplaceAll(punctuation.Replace(words), ", ", ","), ",", ", ")
}
