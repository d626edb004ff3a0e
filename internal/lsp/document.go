package lsp

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

// A document is one version of an open file. Its context ends with the next edit.
type document struct {
	*diag.Source
	ctx     context.Context
	cancel  func()
	options talcheck.Options

	// Each of these is computed once, when it is first needed.
	lines   func() buffer
	outline func() []reader.Statement
	read    func() (*talcheck.Program, []diag.Diagnostic)
	check   func() (annotated *talcheck.Program, _ []diag.Diagnostic)
}

func newDocument(ctx context.Context, uri, text string, options talcheck.Options) *document {
	d := &document{Source: diag.NewSource(uri, []byte(text)), options: options}
	d.ctx, d.cancel = context.WithCancel(ctx)
	d.lines = sync.OnceValue(func() buffer { return newBuffer(d.Text) })
	d.outline = sync.OnceValue(func() []reader.Statement {
		statements, _ := reader.Outline(d.ctx, d.Source)
		return statements
	})
	d.read = sync.OnceValues(func() (*talcheck.Program, []diag.Diagnostic) { return talcheck.Read(d.ctx, d.Source) })
	d.check = sync.OnceValues(func() (*talcheck.Program, []diag.Diagnostic) {
		program, faults := d.read()
		if program == nil {
			return nil, faults
		}
		annotated, more, _ := program.Annotate(d.ctx, options) // nothing is sent once the context has ended
		return annotated, slices.Concat(faults, more)
	})
	return d
}

func (d *document) faults() []diag.Diagnostic {
	_, faults := d.check()
	return faults
}

func (d *document) position(pos formulae.Pos) position {
	before := d.Text[:min(max(int(pos)-1, 0), len(d.Text))]
	p := position{Line: d.Line(pos) - 1}
	for _, r := range before[strings.LastIndexByte(before, '\n')+1:] {
		p.Character += utf16.RuneLen(r)
	}
	return p
}

func (d *document) span(pos, end formulae.Pos) span { return span{d.position(pos), d.position(end)} }

// pos returns the place in the text that is nearest to p.
func (d *document) pos(p position) formulae.Pos {
	line, offset := d.lines().locate(p)
	for _, before := range d.lines()[:line] {
		offset += len(before)
	}
	return formulae.Pos(offset + 1)
}

// extent returns the text from pos to end. Without an end, that is the rest of
// the code on the line.
func (d *document) extent(pos, end formulae.Pos) span {
	if pos = max(pos, 1); end == 0 {
		code := d.Text[min(int(pos)-1, len(d.Text)):]
		for _, stop := range []string{"\n", ";", "//"} {
			code, _, _ = strings.Cut(code, stop)
		}
		end = pos + formulae.Pos(len(strings.TrimRight(code, " \t\r")))
	}
	return d.span(pos, end)
}
